"""Quantiles, as the roots of CDFs."""

from collections.abc import Callable

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.numerics.portable.normal import ndtri
from sampler.numerics.portable.tails import Beta, Gamma

# No float comes of a z beyond this, not even Student's t, which is about exp(z/2).
_REACH = 3000.0
# Newton's method doubles the digits, so a step from a miss this small is the last.
_NEAR = 1e-8
# Enough for halving alone, whether of the reach or of the whole numbers that floats hold.
_MOST_STEPS = 120


def root(law: Gamma | Beta, lower: Floats, upper: Floats) -> Floats:
    """The z that has these masses below and above it, by Newton's method within a bracket.

    It solves for ln(-ln(the smaller tail)), which is nearly a line even far out.
    """
    side, tail = np.where(lower < upper, -1.0, 1.0), np.minimum(lower, upper)
    wanted = np.log(-np.log(tail))
    z = -side * ndtri(tail) * np.minimum(law.spread, 1)
    lo, hi, done = np.full_like(z, -_REACH), np.full_like(z, _REACH), np.zeros(len(z), bool)
    for _ in range(_MOST_STEPS):
        tails = law.tails(z)
        found = np.where(side < 0, tails.lower, tails.upper)
        miss = side * (np.log(np.abs(found)) - wanted)
        lo, hi = np.where(miss < 0, z, lo), np.where(miss < 0, hi, z)
        newton = z + miss * found * np.exp(found - tails.density)
        middle = np.sinh((np.arcsinh(lo / law.spread) + np.arcsinh(hi / law.spread)) / 2)
        inside, near = (newton > lo) & (newton < hi), np.abs(miss) < _NEAR
        z = np.where(done, z, np.where(inside | near, newton, middle * law.spread))
        done |= near | (hi - lo <= 1e-14 * np.abs(z))
        if done.all():
            break
    return np.asarray(z)


def first_whole(reaches: Callable[[Floats], Bools], guess: Floats, most: Floats) -> Floats:
    """The least whole k in [0, most] that reaches. Strides double from the guess, then halve."""
    lo, hi, k = np.full_like(guess, -1), most, np.clip(np.floor(guess), 0, most)
    stride = np.maximum(np.spacing(k), 1)
    for _ in range(_MOST_STEPS):
        reached = reaches(k) | (k >= hi)
        lo, hi = np.where(reached, lo, k), np.where(reached, k, hi)
        middle = np.floor(lo / 2 + hi / 2)
        is_open = (middle > lo) & (middle < hi) | (hi == np.inf)
        if not is_open.any():
            break
        onward = np.where(reached, np.maximum(k - stride, middle), np.minimum(k + stride, middle))
        k, stride = np.where(is_open, onward, hi), 2 * stride
    return hi
