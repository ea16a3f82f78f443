"""The rules by which a search becomes a verdict, in any number of dimensions. See docs/proof.md."""

import math
from collections.abc import Callable
from decimal import ROUND_CEILING
from functools import wraps
from typing import Generic, ParamSpec, TypeVar

from sampler.magnitude import format_log
from sampler.numerics.balls import Intractable
from sampler.numerics.budget import TooLong, limited
from sampler.verdict import OUT_OF_BUDGET, Bound, Bound2D, Pair, Place

G = TypeVar("G")
T = TypeVar("T")
P = ParamSpec("P")
# The widest gap between the largest ratio seen and the bound, for a proof and for an estimate.
_PROVED_GAP, _ESTIMATED_GAP = 9e-7, 1e-4
# The digits of the M that is shown, and how far under the bound it may be, so that 1.5 stays 1.5.
_TEXT_DIGITS, _TEXT_GAP = 7, 1e-7


class Latest(Generic[G, T]):
    """The latest verdicts by their proposal, as choosing g finds some that are then asked for."""

    def __init__(self, find: Callable[[G], T], count: int) -> None:
        self._find, self._count, self._kept = find, count, dict[str, T]()

    def __call__(self, proposal: G) -> T:
        found = self._kept.get(key := repr(proposal)) or self._find(proposal)
        # Replaced whole, so that threads need no lock.
        self._kept = dict([*self._kept.items(), (key, found)][-self._count :])
        return found


def budgeted(prove: Callable[P, T]) -> Callable[P, T | Bound]:
    """Make a proof run in high precision under a budget, and say `unknown` if it cannot go on."""

    @wraps(prove)
    def attempt(*args: P.args, **kwargs: P.kwargs) -> T | Bound:
        try:
            with limited():
                return prove(*args, **kwargs)
        except Intractable:
            return Bound("unknown", cause="precision")
        except (TooLong, RecursionError):
            return OUT_OF_BUDGET

    return attempt


def rounding_slack(log_M: float) -> float:
    """Covers the rounding of a typed M and of its logarithm."""
    return 1e-13 + 8 * math.ulp(log_M)


def is_settled(lower: float, upper: float) -> bool:
    """Whether the largest ln f/g seen is near enough to the bound for the verdict `ok`."""
    return upper - lower <= _ESTIMATED_GAP + rounding_slack(lower)


def ok_bound(lower: float, upper: float, where: float | None, place: Place | None) -> Bound:
    """The verdict `ok`, from the largest ln f/g seen and a bound; far apart, an estimate."""
    slack = rounding_slack(lower)
    proved = upper - lower <= _PROVED_GAP + slack
    text = text_of_M(max(lower - slack / 2, upper - _TEXT_GAP))
    return Bound("ok", upper, proved, where, place, M_text=text, valid_from=lower - slack)


def ok_at(lower: float, upper: float, where: Pair) -> Bound2D:
    """`ok_bound` at a point of the plane."""
    place: Place = "point" if all(map(math.isfinite, where)) else "infinity"
    return Bound2D.of(ok_bound(lower, upper, None, place), where)


def place_of(at: float, support: tuple[float, float]) -> Place:
    return "infinity" if math.isinf(at) else "end" if at in support else "point"


def text_of_M(log_M: float) -> str:
    """A short decimal, rounded up so that it is valid when typed back."""
    return format_log(log_M, _TEXT_DIGITS, ROUND_CEILING)
