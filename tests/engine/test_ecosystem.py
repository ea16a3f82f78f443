"""The habits of NumPy and SciPy: distributions, seeds, shapes, pdf and cdf, reprs and pickling."""

import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from scipy import stats

from benchmarks.families import FAMILIES, fit
from sampler import InputError, Problem, Problem2D, Target

GAMMA = stats.make_distribution(stats.gamma)
OTHERS = [
    stats.beta(0.5, 0.3, loc=0.1, scale=0.2),
    stats.arcsine(4.6446002570173786, 0.3386499105835168),
    stats.genextreme(0.3, loc=2, scale=0.7),
    stats.poisson(3, loc=2),
    stats.rv_histogram(np.histogram([1.2, 0.4, 2.2, 3.1, 0.9])),
    stats.vonmises(2, loc=1),
    stats.rv_discrete(values=([1, 5, 6], [0.2, 0.5, 0.3])),
    stats.Normal(),
    stats.Uniform(a=1, b=3),
    stats.Binomial(n=10, p=0.3),
    3 * GAMMA(a=2.5) - 1,
    stats.truncate(stats.Normal(mu=1, sigma=2), 0, 4),
    stats.exp(stats.Normal()),
    stats.abs(stats.Normal(mu=1)),
    stats.order_statistic(stats.Normal(), r=2, n=5),
    stats.Mixture([stats.Normal(mu=-2), stats.Uniform(a=0, b=1)], weights=[0.4, 0.6]),
]


def test_most_of_scipys_families_are_proved_and_none_is_wrong():
    outcomes = {name: fit(law, 300) for name, law in FAMILIES.items()}
    assert [name for name, outcome in outcomes.items() if outcome == "wrong"] == []
    assert list(outcomes.values()).count("proved") > 0.85 * len(outcomes)


@pytest.mark.parametrize("index", range(len(OTHERS)))
def test_shifted_and_new_distributions_are_proved(index):
    assert fit(OTHERS[index], 2000) == "proved"


def test_a_support_cuts_a_distribution_short():
    problem = Problem(stats.expon(), (-5, 2))
    assert problem.target.support == (0, 2)
    assert problem.mean == pytest.approx(stats.truncexpon(2).mean())


@pytest.mark.parametrize(
    "f", [stats.norm([0, 1]), stats.norm(0, -1), stats.poisson(2, loc=0.5), 3.0, None]
)
def test_what_is_no_single_distribution_is_refused(f):
    with pytest.raises(InputError):
        Problem(f)


@pytest.mark.parametrize(
    ("g", "text"),
    [
        (stats.expon(scale=3), "exponential(1/3)"),
        (stats.gamma(2, 0, 0.5), "gamma(2,2)"),
        (stats.uniform(-1, 5), "uniform(-1,4)"),
        (stats.Normal(sigma=2), "normal(0,2)"),
        (stats.norm, "normal(0,1)"),
        (stats.poisson(2), "poisson(2)"),
    ],
)
def test_a_distribution_that_is_a_family_is_that_family(g, text):
    assert Problem(lambda x: np.exp(-x * x), (0, 3), g).proposal.text == text


BOX = Problem("6x(1-x)", (0, 1), "uniform(0,1)")
DISC = Problem2D("(x^2+y^2<=1)", ((-1, 1), (-1, 1)))


@pytest.mark.parametrize("problem", [BOX, DISC])
def test_seeds_and_shapes(problem):
    rng = np.random.default_rng(1)
    first, second = (problem.sample((4, 5), rng) for _ in range(2))
    assert first.shape[:2] == (4, 5)
    assert not np.isin(first, second).any()
    np.testing.assert_array_equal(first, problem.sample((4, 5), np.random.default_rng(1)))
    np.testing.assert_array_equal(
        problem.sample(9, np.random.SeedSequence(7)), problem.sample(9, 7)
    )
    children = [problem.sample(9, seed) for seed in np.random.SeedSequence(7).spawn(2)]
    assert len(np.unique(children)) == np.size(children)
    np.testing.assert_array_equal(problem.run(9, np.random.default_rng(4)).x, problem.run(9, 4).x)
    for shape in ((-1, -1), (10**5, 10**5), (2, 1.5)):
        with pytest.raises(InputError, match="whole number"):
            problem.sample(shape)


def test_a_generators_draws_do_not_depend_on_threads():
    one, two = (BOX.sample(600_000, np.random.default_rng(1), threads=n) for n in (1, 2))
    np.testing.assert_array_equal(one, two)


