"""Inverse transform, importance sampling and Metropolis against known values, and their race."""

import math

import numpy as np
import pytest
from scipy import signal

from rejection_lab.lessons.compare import comparison, demonstration
from sampler import Problem
from sampler.methods import (
    best_step,
    chain_effective_size,
    normalised_weights,
    random_walk,
    tabulate_cdf,
    weighted_mean,
    weights_effective_size,
)
from sampler.sampling.diagnostics import goodness_of_fit

BETA = ("6x(1-x)", (0, 1), "uniform(0,1)")
NORMAL = ("exp(-x^2/2)", ("-inf", "inf"), "laplace(0,1)")
POISSON = ("3^x/x!", (0, "inf"), "geometric(0.25)")
ARCSINE = ("1/sqrt(x(1-x))", (0, 1), "beta(0.4,0.4)")
TINY = ("x^3000 (1-x)^7000", (0, 1), "normal(0.3,0.006)")


def table_of(problem, points):
    target = problem.target
    return tabulate_cdf(target.log_f, target.support, problem.proposal, points)


def race(case, budget=1000, runs=400):
    problem = Problem(*case)
    return comparison.compare(problem, comparison.mean_of(problem.target.law), budget, 1, runs)


def standard_normal(points):
    return -(points**2).sum(axis=1) / 2


@pytest.mark.parametrize(
    ("case", "u", "x"),
    [
        (BETA, [0.104, 0.5, 0.896], [0.2, 0.5, 0.8]),
        (NORMAL, [0.025, 0.5, 0.841345], [-1.959964, 0, 1]),
        (ARCSINE, [1 / 3, 2 / 3], [0.25, 0.75]),
        (POISSON, [0.049, 0.05, 0.423, 0.424, 0.99], [0, 1, 2, 3, 8]),
    ],
)
def test_the_table_inverts_to_known_quantiles(case, u, x):
    assert table_of(Problem(*case), 2000).invert(np.array(u)) == pytest.approx(x, abs=1e-4)


@pytest.mark.parametrize("case", [BETA, NORMAL, POISSON, ARCSINE, TINY])
def test_inverted_draws_follow_f_unless_the_table_is_coarse(case):
    problem, u = Problem(*case), np.random.default_rng(1).random(50_000)
    fine, coarse = table_of(problem, 5000), table_of(problem, 6)
    assert goodness_of_fit(problem.target, fine.invert(u)).p_value > 1e-4
    assert goodness_of_fit(problem.target, coarse.invert(u)).p_value < 1e-4
    assert fine.error(problem.target.law.cdf) < 1e-3 < coarse.error(problem.target.law.cdf)


def test_the_tables_error_counts_the_tails_that_it_cuts_off():
    problem = Problem("1", (0, 1), "uniform(0,1)")
    assert table_of(problem, 10).error(problem.target.law.cdf) == pytest.approx(0.05)


def test_importance_weights_give_the_known_moments_and_effective_size():
    x = np.random.default_rng(1).random(400_000)
    # Far below the smallest float, as a likelihood is.
    weights = normalised_weights(np.log(x * (1 - x)) - 5000)
    assert weighted_mean((x - 0.5) ** 2, weights) == pytest.approx(0.05, abs=4e-4)
    assert weights_effective_size(weights) / len(x) == pytest.approx(5 / 6, abs=3e-3)


def test_weights_of_zero_count_for_nothing():
    weights = normalised_weights(np.array([[0, -np.inf], [-np.inf, -np.inf]]))
    assert weighted_mean(np.array([[2.0, 1], [np.inf, 1]]), weights)[0] == 2
    assert weights_effective_size(weights).tolist() == [1, 0]


@pytest.mark.parametrize("step", [0.5, 2.38, 10])
def test_metropolis_accepts_at_the_known_rate_on_a_normal(step):
    rng = np.random.default_rng(1)
    chains = random_walk(standard_normal, rng.standard_normal((2000, 1)), step, 200, rng)
    assert chains.rate == pytest.approx(2 / math.pi * math.atan(2 / step), abs=0.005)


def test_metropolis_keeps_its_rate_in_high_dimension():
    rng = np.random.default_rng(1)
    chains = random_walk(standard_normal, rng.standard_normal((50, 200)), best_step(200), 400, rng)
    assert chains.rate == pytest.approx(0.234, abs=0.02)


@pytest.mark.parametrize("case", [BETA, NORMAL, POISSON, TINY])
def test_tuned_chains_end_in_f(case):
    problem = Problem(*case)
    chains = comparison.tuned_chains(problem, np.random.default_rng(1), 150, 100, 4000)
    assert goodness_of_fit(problem.target, chains.x[-1]).p_value > 1e-4
    assert chains.rate == pytest.approx(0.44, abs=0.04)


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_effective_size_of_an_autoregression(correlation):
    noise = np.random.default_rng(1).standard_normal((5000, 50))
    series = signal.lfilter([1], [1, -correlation], noise, axis=0)
    expected = 5000 * (1 - correlation) / (1 + correlation)
    assert chain_effective_size(series) == pytest.approx(expected, rel=0.08)


def test_chains_that_never_meet_are_worth_one_draw():
    noise = np.random.default_rng(1).standard_normal((1000, 2))
    assert chain_effective_size(noise + np.array([-50, 50])) < 1.1


@pytest.mark.parametrize("case", [BETA, POISSON])
def test_every_evaluation_of_f_is_counted(case, monkeypatch):
    problem, seen = Problem(*case), []
    quantity, log_f = comparison.mean_of(problem.target.law), problem.target.log_f
    _ = problem.bound, problem.target.law.cdf(1)
    monkeypatch.setattr(problem.target, "log_f", lambda x: seen.append(np.size(x)) or log_f(x))
    results = comparison.compare(problem, quantity, 300, 1, runs=1).results.values()
    assert sum(seen) == sum(result.evaluations for result in results)
    assert [result.evaluations for result in results][1:] == [300] * 3
    assert max(result.evaluations for result in results) == 300


