"""Text to tree."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from lark import Lark, LarkError, Token
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.errors import InputError
from sampler.families import FAMILIES, Family
from sampler.formula.functions import FUNCTIONS
from sampler.formula.numeric import evaluate
from sampler.formula.printing import to_text
from sampler.formula.tree import INF, PI, Call, Compare, E, Node, Num, Where, X, Y, is_constant

_PARSER = Lark(
    r"""
?start: sum | start REL sum -> compare
?sum: signed | sum "+" signed -> add | sum "-" signed -> sub
?signed: product | "-" signed -> neg
?product: power | product "*" unary -> mul | product "/" unary -> div | product power -> mul
?unary: power | "-" unary -> neg
?power: atom | atom ("^"|"**") unary -> pow
?atom: NUMBER | VALUE | "(" start ")" | NAME "(" start ("," start)* ")" -> call
REL: /[<>=!]=|[<>]/
NUMBER: /(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?/
NAME.2: /(?!pi\(|inf\()[a-zA-Z][a-z0-9_]+(?=\()/
VALUE: /pi|inf|e|x|y/
%ignore " "
""",
    parser="lalr",
)
_VALUES = {"pi": PI, "inf": INF, "e": E, "x": X, "y": Y}
_OPERATIONS = {
    "add": "__add__",
    "sub": "__sub__",
    "neg": "__neg__",
    "mul": "__mul__",
    "div": "__truediv__",
    "pow": "__pow__",
}


@dataclass(frozen=True)
class Formula:
    tree: Node
    text: str
    latex: str
    ends: tuple[Node, Node] | None = None
    support: tuple[float, float] | None = None
    discrete: bool = False

    def __call__(self, x: ArrayLike, y: ArrayLike = 0.0) -> Floats:
        return evaluate(self.tree, x, y)


def _syntax(text: str) -> Any:
    try:
        return _PARSER.parse(text)
    except LarkError:
        raise InputError("formula.syntax", found=text) from None


def _build(part: Any) -> Node:
    if isinstance(part, Token):
        return Num(Fraction(str(part))) if part.type == "NUMBER" else _VALUES[part]
    if part.data == "call":
        name, args = str(part.children[0]), tuple(map(_build, part.children[1:]))
        if name not in FUNCTIONS and name != "where":
            raise InputError("formula.syntax", found=name)
        return Where(*args) if name == "where" else Call(name, args)
    if part.data == "compare":
        left, relation, right = part.children
        return Compare(relation.value, _build(left), _build(right))
    first, *rest = map(_build, part.children)
    node: Node = getattr(first, _OPERATIONS[part.data])(*rest)
    return node


def parse(text: str, variables: int = 1) -> Formula:
    tree = _build(_syntax(text))
    return Formula(tree, to_text(tree), to_text(tree))


def parse_number(value: str | float) -> Node:
    tree = _build(_syntax(str(value)))
    if not is_constant(tree):
        raise InputError("formula.syntax", found=value)
    return tree


def parse_family(text: str) -> tuple[Family, tuple[Node, ...]]:
    name, *args = _syntax(text).children
    return FAMILIES[name], tuple(map(_build, args))
