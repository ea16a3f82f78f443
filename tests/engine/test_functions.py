"""Python functions as f and g: followed rightly, or else refused."""

import itertools
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import integrate, interpolate, optimize, special, stats

from sampler import EnvelopeBreach, InputError, Problem, Target, parse
from sampler.proposals.envelope import envelope_first
from sampler.tracing.follow import as_formula, trace
from tests.engine.function_zoo import HALF, LINE, UNIT, ZOO


def own_logs(function, x, log):
    def value(point):
        try:
            return np.asarray(function(point)).item()
        except (TypeError, IndexError):
            return np.asarray(function(np.array([point]))).item()

    values = np.array([value(point) for point in x.tolist()], dtype=float)
    return values if log else np.log(values)


@pytest.mark.parametrize("name", ZOO)
def test_a_function_is_proved_and_is_its_formula(name):
    function, support, options = ZOO[name]
    problem = Problem(function, support, "auto", **options)
    assert problem.bound.proved
    x, target = problem.sample(25, seed=1), problem.target
    logs = own_logs(function, x, target.log)
    assert target.log_f(x) == pytest.approx(logs, abs=1e-9)
    assert (logs <= problem.bound.log_M + problem.proposal.log_pdf(x)).all()
    typed = parse(target.formula.text)(x)
    assert (typed if target.log else np.log(typed)) == pytest.approx(logs, abs=1e-9)


def test_a_function_has_the_M_and_the_draws_of_its_text():
    traced = Problem(lambda x: 20 * x * (1 - x) ** 3, UNIT, stats.uniform())
    assert pytest.approx(135 / 64) == traced.bound.M
    typed = Problem("20x(1-x)^3", UNIT, "uniform(0,1)")
    np.testing.assert_array_equal(traced.run(500, 4).accepted, typed.run(500, 4).accepted)


@pytest.mark.parametrize(
    "function",
    [
        lambda x: np.exp(-(x**2) / 2) * (2 + np.sin(5 * x)),
        lambda x: np.exp(-((x - 1e15) ** 2)),
        lambda x: np.exp(-((x - 1e9) ** 2)),
        lambda x: np.exp(-x * x) * (1 + np.sin(1e18 * x) / 1000),
        lambda x: np.exp(-x * x) * (np.sqrt(x * x + 1e12) - 1e6) * 1e6,
        lambda x: (1 + abs(x)) ** -1.001,
        lambda x: 1 / (1 + x * x),
    ],
)
def test_leaving_the_integration_for_later_changes_no_verdict_and_no_draw(function):
    def outcome(target):
        problem = Problem(target, g="auto")
        draws = (
            problem.sample(100, 1).tolist() if problem.bound.log_M and target.is_drawable else []
        )
        return problem.bound, target.is_drawable, target.cost, draws

    formula = as_formula(trace(function, LINE, False)[0], log=False, discrete=False)
    hasty = Target(formula)
    envelope_first(hasty)
    assert outcome(hasty) == outcome(Target(formula))


def test_an_envelope_does_not_vouch_for_mass_beyond_the_largest_float():
    assert envelope_first(Target("exp(-x^2)+exp(-(x/1e400-5)^2)/1e400")) is None
    assert envelope_first(Target("exp(-x^2)")) is not None


@pytest.mark.parametrize(
    ("power", "verdict", "has_mean", "has_variance"),
    [
        (1, "ok", True, True),
        (1 / 16, "ok", True, False),
        (1 / 32, "ok", False, False),
        (1 / 40, "not_integrable", False, False),
        (-1, "not_integrable", False, False),
    ],
)
def test_the_tail_of_a_likelihood_is_that_of_all_its_terms(power, verdict, has_mean, has_variance):
    data = np.linspace(-2, 3, 20)
    problem = Problem(lambda c: -power * np.log1p((data - c) ** 2).sum(), g="auto", log=True)
    if verdict == "ok":
        assert problem.target.formal_flaw is None
        assert problem.target.density.has_moments == [has_mean, has_variance]
    else:
        assert problem.bound.verdict == verdict


