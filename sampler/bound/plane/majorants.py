"""Interval arithmetic whose ends are expressions in one variable t, and hold as t grows.

It turns a question about a region of the plane into one that the series of one variable settle.
In those expressions t is written `X`, and the t from which a bound holds is given by its index
in `THRESHOLDS`. Call all of this inside `balls.precision()`.
"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from flint import fmpq

from sampler.algebra import canonical
from sampler.algebra.canonical import INFINITY, MINUS_INFINITY, ZERO, Expr, X, negate, subtract
from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.convert import Converter, derivative
from sampler.algebra.ends import NOTHING, Approach, Limit, ceiling
from sampler.algebra.polynomials import complete_squares
from sampler.algebra.scales import THRESHOLDS
from sampler.algebra.series import first_index_where
from sampler.arrays import Floats
from sampler.bound.plane.boxes import REACH
from sampler.bound.plane.forms import substituted
from sampler.expr import tree
from sampler.numerics.balls import Number, exact, float_bounds, log_size, whole
from sampler.numerics.intervals import Interval

# A bound is of use only if it holds from a t that boxes can reach.
LAST_INDEX = int(np.searchsorted(THRESHOLDS, REACH)) - 1
_INFINITE = (INFINITY, MINUS_INFINITY)
# A term this far below another in ln adds less than _TRACE to the logarithm of their sum.
_DWARFED, _TRACE = 21, fmpq(1, 10**9)
# A constant bound lies this far beyond a limit, or at _FAR_BELOW if the limit is -inf.
_MARGIN, _FAR_BELOW = 1 / 64, -4.0


class SymbolicInterval(NamedTuple):
    lo: Expr
    hi: Expr

    @property
    def is_finite(self) -> bool:
        return self.lo not in _INFINITE and self.hi not in _INFINITE

    def negated(self) -> "SymbolicInterval":
        return SymbolicInterval(negate(self.hi), negate(self.lo))


_ANYTHING, _NOUGHT = SymbolicInterval(MINUS_INFINITY, INFINITY), SymbolicInterval(ZERO, ZERO)


class Asymptotics:
    """What expressions in t do as it grows. It remembers their series."""

    def __init__(self) -> None:
        self._approach = Approach(None, 1, False)
        self._signs: dict[Expr, tuple[int | None, int]] = {}

    def limit(self, part: Expr) -> Limit:
        return Limit(self._approach, part)

    def sign(self, part: Expr) -> tuple[int | None, int]:
        """The sign that it settles on, and the index from which it has it; None if unknown."""
        if part not in self._signs:
            self._signs[part] = self._sign(part)
        return self._signs[part]

    def _sign(self, part: Expr) -> tuple[int | None, int]:
        if part.is_number or part in _INFINITE:
            return (0 if part is ZERO else 1 if canonical.content(part)[0] > 0 else -1), 0
        series = self._approach.series(part, lambda found: bool(found.terms) or not found.remainder)
        if series is None or (series.remainder and not series.terms):
            return None, 0
        sign, index = 0, series.first_index
        if series.terms:
            (scale, lead), rest = series.terms[0], series._replace(terms=series.terms[1:])
            if not lead.is_number:
                return None, 0
            sign = 1 if lead.value > 0 else -1
            index = max(
                index, first_index_where(rest.log_size(scale) < log_size(lead.value) - 1e-6)
            )
        return (sign, index) if index <= LAST_INDEX else (None, 0)

    def ceiling(self, part: Expr, first_index: int) -> Floats:
        """For each threshold up to the last, a bound on the expression from that t on."""
        bounds = np.full(LAST_INDEX + 1, -np.inf if part is MINUS_INFINITY else np.inf)
        series = None if part in _INFINITE else self.limit(part).series
        if series is not None and series.constant.is_number:
            most = ceiling(series)[: len(bounds)] + float_bounds(series.constant.value)[1]
            # Something that only falls without limit is never taken for ln 0.
            bounds = np.maximum(np.fmin(most, np.inf), NOTHING / 2)
        bounds[:first_index] = np.inf
        return np.minimum.accumulate(bounds)

    def final(self, part: Expr) -> float | None:
        """The limit, rounded down; None if it is unknown."""
        limit = self.limit(part)
        if limit.series is None or limit.trend is None:
            return None
        if limit.trend:
            return limit.trend * math.inf
        constant = limit.series.constant
        settles = limit.series.settles and constant.is_number
        return float_bounds(constant.value)[0] if settles else None


class Majorants:
    """Ranges of expressions in x and y, given those of x and y. They hold from `index` on.

    A lower end holds also for the limits from all nearby points. So one that is taken along a
    curve speaks for a set of positive area.
    """

    def __init__(
        self, asymptotics: Asymptotics, variables: Mapping[Expr, SymbolicInterval]
    ) -> None:
        self._asymptotics, self._known, self.index = asymptotics, dict(variables), 0

    def __call__(self, part: Expr) -> SymbolicInterval:
        if part not in self._known:
            self._known[part] = self._range(part)
        return self._known[part]

    def sign(self, part: Expr) -> int | None:
        sign, index = self._asymptotics.sign(part)
        self.index = max(self.index, index)
        return sign

    def _range(self, part: Expr) -> SymbolicInterval:
        if not part.args:
            return SymbolicInterval(part, part)
        if part.op == "sum":
            squares = complete_squares(part)
            terms = [(self(term), weight) for term, weight in squares.terms]
            return weighted_sum(terms, squares.value)
        if part.op == "product":
            return reduce(self.times, (self._power(self(base), p) for base, p in part.factors))
        if part.op == "where":
            return self._choose(*part.args)
        first, *others = map(self, part.args)
        if part.op in ("min", "max", "log_sum"):
            return SymbolicInterval(
                *(self._join(part.op, first[end], others[0][end], end) for end in (0, 1))
            )
        if part.op == "log_gap":
            return self._log_gap(first, others[0])
        kernel = canonical.KERNELS[part.op]
        if kernel.between and (not kernel.needs_positive or self.sign(first.lo) == 1):
            forms = map(Converter(), kernel.between(tree.X))
            lo, hi = (
                end if end is unbounded else substituted(form, {X: end})
                for form, end, unbounded in zip(forms, first, _ANYTHING, strict=True)
            )
            return SymbolicInterval(lo, hi)
        first = self._magnitude(first) if kernel.even else first
        if part.op in ("abs", "log"):
            return first if part.op == "abs" else SymbolicInterval(*map(_log, first))
        return _ANYTHING if others else self._function(part.op, first)

    def _extreme(self, name: str, a: Expr, b: Expr) -> Expr:
        wins = INFINITY if name == "max" else MINUS_INFINITY
        if a in _INFINITE or b in _INFINITE:
            return wins if wins in (a, b) else a if b in _INFINITE else b
        sign = self.sign(subtract(a, b))
        return (
            canonical.apply(name, a, b)
            if sign is None
            else a
            if (sign > 0) == (name == "max")
            else b
        )

    def _join(self, name: str, a: Expr, b: Expr, end: int) -> Expr:
        if name != "log_sum" or a in _INFINITE or b in _INFINITE:
            return self._extreme("min" if name == "min" else "max", a, b)
        for large, small in ((a, b), (b, a)):
            if self.sign(canonical.add(subtract(small, large), canonical.number(_DWARFED))) == -1:
                return canonical.add(large, canonical.number(_TRACE * end))
        return canonical.apply(name, a, b)

    def _log_gap(self, u: SymbolicInterval, v: SymbolicInterval) -> SymbolicInterval:
        for large, small in ((u, v), (v, u)):
            if small.hi is MINUS_INFINITY:
                return large
            is_finite = large.lo not in _INFINITE and small.hi not in _INFINITE
            if is_finite and self.sign(subtract(large.lo, small.hi)) == 1:
                is_open = large.hi in _INFINITE or small.lo in _INFINITE
                most = large.hi if is_open else canonical.apply("log_gap", large.hi, small.lo)
                return SymbolicInterval(canonical.apply("log_gap", large.lo, small.hi), most)
        return SymbolicInterval(MINUS_INFINITY, self._extreme("max", u.hi, v.hi))

    def _choose(self, test: Expr, then: Expr, otherwise: Expr) -> SymbolicInterval:
        least, most = map(self.sign, self(test))
        if least == 1 or most == -1:
            return self(then if least == 1 else otherwise)
        yes, no = self(then), self(otherwise)
        highest = no.hi if most == 0 else self._extreme("max", yes.hi, no.hi)
        return SymbolicInterval(self._extreme("min", yes.lo, no.lo), highest)

    def _side(self, u: SymbolicInterval) -> int:
        """1 if it is never negative, -1 if never positive, else 0."""
        return 1 if self.sign(u.lo) in (0, 1) else -1 if self.sign(u.hi) in (0, -1) else 0

    def _magnitude(self, u: SymbolicInterval) -> SymbolicInterval:
        if side := self._side(u):
            return u if side > 0 else u.negated()
        return SymbolicInterval(ZERO, self._extreme("max", negate(u.lo), u.hi))

    def _power(self, u: SymbolicInterval, exponent: Number) -> SymbolicInterval:
        if exponent == 1:
            return u
        if (whole(exponent) or 0) % 2 == 0:
            u = self._magnitude(u)
        elif exponent < 0:
            if not (side := self._side(u)) or self.sign(u.lo) == self.sign(u.hi) == 0:
                return _ANYTHING
            if side < 0:
                return self._power(u.negated(), exponent).negated()
        lo, hi = (canonical.power(ZERO if self.sign(end) == 0 else end, exponent) for end in u)
        return SymbolicInterval(lo, hi) if exponent > 0 else SymbolicInterval(hi, lo)

    def times(self, u: SymbolicInterval, v: SymbolicInterval) -> SymbolicInterval:
        if _NOUGHT in (u, v) and not (u.is_finite and v.is_finite):
            return _ANYTHING
        if not self._side(u):
            u, v = v, u
        if (side := self._side(u)) < 0:
            return self.times(u.negated(), v).negated()
        least, most = map(self.sign, v)
        if side > 0 and least is not None and most is not None:
            return SymbolicInterval(
                self._product(u[least < 0], v.lo), self._product(u[most > 0], v.hi)
            )
        size = self._product(self._magnitude(u).hi, self._magnitude(v).hi)
        return SymbolicInterval(negate(size), size)

    def _product(self, size: Expr, other: Expr) -> Expr:
        """`size` is not negative."""
        if size not in _INFINITE and other not in _INFINITE:
            return canonical.multiply(size, other)
        if self.sign(size) == 0 or self.sign(other) == 0:
            return ZERO
        return MINUS_INFINITY if self.sign(other) == -1 else INFINITY

    def _function(self, name: str, u: SymbolicInterval) -> SymbolicInterval:
        """Its values at the ends where it is monotone, and otherwise constant bounds."""
        kernel = canonical.KERNELS[name]
        direction, box = kernel.direction, Interval(np.array([-np.inf]), np.array([np.inf]))
        if not direction:
            box = Interval(np.array([-self._most(negate(u.lo))]), np.array([self._most(u.hi)]))
        if not direction and kernel.partials:
            slope = IntervalProgram([derivative(canonical.apply(name, X))])({"x": box})[0]
            direction = int(slope.lo[0] > 0) - int(slope.hi[0] < 0)
        constants = SymbolicInterval(*(_constant(float(end[0])) for end in kernel.bounds(box)))
        if not direction:
            return constants
        pairs = zip(u[::direction], constants, strict=True)
        return SymbolicInterval(
            *(flat if end in _INFINITE else canonical.apply(name, end) for end, flat in pairs)
        )

    def _most(self, part: Expr) -> float:
        final = None if part in _INFINITE else self._asymptotics.final(part)
        if final is None or final == math.inf:
            return math.inf
        most = _FAR_BELOW if final == -math.inf else final + _MARGIN
        return most if self.sign(subtract(part, _constant(most))) == -1 else math.inf


def weighted_sum(
    terms: Sequence[tuple[SymbolicInterval, Number]], constant: Number = canonical.NIL
) -> SymbolicInterval:
    ends = []
    for end, unbounded in enumerate((MINUS_INFINITY, INFINITY)):
        parts = [canonical.scale(term[end if w > 0 else 1 - end], w) for term, w in terms]
        ends.append(
            unbounded if unbounded in parts else canonical.add(*parts, canonical.number(constant))
        )
    return SymbolicInterval(*ends)


def _log(size: Expr) -> Expr:
    return INFINITY if size is INFINITY else canonical.apply("log", size)


def _constant(value: float) -> Expr:
    return canonical.number(exact(value)) if math.isfinite(value) else _INFINITE[value < 0]
