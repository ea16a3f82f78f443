"""The asymptotic series of an expression as x approaches one end of a span.

The series is built from the leaves up. A function of an argument that converges is expanded by
Taylor's theorem, and one of an argument that grows by the `far` form in its kernel.
"""

import copy
from functools import cache, lru_cache, reduce

from flint import fmpq

from sampler.algebra import canonical, scales
from sampler.algebra.canonical import INFINITY, KERNELS, MINUS_INFINITY, ONE, ZERO, Expr, X, apply
from sampler.algebra.convert import Converter, placeholders
from sampler.algebra.oscillation import amplitude, steady_sign
from sampler.algebra.scales import CONSTANT, Scale
from sampler.algebra.series import (
    Remainder,
    Series,
    add,
    mean_value,
    monomial,
    multiply,
    scaled,
    taylor,
)
from sampler.expr import tree
from sampler.numerics.balls import Intractable, Number, log_size, whole

_MINUS_ONE, _TWO = canonical.number(-1), canonical.number(2)
_ONE_PLUS_X = canonical.add(ONE, X)
_EXP, _LOG1P = apply("exp", X), apply("log", _ONE_PLUS_X)
_WITHIN_ONE = Series((), Remainder(CONSTANT, 0.0))
# The share of its amplitude by which a coefficient that touches 0 is widened.
_BLUR = fmpq(1, 10**9)
# One size counts as below another only by this much in ln, which covers their rounding.
_LOG_MARGIN = 1e-6
_MANY_TERMS = 1000


class TooShort(Intractable):
    """Every known term has cancelled: expand to a higher order."""


@lru_cache(maxsize=32)
def _form(template: tree.Node) -> Expr:
    return Converter().filled(template, (X,))


@cache
def _forms(name: str, count: int) -> list[tuple[tree.Node, tree.Node]]:
    forms = KERNELS[name].forms
    return forms(*placeholders(count)) if forms else []


def _larger(first: Series, second: Series) -> Series | None:
    """Whichever outgrows the other, from the threshold at which it is ahead."""
    if first.is_infinite or second.is_infinite:
        return None
    gap = add(first, scaled(second, _MINUS_ONE))
    if not gap.terms or not gap.terms[0].coefficient.is_number:
        return None
    (scale, lead), rest = gap.terms[0], gap._replace(terms=gap.terms[1:])
    index = rest.first_index_below(log_size(lead.value) - _LOG_MARGIN, scale)
    return (first if lead.value > 0 else second).from_index(max(index, gap.first_index))


