"""Conditions, `floor` and `mod` rewritten so that floats decide them exactly at whole numbers.

In floats, 55/100 - 0.5 is more than 0.05. Written as (55 - 50)/100, it is made of whole numbers,
which floats hold exactly, and of one division, which is correctly rounded.
"""

from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from sampler.expr import tree
from sampler.expr.constant_folding import exact, integer, number, tidy
from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import Add, Call, Compare, Div, Mul, Neg, Node, Num, Pow, Var, Where, call

# Sums and products of whole numbers are exact in floats up to here, with room for partial sums.
EXACT_UP_TO = 2.0**48
# A lower power magnifies a rounding error at 0 much as a step does: (1e-16)^0.1 is 0.03.
_STEEP_ROOT = Fraction(1, 2)
# Denominators multiply, so a longer argument is left to high precision.
_LONGEST = 100


class WholeForm(NamedTuple):
    """`tree` is the same function at whole numbers.

    Floats get its `exact_steps` right at each x where `size` is None or below EXACT_UP_TO. Any
    other step has an irrational or very long argument.
    """

    tree: Node
    size: Node | None = None
    exact_steps: frozenset[Node] = frozenset()
    has_inexact_step: bool = False


class _Ratio(NamedTuple):
    """Two trees whose values are whole numbers."""

    top: Node
    bottom: Node

    @property
    def tree(self) -> Node:
        return tidy(self.top / self.bottom)


def whole_form(root: Node) -> WholeForm:
    clearing = _Clearing()
    cleared, sizes = tree.rewrite(root, clearing), [call("abs", size) for size in clearing.sizes]
    size = call("max", tree.ONE, *sizes) if sizes else None
    return WholeForm(cleared, size, frozenset(clearing.exact), bool(clearing.inexact))


class _Clearing:
    """A rule for `rewrite` that clears the denominators in each step, and notes which it could."""

    def __init__(self) -> None:
        self.sizes: dict[Node, None] = {}
        self.exact: set[Node] = set()
        self.inexact: set[Node] = set()

    def __call__(self, node: Node) -> Node:
        match node:
            case Compare("==", left, right) if left == right:
                return Compare("==", tree.ONE, tree.ONE)
            case Compare(_, left, right) if _is_plain(left) and _is_plain(right):
                self.exact.update([node] if node.relation in ("==", "!=") else [])
            case Call(name, (u,)) if FUNCTIONS[name].rounds and _is_whole(u):
                return u
            case Call("mod") if pair := self._ratios(node):
                (a, b), (c, d) = pair
                modulus = tidy(c * b)
                top = _reduced(tidy(a * d), modulus)
                return _Ratio(self._noted(call("mod", top, modulus), top, modulus), b * d).tree
            case _ if (isinstance(node, Compare) or _is_step(node)) and (
                found := self._ratios(node)
            ):
                crossed = (a.top * b.bottom for a, b in zip(found, found[::-1], strict=True))
                return self._noted(node.with_children(tuple(one.tree for one in found)), *crossed)
            case Pow(Neg() as base, power) if exact(power) is None:
                return Pow(base, self._cleared(power))
            case Where(test, then, otherwise) if not tree.is_condition(test):
                return Where(self._cleared(test), then, otherwise)
            case Pow(base, power) if _is_steep_root(base, exact(power)):
                self.inexact.add(node)
            case Call(name, (base,)) if _is_steep_root(base, FUNCTIONS[name].power):
                self.inexact.add(node)
        return node

    def _ratios(self, step: Node) -> list[_Ratio]:
        """One for each argument, or none at all if one is no ratio of whole numbers."""
        parts = list(islice(tree.walk(step), _LONGEST))
        is_rational = len(parts) < _LONGEST and self.inexact.isdisjoint(parts[1:])
        found = [ratio for part in step.children if is_rational and (ratio := _ratio(part))]
        if len(found) < len(step.children):
            self.inexact.add(step)
            return []
        return found

    def _cleared(self, value: Node) -> Node:
        """A value that must come out whole, or 0, wherever it truly is."""
        found = self._ratios(Neg(value))
        self.sizes.update(dict.fromkeys(tree.walk(found[0].top) if found else ()))
        return found[0].tree if found else value

    def _noted(self, step: Node, *whole_numbers: Node) -> Node:
        self.exact.add(step)
        for number_tree in whole_numbers:
            self.sizes.update(dict.fromkeys(tree.walk(tidy(number_tree))))
        return step


def _reduced(polynomial: Node, modulus: Node) -> Node:
    """x^3 as mod(x, 5)^3, which leaves the same remainder and stays small."""
    parts = list(tree.walk(polynomial))
    is_polynomial = all(isinstance(part, Add | Mul | Neg | Pow | Num | Var) for part in parts)
    may_grow = parts.count(tree.X) + any(isinstance(part, Pow) for part in parts) > 1
    if exact(modulus) and is_polynomial and may_grow:
        return tree.substitute(polynomial, tree.X, call("mod", tree.X, modulus))
    return polynomial


def _is_steep_root(base: Node, power: Fraction | None) -> bool:
    """Whether it is a low power of something in which terms may cancel."""
    is_low = 0 < (power or 0) < _STEEP_ROOT
    return is_low and any(isinstance(part, Add | Call) for part in tree.walk(base))


def _is_step(node: Node) -> bool:
    return isinstance(node, Call) and FUNCTIONS[node.name].whole_valued


def _is_whole(node: Node) -> bool:
    return (ratio := _ratio(node)) is not None and ratio.bottom == tree.ONE


def _is_plain(node: Node) -> bool:
    """Whether it is x, infinite, or a number that rounding does not move past a whole one."""
    if (value := exact(node)) is None:
        return isinstance(node, Var) or node in (tree.INF, Neg(tree.INF))
    return value.denominator == 1 or not float(value).is_integer()


def _ratio(node: Node) -> _Ratio | None:
    if tree.is_condition(node) or _is_step(node) or isinstance(node, Var):
        return _Ratio(node, tree.ONE)
    if isinstance(node, Num):
        return _Ratio(*map(tree.as_node, node.value.as_integer_ratio()))
    parts = [part for child in node.children if (part := _ratio(child))]
    if not parts or len(parts) < len(node.children) or tree.guards(node):
        return None
    (top, bottom), *others = parts
    match node:
        case Neg():
            top = -top
        case Add():
            for other in others:
                top, bottom = _sum(_Ratio(top, bottom), other)
        case Mul():
            top, bottom = (Mul(column) for column in zip(*parts, strict=True))
        case Div():
            top, bottom = top * others[0].bottom, bottom * others[0].top
        case Pow() if (power := integer(others[0].tree)) is not None:
            top, bottom = (part ** abs(power) for part in parts[0][:: -1 if power < 0 else 1])
        case Call("abs"):
            top, bottom = call("abs", top), bottom if exact(bottom) else call("abs", bottom)
        case Call("mod") if bottom == others[0].bottom == tree.ONE:
            top = node
        case _:
            return None
    top, bottom = tidy(top), tidy(bottom)
    return _Ratio(tidy(-top), bottom.operand) if isinstance(bottom, Neg) else _Ratio(top, bottom)


def _sum(first: _Ratio, second: _Ratio) -> _Ratio:
    left, right = first.bottom, second.bottom
    if (a := exact(left)) and (b := exact(right)):
        left, right = (number(Fraction(part)) for part in (a / b).as_integer_ratio())
    return _Ratio(first.top * right + second.top * left, tidy(first.bottom * right))
