"""Bessel's I and K, and the functions that are only a careful use of exp and log."""

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.numerics.portable.elementwise import (
    cases,
    from_arb,
    interpolated,
    interpolated_beyond,
    ufunc,
)

# Where each Bessel function changes from its form near 0 to its form far out.
_I0_FAR, _I1_FAR = 700, 8

_far_i0e = interpolated_beyond(lambda x: x.sqrt() * x.bessel_i(0, scaled=True), _I0_FAR, 6)
_far_i1e = interpolated_beyond(lambda x: x.sqrt() * x.bessel_i(1, scaled=True), _I1_FAR, 26)
_near_i1e = interpolated(lambda x: x.bessel_i(1, scaled=True) * (1 + x) / x, 0, _I1_FAR, 32)


@ufunc
def i0(x: Floats) -> Floats:
    return np.i0(x)


@ufunc
def i0e(x: Floats) -> Floats:
    size = np.abs(x)
    return cases(
        (size,),
        (size < _I0_FAR, lambda u: np.i0(u) * np.exp(-u)),
        (True, lambda u: _far_i0e(u) / np.sqrt(u)),
    )


@ufunc
def i1e(x: Floats) -> Floats:
    size = np.abs(x)
    values = cases(
        (size,),
        (size < _I1_FAR, lambda u: _near_i1e(u) * u / (1 + u)),
        (True, lambda u: _far_i1e(u) / np.sqrt(u)),
    )
    return np.copysign(values, x)


def _is_usual(order: Floats, x: Floats) -> Bools:
    """Arb has no digits for a larger order, unless x is far from it."""
    return (np.abs(order) < 1e7) & (x > 0) & (x < np.inf)


@ufunc
def ive(order: Floats, x: Floats) -> Floats:
    """For x >= 0."""
    return cases(
        (order, x),
        (_is_usual(order, x), from_arb(lambda v, u: u.bessel_i(v, scaled=True))),
        ((x == 0) & (order >= 0), lambda v, _: (v == 0).astype(float)),
    )


@ufunc
def kve(order: Floats, x: Floats) -> Floats:
    return cases(
        (order, x),
        (_is_usual(order, x), from_arb(lambda v, u: u.bessel_k(v, scaled=True))),
        ((x == 0) & ~np.isnan(order), np.inf),
    )


@ufunc
def expit(x: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-x)))


@ufunc
def logit(p: Floats) -> Floats:
    return np.where(np.abs(p - 0.5) < 0.25, 2 * np.arctanh(2 * p - 1), np.log(p / (1 - p)))


@ufunc
def xlogy(x: Floats, y: Floats) -> Floats:
    return np.where((x == 0) & ~np.isnan(y), 0.0, x * np.log(y))
