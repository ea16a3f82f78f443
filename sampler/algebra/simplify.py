"""What an expression becomes on a stretch of the line, where signs and conditions are known."""

import math
from collections.abc import Callable, Iterator
from functools import wraps
from typing import TypeVar

import numpy as np
from flint import arb, fmpq

from sampler.algebra.canonical import (
    INFINITY,
    KERNELS,
    MINUS_INFINITY,
    ONE,
    UNIT,
    ZERO,
    Expr,
    X,
    add,
    apply,
    combine,
    content,
    multiply,
    negate,
    nodes,
    number,
    rebuild,
    root_of,
    scale,
    subtract,
    where,
)
from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.polynomials import expand, factor_common, factor_polynomial, half_angle
from sampler.numerics.balls import EXACT_WHOLE, Number, log_size, magnitude, nearest, tidy, whole
from sampler.numerics.intervals import Interval, outward

T = TypeVar("T")
# A term with a higher power, or a larger logarithm, may overflow: its sum is then taken in logs.
_STEEP, _LOG_RANGE = 12, 200
# A smaller oscillating sum gets its sign from intervals, whose rounding may pass 0 by _TINY.
_SMALL, _TINY = 40, 1e-300
# A span is cut at each step of a floor, if there are fewer than this.
_MOST_STEPS = 64


def _remembered(method: Callable[["Subinterval", Expr], T]) -> Callable[["Subinterval", Expr], T]:
    name = method.__name__

    @wraps(method)
    def remembering(span: "Subinterval", part: Expr) -> T:
        key = name, part
        if key not in span.memory:
            span.memory[key] = method(span, part)
        return span.memory[key]  # type: ignore[return-value]

    return remembering


def _keeps_sign(exponent: Number) -> bool:
    return (whole(exponent) or 0) % 2 == 1


def _length(total: Expr) -> int:
    return len(list(total.terms)) + bool(total.value)


def _may_overflow(term: Expr, weight: Number) -> bool:
    steep = any(magnitude(exponent) > _STEEP for _, exponent in term.factors)
    return steep or term.holds_exp or abs(log_size(weight)) > _LOG_RANGE


