"""The range of x that makes a readable plot of a distribution."""

import numpy as np

from sampler.arrays import Floats
from sampler.integrate.line.table import Table

# The share of the mass that may be left out of sight on each side.
_TAIL = 3e-4
# A heavy tail is cut off this many interquartile ranges from the median.
_REACH, _WILD_REACH = 6.0, 60.0
# A discrete support this short is shown whole.
_FEW_STEMS = 40
# A strip is visible unless it is this many times lower than usual, or holds under this share.
_VISIBLE, _LEAST_MASS = 50, 1e-12
# The shortest range, relative to its place, whose ticks floats can tell apart.
_SHORTEST = 1e-13
# The range reaches to an end that is under 1/_NEAR_END of it away, and else gains 1/_MARGIN of it.
_NEAR_END, _MARGIN = 3, 20
# The quartiles are no guide if the middle 80% is this many times as wide as the middle half.
_WILD = 100
# The usual height is the one above which lies 30% of the mass, so that no spike or tail sets it.
_USUAL = 0.7
# Quantiles every 0.3% of the mass. Their gaps shrink again by the factor only on another bump.
_CHANCES, _CLOSER = np.linspace(0.001, 0.999, 334), 3


def readable_range(
    table: Table, support: tuple[float, float], discrete: bool, wanted: Floats | None
) -> tuple[float, float]:
    """The bulk, every visible bump and the `wanted` points, which are None if there is no mean."""
    everything = _heavy(table) if wanted is None else np.append(_bulk(table, np.inf), wanted)
    lo, hi = float(everything.min()), float(everything.max())
    length = max(hi - lo, _SHORTEST * abs(hi), 1e-300)
    first, last = support
    if last - first < max(_NEAR_END * length, _FEW_STEMS * discrete):
        lo, hi = first, last
    else:
        lo = first if lo - first < length / _NEAR_END else lo - length / _MARGIN
        hi = last if last - hi < length / _NEAR_END else hi + length / _MARGIN
    if discrete:
        lo, hi = float(np.floor(lo + 0.5)), float(np.ceil(hi - 0.5))
    return (lo, hi) if lo < hi else (lo - 1, hi + 1)


def _bulk(table: Table, farthest: float) -> Floats:
    chances = np.array([_TAIL, 0.25, 0.5, 0.75, 1 - _TAIL])
    far_lo, lower, median, upper, far_hi = table.quantile(chances).tolist()
    reach = min(_REACH * (upper - lower), farthest)
    return np.append([max(far_lo, median - reach), min(far_hi, median + reach)], _bumps(table))


def _heavy(table: Table) -> Floats:
    """Points to show of a distribution with no mean, whose very quartiles may lie far out."""
    points = table.quantile(np.linspace(0, 1, 21))  # every 5%
    if points[18] - points[2] < _WILD * (points[15] - points[5]) < 1e300:
        return _bulk(table, _WILD_REACH * (points[5:] - points[:-5]).min())
    tall = table.heights > table.heights[np.isfinite(table.heights)].max() / _VISIBLE
    return np.append(table.lo[tall], table.hi[tall])


def _bumps(table: Table) -> Floats:
    """Points on whatever is tall enough to see, or holds enough mass apart from the rest."""
    height = table.heights
    order = np.argsort(height)
    usual = height[order][np.searchsorted(np.cumsum(table.mass[order]), _USUAL)]
    tall = (height > usual / _VISIBLE) & (table.mass > _LEAST_MASS)
    points = table.quantile(_CHANCES)
    gaps, half = np.diff(points), len(points) // 2
    apart = []
    for outwards, ends in ((gaps[half:], points[half + 1 :]), (gaps[half::-1], points[half::-1])):
        widest = np.maximum.accumulate(outwards)[1:]
        if (closer := np.maximum(outwards[1:], outwards[:-1]) * _CLOSER < widest).any():
            last = np.flatnonzero(closer)[-1] + 1
            apart += [ends[last], 2 * ends[last] - ends[last - 2]]
    return np.concatenate([table.lo[tall], table.hi[tall], apart])
