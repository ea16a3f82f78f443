"""The gamma function and its relatives."""

import math
from functools import lru_cache

import numpy as np
from flint import arb

from sampler.arrays import Bools, Floats
from sampler.numerics.portable.elementwise import (
    OnArrays,
    by_table,
    cases,
    each,
    from_arb,
    interpolated,
    interpolated_beyond,
    once_each,
    ufunc,
)

LOG_ROOT_TAU = math.log(math.tau) / 2
# Past these, Γ and ln Γ overflow, which `math` reports by an exception.
_LARGEST_FOR_GAMMA, _LARGEST_FOR_LOG_GAMMA = 171.6243769563027, 2.556348e305
# Below this, Γ(x) is 1/x to the last bit.
_TINY = 1e-20
# From here on, what is left of a function after its leading term is smooth in 1/x.
_FAR = 10
# The float nearest to the zero of ψ, and the stretch around it where the recurrence cancels.
_DIGAMMA_ZERO, _AROUND_ZERO = 1.4616321449683623, (1.25, 1.75)
# The highest order of ζ to interpolate; proofs ask for the first few.
_HIGHEST_ORDER = 12
# ln of a ratio at which the smaller term no longer shows in a sum.
_LOG_NEGLIGIBLE = 40
# Every binomial coefficient of a whole n up to this is in float range.
_LARGEST_EXACT_ROW = 1029

_gamma, _log_gamma = each(math.gamma), each(math.lgamma)
_far_remainder = interpolated_beyond(
    lambda x: x * (x.lgamma() - (x - 0.5) * x.log() + x - (2 * arb.pi()).log() / 2), _FAR, 12
)
_far_digamma = interpolated_beyond(lambda x: x * (x.digamma() - x.log()), _FAR, 12)
_digamma_chord = interpolated(
    lambda x: (x.digamma() - arb(_DIGAMMA_ZERO).digamma()) / (x - _DIGAMMA_ZERO), *_AROUND_ZERO, 16
)


def _is_whole(x: Floats) -> Bools:
    return np.asarray(np.isfinite(x) & (x == np.floor(x)))


def _is_pole(x: Floats) -> Bools:
    return (x <= 0) & _is_whole(x)


def _sin_pi_of_gap(u: Floats, v: Floats) -> Floats:
    """sin(π(u - v)). Whole numbers go first, as u - v might round a small fraction away."""
    gap = (u - np.rint(u)) - (v - np.rint(v))
    turns = np.rint(u) % 2 + np.rint(v) % 2 + np.rint(gap)
    return np.asarray((1 - 2 * (turns % 2)) * np.sin(np.pi * (gap - np.rint(gap))))


@ufunc
@by_table
def gamma(x: Floats) -> Floats:
    return cases(
        (x,),
        (np.abs(x) < _TINY, np.reciprocal),
        (x > _LARGEST_FOR_GAMMA, np.inf),
        ((x > 0) | (x != np.floor(x)), _gamma),
    )


def _far_log_gamma(x: Floats) -> Floats:
    """Summed in SciPy's order: at large x, rounding is enough to decide a trial in a million."""
    return (x - 0.5) * np.log(x) - x + LOG_ROOT_TAU + _far_remainder(x) / x


@ufunc
@by_table
def gammaln(x: Floats) -> Floats:
    return cases(
        (x,),
        (x == -np.inf, -np.inf),
        ((x > _LARGEST_FOR_LOG_GAMMA) | _is_pole(x), np.inf),
        (x >= _FAR, _far_log_gamma),
        (True, _log_gamma),
    )


@ufunc
def gammasgn(x: Floats) -> Floats:
    return cases(
        (x,),
        (x >= 0, lambda x: np.copysign(1, x)),
        (x != np.floor(x), lambda x: 1 - 2 * (np.floor(x) % 2)),
    )


def stirling_remainder(x: Floats) -> Floats:
    """What Stirling's formula lacks of ln Γ(x), for x > 0."""
    return cases(
        (x,),
        (x >= _FAR, lambda x: _far_remainder(x) / x),
        (x > 0, lambda x: _log_gamma(x) - (x - 0.5) * np.log(x) + x - LOG_ROOT_TAU),
    )


def _positive_digamma(x: Floats) -> Floats:
    """By ψ(x) = ψ(x + 1) - 1/x."""
    is_near = x < _FAR
    far = np.where(is_near, x + _FAR, x)
    steps = sum(1 / (x + k) for k in reversed(range(_FAR)))
    return np.log(far) + _far_digamma(far) / far - np.where(is_near, steps, 0)


def _digamma_around_zero(x: Floats) -> Floats:
    least = from_arb(arb.digamma)(np.array([_DIGAMMA_ZERO]))
    return least + (x - _DIGAMMA_ZERO) * _digamma_chord(x)


