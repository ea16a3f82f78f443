"""Interval arithmetic on arrays of floats, rounded outwards (Moore, Interval Analysis, 1966).

A lower end is never +inf and an upper end never -inf, so that overflow loses nothing and sums
hold no NaN. A value of -inf, such as ln 0, is therefore the interval from -inf to -LARGEST.
Callers silence NumPy's floating-point warnings.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sampler.arrays import Floats

LARGEST, SMALLEST = sys.float_info.max, sys.float_info.min
# Relative errors allowed for: one rounding, NumPy's elementary functions, SciPy's special ones.
ROUNDING, ELEMENTARY, SPECIAL = 2.0**-52, 2.0**-49, 2.0**-44
# The absolute error allowed for in a phase, in turns, from which a crest has been subtracted.
_PHASE = 1e-15


class Interval(NamedTuple):
    lo: Floats
    hi: Floats


Bounds = Callable[[Interval], Interval]


def outward(lo: Floats, hi: Floats, error: float = ROUNDING, margin: float = SMALLEST) -> Interval:
    """Widen by a relative error and an absolute margin, which by default covers underflow."""
    lo, hi = np.minimum(lo, LARGEST), np.maximum(hi, -LARGEST)
    lo -= np.abs(lo) * error
    hi += np.abs(hi) * error
    if margin:
        lo -= margin
        hi += margin
    return Interval(lo, hi)


def clip(u: Interval, least: float, most: float) -> Interval:
    return Interval(*(np.minimum(np.maximum(end, least), most) for end in u))


def add(u: Interval, v: Interval) -> Interval:
    return outward(u.lo + v.lo, u.hi + v.hi, margin=0)


def subtract(u: Interval, v: Interval) -> Interval:
    return outward(u.lo - v.hi, u.hi - v.lo, margin=0)


def negate(u: Interval) -> Interval:
    return Interval(-u.hi, -u.lo)


def multiply(u: Interval, v: Interval) -> Interval:
    corners = np.array([u.lo * v.lo, u.lo * v.hi, u.hi * v.lo, u.hi * v.hi])
    corners[np.isnan(corners)] = 0
    return outward(corners.min(axis=0), corners.max(axis=0))


def stretch(u: Interval, factor: Interval) -> Interval:
    """A quicker product, for a factor that is positive, finite and one rounding wide."""
    return outward(u.lo * factor.hi, u.hi * factor.hi, 4 * ROUNDING)


def shift(u: Interval, factor: Interval) -> Interval:
    """The product with a power of two, which is exact, so that halves of even numbers are whole."""
    lo, hi = u.lo * factor.lo, u.hi * factor.lo
    lo = np.where((u.lo != 0) & (np.abs(lo) < SMALLEST), -SMALLEST, lo)
    hi = np.where((u.hi != 0) & (np.abs(hi) < SMALLEST), SMALLEST, hi)
    return Interval(np.minimum(lo, LARGEST), np.maximum(hi, -LARGEST))


def absolute(u: Interval) -> Interval:
    return Interval(np.maximum(np.maximum(u.lo, -u.hi), 0), np.maximum(-u.lo, u.hi))


def reciprocal(u: Interval) -> Interval:
    signed = (u.lo >= 0) | (u.hi <= 0)
    lo = np.where(signed & (u.hi != 0), 1 / u.hi, -np.inf)
    return outward(lo, np.where(signed & (u.lo != 0), 1 / u.lo, np.inf))


def square(u: Interval) -> Interval:
    size = absolute(u)
    lo, hi = outward(size.lo * size.lo, size.hi * size.hi)
    return Interval(np.maximum(lo, 0), hi)


def odd_power(u: Interval, exponent: Interval) -> Interval:
    """u to a positive odd exponent."""
    return outward(u.lo**exponent.lo, u.hi**exponent.lo, ELEMENTARY)


def even_power(u: Interval, exponent: Interval) -> Interval:
    return power(absolute(u), exponent)


def power(u: Interval, exponent: Interval) -> Interval:
    """u to a positive exponent, over the part of u that is not negative."""
    base = clip(u, 0, np.inf)
    lo = base.lo ** np.where(base.lo < 1, exponent.hi, exponent.lo)
    hi = base.hi ** np.where(base.hi < 1, exponent.lo, exponent.hi)
    return clip(outward(lo, hi, ELEMENTARY), 0, np.inf)


def monotone(
    values: Callable[[Floats], Floats],
    *,
    rising: bool = True,
    error: float = ELEMENTARY,
    margin: float = SMALLEST,
    least: float = -math.inf,
) -> Bounds:
    """The bounds of a function that only rises, or only falls, and stays above `least`."""

    def bounds(u: Interval) -> Interval:
        lo, hi = u if rising else (u.hi, u.lo)
        lo, hi = outward(values(lo), values(hi), error, margin)
        return Interval(lo if least == -math.inf else np.maximum(lo, least), hi)

    return bounds


def wave(values: Callable[[Floats], Floats], crest: float) -> Bounds:
    """The bounds of sine or cosine, whose crests are `crest` turns past each whole turn."""

    def bounds(u: Interval) -> Interval:
        first, last = outward(u.lo / math.tau - crest, u.hi / math.tau - crest, ELEMENTARY, _PHASE)
        left, right = values(u.lo), values(u.hi)
        lo, hi = outward(np.minimum(left, right), np.maximum(left, right), ELEMENTARY, 0)
        lo = np.where(np.floor(last - 0.5) >= first - 0.5, -1.0, lo)
        return clip(Interval(lo, np.where(np.floor(last) >= first, 1.0, hi)), -1, 1)

    return bounds


def choose(test: Interval, then: Interval, otherwise: Interval) -> Interval:
    """`then` where the test is positive, else `otherwise`; both where it may be either."""
    may, must = test.hi > 0, test.lo > 0
    return Interval(
        np.minimum(np.where(may, then.lo, np.inf), np.where(must, np.inf, otherwise.lo)),
        np.maximum(np.where(may, then.hi, -np.inf), np.where(must, -np.inf, otherwise.hi)),
    )


def unbounded_where(jumps: Floats) -> Interval:
    """The slope of a step: anything where it jumps, and 0 elsewhere."""
    size = np.where(jumps, np.inf, 0.0)
    return Interval(-size, size)
