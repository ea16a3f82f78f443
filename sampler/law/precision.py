"""Where floats cannot evaluate f: stand-ins made from high-precision values, or else a refusal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sampler.arrays import Floats
from sampler.law import cells as rule
from sampler.law.cells import FLOAT_REACH, Cells, Mode
from sampler.law.ladder import COARSE, frontier
from sampler.law.quadrature import LARGEST_LOG
from sampler.law.total import Total

if TYPE_CHECKING:
    from sampler.target import Target

# A distribution must be this many floats wide for its draws to follow it.
_NARROWEST = 1000


class _LooseEnd(NamedTuple):
    """Where an arm stops short, at s = ln|x - anchor|, going outwards (`way` 1) or inwards."""

    anchor: float
    direction: float
    way: float
    s: float
    log_f: float
    power: float


def _loose_ends(parts: Cells) -> Iterator[_LooseEnd]:
    open_arms = parts["arm"][parts["s1"] == np.inf].tolist()
    if not len(cells := parts[parts["mode"] < Mode.REST]):
        return
    last, ways = frontier(cells, open_arms)
    for cell, way, s in zip(last, ways.tolist(), rule.log_distances(last), strict=True):
        middle, edge = rule.COUNT // 2, -1 if way > 0 else 0
        if abs(s[edge]) < FLOAT_REACH - 1 and (way > 0 or not cell["anchor"]):
            log_h = cell["log_h"]
            fall = log_h[middle] - log_h[edge]
            fades = 0 < fall < np.inf
            yield _LooseEnd(
                cell["anchor"],
                cell["direction"],
                way,
                s[edge],
                log_h[edge] - s[edge] if fades else -np.inf,
                fall / (s[middle] - s[edge]) - 1 if fades else 0.0,
            )


class Patches:
    """ln f by interpolation in the cells, and by look-up at the terms, that needed precision.

    Past the place where even high precision gave out, f goes on as a power.
    """

    def __init__(self, cells: Cells, total: Total) -> None:
        self._cells, self._total = cells, total
        self._loose_ends = list(_loose_ends(total.integral.cells))
        logs = self._cells["log_h"] - rule.log_distances(self._cells)
        values, self._peak = rule.scaled(logs)
        of_logs, of_values = logs @ rule.TO_LEGENDRE, values @ rule.TO_LEGENDRE
        # Near a zero of f its logarithm is not smooth.
        self._in_logs = np.abs(of_logs[:, -2:]).sum(axis=1) < 1e-7 + np.abs(of_values[:, -1]) * 1e3
        self._series = np.where(self._in_logs[:, None], of_logs, of_values)

    def apply(self, x: Floats, logs: Floats) -> None:
        """Overwrite the values of ln f in `logs` that lie in a patch."""
        if len(self._cells):
            rows, u = rule.locate(self._cells, x)
            inside = (u > -1e-9) & (u < 1 + 1e-9)
            rows = rows[inside]
            values = rule.series(self._series, rows, u[inside])
            plain = np.log(np.maximum(values, 0)) + self._peak[rows]
            logs[inside] = np.where(self._in_logs[rows], values, plain)
        for end in self._loose_ends:
            s = np.log(end.direction * (x - end.anchor))
            beyond = (end.way * (s - end.s) > 0) & np.isfinite(s)
            logs[beyond] = end.log_f + end.power * (s[beyond] - end.s)
        if self._total.redone:
            whole = self._total.whole
            rows = np.minimum(np.searchsorted(whole, x), len(whole) - 1)
            known = whole[rows] == x
            logs[known] = self._total.log_terms[rows[known]]


def find_patches(target: Target, total: Total) -> Patches | None:
    """Patches, if floats would misplace enough of the mass for any test to notice."""
    cells = total.integral.cells
    cells = cells[cells["mode"] == Mode.PRECISE]
    with np.errstate(all="ignore"):
        needed = total.redone or any(_loose_ends(total.integral.cells))
        if not (len(cells) or needed):
            return None
        cells = cells[cells["s1"] > np.log(np.abs(cells["anchor"])) + COARSE - 12]
        x = rule.places(cells)
        s = rule.log_distances(cells) - total.integral.tally.log_Z
        floats = np.exp(target.log_floats(x) + s)
        gaps = np.abs(floats - np.exp(cells["log_h"] - total.integral.tally.log_Z))
        # Within a few floats of an anchor, it is x that is rough and not f.
        slip = 4 * np.spacing(np.abs(x)) / np.abs(x - cells["anchor"][:, None])
        gaps = np.where(slip < 1e-3, np.maximum(gaps - slip * floats, 0), 0)
        misplaced = (gaps @ rule.WEIGHTS) @ rule.width(cells)
        return Patches(cells, total) if needed or not misplaced < 1e-7 else None


def beyond_floats(total: Total) -> float | None:
    """A place where f has mass and floats cannot follow it, even with patches."""
    cells, tally = total.integral.cells, total.integral.tally
    with np.errstate(all="ignore"):
        noise = np.exp(cells["noise"][:, 0] - tally.log_Z) * (cells["mode"] == Mode.FLOAT)
        heaviest = np.nan_to_num(rule.edges(cells)[0][cells["integral"][:, 0].argmax()])
        if total.integral.broken or LARGEST_LOG < abs(tally.log_Z) < np.inf:
            return float(heaviest)
        roughness = np.nansum(np.exp(cells["error"][:, 0] - tally.log_Z))
        if total.integral.order < 0 and np.nansum(noise) > max(1e-6, roughness / 20):
            return float(np.nan_to_num(rule.edges(cells)[0][np.nanargmax(noise)]))
        narrow = np.exp((tally.log_spread - tally.log_Z) / 2) < _NARROWEST * np.spacing(
            abs(tally.mean)
        )
    return tally.mean if total.integral.order == 2 and narrow and not len(total.whole) else None
