"""The special functions in WebAssembly, against SciPy's, and against mpmath where SciPy errs."""

import itertools

import numpy as np
import pytest
from mpmath import mp
from scipy import special as scipy

from sampler.numerics import portable, special
from tests.wasm.jobs import special_values

INF, NAN = np.inf, np.nan
RNG = np.random.default_rng(1)
SIZES = np.concatenate(
    [
        10 ** RNG.uniform(-300, 300, 150),
        10 ** RNG.uniform(-4, 4, 400),
        np.arange(1, 60) / 2,
        [1e-308, 1.4616, 1.46163214497, 26.5, 37.5, 171.6, 171.7, 700, 709.7, 710, 2**53, 1.7e308],
    ]
)
ODD = [0.0, -0.0, INF, -INF, NAN]
LINE = np.concatenate([SIZES, -SIZES, ODD])
MODERATE = np.concatenate([RNG.uniform(-20, 60, 25), np.arange(-4, 9) / 2, [1e-9, 30, 171, 900]])
SHAPES = np.array([1e-3, 0.05, 0.5, 1, 1.5, 2, 7, 30, 200.5, 1e4])
INSIDE = np.array([1e-60, 1e-20, 1e-9, 1e-3, 0.05, 0.31, 0.5, 0.6, 0.9, 0.999, 1 - 1e-9])
CHANCES = np.concatenate([INSIDE, [0, 1, -1, 2, NAN]])
GAMMA_POINTS = scipy.gammaincinv(SHAPES[:, None], INSIDE)
BETA_POINTS = scipy.betaincinv(SHAPES[:, None, None], SHAPES[:, None], INSIDE)
BETA_POINTS = BETA_POINTS.clip(1e-300)
WHOLE = np.array([0, 1, 2, 5, 17, 40, 300, 1029, 1100, 10**4])

# Each function's arguments, and the relative gap that is allowed: mostly SciPy's own error.
AGAINST_SCIPY = [
    *((name, (LINE,), 1e-14) for name in ("erf", "expit", "gamma", "gammasgn", "i0e", "i1e")),
    # SciPy's overflows a little early, and is NaN at infinity.
    ("i0", (LINE[(np.abs(LINE) != 710) & ~np.isinf(LINE)],), 1e-14),
    *((name, (LINE,), 5e-13) for name in ("erfc", "erfcx", "ndtr", "log_ndtr", "kolmogorov")),
    *((name, (LINE,), 1e-11) for name in ("digamma", "gammaln")),
    *((name, (np.append(LINE, CHANCES),), 1e-14) for name in ("logit", "ndtri")),
    ("xlogy", np.ix_(LINE[::-40], [*SIZES[::40], -1, *ODD]), 1e-15),
    ("xlogy", np.ix_(ODD, ODD), 0),
    ("zeta", np.ix_([0.5, 1, 2, 3, 5, 12], [*SIZES, 0]), 1e-13),
    ("zeta", np.ix_([2.5, 13, 400], SHAPES), 1e-13),
    # Where two poles meet, the sign of SciPy's infinity depends on the order of its arguments.
    ("beta", np.ix_(MODERATE, MODERATE[(MODERATE > 0) | (MODERATE % 1 > 0)]), 1e-11),
    ("beta", np.ix_([0.5, 3, 1e-300], [1e-300, 1e20, 1e300, INF, -INF, NAN]), 1e-12),
    ("binom", np.ix_(MODERATE[MODERATE != 1e-9], MODERATE), 1e-9),
    ("binom", np.ix_(WHOLE, WHOLE), 1e-10),
    ("gammainc", (SHAPES[:, None], GAMMA_POINTS), 1e-11),
    ("gammainc", np.ix_([*SHAPES, -1, *ODD], [1e-300, 1, 1e300, 1.7e308, -1, *ODD]), 1e-12),
    ("gammaincc", (SHAPES[:, None], GAMMA_POINTS), 1e-11),
    *((name, np.ix_([0, 0.5, 1, 2.3, 30], [0, *SHAPES]), 1e-12) for name in ("ive", "kve")),
    ("gammaincinv", np.ix_([*SHAPES, -1, NAN], CHANCES), 1e-11),
    ("chdtrc", (2 * SHAPES[:, None], 2 * GAMMA_POINTS), 1e-11),
    ("chdtrc", np.ix_([1, 5, NAN], [1e3, 1e300, -1, *ODD]), 1e-12),
    ("pdtr", np.ix_([*WHOLE, 2.5, 1e300, -1], [*SHAPES, 0, -1, NAN]), 1e-10),
    *(
        case
        for name in ("betainc", "betaincc")
        for case in [
            (name, (SHAPES[:, None, None], SHAPES[:, None], BETA_POINTS), 1e-10),
            (name, np.ix_([2, -1, NAN], [0.5, -1, NAN], CHANCES), 1e-13),
        ]
    ),
    ("betaincinv", np.ix_([*SHAPES[2:], -1, NAN], [*SHAPES, NAN], CHANCES), 1e-10),
    ("stdtr", np.ix_([*SHAPES, 1e9, 1e30, -1, INF, NAN], LINE[~(np.abs(LINE) > 1e150)][::5]), 1e-9),
    ("stdtr", np.ix_([3, 0, NAN], ODD), 0),
    ("stdtrit", np.ix_([*SHAPES[2:], 1e9, INF, -1, NAN], [*INSIDE, 1, -1, NAN]), 1e-11),
    ("poisson_quantile", np.ix_([*INSIDE[1:], -1, NAN], [*SHAPES, 1e6, -1, NAN]), 0),
    ("binomial_quantile", np.ix_([*INSIDE[2:], -1, NAN], WHOLE[1:], [1e-4, 0.3, 0.52, 0.99]), 0),
    # Shapes and types.
    ("gamma", (5,), 0),
    ("erf", ([],), 0),
    ("gammaln", (np.arange(20_000).reshape(2, 100, 100),), 1e-14),
    ("gamma", (np.arange(500) % 190 + 1,), 1e-14),
    ("binom", (10, np.arange(20_000) % 12), 0),
    ("betaincinv", (3, 998, 0.025), 1e-13),
]


