import math
import threading
import tracemalloc

import numpy as np
import pytest
from scipy import stats

import sampler
from sampler.proposals.envelope import Envelope
from sampler.proposals.envelope.coarse import even_cuts, merge
from sampler.sampling.bulk.plan import MAX_DRAWS
from sampler.sampling.bulk.strips import Strips

INF = math.inf
LINE = (-INF, INF)
TAILS = np.geomspace(1e-6, 5e-3, 12)
SHARES = np.concatenate((TAILS, np.linspace(0.01, 0.99, 400), 1 - TAILS[::-1]))


def beta22(g="uniform(0,1)"):
    return sampler.Problem("6x(1-x)", (0, 1), g)


def fit(draws, edges, cdf):
    """The p of a chi-squared test whose bins end at `edges`."""
    below = np.sort(draws).searchsorted(edges, "right")
    expected = np.diff(cdf(edges), prepend=0, append=1) * len(draws)
    return stats.chisquare(np.diff(below, prepend=0, append=len(draws)), expected).pvalue


@pytest.mark.parametrize(
    ("f", "support", "law"),
    [
        ("exp(-x^2/2)", LINE, stats.norm()),
        ("1/(1+x^2)", LINE, stats.cauchy()),
        ("x^(-1.2)", (1, INF), stats.pareto(0.2)),
        ("x^(-0.8)*exp(-x)", (0, INF), stats.gamma(0.2)),
        ("1/sqrt(x(1-x))", (0, 1), stats.arcsine()),
        ("exp(-x^2/2)", (40, INF), stats.truncnorm(40, INF)),
        ("x^3000*(1-x)^7000", (0, 1), stats.beta(3001, 7001)),
    ],
)
def test_ten_million_draws_fit_into_the_far_tails(f, support, law):
    draws = sampler.Problem(f, support, "auto").sample(10_000_000, seed=1)
    assert fit(draws, law.ppf(SHARES), law.cdf) > 1e-4
    assert support[0] <= draws.min() and draws.max() <= support[1]


def test_a_distant_needle_gets_its_share_and_its_shape():
    problem = sampler.Problem("exp(-x^2/2)+exp(-((x-5000)/0.001)^2/2)", LINE, "auto")
    draws = problem.sample(10_000_000, seed=1)
    needle = draws[draws > 100]
    assert stats.binomtest(len(needle), len(draws), 1 / 1001).pvalue > 1e-4
    assert stats.kstest(needle, stats.norm(5000, 0.001).cdf).pvalue > 1e-4


@pytest.mark.parametrize(
    ("f", "lo", "g", "law"),
    [
        ("4^x/x!", 0, "auto", stats.poisson(4)),
        ("4^x/x!", 0, "geometric(0.2)", stats.poisson(4)),
        ("100000^x/x!", 0, "auto", stats.poisson(100_000)),
        ("x^(-3)", 1, "auto", stats.zipf(3)),
    ],
)
@pytest.mark.parametrize("count", [30_000, 3_000_000])
def test_discrete_draws_fit(f, lo, g, law, count):
    draws = sampler.Problem(f, (lo, INF), g, discrete=True).sample(count, seed=1)
    assert draws.dtype == np.int64
    assert fit(draws, np.unique(law.ppf(SHARES[count * (1 - SHARES) > 20][12:])), law.cdf) > 1e-4


@pytest.mark.parametrize("count", [30_000, 3_000_000])
@pytest.mark.parametrize(
    ("f", "support", "g", "law"),
    [
        ("6x(1-x)", (0, 1), "uniform(0,1)", stats.beta(2, 2)),
        ("exp(-x^2/2)", LINE, "cauchy(0,1)", stats.norm()),
        ("x^(-0.9)*(1-x)^(-0.5)", (0, 1), "beta(0.1,0.4)", stats.beta(0.1, 0.5)),
    ],
)
def test_a_given_g_fits_on_both_routes(f, support, g, law, count):
    draws = sampler.Problem(f, support, g).sample(count, seed=1)
    assert draws.dtype == np.float64 and draws.shape == (count,)
    assert fit(draws, law.ppf(SHARES[12:-12]), law.cdf) > 1e-4


