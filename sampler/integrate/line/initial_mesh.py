"""The first cells: a graded mesh from each anchor out to the limits of float range."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from sampler.arrays import Floats
from sampler.bound.line.log_density import LogDensity
from sampler.integrate.line import cells as rule
from sampler.integrate.line.cells import FLOAT_REACH, Cells, Mode
from sampler.integrate.lobatto import COUNT

Range = tuple[float, float]
# An anchor, a direction, and the s at which one cell gives way to the next.
_Arm = tuple[float, float, list[float]]

# Steps in s, which grow because a power of the distance is ever plainer far from its scale.
_GRADES = (0.0, 0.7, 1.6, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0, 60.0, 120.0, 300.0, 700.0, 1400.0)
_OPEN_GRADES = tuple(sorted({sign * grade for grade in _GRADES for sign in (-1, 1)}))
# The distance from an anchor, relative to it, within which there is no other float.
_LAST_FLOAT = 2.0**-54
# An s just short of 2^52, so that what lies beyond the largest draw has cells of its own.
_LAST_WHOLE = 36.0
# Leaves the cell that ends at `FLOAT_REACH` a fair width.
_LAST_GRADE = 600
# A centre this near to another anchor, relative to its size, is the same point.
_SAME_POINT = 1e-14
# Past this many, the likely places of narrow features are left to the bounds to find.
_MOST_CENTRES = 12
# The share of the budget that the values in the first cells may take.
_FIRST_SHARE = 1 / 30


def first_cells(density: LogDensity, span: Range, budget: float) -> Cells:
    """Cells over the span, graded towards its ends, 0, the breaks of f and its likely peaks."""
    breaks, centres = np.asarray(density.piecewise.breaks), density.few_centres(_MOST_CENTRES)
    known = np.union1d(breaks, [0.0, *span])
    apart = np.abs(centres[:, None] - known).min(axis=1) > _SAME_POINT * np.abs(centres)
    anchors = np.union1d(known, centres[apart])
    cells = _cells(list(_arms(density, span, anchors)))
    if len(cells) * COUNT * density.log_program.cost > budget * _FIRST_SHARE:
        # Too many breaks to give each a graded mesh: those inside a piece are left to the bounds.
        ends = [end for piece in density.piecewise.pieces for end in (piece.lo, piece.hi)]
        cells = _cells(list(_arms(density, span, np.union1d(ends, [0.0]))))
    return _in_pieces(density, cells)


def gap_cells(gaps: Sequence[Range], margin: float) -> Cells:
    """Cells over stretches of a sum, none of them much shorter than the margin."""
    arms: list[_Arm] = []
    for lo, hi in gaps:
        for end, way in ((lo, 1), (hi, -1)):
            if math.isfinite(end):
                near, far = math.log(margin), math.log(margin + (hi - lo) / 2)
                last = min(far - 0.5, _LAST_GRADE)
                edges = [near + grade for grade in _GRADES[1:] if near + grade < last]
                edges += [] if far < math.inf else [_LAST_WHOLE, FLOAT_REACH]
                arms.append((end - way * margin, way, [near, *sorted(edges), far]))
    return _cells(arms)


def _cells(arms: list[_Arm]) -> Cells:
    rows = [(anchor, way, *pair) for anchor, way, edges in arms for pair in pairwise(edges)]
    cells = rule.blank(len(rows))
    cells["anchor"], cells["direction"], cells["s0"], cells["s1"] = np.reshape(rows, (-1, 4)).T
    cells["mode"] = np.where(cells["s1"] - cells["s0"] == np.inf, Mode.REST, Mode.FLOAT)
    return cells


def _in_pieces(density: LogDensity, cells: Cells) -> Cells:
    """The cells on which f is not plainly 0, each with its piece."""
    lo, hi = np.array([(piece.lo, piece.hi) for piece in density.piecewise.pieces]).T
    anchor, upwards = cells["anchor"], cells["direction"] > 0
    piece = np.where(upwards, lo.searchsorted(anchor, "right"), lo.searchsorted(anchor)) - 1
    cells["piece"] = piece
    return cells.compress((piece >= 0) & np.where(upwards, anchor < hi[piece], anchor <= hi[piece]))


def _arms(density: LogDensity, span: Range, anchors: Floats) -> Iterator[_Arm]:
    lo, hi = span
    for left, right in pairwise([lo, *anchors[(anchors > lo) & (anchors < hi)].tolist(), hi]):
        is_open = math.isinf(left) or math.isinf(right)
        if (length := math.inf if is_open else density.piecewise.half_distance(left, right)) > 0:
            for end, way in ((left, 1), (right, -1)):
                if math.isfinite(end):
                    yield end, way, [-math.inf, *_graded_edges(end, length)]


def _graded_edges(anchor: float, length: float) -> list[float]:
    floor = math.log(max(abs(anchor) * _LAST_FLOAT, math.ulp(0)))
    if length == math.inf:
        between = (s for s in _OPEN_GRADES if floor + 1 < s < FLOAT_REACH)
        return [floor, *between, FLOAT_REACH, math.inf]
    top = math.log(length)
    floor = min(floor, top - 3)
    return [floor, *(top - grade for grade in reversed(_GRADES) if top - grade > floor + 1)]
