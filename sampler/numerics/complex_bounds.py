"""How far each operation can move when its arguments move into the complex plane.

Each rule is a majorant in Cauchy's sense: a power series in the arguments' radii whose coefficients
are at least those of the operation's Taylor series, anywhere in the arguments' real intervals. The
result is infinite or NaN where the operation may not be analytic. Callers silence NumPy's warnings.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from sampler.arrays import Bools, Floats
from sampler.numerics import intervals
from sampler.numerics.intervals import Interval

# The gap between two logarithms from which the smaller term is a mere correction to their sum.
_APART = 3.0


class Neighbourhood(NamedTuple):
    """A value from `lo` to `hi` on the real line, which moves by at most `radius` off it."""

    lo: Floats
    hi: Floats
    radius: Floats

    @property
    def most(self) -> Floats:
        return np.maximum(-self.lo, self.hi)

    @property
    def least(self) -> Floats:
        return np.maximum(np.maximum(self.lo, -self.hi), 0.0)


# Takes the operation's own real bounds, and then its arguments.
Majorant = Callable[..., Floats]


def _only(holds: Bools, radius: Floats | float) -> Floats:
    return np.where(holds, radius, np.inf)


def _exp_change(level: Floats, radius: Floats) -> Floats:
    """exp(level) (exp(radius) - 1), where neither factor need fit a float."""
    return np.asarray(np.exp(level + radius) * -np.expm1(-radius))


def _log_change(share: Floats) -> Floats:
    return np.asarray(-np.log1p(-share))


def _by_cauchy(slope: Floats, bend: Floats | float, reach: Floats, radius: Floats) -> Floats:
    """For a function that stays within `bend` of its tangent, on a disc of radius `reach`."""
    share = radius / reach
    return _only(share < 1, slope * radius + bend * share**2 / (1 - share))


def _product(_: Interval, u: Neighbourhood, v: Neighbourhood) -> Floats:
    return u.most * v.radius + (v.most + v.radius) * u.radius


def _whole_power(_: Interval, u: Neighbourhood, power: Neighbourhood) -> Floats:
    size = u.most + intervals.SMALLEST
    return _exp_change(power.hi * np.log(size), power.hi * np.log1p(u.radius / size))


def _power(values: Interval, u: Neighbourhood, power: Neighbourhood) -> Floats:
    return _exp_change(np.log(values.hi), power.hi * _log_change(u.radius / u.least))


def _reciprocal(_: Interval, u: Neighbourhood) -> Floats:
    return _only(u.radius < u.least, u.radius / u.least / (u.least - u.radius))


def _atan(_: Interval, u: Neighbourhood) -> Floats:
    to_pole = np.hypot(1, u.least)
    return _only(u.radius < to_pole, u.radius / to_pole / (to_pole - u.radius))


def _extreme(direction: int) -> Majorant:
    def pick(_: Interval, u: Neighbourhood, v: Neighbourhood) -> Floats:
        above, below = (u.radius, v.radius)[::direction]
        return np.where(u.lo >= v.hi, above, _only(u.hi <= v.lo, below))

    return pick


def _log_pair(values: Interval, u: Neighbourhood, v: Neighbourhood) -> Floats:
    """For ln|e^u ± e^v|."""
    gap = np.maximum(u.lo - v.hi, v.lo - u.hi)
    correction = _log_change(_exp_change(-gap - np.log1p(-np.exp(-gap)), u.radius + v.radius))
    shares = _exp_change(u.hi - values.lo, u.radius) + _exp_change(v.hi - values.lo, v.radius)
    larger = np.where(u.lo > v.hi, u.radius, v.radius)
    return np.where(gap > _APART, larger + correction, _log_change(shares))


def _log_gamma(_: Interval, u: Neighbourhood) -> Floats:
    slope = np.maximum(-special.digamma(u.lo), special.digamma(u.hi))
    # The k-th coefficient is ζ(k, u)/k, which is at most (u + 1)/(k u^k).
    return _only(u.lo > 0, _by_cauchy(slope, (u.lo + 1) / 2, u.lo, u.radius))


def _log_erfc(_: Interval, u: Neighbourhood) -> Floats:
    # The zeros of erfc lie along the diagonals of the left half-plane, the first at -1.35 + 1.99i.
    reach = np.maximum(1.0, u.least / 2)
    bend = np.where(u.hi < -2, np.exp(-(reach**2)), 1.5 * reach**2)
    return _by_cauchy(2 / np.sqrt(np.pi) / special.erfcx(u.hi), bend, reach, u.radius)


def _log_i0(_: Interval, u: Neighbourhood) -> Floats:
    # The zeros of I0 lie on the imaginary axis, the first at 2.4i.
    return _by_cauchy(np.minimum(u.most / 2, 1.0), 0.5, np.maximum(1.0, u.least / 2), u.radius)


OF_ARITHMETIC: dict[Callable[..., Interval], Majorant] = {
    intervals.add: lambda _, u, v: u.radius + v.radius,
    intervals.subtract: lambda _, u, v: u.radius + v.radius,
    intervals.negate: lambda _, u: u.radius,
    intervals.multiply: _product,
    intervals.stretch: lambda _, u, factor: u.radius * factor.hi,
    intervals.shift: lambda _, u, factor: u.radius * factor.hi,
    intervals.square: lambda _, u: (2 * u.most + u.radius) * u.radius,
    intervals.odd_power: _whole_power,
    intervals.even_power: _whole_power,
    intervals.power: _power,
    intervals.reciprocal: _reciprocal,
}
OF_FUNCTIONS: dict[str, Majorant] = {
    "exp": lambda _, u: _exp_change(u.hi, u.radius),
    "log": lambda _, u: _log_change(u.radius / u.least),
    "sin": lambda _, u: np.expm1(u.radius),
    "cos": lambda _, u: np.expm1(u.radius),
    "atan": _atan,
    "abs": lambda _, u: _only((u.lo >= 0) | (u.hi <= 0), u.radius),
    "floor": lambda values, u: _only(values.lo == values.hi, 0.0),
    "fraction": lambda _, u: _only(np.floor(u.lo) == np.floor(u.hi), u.radius),
    "min": _extreme(-1),
    "max": _extreme(1),
    "where": lambda _, test, u, v: np.where(test.lo > 0, u.radius, _only(test.hi <= 0, v.radius)),
    "log_sum": _log_pair,
    "log_gap": _log_pair,
    "log_gamma": _log_gamma,
    "log_erfc": _log_erfc,
    "log_i0": _log_i0,
}
