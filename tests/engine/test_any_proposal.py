"""Mixtures, density formulas and calls that draw, as g."""

import random

import mpmath as mp
import numpy as np
import pytest
import scipy
from scipy import stats

from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, read_pair, solve
from rejection_lab.model.verdict import explain
from sampler import InputError, Problem, Problem2D
from sampler.proposals import mixture_text, read_g

UNIT, HALF, LINE = (0, 1), (0, np.inf), (-np.inf, np.inf)
BUMPS = "0.3exp(-(x+2)^2/2) + 0.7exp(-2(x-2)^2)"


def bumps(x):
    return 0.3 * mp.exp(-((x + 2) ** 2) / 2) + 0.7 * mp.exp(-2 * (x - 2) ** 2)


# Each is f, its support and g; f and g again for mpmath, with the breaks of g; and near which x
# the ratio is highest.
PAIRS = [
    (BUMPS, LINE, "normal(-2,1.1)+2normal(2,0.6)", bumps,
     lambda x: mp.npdf(x, -2, 1.1) + 2 * mp.npdf(x, 2, 0.6), [-mp.inf, -2, 2, mp.inf], -2),
    ("exp(-x^2/2)", HALF, "exp(-x/2)", lambda x: mp.exp(-x * x / 2),
     lambda x: mp.exp(-x / 2), [0, mp.inf], 0.4),
    ("x^2(2-x)", (0, 2), "x, 0<x<1; 1, 1<=x<2", lambda x: x * x * (2 - x),
     lambda x: min(x, 1), [0, 1, 2], 1.3),
    ("1/(1+x^2)", LINE, "(1+abs(x))^-1.5", lambda x: 1 / (1 + x * x),
     lambda x: (1 + abs(x)) ** -1.5, [-mp.inf, 0, mp.inf], 0.6),
    ("x^-0.3 e^(-x)", HALF, "x^-0.5/(1+x^2)", lambda x: x**-0.3 * mp.exp(-x),
     lambda x: x**-0.5 / (1 + x * x), [0, 1, mp.inf], 1.5),
    ("x^4000(1-x)^6000", UNIT, "x^2000(1-x)^2900", lambda x: x**4000 * (1 - x) ** 6000,
     lambda x: x**2000 * (1 - x) ** 2900 * mp.mpf(10) ** 1440, mp.linspace(0.3, 0.5, 9), 0.392),
    ("6x(1-x)", UNIT, "curve(0: 1, 1: 3)", lambda x: 6 * x * (1 - x),
     lambda x: 1 + 2 * x, [0, 1], 0.4),
]  # fmt: skip


def fit(draws, cdf):
    """The p-value of a test of fit, with each whole number spread over its step."""
    chances = cdf(draws)
    if draws.dtype.kind == "i":
        chances -= np.random.default_rng(0).random(len(draws)) * (chances - cdf(draws - 1))
    return stats.kstest(chances, "uniform").pvalue


@pytest.mark.parametrize("row", PAIRS, ids=lambda row: row[2])
def test_M_and_the_draws_agree_with_mpmath(row):
    text, support, g_text, f, g, breaks, near = row
    problem, area = Problem(text, support, g_text), mp.quad(g, breaks)
    top = mp.findroot(lambda x: mp.diff(lambda t: mp.log(f(t) / g(t)), x), (near, near + 1e-3))
    assert problem.bound.proved
    assert -1e-9 <= problem.bound.log_M - mp.log(f(top) / g(top) * area) <= 1e-6

    proposal, run = problem.proposal, problem.run(50_000, 1)
    for chance in (0.001, 0.3, 0.999):
        x = float(proposal.quantile(chance))
        below = mp.quad(g, [*(point for point in breaks if point < x), x]) / area
        assert float(below) == pytest.approx(chance, abs=1e-6)
    assert fit(run.x, proposal.cdf) > 1e-3
    assert fit(run.samples, problem.target.law.cdf) > 1e-3
    assert fit(problem.sample(5000, 1), problem.target.law.cdf) > 1e-3
    assert Problem(text, support, proposal.text).bound == problem.bound