def test_one_pole_among_many_terms_is_found():
    data = np.linspace(-2, 3, 20)
    problem = Problem(lambda c: -np.log1p((data - c) ** 2).sum() - np.log((c - 70) ** 2), log=True)
    assert (problem.bound.verdict, problem.bound.where) == ("not_integrable", 70)


def test_no_spike_is_too_narrow_and_no_tail_too_late():
    spike = Problem(lambda x: 1 + 9 * math.exp(-(((x - 0.3137) / 1e-7) ** 2)), UNIT, "uniform(0,1)")
    assert pytest.approx(10) == spike.bound.M
    assert Problem(lambda x: 1 / (1 + x * x), g=stats.norm(0, 50)).bound.verdict == "no_finite_M"
    thirds = Problem(lambda x: np.exp(-(1 / 3) * x), HALF, stats.expon(scale=3))
    assert pytest.approx(3) == thirds.bound.M
    assert Problem(np.sin, (0, 4)).bound.verdict == "negative"


def test_ten_thousand_normal_values_far_from_zero_are_one_square():
    data = np.random.default_rng(1).normal(1e6, 2, 10_000)
    problem = Problem(lambda mu: stats.norm.logpdf(data, mu, 2).sum(), log=True)
    assert len(problem.target.formula.text) < 200
    assert problem.mean == pytest.approx(data.mean(), abs=1e-7)
    assert problem.variance == pytest.approx(4e-4, rel=1e-5)


def test_a_product_that_underflows_is_its_exact_value():
    data = np.random.default_rng(1).exponential(2, 5000)
    problem = Problem(lambda rate: np.prod(rate * np.exp(-rate * data)), HALF)
    posterior = stats.gamma(5001, scale=1 / data.sum())
    assert stats.kstest(problem.sample(20_000, seed=1), posterior.cdf).pvalue > 1e-3


def test_more_terms_than_text_may_hold_are_proved():
    data = np.random.default_rng(1).standard_cauchy(1200)

    def log_likelihood(centre):
        return -np.log1p((data - centre) ** 2).sum()

    problem, x = Problem(log_likelihood, g="auto", log=True), np.linspace(-0.5, 0.5, 2001)
    logs = np.array([log_likelihood(point) for point in x])
    assert problem.bound.proved
    assert problem.log_Z == pytest.approx(special.logsumexp(logs) + np.log(x[1] - x[0]), abs=1e-6)


DOSES = np.random.default_rng(1).normal(size=400)
CURED, EXPOSURES = DOSES + np.random.default_rng(2).logistic(size=400) > 0, np.exp(DOSES)


@pytest.mark.parametrize(
    "log_f",
    [
        lambda b: stats.bernoulli.logpmf(CURED, special.expit(b * DOSES)).sum(),
        lambda b: stats.poisson.logpmf(CURED, np.exp(b * DOSES)).sum(),
        lambda m: stats.logistic.logpdf(DOSES[:80], m).sum(),
        lambda r: stats.poisson.logpmf(CURED, r * EXPOSURES).sum(),
        lambda b: stats.expon.logpdf(1, scale=1 + b * np.tanh(DOSES[:150])).sum(),
    ],
)
def test_scipys_checks_and_kinks_for_each_datum_do_not_stop_a_proof(log_f):
    problem = Problem(log_f, g="auto", log=True)
    x = np.linspace(*problem.quantile([1e-10, 1 - 1e-10]), 101)
    log_Z = special.logsumexp([log_f(point) for point in x]) + np.log(x[1] - x[0])
    assert (problem.bound.proved, problem.log_Z) == (True, pytest.approx(log_Z, abs=1e-5))


