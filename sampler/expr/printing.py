"""Tree to text that reads back as the same tree. The other printers override parts of this one."""

import re
from decimal import Context, Decimal, Inexact
from enum import IntEnum
from fractions import Fraction

from sampler.expr import tree
from sampler.expr.tree import Add, Call, Compare, Const, Div, Mul, Neg, Node, Num, Pow, Var, Where

# Twice the digits of the longest number that can be typed, so that a product of two prints in full.
_MOST_DIGITS = 800


class Binding(IntEnum):
    """How tightly a printed part holds together."""

    RELATION = 0
    SUM = 1
    SIGN = 2
    QUOTIENT = 3
    PRODUCT = 4
    POWER = 5
    ATOM = 6


Printed = tuple[str, Binding]


def _decimal_text(value: Fraction) -> str | None:
    """All its digits, in scientific notation where that saves a row of zeros; None if too many."""
    context = Context(prec=_MOST_DIGITS, traps=[])
    decimal = context.divide(value.numerator, value.denominator).normalize(context)
    if context.flags[Inexact]:
        return None
    is_short = decimal.adjusted() > -7 and int(decimal.as_tuple().exponent) < 7
    return f"{decimal:f}" if is_short else f"{decimal:e}".replace("+", "")


def as_chain(node: Node) -> tuple[Compare, Compare] | None:
    """The two halves of `a < b < c`."""
    match node:
        case Mul((Compare(_, _, middle) as first, Compare(_, same, _) as second)) if middle == same:
            return first, second
    return None


class Printer:
    """Prints infix notation with only the brackets that precedence needs."""

    def show(self, node: Node, least: Binding = Binding.RELATION) -> str:
        """The node, in brackets if it binds less tightly than `least`."""
        text, binding = self.printed(node)
        return text if binding >= least else self.bracketed(text)

    def printed(self, node: Node) -> Printed:
        match node:
            case Num(value):
                return self.number(value)
            case Const(name) | Var(name):
                return self.name(name), Binding.ATOM
            case Add(terms):
                return self.sum(terms), Binding.SUM
            case Neg(operand):
                return "-" + self.show(operand, Binding.QUOTIENT), Binding.SIGN
            case Mul():
                return self.product(node)
            case Div():
                return self.quotient(node)
            case Pow(base, exponent):
                return self.power(base, exponent), Binding.POWER
            case Compare():
                return self.condition(node)
            case Where():
                return self.where(node), Binding.ATOM
            case Call(name, args):
                return self.call(name, args)
        raise TypeError(node)

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def number(self, value: Fraction) -> Printed:
        if text := _decimal_text(value):
            return text, Binding.ATOM
        top, bottom = map(Decimal, value.as_integer_ratio())
        return f"{top}/{bottom}", Binding.QUOTIENT

    def name(self, name: str) -> str:
        return name

    def operator(self, mark: str) -> str:
        return mark

    def sum(self, terms: tuple[Node, ...]) -> str:
        return self.show(terms[0], Binding.SIGN) + "".join(
            self.operator("-") + self.show(term.operand, Binding.QUOTIENT)
            if isinstance(term, Neg)
            else self.operator("+") + self.show(term, Binding.QUOTIENT)
            for term in terms[1:]
        )

    def product(self, node: Mul) -> Printed:
        if chain := as_chain(node):
            return self.condition(*chain)
        first, *rest = node.factors
        shown = [self.show(first, Binding.QUOTIENT if isinstance(first, Div) else Binding.POWER)]
        shown += (self.show(factor, Binding.POWER) for factor in rest)
        return self.operator("*").join(shown), Binding.PRODUCT

    def quotient(self, node: Div) -> Printed:
        top, bottom = self.show(node.numerator, Binding.QUOTIENT), self.divisor(node.denominator)
        return top + self.operator("/") + bottom, Binding.QUOTIENT

    def divisor(self, node: Node) -> str:
        return self.show(node, Binding.POWER)

    def power(self, base: Node, exponent: Node) -> str:
        return f"{self.show(base, Binding.ATOM)}^{self.show(exponent, Binding.ATOM)}"

    def relations(self, *chain: Compare) -> str:
        return self.show(chain[0].left, Binding.SUM) + "".join(
            self.operator(link.relation) + self.show(link.right, Binding.SUM) for link in chain
        )

    def condition(self, *chain: Compare) -> Printed:
        return self.relations(*chain), Binding.RELATION

    def where(self, node: Where) -> str:
        return self.call("where", node.children)[0]

    def call(self, name: str, args: tuple[Node, ...]) -> Printed:
        return f"{name}({', '.join(map(self.show, args))})", Binding.ATOM


class TextPrinter(Printer):
    """Avoids each form that the reader would ask about: `/1+x`, `x^1/2`, `beta(2, 2)`, `e-x`."""

    def divisor(self, node: Node) -> str:
        return "(1)" if node == tree.ONE else super().divisor(node)

    def power(self, base: Node, exponent: Node) -> str:
        if exponent == tree.ONE or isinstance(base, Const):
            return f"{self.show(base, Binding.ATOM)}^({self.show(exponent)})"
        return super().power(base, exponent)

    def call(self, name: str, args: tuple[Node, ...]) -> Printed:
        is_like_family = name == "beta" and all(map(tree.is_constant, args))
        return super().call("betafn" if is_like_family else name, args)

    def text(self, node: Node) -> str:
        return re.sub(r"\be-", "e - ", self.show(node))


def to_text(node: Node) -> str:
    return TextPrinter().text(node)
