"""Bounds on a discrete f at single whole numbers, where its conditions may be exact ties."""

from contextlib import suppress

import numpy as np

from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.convert import Converter
from sampler.algebra.ends import NOTHING
from sampler.arrays import Bools, Floats
from sampler.bound.line.piecewise import Piecewise
from sampler.expr.evaluation import FloatProgram
from sampler.expr.tree import ZERO, Compare, Node, Var
from sampler.expr.whole_numbers import EXACT_UP_TO, WholeForm
from sampler.lazy import lazy
from sampler.numerics.balls import Intractable, precision
from sampler.numerics.intervals import Interval

# Bounds on ln f that are this close have no step between them.
_SAME_SIDE = 1e-7
# In the units of a float program's cost: one step of f in intervals and, now and then, in Arb.
_BOUND_COST = 100
# Each exact step is a variable of the interval program, so there may be only so many.
_MOST_STEPS = 32


class Terms:
    """Intervals cannot decide a tie such as mod(x, 2) == 0, so floats hand them the exact steps."""

    def __init__(self, form: WholeForm, piecewise: Piecewise) -> None:
        self._form, self._piecewise = form, piecewise
        self._size = None if form.size is None else FloatProgram(form.size)

    @property
    def floats_suffice(self) -> bool:
        return self._size is None and not self._form.has_inexact_step

    def cost_at(self, x: Floats, steps: int) -> int:
        """The work that `decide` adds to each value of a program of so many steps."""
        bounded = self._form.has_inexact_step or bool(self._too_large(x).any())
        return (self._size.cost if self._size else 0) + bounded * _BOUND_COST * steps

    def bounds(self, x: Floats) -> Interval:
        """Bounds on ln f at whole numbers of the support."""
        (piece,) = self._piecewise.pieces
        lo, hi = piece.program({"x": Interval(x, x)})[0]
        if self._with_steps:
            program, steps = self._with_steps
            exact = ~self._too_large(x)
            values = {"x": x[exact]} | {name: step(x[exact]) for name, step in steps.items()}
            found = program({name: Interval(column, column) for name, column in values.items()})[0]
            lo[exact], hi[exact] = np.maximum(lo[exact], found.lo), np.minimum(hi[exact], found.hi)
        for tail in filter(None, (end.asymptote for end in piece.ends)):
            hi = np.minimum(hi, tail.log_upper(np.log(tail.side * x)))
        return Interval(lo, hi)

    def decide(self, x: Floats, logs: Floats) -> Floats:
        """These values of ln f, with those of high precision where floats may miss a step."""
        risky = (self._too_large(x) | self._form.has_inexact_step) & (x == np.floor(x))
        if risky.any():
            places, first, back = np.unique(x[risky], return_index=True, return_inverse=True)
            values = logs[risky][first]
            with np.errstate(all="ignore"):
                lo, hi = self.bounds(places)
                lo, hi = np.minimum(lo, values), np.maximum(hi, values)
                ties = np.flatnonzero(~(hi - lo < _SAME_SIDE) & (hi > NOTHING))
            precise = self._piecewise.precise(places[ties])
            # The sum has found out whether the terms that even Arb leaves open matter.
            values[ties] = np.where(np.isnan(precise), values[ties], precise)
            logs[risky] = values[back]
        return logs

    def _too_large(self, x: Floats) -> Bools:
        return ~(self._size(x) < EXACT_UP_TO) if self._size else np.zeros(x.shape, bool)

    @lazy
    def _with_steps(self) -> tuple[IntervalProgram, dict[str, FloatProgram]] | None:
        """ln f with each exact step as a variable, and the programs that give those."""
        names: dict[Node, str] = {}

        def named(node: Node) -> Node:
            if node not in self._form.exact_steps:
                return node.with_children(tuple(map(named, node.children)))
            value = Var(names.setdefault(node, f"step{len(names)}"))
            return Compare(">", value, ZERO) if isinstance(node, Compare) else value

        if 0 < len(self._form.exact_steps) <= _MOST_STEPS:
            tree, span = named(self._form.tree), self._piecewise.pieces[0].span
            with precision(), suppress(Intractable):
                log_f = span.log(span.restrict(Converter(discrete=True)(tree)))
                steps = {name: FloatProgram(node) for node, name in names.items()}
                return IntervalProgram([log_f], ["x", *steps]), steps
        return None
