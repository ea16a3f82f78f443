"""Poles, cusps and points of 0/0, found exactly by Newton's method in ball arithmetic.

Bisection cannot tighten the bound on a cell that holds one, so the search splits there instead.
"""

from collections.abc import Iterator

import numpy as np
from flint import arb

from sampler.algebra.canonical import Expr, nodes, subtract
from sampler.algebra.compiled import IntervalProgram, ball
from sampler.algebra.convert import derivative
from sampler.numerics.balls import Intractable, Number, snap, tidy, whole
from sampler.numerics.intervals import Interval

_MOST_SUSPECTS, _HIGHEST_MULTIPLICITY = 4, 4
# Each step doubles the digits, so a few reach this relative error, near the working precision.
_NEWTON_STEPS, _TOLERANCE = 12, 2.0**-215
# Rounding blurs a double zero over about this share of x, so the search looks that much wider.
_REACH = 1e-7


def _critical(root: Expr) -> Iterator[Expr]:
    """The parts at whose zeros the expression may not be smooth."""
    for node in nodes(root):
        if node.op in ("log", "abs"):
            yield node.args[0]
        elif node.op == "log_gap":
            yield subtract(*node.args)
        elif node.op == "product":
            yield from (base for base, power in node.factors if (whole(power) or -1) < 0)


class Singularities:
    def __init__(self, expression: Expr) -> None:
        self._parts = list(dict.fromkeys(_critical(expression)))
        self._program = IntervalProgram(self._parts) if self._parts else None

    def near(self, lo: float, hi: float) -> Number | None:
        """A zero of a critical part in the cell or just beside it."""
        if self._program is None:
            return None
        reach = (hi - lo) + _REACH * max(abs(lo), abs(hi))
        lo, hi = lo - reach, hi + reach
        bounds = self._program({"x": Interval(np.array([lo]), np.array([hi]))})
        pairs = zip(self._parts, bounds, strict=True)
        suspects = [part for part, values in pairs if values.lo[0] <= 0 <= values.hi[0]]
        for part in suspects[:_MOST_SUSPECTS]:
            try:
                for point in _candidates(part, lo, hi):
                    if lo <= point <= hi and snap(ball(part, {"x": point})).is_zero():
                        return tidy(point)
            except Intractable:
                continue
        return None


def _candidates(part: Expr, lo: float, hi: float) -> Iterator[arb]:
    """Simple zeros of the part and of its derivatives, one of which a multiple zero is."""
    yield arb(0)
    for _ in range(_HIGHEST_MULTIPLICITY):
        slope, x = derivative(part), arb((lo + hi) / 2)
        for _ in range(_NEWTON_STEPS):
            step = ball(part, {"x": x}) / ball(slope, {"x": x})
            x, radius = (x - step).mid(), abs(x) * _TOLERANCE
            if abs(step) < radius:
                yield arb(x, radius.upper())
            if not abs(step) > radius:
                break
        part = slope
