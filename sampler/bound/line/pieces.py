"""f cut at its break points into pieces, on each of which it is one plain formula."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np
from flint import arb

from sampler.algebra.asymptotes import Asymptote
from sampler.algebra.canonical import LARGE, Expr, combine, subtract
from sampler.algebra.compiled import Encloser, IntervalProgram, ball, enclose
from sampler.algebra.ends import NOTHING, Approach, Limit
from sampler.algebra.growth import Growth
from sampler.algebra.series import Series
from sampler.algebra.simplify import Subinterval
from sampler.lazy import lazy
from sampler.numerics.balls import Number, precision
from sampler.numerics.budget import TooLong, limited
from sampler.numerics.intervals import ROUNDING, outward

# Past these, break points stay inside one piece, and intervals take both sides of each.
_MOST_PIECES, _MOST_NODES = 110, 200_000
# A series is close once its remainder is this small from the threshold with this index, 256, on.
_NEAR_INDEX, _LOG_CLOSE = 6, math.log(1e-9)
# A sum of this many like terms, each of at most so many nodes, has a majorant.
_MANY_TERMS, _SHORT_TERM = 16, 20
# It keeps a few of them, and one more for every so many, as the area of f falls with each term.
_KEPT_TERMS, _TERMS_PER_KEPT = 3, 50


class PieceEnd:
    """What f does at one end of a piece. `at` is a point or infinite."""

    def __init__(self, approach: Approach, piece: "Piece") -> None:
        self.approach, self.at, self._piece = approach, approach.at, piece
        self._limit = Limit(approach, piece.log_f)

    @lazy
    def _is_plain(self) -> bool:
        return plain_value(self._limit.expression, self.approach) is not None

    @property
    def bounded(self) -> bool | None:
        with precision():
            trend = 0 if self._is_plain else self._limit.trend
        return (self._is_enclosed() or None) if trend is None else trend <= 0

    def _is_enclosed(self) -> bool:
        """Whether plain intervals bound f beside a finite end, where it has no series."""
        at = np.array([self.at])
        beside = outward(at, at, 4 * ROUNDING)
        upper = self._piece.encloser({"x": beside}, {"x": at}).values.hi[0]
        return math.isfinite(self.at) and bool(upper < -NOTHING)

    @property
    def power(self) -> float:
        """p such that f is like |x|^p, or |x - at|^p, but for logarithms and oscillation."""
        with precision():
            rate = 0.0 if self._is_plain else self._limit.rate(1)
        return rate if math.isinf(self.at) else 0.0 - rate

    @property
    def rate(self) -> float:
        """The limit of -ln f / |x| in a tail."""
        with precision():
            return 0.0 - self._limit.rate(0)

    @lazy
    def asymptote(self) -> Asymptote | None:
        """What the series says of f here; None at a plain point, where cells need no help."""
        with precision():
            series = None if self._is_plain else self._limit.series
        return None if series is None else Asymptote(self.approach, series)

    @lazy
    def close_asymptote(self) -> Asymptote | None:
        """The same from a longer series, which takes more work and holds nearer in."""
        if not (self.asymptote and self.asymptote.is_smooth) or self._piece.log_f.size >= LARGE:
            return self.asymptote
        with limited(), suppress(TooLong):
            if series := self.approach.fork().series(self._piece.log_f, _is_close):
                return Asymptote(self.approach, series)
        return self.asymptote

    def integrable(self, moment: int = 0) -> bool | None:
        """Whether |x|^moment f has a finite area (or sum) here; None if that is unknown."""
        with precision():
            if math.isfinite(self.at) and self.bounded:
                return True
            if self._above and self._above.area_is_finite(moment):
                return True
            return self._limit.area_is_finite(moment)

    def has_less_mass(self, log_far: float, log_mass: float) -> bool:
        """Whether f is shown to have less than this area in the tail, from that far on."""
        beyond = np.array([log_far]), np.array([np.inf])
        with precision():
            return any(
                Asymptote(limit.approach, limit.series).log_mass(*beyond)[0, 0] < log_mass
                for limit in (self._above, self._limit)
                if limit and limit.series is not None
            )

    @lazy
    def _above(self) -> Limit | None:
        majorant = self._piece.majorant if math.isinf(self.at) else None
        return None if majorant is None else Limit(self.approach.fork(), majorant)


def _shape(term: Expr) -> tuple[str, int, int]:
    return term.op, term.size, term.traits


def _is_close(series: Series) -> bool:
    return bool(Series((), series.remainder).log_size()[_NEAR_INDEX] < _LOG_CLOSE)


def plain_value(expression: Expr, approach: Approach) -> arb | None:
    """The value at a finite end, if no series is needed there."""
    if approach.exact is None:
        return None
    if approach.discrete:
        return arb.nan()
    if expression.jumps:
        return None
    value = ball(expression, {"x": arb(approach.exact)})
    return value if value.is_finite() and value.rad() < 1e-20 else None


class Piece:
    """f on a span from `lo` to `hi`. `domain` lists what must not be negative for f to exist."""

    def __init__(
        self, span: Subinterval, f: Expr, domain: Sequence[Expr] = (), allowance: int = 1
    ) -> None:
        self.allowance = allowance
        self.span, self.lo, self.hi = span, span.lo, span.hi
        self.f = span.restrict(f)
        needs = dict.fromkeys(map(span.restrict, domain))
        self.domain = [need for need in needs if span.sign(need) != 1]
        lo, hi = span.ends
        self.approaches = [Approach(lo, -1, span.discrete), Approach(hi, 1, span.discrete)]

    @property
    def middle(self) -> float:
        """Some x well inside."""
        lo, hi = self.lo, self.hi
        middle = lo / 2 + hi / 2 if math.isfinite(hi - lo) else min(max(0.0, lo + 1), hi - 1)
        return float(math.floor(middle)) if self.span.discrete else middle

    @lazy
    def log_f(self) -> Expr:
        with precision():
            return self.span.log(self.f)

    @lazy
    def encloser(self) -> Encloser:
        with precision():
            return Encloser(self.log_f)

    @lazy
    def program(self) -> IntervalProgram:
        """Plain bounds on ln f, for single points."""
        with precision():
            return IntervalProgram([self.log_f])

    @lazy
    def majorant(self) -> Expr | None:
        """A short bound on a log-likelihood: most of its like terms give way to their highest sum.

        A series takes work for each term, and a few terms mostly show that a tail is light.
        """
        terms = list(self.log_f.terms)
        if len(terms) < _MANY_TERMS or self.span.discrete:
            return None
        ((usual, _),) = Counter(_shape(term) for term, _ in terms).most_common(1)
        alike = [pair for pair in terms if _shape(pair[0]) == usual]
        # The series of the whole is found later with no budget, so it must be sure to be quick.
        if len(alike) < _MANY_TERMS or alike[0][0].size > _SHORT_TERM or alike[0][0].oscillates:
            return None
        rest = dict(alike[_KEPT_TERMS + len(alike) // _TERMS_PER_KEPT :])
        with precision():
            most = float(enclose(combine(rest.items()), self.lo, self.hi).hi[0])
            if not abs(most) < -NOTHING:
                return None
            kept = (pair for pair in terms if pair[0] not in rest)
            return combine(kept, self.log_f.value + math.ceil(most))

    @lazy
    def growth(self) -> Growth:
        with precision():
            return Growth(self.log_f, has_kinks=not self.f.is_analytic)

    def encloser_of(self, expression: Expr) -> Encloser:
        """Bounds on an expression; if it is a long ln f and a little more, that is reused."""
        if expression is self.log_f:
            return self.encloser
        if expression.size > LARGE > (extra := subtract(expression, self.log_f)).size:
            return self.encloser.plus(extra)
        return Encloser(expression)

    @lazy
    def ends(self) -> tuple[PieceEnd, PieceEnd]:
        return PieceEnd(self.approaches[0], self), PieceEnd(self.approaches[1], self)

    @lazy
    def breaks(self) -> list[Number]:
        """Break points that lie inside the piece."""
        with precision():
            return self.span.breaks(self.f, *self.domain)

    def within(self, lo: Number | None, hi: Number | None) -> "Piece":
        if lo is self.span.ends[0] and hi is self.span.ends[1]:
            return self
        part = Piece(self.span.between(lo, hi), self.f, self.domain, self.allowance)
        for index, end in enumerate((lo, hi)):
            if end is self.span.ends[index]:
                part.approaches[index] = self.approaches[index]
        return part

    def split(self, points: Iterable[Number]) -> list["Piece"]:
        edges = [self.span.ends[0], *points, self.span.ends[1]]
        return [self.within(lo, hi) for lo, hi in pairwise(edges)]

    def partition(self) -> list["Piece"]:
        """The piece cut at all its break points, as far as the limits allow."""
        if self.span.discrete:
            return [self]
        pieces: list[Piece] = []
        waiting = [self]
        while waiting:
            piece = waiting.pop()
            count = len(pieces) + len(waiting) + len(piece.breaks)
            cost = count * piece.f.size
            if piece.breaks and count < _MOST_PIECES and (cost < _MOST_NODES or count < 3):
                waiting += piece.split([piece.breaks[len(piece.breaks) // 2]])[::-1]
            else:
                pieces.append(piece)
        return pieces