KNOTS = np.array([0, 0.4, 1]), np.array([0.5, 2, 1])
# fmt: off
OPAQUE = {
    "numpy.interp": lambda x: np.interp(x, *KNOTS),
    "CubicSpline": interpolate.CubicSpline(*KNOTS),
    "interp1d": lambda x, line=interpolate.interp1d(*KNOTS): line(x) * 2,  # noqa: B008
    "brentq": lambda x: optimize.brentq(lambda t: t**3 + t - x - 1, 0, 2),
    "quad": lambda x: integrate.quad(lambda t: math.exp(-t * x), 0, 1)[0],
    "j0": lambda x: special.j0(x),
    "landau": lambda x: stats.landau.pdf(x),
    "complex": lambda x: abs(1 + 1j * x),
    "index": lambda x: [1, 2, 3][int(2 * x)],
}
# fmt: on


@pytest.mark.parametrize("operation", OPAQUE)
def test_what_cannot_be_followed_is_named_and_runs_only_under_the_callers_M(operation):
    function = OPAQUE[operation]
    for g in (None, "auto"):
        with pytest.raises(InputError, match=operation):
            Problem(function, UNIT, g)
    problem = Problem(function, UNIT, "uniform(0,1)")
    assert (problem.bound.verdict, problem.log_Z) == ("unknown", None)
    for attempt in (problem.sample, problem.run, problem.pdf):
        with pytest.raises(InputError, match=operation):
            attempt(10)
    assert problem.sample(20, seed=1, M=5).shape == (20,)


def test_draws_under_the_callers_M_are_right_and_a_breach_says_where():
    problem = Problem(lambda x: np.interp(x, [0, 0.4, 1], [0, 2, 0]), UNIT, stats.uniform(), M=2)
    assert stats.kstest(problem.sample(30_000, seed=1), stats.triang(0.4).cdf).pvalue > 1e-3
    assert problem.run(10_000, seed=1).rate == pytest.approx(0.5, abs=0.02)
    for attempt in (problem.sample, problem.run):
        with pytest.raises(EnvelopeBreach, match=r"x = 0\.[34].*M = 1\.9") as caught:
            attempt(5000, 1, M=1.5)
        assert caught.value.needed == pytest.approx(stats.triang(0.4).pdf(caught.value.x))


def test_a_proved_problem_refuses_to_sample_under_too_small_an_M():
    problem = Problem(lambda x: 6 * x * (1 - x), UNIT, "uniform(0,1)")
    np.testing.assert_array_equal(problem.sample(9, 1, M=1.5), problem.sample(9, 1))
    with pytest.raises(EnvelopeBreach, match=r"x = 0\.5.*M = 1\.5"):
        problem.sample(9, M=1.499)


def test_an_unproved_run_stops_at_a_negative_f_and_at_a_g_that_misses_some():
    with pytest.raises(InputError, match="no density can"):
        Problem(special.j0, (0, 4), "uniform(0,4)").sample(100, M=4)
    with pytest.raises(InputError, match="never proposes"):
        Problem(special.j0, (0, 2), "uniform(0,1)").sample(100, M=4)


def test_a_function_that_is_not_its_trace_is_refused():
    rng, calls = np.random.default_rng(1), itertools.count()
    liars = [
        lambda x: np.exp(-x) * rng.uniform(0.99, 1),
        lambda x: np.exp(-x) + 1e-4 * next(calls),
        lambda x: np.exp(-x) * (1 + (type(x).__module__ == "numpy") * (abs(x - 0.6) < 0.02)),
        lambda x: np.exp(-x) / np.sum(np.exp(-x)),
    ]
    for liar in liars:
        with pytest.raises(InputError) as caught:
            Problem(liar, UNIT, "uniform(0,1)")
        assert caught.value.code in ("function.differs", "function.not_pointwise")


def test_any_function_of_a_few_counts_is_read_value_by_value():
    weights = np.random.default_rng(1).random(600)
    problem = Problem(lambda k: weights[k], (0, 599), "auto", discrete=True)
    assert problem.bound.proved
    np.testing.assert_allclose(problem.pdf(np.arange(600)), weights / weights.sum())


def spike(x):
    return abs(x - 0.5) < 1e-4


def aliased(x):
    weights = np.ones(3)
    same = weights
    same += 100 * spike(x)
    return weights.sum()


