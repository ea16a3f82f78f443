"""Functions as people write them. Each comes with its support and the keywords of `Problem`."""

import functools
import math
from dataclasses import dataclass
from math import exp, lgamma, log
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy import special, stats
from scipy.stats import norm

INF = math.inf
LINE, HALF, UNIT = (-INF, INF), (0, INF), (0, 1)
LOG, COUNTS = {"log": True}, {"discrete": True}

RNG = np.random.default_rng(5)
DATA = RNG.normal(1.5, 1, 12)
TIMES, Z = RNG.gamma(2, 1, 12), RNG.normal(size=12)
SEEN, HITS = RNG.random(12) < 0.7, RNG.poisson(3, 12)
YES = (RNG.random(12) < special.expit(Z)).astype(int)
FRAME = pd.DataFrame({"y": DATA, "z": Z})
FROZEN, TOOLS = stats.gamma(3, scale=2), SimpleNamespace(exp=math.exp, steps=[math.sin, math.cos])


def tent(x):
    if x < 0 or x > 2:
        return 0
    return x if x < 1 else 2 - x


def masked(x):
    x = np.asarray(x, dtype=float)
    out = np.zeros_like(x)
    inside = (x > 0) & (x < 3)
    out[inside] = x[inside] * np.exp(-x[inside])
    return out


def stored(x):
    x = np.atleast_1d(x)
    out = np.zeros(len(x))
    for i, one in enumerate(x):
        out[i] = math.exp(-abs(one))
    return out


def imports(x, power=math.pow):
    import math as m

    from scipy.special import erf

    return m.exp(-power(float(x), 2)) * (1 + erf(x))


def log_prior(sigma):
    return 0.0 if 0.1 < sigma < 10 else -np.inf


def emcee_style(sigma):
    lp = log_prior(sigma)
    if not np.isfinite(lp):
        return -np.inf
    return lp - 0.5 * np.sum(DATA**2 / sigma**2 + np.log(2 * np.pi * sigma**2))


def looped(theta):
    total = 0.0
    for y in DATA.tolist():
        total += -log(1 + (y - theta) ** 2)
    return total


def huber(r):
    return r * r / 2 if abs(r) < 1 else abs(r) - 0.5


def inline_choices(theta):
    return -sum(0.3 * (y - theta) if y > theta else 0.7 * (theta - y) for y in DATA)


def guarded(x):
    assert x >= 0
    if x == 0:
        return 1.0
    try:
        return (math.sin(x) / x) ** 2 * math.exp(-x)
    except Exception:
        return 0.0


def logistic(beta):
    p = 1 / (1 + np.exp(-beta * Z))
    return np.sum(YES * np.log(p) + (1 - YES) * np.log(1 - p)) - beta**2 / 8


def design(beta):
    residuals = DATA - np.column_stack([np.ones(12), Z]) @ np.array([1.5, beta])
    return -0.5 * residuals.dot(residuals)


def two_results(x):
    def parts(u):
        return (u, 1.0) if u > 0 else (-u, 0.5)

    size, weight = parts(x)
    return weight * exp(-size)


@functools.cache
def cached(x):
    return math.exp(-x * x)


class Base:
    def __init__(self, data):
        self.data = data

    def prior(self, x):
        return -math.fabs(x)


class Model(Base):
    def __init__(self, data, scale):
        super().__init__(data)
        self.scale = scale

    @property
    def precision(self):
        return math.pow(self.scale, -2)

    @staticmethod
    def square(u):
        return math.pow(u, 2)

    def prior(self, x):
        return 2 * super().prior(x)

    def __call__(self, x):
        return self.prior(x) - self.precision * math.fsum(self.square(y - x) for y in self.data)


@dataclass(frozen=True)
class Bell:
    centre: float

    def height(self, y):
        return math.exp(-((y - self.centre) ** 2))


class Ramp(stats.rv_continuous):
    def _pdf(self, x):
        return 2 * math.exp(math.log(x)) if np.ndim(x) == 0 else 2 * x


def closure(rate, exp=exp):
    return lambda x: exp(-rate * x)


