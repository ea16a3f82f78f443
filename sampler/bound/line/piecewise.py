"""f as a piecewise function: its break points and poles, and bounds on it, whatever g is.

Algebra cuts the support at the break points. A first search, the survey, then isolates the poles
and shows that f is bounded between them.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from flint import arb
from numpy.typing import ArrayLike

from sampler.algebra.canonical import LARGE, ZERO, subtract
from sampler.algebra.compiled import ball
from sampler.algebra.convert import Converter
from sampler.algebra.ends import NOTHING
from sampler.algebra.simplify import Subinterval
from sampler.arrays import Floats
from sampler.bound.line.pieces import Piece, PieceEnd
from sampler.bound.line.search import Search
from sampler.bound.stopping import SURVEY, StoppingRule
from sampler.expr.tree import Node
from sampler.lazy import lazy
from sampler.numerics import cells
from sampler.numerics.balls import Intractable, Number, exact, float_bounds, nearest, precision
from sampler.numerics.budget import TooLong, grant, limited
from sampler.numerics.intervals import Interval
from sampler.support import exact_ends

# A value of ln f from Arb is used only if its radius is below this.
_PRECISE = 1e-10


class Enclosure(NamedTuple):
    """Bounds on ln f and on its slope, over each cell."""

    lo: Floats
    hi: Floats
    slope_lo: Floats
    slope_hi: Floats


def _is_overshoot(piece: Piece) -> bool:
    """Whether it holds no float, or only a few at which f may be negative or undefined."""
    if math.nextafter(piece.lo, math.inf) >= piece.hi:
        return True
    is_tiny = bool(cells.is_tiny(Interval(np.array(piece.lo), np.array(piece.hi))))
    with precision():
        return is_tiny and (bool(piece.domain) or piece.span.sign(piece.f) != 1)


class Piecewise:
    """f on its support. All but `parts` and `survey` need an f that has no flaw."""

    def __init__(
        self, tree: Node, ends: tuple[Node, Node], discrete: bool, allowance: int = 1
    ) -> None:
        self.allowance = allowance
        self._tree, self._ends, self.discrete = tree, ends, discrete

    @lazy
    def _partition(self) -> list[Piece]:
        with precision():
            convert = Converter(self.discrete)
            f = convert(self._tree)
            lo, hi = exact_ends(self._ends, self.discrete)
            span = Subinterval(lo, hi, self.discrete)
            return Piece(span, f, convert.domain, self.allowance).partition()

    @lazy
    def parts(self) -> list[Piece]:
        """The whole support, cut at the break points that algebra finds."""
        parts = self._partition.copy()
        # An end such as sqrt(2), given as a float, may overshoot by a float or so.
        for end in (0, -1):
            if len(parts) > 1 and _is_overshoot(parts[end]):
                del parts[end]
        return parts

    @lazy
    def survey(self) -> Search:
        """The search that shows f to be bounded between the ends of its pieces."""
        with precision():
            alive = [part for part in self.parts if part.f is not ZERO]
            return Search(alive, lambda piece: piece.log_f, SURVEY)

    @lazy
    def pieces(self) -> tuple[Piece, ...]:
        """The stretches between break points and poles on which f is not plainly 0."""
        return tuple(part.piece for part in self.survey.active if part.piece.f is not ZERO)

    @property
    def piece_ends(self) -> list[PieceEnd]:
        return [end for piece in self.pieces for end in piece.ends]

    @property
    def extent(self) -> tuple[float, float]:
        """The least range that holds all the pieces."""
        return self.pieces[0].lo, self.pieces[-1].hi

    @lazy
    def _exact_breaks(self) -> dict[float, Number]:
        points = [end for piece in self.pieces for end in (*piece.span.ends, *piece.breaks)]
        with precision():
            return {nearest(point): point for point in points if point is not None}

    @lazy
    def breaks(self) -> tuple[float, ...]:
        """The finite ends of the pieces, and any kinks and jumps inside them."""
        return tuple(sorted(self._exact_breaks))

    def half_distance(self, a: float, b: float) -> float:
        """(b - a)/2, where a break stands for the exact point."""
        with precision():
            start, stop = (arb(self._exact_breaks.get(x, x)) for x in (a, b))
            return float((stop - start) / 2)

    @lazy
    def slivers(self) -> list[tuple[float, float]]:
        """The place of each stretch that no float enters, and ln of a bound on its area."""
        left_out = [part for part in self._partition if part not in self.parts]
        found = []
        with precision():
            for piece in (*left_out, *(piece for piece in self.pieces if piece.lo == piece.hi)):
                lo, hi = piece.span.ends
                if lo is None or hi is None or piece.domain or piece.span.sign(piece.f) == -1:
                    continue
                height = ball(piece.f, {"x": arb(lo).union(arb(hi))}).abs_upper()
                if not (self.discrete or height.is_zero()):
                    found.append((piece.lo, float_bounds((height * arb(hi - lo)).log())[1]))
        return found

    def enclose(self, a: ArrayLike, b: ArrayLike) -> Enclosure:
        """Bounds over the finite cells from a to b. At a break, the limit from inside counts."""
        lo, hi = (np.atleast_1d(np.asarray(end, float)) for end in np.broadcast_arrays(a, b))
        result = Enclosure(*(np.full(lo.shape, sign * np.inf) for sign in (1, -1, -1, 1)))
        whole = np.zeros(lo.shape, bool)
        for piece in self.pieces:
            inside = (lo >= piece.lo) & (hi <= piece.hi)
            met = inside | ((lo < piece.hi) & (hi > piece.lo))
            if self.discrete:
                met = (lo <= piece.hi) & (hi >= piece.lo)
            if not met.any():
                continue
            box = Interval(np.maximum(lo[met], piece.lo), np.minimum(hi[met], piece.hi))
            values, _, (slope,) = piece.encloser({"x": box}, {"x": cells.centres(box)})
            result.lo[met] = np.minimum(result.lo[met], values.lo)
            result.hi[met] = np.maximum(result.hi[met], values.hi)
            result.slope_lo[inside], result.slope_hi[inside] = (end[inside[met]] for end in slope)
            whole |= inside
        result.lo[~whole | (result.lo <= NOTHING)] = -np.inf
        result.hi[result.hi <= NOTHING] = -np.inf
        vanishes = result.lo == -np.inf
        result.slope_lo[vanishes], result.slope_hi[vanishes] = -np.inf, np.inf
        return result

    def precise(self, x: ArrayLike, offset: ArrayLike = 0.0) -> Floats:
        """ln f at x + offset, in high precision; NaN where even that leaves it in doubt.

        With an offset, an x among `breaks` stands for the exact point.
        """
        points, offsets = np.broadcast_arrays(np.asarray(x, float), np.asarray(offset, float))
        starts = [piece.lo for piece in self.pieces]
        with precision():
            pairs = zip(points.ravel().tolist(), offsets.ravel().tolist(), strict=True)
            values = [self._precise(point, step, starts) for point, step in pairs]
        return np.reshape(values, points.shape)

    def _precise(self, x: float, offset: float, starts: list[float]) -> float:
        point = arb(self._exact_breaks.get(x, x) if offset else x) + offset
        rounded = x + offset
        leftwards = offset < 0 if rounded == x else point < rounded
        index = int(np.searchsorted(starts, rounded, "left" if leftwards else "right")) - 1
        if index < 0 or rounded > (piece := self.pieces[index]).hi:
            return -math.inf
        if rounded == piece.hi == x and offset > 0:
            return -math.inf
        value = ball(piece.log_f, {"x": point})
        return float(value) if value.rad() < _PRECISE else math.nan

    def within(self, lo: Number | None, hi: Number | None) -> Iterator[Piece]:
        """The pieces cut down to a range. One that overshoots by less than a float stays whole."""
        span = Subinterval(lo, hi)
        for piece in self.pieces:
            start, stop = max(span.lo, piece.lo), min(span.hi, piece.hi)
            if start < stop or (self.discrete and start == stop):
                first = lo if span.lo > piece.lo else piece.span.ends[0]
                yield piece.within(first, hi if span.hi < piece.hi else piece.span.ends[1])

    def search_ratio(
        self, density: Node, lo: Number | None, hi: Number | None, rule: StoppingRule
    ) -> Search:
        """The supremum of ln f - ln density over a range."""
        g = Converter(self.discrete)(density)

        def g_on(piece: Piece) -> Piece:
            return Piece(piece.span.between(*piece.span.ends), g)

        pieces: list[Piece] = []
        for piece in self.within(lo, hi):
            is_short = piece.f.size < LARGE and not self.discrete
            pieces += piece.split(g_on(piece).breaks) if is_short else [piece]
        return Search(pieces, lambda piece: subtract(piece.log_f, g_on(piece).log_f), rule)

    def supremum(self, density: Node, a: float, b: float, tolerance: float | None = None) -> float:
        """A bound on ln f - ln density from a to b, which may be infinite; inf if none is found."""
        with limited():
            grant(self.allowance)
            lo, hi = (None if math.isinf(end) else exact(end) for end in (a, b))
            try:
                found = self.search_ratio(density, lo, hi, StoppingRule(tolerance=tolerance))
            except (Intractable, TooLong):
                return math.inf
        return math.inf if found.divergence else found.upper if found.upper > NOTHING else -math.inf
