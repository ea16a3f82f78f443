"""Runs, and the checks on them."""

import math

import numpy as np
import pytest
from scipy import stats

from sampler import InputError, Problem
from sampler.sampling import diagnostics
from sampler.sampling.runs import most_trials
from tests.case_files import rows, target_of

WORKABLE = [
    row
    for name in ("problems", "more_problems")
    for row in rows(name)
    if row["kind"] != "2d" and row["expect"] == "ok" and row["acceptance"] > 1e-3
]
BETA = Problem("6x(1-x)", (0, 1), "uniform(0,1)")
POISSON = Problem("4^x/x!", (0, "inf"), "geometric(0.2)")


def test_the_textbook_run():
    assert BETA.run(trials=1_000_000, seed=4, M=1.5).accepted.sum() == 666_224


@pytest.mark.parametrize("row", WORKABLE, ids=lambda row: row["id"])
def test_draws_follow_f(row):
    problem, rate, trials = Problem(target_of(row), g=row["g"]), row["acceptance"], 50_000
    run = problem.run(trials, seed=11, M=f"exp({row['log_M']!r})")
    assert abs(run.rate - rate) <= 4.5 * math.sqrt(max(rate * (1 - rate), 0) / trials) + 1e-9
    assert diagnostics.run_fit(problem, run).p_value > 1e-4


@pytest.mark.parametrize(
    ("f", "support", "g"),
    [
        ("x^(-0.998)*exp(-x)", (0, "inf"), "gamma(0.002,0.5)"),
        ("(1-x)^(-0.95)", (0, 1), "beta(1,0.05)"),
    ],
)
def test_draws_that_round_onto_a_pole_are_judged_by_the_limit(f, support, g):
    problem = Problem(f, support, g)
    run = problem.run(20_000, seed=1)
    on_pole = np.isin(run.x, problem.target.poles)
    assert on_pole.mean() > 0.1 and run.accepted[on_pole].mean() > 0.99
    assert diagnostics.run_fit(problem, run).p_value > 1e-4


def test_a_proposal_that_rounds_onto_its_poles_is_not_accepted_there():
    assert Problem("1", (0, 1), "beta(1e-110,1e-110)").run(2000, seed=1, M=2).rate == 0


def test_a_costly_run_is_refused_with_the_largest_allowed():
    problem = Problem("+".join(f"exp(-(x-{k})^2)" for k in range(300)), None, "normal(150,100)")
    most = most_trials(problem.target, problem.proposal)
    with pytest.raises(InputError, match=f"{most:,}") as caught:
        problem.run(1_000_000, M=1)
    assert caught.value.field == "trials" and most >= 10_000


@pytest.mark.parametrize("problem", [BETA, POISSON])
def test_the_fit_fails_when_M_is_too_small(problem):
    run = problem.run(20_000, seed=3, M=problem.bound.M * 2 / 3)
    assert diagnostics.run_fit(problem, run).state == "misfit"
    assert not diagnostics.estimate_area(problem, run).valid


@pytest.mark.parametrize("problem", [BETA, POISSON])
def test_p_values_are_uniform_for_right_draws(problem):
    fits = [diagnostics.run_fit(problem, problem.run(400, seed)) for seed in range(300)]
    assert stats.kstest([fit.p_value for fit in fits], "uniform").pvalue > 1e-4


def test_the_interval_for_Z_is_the_exact_binomial_one():
    run = POISSON.run(500, seed=1)
    exact = stats.binomtest(int(run.accepted[:200].sum()), 200).proportion_ci()
    estimate = diagnostics.estimate_area(POISSON, run, 200)
    assert np.exp(np.array([estimate.log_lo, estimate.log_hi]) - run.log_M) == pytest.approx(exact)
    assert estimate.valid and estimate.true_log_Z == pytest.approx(4)


@pytest.mark.parametrize("M", [1, 1.5, 300])
def test_waits_are_geometric(M):
    waits = diagnostics.waits(BETA, BETA.run(300_000, seed=5, M=M))
    assert (
        np.abs(waits.observed - waits.expected) < 4.5 * np.sqrt(waits.expected / waits.draws)
    ).all()
    assert waits.observed.sum() + waits.longer == pytest.approx(1)
    assert waits.mean == pytest.approx(waits.true_mean, rel=4.5 / math.sqrt(waits.draws))


def test_quantiles_lie_near_the_true_ones():
    run = BETA.run(100_000, seed=6)
    for table in (diagnostics.quantiles(BETA, run), diagnostics.qq_points(BETA, run)):
        assert table.true == pytest.approx(stats.beta(2, 2).ppf(table.chances), abs=1e-5)
        assert table.observed == pytest.approx(table.true, abs=0.01)


def test_the_ratio_reaches_M():
    problem = Problem("exp(-x^2/2)", None, "laplace(0,1)")
    assert diagnostics.ratio_curve(problem, -4, 4).log_ratio.max() == pytest.approx(
        problem.bound.log_M, abs=1e-6
    )


@pytest.mark.parametrize("draws", [0, 1])
@pytest.mark.parametrize("problem", [BETA, POISSON])
def test_no_draw_or_one_is_a_normal_state(problem, draws):
    run = problem.run(100, seed=1)
    shown = int(run.accepted.argmax()) + draws
    assert diagnostics.run_fit(problem, run, shown).state == "too_few"
    assert len(diagnostics.qq_points(problem, run, shown).chances) == draws
    assert (diagnostics.quantiles(problem, run, shown).observed is None) == (not draws)
    assert diagnostics.waits(problem, run, shown).draws == draws
    assert (diagnostics.estimate_area(problem, run, shown).log_lo == -math.inf) == (not draws)


def test_a_flawed_f_has_nothing_to_test_against():
    problem = Problem("1/x", (0, 1), "uniform(0,1)")
    run = problem.run(1000, seed=1, M=5)
    assert diagnostics.run_fit(problem, run).state == "no_law"
    assert diagnostics.quantiles(problem, run).true is None
