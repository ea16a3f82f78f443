"""Where floats cannot evaluate f: stand-ins made from high-precision values, or else a refusal."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sampler.arrays import Floats
from sampler.law import cells as rule
from sampler.law.cells import Cells, Mode
from sampler.law.ladder import COARSE
from sampler.law.quadrature import LARGEST_LOG
from sampler.law.total import Total

if TYPE_CHECKING:
    from sampler.target import Target

# A distribution must be this many floats wide for its draws to follow it.
_NARROWEST = 1000


class Patches:
    """ln f by interpolation in the cells, and by look-up at the terms, that needed precision."""

    def __init__(self, cells: Cells, total: Total) -> None:
        self._cells, self._total = cells, total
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
        if self._total.redone:
            whole = self._total.whole
            rows = np.minimum(np.searchsorted(whole, x), len(whole) - 1)
            known = whole[rows] == x
            logs[known] = self._total.log_terms[rows[known]]


def find_patches(target: Target, total: Total) -> Patches | None:
    """Patches, if floats would misplace enough of the mass for any test to notice."""
    cells = total.integral.cells
    cells = cells[cells["mode"] == Mode.PRECISE]
    if not (len(cells) or total.redone):
        return None
    with np.errstate(all="ignore"):
        cells = cells[cells["s1"] > np.log(np.abs(cells["anchor"])) + COARSE - 12]
        x = rule.places(cells)
        s = rule.log_distances(cells) - total.integral.tally.log_Z
        floats = np.exp(target.log_floats(x) + s)
        gaps = np.abs(floats - np.exp(cells["log_h"] - total.integral.tally.log_Z))
        # Within a few floats of an anchor, it is x that is rough and not f.
        slip = 4 * np.spacing(np.abs(x)) / np.abs(x - cells["anchor"][:, None])
        gaps = np.where(slip < 1e-3, np.maximum(gaps - slip * floats, 0), 0)
        misplaced = (gaps @ rule.WEIGHTS) @ rule.width(cells)
        return Patches(cells, total) if total.redone or not misplaced < 1e-7 else None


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