def through_asarray(x):
    values = np.ones(1) + x
    np.asarray(values)[spike(x + np.zeros(1))] = 100
    return values.sum()


class Stateful:
    def prepare(self, x):
        self.height = 100.0 if spike(x) else 1.0
        return True

    def __call__(self, x):
        self.prepare(x)
        return self.height


def appending(x):
    def note(terms):
        terms.append(99 if spike(x) else 0)

    note(terms := [1])
    return sum(terms)


@pytest.mark.parametrize(
    ("function", "height"),
    [
        (aliased, 303),
        (through_asarray, 100),
        (Stateful(), 100),
        (appending, 100),
        (lambda x: np.where(np.isnan(np.sqrt(abs(x - 0.5) - 1e-4)), 50, 1), 50),
    ],
)
def test_what_no_checked_point_would_show_is_still_traced(function, height):
    assert pytest.approx(height) == Problem(function, UNIT, "uniform(0,1)").bound.M


def test_whole_numbers_and_views_are_read_rightly_or_refused():
    step = Problem(lambda k: np.heaviside(k - 337, 1) + 0.001, (0, 10**4), discrete=True)
    assert step.target.log_f(337) == pytest.approx(math.log(1.001))
    with pytest.raises(InputError, match="bits"):
        Problem(lambda k: 1 + (k & 1023 == 0) * 500, (1, 10**5), discrete=True)

    def viewed(x):
        whole = np.ones(3)
        whole[:2][0] = 1 + 99 * spike(x)
        return whole.sum()

    with pytest.raises(InputError, match="shares its entries"):
        Problem(viewed, UNIT)


def test_a_functions_own_guard_against_undefined_values():
    def finite_only(x):
        value = 2 * np.log(x) - x
        return value if np.isfinite(value) else -np.inf

    def caught(x):
        try:
            return math.sqrt(1 - x * x)
        except ValueError:
            return 0

    assert Problem(finite_only, log=True).mean == pytest.approx(3)
    semicircle = Problem(lambda x: np.nan_to_num(np.sqrt(1 - x * x)), (-2, 2))
    assert semicircle.variance == pytest.approx(0.25)
    with pytest.raises(InputError, match="try and except"):
        Problem(caught, (-2, 2))


def test_timestamps_keep_their_last_digits():
    times = 1.7e9 + np.random.default_rng(1).normal(0, 0.01, 20)
    problem = Problem(lambda m: stats.norm.logpdf(times, m, 0.01).sum(), log=True)
    assert problem.target.log_f(times[0]) == pytest.approx(
        stats.norm.logpdf(times, times[0], 0.01).sum()
    )


@pytest.mark.parametrize(
    ("g", "M"),
    [
        (stats.norm(0, 1).pdf, 1 / stats.norm.pdf(1)),
        (lambda x: stats.norm.pdf(x), 1 / stats.norm.pdf(1)),
        ("0.5*(0<x<2)", 2),
        ("exp(-x)*I(x>0)", math.e),
        ("2x*(x>0)", 0.5),
        (lambda x: 2 * x if x < 1 else 0, 0.5),
    ],
)
def test_a_condition_or_a_density_in_g_states_its_range(g, M):
    assert pytest.approx(M) == Problem("x", UNIT, g).bound.M


def test_a_periodic_density_and_unseen_mass_give_no_wrong_draws():
    circle = Problem(lambda x: np.exp(np.cos(x)), (0, 2 * np.pi), stats.vonmises(1), M=8)
    assert circle.bound.verdict == "support_not_covered"
    tent = interpolate.interp1d([0, 1, 2], [0, 1, 0], bounds_error=False, fill_value=0)
    with pytest.raises(InputError, match="never proposes"):
        Problem(lambda x: tent(x) + tent(x - 100), (0, 102), "uniform(0,2)").sample(9, M=2)
    with pytest.raises(InputError, match="depends on the other x"):
        Problem(lambda x: tent(x) / tent(x).max(), (0, 2), "uniform(0,2)").sample(9, M=2)


