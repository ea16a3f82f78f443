"""Sums and products over arrays of data, kept short by sufficient statistics where there are any.

The statistics are taken in floats, as the traced function itself would take them. A normal
likelihood of 10,000 values is then one square, and a Poisson one two terms.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sampler.arrays import Bools, Floats, Indices
from sampler.expr import tree
from sampler.expr.evaluation import FloatProgram
from sampler.expr.tree import ONE, ZERO, Add, Call, Compare, Div, Mul, Neg, Node, Num, Pow, Where
from sampler.numerics.log_float import LogFloat
from sampler.tracing import nodes
from sampler.tracing.nodes import MINUS_INF, Column, constant

# A sum of trees in x, each times a number for each row.
Linear = dict[Node, Floats]

_MOST_SEPARATE_TERMS, _FAR_FROM_ZERO = 12, 1e4


def columns_of(node: Node) -> list[Column]:
    return list(dict.fromkeys(part for part in tree.walk(node) if isinstance(part, Column)))


def _is_data(node: Node) -> bool:
    """Whether it is a number in each row."""
    used = tree.variables(node)
    return all(isinstance(part, Column) and part.values.dtype != object for part in used)


class Rows:
    """Some of the entries of an array of this shape, to which every column is broadcast."""

    def __init__(self, shape: tuple[int, ...], taken: Indices | None = None) -> None:
        self._shape = shape
        self._taken = np.arange(math.prod(shape)) if taken is None else taken
        self.ones = np.ones(len(self._taken))

    def _only(self, kept: Bools) -> "Rows":
        return Rows(self._shape, self._taken[kept])

    def _entries(self, column: Column) -> NDArray[Any]:
        return np.broadcast_to(column.values, self._shape).ravel()[self._taken]

    def _numbers(self, node: Node) -> Floats:
        if isinstance(node, Column):
            return self._entries(node)
        columns = columns_of(node)
        values = FloatProgram(node, columns).run(*(LogFloat(self._entries(c)) for c in columns))
        return values.value * self.ones

    def each(self, template: Node) -> list[Node]:
        """The tree of each row."""
        return list(self._written(template)) if len(self._taken) else []

    def _written(self, node: Node) -> Iterator[Node] | list[Node]:
        if not columns_of(node):
            return [node] * len(self._taken)
        if _is_data(node):
            distinct, back = np.unique(self._numbers(node), return_inverse=True)
            return map(list(map(constant, distinct.tolist())).__getitem__, back.tolist())
        if isinstance(node, Column):
            return iter(self._entries(node))
        return map(_builder(node), *map(self._written, node.children))

    def _distinct(self, template: Node, weights: Floats) -> Iterator[tuple[Node, float]]:
        gathered: Counter[Node] = Counter()
        for row, weight in zip(self.each(template), weights.tolist(), strict=True):
            gathered[row] += weight
        return iter(gathered.items())

    def total(self, node: Node, weights: Floats) -> Node:
        """The sum over the rows, each times its weight."""
        if not (kept := weights != 0).all() or not len(kept):
            return self._only(kept).total(node, weights[kept]) if kept.any() else ZERO
        if (linear := self._linear(node)) is not None:
            return _combined({term: weights @ sizes for term, sizes in linear.items()})
        match node:
            case Add(terms):
                return _sum(self.total(term, weights) for term in terms)
            case Neg(operand):
                return self.total(operand, -weights)
            case Where(condition, then, otherwise) if _is_data(condition):
                holds = self._numbers(condition) != 0
                return _sum(
                    (self.total(then, weights * holds), self.total(otherwise, weights * ~holds))
                )
            case Where(condition, then, otherwise) if not columns_of(condition):
                return nodes.select(condition, *(self.total(u, weights) for u in (then, otherwise)))
            case Where(condition, then, otherwise) if otherwise == MINUS_INF and weights.min() > 0:
                return nodes.select(self.all_hold(condition), self.total(then, weights), otherwise)
            case Pow(Div(top, bottom), Num(2)) if not columns_of(bottom):
                # Dividing the data would round away the last digits of such as timestamps.
                return nodes.divide(self.total(top**2, weights), bottom**2)
            case Pow(base, Num(2)) | Mul((base, _)) if (
                _is_square(node) and np.ptp(np.sign(weights)) == 0
            ):
                if (linear := self._linear(base)) is not None:
                    return _squares(linear, weights)
        if isinstance(node, Mul | Div) and (scaled := self._total_of_product(node, weights)):
            return scaled
        if tree.is_call(node, "log") and (split := self._split_log(node.args[0])):
            return self.total(split, weights)
        return _sum(nodes.multiply(constant(w), row) for row, w in self._distinct(node, weights))

    def _total_of_product(self, node: Mul | Div, weights: Floats) -> Node | None:
        """Factors of data join the weights, and those without data come out of the sum."""
        shared: Node = ONE
        inner: list[Node] = []
        for factor, is_divisor in _factors(node):
            if _is_data(factor):
                weights = weights * self._numbers(factor) ** (-1.0 if is_divisor else 1.0)
            elif not columns_of(factor):
                shared = (nodes.divide if is_divisor else nodes.multiply)(shared, factor)
            else:
                inner.append(1 / factor if is_divisor else factor)
        if len(inner) == sum(factor != ONE for factor, _ in _factors(node)):
            return None
        return nodes.multiply(shared, self.total(tree.product_of(inner), weights))

    def _split_log(self, node: Node) -> Node | None:
        """The logarithm of a product or a power as a sum, if that needs no sign to be known."""
        if isinstance(node, Pow) and self._is_positive(node.base):
            return node.exponent * nodes.log(node.base)
        if not isinstance(node, Mul | Div):
            return None
        logs, rest = [], list[tuple[Node, bool]]()
        for factor, is_divisor in _factors(node):
            if self._is_positive(factor):
                logs.append(nodes.negate(nodes.log(factor)) if is_divisor else nodes.log(factor))
            else:
                rest.append((factor, is_divisor))
        if len(rest) == 1 and rest[0][1]:
            return _sum((*logs, -nodes.log(rest[0][0])))
        left = tree.product_of(
            [1 / factor if is_divisor else factor for factor, is_divisor in rest]
        )
        return _sum((*logs, nodes.log(left))) if set(logs) - {ZERO} else None

    def _is_positive(self, node: Node) -> bool:
        return tree.is_call(node, "exp") or (_is_data(node) and bool(self._numbers(node).min() > 0))

    def _linear(self, node: Node) -> Linear | None:
        """The node as a few trees in x with data for their coefficients, if it is plainly that."""
        if _is_data(node):
            return {ONE: self._numbers(node)}
        if not columns_of(node):
            return {node: self.ones}
        match node:
            case Neg(operand):
                return (inner := self._linear(operand)) and {u: -c for u, c in inner.items()}
            case Div(top, bottom) if (under := self._linear(bottom)) and len(under) == 1:
                ((divisor, size),), over = under.items(), self._linear(top)
                return over and {nodes.divide(u, divisor): c / size for u, c in over.items()}
            case Add() | Mul() if not _is_square(node):
                parts = [part for child in node.children if (part := self._linear(child))]
                if len(parts) == len(node.children):
                    return _added(parts) if isinstance(node, Add) else _multiplied(parts)
            case Call("exp", (exponent,)) if inner := self._linear(exponent):
                # In exp(x + d), but not in exp(x d), the data are a factor.
                factor = np.exp(inner.pop(ONE, 0 * self.ones))
                is_ordinary = 1e-100 < factor.min() <= factor.max() < 1e100
                if is_ordinary and not any(map(np.ptp, inner.values())):
                    return {nodes.exp(_combined({u: c[0] for u, c in inner.items()})): factor}
        return None

    def product(self, node: Node) -> Node:
        if not columns_of(node):
            is_test = tree.is_condition(node) and len(self.ones)
            return node if is_test else nodes.power(node, constant(float(len(self.ones))))
        if tree.is_condition(node):
            return self.all_hold(node)
        match node:
            case Mul(factors):
                return reduce(nodes.multiply, map(self.product, factors))
            case Div(top, bottom):
                return nodes.divide(self.product(top), self.product(bottom))
            case Where(condition, then, otherwise) if otherwise == ZERO:
                return nodes.select(self.all_hold(condition), self.product(then), ZERO)
            case Where(condition, then, otherwise) if _is_data(condition):
                holds = self._numbers(condition) != 0
                sides = (holds, then), (~holds, otherwise)
                return tree.product_of([self._only(m).product(u) for m, u in sides if m.any()])
            case Pow(base, exponent) if not columns_of(base) and self._is_whole(exponent):
                return nodes.power(base, self.total(exponent, self.ones))
        if self._is_positive(node.base if isinstance(node, Pow) else node):
            return nodes.exp(self.total(nodes.log(node), self.ones))
        powers = self._distinct(node, self.ones)
        return tree.product_of([nodes.power(row, constant(times)) for row, times in powers])

    def _is_whole(self, node: Node) -> bool:
        return _is_data(node) and not (self._numbers(node) % 1).any()

    def all_hold(self, test: Node) -> Node:
        """The condition that a test holds in every row."""
        if _is_data(test):
            return ONE if self._numbers(test).all() else ZERO
        if isinstance(test, Mul):
            return nodes.all_of(*map(self.all_hold, test.factors))
        if isinstance(test, Compare) and test.relation[0] in "<>":
            gap = self._linear(test.left - test.right)
            if gap and len(gap.keys() - {ONE}) == 1:
                # A line in one term: of the rows with each sign of slope, one is the hardest.
                level, (slope,) = gap.pop(ONE, 0 * self.ones), gap.values()
                margin = level / np.where(slope == 0, 1, np.abs(slope))
                order = np.argsort(-margin if "<" in test.relation else margin, kind="stable")
                firsts = np.unique(np.sign(slope[order]), return_index=True)[1]
                return nodes.all_of(*Rows(self._shape, self._taken[order[firsts]]).each(test))
        return nodes.all_of(*self.each(test))


def _builder(node: Node) -> Callable[..., Node]:
    """What makes the node from its children, dropping the terms that a row's numbers rule out."""
    match node:
        case Add() | Mul():
            join = nodes.add if isinstance(node, Add) else nodes.multiply
            return lambda *parts: reduce(join, parts)
        case Compare(relation):
            return lambda left, right: nodes.compare(relation, left, right)
    simple: dict[type, Callable[..., Node]] = {
        Neg: nodes.negate, Div: nodes.divide, Pow: nodes.power, Where: nodes.select,
    }  # fmt: skip
    return simple.get(type(node)) or (lambda *children: node.with_children(children))


