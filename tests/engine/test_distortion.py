"""The rate and the law of the draws at any M."""

import math

import numpy as np
import pytest
from scipy import special

from sampler import Problem
from sampler.sampling.distortion import acceptance_rates, distort

PAIRS = [
    ("6x(1-x)", (0, 1), "uniform(0,1)"),
    ("1/(1+x^2)", None, "normal(0,1)"),
    ("exp(-x^2/2)", None, "exponential(1)"),
    ("x^(-0.9)*(1-x)^(-0.9)", (0, 1), "beta(0.08,0.08)"),
    ("1/sqrt(abs(x-0.3137))", (0, 1), "uniform(0,1)"),
    ("1+1000*exp(-((x-0.12)/0.0001)^2/2)", (0, 1), "normal(0.5,1)"),
    ("1/x", (0, 1), "uniform(0,1)"),
    ("exp(x^2)", None, "cauchy(0,1)"),
    ("cos(9*x)", (0, 1), "uniform(0,1)"),
    ("0.5^x", (0, "inf"), "poisson(5)"),
    ("1/x^2", (1, "inf"), "geometric(0.0001)"),
]


def test_the_textbook_figures():
    problem = Problem("6x(1-x)", (0, 1), "uniform(0,1)")
    wrong = distort(problem.target, problem.proposal, 0.0)
    figures = (wrong.rate, wrong.mean, wrong.variance, wrong.total_variation)
    assert figures == pytest.approx((0.80755, 0.5, 0.05794, 0.07287), abs=6e-6)
    assert np.exp(wrong.log_pdf([0.1, 0.5])) * wrong.rate == pytest.approx([0.54, 1])
    right = distort(problem.target, problem.proposal, math.log(2))
    assert (right.rate, right.variance, right.total_variation) == pytest.approx((0.5, 0.05, 0))


@pytest.mark.parametrize(("f", "support", "g"), PAIRS)
def test_rates_are_those_of_a_run(f, support, g):
    problem, log_Ms = Problem(f, support, g), np.linspace(-4, 6, 11)
    thresholds = problem.run(200_000, seed=1, M=1).threshold
    rates = acceptance_rates(problem.target, problem.proposal, log_Ms)
    seen = (thresholds >= log_Ms[:, None]).mean(axis=1)
    assert (np.abs(seen - rates) <= 4.5 * np.sqrt(rates * (1 - rates) / 200_000) + 1e-5).all()


def test_rates_keep_their_digits_where_f_and_g_barely_meet():
    problem, log_Ms = (
        Problem("exp(-(x-20)^2/2)/sqrt(2*pi)", None, "normal(0,1)"),
        np.r_[-150:300:25],
    )
    crossing = 10 + log_Ms / 20
    exact = np.exp(special.log_ndtr(crossing - 20) - log_Ms) + special.ndtr(-crossing)
    rates = acceptance_rates(problem.target, problem.proposal, log_Ms)
    np.testing.assert_allclose(rates, exact, rtol=2e-4)


def test_moments_exist_only_if_the_lighter_tail_allows():
    light, heavy = (Problem("1/(1+x^2)", None, g) for g in ("normal(0,1)", "cauchy(0,3)"))
    draws = light.run(200_000, seed=2, M=5).samples
    assert distort(light.target, light.proposal, math.log(5)).variance == pytest.approx(
        draws.var(), rel=0.02
    )
    assert distort(heavy.target, heavy.proposal, 0.0).mean is None


def test_a_g_that_misses_f_accepts_nothing():
    problem = Problem("x", (0, 1), "uniform(2,3)")
    nothing = distort(problem.target, problem.proposal, 0.0)
    assert (nothing.rate, nothing.mean, nothing.total_variation) == (0, None, None)


def test_waves_too_fast_to_follow_still_rise_above_a_low_envelope():
    problem = Problem("sin(1e9x)^2", (0, 1), "uniform(0,1)")
    rates = acceptance_rates(problem.target, problem.proposal, np.log([0.5, 1]))
    assert rates == pytest.approx([1 - 1 / math.pi, 0.5], abs=0.005)
