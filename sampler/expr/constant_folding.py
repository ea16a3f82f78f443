"""Constant folding: exact arithmetic on the plain numbers in a tree."""

import math
from fractions import Fraction

from sampler.expr import tree
from sampler.expr.evaluation import evaluate
from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import Add, Call, Compare, Div, Mul, Neg, Node, Num, Pow, Where

# Arithmetic on longer numbers is left undone, as its time grows with their length.
_MOST_BITS = 600
# A longer power, such as 2^40, reads better as it was typed.
_MOST_BITS_OF_A_POWER = 24


def number(value: Fraction) -> Node:
    """The value as a decimal where that is short, else as a quotient of whole numbers."""
    if value < 0:
        return Neg(number(-value))
    if pow(10, value.denominator.bit_length(), value.denominator) == 0:
        return Num(value)
    return Div(tree.as_node(value.numerator), tree.as_node(value.denominator))


def exact(node: Node) -> Fraction | None:
    """The value of a plain number, with or without a sign, or of a quotient of two."""
    match node:
        case Num(value) if _bits(value) < _MOST_BITS:
            return value
        case Neg(operand):
            return None if (size := exact(operand)) is None else -size
        case Div(Num(top), Num(bottom)) if bottom and _bits(top) + _bits(bottom) < _MOST_BITS:
            return top / bottom
    return None


def integer(node: Node) -> int | None:
    """Its `exact` value, if that is whole."""
    return int(value) if (value := exact(node)) is not None and value.denominator == 1 else None


def value_of(constant: Node) -> float:
    """NaN if the tree still holds something that must be written out first."""
    if (known := exact(constant)) is not None:
        return float(known)
    if constant in (tree.INF, Neg(tree.INF)):
        return math.inf if constant == tree.INF else -math.inf
    if any(isinstance(part, Call) and part.name not in FUNCTIONS for part in tree.walk(constant)):
        return math.nan
    return float(evaluate(constant))


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def tidy(node: Node) -> Node:
    """The same value, with arithmetic on plain numbers done and idle 0s and 1s left out."""
    return tree.rewrite(node, _folded)


def _folded(node: Node) -> Node:
    match node:
        case Neg(Neg(operand)):
            return operand
        case Neg(Num(0)):
            return tree.ZERO
        case Add(terms):
            return _folded_sum(terms)
        case Mul(factors):
            return _folded_product(factors)
        case Div(Neg(top), bottom) | Div(top, Neg(bottom)):
            return _folded(Neg(_folded(Div(top, bottom))))
        case Div(top, bottom) if under := exact(bottom):
            if exact(top) is not None or under.numerator == 1:
                return _folded_product((number(1 / under), top))
        case Pow(base, exponent):
            return _folded_power(base, exponent)
        case Compare(relation, left, right):
            first, second = exact(left), exact(right)
            if first is not None and second is not None:
                return tree.ONE if tree.RELATIONS[relation](first, second) else tree.ZERO
        case Where(Num(holds), then, otherwise):
            return then if holds else otherwise
        case Call("log", (Call("exp", (argument,)),)):
            return argument
        case Call("min" | "max" as name, args) if all(exact(arg) is not None for arg in args):
            return (min if name == "min" else max)(args, key=lambda arg: exact(arg) or 0)
        case Call(name, (argument,)) if name in FUNCTIONS:
            known = exact(argument)
            if known is not None and (value := FUNCTIONS[name].exact(known)) is not None:
                return number(Fraction(value))
    return node


def _folded_sum(terms: tuple[Node, ...]) -> Node:
    total, others = Fraction(0), []
    for term in terms:
        if (known := exact(term)) is not None and _bits(total) < _MOST_BITS:
            total += known
        else:
            others.append(term)
    if total or not others:
        others.insert(0 if exact(terms[0]) else len(others), number(total))
    return tree.sum_of(others)


def _folded_product(factors: tuple[Node, ...]) -> Node:
    scale, others = Fraction(1), []
    for factor in factors:
        if isinstance(factor, Neg):
            scale, factor = -scale, factor.operand
        for part in factor.factors if isinstance(factor, Mul) else (factor,):
            if (known := exact(part)) is not None and _bits(scale) < _MOST_BITS:
                scale *= known
            else:
                others.append(part)
    if not scale or not others:
        return number(scale)
    if abs(scale) != 1:
        others.insert(0, number(abs(scale)))
    return Neg(tree.product_of(others)) if scale < 0 else tree.product_of(others)


def _folded_power(base: Node, exponent: Node) -> Node:
    known, power = exact(base), exact(exponent)
    if power == 0 or known == 1:
        return tree.ONE
    if power == 1:
        return base
    if not (known and power and power.denominator == 1):
        return Pow(base, exponent)
    is_short = power == 2 or _bits(known) * abs(power) < _MOST_BITS_OF_A_POWER
    return number(known ** int(power)) if is_short else Pow(base, exponent)
