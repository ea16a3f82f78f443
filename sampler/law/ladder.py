"""The first cells: ladders that run from each anchor to the limits of float range, and beyond."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from sampler.arrays import Floats
from sampler.law.cells import CELL, FLOAT_REACH, NODES, Cells, Mode, between, log_distances, width

Span = tuple[float, float]

_RUNGS = (0.0, 0.7, 1.6, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0, 60.0, 120.0, 300.0, 700.0, 1400.0)
_OPEN_RUNGS = tuple(sorted({sign * rung for rung in _RUNGS for sign in (-1, 1)}))
# ln of the distance from an anchor, relative to it, within which floats are too far apart.
COARSE = -25.0
_PRECISE_REACH = -112.0
_LOG_REACH = 3e7


def first_cells(spans: Sequence[Span], breaks: Floats, centres: Floats) -> Cells:
    """Cells over the spans, graded towards their ends, 0, the breaks and the centres."""
    anchors = np.union1d(breaks, [0.0])
    known = np.union1d(anchors, np.ravel(spans))
    apart = np.abs(centres[:, None] - known).min(axis=1) > 1e-14 * np.abs(centres)
    rows = [
        (arm, anchor, direction, *pair)
        for arm, (anchor, direction, length) in enumerate(
            _arms(spans, np.union1d(anchors, centres[apart]))
        )
        for pair in pairwise(_rungs(anchor, length))
    ]
    cells = np.zeros(len(rows), CELL)
    for name, column in zip(CELL.names or (), np.reshape(rows, (-1, 5)).T, strict=False):
        cells[name] = column
    cells["crowd"], cells["roof"] = 1, np.inf
    return cells


def _arms(spans: Sequence[Span], anchors: Floats) -> Iterator[tuple[float, float, float]]:
    for lo, hi in spans:
        inside = anchors[(anchors > lo) & (anchors < hi)]
        for left, right in pairwise([lo, *inside.tolist(), hi]):
            if (length := right / 2 - left / 2) > 0:
                yield from ((end, way, length) for end, way in ((left, 1), (right, -1))
                            if math.isfinite(end))  # fmt: skip


def _rungs(anchor: float, length: float) -> list[float]:
    floor = max(math.log(abs(anchor)) + COARSE, -FLOAT_REACH) if anchor else -FLOAT_REACH
    if length == math.inf:
        return [floor, *(s for s in _OPEN_RUNGS if floor + 1 < s < FLOAT_REACH), FLOAT_REACH]
    top = math.log(length)
    floor = min(floor, top - 3)
    return [floor, *(top - rung for rung in reversed(_RUNGS) if top - rung > floor + 1)]


def frontier(cells: Cells, open_arms: Sequence[int]) -> tuple[Cells, Floats]:
    """The last cell at each loose end of an arm, and whether that is inwards (-1) or outwards."""
    order = np.lexsort((cells["s0"], cells["arm"]))
    arms = cells["arm"][order]
    inner = order[np.diff(arms, prepend=-1) != 0]
    outer = order[(np.diff(arms, append=-1) != 0) & np.isin(arms, open_arms)]
    return cells[np.concatenate([inner, outer])], np.repeat([-1.0, 1.0], [len(inner), len(outer)])


def rest(last: Cells, ways: Floats) -> Cells:
    """What lies beyond the last cells. The error is how well the same rule predicts those cells."""
    logs = last["log_h"][:, None] + np.arange(3)[:, None] * log_distances(last)[:, None]
    logs = np.where(ways[:, None, None] > 0, logs, logs[..., ::-1])
    span = width(last)[:, None]
    beyond, earlier = _extrapolate(logs, span, 16), _extrapolate(logs, span, 8)
    # Between the middle node and the last, ln h is all but linear from node to node.
    rise = np.diff(logs[..., 8:]) + 1e-300
    between = np.exp(logs[..., 8:-1] - earlier[..., None]) * np.expm1(rise) / rise
    passed = between @ np.diff(NODES[8:]) * span
    miss = np.abs(-np.expm1(beyond - earlier) / passed - 1)
    of_power, power_miss = _extrapolate_power(logs, log_distances(last), ways)
    closer = power_miss < np.fmin(miss, 1e-3)
    beyond, miss = np.where(closer, of_power, beyond), np.where(closer, power_miss, miss)
    remainder = last.copy()
    remainder["integral"] = beyond
    remainder["error"] = beyond + np.log(np.fmin(miss, 1.0))
    remainder["error"][beyond == np.inf] = np.inf
    # Inwards f is integrable, and a vast negative logarithm hides any trend: judge those by size.
    level = logs[..., -1]
    unclear = (beyond == np.inf) & ((ways[:, None] < 0) | (level < -1e12))
    remainder["integral"][unclear], remainder["error"][unclear] = (
        level[unclear],
        level[unclear] + 5,
    )
    remainder["mode"], remainder["noise"], remainder["crowd"] = Mode.REST, -np.inf, 0
    remainder["s0"], remainder["s1"] = -np.inf, ways * np.inf
    return remainder


def _extrapolate(logs: Floats, span: Floats, node: int) -> Floats:
    """ln of the integral past a node, exact where h is exp(-rs) and close where it is s^-p."""
    picked = [node - 4, node - 2, node] if node > 8 else [node - 2, node - 1, node]
    (a, b, c), (u, v, w) = np.moveaxis(logs[..., picked], -1, 0), NODES[picked]
    before, after = (v - u) / (a - b), (w - v) / (b - c)
    growth = (after - before) / ((w - u) / 2)
    length = (after + growth * (w - v) / 2) / (1 - growth)
    length = np.where((growth < -1) | np.isnan(growth), after, length)
    fading = (b - c > 1e-9) & (growth < 1) | (b - c > 1)
    estimate = c + np.log(np.where(length > 0, length, after) * span)
    return np.where(c == -np.inf, -np.inf, np.where(fading, estimate, np.inf))


def _extrapolate_power(logs: Floats, s: Floats, ways: Floats) -> tuple[Floats, Floats]:
    """The same where h is |s|^-p, as for 1/(x ln(x)^p), and its relative error from p's drift."""
    log_s = np.log(np.abs(np.where(ways[:, None] > 0, s, s[:, ::-1])))[:, None, ::8]
    before, after = np.moveaxis(-np.diff(logs[..., ::8]) / np.diff(log_s), -1, 0)
    excess = (before + after) / 2 - 1
    drift = np.abs(after - before) / (log_s[..., 2] - log_s[..., 1])
    usable = (excess > 0) & (log_s[..., 0] > math.log(FLOAT_REACH))
    miss = np.where(usable, drift * (1 / excess + 1 / excess**2), np.inf)
    return logs[..., -1] + log_s[..., 2] - np.log(excess), miss


def deeper(last: Cells, ways: Floats) -> Cells:
    """Cells that carry arms on from the limits of floats, as far as they can go."""
    added = []
    for cell, way in zip(last, ways, strict=True):
        start = float(cell["s1"] if way > 0 else cell["s0"])
        if way < 0 and cell["anchor"]:
            stop = math.log(abs(cell["anchor"])) + _PRECISE_REACH
            rungs = np.linspace(stop, start, 9) if start > stop + 1 else np.empty(0)
        else:
            wanted = FLOAT_REACH - 1 < abs(start) < _LOG_REACH / 2
            # The last cell is short, so that extrapolation from it is close.
            rungs = np.append(np.geomspace(start, way * _LOG_REACH, 16), way * _LOG_REACH * 1.1)
            rungs = np.sort(rungs) if wanted else np.empty(0)
        added.append(between(cell, rungs))
    return np.concatenate(added)
