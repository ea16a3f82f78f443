"""From a formula's tree to a canonical expression, and from that to its derivative."""

from collections.abc import Mapping
from functools import cache, reduce

from flint import arb, fmpq

from sampler.algebra import canonical
from sampler.algebra.canonical import (
    INFINITY,
    KERNELS,
    ONE,
    UNIT,
    ZERO,
    Expr,
    X,
    apply,
    combine,
    multiply,
    negate,
    number,
    power,
    product,
    subtract,
    where,
)
from sampler.expr import tree
from sampler.expr.functions import FUNCTIONS
from sampler.expr.log_form import complemented
from sampler.numerics.balls import Intractable, Number, tidy, whole

# Past this, the product rule would take the square of the number of factors.
_MANY_FACTORS = 12


class Converter:
    """Converts trees, and lists in `domain` what must not be negative for them to be defined.

    Unless the problem is discrete, a condition that differs only at isolated points is the same.
    """

    def __init__(self, discrete: bool = False) -> None:
        self.discrete = discrete
        self.domain: list[Expr] = []
        self._names: Mapping[str, Expr] = {}
        self._guards: list[Expr] = []
        self._constants: dict[tuple[str, tuple[Expr, ...]], Expr] = {}
        self._assumed: set[int] = set()

    def __call__(self, node: tree.Node) -> Expr:
        if id(node) in self._assumed:
            return ONE
        match node:
            case tree.Num(value):
                top, bottom = value.as_integer_ratio()
                return number(top if bottom == 1 else fmpq(top, bottom))
            case tree.Var(name):
                return self._names.get(name) or canonical.variable(name)
            case tree.Const("inf"):
                return INFINITY
            case tree.Const(name):
                return number(arb.pi() if name == "pi" else arb.const_e())
            case tree.Neg(operand):
                return negate(self(operand))
            case tree.Add():
                steadier = node if self._names else complemented(node)
                total = canonical.add(*map(self, steadier.terms))
                return _from_nearer_tail(total) if steadier is node and not self._names else total
            case tree.Mul() | tree.Div():
                return self._product(node)
            case tree.Pow(base, exponent):
                return self._power(self(base), self(exponent))
            case tree.Compare(relation, left, right):
                return self._compare(relation, _from_nearer_tail(subtract(self(left), self(right))))
            case tree.Where():
                return self._cases(node)
            case tree.Call(name, args):
                return self._call(name, tuple(map(self, args)))
        raise TypeError(node)

    def filled(self, template: tree.Node, args: tuple[Expr, ...]) -> Expr:
        """A tree made from `placeholders`, with expressions in their place."""
        outer, self._names = self._names, {str(i): arg for i, arg in enumerate(args)}
        result = self(template)
        self._names = outer
        return result

    def _require(self, value: Expr) -> None:
        if not (value.is_number and value.value >= 0):
            guarded = reduce(lambda inner, test: where(test, inner, ONE), self._guards[::-1], value)
            self.domain.append(guarded)

    def _under(self, test: Expr, node: tree.Node) -> Expr:
        if test is ZERO:
            return ZERO
        self._guards.append(test)
        result = self(node)
        self._guards.pop()
        return result

    def _cases(self, node: tree.Where) -> Expr:
        test = self(node.condition)
        if not tree.is_condition(node.condition):
            test = self._compare("!=", test)
        then = self._under(test, node.then)
        return where(test, then, self._under(where(test, ZERO, ONE), node.otherwise))

    def _product(self, node: tree.Mul | tree.Div) -> Expr:
        children = node.children
        guards = children if tree.is_condition(node) else tree.guards(node)
        guards = [guard for guard in guards if id(guard) not in self._assumed]
        tests = []
        for guard in guards:
            tests.append(self(guard))
            self._guards.append(tests[-1])
        self._assumed.update(map(id, guards))
        powers = (UNIT, -UNIT) if isinstance(node, tree.Div) else (UNIT,) * len(children)
        body = product(list(zip(map(self, children), powers, strict=True)))
        self._assumed.difference_update(map(id, guards))
        for test in reversed(tests):
            body = where(test, body, ZERO)
            self._guards.pop()
        return body

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        if exponent.is_number:
            if whole(exponent.value) is None:
                self._require(base)
            return power(base, exponent.value)
        if base is ZERO:
            return where(exponent, ZERO, where(negate(exponent), INFINITY, ONE))
        size = apply("exp", multiply(exponent, apply("log", base)))
        if not self._is_whole(exponent):
            if not self.discrete:
                self._require(base)
                return size
            unless_whole = where(apply("fraction", exponent), negate(ONE), ONE)
            self._require(where(negate(base), unless_whole, ONE))
        turns = apply("cos", canonical.scale(exponent, arb.pi()))
        return multiply(size, where(negate(base), turns, ONE))

    def _compare(self, relation: tree.Relation, gap: Expr) -> Expr:
        if relation in ("<", "<="):
            gap = negate(gap)
        isolated = gap.is_analytic and not (self.discrete or gap.is_number)
        if relation in ("==", "!="):
            equal, unequal = (ONE, ZERO) if relation == "==" else (ZERO, ONE)
            return unequal if isolated else where(gap, unequal, where(negate(gap), unequal, equal))
        if isolated or relation in ("<", ">"):
            return where(gap, ONE, ZERO)
        return where(negate(gap), ZERO, ONE)

    def _call(self, name: str, args: tuple[Expr, ...]) -> Expr:
        for argument in args[: KERNELS[name].needs_positive if name in KERNELS else 0]:
            self._require(argument)
        if name == "gamma" and self._is_whole(args[0]):
            return apply("exp", apply("log_gamma", *args))
        if name in ("min", "max") and len(args) != 2:
            half = len(args) // 2
            halves = (args[:half], args[half:])
            return apply(name, *(self._call(name, part) for part in halves)) if half else args[0]
        if name in KERNELS:
            return apply(name, *args)
        if (known := self._constants.get((name, args))) is not None:
            return known
        needs = len(self.domain)
        result = self.filled(_expansion(name, len(args)), args)
        if result.is_number and len(self.domain) == needs:
            self._constants[name, args] = result
        return result

    def _is_whole(self, value: Expr) -> bool:
        """Whether the value is a whole number at every x that counts."""
        if value.op not in ("number", "sum", "product", "abs", "min", "max"):
            return value.kernel.whole_valued if value.kernel else value is X and self.discrete
        if value.op == "product" and any(power < 0 for power in value.weights):
            return False
        numbers = (value.value, *value.weights)
        return None not in map(whole, numbers) and all(map(self._is_whole, value.args))


