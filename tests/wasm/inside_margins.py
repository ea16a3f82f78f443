"""Run in WebAssembly: its maths library is within the margins that proofs allow for."""

import math
import operator

import numpy as np
import pytest
from flint import arb

from sampler.numerics import special
from sampler.numerics.balls import precision
from sampler.numerics.intervals import ELEMENTARY, ROUNDING, SMALLEST, SPECIAL

ELEMENTARY_FUNCTIONS = {
    "exp": arb.exp, "expm1": arb.expm1, "log": arb.log, "log1p": arb.log1p, "sqrt": arb.sqrt,
    "sin": arb.sin, "cos": arb.cos, "tan": arb.tan, "asin": arb.asin, "acos": arb.acos,
    "atan": arb.atan, "sinh": arb.sinh, "cosh": arb.cosh, "tanh": arb.tanh, "asinh": arb.asinh,
    "acosh": arb.acosh, "atanh": arb.atanh,
}  # fmt: skip
SPECIAL_FUNCTIONS = {
    "erf": arb.erf,
    "erfc": arb.erfc,
    "erfcx": lambda u: u.erfc() * (u * u).exp(),
    "gamma": arb.gamma,
    "i0e": lambda u: abs(u).bessel_i(0, scaled=True),
    "i1e": lambda u: u.sgn() * abs(u).bessel_i(1, scaled=True),
}


def points(seed, count=300):
    rng = np.random.default_rng(seed)
    parts = [10 ** rng.uniform(-300, 300, count), 1 + rng.normal(0, 1e-4, count)]
    parts += [rng.uniform(0, most, count) for most in (2, 30, 750)]
    return np.concatenate(parts) * rng.choice([-1, 1], len(parts) * count)


def check(function, ball, error, *arguments):
    """Wherever the true value is a real number in float range."""
    compared = 0
    with precision():
        for point in np.transpose(arguments):
            true = ball(*map(arb, point))
            if true.rel_accuracy_bits() > 60 and SMALLEST < abs(true) < 1e308:
                assert abs(float(function(*point)) - true) < error * abs(true), point
                compared += 1
    assert compared > len(arguments[0]) / 8


@pytest.mark.parametrize("library", [np, math], ids=["numpy", "math"])
@pytest.mark.parametrize("name", ELEMENTARY_FUNCTIONS)
def test_an_elementary_function(library, name):
    check(getattr(library, name), ELEMENTARY_FUNCTIONS[name], ELEMENTARY, points(1))


@pytest.mark.parametrize("power", [np.power, math.pow])
def test_a_power(power):
    check(power, operator.pow, ELEMENTARY, np.abs(points(1)), points(2)[::-1] / 9)


@pytest.mark.parametrize("operation", [operator.add, operator.mul, operator.truediv])
def test_arithmetic_rounds_to_the_nearest_float(operation):
    check(operation, operation, ROUNDING / 2, points(1), points(2))


@pytest.mark.parametrize("name", SPECIAL_FUNCTIONS)
def test_a_special_function(name):
    check(getattr(special, name), SPECIAL_FUNCTIONS[name], SPECIAL, points(3, 100))
