"""The answer to "is there an M, and which?", with the facts that explain it."""

import math
from dataclasses import dataclass
from typing import Literal

from sampler.magnitude import from_log

Verdict = Literal[
    "ok", "no_finite_M", "support_not_covered", "negative", "not_integrable", "unknown"
]
Place = Literal["point", "end", "infinity", "everywhere"]
Cause = Literal[
    "tail",  # no_finite_M, not_integrable: at `where`, which is -inf or inf
    "pole",  # no_finite_M, not_integrable: f is unbounded at `where`
    "g_vanishes",  # no_finite_M: g falls to 0 at `where` faster than f does
    "negative",  # negative: f(where) < 0
    "undefined",  # negative: f has no real value around `where`
    "zero",  # not_integrable: f is 0 throughout, so it cannot be normalised
    "budget",  # unknown: the work ran out
    "precision",  # unknown: floats cannot evaluate f reliably near `where`
]


@dataclass(frozen=True)
class Bound:
    """The verdict on a pair f, g.

    With `ok`, `log_M` is ln of the smallest valid M, reached at or towards `where`, and `M_text`
    is a short decimal for it that is valid when typed back. `valid_from` is the least ln M that
    counts as valid: the largest ratio really seen, so that an exact M passes.
    `uncovered` lists the parts of f's support that g misses.
    """

    verdict: Verdict
    log_M: float | None = None
    proved: bool = False
    where: float | None = None
    place: Place | None = None
    cause: Cause | None = None
    M_text: str | None = None
    valid_from: float = math.inf
    uncovered: tuple[tuple[float, float], ...] = ()

    @property
    def M(self) -> float | None:
        """The smallest valid M; 0 or inf if a float cannot hold it, so prefer `log_M`."""
        return None if self.log_M is None else from_log(self.log_M)

    def allows(self, log_M: float) -> bool:
        """Whether this M keeps f under the envelope everywhere."""
        return log_M >= self.valid_from
