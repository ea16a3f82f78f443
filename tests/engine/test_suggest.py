"""Suggested proposals."""

import math

import pytest

from sampler import Problem, Target
from sampler.families import FAMILIES
from sampler.proposal import read_proposal
from sampler.proposals.suggest import fitted, suggest_proposal, widened
from tests.case_files import rows, target_of

ONE_DIMENSIONAL = [row for row in rows("problems") if row["kind"] != "2d"]


def test_the_first_example_gets_its_box():
    assert suggest_proposal(Target("6x(1-x)", (0, 1))).text == "uniform(0,1)"


@pytest.mark.parametrize("row", ONE_DIMENSIONAL, ids=lambda row: row["id"])
def test_a_suggestion_works_wherever_some_g_does(row):
    target = target_of(row)
    g = suggest_proposal(target)
    assert g.discrete == target.discrete
    assert read_proposal(g.text).values == g.values
    if row["log_Z"] is not None and row["id"] != "interior-pole":
        rate = math.exp(row["log_Z"] - target.bound_under(g).log_M)
        assert rate > (0.05 if "spike" not in row["tags"] else row["acceptance"] / 2)


@pytest.mark.parametrize(
    ("f", "support", "g", "family"),
    [
        ("6x(1-x)", (0, 1), "uniform(0,0.5)", "uniform"),
        ("exp(-x^2/8)", None, "normal(0,1)", "normal"),
        ("x*exp(-x)", (0, "inf"), "exponential(1)", "exponential"),
        ("1/(1+x^2)", None, "normal(0,1)", "cauchy"),
        ("exp(-x^2/2)", None, "uniform(-5,5)", "laplace"),
    ],
)
def test_widening_keeps_the_family_if_it_can(f, support, g, family):
    target = Target(f, support)
    wider = widened(target, read_proposal(g))
    assert (wider.family.name, target.bound_under(wider).verdict) == (family, "ok")


@pytest.mark.parametrize(
    "target",
    [
        Target("x^2*(1-x)", (0, 1)),
        Target("exp(-(x+1e6)^2)"),
        Target("x^(-1.01)", (1, "inf")),
        Target("4^x/x!", (0, "inf"), discrete=True),
        Target("1", (-3, -3), discrete=True),
        Target("x"),
    ],
    ids=range(6),
)
def test_every_family_can_be_fitted_to_anything(target):
    assert [fitted(target, family).family for family in FAMILIES.values()] == [*FAMILIES.values()]


@pytest.mark.parametrize(
    ("f", "support", "discrete"),
    [
        ("x^-3", (1, "inf"), True),
        ("0.5^abs(x)", None, True),
        ("abs(x-0.3)^-0.5", (0, 1), False),
        ("dnorm(x)+dnorm(x,500,1e-4)", None, False),
    ],
)
def test_the_envelope_stands_in_where_no_family_works(f, support, discrete):
    problem = Problem(f, support, discrete=discrete)
    assert (problem.proposal.text, problem.bound.verdict) == ("auto", "ok")