def _is_square(node: Node) -> bool:
    return not isinstance(node, Add) and (
        isinstance(node, Pow) or (len(node.children) == 2 and node.children[0] == node.children[1])
    )


def _factors(node: Node, is_divisor: bool = False) -> Iterator[tuple[Node, bool]]:
    if isinstance(node, Mul | Div):
        for place, child in enumerate(node.children):
            yield from _factors(child, is_divisor != (isinstance(node, Div) and place == 1))
    else:
        yield node, is_divisor


def _sum(terms: Iterator[Node] | tuple[Node, ...]) -> Node:
    flat = (part for term in terms for part in (term.terms if isinstance(term, Add) else (term,)))
    return tree.sum_of([part for part in flat if nodes.value_of(part) != 0])


def _combined(weights: dict[Node, Any]) -> Node:
    return _sum(nodes.multiply(constant(float(weight)), term) for term, weight in weights.items())


def _added(parts: list[Linear]) -> Linear | None:
    total: Linear = {}
    for part in parts:
        for term, sizes in part.items():
            total[term] = total.get(term, 0) + sizes
    return total if len(total) <= _MOST_SEPARATE_TERMS else None


def _multiplied(parts: list[Linear]) -> Linear | None:
    """A product of two sums is left alone, since its terms could cancel."""
    if sum(len(part) > 1 for part in parts) > 1:
        return None

    def times(left: Linear, right: Linear) -> Linear:
        pairs = ((u, v) for u in left for v in right)
        return {nodes.multiply(u, v): left[u] * right[v] for u, v in pairs}

    return reduce(times, parts)


