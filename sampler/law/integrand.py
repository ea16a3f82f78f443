"""Fills cells with values of f, in floats, in high precision or averaged, and counts the work."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.formula.wide import Wide
from sampler.law import cells as rule
from sampler.law.cells import COUNT, FLOAT_REACH, NODES, Cells, Mode
from sampler.law.ladder import COARSE

if TYPE_CHECKING:
    from sampler.target import Target

# Work is counted in the units of `Program.cost`. These prices are for each step of the formula.
_CALL, _PRECISE_POINT, _ENCLOSURE_CALL, _ENCLOSED_CELL = 6_000, 4_000, 60_000, 300
_NODE_UPKEEP, _BATCHED_STEPS, _LONG = 200, 30, 200
# Cycles to a cell above which a wave is averaged, and to a whole number likewise.
_FAST, _FAST_WHOLE = 300.0, 1 / 420


class Integrand:
    """h for the cells of one integration; `work` is what that has cost so far."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._program = target.log_program
        self._steps = self._program.steps + 1
        self.waves = target.waves
        self.work = 0.0
        self._cost = self._program.cost

    def price(self, count: int, mode: Mode) -> float:
        """The work of filling this many cells."""
        each = {
            Mode.FLOAT: lambda: 2 * self._cost + _NODE_UPKEEP,
            Mode.PRECISE: lambda: _PRECISE_POINT * self._steps,
            Mode.AVERAGED: lambda: self.waves.samples * (self._cost + 20),
        }[mode]()
        return (
            float(_CALL * self._steps + 500 * self._cost + count * COUNT * each) if count else 0.0
        )

    def enclosure_price(self, count: int) -> float:
        calls = min(len(self._target.shape.pieces), count) * min(self._steps, _BATCHED_STEPS)
        return calls * _ENCLOSURE_CALL + count * self._steps * _ENCLOSED_CELL

    def fill(self, cells: Cells) -> Cells:
        """The cells with float values, and with how far rounding may have moved those."""
        if self._target.discrete and len(self.waves):
            # Between whole numbers, a wave such as mod(x, 2) means nothing.
            fast = np.abs(np.diff(self.waves.phases(np.array([0.0, 1.0])), axis=0)[0]) > _FAST_WHOLE
            if fast.any():
                return self._average(cells, fast)
        x, s = _points(cells), rule.log_distances(cells)
        result, self._cost = self._program.priced(x)
        self.work += self.price(len(cells), Mode.FLOAT)
        plain = np.broadcast_to(result.value, s.shape)
        shaken, heights = plain.copy(), np.fmax.reduce(plain + s, axis=1)
        # A long formula is tested for rounding only where its values count.
        rows = ~(heights < np.fmax.reduce(heights) - 60) | (self._steps < _LONG)
        shaken[rows] = self._program.run(_points(cells[rows]), shaken=True).value
        doubtful = np.isnan(plain) | (plain == np.inf)
        plain, shaken = (np.where(logs < np.inf, logs, -np.inf) for logs in (plain, shaken))
        # A large logarithm is no better in high precision, once it is rounded to a float.
        gap = np.abs(plain - shaken) - 1e-14 * np.abs(np.maximum(plain, shaken))
        noise = np.maximum(plain, shaken) + np.log(-np.expm1(-np.fmax(gap, 0.0)))
        noise = np.where(gap > 0, noise, -np.inf)
        # Next to an anchor floats are too far apart to say more than the order of magnitude.
        coarse = s < np.log(np.abs(cells["anchor"][:, None])) + COARSE - 1
        noise = np.where(coarse, np.maximum(plain, shaken), noise)
        _set(cells, Mode.FLOAT, _at_true_nodes(cells, x.value, plain) + s)
        cells["noise"] = rule.integrate_nodes(cells, noise + s)[0]
        cells["noise"][doubtful.sum(axis=1) > 1] = np.inf
        return cells

    def fill_precisely(self, cells: Cells) -> Cells:
        """The cells in high precision; their integrals are NaN where even that fails."""
        self.work += self.price(len(cells), Mode.PRECISE)
        offsets = rule.offsets(cells)
        reached = np.isfinite(offsets) & (offsets != 0)
        logs = np.full(offsets.shape, np.nan)
        anchors = np.broadcast_to(cells["anchor"][:, None], offsets.shape)
        logs[reached] = self._target.shape.precise(anchors[reached], offsets[reached])
        # A lone gap is a zero of f, whose logarithm no precision pins down.
        lone = (~(logs < np.inf)).sum(axis=1, keepdims=True) == 1
        logs = np.where(lone & ~(logs < np.inf), -np.inf, logs)
        _set(cells, Mode.PRECISE, logs + rule.log_distances(cells))
        return cells

    def cycles(self, cells: Cells) -> tuple[Floats, Floats]:
        """Cycles to a cell for each wave where it is slowest, and the most that any wave makes."""
        if self._target.discrete or not len(self.waves):
            return np.zeros((len(cells), 1)), np.zeros(len(cells))
        steps = np.diff(self.waves.phases(_points(cells).value), axis=1)
        # A phase that overflows is as fast as can be.
        steps = np.where(np.isfinite(steps), steps, np.nan)
        rates = steps / np.diff(NODES)[:, None]
        slowest = np.maximum(np.fmin.reduce(rates, axis=1), -np.fmax.reduce(rates, axis=1))
        most = np.abs(steps).sum(axis=1).max(axis=1)
        return np.nan_to_num(slowest, nan=1e300), np.nan_to_num(most, nan=1e300)

    def fill_averaged(self, cells: Cells, density: int = 1) -> Cells:
        """The cells averaged over their fast waves, with `density` times the usual samples."""
        fast = self.cycles(cells)[0] > _FAST
        for group in np.unique(fast, axis=0):
            alike = (fast == group).all(axis=1)
            cells[alike] = self._average(cells[alike], group, density)
        return cells

    def _average(self, cells: Cells, fast: Bools, density: int = 1) -> Cells:
        self.work += self.price(density * len(cells), Mode.AVERAGED)
        blocks = min(density * len(cells) // 16 + 1, len(cells))
        for block in np.array_split(np.arange(len(cells)), blocks):
            part = cells[block]
            x, s = _points(part), rule.log_distances(part)
            fine, rough, ends = self.waves.average(x, fast, density)
            _set(part, Mode.AVERAGED, fine + s)
            miss = np.abs(np.expm1(rule.integrate_nodes(part, rough + s)[0] - part["integral"]))
            part["noise"] = part["integral"] + np.log(np.fmin(miss, 1.0))
            part["integral"] = rule.integrate_nodes(part, fine + ends + s)[0]
            cells[block] = part
        return cells


def averageable(rates: Floats, shares: Floats) -> Bools:
    """Whether a cell's waves are so fast that neither the area nor the CDF misses them."""
    fast = rates > _FAST
    blur = shares / np.where(fast, rates, np.inf).min(axis=1)
    return np.asarray(fast.any(axis=1) & (blur < np.where(fast.sum(axis=1) == 1, 3e-4, 3e-7)))


def _set(cells: Cells, mode: Mode, log_h: Floats) -> None:
    cells["mode"], cells["log_h"], cells["noise"] = mode, log_h, -np.inf
    cells["integral"], cells["error"] = rule.integrate_nodes(cells, log_h)


def _points(cells: Cells) -> Wide:
    x, s = rule.places(cells), rule.log_distances(cells)
    beyond = (s > FLOAT_REACH + 1) | ((s < -FLOAT_REACH - 1) & (cells["anchor"][:, None] == 0))
    if not beyond.any():
        return Wide(x)
    return Wide(
        np.where(beyond, np.copysign(x, cells["direction"][:, None]), x),
        np.where(beyond, s, np.log(np.abs(x))),
    )


def _at_true_nodes(cells: Cells, x: Floats, log_f: Floats) -> Floats:
    """Undo, to first order, the rounding of each node, in cells that are few floats wide."""
    inner, span = np.exp(cells["s0"]), rule.width(cells)
    rows = np.flatnonzero(
        (inner * span < 1e-6 * np.abs(x[:, 0])) & (inner * span > 1e-14 * np.abs(x[:, 0]))
    )
    if not len(rows):
        return log_f
    anchor, direction = cells["anchor"][rows, None], cells["direction"][rows, None]
    inner, span, x = inner[rows, None], span[rows, None], x[rows]
    step = direction * inner
    got = direction * np.where(inner > np.abs(anchor), (x - step) - anchor, (x - anchor) - step)
    slip = np.log1p(got / inner) / span - NODES
    part, log_f = log_f[rows], log_f.copy()
    slopes = part @ rule.TO_SLOPES
    smooth = np.abs(part @ rule.TO_LEGENDRE[:, -2:]).sum(axis=1, keepdims=True) < 1e-2
    log_f[rows] = np.where(smooth, part - slopes * slip, part)
    return log_f
