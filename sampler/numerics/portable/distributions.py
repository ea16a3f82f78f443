"""The CDFs and quantiles of the gamma and beta distributions, and of those that reduce to them."""

import numpy as np
from flint import acb, arb

from sampler.arrays import Bools, Floats
from sampler.numerics.portable.elementwise import cases, from_arb, ufunc
from sampler.numerics.portable.normal import ndtr, ndtri
from sampler.numerics.portable.others import expit, logit
from sampler.numerics.portable.roots import first_whole, root
from sampler.numerics.portable.tails import Beta, Gamma, Tails

# From this many degrees of freedom on, Student's t is normal to the last bit.
_NORMAL_DF = 1e23
# A CDF this close to a chance counts as equal to it, as that of Binomial(5, 1/2) is to 1/2 at 2.
_TIE = 1e-13
# Outside these, Kolmogorov's tail rounds to 1 and to 0.
_KOLMOGOROV_RANGE = 0.1, 19.4


def _is_shape(a: Floats) -> Bools:
    return (a > 0) & (a < np.inf)


def _is_inside(p: Floats) -> Bools:
    return (p > 0) & (p < 1)


def gamma_tails(a: Floats, x: Floats) -> Tails:
    is_close = np.abs(x - a) < a / 2
    return Gamma(a).tails(np.where(is_close, np.log1p((x - a) / a), np.log(x) - np.log(a)))


def _beta_tails(a: Floats, b: Floats, x: Floats) -> Tails:
    law = Beta(a, b)
    return law.tails(logit(x) - law.centre)


@ufunc
def gammainc(a: Floats, x: Floats) -> Floats:
    return cases(
        (a, x),
        (_is_shape(a) & _is_shape(x), lambda a, x: np.exp(gamma_tails(a, x).lower)),
        ((x >= 0) & (a > x), 0.0),
        ((a >= 0) & (x > a), 1.0),
    )


@ufunc
def gammaincc(a: Floats, x: Floats) -> Floats:
    return cases(
        (a, x),
        (_is_shape(a) & _is_shape(x), lambda a, x: np.exp(gamma_tails(a, x).upper)),
        (True, lambda a, x: 1 - gammainc(a, x)),
    )


@ufunc
def gammaincinv(a: Floats, p: Floats) -> Floats:
    def inside(a: Floats, p: Floats) -> Floats:
        z = root(Gamma(a), p, 1 - p)
        return np.where(np.abs(z) < 700, a * np.exp(z), np.exp(z + np.log(a)))

    return cases(
        (a, p), (~_is_shape(a), np.nan), (_is_inside(p), inside), (p == 0, 0.0), (p == 1, np.inf)
    )


@ufunc
def chdtrc(df: Floats, x: Floats) -> Floats:
    return np.asarray(gammaincc(df / 2, x / 2))


@ufunc
def pdtr(k: Floats, mean: Floats) -> Floats:
    return np.where(k < 0, np.nan, gammaincc(np.floor(k) + 1, mean))


@ufunc
def betainc(a: Floats, b: Floats, x: Floats) -> Floats:
    return cases(
        (a, b, x),
        (~(_is_shape(a) & _is_shape(b)), np.nan),
        (_is_inside(x), lambda a, b, x: np.exp(_beta_tails(a, b, x).lower)),
        (x == 0, 0.0),
        (x == 1, 1.0),
    )


@ufunc
def betaincc(a: Floats, b: Floats, x: Floats) -> Floats:
    inside = _is_shape(a) & _is_shape(b) & _is_inside(x)
    return cases(
        (a, b, x),
        (inside, lambda a, b, x: np.exp(_beta_tails(a, b, x).upper)),
        (True, lambda a, b, x: 1 - betainc(a, b, x)),
    )


@ufunc
def betaincinv(a: Floats, b: Floats, p: Floats) -> Floats:
    def inside(a: Floats, b: Floats, p: Floats) -> Floats:
        law = Beta(a, b)
        return np.asarray(expit(root(law, p, 1 - p) + law.centre))

    return cases(
        (a, b, p),
        (~(_is_shape(a) & _is_shape(b)), np.nan),
        (_is_inside(p), inside),
        (p == 0, 0.0),
        (p == 1, 1.0),
    )


