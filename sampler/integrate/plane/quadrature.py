"""Adaptive Gauss–Lobatto quadrature along many lines at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Floats, Indices
from sampler.bound.plane.boxes import Region
from sampler.integrate.lobatto import NODES, WEIGHTS, error_estimate
from sampler.numerics.balls import Intractable
from sampler.numerics.cells import cut, is_vast, point_at, take
from sampler.numerics.intervals import Interval

# Given each cell's line and nodes: the values of several integrands, and the errors in them.
Integrands = Callable[[Indices, Floats], tuple[Floats, Floats | None]]

# A width below this is 0 but for the margin that intervals allow for underflow.
UNDERFLOW = 1e-290
# A line with this many unsettled cells is following rounding noise.
_CROWD = 400
# More cells than this at once would take some 100 MB.
_MOST_CELLS = 40_000
# Integrands are scaled so that their peak is about 1.
_NEGLIGIBLE, _ROUNDING = 1e-70, 1e-12
# The fixed work of one round of NumPy calls.
_CALL_COST = 1e5


@dataclass
class WorkBudget:
    """The work that is left, in units of about one addition."""

    left: float

    def spend(self, work: float) -> None:
        self.left -= work + _CALL_COST
        if self.left < 0:
            raise Intractable


def first_cells(
    region: Region, axis: int, lines: int, breaks: tuple[Indices, Floats]
) -> tuple[Indices, Interval]:
    """The cells between the breaks on each line. Two that differ by rounding are one."""
    edges = region.edges(axis)
    line = np.concatenate([np.repeat(np.arange(lines), len(edges)), breaks[0]])
    place = np.concatenate([np.tile(edges, lines), np.clip(breaks[1], edges[0], edges[-1])])
    place[np.abs(place) < region.grain(place)] = 0
    order = np.lexsort((place, line))
    line, place = line[order], place[order]
    real = (line[1:] == line[:-1]) & (np.diff(place) > 8 * region.grain(place[1:]))
    return line[1:][real], Interval(place[:-1][real], place[1:][real])


def integrate(
    integrands: Integrands, line: Indices, cells: Interval, lines: int, region: Region, aim: float
) -> tuple[Floats, Floats]:
    """Each integral along each line, and its error.

    A cell is cut until its error is under `aim` times the integral of the absolute value.
    """
    totals: Floats | float = 0.0

    def by_line(values: Floats) -> Floats:
        rows = [np.bincount(line, row, lines) for row in values.reshape(-1, len(line))]
        return np.reshape(rows, (*values.shape[:-1], lines))

    while True:
        if len(line) > _MOST_CELLS:
            raise Intractable
        lo, hi = cells.lo[:, None], cells.hi[:, None]
        nodes = point_at(lo, hi, NODES)
        stretch = np.where(is_vast(lo, hi), nodes * np.log(hi / lo), hi - lo)
        # The outer nodes stand just inside, on this cell's side of any jump.
        nodes = np.clip(nodes, lo + 2 * region.grain(lo), hi - 2 * region.grain(hi))
        values, doubts = integrands(line, nodes)
        values = values * stretch
        size = np.abs(values) @ WEIGHTS
        error = error_estimate(values)
        scale = by_line(size) + (totals if isinstance(totals, float) else totals[2])
        noise = _ROUNDING * size if doubts is None else (doubts * stretch) @ WEIGHTS
        rough = (error > aim * scale[:, line] + 4 * noise + _NEGLIGIBLE).any(axis=0)
        stuck = rough & (cells.hi - cells.lo <= 32 * region.grain(cells.lo))
        rough &= ~stuck & (np.bincount(line, rough)[line] <= _CROWD)
        # Around a pole, a cell too small to cut may hold several times what its nodes show.
        error += 4 * size * stuck
        error += noise
        totals = by_line(np.where(rough, 0.0, [values @ WEIGHTS, error, size])) + totals
        if not rough.any():
            return totals[0], totals[1]
        line, cells = np.repeat(line[rough], 4), cut(take(cells, rough), 4)