def _squares(linear: Linear, weights: Floats) -> Node:
    """Σ w (Σ c u)² as a few squares, by Gram and Schmidt's process, so that nothing cancels."""
    left = dict(sorted(linear.items(), key=lambda pair: pair[0] == ONE))
    squares = []
    while left:
        sizes = left.pop(first := next(iter(left)))
        if not (norm := float(weights @ sizes**2)):
            continue
        line: list[Node] = [first]
        for term, other in left.items():
            share, left[term] = _projected(other, sizes, weights / norm)
            line.append(nodes.multiply(share, term))
        square = ONE if first == ONE else _sum(tuple(line)) ** 2
        squares.append(nodes.multiply(constant(norm), square))
    return _sum(tuple(squares))


def _projected(column: Floats, onto: Floats, weights: Floats) -> tuple[Node, Floats]:
    """How many times `onto` the column holds, and what is left of it."""
    share = float(weights @ (onto * column))
    rest = column - share * onto
    if abs(share) * np.abs(onto).max() < _FAR_FROM_ZERO * np.abs(rest).max() or not math.isfinite(
        share
    ):
        return constant(share), rest
    # The data lie so close together that the rounding of their mean matters.
    more = float(weights @ (onto * rest))
    return tree.as_node(Fraction(share) + Fraction(more)) if more else constant(
        share
    ), rest - more * onto
