"""The points at which to evaluate f so that straight lines between them draw it faithfully.

The candidates are an even grid, points graded towards each feature, and the nodes of the integral.
Of those, the extremes are kept, and others in proportion to how much the curve bends.
"""

from collections.abc import Callable

import numpy as np

from sampler.arrays import Floats, Indices
from sampler.bound.line.log_density import LogDensity
from sampler.expr.evaluation import Signed
from sampler.integrate.line import cells as rule
from sampler.integrate.line.cells import Cells, Mode
from sampler.integrate.line.precision import Interpolant
from sampler.numerics.log_sums import scaled

# The points kept: evenly spread, at bends, at extremes, and beside breaks.
_EVEN, _BENDS, _EXTREMES, _BREAKS = 321, 300, 200, 100
# More stems than pixels cannot be seen. The cells and centres are those that supply candidates.
_MOST_STEMS, _MOST_CELLS, _MOST_CENTRES = 1000, 400, 30
# Rounding that moves f by this share would show as a false spike.
_ROUGH = np.log(1e-3)
# Shares of the range: how near to go to a jump, and to a pole.
_JUMP, _POLE = 1e-9, 1e-5
# Distances from a feature, as shares of the range, out to where the even points take over.
_GRADED = np.geomspace(_POLE, 1e-2, 12)
# The candidates are this many times as dense as the even points, so that bends between those show.
_DENSER = 8
# Heights are compressed above this quantile of them, or this share of the top if that is more.
_ON_SHOW, _LEAST_ON_SHOW = 0.9, 1e-6


def stem_points(lo: float, hi: float, quantile: Callable[[Floats], Floats] | None) -> Floats:
    """The whole numbers from lo to hi; of too many, some evenly spread and some at quantiles."""
    lo, hi = np.ceil(lo), np.floor(hi)
    if hi - lo < _MOST_STEMS:
        return np.arange(lo, hi + 1, dtype=float)
    even = np.round(np.linspace(lo, hi, _MOST_STEMS // 2))
    if quantile is None:
        return even
    typical = quantile((np.arange(_MOST_STEMS // 2) + 0.5) / (_MOST_STEMS // 2))
    return np.union1d(even, typical[(typical >= lo) & (typical <= hi)])


def curve_points(
    density: LogDensity,
    signed_log: Callable[[Floats], Signed],
    poles: Floats,
    cells: Cells | None,
    lo: float,
    hi: float,
) -> Floats:
    """Sorted x from lo to hi. `cells` are those of the integral of f, or None if f is flawed."""

    def within(x: Floats) -> Floats:
        return x[(x >= lo) & (x <= hi)]

    length = hi - lo
    breaks = within(np.union1d(density.support, [] if cells is None else density.piecewise.breaks))
    breaks = breaks[:: len(breaks) // _BREAKS + 1]
    step = np.maximum(_JUMP * length, 4 * np.spacing(np.abs(breaks)))
    even = np.linspace(lo, hi, _DENSER * (_EVEN - 1) + 1)
    fixed = within(np.concatenate([even[::_DENSER], breaks - step, breaks + step]))
    centres = density.centres[:: len(density.centres) // _MOST_CENTRES + 1]
    features = within(np.concatenate([breaks, centres]))
    graded = length * _GRADED
    near = np.add.outer(features, np.concatenate([-graded, graded])).ravel()
    seen = density.centres if cells is None else _nodes(cells, lo, hi)
    x = np.unique(within(np.concatenate([even, fixed, near, seen])))
    for pole in within(poles):
        x = x[np.abs(x - pole) > _POLE * length / 2]
    # The value exactly at a jump belongs to neither side of the line.
    x = np.setdiff1d(x, breaks[(breaks > lo) & (breaks < hi)])
    sign, size = signed_log(x)
    if cells is not None and len(cells):
        size = _without_rounding(cells, x, size)
    x, sign, size = (values[size != np.inf] for values in (x, sign, size))
    if len(x) < 3:
        return even[::_DENSER]
    y = sign * scaled(np.where(np.isnan(size), -np.inf, size))[0]
    # Beside a pole the rest of the curve is tiny, yet it is the part on show.
    y = np.arcsinh(y / max(np.quantile(np.abs(y), _ON_SHOW), _LEAST_ON_SHOW))
    chosen = _significant((x - lo) / length, y / max(np.ptp(y), 1e-300))
    return np.union1d(x[chosen], np.intersect1d(x, fixed))


def _without_rounding(cells: Cells, x: Floats, size: Floats) -> Floats:
    """These values of ln f, with inf for each that rounding has spoiled."""
    Interpolant(cells[cells["mode"] == Mode.PRECISE]).apply(x, precise := size.copy())
    size = np.where(np.log(np.abs(size - precise)) > _ROUGH, np.inf, size)
    rough = (cells["mode"] == Mode.FLOAT) & (cells["noise"] > cells["integral"] + _ROUGH)[:, 0]
    left, right = np.sort(rule.edges(cells[rough]), axis=0)
    # A point lies in as many cells as have begun before it and not yet ended.
    inside = np.searchsorted(np.sort(left), x, "right") > np.searchsorted(np.sort(right), x)
    return np.where(inside, np.inf, size)


def _nodes(cells: Cells, lo: float, hi: float) -> Floats:
    """The nodes that integration needed, which include every spike."""
    left, right = np.sort(rule.edges(cells), axis=0)
    cells = cells[(right > lo) & (left < hi) & (right > left)]
    tallest = np.argsort(-(cells["log_h"] - rule.log_distances(cells)).max(axis=1), kind="stable")
    heaviest = np.argsort(-cells["integral"][:, 0], kind="stable")
    return rule.places(cells[np.union1d(tallest[:_MOST_CELLS], heaviest[:_MOST_CELLS])]).ravel()


def _significant(x: Floats, y: Floats) -> Indices:
    """The points that matter most to the line through all of them."""
    dx, dy = np.diff(x), np.diff(y)
    turn = np.abs(np.diff(np.arctan2(dy, dx)))
    reach = np.hypot(dx, dy)
    bend = np.cumsum(np.sqrt(turn * np.minimum(reach[1:], reach[:-1])))
    spread = np.searchsorted(bend, np.linspace(0, bend[-1], _BENDS))
    peaks = np.flatnonzero((dy[1:] * dy[:-1] <= 0) & (dy[1:] != dy[:-1]))
    rise = np.abs(np.diff(y[peaks + 1], prepend=y[0], append=y[-1]))
    peaks = peaks[np.argsort(-np.maximum(rise[1:], rise[:-1]), kind="stable")[:_EXTREMES]]
    return np.concatenate([spread + 1, peaks + 1, [0, len(x) - 1]])