@pytest.mark.parametrize(("g", "divisor"), [("2x", 1), ("x", 0.5), ("3beta(2,1)", 3)])
def test_g_is_normalised_and_M_refers_to_that(g, divisor):
    problem = Problem("2x", UNIT, g)
    assert problem.proposal.log_divisor == np.log(divisor)
    assert (problem.bound.M_text, problem.bound.proved) == ("1", True)
    assert problem.bound.allows(0.0)
    assert problem.run(10_000, 1).rate == 1


@pytest.mark.parametrize(
    ("f", "g", "M"),
    [
        ("dpois(x,3)", "0.5^x", np.exp(-3) * 6**5 / 120 * 2),
        ("dpois(x,3)", "poisson(3)+binomial(5,0.5)", 2),
        ("table(0: 1, 2: 3)", "table(0: 1, 2: 1)", 6),
        ("table(0: 1, 1: 1, 5: 3)", "discrete_uniform(0,1)+discrete_uniform(4,6)", 18),
    ],
)
def test_a_discrete_g(f, g, M):
    problem = Problem(f, g=g)
    assert problem.bound.log_M == pytest.approx(np.log(M), abs=1e-6)
    run = problem.run(20_000, 1)
    assert fit(run.x, problem.proposal.cdf) > 1e-3
    assert fit(run.samples, problem.target.law.cdf) > 1e-3
    assert problem.proposal.quantile(0.4) in run.x


@pytest.mark.parametrize(
    ("f", "support", "g", "verdict", "detail"),
    [
        (BUMPS, LINE, "normal(-2,0.9)+normal(2,0.6)", "no_finite_M", "tail"),
        ("1/(1+x^2)", LINE, "exp(-abs(x))", "no_finite_M", "tail"),
        ("x^-0.7", UNIT, "x^-0.5", "no_finite_M", "pole"),
        ("1", (0, 3), "abs(x-1)", "no_finite_M", "g_vanishes"),
        ("1", (0, 4), "U(0,1)+U(2,3)", "support_not_covered", ((1, 2), (3, 4))),
        ("1", (0, 3), "U(0,1)+0U(0,3)", "support_not_covered", ((1, 3),)),
        ("1", (0, 2), "max(0, 1-x)", "support_not_covered", ((1, 2),)),
        ("dpois(x,3)", HALF, "np.random.geometric(0.3)", "support_not_covered", ((0, 0),)),
        ("dbinom(x,2,0.5)", HALF, "table(0: 1, 2: 1)", "support_not_covered", ((1, 1),)),
        ("(x<1)+(x>2)", (0, 3), "U(0,1)+U(2,3)", "ok", ()),
    ],
)
def test_verdicts(f, support, g, verdict, detail):
    bound = Problem(f, support, g).bound
    assert (bound.verdict, bound.cause or bound.uncovered) == (verdict, detail)


@pytest.mark.parametrize(("g", "count"), [("U(0,1)+U(2,3)", 1), ("x, 0<x<2", 2), ("x^2", 1)])
def test_each_repair_of_such_a_g_is_offered_only_if_it_can_help(g, count):
    pair = Pair("x", "0", "3", g)
    repairs = explain(pair, Translator("en"))["repairs"]
    assert len(repairs) == count
    for repair in repairs:
        assert solve(read_pair(pair.link_values() | repair["changes"])).bound.verdict == "ok"


