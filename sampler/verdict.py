"""The answer to "is there an M, and which?", with the facts that explain it."""

import math
from dataclasses import dataclass
from typing import Literal

from sampler.magnitude import from_log

Verdict = Literal[
    "ok", "no_finite_M", "support_not_covered", "negative", "not_integrable", "unknown"
]
Pair = tuple[float, float]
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


@dataclass(frozen=True, repr=False)
class Bound:
    """The verdict on a pair f, g.

    Attributes:
        verdict: `ok` if a valid M exists, and else why not. See docs/proof.md.
        log_M: With `ok`, ln of the smallest valid M.
        proved: Whether `log_M` is shown to be within 1e-6 of the truth, and not only estimated.
        where: The x at or towards which f/g is highest, or at which the flaw shows.
        place: What kind of place that is.
        cause: What is wrong there, for a verdict other than `ok`.
        M_text: A short decimal for M that is valid when typed back.
        valid_from: The least ln M that counts as valid. It is the largest ratio really seen, so
            that an exact M passes.
        uncovered: The parts of f's support that g misses.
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

    def __repr__(self) -> str:
        facts = [f"verdict={self.verdict!r}"]
        facts += [f"M={self.M_text}", f"proved={self.proved}"] if self.M_text else []
        facts += [f"cause={self.cause!r}"] if self.cause else []
        facts += [f"uncovered={self.uncovered}"] if self.uncovered else []
        facts += [] if self.where is None else [f"where={self.where}"]
        return f"{type(self).__name__}({', '.join(facts)})"

    @property
    def M(self) -> float | None:
        """The smallest valid M; 0 or inf if a float cannot hold it, so prefer `log_M`."""
        return None if self.log_M is None else from_log(self.log_M)

    def allows(self, log_M: float) -> bool:
        """Whether this M keeps f under the envelope everywhere."""
        return log_M >= self.valid_from


@dataclass(frozen=True, repr=False)
class Bound2D(Bound):
    """A verdict whose `where` is a point (x, y): with `support_not_covered`, one that g misses.

    With `unknown`, `highest` is the largest ln f/g that was found, if a search came that far.
    """

    where: Pair | None = None  # type: ignore[assignment]
    highest: float | None = None

    @classmethod
    def of(cls, bound: Bound, where: Pair | None = None) -> "Bound2D":
        """The same verdict, at a point of the plane."""
        if isinstance(bound, cls):
            return bound
        return cls(**{**vars(bound), "where": where, "uncovered": ()})


OUT_OF_BUDGET = Bound("unknown", cause="budget")
ZERO_THROUGHOUT = Bound("not_integrable", cause="zero")
