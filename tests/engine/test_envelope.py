import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import sampler
from sampler.proposals.envelope import Envelope
from sampler.proposals.envelope.coarse import even_cuts, merge
from tests.case_files import rows

INF = math.inf
GOOD = [row for row in rows("problems") if row["expect"] == "ok" and row["kind"] != "2d"]
FLAWED = [row for row in rows("problems") if row["expect"] in ("negative", "not_integrable")]


def auto(row):
    discrete = row["kind"] == "discrete"
    return sampler.Problem(row["f"], row["support"], "auto", discrete=discrete)


def assert_encloses(target, envelope):
    rng = np.random.default_rng(0)
    steps = np.repeat(np.arange(len(envelope.widths)), 5)
    x = envelope.place(steps, rng.uniform(0.001, 0.999, len(steps)))
    inside = target.discrete | ((x > envelope.edges[steps]) & (x < envelope.edges[steps + 1]))
    steps, x = steps[inside], x[inside]
    log_f = target.log_f(x)
    rounding = 1e-12 * np.abs(np.nan_to_num(log_f))
    assert (log_f - rounding <= envelope.log_pdf(x) + envelope.log_area).all()
    weighty = envelope.log_areas[steps] > envelope.log_area - 100
    assert (log_f >= envelope.log_squeeze[steps])[weighty].all()


@pytest.mark.parametrize("row", GOOD, ids=lambda row: row["id"])
def test_every_good_target_gets_a_tight_and_valid_envelope(row):
    problem = auto(row)
    assert problem.proposal.text == "auto"
    bound = problem.bound
    assert bound.verdict == "ok" and bound.proved
    assert 0.99 <= math.exp(row["log_Z"] - bound.log_M) <= 1 + 1e-7
    assert 0 <= bound.log_M - bound.valid_from < 1e-6
    assert bound.allows(problem.run(1, M=bound.M_text).log_M)
    assert_encloses(problem.target, problem.proposal)


@pytest.mark.parametrize(
    ("f", "support", "Z"),
    [
        ("(1-cos(x))/x^2", (-INF, INF), math.pi),
        ("x*exp(-(x^2+9)/2)*i0(3x)", (0, INF), 1),
        ("1/sqrt(sin(pi*x))", (0, 1), math.gamma(0.25) / math.gamma(0.75) / math.sqrt(math.pi)),
        ("1/sqrt(abs(x-0.3137))", (0, 1), 2 * (math.sqrt(0.3137) + math.sqrt(0.6863))),
        ("exp(-x-exp(-x))", (-INF, INF), 1),
    ],
)
def test_targets_whose_intervals_overflow_or_cancel(f, support, Z):
    problem = sampler.Problem(f, support, "auto")
    assert problem.proposal.text == "auto"
    assert 0.99 <= Z / problem.bound.M <= 1


@pytest.mark.parametrize("row", FLAWED, ids=lambda row: row["id"])
def test_a_flawed_target_gives_its_verdict(row):
    assert auto(row).bound.verdict == row["expect"]


@settings(max_examples=15)
@given(
    bumps=st.lists(st.tuples(st.integers(-300, 300), st.integers(-4, 1)), min_size=1, max_size=3),
    ripple=st.integers(0, 9),
)
def test_random_mixtures_are_enclosed(bumps, ripple):
    terms = (f"exp(-((x-({at}))/1e{scale})^2)/1e{scale}" for at, scale in bumps)
    problem = sampler.Problem(f"({'+'.join(terms)})*(2+sin({ripple}*x))", (-INF, INF), "auto")
    assert problem.proposal.squeezed >= 0.99
    assert_encloses(problem.target, problem.proposal)


def test_a_long_formula_gets_fewer_cells_and_still_a_valid_envelope():
    f = "+".join(f"gamma(2+sin({k}000x))*erfc(cos({k}x))" for k in range(1, 20))
    problem = sampler.Problem(f, (0, 1), "auto")
    assert len(problem.proposal.widths) < 30_000
    assert_encloses(problem.target, problem.proposal)


@pytest.mark.parametrize("word", ["auto", "AUTO", " Auto ", "ａｕｔｏ"])
def test_auto_as_people_type_it(word):
    assert isinstance(sampler.Problem("6x(1-x)", (0, 1), word).proposal, Envelope)


def test_the_envelope_is_the_same_every_time():
    first, second = (sampler.Problem("exp(-x^2)*sin(3x)^2", g="auto").proposal for _ in range(2))
    assert np.array_equal(first.edges, second.edges)
    assert np.array_equal(first.log_hat, second.log_hat)


@pytest.mark.parametrize(
    ("f", "support"), [("exp(-x^2/2)", (-INF, INF)), ("x^(-0.5)*(1-x)^(-0.5)", (0, 1))]
)
def test_it_is_a_proper_proposal(f, support):
    g = sampler.Problem(f, support, "auto").proposal
    assert g.support == support
    p = np.linspace(0.001, 0.999, 97)
    x = g.quantile(p)
    np.testing.assert_allclose(g.cdf(x), p, atol=1e-9)
    step = 1e-6 * (g.quantile(p + 1e-4) - x)
    np.testing.assert_allclose((g.cdf(x + step) - g.cdf(x)) / step, np.exp(g.log_pdf(x)), 1e-3)
    assert g.cdf(-INF) == 0 and g.cdf(INF) == 1


def test_a_discrete_envelope_is_a_proper_proposal():
    g = sampler.Problem("4^x/x!", (0, INF), "auto", discrete=True).proposal
    k = np.arange(-2, 60)
    np.testing.assert_allclose(np.cumsum(np.exp(g.log_pdf(k))), g.cdf(k), atol=1e-12)
    assert g.draw(np.random.default_rng(1), 5).dtype == np.int64


def test_run_keeps_the_weight_that_rounds_onto_a_pole():
    run = sampler.Problem("x^(-0.5)*(1-x)^(-0.9)", (0, 1), "auto").run(400_000, seed=2)
    assert run.rate > 0.99
    for gap in (1e-14, 1e-6, 0.5):
        near = int((run.samples > 1 - gap).sum())
        assert stats.binomtest(near, len(run.samples), stats.beta(0.1, 0.5).cdf(gap)).pvalue > 1e-4


@pytest.mark.parametrize("f", ["exp(-x^2/2)", "exp(-x^2)/sqrt(abs(x-0.3))"])
def test_merged_steps_still_enclose_f(f):
    problem = sampler.Problem(f, g="auto")
    few, more = (merge(problem.proposal, even_cuts(problem.proposal, n)) for n in (3, 12))
    assert few.log_area > more.log_area > problem.proposal.log_area
    assert_encloses(problem.target, few)
