"""Tree to NumPy: plain values, and signed logarithms for values beyond float range."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from sampler.arrays import Floats
from sampler.formula.functions import FUNCTIONS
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
    guards,
)

Point = Mapping[str, Floats]
Signed = tuple[Floats, Floats]

CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}
RELATIONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


def evaluate(node: Node, x: ArrayLike = 0.0, y: ArrayLike = 0.0) -> Floats:
    """The tree's values; NaN where it is undefined."""
    point, shape = _point(x, y)
    with np.errstate(all="ignore"):
        values = _values(node, point)
        if not np.isfinite(values).all():
            sign, size = _signed(node, point)
            values = np.where(np.isfinite(values), values, sign * np.exp(size))
    return np.array(np.broadcast_to(values, shape))


def evaluate_log(node: Node, x: ArrayLike = 0.0, y: ArrayLike = 0.0) -> Signed:
    """The sign and ln|value|, right even where the value overflows or underflows."""
    point, shape = _point(x, y)
    with np.errstate(all="ignore"):
        sign, size = _signed(node, point)
    return np.broadcast_to(sign, shape), np.array(np.broadcast_to(size, shape))


def _point(x: ArrayLike, y: ArrayLike) -> tuple[Point, tuple[int, ...]]:
    point = {"x": np.asarray(x, dtype=float), "y": np.asarray(y, dtype=float)}
    return point, np.broadcast_shapes(point["x"].shape, point["y"].shape)


def _log_fraction(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator) if value else -math.inf


def _guarded(node: Node, values: Floats, point: Point, zero: float) -> Floats:
    if np.isnan(values).any():
        for guard in guards(node):
            values = np.where(_values(guard, point) == 0, zero, values)
    return values


def _values(node: Node, point: Point) -> Floats:
    match node:
        case Num(value):
            return np.asarray(float(value) if _log_fraction(value) < 709.78 else math.inf)
        case Const(name):
            return np.asarray(CONSTANTS[name])
        case Var(name):
            return point[name]
        case Neg(operand):
            return -_values(operand, point)
        case Add(terms):
            return reduce(np.add, (_values(term, point) for term in terms))
        case Mul(factors):
            product = reduce(np.multiply, (_values(factor, point) for factor in factors))
            return _guarded(node, product, point, 0.0)
        case Div(top, bottom):
            return _guarded(node, _values(top, point) / _values(bottom, point), point, 0.0)
        case Pow(base, exponent):
            return _values(base, point) ** _values(exponent, point)
        case Compare(relation, left, right):
            holds = RELATIONS[relation](_values(left, point), _values(right, point))
            return np.asarray(holds, dtype=float)
        case Where(condition, then, otherwise):
            chosen = _values(condition, point) != 0
            return np.where(chosen, _values(then, point), _values(otherwise, point))
        case Call("log", (argument,)):
            sign, size = _signed(argument, point)
            return np.where(sign < 0, np.nan, size)
        case Call(name, args):
            return FUNCTIONS[name].values(*(_values(argument, point) for argument in args))
    raise TypeError(node)


def _signed(node: Node, point: Point) -> Signed:
    positive = np.asarray(1.0)
    match node:
        case Num(value):
            return positive, np.asarray(_log_fraction(value))
        case Neg(operand):
            sign, size = _signed(operand, point)
            return -sign, size
        case Add(terms):
            return _signed_sum(node, terms, point)
        case Mul(factors):
            sign, size = positive, np.asarray(0.0)
            for factor in factors:
                factor_sign, factor_size = _signed(factor, point)
                sign, size = sign * factor_sign, size + factor_size
            return sign, _guarded(node, size, point, -math.inf)
        case Div(top, bottom):
            (sign, size), (under_sign, under_size) = _signed(top, point), _signed(bottom, point)
            return sign * under_sign, _guarded(node, size - under_size, point, -math.inf)
        case Pow(base, exponent):
            (sign, size), power = _signed(base, point), _values(exponent, point)
            sign = np.where(size == -math.inf, 1.0, sign) ** power
            size = np.where(power == 0, 0.0, power * size)
            return np.nan_to_num(sign, nan=1.0), np.where(np.isnan(sign), np.nan, size)
        case Where(condition, then, otherwise):
            chosen = _values(condition, point) != 0
            yes, no = _signed(then, point), _signed(otherwise, point)
            return np.where(chosen, yes[0], no[0]), np.where(chosen, yes[1], no[1])
        case Call("exp", (argument,)):
            return positive, _values(argument, point)
        case Call("abs", (argument,)):
            return positive, _signed(argument, point)[1]
        case Call("gamma", (argument,)):
            values = _values(argument, point)
            return np.nan_to_num(special.gammasgn(values), nan=1.0), special.gammaln(values)
        case Call(name, args) if definition := FUNCTIONS[name].definition:
            return _signed(definition(*args), point)
    return _split(_values(node, point))


def _split(values: Floats) -> Signed:
    return np.where(values < 0, -1.0, 1.0), np.log(np.abs(values))


def _signed_sum(node: Node, terms: tuple[Node, ...], point: Point) -> Signed:
    sign, size = _split(_values(node, point))
    if (np.abs(size) < 600).all():
        return sign, size
    parts = [_signed(term, point) for term in terms]
    largest = reduce(np.maximum, (part_size for _, part_size in parts))
    shift = np.where(np.isfinite(largest), largest, 0.0)
    far_sign, far_size = _split(reduce(np.add, (s * np.exp(v - shift) for s, v in parts)))
    near = np.abs(size) < 600
    return np.where(near, sign, far_sign), np.where(near, size, far_size + shift)
