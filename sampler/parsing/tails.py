"""The distribution functions of the families, for R's `pgamma` and SciPy's `gamma.cdf`."""

from collections.abc import Callable

from sampler.expr.constant_folding import tidy
from sampler.expr.tree import ONE, PI, ZERO, Compare, Node, Where, call

# Takes whether the lower tail is meant, the point, and the family's parameters.
Tail = Callable[..., Node]


def _from(start: Compare, lower: bool, inside: Node) -> Node:
    return Where(start, inside, ZERO if lower else ONE)


def _up_to(end: Compare, lower: bool, inside: Node) -> Node:
    return Where(end, inside, ONE if lower else ZERO)


def _positive(tail: Tail) -> Tail:
    return lambda lower, x, *rest: _from(Compare(">", x, ZERO), lower, tail(lower, x, *rest))


def _counts(tail: Tail) -> Tail:
    return lambda lower, k, *rest: _from(
        Compare(">=", k, ZERO), lower, tail(lower, call("floor", k), *rest)
    )


def _symmetric(below: Callable[..., Node]) -> Tail:
    """For a family whose last parameters are its centre and its scale."""

    def tail(lower: bool, x: Node, *parameters: Node) -> Node:
        *shapes, centre, scale = parameters
        return below(*shapes, tidy((x - centre) / scale if lower else (centre - x) / scale))

    return tail


def _by_hazard(lower: bool, hazard: Node) -> Node:
    return -call("expm1", -hazard) if lower else call("exp", -hazard)


def _gamma(lower: bool, shape: Node, u: Node) -> Node:
    return call("gammainc" if lower else "gammaincc", shape, u)


def _beta(lower: bool, a: Node, b: Node, u: Node) -> Node:
    return call("betainc" if lower else "betaincc", a, b, u)


_normal = _symmetric(lambda z: call("Phi", z))
# fmt: off
TAILS: dict[str, Tail] = {
    "normal": _normal,
    "student_t": _symmetric(lambda df, z: call("stdtr", df, z)),
    "cauchy": _symmetric(lambda z: ONE / 2 + call("atan", z) / PI),
    "logistic": _symmetric(lambda z: 1 / (1 + call("exp", -z))),
    "lognormal": _positive(lambda lower, x, mu, sigma: _normal(lower, call("log", x), mu, sigma)),
    "exponential": _positive(lambda lower, x, rate: _by_hazard(lower, rate * x)),
    "shifted_exponential": lambda lower, x, rate, start: _from(
        Compare(">", x, start), lower, _by_hazard(lower, rate * (x - start))),
    "weibull": _positive(lambda lower, x, shape, scale: _by_hazard(lower, (x / scale) ** shape)),
    "gamma": _positive(lambda lower, x, shape, rate: _gamma(lower, shape, rate * x)),
    "beta": _positive(
        lambda lower, x, a, b: _up_to(Compare("<", x, ONE), lower, _beta(lower, a, b, x))),
    "poisson": _counts(lambda lower, k, mean: _gamma(not lower, k + 1, mean)),
    "binomial": _counts(lambda lower, k, n, p: _up_to(
        Compare("<", k, n), lower, _beta(not lower, k + 1, n - k, p))),
    "negative_binomial": _counts(lambda lower, k, r, p: _beta(lower, r, k + 1, p)),
}
# fmt: on
