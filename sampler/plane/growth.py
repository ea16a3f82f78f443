"""Whether something grows without limit: towards a point, or out along a side of the plane.

Each answer reads a trend from sizes that lie many powers of ten apart.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sampler.arrays import Floats
from sampler.formula.intervals import Interval
from sampler.law.cells import log_sum
from sampler.plane.boxes import REACH, Region, named
from sampler.plane.search import ROUGH, Search
from sampler.plane.surface import Surface
from sampler.proof.ends import NOTHING
from sampler.proof.program import Program

LogValues = Callable[[Floats], Floats]

_RADII = (REACH / 2e24, REACH / 2e12, REACH / 2)
_DISTANCES = np.array([1e-5, 1e-7, 1e-9, 1e-11])
_TURNS = (np.arange(48) + 0.01) * np.pi / 24
# Fractions of a radius, four to a power of ten.
_LADDER = np.logspace(-44, 0, 177)


class Side(NamedTuple):
    """The end of an axis, 0 for x and 1 for y, in a direction, -1 or 1."""

    axis: int
    direction: int


def open_sides(region: Region) -> Iterator[Side]:
    for axis in (0, 1):
        for direction, end in ((1, region.hi), (-1, region.lo)):
            if abs(end[axis]) > REACH:
                yield Side(axis, direction)


def _keeps_rising(heights: Sequence[float], least: float, pace: float, slack: float) -> bool:
    """Whether each step up is over `least`, and at least `pace` times the step before."""
    steps = np.diff(heights)
    steady = all(later >= pace * earlier - slack for earlier, later in pairwise(steps))
    return bool(min(heights) > NOTHING and steps.min() > least and steady)


def approach(log_values: LogValues, point: Floats, region: Region) -> Floats:
    """The values on the way to a point, from the direction in which they end highest."""
    scale = np.abs(point) + region.unit
    steps = np.array([np.cos(_TURNS), np.sin(_TURNS)])[..., None] * _DISTANCES
    heights = log_values(point[:, None, None] + scale[:, None, None] * steps)
    heights = heights[np.isfinite(heights).all(axis=1)]
    if not len(heights):
        return np.full(len(_DISTANCES), -np.inf)
    # The median direction, as one that runs along a line of poles shows nothing.
    rising = heights[heights[:, -1] - heights[:, 0] > 1e-5]
    heights = rising if len(rising) else heights
    return np.asarray(heights[np.argsort(heights[:, -1])[len(heights) // 2]])


def is_pole(log_values: LogValues, region: Region, point: Floats) -> bool:
    """A logarithm's pole slows down to 0.75 of its pace; a value that converges slows more."""
    with np.errstate(all="ignore"):
        return _keeps_rising(approach(log_values, point, region).tolist(), 1e-6, 0.7, 0)


def trend(surface: Surface, region: Region, side: Side) -> tuple[int, Floats]:
    """1 if the surface grows without limit on this side, -1 if it falls away, else 0; and where."""
    rings = []
    for radius in _RADII:
        band = sorted(side.direction * radius * end for end in (1, 2))
        ring = region.within(-2 * radius, 2 * radius).along(side.axis, *band)
        if ring.is_empty or not surface.tame:
            return 0, region.lo
        rings.append(Search(surface, ring, ROUGH))
    near, middle, far = rings
    highest = [max(ring.upper, ring.stuck["upper"].max(initial=-np.inf)) for ring in rings]
    if far.lower > highest[1] and _keeps_rising(
        [near.lower, middle.lower, far.lower], 0.1, 0.995, 0.1
    ):
        return 1, far.where
    falls = highest[2] <= NOTHING or highest[2] < max(middle.lower, near.lower) - 0.1
    return -int(falls), far.where


def mass_diverges(log_f: Program, region: Region, side: Side) -> bool:
    """Whether the least mass in a band on this side fails to shrink as the band moves out."""
    masses = []
    for radius in _RADII:
        rungs = radius * np.concatenate([-_LADDER, [0], _LADDER])
        across = np.unique(np.clip(rungs, region.lo[1 - side.axis], region.hi[1 - side.axis]))
        band = sorted(side.direction * radius * end for end in (1, 1.5))
        lo, hi = (
            np.array([np.full(len(edges), end), edges])[:: 1 - 2 * side.axis]
            for end, edges in zip(band, (across[:-1], across[1:]), strict=True)
        )
        with np.errstate(all="ignore"):
            least = log_f(named(Interval(lo, hi)))[0].lo + np.log(hi - lo).sum(axis=0)
            masses.append(float(log_sum(np.append(least, -np.inf))))
    return _keeps_rising(masses, -1e-4, 1, 1e-4)
