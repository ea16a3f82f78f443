"""Where floats cannot evaluate f: patches made from high-precision values, or else a refusal.

A patch interpolates ln f by the Legendre series through the nodes of a cell.
"""

import math

import numpy as np

from sampler.arrays import Floats, reach
from sampler.bound.line.log_density import LogDensity
from sampler.integrate.line import cells as rule
from sampler.integrate.line import error_bounds
from sampler.integrate.line.cells import FLOAT_REACH, Cells, Mode
from sampler.integrate.line.quadrature import LARGEST_LOG, Integral, is_finest
from sampler.integrate.line.total import Total
from sampler.integrate.lobatto import ALLOWED, COUNT, TO_LEGENDRE, WEIGHTS, legendre_series
from sampler.numerics.intervals import absolute
from sampler.numerics.log_sums import log_gap, log_sum, scaled

# A distribution must be this many floats wide for its draws to follow it.
_NARROWEST = 1000
# Shares of the area. One float may stand for as much as at the peak of such a normal density.
_MOST_IN_A_FLOAT = 0.4 / _NARROWEST
# So much may lie beyond the largest draw, or be misplaced by floats without calling for patches.
_NEGLIGIBLE = 1e-7
# So much may be misplaced even with patches.
_MOST_MISPLACED = 1e-5
# The cells whose floats are checked in Arb, and the fewest floats that can follow one cycle.
_SPOT_CHECKS, _FLOATS_TO_A_CYCLE = 64, 64
# ln f is interpolated if its last coefficients are under this, or this many times those of f.
_SMOOTH, _PREFER_LOGS = 1e-7, 1e3
# Rounding may put a point this share of a cell's width outside it.
_EDGE = 1e-9
# Where rounding x moves its distance from the anchor by this share, x is rough and not f.
_ROUGH_X = 1e-3


