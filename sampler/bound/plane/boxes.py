"""Arrays of boxes, and how they are cut. Row 0 of a box array is x, and row 1 is y."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Bools, Floats, Indices
from sampler.numerics.balls import Number, float_bounds
from sampler.numerics.cells import point_at
from sampler.numerics.intervals import LARGEST, Interval

NAMES = ("x", "y")
# Boxes go no further out than this, where eighth powers still stay within float range.
REACH = 1e37
# The first cuts of each axis.
_LANDMARKS = np.array([0.0, *(side * size for size in (1, 1e4, 1e20) for side in (-1, 1))])

# A box is cut on one side alone if that adds so many times more to the width of its bound.
LOPSIDED = 4

# The exact ends of an axis; None is infinite.
Ends = tuple[Number | None, Number | None]


class Region(NamedTuple):
    """A rectangle. `unit` is a typical length, and nothing is cut finer than the `grain`."""

    lo: Floats
    hi: Floats
    unit: float

    def grain(self, values: Floats) -> Floats:
        """About 16 floats, but not so fine near 0, where floats crowd without end."""
        return 2.0**-48 * (np.abs(values) + 1e-8 * self.unit)

    def within(self, lo: ArrayLike, hi: ArrayLike) -> "Region":
        return Region(np.maximum(self.lo, lo), np.minimum(self.hi, hi), self.unit)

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


def region_of(ends: Sequence[Ends]) -> Region:
    """The rectangle with its ends rounded outwards, as far as floats go."""
    lo = [-LARGEST if end is None else max(float_bounds(end)[0], -LARGEST) for end, _ in ends]
    hi = [LARGEST if end is None else min(float_bounds(end)[1], LARGEST) for _, end in ends]
    return Region(np.array(lo), np.array(hi), min(1.0, hi[0] - lo[0], hi[1] - lo[1]))


def named(boxes: Interval) -> dict[str, Interval]:
    return {name: Interval(lo, hi) for name, lo, hi in zip(NAMES, *boxes, strict=True)}


def columns_for(wanted: Bools) -> Indices:
    """The columns in which to quarter each box, given which sides to cut; 0 for neither."""
    return np.asarray(np.array([[0, 1], [4, 2]])[wanted[0] * 1, wanted[1] * 1])


def cut_boxes(boxes: Interval, columns: Indices, parts: int) -> Interval:
    """Each box in `parts` boxes that follow each other, with its number of columns."""
    place, across = np.arange(parts), columns[:, None]
    index = np.array([place % across, place // across])
    counts = np.array([across, parts // across])
    lo, hi = boxes.lo[..., None], boxes.hi[..., None]
    return Interval(*(point_at(lo, hi, (index + end) / counts).reshape(2, -1) for end in (0, 1)))