@pytest.mark.parametrize(
    ("g", "code"),
    [
        ("1-x", "proposal.negative"),
        ("dexp(x)-2dexp(x,2)", "proposal.negative"),
        ("sqrt(1-x)", "proposal.undefined"),
        ("1/(1+x)", "proposal.tail"),
        ("exp(-x)/x", "proposal.pole"),
        ("0", "proposal.zero"),
        ("x^-1.01, x>1", "proposal.too_hard"),
        ("0normal(0,1)", "proposal.weights"),
        ("normal(0,1)+poisson(2)", "proposal.mixed_kinds"),
        ("normal(0,1)+normal(0,-1)", "proposal.positive"),
        ("table(1: 1)", "problem.needs_continuous"),
        ("gamma(3)", "formula.arguments"),
        ("runif(0, 4)", "formula.draw_count"),
        ("rexp(n, lambda)", "formula.draw_letter"),
        ("0.5*rnorm(n) + 0.5*rnorm(n, 3)", "formula.draw_transform"),
        ("np.random.normal(0,1,5,3)", "formula.arguments_or_comma"),
        ("np.random.normal(0, 1", "formula.unclosed"),
        (".5N(0,1)+.5N(3,4)", "formula.ask_variance"),
    ],
)
def test_a_bad_g_is_blamed_on_g(g, code):
    with pytest.raises(InputError) as caught:
        Problem("exp(-x)", HALF, g, discrete=False)
    assert (caught.value.code, caught.value.field) == (code, "g")


CALLS = """
np.random.uniform(1, 3, n); rng.normal(scale=2, size=(n,)); rng.exponential(2, n)
rng.gamma(2, 3, n); rng.standard_gamma(2, n); rng.chisquare(3, n); rng.standard_t(4, n)
rng.weibull(2, n); rng.rayleigh(2, n); rng.power(3, n); rng.pareto(3, n); rng.f(3, 8, n)
rng.lognormal(1, 0.5, n); rng.laplace(1, 2, n); rng.logistic(1, 2, n); rng.beta(2, 5, n)
rng.triangular(0, 1, 4, n); rng.geometric(0.3, n); rng.poisson(3, n); rng.binomial(9, 0.3, n)
rng.negative_binomial(3, 0.4, n); rng.integers(1, 6, n); rng.integers(4, size=n, endpoint=True)
rng.choice([1, 2, 5], n, p=[0.2, 0.3, 0.5]); rng.choice(4, n); 2*rng.poisson(3, n) - 1
3 - 2*np.random.randn(n); 4*np.random.rand(n) - 1; -rng.gamma(2, 3, n); 2*rng.weibull(2, n)
1 - rng.triangular(0, 1, 4, n); -np.log(1 - rng.random(n))/3 + 1; np.sqrt(rng.random(n))
2/rng.random(n)**0.25; np.tan(np.pi*(rng.random(n) - 0.5)); np.exp(rng.normal(1, 2, n))
np.abs(rng.normal(1, 2, n)); np.abs(rng.integers(-2, 4, n)); 3*rng.standard_t(4, n) + 1
stats.norm.rvs(1, 2, n); stats.expon(1, 2).rvs(n); scipy.stats.gamma.rvs(2, loc=1, size=n)
stats.beta.rvs(2, 3, 1, 2, n); stats.geom.rvs(0.3, size=n); stats.lognorm(0.5, scale=2).rvs(n)
random.uniform(1, 3); random.gauss(1, 2); random.expovariate(2); random.gammavariate(2, 3)
random.weibullvariate(2, 3); random.paretovariate(3); random.triangular(0, 4, 1)
random.randint(1, 6); random.randrange(6); random.choice([1, 4])
"""


