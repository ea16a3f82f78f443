"""The volume, moments and marginals of f(x, y), by iterated adaptive quadrature.

The inner integrals run along vertical lines, which are cut at the break points of f. A result is
given only if interval bounds confirm it, in the cores (`enclosure`) and beyond (`outer_bounds`).
"""

import math
from collections.abc import Callable

import numpy as np

from sampler.algebra import canonical
from sampler.algebra.canonical import UNIT
from sampler.algebra.scales import THRESHOLDS
from sampler.arrays import Floats, Indices
from sampler.bound.plane.boxes import REACH, Region
from sampler.bound.plane.density import Density
from sampler.bound.plane.forms import VARIABLES, swapped
from sampler.bound.plane.outer_bounds import OuterVolume
from sampler.bound.verdicts import budgeted
from sampler.integrate.lobatto import ALLOWED
from sampler.integrate.plane.break_points import BreakPoints
from sampler.integrate.plane.enclosure import PointMasses, VolumeBounds
from sampler.integrate.plane.quadrature import WorkBudget, first_cells, integrate
from sampler.integrate.summary import Summary
from sampler.numerics.balls import Intractable, exact, precision
from sampler.verdict import Pair

Law2D = Summary[Pair]
# From ln f and y at some points, to several integrands there.
_Weights = Callable[[Floats, Floats], Floats]

# In units of about one addition: the whole work, and the upkeep of one node.
_BUDGET, _NODE_COST = 1.2e9, 45
# The error aimed for in one cell, as a share of the result: for a moment, and for a plot.
_AIM, _ROUGH_AIM = 2e-8, 1e-5
# The share of a result that may lie beyond the cores.
_TAILS = 1e-7
# The integrals of 1, of each standard score and of its square.
_STANDARD = np.array([1, 0, 0, 1, 1])
# Few enough that their cells stay under the limit of `integrate`.
_LINES_AT_ONCE = 128


class _Transects:
    """Lines across f at fixed values of one axis. Raises `Intractable` when the work runs out."""

    def __init__(self, density: Density, axis: int, aim: float) -> None:
        self._density, self._aim, self._budget = density, aim, WorkBudget(_BUDGET)
        self._order = slice(None, None, 1 - 2 * axis)
        lo, hi, unit = density.region.within(-REACH, REACH)
        self._region = Region(lo[self._order], hi[self._order], unit)
        self.centre = np.array(density.survey.where)[self._order]
        with precision():
            f = swapped(density.expression) if axis else density.expression
            self._breaks = BreakPoints(f, self._region, self.centre[1])

    def lines(self, weights: _Weights, x: Floats) -> Floats:
        """The integrals along the line at each x, stacked on their errors."""
        batches = np.array_split(x, math.ceil(len(x) / _LINES_AT_ONCE))
        return np.concatenate([self._batch(weights, batch) for batch in batches], axis=-1)

    def _batch(self, weights: _Weights, x: Floats) -> Floats:
        def integrands(line: Indices, y: Floats) -> tuple[Floats, None]:
            self._budget.spend((self._density.cost + _NODE_COST) * y.size)
            return weights(self._density.log_size(*(x[line, None], y)[self._order]), y), None

        cells = first_cells(self._region, 1, len(x), self._breaks.on_lines(x, self._budget))
        return np.array(integrate(integrands, *cells, len(x), self._region, self._aim / 4))

    def whole(
        self, weights: _Weights, combine: Callable[[Floats, Floats], Floats]
    ) -> tuple[Floats, Floats]:
        """The integrals over the plane, and their errors. `combine` brings x into the sums."""

        def integrands(_: Indices, x: Floats) -> tuple[Floats, Floats]:
            sums, errors = self.lines(weights, x.ravel()).reshape(2, -1, *x.shape)
            return combine(sums, x), np.abs(combine(errors, x))

        breaks = np.append(self._breaks.crossings(self._budget), self.centre[0])
        cells = first_cells(self._region, 0, 1, (np.zeros(len(breaks), dtype=np.intp), breaks))
        if not len(cells[0]):
            raise Intractable
        totals, errors = integrate(integrands, *cells, 1, self._region, self._aim)
        return totals[:, 0], errors[:, 0]


