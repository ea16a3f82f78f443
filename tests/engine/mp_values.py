"""A tree's value in mpmath: a reference that shares no arithmetic with the engine."""

import operator

from mpmath import mp

from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import (
    Add,
    Call,
    Compare,
    Const,
    Div,
    Mul,
    Neg,
    Num,
    Pow,
    Var,
    Where,
    guards,
    is_condition,
)

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
CALLS = {
    "abs": abs,
    "min": min,
    "max": max,
    "i0": lambda u: mp.besseli(0, u),
    "gamma": lambda u: mp.inf if u <= 0 and mp.isint(u) else mp.gamma(u),
}


def mp_value(node, x):
    """Raises ArithmeticError or ValueError where the tree has no real value."""
    value = _value(node, mp.mpf(x))
    if isinstance(value, mp.mpc) or mp.isnan(value):
        raise ValueError(node)
    return value


def _value(node, x):
    is_product = isinstance(node, Mul | Div) and not is_condition(node)
    if is_product and not all(mp_value(guard, x) for guard in guards(node)):
        return mp.zero
    match node:
        case Num(value):
            return mp.mpf(value.numerator) / value.denominator
        case Const(name):
            return +getattr(mp, name)
        case Var():
            return x
        case Where(condition, then, otherwise):
            return mp_value(then if mp_value(condition, x) else otherwise, x)
        case Call(name, args) if definition := FUNCTIONS[name].definition:
            return mp_value(definition(*args), x)
    parts = [mp_value(child, x) for child in node.children]
    match node:
        case Neg():
            return -parts[0]
        case Add():
            return mp.fsum(parts)
        case Mul():
            return mp.fprod(parts)
        case Div():
            return parts[0] / parts[1]
        case Pow():
            return parts[0] ** parts[1]
        case Compare(relation):
            return mp.mpf(RELATIONS[relation](*parts))
    if abs(parts[0]) > 1e60 and node.name not in ("log", "abs", "min", "max"):
        raise OverflowError(node)
    return (CALLS.get(node.name) or getattr(mp, node.name))(*parts)