@pytest.mark.parametrize("call", CALLS.strip().replace("\n", "; ").split("; "))
def test_a_call_stands_for_what_it_really_draws(call):
    random.seed(1)
    np.random.seed(1)  # noqa: NPY002
    names = {"np": np, "scipy": scipy, "stats": stats, "random": random, "n": 3000}
    code = f"[{call} for _ in range(n)]" if call.startswith("random.") else call
    draws = np.array(eval(code, names | {"rng": np.random.default_rng(1)}))  # noqa: S307
    proposal = Problem("exp(-x^2)", g=f"x = {call}").proposal
    assert proposal.discrete == (draws.dtype.kind == "i")
    assert fit(draws, proposal.cdf) > 1e-3


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("x[i]<-rgamma(n=1, 3, scale=2)", "gamma(3,0.5)"),
        ("rg <- function(n) { return(rt(n, df=3)) }", "student_t(3,0,1)"),
        ("a <- 1; n <- 100; y <- stats::runif(n, a, 3)", "uniform(1,3)"),
        ("set.seed(1)\nu <- runif(1) # uniform\ny <- -log(1-u)/2", "exponential(2)"),
        ("draw = lambda n: norm.rvs(0, 4, size=int(n), random_state=rng)", "normal(0,4)"),
        ("np.random.default_rng(1).uniform(0, 1, 1)[0]", "uniform(0,1)"),
        ("random.Random(1).randint(1, 6)", "discrete_uniform(1,6)"),
        ("(dnorm(x)+dexp(x))/2", "0.5normal(0,1)+0.5exponential(1)"),
        ("w U(0,1) + (1-w) Beta(2,5), w = 1/3", "1/3*uniform(0,1)+2/3*beta(2,5)"),
        ("exp(-x)/dnorm(0)", "exp(-x)/normal_pdf(0, mu=0, sigma=1)"),
    ],
)
def test_a_g_as_people_write_it(typed, text):
    assert read_g(typed).text == read_g(text).text == text


def test_a_mixture_can_be_taken_apart_and_put_together():
    g = read_g("normal(-2,1)+3laplace(2,0.5)+0cauchy(0,1)")
    assert (g.weights, g.shares) == ((1, 3, 0), (0.25, 0.75, 0))
    assert mixture_text(g.weights, g.components) == g.text
    assert g.latex.startswith(r"\mathrm{Normal}(-2,\,1)+3\,\mathrm{Laplace}(2,\,0.5)")


@pytest.mark.parametrize(
    ("f", "g", "M"),
    [
        ("x*y", ("sqrt(runif(n))", "y"), 1 / 4),
        ("x+y", ("1+x", "U(0,1)+beta(2,1)"), 1.5),
        ("(x+y)^2", ("x+1, 0<x<2", "uniform(0,1)"), 8),
        ("x+y", ("U(0,0.2)+U(0.4,1)", "1"), None),
        ("x*y", ("1", "(y<0.2)+(y>0.4)"), None),
    ],
)
def test_in_two_dimensions_each_factor_is_any_g(f, g, M):
    problem = Problem2D(f, (UNIT, UNIT), g)
    if M is None:
        assert problem.bound.verdict == "support_not_covered"
        return
    assert problem.bound.proved
    assert problem.bound.log_M == pytest.approx(np.log(M), abs=1e-6)
    assert problem.sample(20_000, 1).mean(axis=0) == pytest.approx(problem.mean, abs=0.01)


def test_in_two_dimensions_a_bad_factor_is_blamed_and_a_missing_one_is_chosen():
    with pytest.raises(InputError) as caught:
        Problem2D("x+y", (UNIT, UNIT), (None, "y-1"))
    assert (caught.value.code, caught.value.field) == ("proposal.negative", "yg")
    assert Problem2D("x+y", (UNIT, UNIT), ("1+x", None)).bound.verdict == "ok"


@pytest.mark.parametrize("rest", ["n, TRUE", "size=n, TRUE", "size=n, replace=TRUE"])
def test_sample_keeps_its_probabilities_however_its_size_is_given(rest):
    g = Problem("1", (1, 3), f"sample(1:3, {rest}, c(1, 2, 3))").proposal
    assert np.exp(g.log_pdf([1, 2, 3])) == pytest.approx([1 / 6, 2 / 6, 3 / 6])


@pytest.mark.parametrize("call", ["randint(1, 6)", "rd.randint(1, 6)", "torch.randint(1, 6, (5,))"])
def test_a_randint_of_no_known_library_is_not_guessed(call):
    with pytest.raises(InputError, match="upper end"):
        Problem("1", (1, 6), call)


@pytest.mark.parametrize("g", ["2*U(0,1)", "3N(0,1)", "Exp(1)/2"])
def test_a_number_times_one_distribution_is_not_guessed(g):
    with pytest.raises(InputError, match="could stretch it"):
        Problem("1", (0, 1), g)
    assert Problem("1", (0, 1), "2*dunif(x,0,1)").bound.M_text == "1"
