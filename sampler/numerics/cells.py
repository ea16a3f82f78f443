"""Cutting cells of floats, or of whole numbers, into smaller ones that leave no gap."""

import numpy as np

from sampler.arrays import Bools, Floats, Indices
from sampler.numerics.intervals import Interval

# A cell with no more floats than this is searched float by float.
_FEW_FLOATS = 6
# Past this ratio of its ends, halving a cell would take too long to reach the smaller one.
_VAST_RATIO = 4


def join(*groups: Interval) -> Interval:
    return Interval(*(np.concatenate(ends) for ends in zip(*groups, strict=True)))


def take(cells: Interval, which: Bools | Indices | slice) -> Interval:
    """Some of the cells, or of the boxes, along the last axis."""
    return Interval(cells.lo[..., which], cells.hi[..., which])


def between(edges: Floats) -> Interval:
    edges = np.unique(edges)
    return Interval(edges[:-1], edges[1:]) if len(edges) > 1 else Interval(edges, edges)


def centres(cells: Interval, discrete: bool = False) -> Floats:
    middle = cells.lo / 2 + cells.hi / 2
    return np.clip(np.floor(middle) if discrete else middle, cells.lo, cells.hi)


def is_tiny(cells: Interval) -> Bools:
    """Whether each holds only a few floats."""
    return cells.hi - cells.lo <= _FEW_FLOATS * np.spacing(np.minimum(*map(np.abs, cells)))


def floats_in(cells: Interval) -> Interval:
    """Each float of some tiny cells, as a cell of its own."""
    points = [cells.lo]
    for _ in range(_FEW_FLOATS):
        points.append(np.minimum(np.nextafter(points[-1], np.inf), cells.hi))
    distinct = np.unique(points)
    return Interval(distinct, distinct)


def is_vast(lo: Floats, hi: Floats) -> Bools:
    """Whether a cell spans so many sizes that it is cut on a log scale."""
    return ((lo > 0) & (hi / _VAST_RATIO > lo)) | ((hi < 0) & (lo / _VAST_RATIO < hi))


def point_at(lo: Floats, hi: Floats, share: Floats | float) -> Floats:
    """The point a share of the way through each cell, by ratio if it is vast. Ends are exact."""
    # In two half steps, as the width itself may overflow.
    step = (hi / 2 - lo / 2) * share
    points = lo + step + step
    if (vast := is_vast(lo, hi)).any():
        logs = np.log(np.abs(lo)) * (1 - share) + np.log(np.abs(hi)) * share
        points = np.where(vast & (share > 0), np.sign(lo) * np.exp(logs), points)
    return np.where(share < 1, np.minimum(np.maximum(points, lo), hi), hi)


def cut(cells: Interval, parts: int) -> Interval:
    """Each cell in so many parts, which follow each other."""
    edges = point_at(cells.lo[:, None], cells.hi[:, None], np.linspace(0, 1, parts + 1))
    return Interval(edges[:, :-1].ravel(), edges[:, 1:].ravel())


def split(cells: Interval, parts: int, discrete: bool) -> Interval:
    """`cut` without its empty parts. A discrete cell includes both of its ends."""
    lo, hi = cut(Interval(cells.lo, cells.hi + discrete), parts)
    if discrete:
        lo, hi = np.floor(lo), np.floor(hi)
    return take(Interval(lo, hi - discrete), lo < hi)


def ranks(counts: Indices) -> tuple[Indices, Indices]:
    """For groups of these sizes laid end to end: each member's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def subdivide(edges: Floats, parts: Indices, *, by_ratio: bool = False) -> Floats:
    """The edges, with each cell between them cut into its number of equal parts.

    With `by_ratio`, the parts of a vast cell have equal ratios. `point_at` guards against overflow
    and so rounds differently, and stored draws depend on the last bits of both.
    """
    cell, place = ranks(parts - 1)
    lo, hi, share = edges[cell], edges[cell + 1], (place + 1) / parts[cell]
    cuts = lo + (hi - lo) * share
    if by_ratio:
        geometric = np.sign(lo) * np.abs(lo) ** (1 - share) * np.abs(hi) ** share
        cuts = np.where(is_vast(lo, hi), geometric, cuts)
    return np.union1d(edges, cuts)
