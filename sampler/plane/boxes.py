"""Arrays of cells and of boxes, and how they are cut. Row 0 of a box array is x, row 1 is y."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Bools, Floats
from sampler.formula.intervals import Interval
from sampler.law.cells import Indices

NAMES = ("x", "y")
# Eighth powers stay within float range up to REACH. What lies past FAR stands for the tails.
FAR, REACH = 1e20, 1e37
_LANDMARKS = np.array([0.0, *(side * size for size in (1, 1e4, FAR, REACH) for side in (-1, 1))])

Pair = tuple[float, float]


class Region(NamedTuple):
    """A rectangle. `unit` is a typical length, and nothing is cut finer than the `grain`."""

    lo: Floats
    hi: Floats
    unit: float

    def grain(self, values: Floats) -> Floats:
        return 2.0**-48 * (np.abs(values) + 1e-8 * self.unit)

    def within(self, lo: ArrayLike, hi: ArrayLike) -> "Region":
        return Region(np.maximum(self.lo, lo), np.minimum(self.hi, hi), self.unit)

    def along(self, axis: int, lo: float, hi: float) -> "Region":
        chosen = np.arange(2) == axis
        return self.within(np.where(chosen, lo, -np.inf), np.where(chosen, hi, np.inf))

    @property
    def is_empty(self) -> bool:
        return bool((self.lo >= self.hi).any())

    def clip(self, points: Floats) -> Floats:
        return np.clip(points, self.lo[:, None], self.hi[:, None])

    def edges(self, axis: int) -> Floats:
        """The first cuts, after which each cell is either short or far from 0."""
        ends = self.lo[axis], self.hi[axis]
        return np.unique(np.clip([*_LANDMARKS, *ends], *ends))

    def boxes(self) -> Interval:
        x, y = self.edges(0), self.edges(1)
        lo, hi = np.meshgrid(x[:-1], y[:-1]), np.meshgrid(x[1:], y[1:])
        return Interval(np.reshape(lo, (2, -1)), np.reshape(hi, (2, -1)))


def named(boxes: Interval) -> dict[str, Interval]:
    return {name: Interval(lo, hi) for name, lo, hi in zip(NAMES, *boxes, strict=True)}


def take(boxes: Interval, which: Bools | Indices) -> Interval:
    return Interval(boxes.lo[..., which], boxes.hi[..., which])


def is_vast(lo: Floats, hi: Floats) -> Bools:
    """Whether a cell spans so many sizes that it is cut on a log scale."""
    return ((lo >= 1) & (hi / 4 > lo)) | ((hi <= -1) & (lo / 4 < hi))


def between(lo: Floats, hi: Floats, share: ArrayLike) -> Floats:
    """The points at a share of the way through each cell. The ends are exact."""
    part = np.asarray(share)
    points = lo * (1 - part) + hi * part
    if (vast := is_vast(lo, hi)).any():
        growth = np.log(np.where(vast, hi / lo, 1.0))
        points = np.where(vast & (part < 1), lo * np.exp(growth * part), points)
    return np.asarray(np.clip(points, lo, hi))


def cut(cells: Interval, parts: int) -> Interval:
    """Each cell in so many parts, which follow each other."""
    edges = between(cells.lo[:, None], cells.hi[:, None], np.linspace(0, 1, parts + 1))
    return Interval(edges[:, :-1].ravel(), edges[:, 1:].ravel())


def cut_boxes(boxes: Interval, columns: Indices, parts: int) -> Interval:
    """Each box in `parts` boxes that follow each other, with its number of columns."""
    place, across = np.arange(parts), columns[:, None]
    index = np.array([place % across, place // across])
    counts = np.array([across, parts // across])
    lo, hi = boxes.lo[..., None], boxes.hi[..., None]
    return Interval(*(between(lo, hi, (index + end) / counts).reshape(2, -1) for end in (0, 1)))