def test_leaving_g_unchosen_changes_no_draw():
    unchosen = Problem("x^2*exp(-x)", (0, "inf"))
    draws = unchosen.sample(10**6, 1)
    assert "g=" not in repr(unchosen)
    chosen = Problem(unchosen.target, g=unchosen.proposal)
    np.testing.assert_array_equal(draws, chosen.sample(10**6, 1))


@pytest.mark.parametrize("law", [stats.gamma(3), stats.beta(0.5, 2), stats.poisson(4)])
def test_pdf_cdf_and_quantile_are_scipys(law):
    density = law.pmf if hasattr(law, "pmf") else law.pdf
    problem = Problem(lambda x: 7 * density(x))
    x = np.array([[-np.inf, -1, 0.25, 0.5], [2, 3, 50, np.nan]])
    p = np.array([-0.1, 1e-3, 0.3, 0.999, 1, 2, np.nan])
    np.testing.assert_allclose(problem.pdf(x), density(x), rtol=1e-6)
    np.testing.assert_allclose(problem.cdf(x), law.cdf(x), atol=1e-7)
    np.testing.assert_allclose(problem.quantile(p), law.ppf(p), rtol=1e-4)
    assert all(isinstance(at(0.5), float) for at in (problem.pdf, problem.cdf, problem.quantile))


@pytest.mark.parametrize("law", [stats.norm(), stats.gamma(3), stats.t(3)])
def test_the_tails_keep_their_digits(law):
    problem, p = Problem(law), np.array([1e-40, 1e-15, 1e-7, 1e-3, 1 - 1e-13])
    np.testing.assert_allclose(problem.quantile(p), law.ppf(p), rtol=1e-4)
    np.testing.assert_allclose(problem.cdf(law.ppf(p)), p, rtol=1e-4)


def test_an_f_that_is_no_density_has_no_pdf():
    with pytest.raises(InputError, match="not_integrable"):
        Problem("1/x", (0, 1)).pdf(0.5)


def test_reprs_are_short():
    assert repr(BOX) == "Problem(f='6*x*(1-x)', support=(0, 1), g='uniform(0,1)')"
    assert repr(BOX.bound) == "Bound(verdict='ok', M=1.5, proved=True, where=0.5)"
    assert repr(BOX.run(1000, 4, M=1.5)).startswith("Run(trials=1000, accepted=6")
    long = Problem(lambda x: -np.abs(x - np.arange(20)).sum(), log=True)
    shown = (long, long.target, long.target.formula, DISC, DISC.bound)
    assert all(len(repr(value)) < 130 and "object at" not in repr(value) for value in shown)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Problem(lambda x: np.exp(-x * x / 2), (0, 5), stats.expon()),
        lambda: Problem(stats.poisson(3)),
        lambda: Problem("exp(-x^2)", g="auto"),
        lambda: Problem("exp(-x^2)", g="0.3normal(-1,1)+0.7normal(1,2)"),
        lambda: Problem("curve(0: 0, 0.5: 2, 1: 1)", g="1+x"),
        lambda: Problem(Target("-x^4", log=True)),
        lambda: Problem2D("exp(-x^2-y^2-x*y)"),
    ],
)
def test_a_used_problem_pickles_and_keeps_its_draws(make):
    problem = make()
    draws, run = problem.sample(50, 1), problem.run(50, 1)
    copy, kept_run, bound = pickle.loads(pickle.dumps((problem, run, problem.bound)))
    np.testing.assert_array_equal(copy.sample(50, 1), draws)
    np.testing.assert_array_equal(copy.run(50, 1).accepted, kept_run.accepted)
    assert copy.bound == bound


def test_a_process_pool_returns_draws_and_errors():
    problem, seeds = Problem(lambda x: x * x, (0, 1)), np.random.SeedSequence(1).spawn(2)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        found = list(pool.map(problem.sample, [5, 5], seeds))
        error = pool.submit(problem.sample, -1).exception()
    np.testing.assert_array_equal(found, [problem.sample(5, seed) for seed in seeds])
    assert (error.code, error.field) == ("problem.whole", "count")


def test_imports_stay_light():
    program = """import sys, rejection_lab
assert not {"numpy", "sampler"} & set(sys.modules)
import sampler
problem = sampler.Problem("x", (0, 1))
problem.sample(10)
assert not {"scipy.stats", "sampler.tracing", "plotly"} & set(sys.modules)
rejection_lab.show(sampler.Problem(lambda x: x, (0, 1)))._repr_html_()
assert not {"scipy.stats", "streamlit"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
