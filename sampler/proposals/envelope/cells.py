"""Cut the support into cells until the interval bounds on f nearly meet.

The gap of a cell is the area between its bounds, as a share of the area under all the lower ones.
"""

import math
from dataclasses import dataclass

import numpy as np

from sampler.algebra.ends import NOTHING
from sampler.arrays import Bools, Floats, Indices, reach
from sampler.numerics.cells import is_vast, subdivide
from sampler.numerics.log_sums import log_gap, log_total
from sampler.proposals.envelope.bounds import BLUR, PowerBound, enclose, power_bounds
from sampler.target import Target

_MOST_ROUNDS = 80
# The parts of a cell while the mass is still being looked for, and the most at any time.
_SEARCH_PARTS, _MOST_PARTS = 8, 32
# The search goes on while one gap is above the first figure, and cuts cells above the second.
_UNFOUND, _SEARCHED = 0.5, 0.02
# Of the cells and of the slack, only these shares are planned for, as gaps shrink unevenly.
_CELL_MARGIN, _SLACK_MARGIN = 0.7, 0.85
# The width of the thin cell on which the hat touches f, as a share of its parent, and its rounding.
_SLIVER, _SLIVER_BLUR = 1e-6, 1e-7
# A cell that is still unbounded when it holds this few floats has a pole in it.
_POLE_FLOATS = 64
# Past this, an infinite bound comes from overflow.
_FURTHEST_POLE = 1e300
# Waste in a very wide cell is a trial absurdly far out, so it is tolerated far less.
_WIDE_PENALTY = 1e6
# The first edges are 2 to these powers, on each side of 0.
_POWERS = np.concatenate((-(2 ** np.arange(10, 1, -1)), np.arange(-2, 4), 2 ** np.arange(2, 10)))


@dataclass(frozen=True)
class Cover:
    """Between edges[i] and edges[i + 1], lower[i] <= ln f <= upper[i]."""

    edges: Floats
    lower: Floats
    upper: Floats


def cover(target: Target, slack: float, most_cells: int) -> Cover:
    """Cells whose lower bounds hold all but `slack` of the area under their upper bounds.

    Only a pole's cell stays unbounded, unless the budget runs out.
    """
    edges = _first_edges(target)
    cells = Cover(edges, *enclose(target, edges[:-1], edges[1:]))
    bounds = power_bounds(target, edges, cells.upper)
    for _ in range(_MOST_ROUNDS):
        cells = _under(cells, bounds)
        parts = _parts_wanted(cells, target.discrete, slack, most_cells)
        if (parts == 1).all() or parts.sum() > most_cells:
            break
        edges = subdivide(cells.edges, parts, by_ratio=True)
        cells = recut(target, cells, np.unique(np.round(edges)) if target.discrete else edges)
    return _never_zero(target, _with_sliver(target, cells))


def _never_zero(target: Target, cells: Cover) -> Cover:
    """An f too small even for its logarithm to be held is still not 0, so g must reach it."""
    upper = cells.upper.copy()
    for piece in target.piecewise.pieces:
        within = slice(*cells.edges[:-1].searchsorted([piece.lo, piece.hi + target.discrete]))
        upper[within] = np.maximum(upper[within], NOTHING)
    return Cover(cells.edges, cells.lower, upper)


def _under(cells: Cover, bounds: list[PowerBound]) -> Cover:
    heights = [bound.over(cells.edges[:-1], cells.edges[1:]) for bound in bounds]
    return Cover(cells.edges, cells.lower, np.fmin.reduce([cells.upper, *heights]))


def _with_sliver(target: Target, cells: Cover) -> Cover:
    """Cut one cell so thin that its bound touches f, which makes the envelope's M the least."""
    widths = np.diff(cells.edges)
    best = (cells.lower + np.log(widths)).argmax()
    start = cells.edges[best]
    sliver = 1 if target.discrete else max(_SLIVER * widths[best], 4 * math.ulp(start))
    cut = min(start + sliver, cells.edges[best + 1])
    return recut(target, cells, np.union1d(cells.edges, cut), _SLIVER_BLUR)


def recut(target: Target, cells: Cover, edges: Floats, blur: float = BLUR) -> Cover:
    """The cells between `edges`, which include the old ones. Only new cells are bounded."""
    parent = cells.edges.searchsorted(edges[:-1], "right") - 1
    lower, upper = cells.lower[parent], cells.upper[parent]
    (new,) = (np.bincount(parent)[parent] > 1).nonzero()
    new_lower, new_upper = enclose(target, edges[new], edges[new + 1], blur)
    lower[new], upper[new] = np.fmax(lower[new], new_lower), np.fmin(upper[new], new_upper)
    return Cover(edges, lower, upper)


def floats_within(edges: Floats) -> Floats:
    """About how many floats each cell holds."""
    with np.errstate(over="ignore"):
        return np.diff(edges) / np.spacing(np.minimum(np.abs(edges[:-1]), np.abs(edges[1:])))


def holds_pole(cells: Cover) -> Bools:
    near = np.abs(cells.edges[1:]) < _FURTHEST_POLE
    return np.isposinf(cells.upper) & near & (floats_within(cells.edges) <= _POLE_FLOATS)


def _first_edges(target: Target) -> Floats:
    """The breaks of f, and edges at every scale, so that no cell has 0 inside it."""
    furthest = reach(target.discrete)
    lo, hi = np.clip(target.support, -furthest, furthest)
    scales = np.append(2.0**_POWERS, math.ulp(0))
    edges = np.array([*-scales, 0, lo, *scales, *target.piecewise.breaks])
    if target.discrete:
        edges, hi = np.ceil(edges), hi + 1
    return np.unique(np.clip(np.append(edges, hi), lo, hi))


def _parts_wanted(cells: Cover, discrete: bool, slack: float, most_cells: int) -> Indices:
    widths = np.diff(cells.edges)
    capacity = widths if discrete else floats_within(cells.edges)
    with np.errstate(all="ignore"):
        log_sure = log_total(cells.lower + np.log(widths))
        log_gaps = log_gap(cells.upper, cells.lower) + np.log(widths)
        log_gaps[(capacity < 2) | holds_pole(cells)] = -np.inf
        gaps = np.nan_to_num(np.exp(log_gaps - log_sure), posinf=np.inf)
    parts = np.ones(len(widths))
    if gaps.max() > _UNFOUND:
        # The mass is not found yet: look only where the most of it could be.
        worst = np.argsort(-log_gaps, kind="stable")[: max(64, len(widths) // 8)]
        parts[worst[gaps[worst] > _SEARCHED]] = _SEARCH_PARTS
        return np.minimum(parts, capacity).clip(1).astype(np.intp)
    far_out = is_vast(cells.edges[:-1], cells.edges[1:]) & (cells.upper > cells.lower + 1)
    parts[far_out & (gaps * _WIDE_PENALTY > slack)] = _SEARCH_PARTS
    # k parts leave 1/k of a gap, so the fewest cells come from k in proportion to its root.
    roots = np.sqrt(gaps)
    slack = max(slack, roots.sum() ** 2 / (_CELL_MARGIN * most_cells))
    if gaps.sum() > slack:
        ideal = np.round(roots * roots.sum() / (_SLACK_MARGIN * slack)).clip(1, _MOST_PARTS)
        parts = np.maximum(parts, ideal)
    return np.minimum(parts, capacity).clip(1).astype(np.intp)
