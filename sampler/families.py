"""The distribution families, each declared once: parameters, density, draws and exported code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sampler.arrays import Draws, Floats
from sampler.expr.evaluation import evaluate
from sampler.expr.tree import INF, ONE, PI, ZERO, Compare, Node, Where, call, is_constant
from sampler.numerics import special

Domain = Literal["real", "positive", "probability", "integer", "count"]


@dataclass(frozen=True)
class Parameter:
    """`role` says what the number means, so that a label can leave no doubt."""

    name: str
    symbol: str
    role: str
    domain: Domain
    default: float
    typical: tuple[float, float]

    @property
    def is_place(self) -> bool:
        """Whether it is a position along x."""
        return self.role in ("lower", "upper", "mode", "start", "location", "mean")


@dataclass(frozen=True)
class NamedDensity:
    """A family as a formula may name it. Each callable takes the parameters last, in order.

    `density(x, ...)` and `support(...)` build trees, and the density holds on the support only,
    which by default is the whole line.
    `ordered` lists parameters that must not decrease, the first being below the last.
    In each pair of `bounded`, the first parameter may not exceed the second.
    """

    name: str
    parameters: tuple[Parameter, ...]
    density: Callable[..., Node]
    support: Callable[..., tuple[Node, Node]] = lambda *_: (-INF, INF)
    ordered: tuple[str, ...] = ()
    bounded: tuple[tuple[str, str], ...] = ()
    discrete: bool = False


@dataclass(frozen=True, kw_only=True)
class Family(NamedDensity):
    """A family that can also be a proposal.

    `python` and `r` are code templates for `trials` draws; `python` does just what `draw` does.
    """

    draw: Callable[..., Draws]
    cdf: Callable[..., Floats]
    quantile: Callable[..., Floats]
    python: str
    r: str

    def __reduce__(self) -> tuple[object, ...]:
        return _named, (self.name,)


def _named(name: str) -> Family:
    return FAMILIES[name]


def _real(name: str, symbol: str, role: str, default: float = 0) -> Parameter:
    return Parameter(name, symbol, role, "real", default, (-5, 5))


def _positive(name: str, symbol: str, role: str, default: float = 1, most: float = 5) -> Parameter:
    return Parameter(name, symbol, role, "positive", default, (0.1, most))


def _count(name: str, role: str, default: float) -> Parameter:
    return Parameter(name, name, role, "count", default, (1, 50))


def _exp(u: Node) -> Node:
    return call("exp", u)


def _bell(z: Node, sigma: Node) -> Node:
    return _exp(-(z**2) / 2) / (sigma * call("sqrt", 2 * PI))


def _student(x: Node, df: Node, loc: Node, scale: Node) -> Node:
    height = call("gamma", (df + 1) / 2) / (call("gamma", df / 2) * call("sqrt", df * PI) * scale)
    return height * (1 + ((x - loc) / scale) ** 2 / df) ** (-(df + 1) / 2)


def _triangle(x: Node, a: Node, mode: Node, b: Node) -> Node:
    rising, falling = 2 * (x - a) / ((b - a) * (mode - a)), 2 * (b - x) / ((b - a) * (b - mode))
    for end, side in ((a, falling), (b, rising)):
        if is_constant(mode - end) and evaluate(mode) == evaluate(end):
            return side
    return Where(Compare("<", x, mode), rising, falling)


def _triangle_cdf(x: Floats, a: float, mode: float, b: float) -> Floats:
    rising, falling = (x - a) ** 2 / (mode - a), (b - x) ** 2 / (b - mode)
    return np.where((x < mode) | (mode == b), rising / (b - a), 1 - falling / (b - a))


def _triangle_quantile(p: Floats, a: float, mode: float, b: float) -> Floats:
    rising, falling = np.sqrt(p * (b - a) * (mode - a)), np.sqrt((1 - p) * (b - a) * (b - mode))
    return np.where(p * (b - a) < mode - a, a + rising, b - falling)


def _laplace_cdf(x: Floats, mu: float, b: float) -> Floats:
    tail = np.exp(-np.abs(x - mu) / b) / 2
    return np.where(x < mu, tail, 1 - tail)


def _half_line(*_: Node) -> tuple[Node, Node]:
    return ZERO, INF


_RATE = _positive("rate", "λ", "rate")
_CHANCE = Parameter("p", "p", "probability", "probability", 0.3, (0.01, 0.99))

# fmt: off
FAMILIES = {family.name: family for family in (
    Family(
        "uniform", (_real("a", "a", "lower"), _real("b", "b", "upper", 1)),
        density=lambda x, a, b: 1 / (b - a),
        support=lambda a, b: (a, b),
        draw=lambda rng, size, a, b: rng.uniform(a, b, size),
        cdf=lambda x, a, b: (x - a) / (b - a),
        quantile=lambda p, a, b: a + p * (b - a),
        python="rng.uniform({a}, {b}, trials)", r="runif(trials, {a}, {b})",
        ordered=("a", "b"),
    ),
    Family(
        "normal", (_real("mu", "μ", "mean"), _positive("sigma", "σ", "sd")),
        density=lambda x, mu, sigma: _bell((x - mu) / sigma, sigma),
        draw=lambda rng, size, mu, sigma: rng.normal(mu, sigma, size),
        cdf=lambda x, mu, sigma: special.ndtr((x - mu) / sigma),
        quantile=lambda p, mu, sigma: mu + sigma * special.ndtri(p),
        python="rng.normal({mu}, {sigma}, trials)", r="rnorm(trials, {mu}, {sigma})",
    ),
    Family(
        "exponential", (_RATE,),
        density=lambda x, rate: rate * _exp(-rate * x),
        support=_half_line,
        draw=lambda rng, size, rate: rng.exponential(1 / rate, size),
        cdf=lambda x, rate: -np.expm1(-rate * x),
        quantile=lambda p, rate: -np.log1p(-p) / rate,
        python="rng.exponential(1 / {rate}, trials)", r="rexp(trials, {rate})",
    ),
    Family(
        "shifted_exponential", (_RATE, _real("start", "a", "start")),
        density=lambda x, rate, start: rate * _exp(-rate * (x - start)),
        support=lambda rate, start: (start, INF),
        draw=lambda rng, size, rate, start: start + rng.exponential(1 / rate, size),
        cdf=lambda x, rate, start: -np.expm1(-rate * (x - start)),
        quantile=lambda p, rate, start: start - np.log1p(-p) / rate,
        python="{start} + rng.exponential(1 / {rate}, trials)", r="{start} + rexp(trials, {rate})",
    ),
    Family(
        "laplace", (_real("mu", "μ", "location"), _positive("b", "b", "scale")),
        density=lambda x, mu, b: _exp(-call("abs", x - mu) / b) / (2 * b),
        draw=lambda rng, size, mu, b: rng.laplace(mu, b, size),
        cdf=_laplace_cdf,
        quantile=lambda p, mu, b: mu - b * np.sign(p - 0.5) * np.log(2 * np.minimum(p, 1 - p)),
        python="rng.laplace({mu}, {b}, trials)", r="{mu} + {b} * (rexp(trials) - rexp(trials))",
    ),
    Family(
        "cauchy", (_real("x0", "x₀", "location"), _positive("gamma", "γ", "scale")),
        density=lambda x, x0, gamma: 1 / (PI * gamma * (1 + ((x - x0) / gamma) ** 2)),
        draw=lambda rng, size, x0, gamma: x0 + gamma * rng.standard_cauchy(size),
        cdf=lambda x, x0, gamma: np.arctan2(gamma, x0 - x) / np.pi,
        quantile=lambda p, x0, gamma: x0 + gamma * np.tan(np.pi * (p - 0.5)),
        python="{x0} + {gamma} * rng.standard_cauchy(trials)", r="rcauchy(trials, {x0}, {gamma})",
    ),
    Family(
        "student_t",
        (_positive("df", "ν", "df", 4, 30), _real("loc", "μ", "location"),
         _positive("scale", "s", "scale")),
        density=_student,
        draw=lambda rng, size, df, loc, scale: loc + scale * rng.standard_t(df, size),
        cdf=lambda x, df, loc, scale: special.stdtr(df, (x - loc) / scale),
        quantile=lambda p, df, loc, scale: loc + scale * special.stdtrit(df, p),
        python="{loc} + {scale} * rng.standard_t({df}, trials)",
        r="{loc} + {scale} * rt(trials, {df})",
    ),
    Family(
        "gamma", (_positive("shape", "k", "shape", 2, 10), _RATE),
        density=lambda x, shape, rate: (
            rate**shape * x ** (shape - 1) * _exp(-rate * x) / call("gamma", shape)),
        support=_half_line,
        draw=lambda rng, size, shape, rate: rng.gamma(shape, 1 / rate, size),
        cdf=lambda x, shape, rate: special.gammainc(shape, rate * x),
        quantile=lambda p, shape, rate: special.gammaincinv(shape, p) / rate,
        python="rng.gamma({shape}, 1 / {rate}, trials)", r="rgamma(trials, {shape}, {rate})",
    ),
    Family(
        "beta", (_positive("a", "α", "shape", 2, 10), _positive("b", "β", "shape", 2, 10)),
        density=lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / call("beta", a, b),
        support=lambda a, b: (ZERO, ONE),
        draw=lambda rng, size, a, b: rng.beta(a, b, size),
        cdf=lambda x, a, b: np.asarray(special.betainc(a, b, x)),
        quantile=lambda p, a, b: np.asarray(special.betaincinv(a, b, p)),
        python="rng.beta({a}, {b}, trials)", r="rbeta(trials, {a}, {b})",
    ),
    Family(
        "lognormal", (_real("mu", "μ", "log_mean"), _positive("sigma", "σ", "log_sd", 0.5, 2)),
        density=lambda x, mu, sigma: _bell((call("log", x) - mu) / sigma, x * sigma),
        support=_half_line,
        draw=lambda rng, size, mu, sigma: rng.lognormal(mu, sigma, size),
        cdf=lambda x, mu, sigma: special.ndtr((np.log(x) - mu) / sigma),
        quantile=lambda p, mu, sigma: np.exp(mu + sigma * special.ndtri(p)),
        python="rng.lognormal({mu}, {sigma}, trials)", r="rlnorm(trials, {mu}, {sigma})",
    ),
    Family(
        "logistic", (_real("mu", "μ", "location"), _positive("s", "s", "scale")),
        density=lambda x, mu, s: _exp(-(x - mu) / s) / (s * (1 + _exp(-(x - mu) / s)) ** 2),
        draw=lambda rng, size, mu, s: rng.logistic(mu, s, size),
        cdf=lambda x, mu, s: special.expit((x - mu) / s),
        quantile=lambda p, mu, s: mu + s * special.logit(p),
        python="rng.logistic({mu}, {s}, trials)", r="rlogis(trials, {mu}, {s})",
    ),
    Family(
        "weibull", (_positive("shape", "k", "shape", 1.5), _positive("scale", "λ", "scale")),
        density=lambda x, shape, scale: (
            shape / scale * (x / scale) ** (shape - 1) * _exp(-((x / scale) ** shape))),
        support=_half_line,
        draw=lambda rng, size, shape, scale: scale * rng.weibull(shape, size),
        cdf=lambda x, shape, scale: -np.expm1(-((x / scale) ** shape)),
        quantile=lambda p, shape, scale: scale * (-np.log1p(-p)) ** (1 / shape),
        python="{scale} * rng.weibull({shape}, trials)", r="rweibull(trials, {shape}, {scale})",
    ),
    Family(
        "pareto", (_positive("alpha", "α", "tail", 3), _positive("xm", "xₘ", "start")),
        density=lambda x, alpha, xm: alpha * xm**alpha / x ** (alpha + 1),
        support=lambda alpha, xm: (xm, INF),
        draw=lambda rng, size, alpha, xm: xm * (1 + rng.pareto(alpha, size)),
        cdf=lambda x, alpha, xm: 1 - (xm / x) ** alpha,
        quantile=lambda p, alpha, xm: xm * (1 - p) ** (-1 / alpha),
        python="{xm} * (1 + rng.pareto({alpha}, trials))",
        r="{xm} * runif(trials)^(-1 / {alpha})",
    ),
    Family(
        "triangular",
        (_real("a", "a", "lower"), _real("mode", "c", "mode", 0.5), _real("b", "b", "upper", 1)),
        density=_triangle,
        support=lambda a, mode, b: (a, b),
        draw=lambda rng, size, a, mode, b: rng.triangular(a, mode, b, size),
        cdf=_triangle_cdf,
        quantile=_triangle_quantile,
        python="rng.triangular({a}, {mode}, {b}, trials)",
        r="{mode} + (runif(trials, {a}, {b}) - {mode}) * sqrt(runif(trials))",
        ordered=("a", "mode", "b"),
    ),
    Family(
        "discrete_uniform",
        (Parameter("a", "a", "lower", "integer", 1, (-10, 20)),
         Parameter("b", "b", "upper", "integer", 6, (-10, 20))),
        density=lambda x, a, b: 1 / (b - a + 1),
        support=lambda a, b: (a, b),
        draw=lambda rng, size, a, b: rng.integers(int(a), int(b) + 1, size),
        cdf=lambda x, a, b: (x - a + 1) / (b - a + 1),
        quantile=lambda p, a, b: a + np.ceil(p * (b - a + 1)) - 1,
        python="rng.integers({a}, {b} + 1, trials)",
        r="{a} - 1 + sample.int({b} - {a} + 1, trials, replace = TRUE)",
        ordered=("a", "b"), discrete=True,
    ),
    Family(
        "geometric", (_CHANCE,),
        density=lambda x, p: p * (1 - p) ** x,
        support=_half_line,
        draw=lambda rng, size, p: rng.geometric(p, size) - 1,
        cdf=lambda x, p: -np.expm1((x + 1) * np.log1p(-p)),
        quantile=lambda q, p: np.ceil(np.log1p(-q) / np.log1p(-p)) - 1,
        python="rng.geometric({p}, trials) - 1", r="rgeom(trials, {p})",
        discrete=True,
    ),
    Family(
        "poisson", (_positive("lam", "λ", "mean", 4, 30),),
        density=lambda x, lam: _exp(-lam) * lam**x / call("factorial", x),
        support=_half_line,
        draw=lambda rng, size, lam: rng.poisson(lam, size),
        cdf=special.pdtr,
        quantile=special.poisson_quantile,
        python="rng.poisson({lam}, trials)", r="rpois(trials, {lam})",
        discrete=True,
    ),
    Family(
        "binomial", (_count("n", "size", 10), _CHANCE),
        density=lambda x, n, p: call("choose", n, x) * p**x * (1 - p) ** (n - x),
        support=lambda n, p: (ZERO, n),
        draw=lambda rng, size, n, p: rng.binomial(int(n), p, size),
        cdf=lambda x, n, p: np.where(x < n, special.betaincc(x + 1, n - x, p), 1.0),
        quantile=special.binomial_quantile,
        python="rng.binomial({n}, {p}, trials)", r="rbinom(trials, {n}, {p})",
        discrete=True,
    ),
)}

# Every family that a formula may name: the proposals, and some that are only targets.
TARGETS: dict[str, NamedDensity] = {**FAMILIES, **{family.name: family for family in (
    NamedDensity(
        "inverse_gamma", (_positive("shape", "α", "shape", 3), _positive("scale", "β", "scale")),
        density=lambda x, shape, scale: (
            scale**shape * x ** (-shape - 1) * _exp(-scale / x) / call("gamma", shape)),
        support=_half_line,
    ),
    NamedDensity(
        "fisher_f", (_positive("df1", "d1", "df", 5), _positive("df2", "d2", "df", 10)),
        density=lambda x, m, n: (
            (m / n) ** (m / 2) * x ** (m / 2 - 1) * (1 + m * x / n) ** (-(m + n) / 2)
            / call("beta", m / 2, n / 2)),
        support=_half_line,
    ),
    NamedDensity(
        "negative_binomial", (_positive("r", "r", "size", 3), _CHANCE),
        density=lambda x, r, p: (
            call("gamma", x + r) / (call("gamma", r) * call("factorial", x)) * p**r * (1 - p) ** x),
        support=_half_line,
        discrete=True,
    ),
    NamedDensity(
        "hypergeometric",
        (_count("N", "population", 20), _count("K", "successes", 7), _count("n", "draws", 12)),
        density=lambda x, N, K, n: (
            call("choose", K, x) * call("choose", N - K, n - x) / call("choose", N, n)),
        support=lambda N, K, n: (call("max", 0, n + K - N), call("min", n, K)),
        bounded=(("K", "N"), ("n", "N")), discrete=True,
    ),
)}}
# fmt: on
