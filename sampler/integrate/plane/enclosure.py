"""Interval bounds on the volume under f, box by box, so that quadrature can miss no mass.

The gap of a box is the difference of its two bounds, as a share of the result that it moves most.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sampler.algebra.compiled import Bounds, Encloser
from sampler.arrays import Floats
from sampler.bound.plane.boxes import LOPSIDED, NAMES, Region, columns_for, cut_boxes, named
from sampler.bound.plane.density import Density
from sampler.integrate.plane.quadrature import UNDERFLOW
from sampler.numerics.cells import is_vast, point_at, take
from sampler.numerics.intervals import Interval

# How much a unit of mass at each point matters, as a share of the result that it moves most.
Importance = Callable[[Floats], Floats]

# Boxes are cut until no gap is above the first, and their sum is below the second.
_GAP, _ALL_GAPS = 1e-6, 0.05
# In interval operations on one box; the upkeep of a box counts for some too.
_BUDGET, _BOX_COST, _BATCH = 8e7, 60, 4096
# Their table then takes some 30 MB.
_MOST_BOXES = 400_000
# In a box narrower than this share of its distance from 0, floats cannot place the mass.
_FINEST = 2.0**-42


class PointMasses(NamedTuple):
    """Points, as x stacked on y, and the mass that each stands for."""

    points: Floats
    masses: Floats

    def quantiles(self, axis: int, chances: ArrayLike) -> Floats:
        order = np.argsort(self.points[axis])
        below = np.cumsum(self.masses[order])
        ranks = np.searchsorted(below, np.multiply(chances, below[-1]))
        return np.asarray(self.points[axis, order[ranks]])


class VolumeBounds:
    """Boxes that cover the cores, with the `least` and `most` mass in each, in units of Z.

    `is_tight` tells whether they leave small enough gaps.
    """

    def __init__(
        self, density: Density, cores: Sequence[Region], log_Z: float, importance: Importance
    ) -> None:
        self._density, self._log_Z, self._importance = density, log_Z, importance
        self._encloser = Encloser(density.surface.expression, NAMES)
        self._work = 0.0
        firsts = [core.boxes() for core in cores]
        table = self._judged(Interval(*map(np.hstack, zip(*firsts, strict=True))))
        while True:
            gap, columns = table[6:8]
            cutoff = _GAP if gap.sum() < _ALL_GAPS else min(_GAP, gap.max() / 4)
            chosen = np.flatnonzero(gap > cutoff)
            is_spent = self._work > _BUDGET or len(gap) > _MOST_BOXES
            if not len(chosen) or not columns[chosen].all() or is_spent:
                break
            chosen = chosen[np.argsort(-gap[chosen], kind="stable")[:_BATCH]]
            parents = Interval(table[0:2, chosen], table[2:4, chosen])
            parts = self._judged(cut_boxes(parents, columns[chosen].astype(np.intp), 4))
            table = np.hstack([np.delete(table, chosen, axis=1), parts])
        self.is_tight = not len(chosen)
        table = table[:, table[5] > 0]
        self._boxes, self.least, self.most = Interval(table[0:2], table[2:4]), table[4], table[5]
        self._rough_gaps = table[6] * table[8]

    def _judged(self, boxes: Interval) -> Floats:
        """A column a box: its corners, masses and gap, how to cut it, and if f jumps in it."""
        centre, widths = point_at(*boxes, 0.5), boxes.hi - boxes.lo
        bounds = self._encloser(named(boxes), dict(zip(NAMES, centre, strict=True)))
        area = np.log(widths).sum(axis=0) - self._log_Z
        lo, hi = _log_masses(bounds, Interval(boxes.lo - centre, boxes.hi - centre))
        smear = widths * np.array([slope.hi - slope.lo for slope in bounds.slopes])
        is_rough = ~np.isfinite(smear).all(axis=0)
        # Case by case, a boundary is located much more closely.
        bottom, top = bounds.values
        surface, rough = self._density.surface, take(boxes, is_rough)
        by_case, work = surface.enclose(rough)
        shares = surface.boundary_smear(rough)
        smear[:, is_rough] = np.where(shares.any(axis=0), shares, smear[:, is_rough])
        bottom[is_rough] = np.maximum(bottom[is_rough], by_case.lo)
        top[is_rough] = np.minimum(top[is_rough], by_case.hi)
        self._work += work + (2 * self._encloser.size + _BOX_COST) * (len(area) + _BATCH / 8)
        least = np.exp(np.fmax(lo - self._log_Z, bottom + area))
        most = np.exp(np.fmin(hi - self._log_Z, top + area))
        weight = np.maximum(*map(self._importance, boxes))
        gap = np.where(most > 0, np.fmin((most - least) * weight, np.inf), 0.0)
        can = widths > _FINEST * np.abs(centre) + UNDERFLOW
        vast = is_vast(*boxes)
        lopsided = np.where(vast.any(axis=0), vast & ~vast[::-1], smear > LOPSIDED * smear[::-1])
        columns = columns_for(can & ~(lopsided & can)[::-1])
        return np.vstack([*boxes, least, most, gap, columns, is_rough])

    def point_masses(self, order: int = 1, which: slice = slice(None)) -> PointMasses:
        """The nodes and weights of a Gauss rule of this order in each box."""
        nodes, weights = np.polynomial.legendre.leggauss(order)
        lo, hi = (end[..., None] for end in take(self._boxes, which))
        (x, y), (dx, dy) = lo + (hi - lo) * (nodes + 1) / 2, (hi - lo) * weights / 2
        points = np.array(np.broadcast_arrays(x[:, :, None], y[:, None, :]))
        heights = np.exp(self._density.log_size(*points) - self._log_Z)
        return PointMasses(points.reshape(2, -1), (heights * dx[:, :, None] * dy[:, None]).ravel())

    def confirms(self, weights: Callable[[Floats], Floats], totals: Floats) -> bool:
        """Whether Gauss rules on these boxes, which hide nothing, find the same integrals."""

        def sums(order: int, start: int) -> Floats:
            points, masses = self.point_masses(order, slice(start, start + _BATCH))
            return np.asarray((weights(points) * masses).reshape(len(totals), -1, order**2).sum(2))

        starts = range(0, len(self.most), _BATCH)
        rough, fine = (np.hstack([sums(order, start) for start in starts]) for order in (2, 3))
        doubt = 2 * np.abs(fine - rough).sum(axis=1) + self._rough_gaps.sum() + _GAP
        is_inside = self.least.sum() - _GAP <= totals[0] <= self.most.sum() + _GAP
        return bool(is_inside and (np.abs(fine.sum(axis=1) - totals) <= doubt).all())


def _log_masses(bounds: Bounds, offsets: Interval) -> tuple[Floats, Floats]:
    """Bounds on ln of each box's mass, from planes through its centre above and below ln f."""
    lo, hi = bounds.centre
    for slope, back, ahead in zip(bounds.slopes, -offsets.lo, offsets.hi, strict=True):
        lo = lo + np.logaddexp(_log_ramp(slope.lo, ahead), _log_ramp(-slope.hi, back))
        hi = hi + np.logaddexp(_log_ramp(slope.hi, ahead), _log_ramp(-slope.lo, back))
    return lo, hi


def _log_ramp(slope: Floats, length: Floats) -> Floats:
    """ln of the integral of exp(slope × d) for d from 0 to the length."""
    rise = slope * length
    size = np.maximum(np.abs(rise), 1e-300)
    return np.asarray(np.log(length) + np.maximum(rise, 0) + np.log(-np.expm1(-size) / size))
