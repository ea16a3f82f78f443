"""The one tree that a formula becomes. Python's operators build it: `6 * X * (1 - X)`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypeGuard

Operand: TypeAlias = "Node | int | Fraction"
Relation = Literal["<", "<=", ">", ">=", "==", "!="]
RELATIONS: dict[Relation, Callable[[Any, Any], Any]] = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


class Node:
    """An immutable expression. Equal trees compare equal and hash alike."""

    __slots__ = ()

    @property
    def children(self) -> tuple[Node, ...]:
        return ()

    def with_children(self, children: tuple[Node, ...]) -> Node:
        return type(self)(*children) if children else self

    def __add__(self, other: Operand) -> Node:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), as_node(other)))

    def __sub__(self, other: Operand) -> Node:
        return self + Neg(as_node(other))

    def __mul__(self, other: Operand) -> Node:
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), as_node(other)))

    def __truediv__(self, other: Operand) -> Node:
        return Div(self, as_node(other))

    def __pow__(self, other: Operand) -> Node:
        return Pow(self, as_node(other))

    def __neg__(self) -> Node:
        return Neg(self)

    def __radd__(self, other: Operand) -> Node:
        return as_node(other) + self

    def __rsub__(self, other: Operand) -> Node:
        return as_node(other) - self

    def __rmul__(self, other: Operand) -> Node:
        return as_node(other) * self

    def __rtruediv__(self, other: Operand) -> Node:
        return as_node(other) / self

    def __rpow__(self, other: Operand) -> Node:
        return as_node(other) ** self


@dataclass(frozen=True, slots=True)
class Num(Node):
    """An exact number, never negative: 0.1 is one tenth, and 1e-2653 is not zero."""

    value: Fraction

    def __hash__(self) -> int:
        # A fraction's own hash takes a modular inverse, which is slow for the digits of data.
        return hash(self.value.as_integer_ratio())


@dataclass(frozen=True, slots=True)
class Const(Node):
    name: Literal["pi", "e", "inf"]


@dataclass(frozen=True, slots=True)
class Var(Node):
    """The variable, always `x` whichever letter was typed; `y` is the second of two."""

    name: str


@dataclass(frozen=True, slots=True)
class Add(Node):
    terms: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.terms

    def with_children(self, children: tuple[Node, ...]) -> Node:
        return Add(children)


@dataclass(frozen=True, slots=True)
class Mul(Node):
    """A product. A false condition among the factors makes it 0, even if another is undefined."""

    factors: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.factors

    def with_children(self, children: tuple[Node, ...]) -> Node:
        return Mul(children)


@dataclass(frozen=True, slots=True)
class Neg(Node):
    operand: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.operand,)


@dataclass(frozen=True, slots=True)
class Div(Node):
    """A quotient. A false condition among the numerator's factors makes it 0."""

    numerator: Node
    denominator: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.numerator, self.denominator)


@dataclass(frozen=True, slots=True)
class Pow(Node):
    """A power, with 0^0 = 1. A negative base needs a whole exponent."""

    base: Node
    exponent: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.base, self.exponent)


@dataclass(frozen=True, slots=True)
class Call(Node):
    """A function from `functions.FUNCTIONS`."""

    name: str
    args: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.args

    def with_children(self, children: tuple[Node, ...]) -> Node:
        return Call(self.name, children)


@dataclass(frozen=True, slots=True)
class Compare(Node):
    """A condition: 1 where it holds, else 0. "And" is a product of these, "or" their `max`."""

    relation: Relation
    left: Node
    right: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.left, self.right)

    def with_children(self, children: tuple[Node, ...]) -> Node:
        return Compare(self.relation, *children)


@dataclass(frozen=True, slots=True)
class Where(Node):
    """`then` where `condition` is not 0, else `otherwise`. The other branch may be undefined."""

    condition: Node
    then: Node
    otherwise: Node

    @property
    def children(self) -> tuple[Node, ...]:
        return (self.condition, self.then, self.otherwise)


X, Y = Var("x"), Var("y")
PI, E, INF = Const("pi"), Const("e"), Const("inf")
ZERO, ONE = Num(Fraction(0)), Num(Fraction(1))


def as_node(value: Operand) -> Node:
    if isinstance(value, Node):
        return value
    return Neg(Num(Fraction(-value))) if value < 0 else Num(Fraction(value))


def call(name: str, *args: Operand) -> Node:
    return Call(name, tuple(map(as_node, args)))


def is_call(node: Node, *names: str) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.name in names


def sum_of(terms: Sequence[Node]) -> Node:
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def product_of(factors: Sequence[Node]) -> Node:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def walk(node: Node) -> Iterator[Node]:
    """Every node of the tree, parents first."""
    stack = [node]
    while stack:
        yield (current := stack.pop())
        stack.extend(reversed(current.children))


def rewrite(node: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply `rule` to every node, children first."""
    if children := node.children:
        node = node.with_children(tuple([rewrite(child, rule) for child in children]))
    return rule(node)


def substitute(node: Node, variable: Var, replacement: Node) -> Node:
    return rewrite(node, lambda part: replacement if part == variable else part)


def variables(node: Node) -> set[Var]:
    return {part for part in walk(node) if isinstance(part, Var)}


def is_constant(node: Node) -> bool:
    return not any(isinstance(part, Var) for part in walk(node))


def is_condition(node: Node) -> bool:
    """Whether the node is a comparison, or comparisons joined by "and" and "or"."""
    if isinstance(node, Mul) or is_call(node, "min", "max"):
        return all(map(is_condition, node.children))
    return isinstance(node, Compare)


def guards(node: Node) -> list[Node]:
    """The conditions that make the whole node 0 wherever one of them is false."""
    if is_condition(node):
        return [node]
    if isinstance(node, Mul | Neg):
        return [guard for child in node.children for guard in guards(child)]
    return guards(node.numerator) if isinstance(node, Div) else []


def unguarded(node: Node) -> Node:
    """The node without its `guards`."""
    if is_condition(node):
        return ONE
    if isinstance(node, Mul):
        return product_of([unguarded(part) for part in node.factors if not is_condition(part)])
    if isinstance(node, Neg | Div):
        return node.with_children((unguarded(node.children[0]), *node.children[1:]))
    return node


def only_if(conditions: Sequence[Node], then: Node, otherwise: Node) -> Node:
    return Where(Mul(tuple(conditions)), then, otherwise) if conditions else then
