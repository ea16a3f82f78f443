"""The verdict in two dimensions, whose place is a point of the plane."""

import math
from dataclasses import dataclass

from sampler.bound.plane.boxes import Pair
from sampler.bound.verdicts import ok_bound
from sampler.proposal import Distribution
from sampler.verdict import Bound, Place

Proposals = tuple[Distribution, Distribution]


@dataclass(frozen=True)
class Bound2D(Bound):
    """A verdict whose `where` is a point (x, y): with `support_not_covered`, one that g misses.

    With `unknown`, `highest` is the largest ln f/g that was found, if a search came that far.
    """

    where: Pair | None = None  # type: ignore[assignment]
    highest: float | None = None


def placed(bound: Bound, where: Pair | None = None) -> Bound2D:
    """The same verdict, at a point of the plane."""
    if isinstance(bound, Bound2D):
        return bound
    return Bound2D(**{**vars(bound), "where": where, "uncovered": ()})


def ok_at(lower: float, upper: float, where: Pair) -> Bound2D:
    """The verdict `ok`. M is the bound even where the largest ratio seen is too far below it."""
    place: Place = "point" if all(map(math.isfinite, where)) else "infinity"
    return placed(ok_bound(lower, upper, None, place), where)