def test_the_race_on_beta_gives_the_figures_of_theory():
    outcome = race(BETA)
    results, kept = outcome.results, 900 / (1.5 * 1.02)
    assert outcome.M_is_valid
    assert results["rejection"].effective == pytest.approx(kept, rel=0.01)
    assert results["importance"].effective == pytest.approx(1000 * 5 / 6, rel=0.01)
    # The last is the integral of f^2 (x - 1/2)^2 / g.
    variances = {"inverse": 0.05 / 1000, "rejection": 0.05 / kept, "importance": 3 / 70 / 1000}
    for method, variance in variances.items():
        assert results[method].error == pytest.approx(math.sqrt(variance), rel=4.5 / math.sqrt(800))


@pytest.mark.parametrize("case", [BETA, NORMAL, POISSON, TINY])
def test_estimates_are_centred_and_as_good_as_the_effective_size_says(case):
    spread = math.sqrt(Problem(*case).variance)
    for method, result in race(case).results.items():
        assert abs(result.errors.mean()) < 4.5 * result.error / math.sqrt(len(result.errors))
        if method != "importance":
            assert result.error == pytest.approx(spread / math.sqrt(result.effective), rel=0.2)


OFF_CENTRE = [
    ("exp(-x^2/2)", (1, 2), "normal(0,1)"),
    ("exp(-x^2/2)", (3, "inf"), "normal(0,1)"),
    ("exp(-x^2/2)", (10, "inf"), "normal(0,1)"),
    ("exp(-x^2/2)", ("-inf", -40), "normal(0,1)"),
    ("x", (5, 5.001), "cauchy(0,1)"),
    ("exp(-x^2/2)*(x>1)*(x<2)", None, "normal(0,1)"),
    ("(abs(x-0.3)<0.1) + (abs(x-0.6)<0.1)", (0, 1), "normal(0,2)"),
    ("3^x/x!", (9, 12), "poisson(3)"),
    ("8^x/x!*(mod(x,2)==0)", (0, "inf"), "poisson(8)"),
    ("(mod(x,5)==0)", (0, 40), "discrete_uniform(0,40)"),
    ("table(20: 1, 23: 2, 30: 1)", None, "geometric(0.3)"),
]


@pytest.mark.parametrize("case", OFF_CENTRE)
def test_chains_stay_where_f_is_positive_and_find_its_mean(case):
    problem = Problem(*case)
    raced = comparison.tuned_chains(problem, np.random.default_rng(1), 100, 900, 100).x
    shown = demonstration.chain(problem, 4, 10).x
    assert np.isfinite(problem.target.log_f(np.r_[raced.ravel(), shown])).all()
    assert raced.shape[1] > 90
    assert race(case, 1000, 100).results["metropolis"].error < 0.35 * math.sqrt(problem.variance)


@pytest.mark.parametrize(("edge", "fewest", "most"), [(2, 40, 90), (7, 0, 0)])
def test_a_chain_that_finds_no_start_gives_no_estimate(edge, fewest, most):
    case = (f"exp(-x^2/2)*(x>{edge})", ("-inf", "inf"), "normal(0,1)")
    result = race(case, 1000, 100).results["metropolis"]
    assert fewest <= len(result.errors) <= most
    assert result.draws == pytest.approx(9 * len(result.errors))
    assert (np.abs(result.errors) < 0.2).all()


def test_a_search_that_misses_a_spike_is_not_called_exact():
    spike = ("1 + 1000exp(-((x-0.123457)/0.00001)^2)", (0, 1), "uniform(0,1)")
    assert not race(spike, 300, 5).M_is_valid


def test_runs_without_a_draw_give_no_estimate():
    result = race(("exp(-x^2/2)", (6, "inf"), "normal(0,1)"), 300, 5).results["rejection"]
    assert (result.error, result.effective) == (None, 0)


@pytest.mark.parametrize("f", ["1/(1+x^2)", "(2+x^2)^(-3/2)"])
def test_without_a_variance_a_probability_is_estimated(f):
    law = Problem(f, g="cauchy(0,1)").target.law
    tail = comparison.tail_of(law, discrete=False)
    t = tail.threshold
    below = math.atan(t) / math.pi if "1+" in f else t / (2 * math.sqrt(2 + t * t))
    assert comparison.mean_of(law) is None
    assert tail.truth == pytest.approx(0.5 - below, rel=1e-6)
    assert tail.truth == pytest.approx(0.1, abs=0.01)


def test_a_discrete_tail_is_never_empty():
    coin, certain = (Problem(f).target.law for f in ("binomial(1,0.5)", "table(1)"))
    assert comparison.tail_of(coin, discrete=True).truth == pytest.approx(0.5)
    assert comparison.tail_of(certain, discrete=True) is None


def test_demonstrations_show_the_methods_as_described():
    problem = Problem(*BETA)
    carried = demonstration.inversions(problem, 4)
    assert 3 * carried.x**2 - 2 * carried.x**3 == pytest.approx(carried.u, abs=1e-7)
    draws = demonstration.weighted(problem, 4)
    assert draws.weights == pytest.approx(6 * draws.x * (1 - draws.x))
    short, tuned, long = (demonstration.chain(problem, 4, stretch) for stretch in (0.1, 1, 10))
    assert np.array_equal(tuned.x[1:], np.where(tuned.accepted, tuned.proposed, tuned.x[:-1]))
    assert tuned.effective(1000) > 2 * max(short.effective(1000), long.effective(1000))