@pytest.mark.parametrize(
    "value",
    [
        stats.gamma,
        stats.Normal,
        lambda x, a: x**a,
        lambda: 0.5,
    ],
)
def test_what_is_not_yet_a_density_gets_a_message(value):
    for make in (lambda: Problem(value), lambda: Problem("x", UNIT, value).sample(5)):
        with pytest.raises(InputError):
            make()


@pytest.mark.parametrize("g", [stats.norm().rvs, lambda n: np.random.default_rng(1).random(n)])
def test_a_function_that_draws_is_no_g(g):
    with pytest.raises(InputError, match="distribution"):
        Problem("x", UNIT, g)


def test_a_functions_own_bug_is_raised_as_it_is():
    with pytest.raises(NameError):
        Problem(lambda x: x * undefined_name, UNIT)  # noqa: F821
    with pytest.raises(InputError, match="one real number"):
        Problem(lambda x: None, UNIT)


def test_endless_and_swelling_functions_are_refused():
    def newton(x):
        root = x + 1
        while abs(root * root - x) > 1e-9:
            root = (root + x / root) / 2
        return root

    def swelling(x):
        for _ in range(60):
            x = x * x + x * (1 - x)
        return x

    for function in (newton, swelling):
        with pytest.raises(InputError, match="cannot be turned into a formula"):
            Problem(function, UNIT)


def test_a_trace_changes_nothing_that_another_thread_or_the_caller_can_see():
    inside, seen, memo = threading.Barrier(2, timeout=20), [], {}
    real = math.exp, np.where, stats.norm.pdf

    def paused(x):
        if not isinstance(x, np.ndarray) and type(x).__module__ != "numpy":
            memo["x"] = x
            inside.wait()
            inside.wait()
        return math.exp(-x)

    with ThreadPoolExecutor(1) as pool:
        traced = pool.submit(Problem, paused, HALF)
        inside.wait()
        seen += math.exp, np.where, stats.norm.pdf
        assert Problem(lambda x: 1 if x < 0.5 else 3, UNIT).mean == pytest.approx(0.625)
        inside.wait()
        assert traced.result().mean == pytest.approx(1)
    assert (tuple(seen), memo, paused.__globals__["math"]) == (real, {}, math)


def test_later_changes_to_the_data_leave_a_problem_alone():
    data = np.array([1.0, 3.0])
    problem = Problem(lambda x: -np.sum((data - x) ** 2), log=True)
    data += 10
    assert problem.sample(1000, seed=1).mean() == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(
    ("g", "M", "support"),
    [
        (lambda x: 5 * x, 3, (0, 1)),
        (lambda x: math.sqrt(x), 6 * (2 / 3) ** 2 / math.sqrt(3), (0, 1)),
        (lambda x: np.where((x > -1) & (x < 3), 1.0, 0.0), 6, (-1, 3)),
        (stats.semicircular(0.5, 1), 1.5 * math.pi / 2, (-0.5, 1.5)),
        (stats.Normal(mu=0.5, sigma=1), 1.5 * math.sqrt(2 * math.pi), LINE),
        (2 * stats.Logistic() + 0.5, 12, LINE),
    ],
)
def test_g_may_be_a_function_or_a_distribution(g, M, support):
    problem = Problem("6x(1-x)", UNIT, g)
    assert (pytest.approx(M, rel=1e-6), support) == (problem.bound.M, problem.proposal.support)
    assert stats.kstest(problem.run(20_000, seed=1).samples, stats.beta(2, 2).cdf).pvalue > 1e-3


def test_a_g_that_cannot_be_followed():
    with pytest.raises(InputError, match="cannot be drawn from"):
        Problem("x", UNIT, special.j0)
    problem = Problem(stats.norm(), g=stats.nct(3, 0.1))
    with pytest.raises(InputError, match="nct"):
        problem.sample(10)
    assert stats.kstest(problem.sample(3000, seed=1, M=2), "norm").pvalue > 1e-3