@budgeted
def measure(density: Density) -> tuple[Law2D, PointMasses] | None:
    """The volume and the moments, and where the mass lies; None unless bounds confirm them."""
    survey = density.survey
    if survey.upper == math.inf:
        return None
    x0, y0 = survey.where

    def weights(log_f: Floats, y: Floats) -> Floats:
        f, dy = np.exp(log_f - survey.lower), y - y0
        return np.array([f, f * dy, f * dy * dy])

    def combine(sums: Floats, x: Floats) -> Floats:
        dx = x - x0
        return np.array([sums[0], sums[0] * dx, sums[1], sums[0] * dx * dx, sums[2]])

    totals, errors = _Transects(density, 0, _AIM).whole(weights, combine)
    if not errors[0] < ALLOWED * (volume := totals[0]) < math.inf:
        return None
    (shift, square), doubts = (totals[1:] / volume).reshape(2, 2), errors[1:].reshape(2, 2) / volume
    log_Z, mean, variance = survey.lower + math.log(volume), shift + survey.where, square - shift**2
    # With no variance to compare the mean's error to, take the width of a box of equal volume.
    spreads = np.sqrt([np.minimum(variance, volume), variance])
    is_accurate = [
        True,
        (doubts[0] < ALLOWED * spreads[0]).all(),
        (doubts[1] + 2 * np.abs(shift) * doubts[0] < ALLOWED * variance).all(),
    ]
    for order in (2, 1, 0):
        spread = spreads[order // 2] if order else np.ones(2)
        if is_accurate[order] and (mass := _confirmed_mass(density, log_Z, mean, spread, order)):
            moments = [(float(x), float(y)) for x, y in (mean, variance)[:order]]
            return Law2D(log_Z, *moments, *[None] * (2 - order)), mass
    return None


def _confirmed_mass(
    density: Density, log_Z: float, mean: Floats, spread: Floats, order: int
) -> PointMasses | None:
    """The mass in the cores, if bounds show that the moments up to this order miss none."""
    centre = mean if order else np.zeros(2)
    squares = []
    for variable, middle, size in zip(VARIABLES, centre.tolist(), spread.tolist(), strict=True):
        offset = canonical.combine(((variable, UNIT),), -exact(middle))
        squares.append((canonical.power(offset, 2), exact(size) ** -2))
    # The weight is (1 + the sum of the squared scores)^(order/2), which bounds each moment's.
    log_base = canonical.apply("log", canonical.combine(squares, UNIT))
    log_weight = canonical.scale(log_base, UNIT * order / 2)
    tiling, level = density.survey.tiling, log_Z + math.log(_TAILS)
    tails = OuterVolume(canonical.add(density.surface.expression, log_weight), tiling)
    if (index := tails.shrink(level)) is None:
        return None

    def scores(points: Floats) -> Floats:
        return (points - centre[:, None]) / spread[:, None]

    def importance(points: Floats) -> Floats:
        return np.asarray(np.maximum(np.abs(scores(points)).max(axis=0), 1) ** order)

    def weights(points: Floats) -> Floats:
        powers = (scores(points) ** k for k in range(1, order + 1))
        return np.vstack([np.ones(points.shape[1]), *powers])

    boxes = VolumeBounds(density, tiling.cores(float(THRESHOLDS[index])), log_Z, importance)
    if not boxes.is_tight:
        raise Intractable
    return boxes.point_masses() if boxes.confirms(weights, _STANDARD[: 1 + 2 * order]) else None


def marginal(density: Density, log_Z: float, axis: int, points: Floats) -> Floats:
    """The density of one coordinate, well enough to draw; NaN if that takes too much work."""
    top, region = density.survey.lower, density.region
    with np.errstate(all="ignore"):
        try:
            sweep = _Transects(density, axis, _ROUGH_AIM)
            sums = sweep.lines(lambda log_f, _: np.exp(log_f - top)[None], points)[0, 0]
        except Intractable:
            return np.full(len(points), np.nan)
        inside = (points >= region.lo[axis]) & (points <= region.hi[axis])
        return np.where(inside, sums * np.exp(top - log_Z), 0.0)
