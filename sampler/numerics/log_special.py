"""The logarithms of the incomplete gamma and beta functions and of Bessel's I and K.

Each comes from `special` where that stays in float range and keeps its digits, and otherwise from
quadrature or Arb. Callers silence NumPy's floating-point warnings.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from flint import acb, arb

from sampler.arrays import Bools, Floats
from sampler.numerics import special
from sampler.numerics.balls import BITS, precision

# SciPy's values are used above this, and up to these parameters.
_LEAST, _LARGEST_SHAPE, _LARGEST_ORDER = 1e-280, 500, 200
# Past this, the odds of a beta distribution leave float range.
_LARGEST_LOGIT = 600
# A ball of ln I or ln K is used as a float if its radius is below this share of it.
_NARROW = 1e-15
# Arb is slow, and gives no digits, for a larger order unless the argument is far from it.
_ARB_ORDER = 1e7
# In standard deviations: how far past its mean the gamma series is summed, and its terms for each.
_NEAR_MEAN, _TERMS_A_SPREAD = 3, 25


class Tail(NamedTuple):
    """ln of the lesser of a distribution's two tails at a point, and which of them that is."""

    log: Floats
    is_lower: Bools

    def side(self, lower: bool) -> Floats:
        """ln of the lower tail, or of the upper one."""
        return np.where(self.is_lower == lower, self.log, np.log1p(-np.exp(self.log)))


def _lesser(
    lower: Callable[..., Floats], upper: Callable[..., Floats], *arguments: Floats
) -> tuple[Floats, Bools]:
    values = np.array(lower(*arguments))
    is_upper = values > 0.5
    values[is_upper] = upper(*(u[is_upper] for u in arguments))
    return values, ~is_upper


def _is_inside(u: Floats) -> Bools:
    return (u > 0) & (u < np.inf)


def gamma_tail(a: Floats, u: Floats) -> Tail:
    """Of the gamma distribution of shape a, at u."""
    a, u = np.broadcast_arrays(a, u)
    values, is_lower = _lesser(special.gammainc, special.gammaincc, a, u)
    logs, is_lower = np.array(np.log(values)), np.array(is_lower)
    if (redo := (~(values > _LEAST) | (a > _LARGEST_SHAPE)) & _is_inside(a) & _is_inside(u)).any():
        from sampler.numerics.portable.distributions import gamma_tails

        below, above, _ = gamma_tails(a[redo], u[redo])
        logs[redo], is_lower[redo] = np.minimum(below, above), below < above
    return Tail(logs, is_lower)


def beta_tail(a: Floats, b: Floats, logit: Floats) -> Tail:
    """Of the beta distribution, at the x whose ln(x/(1 - x)) is given, so 1 - x keeps digits."""
    a, b, logit = np.broadcast_arrays(a, b, logit)
    is_mirrored = logit > 0
    near, far = np.where(is_mirrored, b, a), np.where(is_mirrored, a, b)
    x = np.asarray(special.expit(-np.abs(logit)))
    values, is_near = _lesser(special.betainc, special.betaincc, near, far, x)
    logs, is_lower = np.array(np.log(values)), np.array(is_near != is_mirrored)
    redo = ~(values > _LEAST) | (a + b > _LARGEST_SHAPE) | (np.abs(logit) > _LARGEST_LOGIT)
    if (redo := redo & _is_inside(a) & _is_inside(b) & np.isfinite(logit)).any():
        from sampler.numerics.portable.tails import Beta

        law = Beta(a[redo], b[redo])
        below, above, _ = law.tails(logit[redo] - law.centre)
        logs[redo], is_lower[redo] = np.minimum(below, above), below < above
    return Tail(logs, is_lower)


def _ball_side(log_own: arb, is_wanted: bool) -> arb:
    return log_own if is_wanted else (-log_own.exp()).log1p()


def ball_gamma(a: arb, u: arb, lower: bool) -> arb:
    """ln of a tail. Near the mean Arb's own can take seconds, so there it sums DLMF 8.5.1."""
    if u.is_zero() or a.is_zero():
        return arb.nan() if a == u else arb.neg_inf() if u.is_zero() == lower else arb(0)
    spread = 0 if u < a / 2 else math.sqrt(float(a))
    if not spread**2 < _ARB_ORDER:
        return arb.nan()
    if u.mid() < a.mid() + _NEAR_MEAN * (spread + 1):
        terms = BITS + int(_TERMS_A_SPREAD * spread)
        series = acb(u).hypgeom([1], [a + 1], n=terms).real
        return _ball_side(a * u.log() - u - (a + 1).lgamma() + series.log(), lower)
    return _ball_side(acb(u).gamma_upper(a, regularized=1).real.log(), not lower)


def ball_beta(a: arb, b: arb, logit: arb) -> arb:
    """ln of the lower tail."""
    is_lower = logit.mid() < (a / b).log().mid()
    near, far, logit = (a, b, logit) if is_lower else (b, a, -logit)
    x = 1 / (1 + (-logit).exp())
    return _ball_side(x.beta_lower(near, far, regularized=1).log(), is_lower)


def ball_bessel_i(order: arb, u: arb) -> arb:
    """ln of I(u) exp(-u) over the first term of I's series: it falls from 0 as u rises."""
    if u < 1:
        return (u * u / 4).hypgeom_0f1(order + 1).log() - u
    return u.bessel_i(order, scaled=True).log() - order * (u / 2).log() + (order + 1).lgamma()


def ball_bessel_k(order: arb, u: arb) -> arb:
    """ln of K(u) exp(u)."""
    return arb.pos_inf() if u.is_zero() else u.bessel_k(order, scaled=True).log()


def _mended(logs: Floats, doubtful: Bools, ball: Callable[..., arb], *arguments: Floats) -> Floats:
    """NaN where not even Arb can tell."""
    logs = np.array(logs)
    if doubtful.any():
        rows, back = np.unique([u[doubtful] for u in arguments], axis=1, return_inverse=True)
        with precision():
            found = [ball(*map(arb, row)) for row in rows.T.tolist()]
            near = [float(b) if b.rad() < _NARROW * (1 + abs(b.mid())) else math.nan for b in found]
        logs[doubtful] = np.array(near)[back.ravel()]
    return logs


def bessel_i(order: Floats, u: Floats) -> Floats:
    """As `ball_bessel_i`, for an order and a u that are not negative."""
    order, u = np.broadcast_arrays(order, u)
    values = special.ive(np.where(order > _LARGEST_ORDER, np.nan, order), u)
    logs = np.log(values) - special.xlogy(order, u / 2) + special.gammaln(order + 1)
    # Near 0 those terms cancel, and the rest is -u to the last bit.
    logs = np.where(
        is_tiny := u * u < 1e-17 * (1 + order), -u, np.where(u == np.inf, -np.inf, logs)
    )
    doubtful = ~(values > _LEAST) & ~is_tiny & _is_inside(u) & _is_inside(1 + order)
    return _mended(logs, doubtful, ball_bessel_i, order, u)


def bessel_k(order: Floats, u: Floats) -> Floats:
    """As `ball_bessel_k`."""
    order, u = np.broadcast_arrays(order, u)
    values = special.kve(np.where(order > _LARGEST_ORDER, np.nan, order), u)
    logs = np.where(u == 0, np.inf, np.where(u == np.inf, -np.inf, np.log(values)))
    doubtful = ~np.isfinite(logs) & _is_inside(u) & _is_inside(1 + order)
    return _mended(logs, doubtful, ball_bessel_k, order, u)