class Subinterval:
    """The x between two exact ends, where None is infinite. A discrete span includes its ends."""

    def __init__(self, lo: Number | None, hi: Number | None, discrete: bool = False) -> None:
        self.ends, self.discrete = (lo, hi), discrete
        self.lo = -math.inf if lo is None else nearest(lo)
        self.hi = math.inf if hi is None else nearest(hi)
        self.memory: dict[tuple[str, Expr], object] = {}

    def between(self, lo: Number | None, hi: Number | None) -> "Subinterval":
        return Subinterval(lo, hi, self.discrete)

    def side_of(self, point: Number, *, strictly: bool = False) -> int:
        """-1 if the point is at or below the span, 1 if at or above it, 0 if inside."""
        for side, end in zip((-1, 1), self.ends, strict=True):
            if end is not None:
                gap = tidy(side * (point - end))
                if gap > 0 or not (gap or strictly):
                    return side
        return 0

    @_remembered
    def sign(self, part: Expr) -> int | None:
        """1 if it is plainly never negative here, -1 if never positive."""
        if part.is_number:
            return -1 if part.value < 0 else 1
        if (root := root_of(part)) is not None:
            return -self.side_of(root) * (1 if content(part)[0] > 0 else -1) or None
        if part.op == "product":
            signs = [self.sign(base) or 0 for base, power in part.factors if _keeps_sign(power)]
            return math.prod(signs) or None
        if part.op == "sum":
            signs = [self._term_sign(*term) for term in self._terms(part)]
            if 0 in signs and part.oscillates and not part.holds_exp and part.size < _SMALL:
                lo, hi = self._range(part)
                return 1 if lo >= -_TINY else -1 if hi <= _TINY else None
        elif part.op in ("where", "min", "max"):
            signs = [self.sign(arg) or 0 for arg in part.args[-2:] if arg is not ZERO]
            if (wins := {"max": 1, "min": -1}.get(part.op)) and (wins in signs or len(signs) < 2):
                return wins
        elif part.op == "log" and root_of(part.args[0]) is not None:
            return self._log_sign(part.args[0])
        else:
            return 1 if part is INFINITY else KERNELS[part.op].sign if part.args else None
        return signs[0] or None if len(set(signs)) == 1 else None

    def _terms(self, total: Expr) -> list[tuple[Expr, Number]]:
        """The terms of a sum, with a x + b as one if that has a sign here."""
        terms = dict(total.terms)
        if X in terms and total.value and len(terms) > 1:
            line = combine(((X, terms[X]),), total.value)
            if self.sign(line):
                return [(line, UNIT), *(term for term in terms.items() if term[0] is not X)]
        return [*terms.items(), *([(ONE, total.value)] if total.value else [])]

    def _term_sign(self, term: Expr, weight: Number) -> int:
        return (self.sign(term) or 0) * (1 if weight > 0 else -1)

    def _log_sign(self, line: Expr) -> int | None:
        above, below = self.sign(subtract(line, ONE)), self.sign(add(line, ONE))
        return above and below and above * below

    @_remembered
    def factored(self, part: Expr) -> Expr:
        """The expression as a product, as far as that shows its zeros and its sign."""
        if part.op == "product":
            return rebuild(part, self.factored)
        if part.op != "sum" or root_of(part) is not None:
            return part
        if len(part.args) == 1 and not part.value:
            return rebuild(part, self.factored)
        if (square := half_angle(part)) is not part:
            return square
        mixed = self.sign(part) is None
        if mixed and (split := factor_polynomial(part)) is not part:
            return split
        if mixed and _length(shorter := expand(part)) <= _length(part) and shorter is not part:
            return self.factored(shorter)
        split = factor_common(part, denominators=mixed and _length(part) <= 3)
        return self.factored(split) if content(split)[1].op == "product" else split

    def _is_positive(self, test: Expr) -> bool | None:
        """Whether the test is positive, if that is the same at every x here that counts."""
        if (sign := self.sign(test)) is None:
            return None
        if sign < 0 or test is ZERO:
            return False
        root = root_of(test)
        if self.discrete:
            return (root is not None and self.side_of(root, strictly=True) != 0) or None
        return test.is_analytic or None

    @_remembered
    def restrict(self, part: Expr) -> Expr:
        """The expression with every condition that is settled here resolved."""
        if not part.args:
            return part
        if part.op == "where":
            test, then, otherwise = part.args
            test = self.factored(self.restrict(test))
            if (positive := self._is_positive(test)) is not None:
                return self.restrict(then if positive else otherwise)
            return where(test, self.restrict(then), self.restrict(otherwise))
        if part.op == "log":
            return self.log(self.restrict(part.args[0]))
        if part.op == "abs":
            inner = self.factored(self.restrict(part.args[0]))
            sign = self.sign(inner)
            return apply("abs", inner) if sign is None else inner if sign > 0 else negate(inner)
        part = rebuild(part, self.restrict)
        if part.op in ("min", "max") and (sign := self.sign(self._gap(part))):
            return part.args[(sign > 0) == (part.op == "min")]
        if part.is_step and not self.discrete and len(steps := self._steps(part)) == 1:
            step = number(steps[0])
            return step if part.op == "floor" else subtract(part.args[0], step)
        return self.factored(part) if part.op == "product" else part

    def _gap(self, extreme: Expr) -> Expr:
        return self.factored(subtract(*extreme.args))

    def _steps(self, floor: Expr) -> range:
        """The values that the floor of a line takes here, if they are few."""
        line, (lo, hi) = floor.args[0], self.ends
        if root_of(line) is None or lo is None or hi is None:
            return range(0)
        values = sorted(tidy(content(line)[0] * end + line.value) for end in (lo, hi))
        if not values[1] - values[0] < _MOST_STEPS or magnitude(values[0]) > EXACT_WHOLE:
            return range(0)
        return range(int(float(arb(values[0]).floor())), int(float(arb(values[1]).ceil())))

    @_remembered
    def log(self, part: Expr) -> Expr:
        """ln|part| as a sum of like terms gathered, in a form that does not overflow."""
        size, rest = content(self.factored(part))
        if not size or rest is INFINITY:
            return INFINITY if size else MINUS_INFINITY
        logs = [(self._log_factor(base), power) for base, power in rest.factors if base is not ONE]
        return combine(logs, abs(arb(size)).log())

    def _log_factor(self, base: Expr) -> Expr:
        if base.op == "exp":
            return expand(base.args[0])
        if base.op == "abs" or (base.op == "sum" and base.weights[0] != 1):
            return self.log(base.args[0] if base.op == "abs" else base)
        if base.op == "where":
            return where(base.args[0], self.log(base.args[1]), self.log(base.args[2]))
        if base.op == "erfcx":
            # It overflows on the left, where its two factors do not cancel.
            u = base.args[0]
            left = add(expand(multiply(u, u)), apply("log_erfc", u))
            sign = self.sign(u)
            return left if sign == -1 else where(ONE if sign else u, apply("log", base), left)
        if base.op == "max" and ZERO in base.args:
            other = add(*base.args)
            return where(self.sign_form(other), self.log(other), MINUS_INFINITY)
        if base.op in ("min", "max") and all(self.sign(arg) == 1 for arg in base.args):
            return apply(base.op, *map(self.log, base.args))
        if base.op == "sum" and (sides := self._sides(base)):
            if MINUS_INFINITY in sides:
                return sides[sides[0] is MINUS_INFINITY]
            return apply("log_gap", *sides)
        return apply("log", base)

    @_remembered
    def _sides(self, total: Expr) -> tuple[Expr, Expr] | None:
        """ln of a sum's positive terms and ln of its negative ones, unless floats can add them."""
        terms = self._terms(total)
        if not any(_may_overflow(*term) for term in terms):
            return None
        if not all(self.sign(term) for term, _ in terms) and all(map(self._is_modest, terms)):
            return None
        logs: dict[int, list[Expr]] = {1: [], -1: []}
        for term, weight in terms:
            size = combine(((self.log(term), UNIT),), abs(arb(weight)).log())
            if sign := self._term_sign(term, weight):
                logs[sign].append(size)
                continue
            test = self.sign_form(scale(term, weight))
            logs[1].append(where(test, size, MINUS_INFINITY))
            logs[-1].append(where(negate(test), size, MINUS_INFINITY))
        return _log_sum(logs[1]), _log_sum(logs[-1])

    def _is_modest(self, term: tuple[Expr, Number]) -> bool:
        """Whether the term keeps well inside the range of floats."""
        steep = [
            scale(apply("log", base), power)
            for base, power in term[0].factors
            if base.holds_exp or magnitude(power) > _STEEP
        ]
        lo, hi = self._range(add(*steep))
        return max(-lo, hi) + abs(log_size(term[1])) < _LOG_RANGE

    def _range(self, part: Expr) -> tuple[float, float]:
        """Rough bounds over the whole span."""
        names = sorted({node.op for node in nodes(part) if node.is_variable} | {"x"})
        line = Interval(np.array([-np.inf]), np.array([np.inf]))
        span = outward(np.array([self.lo]), np.array([self.hi]))
        values = IntervalProgram([part], names)(dict.fromkeys(names, line) | {"x": span})[0]
        return float(values.lo[0]), float(values.hi[0])

    @_remembered
    def sign_form(self, part: Expr) -> Expr:
        """An expression of the same sign, free of the factors that are plainly positive."""
        part = self.factored(part)
        if part is ZERO or (sign := self.sign(part)) == 1:
            return ZERO if part is ZERO else ONE
        size, rest = content(part)
        if sign or size != 1:
            form = ONE if sign else self.sign_form(rest)
            return form if size > 0 and not sign else negate(form)
        if part.op == "product":
            odd = [base for base, power in part.factors if _keeps_sign(power)]
            return multiply(*map(self.sign_form, odd))
        if part.op == "where":
            return where(part.args[0], *map(self.sign_form, part.args[1:]))
        if part.op == "sum" and (sides := self._sides(part)):
            return subtract(*sides)
        return part

    def breaks(self, *parts: Expr) -> list[Number]:
        """The points inside where a condition turns, a kink lies or a factor is 0, in order."""
        points = {number(point) for node in nodes(*parts) for point in self._turns(node)}
        return sorted(point.value for point in points if not self.side_of(point.value))

    def _turns(self, node: Expr) -> Iterator[Number]:
        lines: list[Expr] = []
        if node.is_step:
            line = node.args[0]
            yield from ((fmpq(k) - line.value) / content(line)[0] for k in self._steps(node))
        elif node.op in ("where", "abs", "log"):
            lines = [node.args[0]]
        elif node.op in ("min", "max"):
            lines = [base for base, _ in content(self._gap(node))[1].factors]
        elif node.op == "product":
            lines = [base for base, power in node.factors if power < 0 or (whole(power) or 1) % 2]
        yield from (root for line in lines if (root := root_of(line)) is not None)


def _log_sum(logs: list[Expr]) -> Expr:
    if len(logs) < 2:
        return logs[0] if logs else MINUS_INFINITY
    half = len(logs) // 2
    return apply("log_sum", _log_sum(logs[:half]), _log_sum(logs[half:]))