@pytest.mark.parametrize(("lowered", "right"), [(0.0, True), (0.05, False)])
def test_slots_are_exact_under_a_rough_envelope_and_wrong_under_a_low_one(lowered, right):
    problem = beta22("auto")
    rough = merge(problem.proposal, even_cuts(problem.proposal, 5))
    rough = Envelope(rough.edges, rough.log_squeeze, rough.log_hat - lowered, {}, False)
    draws, law = np.empty(1_000_000), stats.beta(2, 2)
    Strips(problem.target, rough).fill(np.random.default_rng(3), draws)
    assert (fit(draws, law.ppf(SHARES[12:-12]), law.cdf) > 1e-4) == right


def test_draws_are_independent_within_and_between_chunks():
    draws = beta22("auto").sample(2**21, seed=5)
    for lag in (1, 2, 2**16, 2**19):
        assert abs(np.corrcoef(draws[:-lag], draws[lag:])[0, 1]) < 4.5 / math.sqrt(len(draws) - lag)
    assert len(np.unique(draws)) == len(draws)


@pytest.mark.parametrize(("g", "count"), [("auto", 1_100_000), ("uniform(0,1)", 300_000)])
def test_the_seed_alone_decides_the_draws(g, count):
    problem = beta22(g)
    first = problem.sample(count, seed=7, threads=1)
    problem.sample(5_000_000)
    for threads in (2, 5, None):
        assert np.array_equal(first, problem.sample(count, seed=7, threads=threads))
    assert np.array_equal(first, np.concatenate(list(beta22(g).sample_chunks(count, seed=7))))
    assert not np.array_equal(first, problem.sample(count, seed=8))
    assert not np.array_equal(problem.sample(10), problem.sample(10))


def test_memory_is_the_output_and_little_more():
    problem = sampler.Problem("x^(-0.9)*exp(-x)", (0, INF), "auto")
    tracemalloc.start()
    draws = problem.sample(5_000_000, seed=1, threads=64)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < draws.nbytes + 50e6


def test_progress_rises_to_one_on_the_calling_thread():
    seen = []
    beta22().sample(3_000_000, progress=lambda share: seen.append((share, threading.get_ident())))
    shares, threads = zip(*seen, strict=True)
    assert len(shares) > 4 and list(shares) == sorted(shares) and shares[-1] == 1
    assert set(threads) == {threading.get_ident()}


def test_raising_from_progress_stops_the_threads():
    with pytest.raises(ZeroDivisionError):
        beta22().sample(20_000_000, progress=lambda share: share / 0)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("sample")]


@pytest.mark.parametrize(("lo", "count"), [(6, 1), (5, 1_000_000), (400, 10)])
def test_a_hopeless_request_is_refused_with_its_cost(lo, count):
    with pytest.raises(sampler.InputError, match=r"trials and .* seconds.*auto") as refusal:
        sampler.Problem("exp(-x^2/2)", (lo, INF), "normal(0,1)").sample(count)
    assert refusal.value.suggestion == "auto"


def test_only_an_ok_pair_is_sampled():
    with pytest.raises(sampler.InputError, match="no_finite_M"):
        sampler.Problem("1/(1+x^2)", LINE, "normal(0,1)").sample(10)


@pytest.mark.parametrize("g", ["auto", "pareto(0.005,1)"])
def test_weight_beyond_the_largest_float_is_refused(g):
    with pytest.raises(sampler.InputError):
        sampler.Problem("x^(-1.01)", (1, INF), g).sample(10)


@pytest.mark.parametrize("count", [-1, 2.5, MAX_DRAWS + 1, math.nan, "many"])
def test_a_bad_count_is_refused(count):
    with pytest.raises(sampler.InputError):
        beta22().sample(count)


@pytest.mark.parametrize("g", ["auto", "uniform(0,1)"])
def test_counts_as_people_give_them(g):
    problem = beta22(g)
    assert [len(problem.sample(n)) for n in (0, 1, 1e3, np.int64(40_000))] == [0, 1, 1000, 40_000]
    assert problem.sample_seconds(10**8) > problem.sample_seconds(10**4) > 0


@pytest.mark.parametrize("options", [{"discrete": "no"}, {"log": "False"}, {"discrete": 2}])
def test_a_switch_takes_only_true_or_false(options):
    with pytest.raises(TypeError, match="True or False"):
        sampler.Problem("x", (0, 3), **options)


def test_progress_must_be_a_function():
    with pytest.raises(TypeError, match="progress"):
        sampler.Problem("x", (0, 3)).sample(5, progress=3)