@ufunc
@by_table
def digamma(x: Floats) -> Floats:
    return cases(
        (x,),
        ((x > _AROUND_ZERO[0]) & (x < _AROUND_ZERO[1]), _digamma_around_zero),
        (x == 0, lambda x: -1 / x),
        (x > 0, _positive_digamma),
        (
            x != np.floor(x),
            lambda x: _positive_digamma(1 - x) - np.pi / np.tan(np.pi * (x - np.rint(x))),
        ),
    )


@lru_cache(_HIGHEST_ORDER)
def _far_zeta(order: int) -> OnArrays:
    return interpolated_beyond(lambda x: arb(order).zeta(x) * x ** (order - 1), _FAR, 16)


def _zeta_of_low_order(orders: Floats, x: Floats) -> Floats:
    """By ζ(s, x) = ζ(s, x + 1) + 1/x^s."""
    far = x + _FAR
    result = far ** (1 - orders)
    for order in set(orders.tolist()):
        result[orders == order] *= _far_zeta(int(order))(far[orders == order])
    for k in reversed(range(_FAR)):
        result += (x + k) ** -orders
    return result


@ufunc
def zeta(order: Floats, x: Floats) -> Floats:
    """Hurwitz's, for x >= 0."""
    # Arb would take for ever at a huge order.
    is_first_term = (x ** (1 - order) == 0) | (order * np.log1p(1 / x) > _LOG_NEGLIGIBLE)
    return cases(
        (order, x),
        (~((order >= 1) & (x >= 0)), np.nan),
        ((order == 1) | (x == 0), np.inf),
        (_is_whole(order) & (order <= _HIGHEST_ORDER), _zeta_of_low_order),
        (is_first_term | (x == np.inf), lambda order, x: x**-order),
        (True, from_arb(arb.zeta)),
    )


def _large_beta(a: Floats, b: Floats) -> Floats:
    """For 0 < a <= b, by Stirling's formula, whose large terms cancel on paper."""
    rest = stirling_remainder(a) + stirling_remainder(b) - stirling_remainder(a + b)
    share = a / b
    logs = a * (np.log(a) - np.log(b)) - (a + b - 0.5) * np.log1p(share) - np.log(a) / 2
    return np.asarray(np.exp(logs + rest + LOG_ROOT_TAU))


def _beta_at_pole(a: Floats, b: Floats) -> Floats:
    """For a pole a of Γ, which a pole at a + b may cancel."""
    return cases(
        (a, b),
        (
            _is_whole(b) & (b > 0) & (a + b <= 0),
            lambda a, b: (1 - 2 * (b % 2)) * beta(1 - a - b, b),
        ),
        (True, np.inf),
    )


@ufunc
def beta(a: Floats, b: Floats) -> Floats:
    a, b = np.minimum(a, b), np.maximum(a, b)
    return cases(
        (a, b),
        ((a == -np.inf) & (b < np.inf), np.inf),
        (_is_pole(a) | _is_pole(b), _beta_at_pole),
        ((a > 0) & (b == np.inf), 0.0),
        (~np.isfinite(a) | ~np.isfinite(b), np.nan),
        (_is_pole(a + b), 0.0),
        (
            (np.abs(a) + np.abs(b) < _LARGEST_FOR_GAMMA - 1) & (np.abs(a * b) > _TINY),
            lambda a, b: _gamma(b) / gamma(a + b) * _gamma(a),
        ),
        (a > 0, _large_beta),
        (True, from_arb(lambda a, b: a.gamma() * b.gamma() * (a + b).rgamma())),
    )


@ufunc
def binom(n: Floats, k: Floats) -> Floats:
    both_whole = _is_whole(n) & _is_whole(k)
    return cases(
        (n, k),
        (_is_whole(n) & (n < 0) | np.isnan(n) | ~np.isfinite(k), np.nan),
        (_is_whole(k) & (k < 0) | both_whole & (k > n), 0.0),
        ((k == 0) | (k == n), 1.0),
        (n == np.inf, lambda n, k: n**k),
        (
            both_whole & (n <= _LARGEST_EXACT_ROW),
            once_each(each(lambda n, k: math.comb(int(n), int(k)))),
        ),
        ((n > -1) & (k > -1) & (k - n < 0.5), lambda n, k: 1 / (n + 1) / beta(n - k + 1, k + 1)),
        (
            (n > -1) & (k > n),
            lambda n, k: _sin_pi_of_gap(k, n) / np.pi * beta(n + 1, k - n),
        ),
        (
            n > -np.inf,
            from_arb(lambda n, k: (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma()),
        ),
    )
