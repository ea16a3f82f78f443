"""Every family against SciPy."""

import numpy as np
import pytest
from scipy import stats

from sampler import InputError
from sampler.families import FAMILIES
from sampler.proposal import read_proposal

TABLE = {
    "uniform(-1,3)": stats.uniform(-1, 4),
    "normal(1,2)": stats.norm(1, 2),
    "exponential(2.5)": stats.expon(scale=0.4),
    "shifted_exponential(4,-2)": stats.expon(-2, 0.25),
    "laplace(1,0.5)": stats.laplace(1, 0.5),
    "cauchy(-2,3)": stats.cauchy(-2, 3),
    "student_t(4,1,2)": stats.t(4, 1, 2),
    "student_t(0.5,0,1)": stats.t(0.5),
    "student_t(1e6,0,1)": stats.t(1e6),
    "gamma(3,2)": stats.gamma(3, scale=0.5),
    "gamma(1,2)": stats.gamma(1, scale=0.5),
    "gamma(0.3,1)": stats.gamma(0.3),
    "gamma(250,0.5)": stats.gamma(250, scale=2),
    "beta(2,5)": stats.beta(2, 5),
    "beta(1,0.5)": stats.beta(1, 0.5),
    "beta(3000,7000)": stats.beta(3000, 7000),
    "lognormal(1,0.5)": stats.lognorm(0.5, scale=np.e),
    "logistic(1,2)": stats.logistic(1, 2),
    "weibull(1.5,2)": stats.weibull_min(1.5, scale=2),
    "weibull(0.5,1)": stats.weibull_min(0.5),
    "pareto(3,2)": stats.pareto(3, scale=2),
    "triangular(0,1,4)": stats.triang(0.25, 0, 4),
    "triangular(0,0,2)": stats.triang(0, 0, 2),
    "triangular(0,2.0,4/2)": stats.triang(1, 0, 2),
    "discrete_uniform(-2,7)": stats.randint(-2, 8),
    "geometric(0.3)": stats.geom(0.3, loc=-1),
    "poisson(4)": stats.poisson(4),
    "poisson(1e6)": stats.poisson(1e6),
    "binomial(10,0.3)": stats.binom(10, 0.3),
    "binomial(5000,0.999)": stats.binom(5000, 0.999),
}
CHANCES = np.array([1e-9, 1e-4, 0.013, 0.21, 0.499, 0.77, 0.987, 1 - 1e-4, 1 - 1e-9])
each_family = pytest.mark.parametrize("text", TABLE)


def points(reference):
    """The bulk, the tails, the support's ends and beyond them."""
    ends = np.array(reference.support(), dtype=float)
    ends = ends[np.isfinite(ends)]
    return np.concatenate([reference.ppf(CHANCES), ends, ends - 1, ends + 1, [-300, 300]])


def test_the_table_has_every_family():
    assert {text.split("(")[0] for text in TABLE} == set(FAMILIES)


@each_family
def test_support_and_density(text):
    g, reference = read_proposal(text), TABLE[text]
    x = points(reference)
    with np.errstate(divide="ignore"):
        expected = reference.logpmf(x) if g.discrete else reference.logpdf(x)
    assert g.support == reference.support()
    np.testing.assert_allclose(g.log_pdf(x), expected, rtol=1e-10, atol=1e-8)
    assert g.log_pdf([-np.inf, np.inf]).tolist() == [-np.inf, -np.inf]


@each_family
def test_cdf(text):
    g, reference = read_proposal(text), TABLE[text]
    x = np.concatenate([points(reference), points(reference) + 0.5, [-np.inf, np.inf]])
    np.testing.assert_allclose(g.cdf(x), reference.cdf(x), rtol=1e-7, atol=1e-15)


@each_family
def test_quantile(text):
    g, reference = read_proposal(text), TABLE[text]
    np.testing.assert_allclose(g.quantile(CHANCES), reference.ppf(CHANCES), rtol=1e-6)
    assert tuple(g.quantile([0, 1])) == g.support


@each_family
def test_draws(text):
    g, reference = read_proposal(text), TABLE[text]
    rng = np.random.default_rng(7)
    x = g.draw(rng, 20_000)
    # A whole number is spread at random over its step of the CDF.
    levels = reference.cdf(x) - (rng.random(len(x)) * reference.pmf(x) if g.discrete else 0)
    assert stats.kstest(levels, "uniform").pvalue > 1e-4
    assert np.issubdtype(x.dtype, np.integer) == g.discrete


@pytest.mark.parametrize(
    "text",
    [
        "normal(0,0)",
        "normal(0/0,1)",
        "normal(inf,1)",
        "uniform(1,1)",
        "triangular(0,2,1)",
        "geometric(1)",
        "binomial(2.5,0.5)",
        "discrete_uniform(3,2)",
        "poisson(1e300)",
    ],
)
def test_bad_parameters_are_refused(text):
    with pytest.raises(InputError) as caught:
        read_proposal(text)
    assert caught.value.field == "g"
