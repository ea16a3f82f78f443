"""The best parameters of a family and M along one of them, against optima derived by hand."""

from math import e, exp, inf, log, pi, sqrt

import numpy as np
import pytest

from sampler import Target
from sampler.families import FAMILIES
from sampler.proposal import read_proposal
from sampler.proposals.estimate import log_densities
from sampler.proposals.suggest import fitted
from sampler.proposals.tuning import Tuner, ranked
from tests.case_files import rows, target_of

NORMAL, GAMMA = "exp(-x^2/2)", "x^2 exp(-x)/2"
HALF, LINE = (0, "inf"), ("-inf", "inf")


def tuner(f, support):
    target = Target(f, support)
    return Tuner(target, target.law)


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_the_quick_density_is_the_real_one(family):
    g = read_proposal(f"{family.name}({','.join(str(p.default) for p in family.parameters)})")
    x = np.array([-900, -2, 1, 3, 4, 900] + [0.25, 0.75] * (not family.discrete), dtype=float)
    assert log_densities(family, np.array([g.values]).T, x)[0] == pytest.approx(g.log_pdf(x))


@pytest.mark.parametrize(
    "texts",
    [("gamma(1,2)", "gamma(3,1)"), ("weibull(2,1)", "weibull(1,2)"), ("beta(1,2)", "beta(2,1)")],
    ids=str,
)
def test_the_quick_density_gives_a_row_for_each_g_and_holds_at_the_ends(texts):
    gs, x = [read_proposal(text) for text in texts], np.array([-1, 0, 0.5, 1])
    quick = log_densities(gs[0].family, np.array([g.values for g in gs]).T, x)
    assert quick == pytest.approx(np.array([g.log_pdf(x) for g in gs]))


@pytest.mark.parametrize(
    ("f", "support", "best", "rate"),
    [
        (NORMAL, HALF, "exponential(1)", sqrt(pi / 2 / e)),
        (GAMMA, HALF, "exponential(1/3)", 2 * e**2 / 27),
        ("x^6 exp(-x)", HALF, "exponential(1/7)", 720 * e**6 / 7**7),
        (GAMMA, HALF, "gamma(3,1)", 1),
        (NORMAL, LINE, "laplace(0,1)", sqrt(pi / 2 / e)),
        (NORMAL, LINE, "cauchy(0,1)", sqrt(e / 2 / pi)),
        ("exp(-(x-1e6)^2/8)", LINE, "normal(1000000,2)", 1),
        ("sin(x)", (0, "pi"), "uniform(0,pi)", 2 / pi),
        ("1/sqrt(x(1-x))", (0, 1), "beta(0.5,0.5)", 1),
        ("(1+x^2/3)^-2", LINE, "student_t(3,0,1)", 1),
        ("(1+(x-7)^2/5)^-3", LINE, "student_t(5,7,1)", 1),
        ("Poisson(3)", None, "geometric(0.25)", 0.25 * 0.75**3 / (4.5 * exp(-3))),
        ("Binomial(10,0.3)", None, "binomial(10,0.3)", 1),
    ],
)
def test_the_best_parameters_are_the_known_ones(f, support, best, rate):
    found = tuner(f, support).best(read_proposal(best).family)
    assert found.proposal.values == read_proposal(best).values
    assert exp(found.log_rate) == pytest.approx(rate, rel=2e-6)


def test_a_far_tail_gets_roberts_rate():
    found = tuner(NORMAL, (5, "inf")).best(FAMILIES["shifted_exponential"])
    assert found.proposal.values == pytest.approx(((5 + sqrt(29)) / 2, 5), rel=3e-3)


def test_a_ranking_puts_the_best_first_and_says_why_others_fail():
    tuning = tuner(GAMMA, HALF)
    order = ranked([tuning.best(family) for family in tuning.families])
    verdicts = {one.proposal.family.name: one.bound.verdict for one in order}
    rates = [one.log_rate for one in order if one.log_rate is not None]
    assert order[0].proposal.text == "gamma(3,1)"
    assert np.all(np.diff(rates) < 1e-6)
    assert [one.log_rate for one in order[len(rates) :]] == [None] * 6
    assert (verdicts["normal"], verdicts["uniform"]) == ("no_finite_M", "support_not_covered")


@pytest.mark.parametrize(
    "row", [row for row in rows("problems") if row["expect"] == "ok" and row["kind"] != "2d"][::3],
    ids=lambda row: row["id"],
)  # fmt: skip
def test_the_best_is_no_worse_than_a_known_g_of_its_family(row):
    target, family = target_of(row), read_proposal(row["g"]).family
    tuning = Tuner(target, target.law)
    found, usual = tuning.best(family), tuning.judge(fitted(target, family))
    assert found.bound.log_M < min(row["log_M"], usual.bound.log_M or inf) + 2e-3


def test_a_sweep_follows_the_formula_and_marks_where_no_M_is_finite():
    sweep = tuner(GAMMA, HALF).sweep(read_proposal("exponential(1/3)"), 0)
    light, rate = sweep.values >= 1, sweep.values[sweep.values < 1]
    assert light.sum() > 3
    assert np.all(sweep.log_M[light] == inf)
    assert sweep.log_M[~light] == pytest.approx(
        log(2) - 2 - np.log(rate * (1 - rate) ** 2), abs=1e-3
    )
    assert sweep.proposals[sweep.log_M.argmin()].text == "exponential(1/3)"


@pytest.mark.parametrize(
    ("f", "support", "g", "place"),
    [
        (NORMAL, LINE, "normal(0,2)", 1),
        (NORMAL, LINE, "normal(0,1)", 0),
        ("1/(1+x^2)^1.5", LINE, "student_t(1,0,1)", 0),
        ("x(1-x)", (0, 1), "beta(1,1)", 0),
        ("x(1-x)", (0, 1), "uniform(0,1)", 1),
        ("x+1", (0, 1), "triangular(-0.5,1,1.2)", 0),
        ("Poisson(3)", None, "poisson(4)", 0),
        ("Binomial(6,0.4)", None, "binomial(8,0.3)", 0),
    ],
)
def test_a_sweep_agrees_with_the_real_verdict(f, support, g, place):
    tuning = tuner(f, support)
    sweep = tuning.sweep(read_proposal(g), place)
    real = [tuning.judge(proposal).bound.log_M for proposal in sweep.proposals[::4]]
    assert sweep.log_M[::4] == pytest.approx([inf if M is None else M for M in real], abs=2e-3)
    assert np.isfinite(sweep.log_M).any()
    assert not np.isfinite(sweep.log_M).all()


def test_a_sweep_shows_no_M_where_only_a_logarithm_rules_it_out():
    sweep = tuner("-log(x)", (0, 1)).sweep(read_proposal("normal(0.2,0.4)"), 1)
    assert np.isinf(sweep.log_M).all()
