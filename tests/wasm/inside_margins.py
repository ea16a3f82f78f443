"""Run in WebAssembly: its maths library is within the margins that proofs allow for."""

import math
import operator

import numpy as np
import pytest
from flint import arb

from sampler.expr.parametric import PARAMETRIC
from sampler.numerics import special
from sampler.numerics.balls import precision
from sampler.numerics.intervals import ELEMENTARY, ROUNDING, SMALLEST, SPECIAL, Interval

PARAMETRIC_VALUES = [name for name in PARAMETRIC if "_by_" not in name]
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


def parametric_points(name, count):
    """Arguments for a kernel with parameters: around the mean, and out to the ends of floats."""
    rng = np.random.default_rng(1)

    def mixed(*kinds):
        return np.choose(rng.integers(len(kinds), size=count), kinds)

    def sizes(lo, hi):
        return 10 ** rng.uniform(lo, hi, count)

    a, b = (mixed(rng.integers(1, 9, count) / 2, sizes(-2, 2), sizes(-12, 4)) for _ in range(2))
    scores = rng.normal(0, 5, count)
    if name == "beta_lower":
        return (
            a,
            b,
            mixed(
                np.log(a / b) + scores * np.sqrt(1 / a + 1 / b).clip(0, 3), scores * sizes(-2, 3)
            ),
        )
    return a, mixed(np.abs(a + scores * np.sqrt(a)), sizes(-4, 4), sizes(-308, 308))


def check_parametric(name, count):
    kernel, arguments = PARAMETRIC[name], parametric_points(name, count)
    with precision():
        lo, hi = kernel.bounds(*(Interval(u, u) for u in arguments))
        for least, most, *point in zip(lo, hi, *arguments, strict=True):
            value = kernel.ball(*map(arb, point))
            assert not (value < least or value > most), point
        assert np.mean(hi - lo < 1e-10 * (1 + np.abs(hi))) > 0.5


@pytest.mark.parametrize("name", PARAMETRIC_VALUES)
def test_a_function_with_parameters(name):
    check_parametric(name, 120)