def gamma_tail(a, x):
    """The lower tail, for a large a."""
    log_size, width = mp.loggamma(a), mp.sqrt(a)
    return lower_tail(lambda t: (a - 1) * mp.log(t) - t - log_size, x, width)


def beta_tail(a, b, x):
    log_size, width = mp.log(mp.beta(a, b)), mp.sqrt(a * b / (a + b) ** 3)
    return lower_tail(lambda t: (a - 1) * mp.log(t) + (b - 1) * mp.log1p(-t) - log_size, x, width)


def lower_tail(log_density, x, width):
    cuts = [max(x - step * width, 0) for step in (14, 6, 2, 0.5, 0)]
    top = log_density(x)
    return mp.exp(top) * mp.quad(lambda t: mp.exp(log_density(t) - top), cuts)


def student_tail(df, t):
    return mp.betainc(df / 2, 0.5, 0, df / (df + t * t), regularized=True) / 2


SCORES = np.array([-20, -6, -1, 0, 2])
AGAINST_MPMATH = [
    ("gammainc", (1e6, 1e6 + 1e3 * SCORES), gamma_tail, 1e-10),
    ("gammainc", (1e12, 1e12 + 1e6 * SCORES), gamma_tail, 1e-8),
    ("betainc", (1e9, 1e9, 0.5 + 1.1e-5 * SCORES), beta_tail, 1e-9),
    ("betainc", (30, 1e9, np.array([1e-8, 3e-8, 4e-8])), beta_tail, 1e-12),
    ("stdtr", np.ix_([1e-3, 0.5, 1], [-1e160, -1e290]), student_tail, 1e-12),
    ("beta", np.ix_([1e-200, 0.3, 25, -7.5], [200.25, 1e7 + 0.25, 1e11 + 0.25]), mp.beta, 1e-12),
    ("binom", np.ix_([1e7, 1e9 + 0.5], [3, 25.5]), mp.binomial, 1e-12),
    ("binom", np.ix_([0.5, -9.7, 1e-9], [1, 1.5, 1e3, 1e7 + 0.25]), mp.binomial, 1e-12),
    ("gammaln", (np.array([5e-324, -5e-324]),), lambda x: -mp.log(abs(x)), 1e-15),
]

