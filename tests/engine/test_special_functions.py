"""The special functions with parameters: their bounds against Arb, and problems against SciPy."""

from itertools import pairwise

import numpy as np
import pytest
from flint import arb
from mpmath import mp
from scipy import integrate, special, stats

from sampler import Problem, parse
from sampler.expr.evaluation import evaluate_log
from sampler.expr.parametric import PARAMETRIC
from sampler.numerics.balls import precision
from sampler.numerics.intervals import Interval
from tests.wasm.inside_margins import PARAMETRIC_VALUES, check_parametric
from tests.wasm.test_special import gamma_tail

INF = np.inf
LINE, HALF, UNIT = (-INF, INF), (0, INF), (0, 1)


@pytest.mark.parametrize("name", PARAMETRIC_VALUES)
def test_the_bounds_hold_arbs_values_and_are_close(name):
    check_parametric(name, 250)


@pytest.mark.parametrize("name", sorted(PARAMETRIC.keys() - PARAMETRIC_VALUES))
def test_secants_enclose_the_slope_by_a_parameter(name):
    of, by = name.split("_by_")
    rng, index = np.random.default_rng(2), int(by == "b")
    points = rng.uniform(0.1, 9, (3 if of == "beta_lower" else 2, 60))
    sides = points * rng.choice([1e-9, 0.05], points.shape)

    def convex(*args):
        value = PARAMETRIC[of].ball(*args)
        if of.startswith("bessel"):
            return value
        shapes = args[:-1]
        return sum(a.lgamma() for a in shapes) - len(shapes[1:]) * sum(shapes).lgamma() - value

    with precision():
        lo, hi = PARAMETRIC[name].bounds(*map(Interval, points - sides, points + sides))
        inside = points + sides * rng.choice([-1, 1], points.shape)
        for least, most, row in zip(lo, hi, inside.T, strict=True):
            here, there = [*map(arb, row)], [*map(arb, row)]
            there[index] += 1e-20
            assert least < (convex(*there) - convex(*here)) / 1e-20 < most
    assert np.median(hi - lo) < 0.5


# fmt: off
PROBLEMS = [
    ("pgamma(x, 2.5, lower.tail=FALSE)", stats.gamma(2.5).sf, HALF, "exponential(0.5)"),
    ("1-pgamma(x, 0.3, scale=2)", stats.gamma(0.3, scale=2).sf, HALF, "exponential(0.4)"),
    ("pchisq(x, 1)/x^1.25/(1+x)", lambda x: stats.chi2.cdf(x, 1) / x**1.25 / (1 + x), HALF, "auto"),
    ("pgamma(3, x)", lambda x: special.gammainc(x, 3), HALF, "exponential(0.3)"),
    ("ppois(4, x)", lambda x: stats.poisson.cdf(4, x), HALF, "exponential(0.2)"),
    ("pbinom(3, 10, x)", lambda x: stats.binom.cdf(3, 10, x), UNIT, "beta(1,2)"),
    ("pbeta(x, 2, 3)", stats.beta(2, 3).cdf, (-1, 2), "uniform(-1,2)"),
    ("pbeta(0.4, x, 3)", lambda x: special.betainc(x, 3, 0.4), HALF, "exponential(0.3)"),
    ("pt(x, 3)*stats.t.sf(x, 5, loc=2)", lambda x: stats.t.cdf(x, 3) * stats.t.sf(x, 5, 2), LINE,
     "cauchy(1,1)"),
    ("pweibull(x, 2, 3, FALSE)*pexp(x, 2)*plnorm(x)",
     lambda x: np.exp(-x * x / 9) * -np.expm1(-2 * x) * stats.lognorm.cdf(x, 1), HALF,
     "gamma(2,1)"),
    ("stats.expon.sf(x, loc=2)", stats.expon(2).sf, HALF, "exponential(0.5)"),
    ("x*besselK(x, 1)", lambda x: x * special.k1(x), HALF, "exponential(0.5)"),
    ("kv(0, abs(x))", lambda x: special.k0(np.abs(x)), LINE, "auto"),
    ("besselI(x, 2.5)*exp(-x^2/2)", lambda x: special.ive(2.5, x) * np.exp(x - x * x / 2), HALF,
     "normal(1.5,2)"),
    ("iv(-0.3, x)*exp(-2x)", lambda x: special.ive(-0.3, x) * np.exp(-x), HALF, "gamma(0.6,0.8)"),
    ("besselI(3, x, TRUE)", lambda x: special.ive(x, 3), HALF, "exponential(0.3)"),
    ("erfcx(x)*exp(-2x^2)", lambda x: special.erfc(x) * np.exp(-x * x), LINE, "normal(0,1)"),
]
# fmt: on


@pytest.mark.parametrize(("text", "f", "support", "g"), PROBLEMS, ids=[row[0] for row in PROBLEMS])
def test_a_typed_formula_has_scipys_area_M_and_draws(text, f, support, g):
    problem = Problem(text, support, g)
    assert parse(problem.target.formula.text).tree == problem.target.formula.tree
    assert problem.bound.proved

    def area(stop):
        cuts = [x for x in (support[0], -1, 0, 1, 40) if support[0] <= x < stop] + [stop]
        return sum(integrate.quad(f, a, b)[0] for a, b in pairwise(cuts))

    whole = area(support[1])
    assert problem.log_Z == pytest.approx(np.log(whole), abs=1e-6)
    x = problem.proposal.quantile(np.linspace(1e-6, 1 - 1e-6, 20_001))
    x = x[(x > support[0]) & (x < support[1])]
    with np.errstate(divide="ignore"):
        highest = np.max(np.log(f(x)) - problem.proposal.log_pdf(x))
    assert highest - 1e-9 <= problem.bound.log_M < highest + 0.02
    middle = np.median(problem.sample(40_000, seed=1))
    assert area(middle) / whole == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("gammaincc(3.5, 2000)", lambda: mp.gammainc(3.5, 2000, regularized=True)),
        ("gammainc(900, 100)", lambda: mp.gammainc(900, 0, 100, regularized=True)),
        ("gammainc(1e9, 999810000)", lambda: gamma_tail(mp.mpf(1e9), mp.mpf(999810000))),
        ("betainc(400, 3, 0.01)", lambda: mp.betainc(400, 3, 0, "0.01", regularized=True)),
        ("stdtr(30, -1e40)", lambda: mp.betainc(15, 0.5, 0, mp.mpf("3e-79"), regularized=True) / 2),
        ("iv(300, 2)", lambda: mp.besseli(300, 2)),
        ("iv(2, 5000)", lambda: mp.besseli(2, 5000)),
        ("kv(300, 2)", lambda: mp.besselk(300, 2)),
        ("erfcx(-40)", lambda: mp.erfc(-40) * mp.exp(1600)),
    ],
)
def test_a_value_beyond_float_range_keeps_its_logarithm(text, exact):
    with mp.workdps(35):
        logarithm = float(mp.log(exact()))
    assert evaluate_log(parse(text).tree)[1] == pytest.approx(logarithm, rel=1e-10)


@pytest.mark.parametrize("text", ["gammainc(2, x)", "kv(1, x)^2", "betainc(2, 3, x)", "iv(0.5, x)"])
def test_beyond_its_domain_a_function_is_undefined(text):
    assert Problem(text, (-1, -0.5), "uniform(-1,0)").bound.cause == "undefined"


def test_a_name_without_a_comma_after_it_is_still_a_product():
    assert parse("pt(1-t), p=2").text == "2*x*(1-x)"
    assert parse("pexp(-p)").text == "x*exp(-x)"
    assert parse("kv^2, k=2").text == "2*x^2"
