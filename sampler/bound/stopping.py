"""When a branch-and-bound search may stop: its tolerance, and its budget of work."""

import math
from dataclasses import dataclass

from sampler.algebra.ends import NOTHING

# Work is counted in interval operations on one cell, so that every machine stops at the same place.
BUDGET = 50_000_000
# The share of the budget after which each looser tolerance will do.
_TOLERANCES = ((0.25, 4e-7), (0.06, 1e-7), (0.02, 1e-9), (0.0, 1e-11))
_SIGN_TOLERANCES = ((0.5, 1e-10), (0.1, 1e-14), (0.0, 1e-40))
# A logarithm past this counts as infinite.
SURVEY_LIMIT = 1e290


@dataclass(frozen=True)
class StoppingRule:
    """A search ignores values up to `floor`, and stops at one above `enough`.

    With `sign_only`, a value within rounding of 0 counts as 0. With `survey`, any finite bound
    will do, and an end may be a pole.
    """

    floor: float = NOTHING
    enough: float = math.inf
    tolerance: float | None = None
    sign_only: bool = False
    survey: bool = False
    budget: int = BUDGET

    def cutoff(self, lower: float, work: float) -> float:
        """What a bound must pass to need more work, once this value is found and this work done."""
        stages = _SIGN_TOLERANCES if self.sign_only else _TOLERANCES
        loosest = next(step for share, step in stages if work >= share * self.budget)
        level = max(lower, self.floor)
        return level + (self.tolerance or loosest) + 4 * math.ulp(level)


# The searches of a verdict: for M, for a positive value, for poles, and for an f other than 0.
SUPREMUM = StoppingRule()
POSITIVE = StoppingRule(floor=0, enough=0, sign_only=True, budget=BUDGET // 4)
SURVEY = StoppingRule(tolerance=SURVEY_LIMIT, survey=True, budget=BUDGET // 2)
NONZERO = StoppingRule(enough=NOTHING, tolerance=SURVEY_LIMIT, survey=True, budget=BUDGET // 4)
