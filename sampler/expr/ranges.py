"""The range outside which a formula is 0, as far as its conditions say so."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from sampler.expr import tree
from sampler.expr.constant_folding import tidy, value_of
from sampler.expr.tree import INF, ZERO, Add, Call, Compare, Div, Mul, Neg, Node, Pow, Where, X


@dataclass(frozen=True)
class Range:
    """A closed range; it is empty if `lo` is above `hi`."""

    lo: Node
    hi: Node

    @property
    def floats(self) -> tuple[float, float]:
        return value_of(self.lo), value_of(self.hi)

    @property
    def condition(self) -> Node:
        return Mul((Compare("<=", self.lo, X), Compare("<=", X, self.hi)))


LINE, EMPTY = Range(-INF, INF), Range(INF, -INF)


def _common(ranges: Iterable[Range]) -> Range:
    listed = [one for one in ranges if one is not LINE]
    if not listed:
        return LINE
    lo, hi = [one.lo for one in listed], [one.hi for one in listed]
    return Range(max(lo, key=value_of), min(hi, key=value_of))


def _hull(ranges: Iterable[Range]) -> Range:
    listed = [EMPTY]
    for one in ranges:
        if one is LINE:
            return LINE
        listed.append(one)
    lo, hi = [one.lo for one in listed], [one.hi for one in listed]
    return Range(min(lo, key=value_of), max(hi, key=value_of))


def reach(node: Node) -> Range:
    """A range outside which the tree is 0, or is the logarithm of 0."""
    return _common((_nonzero(node), _finite(node)))


def _nonzero(node: Node) -> Range:
    match node:
        case Compare():
            return _solutions(node)
        case Mul(factors):
            return _common(map(_nonzero, factors))
        case Add(parts) | Call("max", parts):
            return _hull(map(_nonzero, parts))
        case Neg(inside) | Div(inside, _) | Call("sqrt", (inside,)):
            return _nonzero(inside)
        case Pow(base, exponent) if tree.is_constant(exponent) and value_of(exponent) > 0:
            return _nonzero(base)
        case Where(condition, then, otherwise):
            return _hull((_common(map(_nonzero, (condition, then))), _nonzero(otherwise)))
        case Call("exp", (exponent,)):
            return _finite(exponent)
    return EMPTY if node == ZERO else LINE


def _finite(node: Node) -> Range:
    if isinstance(node, Add):
        return _common(map(_finite, node.terms))
    return _nonzero(node.args[0]) if tree.is_call(node, "log") else LINE


def _solutions(condition: Compare) -> Range:
    """Where a condition such as `(x - 1)/2 < 3` holds; the whole line if it is not that simple."""
    side, bound, is_upper = condition.left, condition.right, "<" in condition.relation
    if tree.is_constant(side):
        side, bound, is_upper = bound, side, not is_upper
    if condition.relation == "!=" or not tree.is_constant(bound):
        return LINE
    if condition.relation == "==":
        return _preimage(side, bound, bound)
    return _preimage(side, None, bound) if is_upper else _preimage(side, bound, None)


def _preimage(side: Node, lo: Node | None, hi: Node | None) -> Range:
    """The x for which `side` lies between the bounds; None is no bound."""
    if side == X:
        found = Range(tidy(lo) if lo else -INF, tidy(hi) if hi else INF)
        return LINE if any(map(math.isnan, found.floats)) else found
    varying = [part for part in side.children if not tree.is_constant(part)]
    if len(varying) != 1:
        return LINE
    (inner,), others = varying, tuple(filter(tree.is_constant, side.children))
    match side:
        case Call("abs") if lo is None and hi is not None:
            return _preimage(inner, -hi, hi)
        case Add():
            return _preimage(inner, lo and lo - Add(others), hi and hi - Add(others))
        case Neg():
            return _preimage(inner, hi and -hi, lo and -lo)
        case Mul() if 0 < value_of(scale := tidy(Mul(others))) < math.inf:
            return _preimage(inner, lo and lo / scale, hi and hi / scale)
        case Div(top, scale) if top is inner and 0 < value_of(scale) < math.inf:
            return _preimage(inner, lo and lo * scale, hi and hi * scale)
    return LINE


def without_bounds(root: Node, ends: Range) -> Node:
    """The tree without the bounds on x that hold throughout `ends`."""
    lo, hi = ends.floats

    def holds(condition: Compare) -> bool:
        if condition.relation == "==":
            return False
        found = _solutions(condition)
        return found is not LINE and found.floats[0] <= lo and hi <= found.floats[1]

    def trimmed(node: Node) -> Node:
        if not isinstance(node, Mul):
            return node
        bounds = [factor for factor in node.factors if isinstance(factor, Compare)]
        others = [factor for factor in node.factors if not isinstance(factor, Compare)]
        return tree.product_of(others) if all(map(holds, bounds)) else node

    return tree.rewrite(root, trimmed)
