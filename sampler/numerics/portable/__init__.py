"""The functions of `special` without SciPy: from `math`, NumPy and Arb.

As SciPy's do, they broadcast, give a scalar for scalars, and never raise or warn.
"""

from sampler.numerics.portable.distributions import (
    betainc,
    betaincc,
    betaincinv,
    binomial_quantile,
    chdtrc,
    gammainc,
    gammaincc,
    gammaincinv,
    kolmogorov,
    pdtr,
    poisson_quantile,
    stdtr,
    stdtrit,
)  # fmt: skip
from sampler.numerics.portable.gammas import beta, binom, digamma, gamma, gammaln, gammasgn, zeta
from sampler.numerics.portable.normal import erf, erfc, erfcx, log_ndtr, ndtr, ndtri
from sampler.numerics.portable.others import expit, i0, i0e, i1e, ive, kve, logit, xlogy

__all__ = [
    "beta", "betainc", "betaincc", "betaincinv", "binom", "binomial_quantile", "chdtrc", "digamma",
    "erf", "erfc", "erfcx", "expit", "gamma", "gammainc", "gammaincc", "gammaincinv", "gammaln",
    "gammasgn", "i0", "i0e", "i1e", "ive", "kolmogorov", "kve", "log_ndtr", "logit", "ndtr",
    "ndtri", "pdtr", "poisson_quantile", "stdtr", "stdtrit", "xlogy", "zeta",
]  # fmt: skip
