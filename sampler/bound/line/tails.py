"""Bounds on the stretch that cells cannot reach: from a cut to infinity, a pole or a 0/0.

The asymptotic series at that end gives a bound beyond each threshold in `THRESHOLDS`, and each
threshold gives a cut. The cut moves outwards until its bound is low enough, and hands what it
passes over to the cells.
"""

import math
from collections.abc import Callable

import numpy as np

from sampler.algebra.canonical import Expr
from sampler.algebra.ends import NOTHING, Approach, Limit, ceiling
from sampler.algebra.oscillation import extent
from sampler.algebra.scales import THRESHOLDS
from sampler.algebra.series import Series
from sampler.arrays import Floats
from sampler.bound.line.pieces import Piece
from sampler.bound.line.progress import Peak, Progress
from sampler.numerics.intervals import Interval

# Bounds on the limit superior of an oscillating coefficient: the top that it keeps coming back to.
LimSup = Callable[[Expr, Approach], tuple[float, float]]
_INDICES = np.arange(len(THRESHOLDS))
# A limsup this low counts as 0 for a sign, and one that is enclosed this closely counts as known.
_ZERO_LIMSUP, _KNOWN_LIMSUP = 1e-9, 5e-7


class Tail:
    """One end of a piece: `upper` bounds the expression beyond the present `cut`."""

    def __init__(self, limit: Limit, piece: Piece, progress: Progress, limsup: LimSup) -> None:
        self._approach = approach = limit.approach
        self._progress, self._slack, self._has_intervals = progress, 0.0, False
        self._cuts, self._index, self._last = _cuts(approach, piece)
        self._bounds = np.full_like(THRESHOLDS, np.inf)
        self._has_series = limit.trend is not None
        series, rule = limit.series, progress.rule
        if series is None:
            return
        reached = -math.inf
        if rule.survey:
            self._survey(series, limit.trend)
            reached = NOTHING / 2 if approach.is_live(series) else reached
        elif limit.trend == 1:
            progress.divergence = None if rule.sign_only else approach
        elif series.is_infinite:
            self._bounds[series.first_index :] = NOTHING
        else:
            is_level = limit.trend == 0 and series.settles
            least = self._bound(series, limsup if is_level else lambda value, _: extent(value))
            reached = least if is_level else reached
        if not rule.sign_only:
            progress.offer(Peak(reached, approach.at, piece, limit.expression, is_limit=True))

    @property
    def cut(self) -> float:
        return float(self._cuts[self._index])

    @property
    def upper(self) -> float:
        return float(self._bounds[self._index])

    def _survey(self, series: Series, trend: int | None) -> None:
        """Mark as settled each cut beyond which the series shows that there is no other pole."""
        if trend is not None:
            holds = (series.log_size(series.top) < np.inf) | (ceiling(series) < np.inf)
            self._bounds[(holds & (series.first_index <= _INDICES)) | (self._last <= _INDICES)] = (
                NOTHING
            )

    def _bound(self, series: Series, limsup: LimSup) -> float:
        constant = series.constant
        least, most = extent(constant) if constant.is_number else limsup(constant, self._approach)
        if not constant.is_number and self._progress.rule.sign_only:
            most = min(most, 0) if most < _ZERO_LIMSUP else most
        elif not constant.is_number and most - least < _KNOWN_LIMSUP:
            # A little under, so that a crest at a finite x is the one reported.
            least -= 1e-10
            self._slack = most - least
        self._bounds = np.fmin(ceiling(series) + most, np.inf)
        return least

    def bound_over(self, cells: Interval) -> Floats:
        """The series' bound on each cell that lies beyond an earlier cut; inf for any others."""
        side = self._approach.side
        indices = np.searchsorted(side * self._cuts, side * cells[side < 0], "right")
        return np.append(np.inf, self._bounds)[np.minimum(indices, self._index + 1)]

    def advance(self, enclose: Callable[[Interval, Floats], Floats]) -> Floats:
        """Move the cut out if need be, and return the edges of the cells that this uncovers."""
        start, cutoff = self._index, self._progress.cutoff + self._slack
        stop = min(2 * start + 8, self._last)
        if not self._has_intervals and self._bounds[start : stop + 1].min() > cutoff:
            self._has_intervals = True
            end = np.full_like(
                THRESHOLDS, np.nextafter(self._approach.at, self._approach.side * np.inf)
            )
            rest = Interval(np.minimum(self._cuts, end), np.maximum(self._cuts, end))
            self._bounds = np.minimum(self._bounds, enclose(rest, self._cuts))
        low = np.flatnonzero(self._bounds[start : stop + 1] <= cutoff)
        self._index = start + int(low[0]) if len(low) else stop
        if start == self._last and not len(low) and self._has_series:
            self._progress.stuck = self._approach.at
        return self._cuts[start : self._index + 1]


def _cuts(approach: Approach, piece: Piece) -> tuple[Floats, int, int]:
    """The cut at each threshold, and the indices of the first inside and of the last of use."""
    side, cuts, last = approach.side, approach.x(THRESHOLDS), len(THRESHOLDS) - 1
    if approach.exact is None:
        start = piece.lo if side > 0 else piece.hi
        cuts = side * np.maximum(THRESHOLDS, side * start)
        return cuts, min(int(np.searchsorted(THRESHOLDS, side * start)), last), last
    # Rounded towards the end, so that the cells overlap what the series covers.
    nearest = np.nextafter(approach.at, -side * np.inf)
    cuts = np.nextafter(np.nextafter(cuts, approach.at), approach.at)
    if (beyond := side * cuts >= side * nearest).any():
        cuts[beyond], last = nearest, int(beyond.argmax())
    first = min(int(np.searchsorted(THRESHOLDS, 4 / np.float64(piece.hi - piece.lo))), last)
    return np.clip(cuts, piece.lo, piece.hi), first, last
