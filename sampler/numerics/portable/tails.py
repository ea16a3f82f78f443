"""Both tails of the gamma and beta distributions, by Gauss's quadrature.

Arb has these functions, but at large parameters it takes seconds or gives no digits. On the scale
of ln x, or of logit x, each density is log-concave, so one fixed rule serves for any parameters
once it is stretched by the slope and the curvature at the start of the tail.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from sampler.arrays import Bools, Floats
from sampler.numerics.portable.gammas import LOG_ROOT_TAU, stirling_remainder

# The rule's panels, in units of the distance over which the density falls by about e.
_EDGES, _NODES_A_PANEL = np.array([0, 2, 4.5, 8, 14, 26, 50]), 10


class Tails(NamedTuple):
    """The logarithms of the mass below a point, of the mass above it, and of the density there."""

    lower: Floats
    upper: Floats
    density: Floats


class Gamma:
    """The distribution of z = ln(x/a), where x has the gamma distribution of shape a."""

    def __init__(self, a: Floats) -> None:
        self.a = a
        self.spread = 1 / np.sqrt(a)
        self._peak = np.log(a) / 2 - LOG_ROOT_TAU - stirling_remainder(a)

    def tails(self, z: Floats) -> Tails:
        a = self.a
        x, excess = np.exp(z + np.log(a)), _times_expm1(a, z)
        x = np.where(np.abs(z) < 1, a + excess, x)
        density = self._peak + a * z - excess
        is_lower = excess < 1
        side, shape = np.where(is_lower, -1.0, 1.0), a + is_lower
        width = 1 / (np.abs(excess - is_lower) + np.sqrt(x))
        s = _steps(side * width)
        mass = width * _integral(shape[:, None] * s - x[:, None] * np.expm1(s))
        # A small shape has a long lower tail, so that comes from the shape a + 1 (DLMF 8.8.5).
        ratio = np.where(is_lower, np.log1p(x * mass) - np.log(a), np.log(mass))
        return _both(is_lower, ratio, density)


class Beta:
    """The distribution of z = logit x - ln(a/b), where x has the beta distribution."""

    def __init__(self, a: Floats, b: Floats) -> None:
        self.a, self.b = a, b
        self.spread = np.sqrt(1 / a + 1 / b)
        odds = a / b
        is_ordinary = (odds > 1e-300) & (odds < 1e300)
        self.centre = np.where(is_ordinary, np.log(odds), np.log(a) - np.log(b))
        rests = stirling_remainder(np.concatenate([a + b, a, b])).reshape(3, -1)
        self._peak = rests[0] - rests[1] - rests[2] - np.log(self.spread) - LOG_ROOT_TAU

    def tails(self, z: Floats) -> Tails:
        logit, total = z + self.centre, self.a + self.b
        least, away = np.minimum(self.a, self.b), np.where(self.a < self.b, z, -z)
        growth = _times_expm1(least / total, away)
        fall = np.where(growth < np.inf, np.log1p(growth), away + np.log(least / total))
        density = self._peak + least * away - total * fall
        # An upper tail is the lower one of 1 - x.
        is_lower = logit < np.log((self.a + 1) / (self.b + 1))
        a, b = np.where(is_lower, self.a, self.b), np.where(is_lower, self.b, self.a)
        odds = np.exp(np.where(is_lower, logit, -logit))
        x, y = 1 / (1 + 1 / odds), 1 / (1 + odds)
        # As for the gamma distribution, the tail comes from that of a + 1 (DLMF 8.17.20).
        width = 1 / (np.abs((a + 1) * y - b * x) + np.sqrt((total + 1) * x * y))
        # Of the two ways to write the density, the one in the smaller of x and y keeps its digits.
        s, power = _steps(np.where(x < y, -width, width)), np.where(x < y, a + 1, b)
        bend = np.log1p(np.minimum(x, y)[:, None] * np.expm1(s))
        mass = width * _integral(power[:, None] * s - (total + 1)[:, None] * bend)
        return _both(is_lower, np.log1p(total * x * mass) - np.log(a), density)


@cache
def _rule() -> tuple[Floats, Floats]:
    nodes, weights = leggauss(_NODES_A_PANEL)
    halves = np.diff(_EDGES)[:, None] / 2
    return (_EDGES[:-1, None] + halves * (nodes + 1)).ravel(), (halves * weights).ravel()


def _steps(width: Floats) -> Floats:
    return width[:, None] * _rule()[0]


def _integral(logs: Floats) -> Floats:
    """Of a density that falls from 1, though rounding at huge parameters may say otherwise."""
    return np.asarray((np.exp(np.minimum(logs, 0)) * _rule()[1]).sum(axis=1))


def _times_expm1(factor: Floats, z: Floats) -> Floats:
    """A tiny factor may bring back into range what expm1 alone would overflow."""
    return np.where(z < 700, factor * np.expm1(z), np.exp(z + np.log(factor)))


def _both(is_lower: Bools, ratio: Floats, density: Floats) -> Tails:
    """From ln(one tail / density)."""
    own = np.where(density > -np.inf, np.minimum(density + ratio, 0), -np.inf)
    other = np.where(own < -1, np.log1p(-np.exp(own)), np.log(-np.expm1(own)))
    return Tails(np.where(is_lower, own, other), np.where(is_lower, other, own), density)
