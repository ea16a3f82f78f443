"""Ways to make a function of arrays from `math` and Arb, which take one number at a time."""

import math
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

import numpy as np
from flint import arb, ctx
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike

from sampler.arrays import Bools, Floats

OnArrays = Callable[..., Floats]

# Values worked on at once, which bounds the memory of lists and of quadrature nodes.
_BLOCK = 2**13
# Arb's working precisions, tried in turn until a value has all the bits of a float.
_PRECISIONS, _FLOAT_BITS = (80, 320, 1280, 5120), 55
# Below this many values, looking for repeats takes longer than it saves.
_FEW = 64


def ufunc(flat: OnArrays) -> Callable[..., Any]:
    """Let a function of flat arrays of one length take whatever a NumPy ufunc takes."""

    @wraps(flat)
    def function(*arguments: ArrayLike) -> Any:
        arrays = [np.asarray(argument, dtype=float) for argument in arguments]
        if len(arrays) > 1:
            arrays = list(np.broadcast_arrays(*arrays))
        columns, result = [array.ravel() for array in arrays], np.empty(arrays[0].size)
        with np.errstate(all="ignore"):
            for start in range(0, len(result), _BLOCK):
                block = slice(start, start + _BLOCK)
                result[block] = flat(*(column[block] for column in columns))
        return result.reshape(arrays[0].shape)[()]

    return function


def cases(arguments: tuple[Floats, ...], *rules: tuple[Bools | bool, OnArrays | float]) -> Floats:
    """Each place takes the first rule that holds there, or NaN. A rule sees only its own places."""
    result, left = np.full(len(arguments[0]), np.nan), np.ones(len(arguments[0]), bool)
    for holds, rule in rules:
        places = left & holds
        if count := np.count_nonzero(places):
            if count == len(result) and callable(rule):
                return rule(*arguments)
            result[places] = rule(*(u[places] for u in arguments)) if callable(rule) else rule
            left ^= places
    return result


def each(scalar: Callable[..., float]) -> OnArrays:
    def function(*columns: Floats) -> Floats:
        values = map(scalar, *(column.tolist() for column in columns))
        return np.fromiter(values, float, len(columns[0]))

    return function


def once_each(flat: OnArrays) -> OnArrays:
    """For one or two arguments that often repeat, as parameters and whole numbers do."""

    def function(*columns: Floats) -> Floats:
        if len(columns[0]) < _FEW:
            return flat(*columns)
        keys = columns[0] if len(columns) == 1 else np.stack(columns, axis=1).view(complex)[:, 0]
        _, first, places = np.unique(keys, return_index=True, return_inverse=True, equal_nan=False)
        return flat(*(column[first] for column in columns))[places]

    return function


def by_table(flat: OnArrays) -> OnArrays:
    """Look values up if the argument holds only whole numbers close together, as draws do."""

    @wraps(flat)
    def function(x: Floats) -> Floats:
        if len(x) >= _FEW and x[0].is_integer():
            lo, hi = x.min(), x.max()
            # A table would lose the sign of a zero.
            if lo > 0 and hi - lo < len(x) / 2 and (x == np.floor(x)).all():
                table = flat(lo + np.arange(hi - lo + 1))
                return np.asarray(table[(x - lo).astype(np.intp)])
        return flat(x)

    return function


def from_arb(ball: Callable[..., arb]) -> OnArrays:
    """Right to the last bit, but a hundred times slower than `math`."""

    def nearest(*numbers: float) -> float:
        for bits in _PRECISIONS:
            with ctx.workprec(bits):
                value = ball(*map(arb, numbers))
            if value.rel_accuracy_bits() >= _FLOAT_BITS:
                return float(value)
        return float(value) if value.is_finite() else math.nan

    return once_each(each(nearest))


def interpolated(ball: Callable[[arb], arb], lo: float, hi: float, degree: int) -> OnArrays:
    """A smooth function of steady size on [lo, hi], from Arb's values at Chebyshev's points.

    Those are found on first use. Neither end is among them.
    """
    middle, half = (lo + hi) / 2, (hi - lo) / 2

    @cache
    def coefficients() -> tuple[float, Floats]:
        # Rounding in the fit is in proportion to what is fitted, so the level is kept out of it.
        level = float(from_arb(ball)(np.array([middle]))[0])
        rest: Callable[..., Any] = from_arb(lambda t: ball(middle + half * t) - level)
        return level, np.asarray(chebyshev.chebinterpolate(rest, degree), float)

    def function(x: Floats) -> Floats:
        level, series = coefficients()
        return np.asarray(level + chebyshev.chebval((x - middle) / half, series))

    return function


def interpolated_beyond(ball: Callable[[arb], arb], start: float, degree: int) -> OnArrays:
    """The same from `start` to infinity, for a function that is smooth in 1/x."""
    of_reciprocal = interpolated(lambda t: ball(1 / t), 0, 1 / start, degree)
    return lambda x: of_reciprocal(1 / x)
