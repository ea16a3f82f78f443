"""`curve(0: 0, 0.5: 2, 3: 1)`: straight lines through some points, and 0 outside them."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from sampler.expr import tree
from sampler.expr.constant_folding import tidy, value_of
from sampler.expr.latex import to_latex
from sampler.expr.tree import ZERO, Call, Compare, Mul, Neg, Node, X
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.limits import MAX_POINTS, check_limit
from sampler.parsing.unparse import unparse
from sampler.parsing.values import bisected, read_decimal

Point = tuple[Node, Node]

# A typeset curve with more points shows its first two and its last.
_MOST_SHOWN = 4
_DECIMALS = re.compile(r"(-?)([0-9]{1,20}(?:\.[0-9]{1,20})?)")
_POINT = f"{_DECIMALS.pattern}: ?{_DECIMALS.pattern}"
_PLAIN = re.compile(rf"curve\({_POINT}(?:, ?{_POINT}){{1,{MAX_POINTS}}}\)")


def plain_curve(text: str) -> Node | None:
    """A curve as `curve_text` writes it. A drag makes many, so they need not pass the grammar."""
    if not _PLAIN.fullmatch(text):
        return None
    numbers = [(sign, read_decimal(digits)) for sign, digits in _DECIMALS.findall(text)]
    return Call("curve", (X, *(Neg(size) if sign else size for sign, size in numbers)))


def paired(entries: Sequence[Node]) -> list[Point]:
    return list(zip(entries[::2], entries[1::2], strict=True))


def curve_points(entries: Sequence[Node]) -> list[Point]:
    """The points of `curve(...)`, from each x followed by its height."""
    points = paired(entries)
    if len(points) < 2:
        raise Refusal("curve_short")
    check_limit("too_many_points", len(points))
    for entry in entries:
        if not (tree.is_constant(entry) and math.isfinite(value_of(entry))):
            raise Refusal("curve_number", value=unparse(entry)[:30])
    for (before, _), (after, _) in pairwise(points):
        if not value_of(before) < value_of(after):
            raise Refusal("curve_order", before=unparse(before)[:30], after=unparse(after)[:30])
    return points


def curve_tree(x: Node, points: Sequence[Point]) -> Node:
    lines = [_line(x, *pair) for pair in pairwise(points)]
    cuts = [Compare("<", x, corner) for corner, _ in points[1:-1]]
    ends = Compare("<=", points[0][0], x), Compare("<=", x, points[-1][0])
    return Mul((bisected(lines, cuts), *ends))


def _line(x: Node, left: Point, right: Point) -> Node:
    """It is measured from its lower end, so that rounding cannot take it below 0 there."""
    (x0, y0), (x1, y1) = left, right
    if y0 == y1:
        return y0
    rises = value_of(y0) < value_of(y1)
    low, high, distance = (y0, y1, x - x0) if rises else (y1, y0, x1 - x)
    climb = tidy((high - low) / (x1 - x0) * distance)
    return climb if low == ZERO else low + climb


def curve_latex(entries: Sequence[Node]) -> str:
    points = paired(entries)
    is_long = len(points) > _MOST_SHOWN
    shown = [
        rf"{to_latex(x)}{{:}}\,{to_latex(y)}"
        for x, y in ([*points[:2], points[-1]] if is_long else points)
    ]
    if is_long:
        shown.insert(2, r"\ldots")
    return r"\operatorname{curve}(" + r",\ ".join(shown) + ")"
