"""Numbers for proofs: exact fractions where possible, and otherwise Arb's balls of 256 bits.

A ball is a midpoint with a radius that bounds its error (Johansson, "Arb: efficient
arbitrary-precision midpoint-radius interval arithmetic", 2017).
"""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from flint import arb, ctx, fmpq

Number = fmpq | arb

BITS = 256
# A fraction of more bits becomes a ball, so that exact arithmetic stays quick.
_LONGEST_FRACTION = 2048
# A ball this narrow, around a whole number below this, is taken to be that number.
_NEGLIGIBLE, _LARGEST_WHOLE = arb(2.0**-150), 2**100
# A few more bits than a float has.
_LEAST_ACCURACY = 60
# Floats hold every whole number below this.
EXACT_WHOLE = 2**53


class Intractable(ArithmeticError):
    """The analysis cannot go on, so the verdict is `unknown`."""


@dataclass
class _Sharing:
    users: int = 0
    before: int = 0


class _ThreadPool:
    """FLINT keeps memory for each thread, and frees it only when that thread asks."""

    def __del__(self, cleanup: Callable[[], None] = ctx.cleanup) -> None:
        cleanup()


_sharing, _lock, _thread = _Sharing(), threading.Lock(), threading.local()


@contextmanager
def precision() -> Iterator[None]:
    """Work at BITS, with infinities taken quietly.

    All threads share Arb's precision, so the last one out restores it.
    """
    if not hasattr(_thread, "pool"):
        _thread.pool = _ThreadPool()
    with _lock:
        if not _sharing.users:
            _sharing.before, ctx.prec = ctx.prec, BITS
        _sharing.users += 1
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        with _lock:
            _sharing.users -= 1
            if not _sharing.users:
                ctx.prec = _sharing.before


def snap(value: arb) -> arb:
    """The whole number that a ball matches to 45 decimals, as sin(pi) does 0; else the ball."""
    is_whole = value.contains_integer() and value.rad() < _NEGLIGIBLE
    return (value.mid() + 0.5).floor() if is_whole and value.abs_upper() < _LARGEST_WHOLE else value


def tidy(value: Number) -> Number:
    """The number in its simplest form. Its sign is certain and it has float precision at least."""
    if isinstance(value, fmpq):
        return value if value.height_bits() <= _LONGEST_FRACTION else arb(value)
    value = snap(value)
    if value.is_integer() and value.abs_upper() < _LARGEST_WHOLE:
        return value.fmpq()
    if not value.is_finite() or value.rel_accuracy_bits() < _LEAST_ACCURACY:
        raise Intractable
    return value


def magnitude(value: Number) -> Number:
    return -value if value < 0 else value


def exact(value: float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def whole(value: Number) -> int | None:
    return int(value.p) if isinstance(value, fmpq) and value.q == 1 else None


def raised(base: Number, exponent: Number) -> Number:
    count = whole(exponent)
    if count is None:
        return tidy(abs(arb(base)) ** arb(exponent))
    if isinstance(base, fmpq) and base.height_bits() * abs(count) <= _LONGEST_FRACTION:
        return base**count
    return tidy(arb(base) ** count)


def is_ordinary(size: float) -> bool:
    """Whether a positive float is clear of both underflow and overflow."""
    return 1e-300 < size < 1e300


def log_size(value: Number) -> float:
    """About ln|value|."""
    size = abs(nearest(value))
    return math.log(size) if is_ordinary(size) else float(abs(arb(value)).log())


def nearest(value: Number) -> float:
    return float(arb(value))


def float_bounds(value: Number) -> tuple[float, float]:
    """Floats at or below and at or above the number; the whole line if it is undefined."""
    ball = arb(value)
    if math.isnan(float(ball)):
        return -math.inf, math.inf
    lo, hi = float(ball.lower()), float(ball.upper())
    return (
        lo if lo < math.inf and ball >= lo else math.nextafter(lo, -math.inf),
        hi if hi > -math.inf and ball <= hi else math.nextafter(hi, math.inf),
    )
