"""The area and moments of f, by globally adaptive Gauss–Lobatto quadrature with error bounds.

A cell is settled when its nodes agree with a polynomial, their values are good, and bounds show
that nothing hides between them (see `error_bounds`). Each round gives the unsettled cells the first
of these that applies: a longer series, averaging, high precision, or splitting.
"""

import math
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Bools, Floats, Indices
from sampler.bound.line.log_density import LogDensity
from sampler.integrate.line import cells as rule
from sampler.integrate.line import error_bounds
from sampler.integrate.line.averaging import Averager
from sampler.integrate.line.cells import Cells, Mode
from sampler.integrate.line.initial_mesh import Range
from sampler.integrate.line.integrand import Integrand
from sampler.integrate.line.moments import Moments
from sampler.integrate.lobatto import ALLOWED
from sampler.numerics.log_sums import scaled

# In the units of `FloatProgram.cost`: about two seconds.
BUDGET = 2e9
# Past this, rounding ln f to a float moves f by more than is allowed.
LARGEST_LOG = 4e9
# The error aimed for in one cell, as a share of the result.
_AIM = 1e-8
_MOST_ROUNDS = 80
# Cells filled at a time, so that their arrays stay small.
_BLOCK = 2048
# While most of the mass may still be unseen, only this many of the likeliest cells are searched.
_SEARCHED = 128
# Among more cycles than this, rounding in the phase matters only once they are told apart.
_MANY_CYCLES = 8
# So many unsettled cells in one piece suggest terms that cancel, and call for longer series.
_MANY_CELLS = 100
# ln of the noise, beside a cell's other error and beside its area, at which it calls for precision.
_LIMITING, _MISLEADING = -5.0, -2.0
# ln of a cell's error, beside its area, above which it is cut into eight parts, or into four.
_FAR_OFF = (-3.0, -11.0)
# The least cell that is worth splitting: in floats, and in terms of a sum.
_FEWEST_FLOATS, _FEWEST_TERMS = 8, 512
# The same for its width in s, relative to s.
_NARROWEST_IN_S = 1e-14


@dataclass(frozen=True)
class Integral:
    """`order` is the highest moment that is within the allowed error: -1 if not even the area is.

    `unsettled` lists the stretches of x whose error still matters.
    """

    cells: Cells
    moments: Moments
    order: int
    unsettled: list[Range]
    work: float

    @property
    def followed(self) -> Cells:
        """The cells that have values at their nodes."""
        return self.cells[self.cells["mode"] < Mode.REST]


def is_finest(cells: Cells, discrete: bool) -> Bools:
    """Whether bounds can tell no more of the parts of a cell than of the whole."""
    box, length = rule.hull(cells), np.exp(rule.log_length(cells))
    finest = _FEWEST_FLOATS * np.spacing(np.maximum(-box.lo, box.hi))
    too_fine = rule.width(cells) < _NARROWEST_IN_S * np.maximum(np.abs(cells["s0"]), 4)
    return np.asarray(too_fine | (length < np.maximum(finest, _FEWEST_TERMS * discrete)))


def _worst(log_errors: Floats) -> Bools:
    """The errors that are large alone, or that must go for the sum of the others to be small."""
    errors = np.exp(log_errors)
    if errors.sum() < ALLOWED / 3:
        return errors > _AIM
    ordered = np.sort(errors)
    worst = errors >= min(_AIM, ordered[np.searchsorted(ordered.cumsum(), ALLOWED / 6)])
    if ordered[-1] > 1 / _AIM:
        worst[np.argsort(-log_errors, kind="stable")[_SEARCHED:]] = False
    return np.asarray(worst)


