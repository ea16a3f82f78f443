"""How far each operation can move when its arguments move into the complex plane.

Each rule is a majorant in Cauchy's sense: a power series in the arguments' radii whose coefficients
are at least those of the operation's Taylor series, anywhere in the arguments' real intervals. The
result is infinite or NaN where the operation may not be analytic. Callers silence NumPy's warnings.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.numerics import intervals
from sampler.numerics.intervals import Interval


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


def only(holds: Bools, radius: Floats | float) -> Floats:
    """The radius where the condition for analyticity holds, and infinite elsewhere."""
    return np.where(holds, radius, np.inf)


def exp_change(level: Floats, radius: Floats) -> Floats:
    """exp(level) (exp(radius) - 1), where neither factor need fit a float."""
    return np.asarray(np.exp(level + radius) * -np.expm1(-radius))


def log_change(share: Floats) -> Floats:
    """The most that ln u moves when u moves by this share of itself."""
    return np.asarray(-np.log1p(-share))


def by_cauchy(slope: Floats, bend: Floats | float, reach: Floats, radius: Floats) -> Floats:
    """For a function that stays within `bend` of its tangent, on a disc of radius `reach`."""
    share = radius / reach
    return only(share < 1, slope * radius + bend * share**2 / (1 - share))


def _product(_: Interval, u: Neighbourhood, v: Neighbourhood) -> Floats:
    return u.most * v.radius + (v.most + v.radius) * u.radius


def _whole_power(_: Interval, u: Neighbourhood, power: Neighbourhood) -> Floats:
    size = u.most + intervals.SMALLEST
    return exp_change(power.hi * np.log(size), power.hi * np.log1p(u.radius / size))


def _power(values: Interval, u: Neighbourhood, power: Neighbourhood) -> Floats:
    return exp_change(np.log(values.hi), power.hi * log_change(u.radius / u.least))


def _reciprocal(_: Interval, u: Neighbourhood) -> Floats:
    return only(u.radius < u.least, u.radius / u.least / (u.least - u.radius))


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
