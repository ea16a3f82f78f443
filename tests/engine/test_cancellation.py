"""Targets whose terms cancel in floats, wholly or in part, far out or at a pole."""

import math

import pytest
from scipy import special, stats

import sampler
from tests.case_files import rows, target_of

INF = math.inf


@pytest.mark.parametrize("row", rows("cancelling"), ids=lambda row: row["id"])
def test_the_area_includes_what_floats_lose(row):
    assert target_of(row).law.log_Z == pytest.approx(math.log(row["Z"]), abs=1e-6)


@pytest.mark.parametrize("g", ["pareto(0.03,1)", "auto"])
def test_draws_are_right_where_even_high_precision_gives_out(g):
    problem = sampler.Problem("gamma(x)/gamma(x+3)", (1, INF), g)

    def cdf(x):
        return 1 - survival(x) / survival(1.0)

    def survival(x):
        return -special.log1p(-1 / (x + 1) ** 2)

    for draws in (problem.run(100_000, seed=1).samples, problem.sample(3000, seed=1)):
        assert stats.kstest(draws, cdf).pvalue > 1e-4


@pytest.mark.parametrize(
    ("f", "least"),
    [
        ("exp(-x)*i0(x)/(1+x)", 0.99),
        ("(sqrt(x^2+1)-x)^3", 0.99),
        ("gamma(x)/gamma(x+50)*x^7*exp(-x)", 0.99),
        ("1/sqrt(x+1)-1/sqrt(x+2)", 0.9),
    ],
)
def test_the_envelope_is_tight(f, least):
    problem = sampler.Problem(f, (0, INF), "auto")
    assert problem.proposal.text == "auto"
    assert least <= math.exp(problem.log_Z - problem.bound.log_M) <= 1


@pytest.mark.parametrize(("end", "proved"), [(4, True), (120, False)])
def test_the_roof_over_poles_is_called_proved_only_if_checked_rigorously(end, proved):
    problem = sampler.Problem("(2+cos(x))/sqrt(abs(sin(x)))", (0, end), "auto")
    assert (problem.proposal.text, problem.bound.proved) == ("auto", proved)


def test_a_tail_slower_than_any_exponential_gets_a_proposal_that_works():
    assert sampler.Problem("exp(-x^0.999)", (0, INF)).bound.verdict == "ok"


@pytest.mark.parametrize("f", ["(pi/2-atan(x))^1.2", "(1-(1-exp(-x))^3)*exp(0.9*x)"])
def test_an_extrapolated_tail_spoils_neither_the_plot_nor_the_proposal(f):
    problem = sampler.Problem(f, (0, INF))
    assert problem.target.law.view[1] < 1000
    assert problem.log_Z - problem.bound.log_M > math.log(0.1)
