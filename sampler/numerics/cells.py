"""Cutting cells of floats, or of whole numbers, into smaller ones that leave no gap."""

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.numerics.intervals import Interval

_FEW_FLOATS = 6


def join(*groups: Interval) -> Interval:
    return Interval(*(np.concatenate(ends) for ends in zip(*groups, strict=True)))


def pick(cells: Interval, chosen: Bools) -> Interval:
    return Interval(cells.lo[chosen], cells.hi[chosen])


def between(edges: Floats) -> Interval:
    edges = np.unique(edges)
    return Interval(edges[:-1], edges[1:]) if len(edges) > 1 else Interval(edges, edges)


def centres(cells: Interval, discrete: bool) -> Floats:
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


def split(cells: Interval, parts: int, discrete: bool) -> Interval:
    """Equal parts, or parts of equal ratio where a cell spans orders of magnitude."""
    lo, hi = cells.lo[:, None], cells.hi[:, None] + discrete
    share = np.linspace(0, 1, parts + 1)
    edges = lo + (hi / 2 - lo / 2) * share + (hi / 2 - lo / 2) * share
    if (vast := ((lo > 0) & (hi > 4 * lo)) | ((hi < 0) & (lo < 4 * hi))).any():
        logs = np.log(np.abs(lo)) * (1 - share) + np.log(np.abs(hi)) * share
        edges = np.where(vast, np.sign(lo) * np.exp(logs), edges)
    edges = np.clip(np.floor(edges) if discrete else edges, lo, hi)
    edges[:, :1], edges[:, -1:] = lo, hi
    starts, stops = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    kept = starts < stops
    return Interval(starts[kept], stops[kept] - discrete)