def _squared_student(df: Floats) -> Beta:
    """Its z is ln t²."""
    return Beta(np.full_like(df, 0.5), df / 2)


@ufunc
def stdtr(df: Floats, t: Floats) -> Floats:
    def inside(df: Floats, t: Floats) -> Floats:
        tail = np.exp(_squared_student(df).tails(2 * np.log(np.abs(t))).upper) / 2
        return np.where(t < 0, tail, 1 - tail)

    is_as_normal = (df >= _NORMAL_DF) | ~_is_shape(np.abs(t))
    return cases((df, t), (~(df > 0), np.nan), (is_as_normal, lambda _, t: ndtr(t)), (True, inside))


@ufunc
def stdtrit(df: Floats, p: Floats) -> Floats:
    def inside(df: Floats, p: Floats) -> Floats:
        z = root(_squared_student(df), np.abs(2 * p - 1), 2 * np.minimum(p, 1 - p))
        return np.copysign(np.exp(z / 2), p - 0.5)

    is_as_normal = (df >= _NORMAL_DF) | ~_is_inside(p) | (p == 0.5)
    return cases(
        (df, p), (~(df > 0), np.nan), (is_as_normal, lambda _, p: ndtri(p)), (True, inside)
    )


def _reaches(below: Floats, above: Floats, p: Floats) -> Bools:
    """Whether a CDF is at least p, given the logarithms of it and of its complement."""
    return np.where(p <= 0.5, below >= np.log(p) - _TIE, above <= np.log1p(-p) + _TIE)


def _guess(p: Floats, mean: Floats, variance: Floats, skew: Floats | float) -> Floats:
    """Cornish and Fisher's quantile; `skew` is the third cumulant over the second."""
    score = ndtri(p)
    return np.asarray(mean + score * np.sqrt(variance) + skew * (score**2 - 1) / 6)


@ufunc
def poisson_quantile(p: Floats, mean: Floats) -> Floats:
    def inside(p: Floats, mean: Floats) -> Floats:
        def reaches(k: Floats) -> Bools:
            tails = gamma_tails(k + 1, mean)
            return _reaches(tails.upper, tails.lower, p)

        return first_whole(reaches, _guess(p, mean, mean, 1), np.full_like(p, np.inf))

    return cases(
        (p, mean),
        (~_is_shape(mean), np.nan),
        (_is_inside(p), inside),
        (p == 0, 0.0),
        (p == 1, np.inf),
    )


@ufunc
def binomial_quantile(p: Floats, size: Floats, chance: Floats) -> Floats:
    def inside(p: Floats, size: Floats, chance: Floats) -> Floats:
        def reaches(k: Floats) -> Bools:
            tails = _beta_tails(k + 1, np.maximum(size - k, 1), chance)
            return _reaches(tails.upper, tails.lower, p)

        mean = size * chance
        return first_whole(reaches, _guess(p, mean, mean * (1 - chance), 1 - 2 * chance), size)

    return cases(
        (p, size, chance),
        (~((size >= 0) & (size < np.inf) & (chance >= 0) & (chance <= 1)), np.nan),
        (_is_inside(p) & _is_inside(chance), inside),
        ((p >= 0) & (p <= 1), lambda p, size, chance: np.where(p * chance == 0, 0, size)),
    )


def _kolmogorov(x: arb) -> arb:
    """One less Jacobi's fourth theta function, at the nome exp(-2x²)."""
    thetas = acb.modular_theta(acb(0), acb(0, 2 * x * x / arb.pi()))
    return 1 - thetas[3].real


@ufunc
def kolmogorov(x: Floats) -> Floats:
    lo, hi = _KOLMOGOROV_RANGE
    return cases((x,), (x < lo, 1.0), (x > hi, 0.0), (x >= lo, from_arb(_kolmogorov)))
