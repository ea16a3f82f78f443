"""Fills cells with values of f and with bounds on it, and counts the work.

Values come from floats, checked against intervals at three nodes, or else from Arb or a series.
"""

import math

import numpy as np

from sampler.algebra.asymptotes import Asymptote
from sampler.arrays import Floats
from sampler.bound.line.log_density import LogDensity
from sampler.integrate.line import cells as rule
from sampler.integrate.line import error_bounds
from sampler.integrate.line.cells import Cells, Mode
from sampler.integrate.lobatto import COUNT, NODES
from sampler.numerics.intervals import Interval
from sampler.numerics.log_float import LogFloat
from sampler.numerics.log_sums import log_gap, log_sum

# Work is counted in the units of `FloatProgram.cost`. These are for each step of the formula.
PRECISE_POINT = 3_000
_CALL, _BOUNDED_CELL = 2_000, 300
# The upkeep of one cell, and of bounding any cells of one piece.
_CELL, _PIECE = 16_000, 1_000_000
# The nodes at which floats are checked against intervals. A jump may lie on an edge.
_CHECKED = [1, COUNT // 2, COUNT - 2]
# A series stands in for high precision where it is off by less than this.
_LOG_EXACT = math.log(1e-9)
# A rest below this is nothing beside any area that floats can give.
_LOG_NOTHING = -1e10
# The rest of a series is integrated in ln(1 + s - s0), over steps that reach s = 1e300.
_STEPS = np.concatenate([np.arange(0, 40, 0.5), np.arange(40, 691, 5.0)])


def rounding_noise(logs: Floats, lo: Floats, hi: Floats) -> Floats:
    """ln of how far exp(logs) can be from a value whose logarithm lies between lo and hi."""
    lo, hi = error_bounds.vanished(Interval(np.fmin(lo, logs), np.fmax(hi, logs)))
    # A large logarithm is no better in high precision, once it is rounded to a float.
    return log_gap(hi, lo + np.nan_to_num(rule.LOG_ROUNDING * np.abs(hi), posinf=0))


class Integrand:
    """h for the cells of one integration; `work` is what that has cost so far."""

    def __init__(self, density: LogDensity) -> None:
        self._piecewise, self._program = density.piecewise, density.log_program
        self._steps, self._cost = self._program.steps + 1, self._program.cost
        self._closer: set[int] = set()
        self.work = 0.0

    def price(self, cells: Cells, mode: Mode) -> float:
        """The work of filling these cells."""
        if mode == Mode.PRECISE:
            in_arb = int(np.count_nonzero(cells["series_error"] >= _LOG_EXACT))
            return float(len(cells) * _CELL + in_arb * COUNT * PRECISE_POINT * self._steps)
        # Work passes 2^31, which is where NumPy's counts end in WebAssembly.
        counts = np.bincount(cells["piece"]).tolist()
        bounds = sum(
            _PIECE + count * _BOUNDED_CELL * self._piecewise.pieces[index].program.size
            for index, count in enumerate(counts)
            if count
        )
        return float(_CALL * self._steps + len(cells) * (COUNT * self._cost + _CELL) + bounds)

    def fill(self, cells: Cells) -> Cells:
        """The cells with float values, bounds, and how far rounding may have moved the values."""
        self.work += self.price(cells, Mode.FLOAT)
        x, s = rule.places(cells), rule.log_distances(cells)
        result, self._cost = self._program.priced(LogFloat(x))
        logs = np.broadcast_to(result.value, s.shape)
        _set(cells, Mode.FLOAT, np.where(logs < np.inf, logs + s, -np.inf))
        cells["series_error"] = np.inf
        for index, rows in rule.groups(cells["piece"]):
            piece, part = self._piecewise.pieces[index], cells[rows]
            part["upper"], part["error_bound"] = error_bounds.bound_cells(part, piece)
            for end in self._ends(index):
                error_bounds.apply_series(part, end)
            points = x[rows][:, _CHECKED]
            box = rule.around(part["anchor"][:, None], points, points)
            found = piece.program({"x": Interval(box.lo.ravel(), box.hi.ravel())})[0]
            part["noise"] = _noise(part, logs[rows], *(end.reshape(points.shape) for end in found))
            cells[rows] = part
        return cells

    def fill_rest(self, cells: Cells) -> Cells:
        """All that lies beyond the last cells: from its series if that holds, else from bounds."""
        cells["series_error"] = np.inf
        for index, rows in rule.groups(cells["piece"]):
            part = cells[rows]
            bounds = error_bounds.bound_rest(part, self._piecewise.pieces[index])
            part["integral"], part["upper"], part["error_bound"] = bounds
            cells[rows] = part
            for end in self._ends(index):
                at_end = (part["s1"] == np.inf) & (part["direction"] == end.side)
                if end.way < 0:
                    at_end = (part["s1"] < np.inf) & (part["anchor"] == end.at)
                for row in rows[at_end]:
                    _continue_series(cells[row : row + 1], end)
        return cells

    def fill_precisely(self, cells: Cells) -> Cells:
        """The cells from a series or in high precision. Where both fail, all is noise."""
        self.work += self.price(cells, Mode.PRECISE)
        logs, left = np.empty((len(cells), COUNT)), np.ones(len(cells), bool)
        for index, rows in rule.groups(cells["piece"]):
            for end in self._ends(index):
                near = rows[end.log_error(error_bounds.depths(cells[rows], end)[0]) < _LOG_EXACT]
                part, left[near] = cells[near], False
                arms = part["anchor"][:, None], part["direction"][:, None]
                logs[near] = end.log_f(end.depth(*arms, rule.log_distances(part)))
        logs[left] = self._piecewise.precise(cells["anchor"][left, None], rule.offsets(cells[left]))
        unknown = ~(logs < np.inf)
        _set(cells, Mode.PRECISE, np.where(unknown, -np.inf, logs) + rule.log_distances(cells))
        # A lone gap is a zero of f, whose logarithm no precision pins down.
        failed = unknown.sum(axis=1) > 1
        cells["noise"][failed] = cells["upper"][failed]
        return cells

    def look_closer(self, cells: Cells, index: int) -> bool:
        """Tighten the cells of a piece by longer series at its ends; False if that was done."""
        if index in self._closer:
            return False
        self._closer.add(index)
        inside = cells["piece"] == index
        followed = inside & (cells["mode"] < Mode.AVERAGED)
        rest = inside & (cells["s1"] - cells["s0"] == np.inf)
        part = cells[followed]
        for end in self._ends(index):
            error_bounds.apply_series(part, end)
        cells[followed], cells[rest] = part, self.fill_rest(cells[rest])
        return True

    def _ends(self, index: int) -> list[Asymptote]:
        ends = self._piecewise.pieces[index].ends
        found = (end.close_asymptote if index in self._closer else end.asymptote for end in ends)
        return list(filter(None, found))


def _set(cells: Cells, mode: Mode, log_h: Floats) -> None:
    cells["mode"], cells["log_h"], cells["noise"] = mode, log_h, -np.inf
    cells["integral"], cells["error"] = rule.integrate_nodes(cells, log_h)


def _noise(cells: Cells, logs: Floats, lo: Floats, hi: Floats) -> Floats:
    """Triples for the rounding in `logs`, from bounds at the checked nodes and over the cell."""
    checked = np.where(np.isnan(logs[:, _CHECKED]), -np.inf, logs[:, _CHECKED])
    gaps = rounding_noise(checked, lo, hi) + rule.log_distances(cells)[:, _CHECKED]
    noise = rule.spread(gaps.max(axis=1) + np.log(rule.width(cells)), rule.log_length(cells))
    noise = np.minimum(noise, np.logaddexp(cells["upper"], cells["integral"]))
    return np.asarray(np.logaddexp(noise, log_gap(cells["integral"] - 1, cells["upper"])))


def _continue_series(rest: Cells, end: Asymptote) -> None:
    error_bounds.apply_series(rest, end)
    start = error_bounds.depths(rest, end)[0]
    if not rest["series_error"] < 0 or rest["upper"].max() < _LOG_NOTHING:
        return
    u = _STEPS[:-1, None] + np.diff(_STEPS)[:, None] * NODES
    beyond = np.expm1(u)
    logs = np.stack([end.log_h(start + beyond, k) + u for k in range(3)])
    if end.way > 0:
        logs[1:] += np.c_[[1, 2]][..., None] * np.log(-np.expm1(-beyond))
    areas, errors = rule.log_integral(np.where(np.isnan(logs), -np.inf, logs), np.diff(_STEPS))
    # What is left past the last step is no less than that step holds, unless the series has faded.
    errors[:, -1] = areas[:, -1] + np.log(_STEPS[-1])
    rest["integral"], rest["error"] = log_sum(areas), log_sum(errors)