class Expansion:
    """Series in z, where x is `side` * z, or `at` - `side` / z at a finite end.

    Each Taylor series in it has `order` terms. Order 0 is a quick one for long likelihoods, which
    may leave bounded terms to the remainder. Raises Intractable where it cannot go on.
    """

    def __init__(self, at: Number | None, side: int, order: int) -> None:
        self.order, self.rough = max(order, 1), not order
        z = scales.level(0)
        if at is None:
            x = monomial(canonical.number(side), z)
        else:
            step = monomial(canonical.number(-side), scales.over(CONSTANT, z))
            x = add(monomial(canonical.number(at)), step)
        self.known = {X: x}

    def __call__(self, part: Expr) -> Series:
        if (series := self.known.get(part)) is None:
            series = self.known[part] = self._expand(part)
        return series

    def _alone(self, term: Expr) -> Series:
        """A term of a long likelihood, without keeping the series of all its parts in memory."""
        if term not in self.known:
            self.known[term] = self._composed(term, self.known[X])
        return self.known[term]

    def _expand(self, part: Expr) -> Series:
        if not part.args or part is MINUS_INFINITY:
            return monomial(part)
        if part.op == "sum":
            expand = self._alone if len(part.args) > _MANY_TERMS else self
            terms = (scaled(expand(term), canonical.number(weight)) for term, weight in part.terms)
            return add(monomial(canonical.number(part.value)), *terms)
        if part.op == "product":
            return reduce(multiply, (self._power(*factor) for factor in part.factors))
        if part.op in ("noise", "slight"):
            return _WITHIN_ONE if part.op == "noise" or self.rough else self(part.args[0])
        if part.op == "where":
            return self._choose(*part.args)
        args = [self(arg) for arg in part.args]
        if all(arg.is_constant for arg in args):
            value = apply(part.op, *(arg.constant for arg in args))
            if not (part.op in ("log_sum", "log_gap") and any(arg.is_infinite for arg in args)):
                return monomial(value).from_index(max(arg.first_index for arg in args))
        return self._parametric(part, args) if KERNELS[part.op].forms else self._call(part, *args)

    def _parametric(self, part: Expr, args: list[Series]) -> Series:
        """A function of several arguments, by the first of its forms that suits this end."""
        for small, form in _forms(part.op, len(args)):
            try:
                size = self(Converter().filled(small, part.args))
            except TooShort:
                raise
            except Intractable:
                continue
            if scales.growth(size.top) < 0 or (size.is_constant and not size.terms):
                index = max(size.first_index, size.first_index_below())
                return self(Converter().filled(form, part.args)).from_index(index)
        if not all(arg.settles for arg in args):
            raise TooShort
        limits = [arg.constant for arg in args]
        if any(arg.only(1).terms or not arg.constant.is_number for arg in args):
            raise Intractable
        *parameters, point = args
        if not all(parameter.is_constant for parameter in parameters):
            return mean_value(part.op, limits, [arg.only(-1) for arg in args])
        series = taylor(apply(part.op, *limits[:-1], X), limits[-1], point.only(-1), self.order)
        return series.from_index(max(arg.first_index for arg in args))

    def _call(self, part: Expr, first: Series, second: Series | None = None) -> Series:
        u = part.args[0]
        if part.op == "exp":
            return self._exp(first)
        if part.op == "log":
            return self._log(first, u)
        if part.op == "abs":
            return self._power(u, canonical.UNIT, absolute=True)
        if second is not None:
            if part.op in ("min", "max"):
                high, low = part.args if part.op == "max" else part.args[::-1]
                return self._choose(canonical.subtract(*part.args), high, low)
            if part.op == "log_sum" and self.rough and (larger := _larger(first, second)):
                return add(larger, _WITHIN_ONE)
            other = scaled(self._exp(second), ONE if part.op == "log_sum" else _MINUS_ONE)
            return self._log(add(self._exp(first), other), part)
        if first.only(1).terms:
            return self._far(part, first)
        if not first.settles:
            raise TooShort
        if part.is_step:
            return self._step(part, first)
        if first.constant is ZERO and (near := KERNELS[part.op].near):
            index = first.first_index_below()
            return self._composed(_form(near(*placeholders(1))), first).from_index(index)
        return taylor(apply(part.op, X), first.constant, first.only(-1), self.order)

    def _far(self, part: Expr, argument: Series) -> Series:
        """A function of something that grows without limit."""
        u = part.args[0]
        if KERNELS[part.op].period:
            return monomial(part)
        if part.op == "floor":
            return add(argument, scaled(monomial(apply("fraction", u)), _MINUS_ONE))
        forms, sign = KERNELS[part.op].far, steady_sign(argument.terms[0].coefficient)
        if forms is None or not sign:
            raise Intractable
        _, index = self._sign(canonical.subtract(canonical.scale(u, fmpq(sign)), _TWO))
        return self._composed(_form(forms(*placeholders(1))[sign > 0]), argument).from_index(index)

    def _composed(self, function: Expr, argument: Series) -> Series:
        inner = copy.copy(self)
        inner.known = {X: argument}
        return inner(function)

    def _step(self, part: Expr, argument: Series) -> Series:
        """floor or its remainder, of something that converges."""
        u, limit = part.args[0], argument.constant
        if not limit.is_number:
            return monomial(part)
        step = apply("floor", limit)
        if step is limit and self._sign(canonical.subtract(u, step))[0] < 0:
            step = canonical.subtract(step, ONE)
        edges = step, canonical.add(step, ONE)
        tests = [self._sign(canonical.subtract(u, edge)) for edge in edges]
        if not all(sign for sign, _ in tests):
            raise Intractable
        value = step if part.op == "floor" else canonical.subtract(u, step)
        return self(value).from_index(max(index for _, index in tests))

    def _sign(self, part: Expr) -> tuple[int, int]:
        """The sign that it settles on, with zero as -1, and from which index; 0 if never."""
        series = self(part)
        if not series.terms:
            if series.remainder:
                raise TooShort
            return -1, series.first_index
        if series.is_infinite:
            return (1 if series.constant is INFINITY else -1), series.first_index
        if not (sign := steady_sign(series.terms[0].coefficient)):
            return 0, 0
        rest = self._split(series, part)[2]
        return sign, max(series.first_index, rest.first_index_below())

    def _choose(self, test: Expr, then: Expr, otherwise: Expr) -> Series:
        sign, index = self._sign(test)
        if sign:
            return self(then if sign > 0 else otherwise).from_index(index)
        yes, no = self(then), self(otherwise)
        index = max(yes.first_index, no.first_index)
        if yes.is_infinite:
            yes = no._replace(terms=(*no.terms, *yes.terms))
        elif no.is_infinite:
            no = yes._replace(terms=(*yes.terms, *no.terms))
        ways = dict(yes.terms), dict(no.terms)
        parts = [
            monomial(canonical.where(test, *(way.get(scale, ZERO) for way in ways)), scale)
            for scale in ways[0] | ways[1]
        ]
        return add(*parts, Series((), yes.remainder, index), Series((), no.remainder))

    def _split(self, series: Series, source: Expr) -> tuple[Expr, Scale, Series]:
        """c, m and a vanishing s such that the series is c m (1 + s).

        Dividing by a c that touches 0 is not possible, so the other terms join c as bounded noise.
        """
        if not series.terms:
            raise TooShort
        scale, lead = series.terms[0]
        rest = scaled(series._replace(terms=series.terms[1:]), ONE, scales.over(CONSTANT, scale))
        if not (rest.terms or rest.remainder):
            return lead, scale, rest
        if steady_sign(lead):
            return lead, scale, scaled(rest, canonical.power(lead, -1))
        width = amplitude(lead)[0] * _BLUR
        index = max(rest.first_index, rest.first_index_below(log_size(width) - _LOG_MARGIN))
        blur = canonical.scale(apply("noise", source), width)
        return canonical.add(lead, blur), scale, Series(first_index=index)

    def _power(self, base: Expr, exponent: Number, *, absolute: bool = False) -> Series:
        series, count = self(base), whole(exponent)
        if series.is_constant and (series.is_infinite or not series.terms):
            return monomial(canonical.power(series.constant, exponent)).from_index(
                series.first_index
            )
        if count in (1, 2, 3, 4) and not absolute:
            return reduce(multiply, [series] * count)
        lead, scale, rest = self._split(series, base)
        lead = apply("abs", lead) if absolute or count is None else lead
        if absolute:
            near_one = add(monomial(ONE), rest).from_index(rest.first_index_below())
        else:
            near_one = taylor(canonical.power(_ONE_PLUS_X, exponent), ZERO, rest, self.order)
        scale = scales.raised(scale, canonical.number(exponent))
        return scaled(near_one, canonical.power(lead, exponent), scale)

    def _exp(self, series: Series) -> Series:
        if series.is_infinite:
            return monomial(apply("exp", series.constant)).from_index(series.first_index)
        if not series.settles:
            raise TooShort
        scale = CONSTANT
        for term in series.only(1).terms:
            if not term.coefficient.is_number:
                raise Intractable
            scale = scales.times(scale, ((scales.as_key(term.scale), term.coefficient),))
        near_one = taylor(_EXP, ZERO, series.only(-1), self.order)
        level = canonical.number(series.constant.value)
        factors = apply("exp", level), apply("exp", canonical.subtract(series.constant, level))
        return scaled(near_one, canonical.multiply(*factors), scale)

    def _log(self, series: Series, source: Expr) -> Series:
        if series.is_constant and (series.is_infinite or not series.terms):
            value = INFINITY if series.terms else MINUS_INFINITY
            return monomial(value).from_index(series.first_index)
        lead, scale, rest = self._split(series, source)
        growing = (monomial(weight, scales.as_scale(key)) for key, weight in scale)
        size, unit = amplitude(lead)
        level = canonical.add(apply("log", canonical.number(size)), apply("log", unit))
        return add(monomial(level), taylor(_LOG1P, ZERO, rest, self.order), *growing)
