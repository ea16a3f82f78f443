"""Conditions, `floor` and `mod` rewritten so that floats decide them exactly at whole numbers.

In floats, 55/100 - 0.5 is more than 0.05. Written as (55 - 50)/100, it is made of whole numbers,
which floats hold exactly, and of one division, which is correctly rounded.
"""

from fractions import Fraction
from typing import NamedTuple

from sampler.formula.exact import exact, number, tidy
from sampler.formula.tree import (
    INF,
    ONE,
    Add,
    Call,
    Compare,
    Div,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Var,
    Where,
    as_node,
    call,
    guards,
    is_condition,
    rewrite,
    walk,
)

# Sums and products of whole numbers are exact in floats up to here, with room for partial sums.
EXACT_UP_TO = 2.0**48
_STEPS = ("floor", "ceil", "sign")
# Denominators multiply, so a longer argument is left to high precision.
_LONGEST = 100


class WholeForm(NamedTuple):
    """`tree` is the same at whole numbers. Its steps are exact where `size` < EXACT_UP_TO.

    `size` is None if they always are, and infinite if one has an irrational argument.
    """

    tree: Node
    size: Node | None


class _Ratio(NamedTuple):
    """Two trees whose values are whole numbers."""

    top: Node
    bottom: Node

    @property
    def tree(self) -> Node:
        return tidy(self.top / self.bottom)


def whole_form(tree: Node) -> WholeForm:
    sizes: dict[Node, None] = {}

    def ratios(*parts: Node) -> list[_Ratio]:
        """One for each part, or none at all if a part is no ratio of whole numbers."""
        short = all(sum(1 for _ in walk(part)) < _LONGEST for part in parts)
        found = [ratio for part in parts if short and (ratio := _ratio(part))]
        if len(found) < len(parts):
            sizes[INF] = None
            return []
        for ratio, other in zip(found, found[::-1], strict=True):
            sizes.update(dict.fromkeys(walk(ratio.top * other.bottom)))
        return found

    def step(node: Node) -> Node:
        match node:
            case Compare(_, left, right) if _is_plain(left) and _is_plain(right):
                return node
            case Call("floor" | "ceil", (u,)) if (ratio := _ratio(u)) and ratio.bottom == ONE:
                return u
            case Compare("==", left, right) if left == right:
                return Compare("==", ONE, ONE)
            case Call("mod", args) if pair := ratios(*args):
                (a, b), (c, d) = pair
                return _Ratio(call("mod", a * d, c * b), b * d).tree
            case Compare() | Call("floor" | "ceil" | "sign") if found := ratios(*node.children):
                return node.with_children(tuple(ratio.tree for ratio in found))
            case Pow(Neg() as base, power) if exact(power) is None and (found := ratios(power)):
                return Pow(base, found[0].tree)
            case Where(test, then, otherwise) if not is_condition(test) and (found := ratios(test)):
                return Where(found[0].tree, then, otherwise)
        return node

    rewritten = rewrite(tree, step)
    if not sizes or INF in sizes:
        return WholeForm(rewritten, INF if sizes else None)
    return WholeForm(rewritten, call("max", ONE, *(call("abs", size) for size in sizes)))


def _is_plain(node: Node) -> bool:
    """Whether it is x, infinite, or a number that rounding does not move past a whole one."""
    if (value := exact(node)) is None:
        return isinstance(node, Var) or node in (INF, Neg(INF))
    return value.denominator == 1 or not float(value).is_integer()


def _ratio(node: Node) -> _Ratio | None:
    if is_condition(node) or isinstance(node, Var):
        return _Ratio(node, ONE)
    if isinstance(node, Call) and node.name in _STEPS:
        return _Ratio(node, ONE)
    if isinstance(node, Num):
        return _Ratio(*map(as_node, node.value.as_integer_ratio()))
    parts = [part for child in node.children if (part := _ratio(child))]
    if not parts or len(parts) < len(node.children) or guards(node):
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
        case Pow() if (power := exact(others[0].tree)) is not None and power.denominator == 1:
            top, bottom = (part ** abs(power) for part in parts[0][:: -1 if power < 0 else 1])
        case Call("abs"):
            top, bottom = call("abs", top), bottom if exact(bottom) else call("abs", bottom)
        case Call("mod") if bottom == others[0].bottom == ONE:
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
