"""What a search is for, what it has found so far, and what its work costs."""

import math
from dataclasses import dataclass

from sampler.algebra.canonical import Expr
from sampler.algebra.ends import NOTHING, Approach
from sampler.bound.line.pieces import Piece

# Work is counted in interval operations on one cell, so that every machine stops at the same place.
BUDGET = 50_000_000
# The share of the budget after which each looser tolerance will do.
_TOLERANCES = ((0.25, 4e-7), (0.06, 1e-7), (0.02, 1e-9), (0.0, 1e-11))
_SIGN_TOLERANCES = ((0.5, 1e-10), (0.1, 1e-14), (0.0, 1e-40))
# A logarithm past this counts as infinite.
SURVEY_LIMIT = 1e290


@dataclass(frozen=True)
class Goal:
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

    def bar(self, lower: float, work: float) -> float:
        """What a bound must pass to need more work, once this value is found and this work done."""
        stages = _SIGN_TOLERANCES if self.sign_only else _TOLERANCES
        loosest = next(step for share, step in stages if work >= share * self.budget)
        level = max(lower, self.floor)
        return level + (self.tolerance or loosest) + 4 * math.ulp(level)


SUPREMUM = Goal()
POSITIVE = Goal(floor=0, enough=0, sign_only=True, budget=BUDGET // 4)
SURVEY = Goal(tolerance=SURVEY_LIMIT, survey=True, budget=BUDGET // 2)
NONZERO = Goal(enough=NOTHING, tolerance=SURVEY_LIMIT, survey=True, budget=BUDGET // 4)


@dataclass(frozen=True)
class Peak:
    """A value that an expression reaches at `where`, or approaches there if `is_limit`."""

    value: float
    where: float
    piece: Piece
    expression: Expr
    is_limit: bool = False


@dataclass
class Progress:
    """The highest `peak` so far, and at the finish an `upper` bound on all values.

    `runaway` is an end at which the expression is shown to be unbounded, and `stuck` a place where
    floats allow no bound.
    """

    goal: Goal
    peak: Peak | None = None
    upper: float = math.inf
    runaway: Approach | None = None
    stuck: float | None = None
    work: int = 0

    @property
    def lower(self) -> float:
        return self.peak.value if self.peak else -math.inf

    @property
    def bar(self) -> float:
        """Cells that stay under this need no more work."""
        return self.goal.bar(self.lower, self.work)

    @property
    def is_spent(self) -> bool:
        return self.work > self.goal.budget

    @property
    def is_over(self) -> bool:
        return bool(self.runaway) or self.lower > self.goal.enough or self.is_spent

    def offer(self, peak: Peak) -> None:
        if peak.value > max(self.lower, self.goal.floor):
            self.peak = peak
