"""The supremum of an expression in x, enclosed from both sides by interval branch and bound.

This is the Moore–Skelboe method: the cells with the highest bounds are split, and a cell is dropped
once its bound is no higher than a value already reached. Series bound the ends (see `tails`).
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from flint import fmpq

from sampler.algebra.canonical import ONE, Expr, nodes
from sampler.algebra.ends import Approach
from sampler.algebra.oscillation import cycle, extent, whole_period
from sampler.algebra.simplify import Subinterval
from sampler.bound.line.active_cells import ActiveCells
from sampler.bound.line.pieces import Piece
from sampler.bound.line.progress import Progress
from sampler.bound.stopping import StoppingRule
from sampler.numerics.balls import exact, nearest, tidy

# The most singular points that one search isolates, as each needs series on both of its sides.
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
    """A finished search of one expression, or of one for each piece.

    `active` has an entry for each piece, cut at the singular points found.
    """

    def __init__(
        self, pieces: Sequence[Piece], objective: Expr | Callable[[Piece], Expr], rule: StoppingRule
    ) -> None:
        allowance = max((piece.allowance for piece in pieces), default=1)
        super().__init__(replace(rule, budget=rule.budget * allowance))
        self._objective, self._splits = objective, 0
        self.active = [self._start(piece) for piece in pieces if not self.divergence]
        busy = True
        while busy and not self.is_over:
            busy = any([self._advance(part) for part in self.active.copy()])  # noqa: C419
        self.upper = max([self.lower, *(part.upper for part in self.active)])

    def _start(self, piece: Piece) -> ActiveCells:
        expression = self._objective(piece) if callable(self._objective) else self._objective
        needed = piece if self.rule.survey else _one_period(piece, expression)
        return ActiveCells(needed, expression, self, self._limsup)

    def _advance(self, part: ActiveCells) -> bool:
        if self.is_over or not part.gather():
            return False
        if self._splits < _MOST_SPLITS and (point := part.singular_point()) is not None:
            self._splits += 1
            place = self.active.index(part)
            self.active[place : place + 1] = map(self._start, part.piece.split([point]))
        else:
            part.refine()
        return True

    def _limsup(self, coefficient: Expr, approach: Approach) -> tuple[float, float]:
        """Bounds on the highest value that an oscillation keeps coming back to."""
        least, most = extent(coefficient)
        if (repeat := cycle(coefficient)) is None:
            return least, most
        count = whole_period(repeat) if approach.discrete else None
        period = Piece(
            Subinterval(fmpq(0), fmpq(count) if count else repeat.period, bool(count)), ONE
        )
        blurred = any(node.op == "noise" for node in nodes(coefficient))
        rule = StoppingRule(tolerance=1e-8 if blurred else None, budget=self.rule.budget // 5)
        found = Search([period], repeat.expression, rule)
        self.work += found.work
        return (found.lower if count or not approach.discrete else least), min(most, found.upper)
