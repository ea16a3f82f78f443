"""Integrals of f(x, y), taken along vertical lines and then across them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sampler.arrays import Floats
from sampler.formula.balls import Intractable, precision
from sampler.law.cells import Indices
from sampler.plane.boxes import REACH, Pair
from sampler.plane.forms import swapped
from sampler.plane.growth import approach
from sampler.plane.marks import Marks
from sampler.plane.quadrature import Meter, first_cells, integrate

if TYPE_CHECKING:
    from sampler.plane.target import Target2D

# From ln f and y at some points, to several integrands there.
_Weights = Callable[[Floats, Floats], Floats]

_BUDGET = 1.2e9
# The error allowed in a result, and what is aimed for in one cell.
_ALLOWED, _AIM = 6e-7, 2e-8
_ROUGH_ALLOWED, _ROUGH_AIM = 2e-3, 1e-5
_SETTLED = 2e-4
_LINES_AT_ONCE = 256
_NODE_COST = 45
# A hundred times nearer, 1/distance is 100 times higher, and a milder pole has a finite area.
_MILD = 90


@dataclass(frozen=True)
class Law2D:
    """A mean or a variance is None if it does not exist or could not be computed reliably."""

    log_Z: float
    mean: Pair | None
    variance: Pair | None


class _Sweep:
    """Lines across f at fixed values of one axis. Raises `Intractable` when the work runs out."""

    def __init__(self, target: Target2D, axis: int, aim: float) -> None:
        self._target, self._aim, self._meter = target, aim, Meter(_BUDGET)
        self._order = slice(None, None, 1 - 2 * axis)
        lo, hi, unit = target.region.within(-REACH, REACH)
        self._region = type(target.region)(lo[self._order], hi[self._order], unit)
        self.centre = target.peak.where[self._order]
        with precision():
            f = swapped(target.expression) if axis else target.expression
            self._marks = Marks(f, self._region, self.centre[1])

    def lines(self, weights: _Weights, x: Floats) -> Floats:
        """The integrals along the line at each x, stacked on their errors."""
        batches = np.array_split(x, math.ceil(len(x) / _LINES_AT_ONCE))
        return np.concatenate([self._batch(weights, batch) for batch in batches], axis=-1)

    def _batch(self, weights: _Weights, x: Floats) -> Floats:
        def integrands(line: Indices, y: Floats) -> tuple[Floats, None]:
            self._meter.spend((self._target.cost + _NODE_COST) * y.size)
            return weights(self._target.log_f(*(x[line, None], y)[self._order]), y), None

        cells = first_cells(self._region, 1, len(x), self._marks.on_lines(x, self._meter))
        return np.array(integrate(integrands, *cells, len(x), self._region, self._aim / 4))

    def whole(
        self, weights: _Weights, combine: Callable[[Floats, Floats], Floats] = lambda sums, _: sums
    ) -> tuple[Floats, Floats]:
        """The integrals over the plane, and their errors. `combine` brings x into the sums."""

        def integrands(_: Indices, x: Floats) -> tuple[Floats, Floats]:
            sums, errors = self.lines(weights, x.ravel()).reshape(2, -1, *x.shape)
            return combine(sums, x), np.abs(combine(errors, x))

        marks = np.append(self._marks.crossings(self._meter), self.centre[0])
        cells = first_cells(self._region, 0, 1, (np.zeros(len(marks), dtype=np.intp), marks))
        if not len(cells[0]):
            raise Intractable
        totals, errors = integrate(integrands, *cells, 1, self._region, self._aim)
        return totals[:, 0], errors[:, 0]


def _heights(target: Target2D) -> _Weights:
    return lambda log_f, _: np.exp(log_f - target.peak.lower)[None]


def measure(target: Target2D) -> Law2D | None:
    """The area and the moments, each within the allowed error or else None."""
    heights, (x0, y0) = _heights(target), target.peak.where

    def weights(log_f: Floats, y: Floats) -> Floats:
        f, dy = heights(log_f, y)[0], y - y0
        return np.array([f, f * dy, f * dy * dy])

    def combine(sums: Floats, x: Floats) -> Floats:
        dx = x - x0
        return np.array([sums[0], sums[0] * dx, sums[1], sums[0] * dx * dx, sums[2]])

    with np.errstate(all="ignore"):
        try:
            totals, errors = _Sweep(target, 0, _AIM).whole(weights, combine)
        except Intractable:
            return None
        area = totals[0]
        if not errors[0] < _ALLOWED * area < math.inf:
            return None
        (shift, square), doubts = (totals[1:] / area).reshape(2, 2), errors[1:].reshape(2, 2) / area
        variance = square - shift**2
        has_variance = (doubts[1] + 2 * np.abs(shift) * doubts[0] < _ALLOWED * variance).all()
        # With no variance to compare the mean's error to, take the width of a box of equal area.
        spread = np.sqrt(variance if has_variance else np.minimum(variance, area))
        has_mean = (doubts[0] < _ALLOWED * spread).all()
    return Law2D(
        target.peak.lower + math.log(area),
        (float(x0 + shift[0]), float(y0 + shift[1])) if has_mean else None,
        (float(variance[0]), float(variance[1])) if has_variance else None,
    )


def marginal(target: Target2D, log_Z: float, axis: int, points: Floats) -> Floats:
    """The density of one coordinate, well enough to draw; NaN if that takes too much work."""
    inside = (points >= target.region.lo[axis]) & (points <= target.region.hi[axis])
    with np.errstate(all="ignore"):
        try:
            sums = _Sweep(target, axis, _ROUGH_AIM).lines(_heights(target), points)[0, 0]
        except Intractable:
            return np.full(len(points), np.nan)
        return np.where(inside, sums * np.exp(target.peak.lower - log_Z), 0.0)


def area_settles(target: Target2D) -> bool:
    """Whether the area is plainly finite, though perhaps not known to many digits."""
    with np.errstate(all="ignore"):
        try:
            (area,), (error,) = _Sweep(target, 0, _ROUGH_AIM).whole(_heights(target))
        except Intractable:
            return False
    return bool(error < _SETTLED * area < math.inf)


def pole_is_integrable(target: Target2D, pole: Floats) -> bool | None:
    """From the mass of f near each of three heights, as the heights rise towards the pole.

    It shrinks by a steady factor if the pole has a finite area, and not at all if it has none.
    """
    with np.errstate(all="ignore"):
        heights = approach(lambda points: target.log_f(*points), pole, target.region)
        levels, rises = heights[:3], np.diff(np.exp(heights - heights[0]))
        if rises[-1] < _MILD * rises[-2] and area_settles(target):
            return True

        def layers(log_f: Floats, _: Floats) -> Floats:
            over = log_f - levels[:, None, None]
            return np.asarray(np.exp(levels - levels[0])[:, None, None] / (1 + np.exp(-over)) ** 2)

        try:
            masses, errors = _Sweep(target, 0, 3 * _ROUGH_AIM).whole(layers)
        except Intractable:
            return None
        if not (errors < _ROUGH_ALLOWED * masses).all():
            return None
    first, second = masses[1:] / masses[:-1]
    if min(first, second) > 0.997 and np.diff(levels).min() > 2:
        return False
    return True if second < min(0.97, max(1.02 * first, 0.3)) else None
