"""Tree to text."""

from decimal import Decimal, localcontext
from fractions import Fraction

from sampler.formula.tree import (
    Add,
    Call,
    Compare,
    Const,
    Div,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Var,
    Where,
)


def _number(value: Fraction) -> str:
    with localcontext(prec=60):
        decimal = Decimal(value.numerator) / value.denominator
    return f"{decimal:g}" if Fraction(decimal) == value else f"({value})"


def _inside(node: Node, loose: tuple[type, ...]) -> str:
    return f"({to_text(node)})" if isinstance(node, loose) else to_text(node)


def to_text(node: Node) -> str:
    match node:
        case Num(value):
            return _number(value)
        case Const(name) | Var(name):
            return name
        case Add(terms):
            return "+".join(_inside(term, (Add,)) for term in terms).replace("+-", "-")
        case Mul(factors):
            return "*".join(_inside(factor, (Add, Mul, Div, Neg)) for factor in factors)
        case Neg(operand):
            return "-" + _inside(operand, (Add, Neg))
        case Div(top, bottom):
            return f"{_inside(top, (Add, Neg))}/{_inside(bottom, (Add, Neg, Mul, Div))}"
        case Pow():
            return "^".join(_inside(part, (Add, Neg, Mul, Div, Pow)) for part in node.children)
        case Compare(relation, left, right):
            return f"({to_text(left)}{relation}{to_text(right)})"
        case Call(name, args):
            return f"{name}({','.join(map(to_text, args))})"
        case Where():
            return f"where({','.join(map(to_text, node.children))})"
    raise TypeError(node)
