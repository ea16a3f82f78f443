"""ln|f| as a tree that floats evaluate well.

The logarithm is taken inside products and powers, and like terms are collected exactly. Known
cases of catastrophic cancellation are rewritten: exp(u) - 1 as expm1(u), 1 - Phi(u) as Phi(-u),
and a quadratic in powers of the distance from its vertex.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import chain
from typing import TypeAlias

from sampler.expr import tree
from sampler.expr.evaluation import evaluate
from sampler.expr.functions import FUNCTIONS, Form, defined
from sampler.expr.tree import Add, Call, Const, Div, Mul, Neg, Node, Num, Pow, Var, Where, call
from sampler.numerics import polynomials
from sampler.numerics.polynomials import Polynomial

Quadratic: TypeAlias = Polynomial[Fraction]
Support: TypeAlias = tuple[float, float]

# Exact coefficients may grow to this many bits in all; longer ones are too slow to multiply.
_MOST_BITS = 20_000
# Past this power, the rounding of 1 + u would show in its logarithm, so log1p takes over.
_HIGH_POWER = 1000
# One logarithm serves a product of this many factors.
_SHARED_LOG = 6
# The S-shaped functions round to 1 not far past this argument.
_SATURATED = 3
# A longer sum is not searched for a quadratic.
_FEW_TERMS = 4
# An infinite end of the support counts as this, so that it can be a fraction.
_FARTHEST = 1e300


def stable_log(root: Node, support: Support) -> Node:
    """A tree for ln|tree| on the support. It may be undefined at points such as 0^0."""
    return _EngineRules(support).log(tree.rewrite(root, _without_cancellation))


class LogRules:
    """The laws of logarithms, for the engine and for scripts. Each adds to `unguarded_log`."""

    def log(self, node: Node) -> Node:
        """ln|node|, which is -inf wherever a condition among the factors is false."""
        conditions = [self.value(guard) for guard in tree.guards(node)]
        return tree.only_if(conditions, self.unguarded_log(tree.unguarded(node)), -tree.INF)

    def unguarded_log(self, node: Node) -> Node:
        if factors := _as_powers(node):
            logs = [_scaled(power, self.log(base)) for base, power in factors if power]
            terms = [log for log in logs if log not in (tree.ZERO, -tree.ZERO)]
            return reduce(Node.__add__, terms or [tree.ZERO])
        match node:
            case Pow(Const("e"), exponent) | Call("exp", (exponent,)):
                return self.value(exponent)
            case Pow(base, exponent):
                return self.log_of_power(base, self.value(exponent))
            case Where(condition, then, otherwise):
                return Where(self.value(condition), self.log(then), self.log(otherwise))
            case Call(name, args) if log_abs := FUNCTIONS[name].log_abs:
                return log_abs(*map(self.value, args))
        return self.log_of_value(node, self.value(node))

    def log_of_value(self, node: Node, value: Node) -> Node:
        """The logarithm where no law applies; `value` has the sign of `node`."""
        return call("log", call("abs", value))

    def log_of_power(self, base: Node, exponent: Node) -> Node:
        return exponent * self.log(base)

    def value(self, node: Node) -> Node:
        """A part that stays outside the logarithm, such as an exponent or a condition."""
        return node


def _as_powers(node: Node) -> list[tuple[Node, Fraction]]:
    """The bases and rational powers whose product is |node|; none if it is no such product."""
    match node:
        case Mul() | Neg():
            return [(factor, Fraction(1)) for factor in node.children]
        case Div(top, bottom):
            return [(top, Fraction(1)), (bottom, Fraction(-1))]
        case Call(name, (base,)) if FUNCTIONS[name].never_negative:
            return [(base, power)] if (power := FUNCTIONS[name].power) else []
        case Pow(base, exponent) if base != tree.E and (power := _rational(exponent)) is not None:
            return [(base, power)]
    return []


class _EngineRules(LogRules):
    """Collects the like terms of each product, so that they cancel before any rounding."""

    def __init__(self, support: Support) -> None:
        self._support = support

    def unguarded_log(self, node: Node) -> Node:
        if isinstance(node, Where):
            return super().unguarded_log(node)
        collected = _Collected(super().unguarded_log)
        collected.add_log(node, Fraction(1))
        return collected.tree(self._support)


class _Collected:
    """A sum of a quadratic, of multiples of logarithms, and of multiples of other terms."""

    def __init__(self, log_of_factor: Form) -> None:
        self._log_of_factor = log_of_factor
        self._quadratic: Quadratic = {}
        self._logs: defaultdict[Node, Fraction] = defaultdict(Fraction)
        self._terms: defaultdict[Node, Fraction] = defaultdict(Fraction)

    def add_log(self, node: Node, times: Fraction) -> None:
        if factors := _as_powers(node):
            for base, power in factors:
                self.add_log(base, times * power)
        elif tree.is_call(node, "exp"):
            self.add(node.args[0], times)
        elif isinstance(node, Add) and (exponents := _exponents(node.terms)) is not None:
            self._terms[call("log", Add(tuple(call("exp", u) for u in exponents)))] += times
        elif isinstance(node, Pow | Where) or (type(node) is Call and FUNCTIONS[node.name].log_abs):
            self._terms[self._log_of_factor(node)] += times
        else:
            self._logs[node] += times

    def add(self, node: Node, times: Fraction) -> None:
        factor, core = _split(node)
        if (quadratic := _quadratic(core)) is not None:
            quadratic = polynomials.scale(quadratic, factor * times)
            self._quadratic = polynomials.add(self._quadratic, quadratic)
        elif isinstance(core, Add):
            for term in core.terms:
                self.add(term, factor * times)
        elif tree.is_call(core, "log"):
            self.add_log(core.args[0], factor * times)
        else:
            self._terms[core] += factor * times

    def tree(self, support: Support) -> Node:
        varying: list[Node] = []
        constants: list[Node] = []
        simple = [b for b, k in self._logs.items() if abs(k) == 1 and not tree.is_constant(b)]
        if not 1 < len(simple) <= _SHARED_LOG:
            simple = []
        else:
            top, bottom = (tuple(b for b in simple if self._logs[b] == s) for s in (1, -1))
            product = Div(Mul(top or (tree.ONE,)), Mul(bottom)) if bottom else Mul(top)
            varying.append(call("log", call("abs", product)))
        logs = [(_log(b, times), times) for b, times in self._logs.items() if b not in simple]
        for term, times in (*logs, *self._terms.items()):
            if times:
                (constants if tree.is_constant(term) else varying).append(_scaled(times, term))
        level, *curve = _expanded(self._quadratic, _vertex(self._quadratic, support))
        total = float(evaluate(unfolded := Add((level, *constants))))
        constant = tree.as_node(Fraction(total)) if math.isfinite(total) else unfolded
        return Add((*curve, *varying, *([constant] if total or not (curve or varying) else [])))


def _log(base: Node, times: Fraction) -> Node:
    if abs(times) > _HIGH_POWER and (excess := _excess(base)):
        return Where(call("sign", base) + 1, call("log1p", excess), call("log", call("abs", base)))
    return call("log", call("abs", base))


def _exponents(terms: tuple[Node, ...]) -> list[Node] | None:
    """u₁, u₂, … if the terms are plainly exp(u₁), exp(u₂), …, as those of many mixtures are."""

    def logs(node: Node) -> list[Node] | None:
        if tree.is_call(node, "exp"):
            return [node.args[0]]
        if _is_positive_constant(node):
            return [call("log", node)]
        if not isinstance(node, Mul | Div):
            return None
        parts = [part for child in node.children if (part := logs(child))]
        if len(parts) < len(node.children):
            return None
        return [*parts[0], *map(Neg, parts[1])] if isinstance(node, Div) else [*chain(*parts)]

    found = [part for term in terms if (part := logs(term))]
    if len(found) < len(terms):
        return None
    # Constants go first, where they are folded into one.
    return [Add(tuple(sorted(part, key=tree.is_constant, reverse=True))) for part in found]


def _is_positive_constant(node: Node) -> bool:
    if isinstance(node, Mul | Div) or tree.is_call(node, "sqrt"):
        return all(map(_is_positive_constant, node.children))
    return isinstance(node, Const) or (_rational(node) or 0) > 0


def _excess(node: Node) -> Node | None:
    """u, if the node is 1 + u."""
    if isinstance(node, Add) and tree.ONE in node.terms and len(node.terms) > 1:
        place = node.terms.index(tree.ONE)
        return Add(node.terms[:place] + node.terms[place + 1 :])
    return None


def complemented(total: Add) -> Add:
    """The sum in terms of small tails, such as 1 - Phi(-15) for Phi(15), so that no 1s cancel."""
    if not any(map(_left_tail, _near(total))):
        return total
    if len(total.terms) == 2 and (mirrored := _between(*map(_split, total.terms))):
        return mirrored
    level, terms, is_changed = Fraction(0), [], False
    for term in total.terms:
        factor, core = _split(term)
        if core == tree.ONE:
            level += factor
            continue
        if _left_tail(core) and tree.is_constant(core):
            argument = evaluate(core.children[0])
            side = 1 if argument > 0 else -1
            if abs(argument) > _SATURATED and (tail := _less_one(core, side)):
                level, is_changed = level + side * factor, True
                term = _scaled(side * factor, tail)
        terms.append(term)
    return Add((tree.as_node(level), *terms)) if is_changed else total


def _left_tail(node: Node) -> Form | None:
    return FUNCTIONS[node.name].left_tail if isinstance(node, Call) else None


def _less_one(node: Node, sign: Fraction | int) -> Node | None:
    """sign * node - 1 for a sign of 1 or -1, if a known form gives that without cancellation."""
    if not (isinstance(node, Call) and (form := (function := FUNCTIONS[node.name]).less_one)):
        return None
    if sign == -1 and function.odd:
        return form(-node.args[0])
    return form(*node.args) if sign == 1 else None


def _between(first: tuple[Fraction, Node], second: tuple[Fraction, Node]) -> Add | None:
    """Phi(a) - Phi(b), taken on whichever side of 0 both values are small."""
    (factor, upper), (other, lower) = first, second
    tail = _left_tail(upper)
    is_difference = tail is _left_tail(lower) and factor == -other
    if not (tail and is_difference) or tree.is_constant(upper - lower):
        return None
    (a,), (b,) = upper.children, lower.children
    return Add(
        (_scaled(factor, tail(call("min", a, -b))), _scaled(other, tail(call("min", b, -a))))
    )


def _near(total: Add) -> Iterator[Node]:
    """The terms, and what stands under their signs and factors."""
    for term in total.terms:
        term = term.operand if isinstance(term, Neg) else term
        yield from term.children if isinstance(term, Mul | Div) else (term,)


def _without_cancellation(node: Node) -> Node:
    """One step of rewriting a form that cancels into one that does not."""
    if isinstance(node, Add):
        if all(isinstance(u.operand if isinstance(u, Neg) else u, Num | Var) for u in node.terms):
            return node
        node = complemented(node)
    match node:
        case Pow(Const("e"), exponent):
            return call("exp", exponent)
        case Call("beta" | "choose"):
            return defined(node)
        case Call("log", (argument,)) if excess := _excess(argument):
            return call("log1p", excess)
        case Add(terms) if len(terms) <= _FEW_TERMS and (q := _quadratic(node)) and (2, 0) in q:
            c, b, a = _coefficients(q)
            if a and b and b * b <= 4 * a * c:
                return Add(tuple(_expanded(q, polynomials.complete_square(c, b, a)[0])))
        case Add(terms):
            parts = [_split(term) for term in terms]
            level = sum(factor for factor, core in parts if core == tree.ONE)
            varying = [i for i, (_, core) in enumerate(parts) if core != tree.ONE]
            for place, (factor, core) in enumerate(parts):
                if level and (new := _less_one(core, -factor / level)):
                    others = (terms[i] for i in varying if i != place)
                    return Add((_scaled(-Fraction(level), new), *others))
    return node


def _scaled(factor: Fraction, node: Node) -> Node:
    """The product, written without a factor of 1."""
    size = node if abs(factor) == 1 else Mul((Num(abs(factor)), node))
    return Neg(size) if factor < 0 else size


def _split(node: Node) -> tuple[Fraction, Node]:
    """A rational factor, and the rest."""
    match node:
        case Num(value):
            return value, tree.ONE
        case Neg(operand):
            factor, core = _split(operand)
            return -factor, core
        case Div(top, Num(value)) if value:
            factor, core = _split(top)
            return factor / value, core
        case Mul(factors):
            parts = [_split(factor) for factor in factors]
            product = math.prod((factor for factor, _ in parts), start=Fraction(1))
            return product, tree.product_of([core for _, core in parts if core != tree.ONE])
    return Fraction(1), node


def factored_line(node: Node) -> Node | None:
    """a (x - b), if the node is that: floats then keep their digits near its root."""
    line = _quadratic(node)
    if line is None or polynomials.degree(line) != 1:
        return None
    level, slope, _ = _coefficients(line)
    return (
        _scaled(slope, tree.X + tree.as_node(level / slope) if level else tree.X) if slope else None
    )


def _rational(node: Node) -> Fraction | None:
    quadratic = _quadratic(node)
    return quadratic[0, 0] if quadratic and not polynomials.degree(quadratic) else None


def _quadratic(node: Node) -> Quadratic | None:
    """The exact coefficients, if the node is a polynomial in x of at most the second degree."""
    match node:
        case Num(value):
            return {(0, 0): value}
        case Var("x"):
            return {(1, 0): Fraction(1)}
        case Neg(operand):
            return (inner := _quadratic(operand)) and polynomials.scale(inner, Fraction(-1))
        case Div(top, bottom) if divisor := _rational(bottom):
            return (inner := _quadratic(top)) and polynomials.scale(inner, 1 / divisor)
        case Pow(base, Num(2)):
            return (inner := _quadratic(base)) and _bounded(polynomials.multiply(inner, inner))
        case Add() | Mul():
            join = polynomials.add if isinstance(node, Add) else polynomials.multiply
            result = _quadratic(node.children[0])
            for child in node.children[1:]:
                result = result and (part := _quadratic(child)) and _bounded(join(result, part))
            return result
    return None


def _bounded(q: Quadratic) -> Quadratic | None:
    bits = sum(c.numerator.bit_length() + c.denominator.bit_length() for c in q.values())
    return q if polynomials.degree(q) <= 2 and bits < _MOST_BITS else None


def _coefficients(q: Quadratic) -> list[Fraction]:
    return polynomials.in_x(q, Fraction(0), 2)


def _vertex(q: Quadratic, support: Support) -> Fraction:
    """Where exp(q) has its mass, which is where q must be most exact."""
    c, b, a = _coefficients(q)
    best = polynomials.complete_square(c, b, a)[0] if a < 0 else Fraction(0)
    lo, hi = Fraction(max(support[0], -_FARTHEST)), Fraction(min(support[1], _FARTHEST))
    return Fraction(float(min(max(best, lo), hi)))


def _expanded(q: Quadratic, centre: Fraction) -> list[Node]:
    """The terms of q in powers of x - centre, the constant first."""
    c, b, a = _coefficients(q)
    offset = tree.X + tree.as_node(-centre) if centre else tree.X
    slope = b + 2 * a * centre
    varying = [_scaled(k, term) for k, term in ((a, offset**2), (slope, offset)) if k]
    return [tree.as_node(c + (b + a * centre) * centre), *varying]