def _from_nearer_tail(total: Expr) -> Expr:
    """A difference of erfc with erfc(u) = 2 - erfc(-u) for u < 0, so that the 2s cancel exactly."""
    tails = [(t, w) for t, w in total.terms if t.op == "exp" and t.args[0].op == "log_erfc"]
    if not tails or len({weight > 0 for weight in (*total.weights, total.value) if weight}) < 2:
        return total
    changes: list[tuple[Expr, Number]] = [(total, UNIT)]
    for term, weight in tails:
        u = term.args[0].args[0]
        mirror = subtract(number(2), apply("exp", apply("log_erfc", negate(u))))
        is_complement = len(total.args) == 1 and not tidy(total.value + 2 * weight)
        changes += [(term, -weight), (mirror if is_complement else where(u, term, mirror), weight)]
    return combine(changes)


def placeholders(count: int) -> list[tree.Node]:
    return [tree.Var(str(i)) for i in range(count)]


@cache
def _expansion(name: str, count: int) -> tree.Node:
    expand = FUNCTIONS[name].reduction or FUNCTIONS[name].definition
    assert expand is not None
    return expand(*placeholders(count))


@cache
def _partials(name: str, count: int) -> tuple[tree.Node, ...]:
    if (partials := KERNELS[name].partials) is None:
        raise Intractable
    return partials(*placeholders(count))


def derivative(root: Expr, by: Expr = X) -> Expr:
    """The slope; its bounds are infinite over any cell in which the expression may jump."""
    known = {by: ONE}

    def slope(part: Expr) -> Expr:
        if part not in known:
            known[part] = _slope(part, tuple(map(slope, part.args))) if part.args else ZERO
        return known[part]

    return slope(root)


def _slope(part: Expr, slopes: tuple[Expr, ...]) -> Expr:
    if part.op == "sum":
        return combine(zip(slopes, part.weights, strict=True))
    if part.op == "where":
        test = part.args[0]
        return canonical.add(where(test, *slopes[1:]), apply("jump", test, part))
    if part.op == "product":
        pairs = list(zip(part.args, slopes, part.weights, strict=True))
        many = len(pairs) > _MANY_FACTORS
        total = combine(
            (product(((ONE if many else part, UNIT), (base, -UNIT), (slope, UNIT))), weight)
            for base, slope, weight in pairs
        )
        return multiply(part, total) if many else total
    if part.op == "log":
        return product(((slopes[0], UNIT), (part.args[0], -UNIT)))
    partials = _partials(part.op, len(slopes))
    chain = [pair for pair in zip(partials, slopes, strict=True) if pair[1] is not ZERO]
    return canonical.add(*(multiply(Converter().filled(d, part.args), slope) for d, slope in chain))
