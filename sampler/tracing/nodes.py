"""Builders of trees that do at once what needs no x, and keep conditions where proofs see them."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sampler.expr import tree
from sampler.expr.code import literal
from sampler.expr.constant_folding import number
from sampler.expr.log_form import factored_line
from sampler.expr.tree import INF, ONE, ZERO, Add, Compare, Div, Mul, Neg, Node, Num, Var, Where
from sampler.parsing.values import negation

MINUS_INF, UNDEFINED = -INF, tree.call("sqrt", -1)
# A float with more digits may be the rounding of a fraction, or of a fraction of pi.
_SHORT_DECIMAL, _LARGEST_DENOMINATOR, _LARGEST_SHARE_OF_PI = 15, 1000, 12
_MOST_TESTS = 30
_names = count()


@dataclass(frozen=True, slots=True)
class Column(Var):
    """Stands for each entry of an array in turn: numbers, or trees in x."""

    values: NDArray[Any] = field(compare=False, repr=False)


def column(values: NDArray[Any]) -> Column:
    return Column(f"#{next(_names)}", values)


@lru_cache(maxsize=256)
def constant(value: float) -> Node:
    """The number that was meant by a float: 0.1 is one tenth, and 1/3 a third."""
    if math.isnan(value):
        return UNDEFINED
    if value < 0:
        return Neg(constant(-value))
    if len(repr(value)) > _SHORT_DECIMAL and 1e-3 < value < 1e3:
        if value == math.e:
            return tree.E
        for unit, most in ((1, _LARGEST_DENOMINATOR), (math.pi, _LARGEST_SHARE_OF_PI)):
            multiples = np.arange(1, most + 1)
            tops = np.rint(value / unit * multiples)
            if (exact := tops * unit / multiples == value).any():
                share = number(Fraction(int(tops[first := exact.argmax()]), int(first + 1)))
                return share if unit == 1 else multiply(share, tree.PI)
    return literal(value)


def value_of(node: Node) -> Fraction | None:
    """The value of a plain number, with or without a sign."""
    if type(node) is Neg and type(node.operand) is Num:
        return -node.operand.value
    return node.value if type(node) is Num else None


def negate(node: Node) -> Node:
    return node.operand if isinstance(node, Neg) else node if value_of(node) == 0 else Neg(node)


def add(left: Node, right: Node) -> Node:
    if value_of(left) == 0 or value_of(right) == 0:
        return right if value_of(left) == 0 else left
    return left + right


def subtract(left: Node, right: Node) -> Node:
    return add(left, negate(right))


def multiply(left: Node, right: Node) -> Node:
    for factor, other in ((left, right), (right, left)):
        if (known := value_of(factor)) in (0, 1, -1):
            return other if known == 1 else negate(other) if known else ZERO
    return left * right


def divide(top: Node, bottom: Node) -> Node:
    return top if value_of(bottom) == 1 else Div(top, bottom)


def sharp_root(node: Node) -> Node:
    """A line such as 1 - (x + 1)/2, which has a sum inside a sum, as a multiple of x - root."""
    is_short = isinstance(node, Add) and len(node.terms) == 2
    is_nested = is_short and sum(isinstance(part, Add) for part in islice(tree.walk(node), 12)) > 1
    return (is_nested and factored_line(node)) or node


def power(base: Node, exponent: Node) -> Node:
    if base == tree.E:
        return exp(exponent)
    known = value_of(exponent)
    return ONE if known == 0 else base if known == 1 else sharp_root(base) ** exponent


def truth(node: Node) -> Node:
    """The condition that the node is not 0; ONE or ZERO if that is plain."""
    if (known := value_of(node)) is not None:
        return ONE if known else ZERO
    return node if tree.is_condition(node) else Compare("!=", node, ZERO)


def opposite(node: Node) -> Node:
    test = truth(node)
    return ONE if test == ZERO else ZERO if test == ONE else negation(test)


def conjuncts(test: Node) -> list[Node]:
    """The conditions that "and" joins."""
    is_joined = isinstance(test, Mul) and tree.is_condition(test)
    return [part for child in test.children for part in conjuncts(child)] if is_joined else [test]


def all_of(*nodes: Node) -> Node:
    parts = dict.fromkeys(part for node in nodes for part in conjuncts(truth(node)))
    tests = [test for test in parts if test != ONE]
    return ZERO if ZERO in parts else tree.product_of(_merged(tests))


def _merged(tests: list[Node]) -> list[Node]:
    """Many inequalities as one on their least margin, since proofs nest one test in another."""
    if len(tests) <= _MOST_TESTS:
        return tests
    margins: dict[tree.Relation, list[Node]] = {">": [], ">=": []}
    others = []
    for test in tests:
        if isinstance(test, Compare) and test.relation[0] in "<>":
            less, more = test.children if "<" in test.relation else test.children[::-1]
            margins[">=" if "=" in test.relation else ">"].append(subtract(more, less))
        else:
            others.append(test)
    least = {
        kind: u[0] if len(u) == 1 else tree.call("min", *u) for kind, u in margins.items() if u
    }
    return [*others, *(Compare(kind, margin, ZERO) for kind, margin in least.items())]


def any_of(*nodes: Node) -> Node:
    return opposite(all_of(*map(opposite, nodes)))


def select(condition: Node, then: Node, otherwise: Node) -> Node:
    """A choice, with a branch that means "no density here" put last, where ranges look for it."""
    test = truth(condition)
    if isinstance(test, Num) or then == otherwise:
        return otherwise if test == ZERO else then
    if then in (ZERO, MINUS_INF) and otherwise != MINUS_INF:
        test, then, otherwise = opposite(test), otherwise, then
    if isinstance(then, Where) and then.otherwise == otherwise:
        test, then = all_of(test, then.condition), then.then
    return test if (then, otherwise) == (ONE, ZERO) else Where(test, then, otherwise)


def finite_part(node: Node) -> tuple[list[Node], Node]:
    """The conditions without which a log density is -inf, and what it is when they hold."""
    match node:
        case Where(condition, then, otherwise) if otherwise == MINUS_INF:
            tests, rest = finite_part(then)
            return [condition, *tests], rest
        case Add(terms):
            parts = list(map(finite_part, terms))
            if tests := [test for own, _ in parts for test in own]:
                return tests, Add(tuple(rest for _, rest in parts))
        case Mul((Num(weight) as scale, other)) | Mul((other, Num(weight) as scale)) if weight:
            tests, rest = finite_part(other)
            return tests, scale * rest if tests else node
    return [], node


def exp(node: Node) -> Node:
    tests, rest = finite_part(node)
    if rest in (MINUS_INF, ZERO):
        return select(all_of(*tests), ONE if rest == ZERO else ZERO, ZERO)
    return select(all_of(*tests), tree.call("exp", rest), ZERO)


def log(node: Node) -> Node:
    match node:
        case tree.Call("exp", (exponent,)):
            return exponent
        case Where(condition, then, otherwise) if otherwise == ZERO:
            return select(condition, log(then), MINUS_INF)
        case Num(0 | 1):
            return ZERO if node.value else MINUS_INF
    return tree.call("log", sharp_root(node))


def reaches(node: Node, infinity: Node) -> Node:
    """The condition that the node is this infinity, other than by overflow or at a pole."""
    match node:
        case Neg(operand):
            return reaches(operand, negate(infinity))
        case Add(terms):
            return any_of(*(reaches(term, infinity) for term in terms))
        case Where(condition, then, otherwise):
            return select(condition, reaches(then, infinity), reaches(otherwise, infinity))
    return ONE if node == infinity else ZERO


def compare(relation: tree.Relation, left: Node, right: Node) -> Node:
    holds = tree.RELATIONS[relation]
    if left is right:
        return ONE if holds(0, 0) else ZERO
    for side, end, other in ((1, right, left), (-1, left, right)):
        if end in (INF, MINUS_INF):
            apart = holds(0, side if end == INF else -side)
            return select(
                reaches(other, end), *(ONE if is_so else ZERO for is_so in (holds(0, 0), apart))
            )
    if (first := value_of(left)) is not None and (second := value_of(right)) is not None:
        return ONE if holds(first, second) else ZERO
    return Compare(relation, left, right)
