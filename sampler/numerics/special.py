"""The engine's special functions, under SciPy's names. No other module imports SciPy.

SciPy has no build for WebAssembly, so there they come from `portable`.
"""

import sys

import numpy as np

from sampler.arrays import Floats

if sys.platform == "emscripten":
    from sampler.numerics.portable import (
        beta,
        betainc,
        betaincc,
        betaincinv,
        binom,
        binomial_quantile,
        chdtrc,
        digamma,
        erf,
        erfc,
        erfcx,
        expit,
        gamma,
        gammainc,
        gammaincc,
        gammaincinv,
        gammaln,
        gammasgn,
        i0,
        i0e,
        i1e,
        ive,
        kolmogorov,
        kve,
        log_ndtr,
        logit,
        ndtr,
        ndtri,
        pdtr,
        poisson_quantile,
        stdtr,
        stdtrit,
        xlogy,
        zeta,
    )  # fmt: skip
else:
    from scipy.special import (
        bdtrik,
        beta,
        betainc,
        betaincc,
        betaincinv,
        binom,
        chdtrc,
        digamma,
        erf,
        erfc,
        erfcx,
        expit,
        gamma,
        gammainc,
        gammaincc,
        gammaincinv,
        gammaln,
        gammasgn,
        i0,
        i0e,
        i1e,
        ive,
        kolmogorov,
        kve,
        log_ndtr,
        logit,
        ndtr,
        ndtri,
        pdtr,
        pdtrik,
        stdtr,
        stdtrit,
        xlogy,
        zeta,
    )  # fmt: skip

    def poisson_quantile(p: Floats, mean: float) -> Floats:
        return np.ceil(pdtrik(p, mean))

    def binomial_quantile(p: Floats, size: float, chance: float) -> Floats:
        return np.ceil(bdtrik(p, size, chance))


__all__ = [
    "beta", "betainc", "betaincc", "betaincinv", "binom", "binomial_quantile", "chdtrc", "digamma",
    "erf", "erfc", "erfcx", "expit", "gamma", "gammainc", "gammaincc", "gammaincinv", "gammaln",
    "gammasgn", "i0", "i0e", "i1e", "ive", "kolmogorov", "kve", "log_ndtr", "logit", "ndtr",
    "ndtri", "pdtr", "poisson_quantile", "stdtr", "stdtrit", "xlogy", "zeta",
]  # fmt: skip
