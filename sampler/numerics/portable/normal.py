"""The error function and the normal distribution."""

import math
from statistics import NormalDist

import numpy as np

from sampler.arrays import Floats
from sampler.numerics.portable.elementwise import cases, each, interpolated_beyond, ufunc

# Past this, erfc nears underflow and exp(x²) overflow.
_FAR = 26
_ROOT_HALF = math.sqrt(0.5)

_erfc = each(math.erfc)
_far_erfcx = interpolated_beyond(lambda x: x * x.erfc() * (x * x).exp(), _FAR, 10)


@ufunc
def erf(x: Floats) -> Floats:
    return each(math.erf)(x)


@ufunc
def erfc(x: Floats) -> Floats:
    return _erfc(x)


def _near_erfcx(x: Floats) -> Floats:
    # exp would magnify the rounding of x², so x is split into a head whose square is exact.
    head = x.astype(np.float32).astype(float)
    return np.asarray(_erfc(x) * np.exp((x - head) * (x + head)) * np.exp(head * head))


@ufunc
def erfcx(x: Floats) -> Floats:
    return cases(
        (x,),
        (x > _FAR, lambda x: _far_erfcx(x) / x),
        (x < -_FAR - 1, np.inf),
        (True, _near_erfcx),
    )


@ufunc
def ndtr(x: Floats) -> Floats:
    return _erfc(-x * _ROOT_HALF) / 2


@ufunc
def log_ndtr(x: Floats) -> Floats:
    return cases(
        (-x * _ROOT_HALF,),
        (x > 0, lambda u: np.log1p(-_erfc(-u) / 2)),
        (x > -_FAR, lambda u: np.log(_erfc(u) / 2)),
        (True, lambda u: np.log(erfcx(u) / 2) - u * u),
    )


@ufunc
def ndtri(p: Floats) -> Floats:
    inside = (p > 0) & (p < 1)
    return cases((p,), (inside, each(NormalDist().inv_cdf)), (p == 0, -np.inf), (p == 1, np.inf))
