"""What a part of the grammar can stand for before it is known to be a number."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import TypeAlias

from sampler.expr import tree
from sampler.expr.constant_folding import integer, value_of
from sampler.expr.ranges import reach
from sampler.expr.tree import Call, Compare, Mul, Node, Num, Pow, Relation, Var, Where, call
from sampler.parsing.ambiguity import Choices, Refusal, Span
from sampler.parsing.limits import Budget, SizeMeter, check_limit
from sampler.parsing.source import CLOSING, OPENING
from sampler.parsing.vectors import PlainList

# The variable where the text leaves it out, as in `normal(0,1)` or `2x on [0,1]`.
IMPLIED = Var("")

_OPPOSITES: dict[Relation, Relation] = {
    "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==",
}  # fmt: skip
_ENCLOSING = {"‹": "abs", "⌊": "floor", "⌈": "ceil"}
# Each piece nests all that follow it, so many pieces are bisected, or taken in runs of this length.
_RUN = 10
# Past this a power of ten stays a power, so that `1e999999999` is never written out.
_LARGEST_EXPONENT = 3000


@dataclass(frozen=True)
class Group:
    """Brackets with their items. `tight` is set if a comma stands between two whole numbers."""

    opener: str
    closer: str
    items: tuple[Value, ...]
    span: Span
    spaced: bool = False
    tight: bool = False


@dataclass(frozen=True)
class Keyword:
    name: str
    value: Value
    span: Span


@dataclass(frozen=True)
class Entry:
    """`left: right`: an entry of a table, or a condition and its value."""

    left: Value
    right: Value
    span: Span


@dataclass(frozen=True)
class Branch:
    """A value where a condition holds; without one, the value elsewhere."""

    value: Node
    condition: Node | None
    span: Span


@dataclass(frozen=True)
class Member:
    """`x in [0, 1]`: a condition, or the loop of a Python comprehension."""

    element: Node
    among: Value
    span: Span


Value: TypeAlias = Node | Group | Keyword | Entry | Branch | Member


@dataclass(frozen=True)
class Arguments:
    """One use of a name. `as_proposal` is set in the field for g."""

    name: str
    group: Group
    span: Span
    choices: Choices
    budget: Budget
    as_proposal: bool = False

    @property
    def positional(self) -> list[Node]:
        return [as_tree(item) for item in self.group.items if not isinstance(item, Keyword)]

    @property
    def keywords(self) -> list[Keyword]:
        return [item for item in self.group.items if isinstance(item, Keyword)]

    def misuse(self, usage: str) -> Refusal:
        return Refusal("arguments", self.span, name=self.name, usage=f"{self.name}({usage})")

    def bind(self, signature: str) -> list[Node | None]:
        """Match the arguments to a signature such as `x mean|mu? sd?`, where ? is optional."""
        slots = [slot.rstrip("?").split("|") for slot in signature.split()]
        usage = ", ".join(names[0] for names in slots)
        bound: dict[int, Node] = {}
        for keyword in self.keywords:
            slot = next((i for i, names in enumerate(slots) if keyword.name in names), None)
            if slot is None or slot in bound:
                raise Refusal(
                    "keyword", keyword.span, name=keyword.name, usage=f"{self.name}({usage})"
                )
            bound[slot] = as_tree(keyword.value)
        free, values = [i for i in range(len(slots)) if i not in bound], self.positional
        bound |= zip(free, values, strict=False)
        needed = [i for i, slot in enumerate(signature.split()) if not slot.endswith("?")]
        if len(values) > len(free) or not all(i in bound for i in needed):
            raise self.misuse(usage)
        return [bound.get(i) for i in range(len(slots))]

    def exactly(self, signature: str) -> list[Node]:
        return [value for value in self.bind(signature) if value is not None]


def as_tree(value: Value) -> Node:
    """The value where a number is wanted."""
    match value:
        case Node():
            return value
        case Group():
            return _group_tree(value)
        case Member():
            return _membership(value.element, value.among, value.span)
        case Branch(_, Node()):
            return piecewise([value], value.span)
    raise Refusal("misplaced", value.span)


def _group_tree(group: Group) -> Node:
    opener, items = group.opener, group.items
    if OPENING.index(opener) != CLOSING.index(group.closer):
        if len(items) == 2:
            raise Refusal("comma", group.span)
        end = group.span[1]
        partner = "|" if opener == "‹" else CLOSING[OPENING.index(opener)]
        raise Refusal("mismatched", (end - 1, end), partner)
    if not items:
        raise Refusal("empty_brackets", group.span)
    if opener == "{" and isinstance(items[0], Entry):
        return piecewise([_desmos_piece(item, group.span) for item in items], group.span)
    if opener == "⟦" or any(isinstance(item, Branch) for item in items):
        return piecewise(as_pieces(items, group.span), group.span)
    if len(items) == 1:
        inside = as_tree(items[0])
        return call(_ENCLOSING[opener], inside) if opener in _ENCLOSING else inside
    if opener == "[":
        return as_list(group)
    raise Refusal("comma", group.span)


def as_list(value: Value) -> Node:
    """Data in brackets of any kind."""
    if isinstance(value, Group) and len(value.items) > 1:
        return (PlainList if value.opener == "[" else Call)("c", tuple(map(as_tree, value.items)))
    return as_tree(value)


def is_test(node: Node) -> bool:
    """Like `is_condition`, for a tree that may still hold `integer(x)`."""
    if isinstance(node, Mul):
        return all(map(is_test, node.factors))
    return tree.is_condition(node) or tree.is_call(node, "integer")


def _interval(value: Value) -> Group | None:
    while isinstance(value, Group) and len(value.items) == 1:
        value = value.items[0]
    if isinstance(value, Group) and len(value.items) == 2 and value.opener in "([":
        return value if value.closer in ")]" else None
    return None


def _membership(element: Node, among: Value, span: Span) -> Node:
    if interval := _interval(among):
        lo, hi = map(as_tree, interval.items)
        if not is_test(lo):
            above = Compare("<=" if interval.opener == "[" else "<", lo, element)
            return Mul((above, Compare("<=" if interval.closer == "]" else "<", element, hi)))
    elif isinstance(among, Group) and len(among.items) > (0 if among.opener == "{" else 2):
        values = list(map(as_tree, among.items))
        if None not in map(integer, values):
            return Mul((one_of(element, values), call("integer", element)))
    raise Refusal("condition", span)


def one_of(element: Node, values: Sequence[Node]) -> Node:
    return any_of([Compare("==", element, value) for value in values])


def as_condition(value: Value, span: Span, element: Node = IMPLIED) -> Node:
    """The value where a condition is wanted; an interval stands for `element` being in it."""
    if isinstance(value, Group) and len(value.items) > 1 and all(map(holds_test, value.items)):
        return _listed_conditions([as_tree(item) for item in value.items])
    if _interval(value):
        return _membership(element, value, span)
    if not is_test(node := as_tree(value)):
        raise Refusal("condition", span)
    return node


def holds_test(value: Value) -> bool:
    if isinstance(value, Group) and len(value.items) == 1:
        return holds_test(value.items[0])
    return isinstance(value, Member) or (isinstance(value, Node) and is_test(value))


def any_of(conditions: Sequence[Node]) -> Node:
    return conditions[0] if len(conditions) == 1 else Call("max", tuple(conditions))


def _listed_conditions(conditions: Sequence[Node]) -> Node:
    """Commas mean "and", but for `x < 0, x > 1`, which nothing satisfies."""
    both = SizeMeter().check(tree.product_of(conditions))
    if len(conditions) > 1 and len(used := tree.variables(both)) == 1:
        lo, hi = reach(tree.substitute(both, used.pop(), tree.X)).floats
        if lo >= hi:
            return any_of(conditions)
    return both


def negation(condition: Node) -> Node:
    if isinstance(condition, Compare):
        return Compare(_OPPOSITES[condition.relation], condition.left, condition.right)
    if not tree.is_condition(condition):
        raise Refusal("condition")
    join = tree.product_of if tree.is_call(condition, "max") else any_of
    return join(list(map(negation, condition.children)))


def _desmos_piece(item: Value, span: Span) -> Branch:
    if isinstance(item, Entry):
        return Branch(as_tree(item.right), as_condition(item.left, item.span), item.span)
    node = as_tree(item)
    return Branch(tree.ONE, node, span) if holds_test(item) else Branch(node, None, span)


def as_pieces(items: Sequence[Value], span: Span) -> list[Branch]:
    """Values, each followed by its conditions: `x, 0<x<1; 2-x, 1<x<2; 0 otherwise`."""
    rows: list[tuple[Node, list[Node], bool]] = []
    for item in items:
        if isinstance(item, Branch):
            conditions = [] if item.condition is None else [item.condition]
            rows.append((item.value, conditions, not conditions))
        elif rows and (holds_test(item) or _interval(item)):
            rows[-1][1].append(as_condition(item, span))
        else:
            rows.append((as_tree(item), [], False))
    if len(rows) > 1 and any(not conditions and not last for _, conditions, last in rows):
        raise Refusal("comma", span)
    return [
        Branch(value, _listed_conditions(tests) if tests else None, span)
        for value, tests, _ in rows
    ]


def piecewise(pieces: Sequence[Branch], span: Span) -> Node:
    """The first piece whose condition holds; 0 if none does."""
    check_limit("too_many_statements", len(pieces))
    rest: Node = tree.ZERO
    if pieces[-1].condition is None:
        rest, pieces = pieces[-1].value, pieces[:-1]
    cases = [(piece.condition, piece.value) for piece in pieces if piece.condition]
    if len(cases) < len(pieces):
        raise Refusal("otherwise", span)
    if len(cases) <= 2 * _RUN:
        return _chain(cases, rest)
    if cuts := _cuts([test for test, _ in cases]):
        return bisected([Where(test, value, rest) for test, value in cases], cuts)
    runs = [cases[i : i + _RUN] for i in range(0, len(cases), _RUN)]
    return _chain(
        [(any_of([test for test, _ in run]), _chain(run[:-1], run[-1][1])) for run in runs], rest
    )


def bisected(values: Sequence[Node], cuts: Sequence[Node]) -> Node:
    """A balanced choice among values, where each cut holds for all the values up to its own."""
    if not (half := len(values) // 2):
        return values[0]
    left, right = bisected(values[:half], cuts[: half - 1]), bisected(values[half:], cuts[half:])
    return Where(cuts[half - 1], left, right)


def _cuts(tests: Sequence[Node]) -> list[Node]:
    """If the conditions hold on ranges from left to right, one comparison between each two."""
    if len(used := tree.variables(SizeMeter().check(any_of(tests)))) != 1:
        return []
    (variable,) = used
    plain = [tree.substitute(test, variable, tree.X) for test in tests]
    if any(isinstance(part, Call) for test in plain for part in tree.walk(test)):
        return []
    ranges = list(map(reach, plain))
    if not all(a.floats[0] < a.floats[1] <= b.floats[0] for a, b in pairwise(ranges)):
        return []
    return [
        Compare("<=" if value_of(tree.substitute(test, tree.X, one.hi)) else "<", variable, one.hi)
        for test, one in zip(plain[:-1], ranges, strict=False)
    ]


def _chain(cases: Sequence[tuple[Node, Node]], otherwise: Node) -> Node:
    return reduce(lambda rest, case: Where(case[0], case[1], rest), reversed(cases), otherwise)


def read_decimal(text: str, span: Span | None = None) -> Node:
    """The exact value of a number such as `1_000`, `0.1` or `3.2e-2653`."""
    check_limit("too_many_digits", len(text), span)
    mantissa, _, exponent = text.replace("_", "").lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    value = Fraction(int(whole + decimals), 10 ** len(decimals))
    if not exponent or not value:
        return Num(value)
    if abs(int(exponent) + Decimal(mantissa).adjusted()) > _LARGEST_EXPONENT:
        return Mul((Num(value), Pow(tree.as_node(10), tree.as_node(int(exponent)))))
    return Num(value * Fraction(10) ** int(exponent))