NASTY = [5e-324, 1e-300, 1e-9, 0.3, 1, 1 - 1e-16, 1e9, 1e150, 1.7e308, -2.5, -1e300, *ODD]
ARITY = {
    **dict.fromkeys(["betainc", "betaincc", "betaincinv", "binomial_quantile"], 3),
    **dict.fromkeys(["beta", "binom", "chdtrc", "gammainc", "gammaincinv", "pdtr"], 2),
    **dict.fromkeys(["gammaincc", "ive", "kve"], 2),
    **dict.fromkeys(["poisson_quantile", "stdtr", "stdtrit", "xlogy", "zeta"], 2),
}
ANYTHING = [(name, np.ix_(*[NASTY] * ARITY.get(name, 1))) for name in special.__all__]


@pytest.fixture(scope="module")
def there(worker):
    """The values for each table."""
    tables = AGAINST_SCIPY, AGAINST_MPMATH, ANYTHING
    calls = [case[:2] for table in tables for case in table]
    values = iter(worker.results({special_values: calls})[special_values])
    return [list(itertools.islice(values, len(table))) for table in tables]


def numbered(table):
    return pytest.mark.parametrize("index", range(len(table)), ids=[case[0] for case in table])


def assert_close(found, wanted, arguments, error):
    wrong = ~np.isclose(found, wanted, rtol=error, atol=1e-300, equal_nan=True)
    columns = np.broadcast_arrays(*arguments, found, wanted)
    assert not wrong.any(), np.transpose([column[wrong] for column in columns])[:8].tolist()


def test_every_function_behind_the_door_is_compared():
    assert {name for name, *_ in AGAINST_SCIPY} == set(special.__all__) == set(portable.__all__)


@numbered(AGAINST_SCIPY)
def test_the_values_are_scipys(there, index):
    name, arguments, error = AGAINST_SCIPY[index]
    found, wanted = there[0][index], getattr(special, name)(*arguments)
    assert (type(found), found.shape, found.dtype) == (type(wanted), wanted.shape, wanted.dtype)
    assert_close(found, wanted, arguments, error)


@numbered(AGAINST_MPMATH)
def test_the_values_are_mpmaths_where_scipy_loses_digits(there, index):
    _, arguments, truth, error = AGAINST_MPMATH[index]
    with mp.workdps(35):
        wanted = np.vectorize(lambda *point: float(truth(*map(mp.mpf, point))))(*arguments)
    assert_close(there[1][index], wanted, arguments, error)


@numbered(ANYTHING)
def test_no_argument_raises_or_warns(there, index):
    _, arguments = ANYTHING[index]
    given_nan = np.isnan(np.broadcast_arrays(*arguments)).any(axis=0)
    assert np.isnan(there[2][index][given_nan]).all()


@pytest.mark.parametrize("shape", [1e-3, 0.4, 3, 1e4, 1e9])
def test_a_quantile_is_the_root_of_its_cdf_far_into_the_tail(shape):
    p = np.append(np.geomspace(1e-300, 0.5, 40), 0.99)
    for cdf, quantile, parameters in [
        (portable.gammainc, portable.gammaincinv, (shape,)),
        (portable.betainc, portable.betaincinv, (shape, 1e9)),
        (portable.stdtr, portable.stdtrit, (shape,)),
    ]:
        # A quantile beyond float range is 0 or infinite.
        x, least = np.nan_to_num(quantile(*parameters, p), nan=NAN), quantile(*parameters, 0)
        gap = np.abs(x) * 1e-10 + 1e-300
        with np.errstate(over="ignore"):
            assert (cdf(*parameters, np.maximum(x - gap, least)) <= p).all()
            assert (cdf(*parameters, x + gap) >= p).all()