class Interpolant:
    """ln f between the nodes of cells."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        values, self._peak = scaled(cells["log_h"])
        with np.errstate(invalid="ignore"):
            of_logs, of_values = cells["log_h"] @ TO_LEGENDRE, values @ TO_LEGENDRE
        # Near a zero of f its logarithm is not smooth.
        allowed = _SMOOTH + np.abs(of_values[:, -1]) * _PREFER_LOGS
        self._in_logs = np.abs(of_logs[:, -2:]).sum(axis=1) < allowed
        self._series = np.where(self._in_logs[:, None], of_logs, of_values)

    def apply(self, x: Floats, logs: Floats) -> None:
        """Overwrite the values of ln f in `logs` that lie in one of the cells."""
        if len(self._cells):
            rows, u = rule.locate(self._cells, x)
            inside = (u > -_EDGE) & (u < 1 + _EDGE)
            rows = rows[inside]
            values = legendre_series(self._series, rows, u[inside])
            plain = np.log(np.maximum(values, 0)) + self._peak[rows]
            distances = np.abs(x[inside] - self._cells["anchor"][rows])
            logs[inside] = np.where(self._in_logs[rows], values, plain) - np.log(distances)


class Patches:
    """ln f by interpolation in the cells, and by look-up at the terms, that needed precision.

    Beyond the last cells it comes from the series of f.
    """

    def __init__(self, density: LogDensity, cells: Cells, redone: Floats) -> None:
        self._interpolant, self._redone = Interpolant(cells), redone
        ends = (end.asymptote for end in density.piecewise.piece_ends)
        self._ends = [end for end in ends if end and end.is_smooth and (end.way > 0 or not end.at)]

    def apply(self, x: Floats, logs: Floats) -> None:
        """Overwrite the values of ln f in `logs` that lie in a patch."""
        self._interpolant.apply(x, logs)
        for end in self._ends:
            depth = end.depth(0.0, np.sign(x), np.log(np.abs(x)))
            if (beyond := (depth > FLOAT_REACH) & (depth < np.inf)).any():
                logs[beyond] = end.log_f(depth[beyond])
        whole, log_terms = self._redone
        if len(whole):
            rows = np.minimum(np.searchsorted(whole, x), len(whole) - 1)
            known = whole[rows] == x
            logs[known] = log_terms[rows[known]]


def find_patches(density: LogDensity, total: Total) -> Patches | None:
    """Patches, if floats would misplace enough of the mass for any test to notice."""
    integral, redone = total.integral, bool(total.redone.size)
    cells = integral.cells[integral.cells["mode"] == Mode.PRECISE]
    if not (len(cells) or redone):
        return None
    with np.errstate(all="ignore"):
        x = rule.places(cells)
        s = rule.log_distances(cells) - integral.moments.log_Z
        floats = np.exp(density.log_floats(x) + s)
        gaps = np.abs(floats - np.exp(cells["log_h"] - integral.moments.log_Z))
        slip = 4 * np.spacing(np.abs(x)) / np.abs(x - cells["anchor"][:, None])
        gaps = np.where(slip < _ROUGH_X, np.maximum(gaps - slip * floats, 0), 0)
        misplaced = (gaps @ WEIGHTS) @ rule.width(cells)
    is_needed = redone or not misplaced < _NEGLIGIBLE
    return Patches(density, cells, total.redone) if is_needed else None


def outruns_floats(density: LogDensity, integral: Integral) -> bool:
    """Whether f may have weight that no draw can hold: too far out, or too finely laid out."""
    cells, log_Z = integral.cells[integral.cells["mode"] != Mode.TERMS], integral.moments.log_Z
    with np.errstate(all="ignore"):
        far = np.abs(rule.edges(cells)).max(axis=0) > reach(density.discrete)
        error = np.logaddexp(error_bounds.tightest(cells), cells["error"])
        most = np.logaddexp(cells["integral"], error)
        beyond = np.exp(np.minimum(most, cells["upper"])[far, 0] - log_Z).sum()
        lump = 0 if density.discrete else np.exp(_in_one_float(density, cells).max() - log_Z)
        aliased = np.exp(_aliased(density, cells) - log_Z).sum()
    return bool(beyond > _NEGLIGIBLE or aliased > _MOST_MISPLACED or lump > _MOST_IN_A_FLOAT)


def beyond_floats(density: LogDensity, integral: Integral) -> float | None:
    """A place where f may have mass and floats cannot follow it, even with patches."""
    cells, moments = integral.cells, integral.moments
    with np.errstate(all="ignore"):
        places = np.nan_to_num(rule.edges(cells)[0])
        if LARGEST_LOG < abs(moments.log_Z) < np.inf:
            return float(places[cells["integral"][:, 0].argmax()])
        for logs, most in (
            (_between_floats(density, cells), ALLOWED),
            (_misplaced(density, cells, moments.log_Z), _MOST_MISPLACED),
        ):
            if log_sum(logs) > moments.log_Z + math.log(most):
                return float(places[logs.argmax()])
        spread = np.exp((moments.log_spread - moments.log_Z) / 2) / np.spacing(abs(moments.mean))
    is_narrow = integral.order == 2 and spread < _NARROWEST and not density.discrete
    return moments.mean if is_narrow else None


def _between_floats(density: LogDensity, cells: Cells) -> Floats:
    """ln of the mass that may lie unseen in each cell that is down to a few floats."""
    inmost = (cells["mode"] == Mode.REST) & (cells["s1"] < np.inf)
    finest = (cells["mode"] < Mode.REST) & is_finest(cells, False) & (not density.discrete)
    return np.where(inmost | finest, error_bounds.tightest(cells)[:, 0], -np.inf)


def _aliased(density: LogDensity, cells: Cells) -> Floats:
    """ln of the mass of each averaged cell whose waves are too fast for floats to follow."""
    cells = cells[cells["mode"] == Mode.AVERAGED]
    if density.discrete or not len(cells):
        return np.empty(0)
    box = rule.hull(cells)
    cycles = absolute(density.waves.speeds(box)).lo.max(axis=1) * np.spacing(absolute(box).hi)
    return np.asarray(cells["integral"][cycles * _FLOATS_TO_A_CYCLE > 1, 0])


def _in_one_float(density: LogDensity, cells: Cells) -> Floats:
    """ln of the most mass that rounds onto one float in each cell, apart from poles."""
    log_spacing = np.log(np.spacing(np.abs(rule.places(cells))))
    logs = cells["log_h"] - rule.log_distances(cells) + log_spacing
    at_pole = np.isin(cells["anchor"], density.poles)
    return np.where((cells["mode"] < Mode.REST) & ~at_pole, logs.max(axis=1), -np.inf)


def _misplaced(density: LogDensity, cells: Cells, log_Z: float) -> Floats:
    """ln of the mass that floats get wrong in each cell, by spot checks where that is in doubt."""
    doubt = np.where(cells["mode"] == Mode.AVERAGED, cells["integral"][:, 0], cells["noise"][:, 0])
    logs = np.where(np.isin(cells["mode"], (Mode.PRECISE, Mode.TERMS)), doubt, -np.inf)
    rows = np.flatnonzero((logs == -np.inf) & (doubt > log_Z + math.log(_NEGLIGIBLE)))
    if len(rows) and log_sum(doubt[rows]) > log_Z + math.log(_MOST_MISPLACED):
        weights = np.cumsum(np.exp(np.minimum(doubt[rows] - log_Z, 0)))
        spread = np.searchsorted(weights, weights[-1] * np.linspace(0, 1, _SPOT_CHECKS))
        rows = np.unique(np.append(rows[spread], rows[:: len(rows) // _SPOT_CHECKS + 1]))
        x = rule.places(cells[rows])[:, COUNT // 3]
        x = np.round(x) if density.discrete else x
        floats, precise = density.log_f(x), density.piecewise.precise(x)
        gaps = log_gap(np.maximum(floats, precise), np.minimum(floats, precise))
        gaps = np.where(np.isnan(precise), np.inf, gaps + rule.log_length(cells[rows]))
        logs[rows] = np.minimum(gaps, doubt[rows])
    return logs
