"""A figure is given only where bounds leave no room for unseen mass."""

import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

from sampler import InputError, Problem, Target
from sampler.algebra.canonical import X, apply, negate, power
from sampler.algebra.compiled import IntervalProgram
from sampler.numerics.balls import precision
from sampler.numerics.intervals import Interval

# Densities of area 1 at any place and width, with their variances at width 1.
COMPONENTS = {
    "dnorm(x,{at},{width})": 1,
    "dlogis(x,{at},{width})": math.pi**2 / 3,
    "dlaplace(x,{at},{width})": 2,
    "(abs(x-{at})<{width})/(2*{width})": 1 / 3,
    "max(0,1-abs(x-{at})/{width})/{width}": 1 / 6,
    # The argument is not linear, so the formula does not show where this one lies.
    "dnorm(sinh((x-{at})/{width}))*cosh((x-{at})/{width})/{width}": None,
}
components = st.tuples(
    st.sampled_from(list(COMPONENTS)),
    st.sampled_from([0, 0.3, 1, 7.77, 1234.5, 1e9]),
    st.integers(-18, 4),
    st.sampled_from([1, 0.01, 1e-5]),
)


@settings(max_examples=40)
@given(st.lists(components, min_size=1, max_size=2))
def test_a_mixture_gets_its_area_or_none(parts):
    terms = [f"{w}*{form.format(at=at, width=f'1e{size}')}" for form, at, size, w in parts]
    law = Target("+".join(["dnorm(x)", *terms])).law
    if all(10.0**size > 1e-10 * at for _, at, size, _ in parts):
        assert law is not None
    if law is not None:
        area = 1 + sum(weight for *_, weight in parts)
        assert law.log_Z == pytest.approx(math.log(area), abs=1e-6)
        if law.variance is not None and all(COMPONENTS[form] for form, *_ in parts):
            mean = sum(weight * at for _, at, _, weight in parts) / area
            spreads = (w * (COMPONENTS[f] * 100.0**s + (at - mean) ** 2) for f, at, s, w in parts)
            assert law.variance == pytest.approx((1 + mean**2 + sum(spreads)) / area, rel=2e-6)


@settings(max_examples=15)
@given(st.floats(0.05, 1.9), st.integers(2, 10), st.sampled_from([1, 1e-4]))
def test_a_spike_far_from_every_landmark_is_found(at, digits, weight):
    spike = f"{weight}*dnorm(x^3+x,{at**3 + at:.4f},1e-{digits})*(3x^2+1)"
    assume(digits > 2 or 0.2 < at < 1.8)
    law = Target(f"x/2+{spike}", (0, 2)).law
    assert law.log_Z == pytest.approx(math.log1p(weight), abs=1e-6)


@pytest.mark.parametrize(
    ("f", "support", "Z"),
    [
        ("1+1e5*(mod(1e7x,1)<1e-5)", (0, 1), 2),
        ("mod(1/x,1)", (0, 1), 1 - np.euler_gamma),
        ("floor(1000x)*exp(-x)", (0, "inf"), 1 / math.expm1(1e-3)),
        ("sin(x)^2*cos(sqrt(2)*x)^2/x^2", None, math.pi / 2),
        ("exp(-x)-exp(-1.0001x)", (0, "inf"), 1 - 1 / 1.0001),
        ("2+tanh(500x)*cos(x)", (-10, 10), 40),
        ("dnorm(x)/(Phi(40)-Phi(30))", (30, 40), 1),
        ("exp(-x^2)/(1-erf(20))", (20, "inf"), math.sqrt(math.pi) / 2),
        ("1/(x*(1+log(x)^2))", (0, "inf"), math.pi),
    ],
)
def test_hard_areas(f, support, Z):
    assert Target(f, support).law.log_Z == pytest.approx(math.log(Z), abs=1e-6)


@pytest.mark.parametrize(
    ("f", "support"),
    [
        ("dnorm(x)+dnorm(x,1e400,1)", None),
        ("dexp(x)+dlnorm(x,-900,1)", (0, "inf")),
        ("1+1e20*(0.3<x<0.3+1e-20)", (0, 1)),
        ("1+1e20*(x>1-1e-20)", (0, 1)),
        ("1+1e15*(0.3<x<0.3+1e-15)", (0, 1)),
        ("x^-1.001", (1, "inf")),
        ("(mod(x*2^53,1)>0.25)", (0, 1)),
        ("1+dnorm(x^2,2,1e-18)", (0, 2)),
    ],
)
@pytest.mark.parametrize("g", [None, "auto"])
def test_mass_that_floats_cannot_hold_is_not_drawn(f, support, g):
    problem = Problem(f, support, g)
    for draw in (problem.sample, problem.run):
        with pytest.raises(InputError):
            draw(10, seed=1)


def test_a_power_tail_of_whole_numbers_is_drawn():
    draws = Problem("x^-1.5", (1, "inf"), discrete=True).sample(20_000, seed=1)
    assert (
        stats.binomtest(int((draws > 100).sum()), len(draws), stats.zipf.sf(100, 1.5)).pvalue > 1e-4
    )


# Each expression with its derivative, which has no branch cuts to follow.
FUNCTIONS = {
    "exp": (lambda: apply("exp", X), mp.exp),
    "log": (lambda: apply("log", X), lambda z: 1 / z),
    "sin": (lambda: apply("sin", X), mp.cos),
    "atan": (lambda: apply("atan", X), lambda z: 1 / (1 + z * z)),
    "log_gamma": (lambda: apply("log_gamma", X), mp.digamma),
    "digamma": (lambda: apply("digamma", X), lambda z: mp.polygamma(1, z)),
    "log_erfc": (
        lambda: apply("log_erfc", X),
        lambda z: -2 * mp.exp(-z * z) / mp.erfc(z) / mp.sqrt(mp.pi),
    ),
    "log_i0": (lambda: apply("log_i0", X), lambda z: mp.besseli(1, z) / mp.besseli(0, z)),
    "log_sum": (lambda: apply("log_sum", X, negate(X)), mp.tanh),
    "log_gap": (lambda: apply("log_gap", X, negate(X)), mp.coth),
    "seventh power": (lambda: power(X, 7), lambda z: 7 * z**6),
    "negative power": (lambda: power(X, -4), lambda z: -4 * z**-5),
}
NODES, WEIGHTS = np.polynomial.legendre.leggauss(12)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_majorant_bounds_its_function_on_a_disc(name):
    build, slope = FUNCTIONS[name]
    rng = np.random.default_rng(1)
    x = rng.choice([-1, 1], 150) * 10 ** rng.uniform(-1, 1.3, 150)
    radius = np.maximum(np.abs(x), 1) * 10 ** rng.uniform(-2, 0, 150)
    with precision():
        gain = np.full((1, len(x)), np.inf)
        (region,) = IntervalProgram([build()]).regions(
            {"x": Interval(x, x)}, {"x": radius[None]}, gain
        )
    finite = np.flatnonzero(np.isfinite(region.radius[0]))
    assert len(finite) > 40
    for i in finite:
        step = radius[i] * np.exp(2j * np.pi * rng.random())
        slopes = [complex(slope(mp.mpc(x[i] + step * (1 + node) / 2))) for node in NODES]
        assert abs(step * (slopes @ WEIGHTS) / 2) <= region.radius[0, i] * (1 + 1e-6)
