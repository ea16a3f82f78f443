"""Expressions in x and y, rearranged so that interval arithmetic bounds them tightly.

Call all of this inside `balls.precision()`.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from sampler.algebra import canonical
from sampler.algebra.canonical import NIL, ONE, UNIT, ZERO, Expr, X, combine, negate, nodes, rebuild
from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.polynomials import as_polynomial
from sampler.algebra.simplify import Subinterval
from sampler.bound.plane.boxes import NAMES, Ends, Region, named
from sampler.numerics import polynomials
from sampler.numerics.balls import Number, tidy, whole
from sampler.numerics.intervals import Interval

Y = canonical.variable("y")
VARIABLES = (X, Y)
# Each test may double the cases. Past these limits, a piece keeps the conditions that are left.
_MOST_CASES, _MOST_TESTS = 130, 32
# A floor with fewer values than this is written as conditions.
_MOST_STEPS = 16


def transform(root: Expr, rule: Callable[[Expr], Expr]) -> Expr:
    """Apply `rule` to every node, children first."""

    @cache
    def visit(part: Expr) -> Expr:
        return rule(rebuild(part, visit))

    return visit(root)


def substituted(root: Expr, values: Mapping[Expr, Expr]) -> Expr:
    @cache
    def visit(part: Expr) -> Expr:
        return values.get(part) or rebuild(part, visit)

    return visit(root)


def swapped(root: Expr) -> Expr:
    return substituted(root, {X: Y, Y: X})


def holds(root: Expr, variable: Expr) -> bool:
    return variable in nodes(root)


class Rectangle(Subinterval):
    """A span of x that also knows the span of y, for the parts that hold y alone."""

    def __init__(self, x: Ends, y: Ends) -> None:
        super().__init__(x[0], x[1])
        self._across = Subinterval(y[0], y[1])

    def sign(self, part: Expr) -> int | None:
        return self._across.sign(swapped(part)) if _only_y(part) else super().sign(part)

    def factored(self, part: Expr) -> Expr:
        if _only_y(part):
            return swapped(self._across.factored(swapped(part)))
        return super().factored(part)


def _only_y(part: Expr) -> bool:
    return not holds(part, X) and holds(part, Y)


def stepped(root: Expr, region: Region) -> Expr:
    """With each floor that takes few values in the region written as conditions."""

    def unrolled(part: Expr) -> Expr:
        if not part.is_step or (inner := part.args[0]).jumps:
            return part
        whole_region = named(Interval(region.lo[:, None], region.hi[:, None]))
        (lo,), (hi,) = IntervalProgram([inner], NAMES)(whole_region)[0]
        if not float(hi) - float(lo) < _MOST_STEPS:
            return part
        floor = canonical.number(math.floor(lo))
        for step in map(canonical.number, range(math.floor(lo) + 1, math.floor(hi) + 1)):
            floor = canonical.where(canonical.subtract(inner, step), step, floor)
        return floor if part.op == "floor" else canonical.subtract(inner, floor)

    return transform(root, unrolled)


def without_sincs(root: Expr) -> Expr:
    """With each sin(u)/u as some number between -1 and 1, which has bounds where u is 0."""

    def bounded(part: Expr) -> Expr:
        for base, power in part.factors:
            if base.op == "sin" and power > 0:
                u = base.args[0]
                swap = ((base, -power), (u, power), (canonical.apply("noise", u), power))
                other = canonical.product(((part, UNIT), *swap))
                part = other if _divisors(other) < _divisors(part) else part
        return part

    return transform(root, bounded)


def _divisors(part: Expr) -> int:
    return sum(power < 0 for _, power in canonical.content(part)[1].factors)


def tightened(root: Expr) -> Expr:
    """With quadratic forms written as squares, and what multiplies a mixture taken inside it."""
    return transform(
        _distributed(root), lambda part: _collected(_collected(_completed(part), X), Y)
    )


def _collected(part: Expr, variable: Expr) -> Expr:
    """a v² h + b v h + c h as h (a (v - m)² + d), as a normal likelihood with unknown spread is."""
    if part.op != "sum":
        return part
    groups: dict[Expr, dict[int | None, tuple[Expr, Number]]] = {}
    for term, weight in part.terms:
        rest = canonical.product(factor for factor in term.factors if factor[0] is not variable)
        groups.setdefault(rest, {})[whole(dict(term.factors).get(variable, NIL))] = term, weight
    for rest, group in groups.items():
        if rest is not ONE and 1 in group and 2 in group and not holds(rest, variable):
            c, b, a = (group.get(power, (ONE, NIL))[1] for power in range(3))
            whole_group = canonical.multiply(rest, _square(variable, c, b, a))
            old = ((group[power][0], -group[power][1]) for power in range(3) if power in group)
            part = combine(((part, UNIT), (whole_group, UNIT), *old))
    return part


def _square(u: Expr, c: Number, b: Number, a: Number) -> Expr:
    """c + b u + a u², written with u only once."""
    if not a:
        return combine(((u, b),), c)
    centre, level = polynomials.complete_square(c, b, a)
    return combine(((canonical.power(combine(((u, UNIT),), -centre), 2), a),), level)


def _distributed(part: Expr) -> Expr:
    mixtures = [term for term, weight in part.terms if term.op == "log_sum" and weight == 1]
    if len(mixtures) != 1:
        return part
    rest = canonical.subtract(part, mixtures[0])
    parts = (_distributed(canonical.add(arg, rest)) for arg in mixtures[0].args)
    return canonical.apply("log_sum", *parts)


def _completed(part: Expr) -> Expr:
    """A semi-definite a x² + b xy + c y² + d x + ... as a (x + b y/2a + d/2a)² plus terms in y."""
    if part.op != "sum":
        return part
    form: polynomials.Polynomial[Number] = {}
    others = []
    for term, weight in part.terms:
        if (inner := as_polynomial(term, 2, VARIABLES)) is None:
            others.append((term, weight))
        else:
            form = polynomials.add(form, polynomials.scale(inner, weight))
    powers = ((2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0))
    a, b, c, d, e, rest = (tidy(form.get(key, NIL)) for key in powers)
    if not b or tidy(4 * a * c - b * b) < 0:
        return part
    in_x = _square(combine(((X, UNIT), (Y, b / (2 * a)))), rest, d, a)
    in_y = _square(Y, NIL, e - b * d / (2 * a), tidy(c - b * b / (4 * a)))
    return combine([(in_x, UNIT), (in_y, UNIT), *others], part.value)


@dataclass(frozen=True)
class Case:
    """What an expression is where each test has its sign, 1 or -1."""

    signs: dict[Expr, int]
    body: Expr

    def sign(self, part: Expr) -> int:
        """The sign of a multiple of one of the tests; 0 for anything else."""
        size, rest = canonical.content(part)
        return self.signs.get(rest, 0) * (1 if size > 0 else -1)


def joined(parts: Iterable[Case]) -> Expr:
    """One expression that is each body in its case, and 0 elsewhere."""
    bodies = []
    for case in parts:
        body = case.body
        for test, sign in case.signs.items():
            body = canonical.where(test if sign > 0 else negate(test), body, ZERO)
        bodies.append(body)
    return canonical.add(*bodies)


def cases(root: Expr) -> list[Case]:
    """The expression as smooth pieces, as far as they are few. Those that are 0 are left out."""
    done: list[Case] = []
    pending = [Case({}, root)]
    tests: set[Expr] = set()
    while pending:
        case = pending.pop(0)
        test = next(_turns(case.body), None)
        if test is None or len(done) + len(pending) >= _MOST_CASES or len(tests) > _MOST_TESTS:
            done.append(case)
            continue
        tests.add(test)
        # Deciding one test can bring back another that this case has already decided.
        for sign in [case.signs[test]] if test in case.signs else [1, -1]:
            if (body := _decided(case.body, test, sign)) is not ZERO:
                pending.append(Case({**case.signs, test: sign}, body))
    return [case for case in done if case.body is not ZERO]


def turn(part: Expr) -> Expr | None:
    """What changes sign where this node jumps or has a kink."""
    if part.op in ("min", "max"):
        return canonical.subtract(*part.args)
    return part.args[0] if part.op in ("where", "abs") else None


def _turns(root: Expr) -> Iterator[Expr]:
    for node in nodes(root):
        test = turn(node)
        if test is not None and not test.is_number and not any(map(turn, nodes(test))):
            yield canonical.content(test)[1]


def _decided(root: Expr, test: Expr, sign: int) -> Expr:
    def settle(part: Expr) -> Expr:
        size, rest = canonical.content(turn(part) or ONE)
        if rest is not test and (rest is not ONE or part.op not in ("min", "max")):
            return part
        positive = (size > 0) == (sign > 0 or rest is ONE)
        if part.op == "abs":
            return part.args[0] if positive else negate(part.args[0])
        return part.args[-2:][positive == (part.op == "min")]

    return transform(root, settle)