class Quadrature:
    """The integration of f over some cells, together with parts that are `settled`."""

    def __init__(self, density: LogDensity, cells: Cells, settled: Cells, budget: float) -> None:
        self.discrete, self.budget = density.discrete, budget
        self.integrand = Integrand(density)
        self.averager = Averager(density.piecewise.pieces, density.waves) if density.waves else None
        rest = cells["mode"] == Mode.REST
        filled = self.integrand.fill(cells[~rest]), self.integrand.fill_rest(cells[rest])
        self.cells = np.concatenate([*filled, settled, rule.blank(1)])

    @property
    def work(self) -> float:
        return self.integrand.work + (self.averager.work if self.averager else 0)

    def integrate(self, order: int) -> Integral:
        """Refine until the area and the moments up to `order` are settled, or work runs out."""
        for _ in range(_MOST_ROUNDS):
            if not self._improve(Moments(self.cells, order)):
                break
        cells, moments = self.cells, Moments(self.cells, order)
        errors = moments.log_share(cells, self._rule_errors())
        rough = (_worst(errors) | (errors > math.log(_AIM))) & (cells["mode"] < Mode.REST)
        unsettled = [(a, b) for a, b in np.sort(rule.edges(cells[rough]), axis=0).T.tolist()]
        while not (reliable := self._is_reliable(moments)) and moments.order:
            moments = Moments(cells, moments.order - 1)
        return Integral(cells, moments, moments.order if reliable else -1, unsettled, self.work)

    def _rule_errors(self) -> Floats:
        """The triples of what the rule may have missed, had its values been exact."""
        cells = self.cells
        error = cells["error"]
        if self.discrete:
            # By Euler–Maclaurin, an integral misses a sum by a 24th of the slope at its ends.
            swing = np.ptp(scaled(cells["log_h"] - rule.log_distances(cells))[0], axis=1)
            # And far out, floats cannot put its edges halfway between whole numbers.
            slip = np.floor(np.spacing(np.abs(rule.edges(cells)).min(axis=0)))
            length = np.exp(rule.log_length(cells))
            slopes = cells["integral"] + np.c_[np.log((swing / 12 / length + slip) / length)]
            error = np.where(np.c_[cells["mode"] < Mode.REST], np.logaddexp(error, slopes), error)
        error = np.minimum(error, cells["upper"])
        return np.asarray(np.logaddexp(error, error_bounds.tightest(cells)))

    def _is_reliable(self, moments: Moments) -> bool:
        errors = np.logaddexp(self._rule_errors(), self.cells["noise"])
        finite = np.isfinite([moments.log_Z, moments.mean, moments.variance][: moments.order + 1])
        return bool(moments.share(self.cells, errors).sum() < ALLOWED and finite.all())

    def _improve(self, moments: Moments) -> bool:
        """Treat the cells whose error matters, in the first way that helps; False if none does."""
        cells = self.cells
        errors = moments.log_share(cells, self._rule_errors())
        shares, noise = (moments.log_share(cells, cells[name]) for name in ("integral", "noise"))
        if moments.log_Z > LARGEST_LOG and cells["mode"][shares.argmax()] == Mode.PRECISE:
            return False
        # A rough cell has too large an error of the rule, and a noisy one too much rounding.
        rough, noisy = _worst(errors), _worst(np.where(cells["mode"] == Mode.FLOAT, noise, -np.inf))
        if not (rough | noisy).any():
            return False
        divisible = (cells["mode"] < Mode.REST) & ~is_finest(cells, self.discrete)
        if self._look_closer(np.where(divisible, rough, rough * _MANY_CELLS)):
            return True
        rows = np.flatnonzero((rough | noisy) & (cells["mode"] < Mode.AVERAGED))
        if self.averager and len(rows):
            if self._average(self.averager, rows, moments):
                return True
            cycles = self.averager.cycles(cells[rows])[1].max(axis=1)
            rows = rows[(cycles > _MANY_CYCLES) & (cells["series_error"][rows] > 0)]
            rough[rows], noisy[rows] = True, noisy[rows] & ~divisible[rows]
        # What averaging leaves only grows as a cell is split, until every cycle is followed.
        rough &= divisible & ~((cells["mode"] == Mode.AVERAGED) & (errors < math.log(4 * _AIM)))
        # A cell that is to be split anyway needs no better values, unless these mislead.
        noisy &= ~rough | (noise > np.minimum(errors + _LIMITING, shares + _MISLEADING))
        if self._replace(noisy, cells[noisy], Mode.PRECISE):
            return True
        parts = np.select([errors > shares + level for level in _FAR_OFF], [8, 4], 2)
        return self._replace(rough, rule.split(cells[rough], parts[rough]), Mode.FLOAT)

    def _look_closer(self, weights: Floats) -> bool:
        """Use longer series in the pieces that have too many unsettled cells."""
        pieces = np.flatnonzero(np.bincount(self.cells["piece"], weights) >= _MANY_CELLS)
        return any([self.integrand.look_closer(self.cells, index) for index in pieces.tolist()])  # noqa: C419

    def _average(self, averager: Averager, rows: Indices, moments: Moments) -> bool:
        part = self.cells[rows]
        weight = moments.log_share(part, rule.spread(np.zeros(len(rows)), rule.log_length(part)))
        shares = np.minimum(moments.share(part, part["integral"]), 1)
        left = self.budget - self.integrand.work
        done = averager.fill(part, shares, math.log(_AIM) - weight, left)
        self.cells[rows] = part
        return bool(done.any())

    def _replace(self, old: Bools, new: Cells, mode: Mode) -> bool:
        if not len(new) or self.work + self.integrand.price(new, mode) > self.budget:
            return False
        fill = self.integrand.fill if mode == Mode.FLOAT else self.integrand.fill_precisely
        blocks = np.array_split(new, len(new) // _BLOCK + 1)
        self.cells = np.concatenate([self.cells[~old], *map(fill, blocks)])
        return True
