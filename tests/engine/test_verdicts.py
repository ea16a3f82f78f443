import math
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from flint import ctx

from sampler import InputError, Target
from sampler.bound.line.verdicts import find_bound, find_flaw
from sampler.inputs import read_log_M
from sampler.parsing.pastes import read_table
from sampler.proposal import read_proposal
from tests.case_files import rows
from tests.engine.random_problems import contradiction, random_problem

LINE, HALF, UNIT = ("-inf", "inf"), (0, "inf"), (0, 1)
ROWS = [row for name in ("problems", "more_problems") for row in rows(name) if row["kind"] != "2d"]


def verdict(f, support, g, log=False):
    proposal = read_proposal(g)
    target = Target(f, tuple(support), discrete=proposal.discrete, log=log)
    return find_flaw(target.density) or find_bound(target.density, proposal)


def assert_tight(bound, log_M):
    assert bound.verdict == "ok"
    assert bound.proved
    assert -2 * math.ulp(log_M) - 1e-14 <= bound.log_M - log_M < 1e-7
    assert bound.allows(log_M)
    assert not bound.allows(log_M - 1e-6)
    typed_back = read_log_M(bound.M_text)
    assert bound.allows(typed_back)
    assert typed_back - log_M < 1.1e-6


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_each_problem_gets_its_verdict_and_its_M(row):
    bound = verdict(row["f"], row["support"], row["g"])
    assert bound.verdict == row["expect"]
    if row["expect"] == "ok":
        assert_tight(bound, row["log_M"])


@pytest.mark.parametrize(
    ("f", "support", "g", "M", "text", "where", "place"),
    [
        ("6x(1-x)", UNIT, "uniform(0,1)", "1.5", "1.5", 0.5, "point"),
        ("20x(1-x)^3", UNIT, "uniform(0,1)", "135/64", "2.109375", 0.25, "point"),
        ("dnorm(x)", HALF, "laplace(0,1)", "sqrt(2e/pi)", "1.31549", 1, "point"),
        ("2x", UNIT, "uniform(0,1)", "2", "2", 1, "end"),
        ("sin(x)/x", UNIT, "uniform(0,1)", "1", "1", 0, "end"),
        ("1-exp(-x)-(1-exp(-x))^2", HALF, "exponential(1)", "1", "1", math.inf, "infinity"),
        ("3.2e-2653*x", UNIT, "uniform(0,1)", "3.2e-2653", "3.2e-2653", 1, "end"),
        ("x*0.5^x", HALF, "geometric(0.25)", "32/9", "3.555556", None, "point"),
    ],
)
def test_an_exact_M_is_valid_and_reads_short(f, support, g, M, text, where, place):
    bound = verdict(f, support, g)
    assert_tight(bound, read_log_M(M))
    assert (bound.M_text, bound.place) == (text, place)
    assert where in (None, bound.where)


@pytest.mark.parametrize(
    ("f", "g"), [("exp(-x^2/2)", "normal(0,1)"), ("1/cosh(x/2)^2", "logistic(0,1)")]
)
def test_a_level_ratio_is_reached_everywhere(f, g):
    assert verdict(f, LINE, g).place == "everywhere"


def test_ln_f_may_be_the_input():
    assert_tight(verdict("5000-x^2/2", LINE, "laplace(0,1)", log=True), 5000.5 + math.log(2))
    assert_tight(verdict("log(x)+log(x<1)", HALF, "uniform(0,1)", log=True), 0)


@pytest.mark.parametrize(
    ("f", "support", "g", "expected", "cause", "where"),
    [
        ("1/(1+x^2)", HALF, "normal(0,1)", "no_finite_M", "tail", math.inf),
        ("exp(-(x+1)^2/2)", LINE, "normal(0,1)", "no_finite_M", "tail", -math.inf),
        ("abs(cos(x))^-0.5", (0, 3), "uniform(0,3)", "no_finite_M", "pole", math.pi / 2),
        ("x", UNIT, "beta(1,2)", "no_finite_M", "g_vanishes", 1),
        ("abs(tan(x))exp(-x^2)", HALF, "normal(0,1)", "not_integrable", "pole", math.pi / 2),
        (
            "1/(x log(x) log(log(x)))",
            (16, "inf"),
            "pareto(1,16)",
            "not_integrable",
            "tail",
            math.inf,
        ),
        ("abs(x-50)^-0.2*exp(-x)", HALF, "geometric(0.1)", "not_integrable", "pole", 50),
        ("x>5", UNIT, "uniform(0,1)", "not_integrable", "zero", None),
        ("x==0.5", UNIT, "uniform(0,1)", "not_integrable", "zero", None),
        ("1/floor(x)", (0, 3), "uniform(0,3)", "negative", "undefined", 0.5),
        ("(sin(x)/x)^2", (0, 5), "geometric(0.5)", "negative", "undefined", 0),
        ("-log(x)", UNIT, "beta(0.999,1)", "unknown", "precision", 0),
        ("9^9^9^9", UNIT, "uniform(0,1)", "unknown", "precision", None),
    ],
)
def test_a_bad_verdict_names_its_cause_and_place(f, support, g, expected, cause, where):
    bound = verdict(f, support, g)
    assert (bound.verdict, bound.cause, bound.where) == (expected, cause, where)


@pytest.mark.parametrize(
    ("f", "support", "cause", "holds"),
    [
        ("(x-0.3137)^2-1e-20", UNIT, "negative", lambda x: abs(x - 0.3137) < 1e-10),
        ("exp(-x^2)+0.001sin(5x)exp(-x^2/2)", LINE, "negative", lambda x: math.sin(5 * x) < 0),
        ("1/(1+x^2)-1e-30", LINE, "negative", lambda x: abs(x) > 1e15),
        ("sqrt(x)^2", (-1, 1), "undefined", lambda x: x < 0),
        ("asin(x)^2", (0, 1.001), "undefined", lambda x: x > 1),
    ],
)
def test_negative_gives_an_x_that_shows_it(f, support, cause, holds):
    bound = verdict(f, support, "cauchy(0,1)")
    assert (bound.verdict, bound.cause) == ("negative", cause)
    assert holds(bound.where)


