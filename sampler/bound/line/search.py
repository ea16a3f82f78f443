"""Branch and bound: the supremum of an expression over some pieces, enclosed from both sides."""

from collections.abc import Callable, Sequence

from flint import fmpq

from sampler.algebra.canonical import ONE, Expr, nodes
from sampler.algebra.ends import Approach
from sampler.algebra.oscillation import cycle, extent, whole_period
from sampler.algebra.simplify import Span
from sampler.bound.line.active_cells import Front
from sampler.bound.line.pieces import Piece
from sampler.bound.line.progress import Progress
from sampler.bound.stopping import Goal
from sampler.numerics.balls import exact, nearest, tidy

_MOST_SPLITS = 40


def _one_period(piece: Piece, expression: Expr) -> Piece:
    """As much of the piece as it takes for the expression to repeat."""
    repeat = cycle(expression) if expression.oscillates and not piece.span.discrete else None
    if repeat is None or not repeat.in_x:
        return piece
    start, period = piece.middle, nearest(repeat.period)
    if not 1e-12 * abs(start) < period < (piece.hi - start) / 2:
        return piece
    return piece.within(exact(start), tidy(exact(start) + repeat.period))


class Search(Progress):
    """A finished search. Its `fronts` are the pieces, cut at any singular points that it found."""

    def __init__(
        self, pieces: Sequence[Piece], objective: Callable[[Piece], Expr], goal: Goal
    ) -> None:
        super().__init__(goal)
        self._objective, self._splits = objective, 0
        self.fronts = [self._front(piece) for piece in pieces if not self.runaway]
        busy = True
        while busy and not self.is_over:
            busy = any([self._advance(front) for front in self.fronts.copy()])  # noqa: C419
        self.upper = max([self.lower, *(front.upper for front in self.fronts)])

    def _front(self, piece: Piece) -> Front:
        expression = self._objective(piece)
        needed = piece if self.goal.survey else _one_period(piece, expression)
        return Front(needed, expression, self, self._crest)

    def _advance(self, front: Front) -> bool:
        if self.is_over or not front.gather():
            return False
        if self._splits < _MOST_SPLITS and (point := front.singular_point()) is not None:
            self._splits += 1
            place = self.fronts.index(front)
            self.fronts[place : place + 1] = map(self._front, front.piece.split([point]))
        else:
            front.refine()
        return True

    def _crest(self, coefficient: Expr, approach: Approach) -> tuple[float, float]:
        """Bounds on the highest value that an oscillation keeps coming back to."""
        least, most = extent(coefficient)
        if (repeat := cycle(coefficient)) is None:
            return least, most
        count = whole_period(repeat) if approach.discrete else None
        period = Piece(Span(fmpq(0), fmpq(count) if count else repeat.period, bool(count)), ONE)
        blurred = any(node.op == "noise" for node in nodes(coefficient))
        goal = Goal(tolerance=1e-8 if blurred else None, budget=self.goal.budget // 5)
        found = Search([period], lambda _: repeat.expression, goal)
        self.work += found.work
        return (found.lower if count or not approach.discrete else least), min(most, found.upper)
