"""Densities, likelihoods and tables in a formula, against SciPy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from sampler import InputError, Problem, parse
from sampler.expr.evaluation import evaluate_log
from sampler.expr.printing import to_text
from sampler.expr.tree import Num, walk
from sampler.families import FAMILIES
from sampler.parsing import data as data_module
from sampler.parsing.fields import as_family, family_formula, parse_family, parse_number
from sampler.parsing.pastes import as_table, read_table

REALS = np.array([-2.5, -0.3, 0.2, 0.7, 1.4, 2.6, 4.5, 7.0])
WHOLES = np.arange(-2, 13)

SPELLINGS = {
    "dnorm(x, 1, 2)": stats.norm(1, 2),
    "dnorm(sd=2, x, 1)": stats.norm(1, 2),
    "dunif(x, max=3, min=-1)": stats.uniform(-1, 4),
    "dexp(x, 3)": stats.expon(scale=1 / 3),
    "dcauchy(x, 1, 2)": stats.cauchy(1, 2),
    "dt(x, 2.5)": stats.t(2.5),
    "dgamma(x, 2.5, 3)": stats.gamma(2.5, scale=1 / 3),
    "dgamma(x, 2.5, scale=3)": stats.gamma(2.5, scale=3),
    "dchisq(x, 5)": stats.chi2(5),
    "dbeta(x, 0.5, 3)": stats.beta(0.5, 3),
    "dlnorm(x, 1, 0.5)": stats.lognorm(0.5, scale=np.e),
    "dlogis(x, 1, 2)": stats.logistic(1, 2),
    "dweibull(x, 1.5, 2)": stats.weibull_min(1.5, scale=2),
    "dgeom(x, 0.3)": stats.geom(0.3, loc=-1),
    "dpois(x, 2.5)": stats.poisson(2.5),
    "dbinom(x, 8, 0.3)": stats.binom(8, 0.3),
    "pareto(3, 2)": stats.pareto(3, scale=2),
    "triangular(0, 1, 4)": stats.triang(0.25, scale=4),
    "laplace(1, 2)": stats.laplace(1, 2),
    "shifted_exponential(2, 1)": stats.expon(1, 0.5),
    "exponential(mean=2)": stats.expon(scale=2),
    "discrete_uniform(-1, 4)": stats.randint(-1, 5),
    "negative_binomial(2.5, 0.3)": stats.nbinom(2.5, 0.3),
    "hypergeometric(20, 14, 9)": stats.hypergeom(20, 14, 9),
    "inverse_gamma(3, 2)": stats.invgamma(3, scale=2),
    "dinvgamma(x, 3, 2)": stats.invgamma(3, scale=2),
    "fisher_f(3, 5)": stats.f(3, 5),
    "F(3, 5)": stats.f(3, 5),
}
SHAPES = {
    "norm": (), "laplace": (), "cauchy": (), "logistic": (), "uniform": (), "expon": (),
    "t": (3,), "gamma": (2.5,), "chi2": (3,), "beta": (2, 3), "lognorm": (0.5,),
    "weibull_min": (1.5,), "pareto": (3,), "triang": (0.25,), "invgamma": (3,), "f": (3, 5),
}  # fmt: skip
for name, shapes in SHAPES.items():
    listed = "".join(f"{shape}, " for shape in shapes)
    SPELLINGS[f"stats.{name}.pdf(x, {listed}-1, 3)"] = getattr(stats, name)(*shapes, -1, 3)
    SPELLINGS[f"{name}({listed}scale=2).pdf(x)"] = getattr(stats, name)(*shapes, scale=2)
WHOLE_SHAPES = {
    "poisson": (3,), "binom": (8, 0.3), "geom": (0.3,), "randint": (1, 7), "nbinom": (3, 0.4),
    "hypergeom": (20, 7, 12),
}  # fmt: skip
for name, shapes in WHOLE_SHAPES.items():
    listed = ", ".join(map(str, shapes))
    SPELLINGS[f"stats.{name}.pmf(x, {listed}, loc=2)"] = getattr(stats, name)(*shapes, loc=2)


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_density_follows_its_own_languages_rules(text):
    formula, law = parse(text), SPELLINGS[text]
    assert formula.discrete == hasattr(law, "pmf")
    points, expected = (WHOLES, law.pmf) if formula.discrete else (REALS, law.pdf)
    assert formula(points) == pytest.approx(expected(points), rel=1e-10)
    assert formula.support == pytest.approx(law.support())


@pytest.mark.parametrize(
    "text",
    ["negative_binomial(2.5, 0.3)", "hypergeometric(20, 14, 9)", "inverse_gamma(3, 2)", "F(3, 5)"],
)
def test_a_family_that_is_only_a_target_is_sampled_but_is_no_named_proposal(text):
    problem = Problem(text, g="auto")
    assert problem.bound.verdict == "ok"
    assert problem.log_Z == pytest.approx(0, abs=1e-6)
    assert (problem.mean, problem.variance) == pytest.approx(SPELLINGS[text].stats(), rel=1e-5)
    assert as_family(text) is None
    with pytest.raises(InputError, match="not one of the families"):
        parse_family(text)


def test_each_part_of_a_mixture_is_zero_outside_its_own_support():
    formula = parse("0.5*dbeta(x, 0.5, 2.5) + 0.5*dlnorm(x - 2)")
    expected = (stats.beta.pdf(REALS, 0.5, 2.5) + stats.lognorm.pdf(REALS, 1, 2)) / 2
    assert formula(REALS) == pytest.approx(expected)
    assert formula.support == (0, np.inf)


def test_a_mass_function_is_zero_between_whole_numbers():
    assert parse("dpois(x/2, 3)")([3, 4]) == pytest.approx([0, stats.poisson.pmf(2, 3)])


RNG = np.random.default_rng(7)
MEASURED, COUNTED = RNG.gamma(3, size=1000).round(4), RNG.poisson(4, size=1000)
LIKELIHOODS = {
    "prod(dnorm(D, x, 2))": (MEASURED, lambda d, x: stats.norm.logpdf(d, x, 2)),
    "prod(dnorm(D, 3, x))": (MEASURED, lambda d, x: stats.norm.logpdf(d, 3, x)),
    "exp(sum(dnorm(D, x, log=TRUE)))": (MEASURED, lambda d, x: stats.norm.logpdf(d, x)),
    "prod(exp(-(D - 2x)^2))": (MEASURED, lambda d, x: -((d - 2 * x) ** 2)),
    "prod(dlnorm(D, x, 0.5))": (MEASURED, lambda d, x: stats.lognorm.logpdf(d, 0.5, 0, np.exp(x))),
    "prod(dexp(D, x))": (MEASURED, lambda d, x: stats.expon.logpdf(d, scale=1 / x)),
    "prod(dgamma(D, x, 2))": (MEASURED, lambda d, x: stats.gamma.logpdf(d, x, scale=0.5)),
    "prod(dweibull(D, 2, x))": (MEASURED, lambda d, x: stats.weibull_min.logpdf(d, 2, scale=x)),
    "prod(dcauchy(D, x))": (MEASURED, lambda d, x: stats.cauchy.logpdf(d, x)),
    "prod(dunif(D, 0, 5x))": (MEASURED, lambda d, x: stats.uniform.logpdf(d, 0, 5 * x)),
    "prod(dpois(D, x))": (COUNTED, lambda d, x: stats.poisson.logpmf(d, x)),
    "prod(dgeom(D, x))": (COUNTED, lambda d, x: stats.geom.logpmf(d + 1, x)),
    "prod(dbinom(D, 20, x))": (COUNTED, lambda d, x: stats.binom.logpmf(d, 20, x)),
}


def with_data(text, data):
    return parse(text.replace("D", f"c({', '.join(map(str, data))})"))


@pytest.mark.parametrize("text", LIKELIHOODS)
def test_a_likelihood_of_a_thousand_values(text):
    data, log_density = LIKELIHOODS[text]
    with np.errstate(all="ignore"):
        expected = log_density(data[:, None], REALS).sum(axis=0)
    _, size = evaluate_log(with_data(text, data).tree, REALS)
    assert size == pytest.approx(np.where(np.isnan(expected), -np.inf, expected), rel=1e-10)


@pytest.mark.parametrize(
    "text",
    [
        "*".join(f"prod(dcauchy(y, x, {scale}))" for scale in range(1, 8)),
        "+".join(f"sum(sin({k}*x + y))" for k in range(2, 30)),
        "prod(sinh(sinh(sinh(sinh(x + y)))))",
    ],
    ids=["products", "sums", "nested"],
)
def test_too_large_a_likelihood_is_refused_before_its_data_are_written_out(text, monkeypatch):
    written, fill = [], data_module._filled
    monkeypatch.setattr(data_module, "_filled", lambda *row: written.append(row) or fill(*row))
    with pytest.raises(InputError, match="too large"):
        with_data(f"y <- D; {text}", MEASURED)
    assert len(written) < 50


def test_a_normal_likelihood_is_no_larger_than_a_single_density():
    assert len(list(walk(with_data("prod(dnorm(D, x, 2))", MEASURED).tree))) < 40


def test_lists_pair_up_value_by_value():
    formula = parse("sum(c(0.3, 0.7)*dnorm(x, c(-2, 2), c(1, 0.5)))")
    expected = 0.3 * stats.norm.pdf(REALS, -2) + 0.7 * stats.norm.pdf(REALS, 2, 0.5)
    assert formula(REALS) == pytest.approx(expected)
    with pytest.raises(InputError, match="differ in length"):
        parse("sum(c(1, 2)*x^c(1, 2, 3))")


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_a_named_family_goes_to_a_formula_and_back(family):
    texts = [f"{parameter.default:g}" for parameter in family.parameters]
    formula = family_formula(family, texts)
    found, arguments = as_family(formula)
    assert (found, [to_text(argument) for argument in arguments]) == (family, texts)
    own_spelling = f"{family.name}({','.join(texts)})"
    assert parse_family(own_spelling) == (found, arguments)
    assert parse(own_spelling).tree == parse(formula).tree
    assert "mathbf" not in parse(formula).latex


@pytest.mark.parametrize("text", ["6x(1-x)", "2*dnorm(x)", "dnorm(x-1)", "N(0,4)", "((", ""])
def test_other_texts_are_neither_a_family_nor_a_table(text):
    assert as_family(text) is None
    assert as_table(text) is None


def test_a_table_of_a_thousand_weights_with_gaps():
    values, weights = 3 * np.arange(1000) - 50, RNG.random(1000)
    pasted = "\n".join(f"{value}\t{weight}" for value, weight in zip(values, weights, strict=True))
    text = read_table(pasted.replace("\n", "\r\n"))
    formula = parse(text)
    assert (formula.discrete, formula.support) == (True, (-50, 2947))
    assert formula(values) == pytest.approx(weights)
    assert not formula(np.concatenate([values - 1, values + 1])).any()
    assert read_table(as_table(text)) == text


@pytest.mark.parametrize(
    ("value", "exactly"),
    [(0.1, "0.1"), (np.float32(0.1), "0.1"), (np.int64(7), "7"), (1e-300, "1e-300")],
)
def test_a_float_means_its_shortest_decimal(value, exactly):
    assert parse_number(value) == Num(Fraction(exactly))


@pytest.mark.parametrize("value", [None, float("nan"), "", " ", True, [1], 10**500, "inf-inf"])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(InputError):
        parse_number(value)