# fmt: off
ZOO = {
    "numpy": (lambda x: np.exp(-x**2 / 2) * (2 + np.sin(5 * x)), LINE, {}),
    "math": (lambda x: math.sqrt(x) * math.exp(-x) / math.gamma(1.5), HALF, {}),
    "imported names": (lambda x: exp(3 * log(x) - lgamma(x + 1)), HALF, {}),
    "a ufunc": (np.sin, (0, np.pi), {}),
    "a builtin": (math.cos, (-1, 1), {}),
    "a constant": (lambda x: 1, UNIT, {}),
    "if": (tent, (-1, 3), {}),
    "max": (lambda x: max(0, 1 - abs(x)), (-2, 2), {}),
    "where": (lambda x: np.where(x < 0, 0, np.exp(-x)), LINE, {}),
    "indicator": (lambda x: (x > 1) * (x < 2) * x, (0, 3), {}),
    "select": (lambda x: np.select([x < 1, x < 2], [x, 1.0], 0.5), (0, 3), {}),
    "piecewise": (lambda x: np.piecewise(x, [x < 0], [lambda u: np.exp(u), 1]), (-4, 1), {}),
    "clip": (lambda x: np.clip(2 - x**2, 0, 1), (-2, 2), {}),
    "masks": (masked, (-1, 4), {}),
    "a store": (stored, LINE, {}),
    "local imports": (imports, LINE, {}),
    "a guard": (guarded, HALF, {}),
    "two results": (two_results, LINE, {}),
    "no module": (eval("lambda x: exp(-x)", {"exp": exp}), HALF, {}),  # noqa: S307
    "a cache": (cached, LINE, {}),
    "vectorize": (np.vectorize(tent), (0, 2), {}),
    "partial": (functools.partial(stats.t.pdf, df=4), LINE, {}),
    "a closure": (closure(1 / 3), HALF, {}),
    "a namespace": (lambda x: TOOLS.exp(sum(step(x) for step in TOOLS.steps)), (0, 6), {}),
    "a polynomial": (np.polynomial.Polynomial([1, 0, 3]), UNIT, {}),
    "polyval": (lambda x: np.polyval([3, 0, 1], x) + np.poly1d([1, 2])(x), UNIT, {}),
    "special": (lambda x: special.expit(x) * special.ndtr(-x) * special.sinc(x / 9), (-8, 8), {}),
    "a method": (Model(DATA, 2).__call__, LINE, LOG),
    "a callable": (Model(DATA, 2), LINE, LOG),
    "a new object": (lambda x: Bell(x).height(1.0), LINE, {}),
    "a bound pdf": (FROZEN.pdf, HALF, {}),
    "a mixture": (lambda x: 0.3 * norm.pdf(x, -2, 1) + 0.7 * norm(2, 0.5).pdf(x), LINE, {}),
    "a frozen one": (lambda x: FROZEN.logpdf(x) + stats.expon.logsf(x), HALF, LOG),
    "a cdf": (lambda x: norm.pdf(x) * norm.cdf(3 * x), LINE, {}),
    "a subclass": (Ramp(a=0, b=1).pdf, UNIT, {}),
    "the new kind": (
        lambda x: stats.Normal(mu=1, sigma=2).pdf(x) * stats.Logistic().cdf(x), LINE, {}),
    "its parameter": (lambda m: stats.Normal(mu=m, sigma=2).logpdf(DATA).sum(), LINE, LOG),
    "a mean": (lambda m: norm.logpdf(DATA, m, 1).sum() + norm.logpdf(m, 0, 10), LINE, LOG),
    "a product": (lambda m: np.prod(norm.pdf(DATA, loc=m)), LINE, {}),
    "log of pdf": (lambda s: np.sum(np.log(norm(1, s).pdf(DATA))), (0.2, 20), LOG),
    "a scale": (lambda s: stats.norm(loc=1, scale=s).logpdf(DATA).sum() - np.log(s), HALF, LOG),
    "a shape": (lambda a: stats.gamma.logpdf(TIMES, a).sum(), HALF, LOG),
    "a rate": (lambda r: stats.poisson.logpmf(HITS, r).sum(), HALF, LOG),
    "a chance": (lambda p: stats.binom.pmf(7, 10, p) * stats.beta.pdf(p, 2, 2), UNIT, {}),
    "coin flips": (lambda p: np.prod(p**YES * (1 - p) ** (1 - YES)), UNIT, {}),
    "an end": (lambda t: stats.uniform.logpdf(TIMES, 0, t).sum(), HALF, LOG),
    "censoring": (lambda s: np.sum(np.where(
        SEEN, stats.gamma.logpdf(TIMES, 2, scale=s), stats.gamma.logsf(TIMES, 2, scale=s))),
        HALF, LOG),
    "Weibull": (lambda k: stats.weibull_min.logpdf(TIMES, k, scale=2).sum(), HALF, LOG),
    "emcee": (emcee_style, (0, 20), LOG),
    "a loop": (looped, LINE, LOG),
    "a helper's if": (lambda t: -sum(huber(y - t) for y in DATA), LINE, LOG),
    "an if for each": (inline_choices, LINE, LOG),
    "logistic": (logistic, LINE, LOG),
    "logaddexp": (lambda b: YES @ (b * Z) - np.logaddexp(0, b * Z).sum() - b * b, LINE, LOG),
    "a design": (design, LINE, LOG),
    "pandas": (lambda b: -((FRAME.y - b * FRAME["z"]) ** 2).mean(), LINE, LOG),
    "logsumexp": (lambda m: special.logsumexp(
        [norm.logpdf(DATA, m), norm.logpdf(DATA, -m)], axis=0).sum(), LINE, LOG),
    "a kernel sum": (lambda x: np.exp(-(x[:, None] - DATA) ** 2).mean(axis=1), LINE, {}),
    "outer": (lambda x: np.exp(-np.abs(np.subtract.outer(x, DATA))).sum(axis=-1), LINE, {}),
    "math.prod": (lambda t: math.prod(1 / (1 + (y - t) ** 2) for y in DATA), LINE, {}),
    "factorial": (lambda k: 4**k / math.factorial(k), HALF, COUNTS),
    "comb": (lambda k: math.comb(10, int(k)) * 0.3**k, (0, 10), COUNTS),
    "odd counts": (lambda k: 0.5**k if k % 2 else 0, HALF, COUNTS),
    "a first term": (lambda k: 3 if k == 0 else 1 / k**3, HALF, COUNTS),
    "a pmf": (lambda k: stats.poisson.pmf(k, 3) * (k > 0), HALF, {}),
    "a list": (lambda k: [1, 4, 0, 2][k], (0, 3), COUNTS),
}
# fmt: on
