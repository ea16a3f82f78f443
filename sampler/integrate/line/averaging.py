"""f averaged over oscillations that are too many to follow, as in the tails of (sin x / x)^2.

This is the method of averaging: the mean of f over the phase is integrated in its place, and
integration by parts gives end terms for the broken cycles at the edges of a cell.
"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from sampler.algebra.ends import NOTHING
from sampler.arrays import Bools, Floats, Indices
from sampler.bound.line.periods import Waves
from sampler.bound.line.pieces import Piece
from sampler.integrate.line import cells as rule
from sampler.integrate.line.cells import Cells, Mode
from sampler.integrate.line.error_bounds import Ellipses
from sampler.integrate.line.phase_average import Mesh, Passage, PhaseMean, Residues, Torus
from sampler.integrate.lobatto import COUNT
from sampler.numerics.balls import Intractable, precision
from sampler.numerics.intervals import Interval, absolute
from sampler.numerics.log_sums import scaled

# Cycles to a cell above which a wave is averaged.
FAST = 30.0
# Averaging is tried if one cycle holds at most this share of the area.
_ONE_CYCLE = 3e-3
# The most for that share over the cell's count of cycles, as end terms leave a part of this.
_BROKEN = 1e-6
# The samples of a cell grow as a power of the number of independent phases.
_MOST_OUT_OF_STEP = 3
# Phases times cells, so that their arrays stay small.
_SAMPLES_AT_ONCE = 20_000


class Averager:
    """Averages the cells of one integration; `work` is what that has cost so far."""

    def __init__(self, pieces: Sequence[Piece], waves: Waves) -> None:
        self._pieces, self._waves, self._discrete = pieces, waves, pieces[0].span.discrete
        self._means: dict[tuple[int, ...], PhaseMean | None] = {}
        self.work = 0.0

    def cycles(self, cells: Cells) -> tuple[Floats, Floats]:
        """The least and the most cycles that each wave may make in each cell."""
        speeds, length = self._waves.speeds(rule.hull(cells)), np.exp(rule.log_length(cells))
        least, most = absolute(speeds)
        return least * length[:, None], most * length[:, None]

    def fill(self, cells: Cells, shares: Floats, log_aims: Floats, budget: float) -> Bools:
        """Average those that can be, in place. `log_aims` is the error wanted in each area."""
        counts, done = self.cycles(cells)[0], np.zeros(len(cells), bool)
        fast = counts > FAST
        count = np.where(fast, counts, np.inf).min(axis=1)
        fast &= (shares < count * np.minimum(_ONE_CYCLE, _BROKEN * count))[:, None]
        labels = (fast @ 2 ** np.arange(fast.shape[1])) * len(self._pieces) + cells["piece"]
        for _, rows in rule.groups(labels):
            chosen = np.flatnonzero(fast[rows[0]])
            mean = self._mean(cells["piece"][rows[0]], *chosen)
            if not mean or not self._afford(len(rows) * mean.box_cost, budget):
                continue
            error_bound = _error_bound(cells[rows], mean, log_aims[rows])
            settled = error_bound[:, 0] < log_aims[rows]
            rows, error_bound = rows[settled], error_bound[settled]
            if len(rows) and self._afford(len(rows) * COUNT * mean.point_cost, budget):
                blocks = min(len(rows) * len(mean.weights) // _SAMPLES_AT_ONCE + 1, len(rows))
                for block in np.array_split(rows, blocks):
                    cells[block] = self._average(cells[block], mean, chosen)
                cells["error_bound"][rows], done[rows] = error_bound, True
        return done

    def _afford(self, work: float, budget: float) -> bool:
        if affordable := self.work + work < budget:
            self.work += work
        return affordable

    def _mean(self, piece: int, *chosen: int) -> PhaseMean | None:
        if (key := (piece, *chosen)) not in self._means:
            self._means[key] = None
            log_f, waves = self._pieces[piece].log_f, [self._waves.waves[i] for i in chosen]
            with precision(), suppress(Intractable):
                if len(waves) == 1 and waves[0].period:
                    self._means[key] = Residues(log_f, waves[0], waves[0].period)
                elif len(waves) == 1 and not self._discrete:
                    self._means[key] = Mesh(log_f, waves[0])
                elif 0 < len(waves) <= _MOST_OUT_OF_STEP:
                    self._means[key] = Torus(log_f, waves, self._discrete)
        return self._means[key]

    def _average(self, cells: Cells, mean: PhaseMean, chosen: Indices) -> Cells:
        cells["mode"], cells["noise"], cells["series_error"] = Mode.AVERAGED, -np.inf, np.inf
        logs = mean.logs(rule.places(cells))
        values, peak = scaled(np.where((logs > NOTHING) & (logs < np.inf), logs, -np.inf))
        means = values @ mean.weights
        log_f = np.log(means) + peak
        cells["log_h"] = log_f + rule.log_distances(cells)
        integral, error = rule.integrate_nodes(cells, cells["log_h"])

        passage = self._passage(cells, chosen, log_f)
        terms, left = mean.end_terms(np.nan_to_num(values / means[..., None], nan=1), passage)
        length = rule.log_length(cells)
        inner = terms[:, :1] * np.exp(rule.spread(log_f[:, 0], length - np.inf) - integral)
        outer = terms[:, 1:] * np.exp(rule.spread(log_f[:, -1], length) - integral)
        added = np.nan_to_num(cells["direction"][:, None] * (outer - inner))
        cells["integral"] = integral + np.log1p(np.maximum(added, -1))
        left = np.log(np.fmin(left, 1)) + log_f.max(axis=1) + length
        cells["error"] = np.logaddexp(error, rule.spread(left, length))
        return cells

    def _passage(self, cells: Cells, chosen: Indices, log_f: Floats) -> Passage:
        x = np.stack(rule.edges(cells), axis=1)
        speeds = self._waves.speeds(Interval(x.ravel(), x.ravel())).hi.reshape(*x.shape, -1)
        columns = (self._waves.phases(x), speeds, *self._waves.speeds(rule.hull(cells)))
        phases, speeds, slowest, fastest = (np.nan_to_num(each[..., chosen]) for each in columns)
        drift = np.ptp(np.log(np.abs(speeds)), axis=1).max(axis=1)
        drift += np.ptp(scaled(log_f)[0], axis=1)
        return Passage(phases, speeds, slowest, fastest, np.exp(rule.log_length(cells)), drift)


def _error_bound(cells: Cells, mean: PhaseMean, log_aims: Floats) -> Floats:
    around, length = Ellipses(cells), rule.log_length(cells)
    grown, phase_error = mean.log_bound(around, log_aims - length)
    return np.logaddexp(around.error_bound(grown), rule.spread(phase_error + length, length))