def test_only_the_parts_where_f_is_positive_are_uncovered():
    assert verdict("max(0, 4-x^2)", LINE, "uniform(-1,3)").uncovered == ((-2, -1),)
    assert verdict("0.5^x", HALF, "discrete_uniform(2,6)").uncovered == ((0, 1), (7, math.inf))
    assert verdict("sin(pi*x/10)", (0, 10), "discrete_uniform(1,9)").verdict == "ok"
    assert verdict("sin(x)", (0, "pi"), f"uniform(0,{math.pi})").verdict == "ok"


@pytest.mark.parametrize(
    ("f", "support", "g"),
    [
        ("exp(-x^2/2)*(Phi(x)*(1-Phi(x)))^50", LINE, "normal(0,0.2)"),
        ("Phi(x+1)-Phi(x-1)", LINE, "normal(0,1.2)"),
        ("exp(-x^2/2)-sqrt(2pi)*x*(1-Phi(x))", HALF, "normal(0,1)"),
        ("log(1+exp(-x^2))", LINE, "normal(0,sqrt(0.5))"),
        ("x*(acos(x)-x*sqrt(1-x^2))", UNIT, "uniform(0,1)"),
        ("1-(sin(pi*x)/(pi*x))^2", (0, 3), "uniform(0,3)"),
        ("(sin(5x)/sin(x))^2", (-4, 4), "uniform(-4,4)"),
        ("exp(-x^2)*(1+cos(9x))+1/cosh(9x-700)^2+max(0, 1-abs(x-2000))", LINE, "cauchy(0,1)"),
        ("1+sin(1/x)", UNIT, "uniform(0,1)"),
        ("x(1-x)(2+sin(1e9x))", UNIT, "uniform(0,1)"),
        ("sin(1e9x)*cos(1e9x)+0.5", UNIT, "uniform(0,1)"),
        ("mod(floor(x), 2)*exp(-x)", HALF, "exponential(0.5)"),
        ("tanh(" * 20 + "x" + ")" * 20, UNIT, "uniform(0,1)"),
        ("1/(x!(8-x)!)", HALF, "poisson(3)"),
        ("(-0.5)^x+0.6^x", HALF, "geometric(0.4)"),
    ],
)
def test_awkward_formulas_are_proved(f, support, g):
    proposal = read_proposal(g)
    target = Target(f, support, discrete=proposal.discrete)
    bound = find_flaw(target.density) or find_bound(target.density, proposal)
    assert bound.proved
    assert contradiction(random.Random(1), target, proposal, bound) is None


def test_a_term_lost_to_cancellation_is_not_taken_for_zero():
    bound = verdict("(atan(1+exp(-x))-atan(1))*x^300", HALF, "geometric(0.01)")
    assert bound.verdict == "unknown" or bound.log_M > 300 * math.log(300) - 300


def test_a_long_likelihood_and_a_long_table_are_proved():
    data = np.random.default_rng(1).normal(3, 1, 1000).round(3)
    bound = verdict(f"prod(dcauchy(c({', '.join(map(str, data))}), x))", (2, 4), "uniform(2,4)")
    grid = bound.where + np.linspace(-1e-3, 1e-3, 201)[:, None]
    highest = np.log(2) - np.log(np.pi * (1 + (data - grid) ** 2)).sum(axis=1).min()
    assert bound.proved
    assert 0 <= bound.log_M - highest < 1e-6

    table = read_table("\n".join(str(1 + (i == 700)) for i in range(1000)))
    bound = verdict(table, (1, 1000), "discrete_uniform(1,1000)")
    assert (bound.M_text, bound.where) == ("2000", 701)


def test_mpmath_contradicts_no_verdict_on_random_formulas():
    proved = 0
    for seed in range(20, 170):
        rng = random.Random(seed)
        f, support, g = random_problem(rng)
        proposal = read_proposal(g)
        try:
            target = Target(f, support, discrete=proposal.discrete)
        except InputError:
            continue
        bound = find_flaw(target.density) or find_bound(target.density, proposal)
        assert contradiction(rng, target, proposal, bound) is None, (f, support, g)
        proved += bound.proved
    assert proved > 60


def test_the_check_against_mpmath_catches_an_M_that_is_too_small():
    target, proposal = Target("6x(1-x)", UNIT), read_proposal("uniform(0,1)")
    too_small = verdict("5.999x(1-x)", UNIT, "uniform(0,1)")
    assert contradiction(random.Random(1), target, proposal, too_small)


def test_concurrent_visitors_get_the_same_verdicts_and_leave_arb_as_it_was():
    problems = [(row["f"], row["support"], row["g"]) for row in ROWS[::8]]
    alone = [verdict(*problem) for problem in problems]
    shared = Target("exp(-x^2/2)*(2+sin(3x))", LINE)
    proposals = [read_proposal(f"normal(0,{1 + i / 4})") for i in range(8)]
    start = threading.Barrier(8)

    def under(proposal):
        start.wait()
        return find_flaw(shared.density) or find_bound(shared.density, proposal)

    with ctx.workprec(30), ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda problem: verdict(*problem), problems * 2)) == alone * 2
        together = list(pool.map(under, proposals))
        assert ctx.prec == 30
    assert together == [verdict(shared.formula, LINE, proposal.text) for proposal in proposals]
