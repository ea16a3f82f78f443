"""Arithmetic on arrays whose values may lie far outside float range: a logarithmic number system.

Each operation is given the plain float result, and mends it where that over- or underflowed.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sampler.arrays import Bools, Floats

# A float whose logarithm is within this has all its digits.
SAFE = 700.0
# exp gives 0 below this, and is slow to do so.
_UNDERFLOW = -746
# A float's 53 bits span a little less than this in ln; a sum cannot notice a share of _NEGLIGIBLE.
_DIGITS, _NEGLIGIBLE = 40, -50.0


class LogFloat(NamedTuple):
    """`value` is as near as a float gets and keeps the sign; `size` is ln|value| in full.

    `size` is None if `value` says it all. `off` marks where a condition among the factors is false.
    """

    value: Floats
    size: Floats | None = None
    off: Bools | None = None

    def log(self) -> Floats:
        return np.log(np.abs(self.value)) if self.size is None else self.size

    def sign(self) -> Floats:
        return np.copysign(1.0, self.value)


# Takes the plain float result, and then the operands.
Rule = Callable[..., LogFloat]


def from_log(sign: Floats | float, size: Floats) -> LogFloat:
    values = np.exp(size, out=np.zeros(np.shape(size)), where=~(size < _UNDERFLOW))
    return LogFloat(np.copysign(values, sign), size)


def lost(size: Floats) -> Bools:
    """Where a float with this logarithm may have over- or underflowed."""
    return ~(np.abs(size) < SAFE)


def mend(plain: Floats, doubtful: Bools, sign: Floats | float, size: Floats) -> LogFloat:
    """The plain result, or where that is `doubtful` the one with this sign and logarithm."""
    if not doubtful.any():
        return LogFloat(plain, size if lost(size).any() else None)
    return LogFloat(np.where(doubtful, from_log(sign, size).value, plain), size)


def add(plain: Floats, a: LogFloat, b: LogFloat) -> LogFloat:
    size = np.log(np.abs(plain))
    # An addend with few digits left still counts in a sum that is only just in range.
    doubtful = ~(np.abs(size) < SAFE - _DIGITS)
    if not doubtful.any():
        return LogFloat(plain)
    first, second, up, down = (
        np.broadcast_to(part, np.shape(plain))[doubtful]
        for part in (a.log(), b.log(), a.sign(), b.sign())
    )
    larger = np.maximum(first, second)
    # The floor keeps exp off its slow path, far below what a sum can notice.
    lesser = np.exp(np.fmax(np.minimum(first, second) - larger, _NEGLIGIBLE)) * up * down
    exact = ~(lost(first) | lost(second) | np.isinf(plain[doubtful]))
    full = np.where(np.isinf(larger), larger, larger + np.log1p(lesser))
    full[exact] = size[doubtful][exact]
    full[(first == np.inf) & (second == np.inf) & (up != down)] = np.nan
    value, size = np.array(plain), np.array(size)
    mended = from_log(np.where(first > second, up, down), full).value
    value[doubtful], size[doubtful] = np.where(exact, plain[doubtful], mended), full
    return LogFloat(value, size)


def subtract(plain: Floats, a: LogFloat, b: LogFloat) -> LogFloat:
    return add(plain, a, LogFloat(-b.value, b.size))


def multiply(plain: Floats, a: LogFloat, b: LogFloat) -> LogFloat:
    off = a.off if b.off is None else b.off if a.off is None else a.off | b.off
    return _scale(plain, a, b, np.add, off)


def divide(plain: Floats, a: LogFloat, b: LogFloat) -> LogFloat:
    return _scale(plain, a, b, np.subtract, a.off)


def _scale(plain: Floats, a: LogFloat, b: LogFloat, join: np.ufunc, off: Bools | None) -> LogFloat:
    first, second = a.log(), b.log()
    doubtful = lost(first) | lost(second)
    value, size, _ = mend(plain, doubtful, a.sign() * b.sign(), join(first, second))
    if off is None:
        return LogFloat(value, size)
    size = None if size is None else np.where(off, -np.inf, size)
    return LogFloat(np.where(off, 0.0, value), size, off)


def power(plain: Floats, base: LogFloat, exponent: LogFloat) -> LogFloat:
    size = base.log()
    sign = np.where(size == -np.inf, 1.0, base.sign())
    if (sign < 0).any():
        sign = sign**exponent.value
    scaled = np.where((exponent.value == 0) | (size == 0), 0.0, exponent.value * size)
    return mend(plain, lost(size), sign, np.where(np.isnan(sign), np.nan, scaled))


def negative(plain: Floats, a: LogFloat) -> LogFloat:
    return LogFloat(plain, a.size, a.off)


def compare(relation: Callable[..., Floats]) -> Rule:
    def holds(plain: Floats, a: LogFloat, b: LogFloat) -> LogFloat:
        if a.size is not None or b.size is not None:
            tied = a.value == b.value
            plain = np.where(tied, relation(a.sign() * a.log(), b.sign() * b.log()), plain)
            plain = np.where(tied & (a.value == 0), relation(_order(a, b), 0), plain)
        return LogFloat(np.asarray(plain, dtype=float), None, plain == 0)

    return holds


def _order(a: LogFloat, b: LogFloat) -> Floats:
    """The sign of a - b."""
    gap = subtract(a.value - b.value, a, b)
    return np.where(gap.log() == -np.inf, 0.0, gap.sign())


def choose(plain: Floats, condition: LogFloat, then: LogFloat, otherwise: LogFloat) -> LogFloat:
    if then.size is None and otherwise.size is None:
        return LogFloat(plain)
    return LogFloat(plain, np.where(condition.value != 0, then.log(), otherwise.log()))


def extreme(direction: int) -> Rule:
    """The rule for the larger of two values (1), or for the smaller (-1)."""

    def pick(plain: Floats, a: LogFloat, b: LogFloat) -> LogFloat:
        if a.off is not None and b.off is not None and a.size is None and b.size is None:
            return LogFloat(plain, None, plain == 0)
        first = direction * _order(a, b) > 0
        value = np.where(np.isnan(plain), plain, np.where(first, a.value, b.value))
        return LogFloat(value, np.where(np.isnan(plain), plain, np.where(first, a.log(), b.log())))

    return pick


def through_zero(plain: Floats, a: LogFloat, slope: float = 1.0) -> LogFloat:
    """For a function that is `slope` times its argument where that is tiny."""
    tiny = a.log() < -SAFE
    size = np.where(tiny, a.log() + math.log(slope), np.log(np.abs(plain)))
    return mend(plain, tiny, a.value, size)


def from_size(log_size: Callable[[Floats], Floats]) -> Rule:
    """The rule for a positive function whose logarithm floats can compute."""

    def positive(plain: Floats, a: LogFloat) -> LogFloat:
        size = log_size(a.value)
        return mend(plain, lost(size), 1.0, size)

    return positive


def when_lost(log_size: Callable[..., Floats]) -> Rule:
    """The rule for a function whose logarithm is slow, so that it is taken only where needed."""

    def mended(plain: Floats, *operands: LogFloat) -> LogFloat:
        size = np.array(np.log(np.abs(plain)))
        if (doubtful := ~(np.abs(size) < SAFE - _DIGITS)).any():
            columns = (np.broadcast_to(u.value, size.shape)[doubtful] for u in operands)
            size[doubtful] = log_size(*columns)
        return mend(plain, doubtful, np.where(np.isnan(plain), 1.0, plain), size)

    return mended
