"""The wrong samplers draw from the densities that they claim, on the right one's numbers."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from rejection_lab.lessons.pitfalls import mistakes
from sampler import Problem
from sampler.methods import coordinate_density, log_ball_rate, run_ball

TRIALS = 40_000
BETA = stats.beta(2, 2)
WIDE = stats.norm(0.6, 0.35)
CUT = stats.truncnorm(-0.6 / 0.35, 0.4 / 0.35, 0.6, 0.35)


def beta_under(g):
    return Problem("6x(1-x)", (0, 1), g)


def assert_rate(observed, true, trials=TRIALS):
    assert abs(observed - true) <= 4.5 * math.sqrt(true * (1 - true) / trials)


def assert_follows(outcome, law):
    x = np.linspace(-0.45, 1.45, 20)
    assert np.exp(outcome.log_pdf(x)) == pytest.approx(law.pdf(x), rel=1e-4)
    assert outcome.variance == pytest.approx(law.var(), rel=1e-3)
    assert stats.kstest(outcome.run.samples, law.cdf).pvalue > 1e-4
    assert_rate(outcome.run.rate, outcome.rate)
    gap = integrate.quad(lambda x: abs(law.pdf(x) - BETA.pdf(x)), -3, 4, points=[0, 1], limit=200)
    assert outcome.distance == pytest.approx(gap[0] / 2, abs=1e-4)


def test_too_small_an_M_gives_the_reference_figures():
    outcome = mistakes.by_the_rule(beta_under("uniform(0,1)"), TRIALS, 4, M=1)
    figures = (outcome.rate, outcome.variance, outcome.distance)
    assert figures == pytest.approx((0.80755, 0.05794, 0.07287), abs=1e-5)
    assert_rate(outcome.run.rate, 0.80755)
    assert stats.kstest(outcome.run.samples, BETA.cdf).pvalue < 1e-20


def test_too_large_an_M_keeps_some_of_the_right_draws():
    right, wasteful = (
        mistakes.by_the_rule(beta_under("uniform(0,1)"), TRIALS, 4, M) for M in (None, 15)
    )
    assert_follows(wasteful, BETA)
    assert wasteful.rate == pytest.approx(1 / 15)
    assert np.isin(wasteful.run.samples, right.run.samples).all()


def test_keeping_the_rejected_points_draws_from_g():
    problem = beta_under("normal(0.6,0.35)")
    outcome = mistakes.keeping_rejected(problem, TRIALS, 4)
    assert_follows(outcome, WIDE)
    assert np.array_equal(outcome.run.samples, problem.run(TRIALS, 4).x)


def test_redrawing_only_u_draws_from_g_where_f_is_positive():
    problem = beta_under("normal(0.6,0.35)")
    outcome, right = mistakes.redrawing_only_u(problem, TRIALS, 4), problem.run(TRIALS, 4)
    run = outcome.run
    assert_follows(outcome, CUT)
    assert np.array_equal(run.x, right.x)
    assert np.array_equal(run.u == right.u, right.accepted)
    envelope = problem.bound.M * WIDE.pdf(run.x)
    assert np.array_equal(run.u * envelope <= BETA.pdf(run.x), run.accepted)


def test_taking_M_for_the_rate_falls_short_by_M_squared():
    right, wrong = mistakes.budgeting(beta_under("uniform(0,1)"), 20_000, 4, M=2)
    assert (right.run.x.size, wrong.run.x.size) == (40_000, 10_000)
    assert_rate(right.run.rate, 0.5)
    assert_rate(wrong.run.rate, 0.5, 10_000)
    assert np.array_equal(wrong.run.samples, right.run.samples[: wrong.run.samples.size])


@pytest.mark.parametrize(("f", "M"), [("x(1-x)", 1.5), ("1e-30 x(1-x)^3", 135 / 64)])
def test_normalising_first_changes_no_decision(f, M):
    problem = Problem(f, (0, 1), "uniform(0,1)")
    outcome = mistakes.normalising_first(problem, TRIALS, 4)
    assert outcome.problem.bound.log_M == pytest.approx(math.log(M), abs=1e-6)
    assert np.array_equal(outcome.run.samples, problem.run(TRIALS, 4).samples)


def test_light_tails_lose_rare_events():
    outcome = mistakes.by_the_rule(Problem("exp(-x^2/2)/sqrt(2pi)", g="normal(0,0.8)"), 1000, 4, 5)
    crossing = math.sqrt(2 * math.log(5 / 0.8) / (1 / 0.64 - 1))
    lost = 2 * (stats.norm.sf(crossing) - 5 * stats.norm.sf(crossing / 0.8))
    assert outcome.rate == pytest.approx((1 - lost) / 5, rel=1e-5)
    assert outcome.chance_between(4, 12) == pytest.approx(5 * stats.norm.sf(5) / (1 - lost), 1e-4)


def test_a_small_support_loses_what_lies_outside():
    outcome = mistakes.by_the_rule(beta_under("uniform(0,0.8)"), TRIALS, 4, 1.5)
    assert outcome.distance == pytest.approx(BETA.sf(0.8), abs=1e-5)
    assert outcome.chance_between(0.8, 1) == 0
    assert stats.kstest(outcome.run.samples, lambda x: BETA.cdf(x) / BETA.cdf(0.8)).pvalue > 1e-4


@pytest.mark.parametrize(("d", "rate"), [(2, 0.7854), (3, 0.5236), (10, 0.00249), (20, 2.46e-8)])
def test_the_ball_in_its_cube(d, rate):
    run = run_ball(d, TRIALS, 4)
    assert math.exp(log_ball_rate(d)) == pytest.approx(rate, rel=1e-3)
    assert_rate(run.accepted.mean(), rate)
    assert np.array_equal(run.y, run_ball(2, TRIALS, 4).y)


def test_a_coordinate_of_the_ball_follows_its_density():
    run, law, x = run_ball(5, TRIALS, 4), stats.beta(3, 3, -1, 2), np.linspace(-1.2, 1.2, 13)
    assert coordinate_density(5, x) == pytest.approx(law.pdf(x))
    assert stats.kstest(run.x[run.accepted], law.cdf).pvalue > 1e-4
