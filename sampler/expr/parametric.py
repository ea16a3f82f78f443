"""Kernels with parameters: the tails of the gamma and beta distributions, and Bessel's I and K.

Each is a logarithm, and is monotone in every argument, so its bounds come from two corners of a
box. Its slope by a parameter has no closed form. But each is convex in the parameter, once divided
by its gamma functions, so two secants enclose that slope.

The forms at an end bound an integral by its integrand's extremes, or a series by a geometric one
(DLMF §8.2, §8.17, §10.25 and §10.32).
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from flint import arb

from sampler.arrays import Floats
from sampler.expr.kernels import Kernel
from sampler.expr.tree import ONE, PI, ZERO, Compare, Node, Where, call
from sampler.numerics import intervals, log_special, special
from sampler.numerics.complex_bounds import Neighbourhood, log_change, only
from sampler.numerics.intervals import LARGEST, SMALLEST, Interval, outward
from sampler.numerics.log_special import Tail

# At each point: a float at or below a function, and one at or above it.
Enclosure = Callable[..., Interval]
Forms = list[tuple[Node, Node]]

# The error allowed in a logarithm, as a share of 1 more than its size; and for each unit of slope.
_ERROR, _OF_SLOPE = 4e-12, 2e-14
# The absolute error of 1 less a tail, and the shape below which no more is known than ln of that.
_OF_COMPLEMENT, _TINY_SHAPE, _LOG_LOST = 2e-13, 1e-10, -26.0
# A secant reaches this share of its parameter beyond the box, if the box is narrower.
_LEAST_STEP = 1e-5

_exp, _log, _noise, _log_gamma = (
    partial(call, name) for name in ("exp", "log", "noise", "log_gamma")
)


def _or_unbounded(lo: Floats, hi: Floats) -> Interval:
    return Interval(
        np.where(lo == lo, np.minimum(lo, LARGEST), -np.inf),
        np.where(hi == hi, np.maximum(hi, -LARGEST), np.inf),
    )


def _around(logs: Floats, error: Floats) -> Interval:
    error = np.where(np.isinf(logs), 0, error)
    return _or_unbounded(logs - error, logs + error)


def _depth(tail: Tail, lower: bool, steepness: Floats, shape: Floats) -> Interval:
    """-ln of a tail, given about the square of its slope and the least shape parameter.

    A steep tail magnifies the rounding of its point. With a tiny shape, the lesser tail may have
    been found as 1 less the greater.
    """
    size = 1 + np.abs(tail.log)
    error = _ERROR * size + _OF_SLOPE * np.sqrt(steepness) * np.sqrt(size)
    lo, hi = _around(tail.log, error + _OF_COMPLEMENT / np.maximum(shape, _TINY_SHAPE))
    is_tiny = shape < _TINY_SHAPE
    ends = np.where(is_tiny, -np.inf, lo), np.where(is_tiny, np.logaddexp(hi, _LOG_LOST), hi)
    first, second = (-Tail(np.minimum(end, 0), tail.is_lower).side(lower) for end in ends)
    depth = outward(np.minimum(first, second), np.maximum(first, second), intervals.ELEMENTARY)
    return intervals.clip(depth, 0, np.inf)


def _gamma_depth(lower: bool, a: Floats, u: Floats) -> Interval:
    return _depth(log_special.gamma_tail(a, u), lower, a, a)


def _beta_depth(a: Floats, b: Floats, logit: Floats) -> Interval:
    least = np.minimum(a, b)
    return _depth(
        log_special.beta_tail(a, b, logit),
        True,
        least * (1 + np.nan_to_num(np.log(a / b) ** 2, posinf=0)),
        least,
    )


def _bessel_i(order: Floats, u: Floats) -> Interval:
    logs = log_special.bessel_i(order, u)
    terms = np.abs(special.xlogy(order, np.maximum(u, 1e-9))) + special.gammaln(order + 2)
    return intervals.clip(
        _around(logs, _ERROR * (1 + np.abs(logs)) + _OF_SLOPE * np.where(order > 1e3, 0, terms)),
        -np.inf,
        0,
    )


def _bessel_k(order: Floats, u: Floats) -> Interval:
    logs = log_special.bessel_k(order, u)
    return _around(logs, _ERROR * (1 + np.abs(logs)))


def _corners(
    box: Sequence[Interval], directions: Sequence[int], positive: int
) -> list[list[Floats]]:
    """Where a function is least and where it is most. The first arguments are not negative."""
    ends = [intervals.clip(u, 0, np.inf) if i < positive else u for i, u in enumerate(box)]
    return [[u[::way][side] for u, way in zip(ends, directions, strict=True)] for side in (0, 1)]


def _monotone(enclose: Enclosure, directions: Sequence[int], positive: int) -> Enclosure:
    def bounds(*box: Interval) -> Interval:
        least, most = _corners(box, directions, positive)
        return Interval(enclose(*least).lo, enclose(*most).hi)

    return bounds


def _secants(enclose: Enclosure, index: int, directions: Sequence[int], positive: int) -> Kernel:
    """The slope by one parameter of a function that is convex in it. `directions` are its own."""

    def bounds(*box: Interval) -> Interval:
        ends = []
        for side, corner in zip((-1, 1), _corners(box, directions, positive), strict=True):
            start = corner[index]
            step = np.maximum((box[index].hi - box[index].lo) / 4, _LEAST_STEP * start + SMALLEST)
            beyond = np.maximum(start + side * step, start / 2)
            there = enclose(*corner[:index], beyond, *corner[index + 1 :])
            rise = intervals.subtract(there, enclose(*corner)).hi
            ends.append(
                np.where(
                    np.isfinite(rise + beyond) & (beyond != start), rise / (beyond - start), np.nan
                )
            )
        return outward(*_or_unbounded(*ends), 4 * intervals.ROUNDING)

    return Kernel(bounds, lambda *_: arb.nan())


def _unregularised(depth: Enclosure, whole: Callable[..., list[Floats]]) -> Enclosure:
    """ln of the integral itself, given the terms of ln of the complete one."""

    def enclose(*arguments: Floats) -> Interval:
        terms = whole(*arguments[:-1])
        error = intervals.SPECIAL * (1 + np.abs(terms).sum(axis=0))
        return intervals.subtract(_around(np.sum(terms, axis=0), error), depth(*arguments))

    return enclose


def _log_beta(a: Floats, b: Floats) -> list[Floats]:
    return [special.gammaln(a), special.gammaln(b), -special.gammaln(a + b)]


def _by_hazard(log_hazard: Sequence[Floats], change: Floats, *arguments: Neighbourhood) -> Floats:
    """For a tail whose hazard is monotone, when ln of the density moves by at most `change`."""
    *parameters, point = arguments
    is_fixed = np.sum([u.radius + (u.hi - u.lo > 1e-15 * u.most) for u in parameters], axis=0) == 0
    return only(
        is_fixed, log_change(1.001 * point.radius * np.exp(np.maximum(*log_hazard) + change))
    )


def _gamma_majorant(lower: bool, depth: Interval, a: Neighbourhood, u: Neighbourhood) -> Floats:
    ends = (u.hi, u.lo) if lower else (u.lo, u.hi)
    terms = [
        [special.xlogy(a.hi - 1, v), -v, -special.gammaln(a.hi), d]
        for v, d in zip(ends, depth, strict=True)
    ]
    hazards = [np.sum(t, axis=0) + 3 * _ERROR * np.abs(t).sum(axis=0) for t in terms]
    return _by_hazard(hazards, np.abs(a.hi - 1) * log_change(u.radius / u.least) + u.radius, a, u)


def _beta_majorant(depth: Interval, a: Neighbourhood, b: Neighbourhood, z: Neighbourhood) -> Floats:
    # The density of the logit is log-concave, so over the lower tail it is largest on the left.
    terms = [-a.hi * np.logaddexp(0, -z.lo), -b.hi * np.logaddexp(0, z.lo), depth.hi]
    terms += [-term for term in _log_beta(a.hi, b.hi)]
    hazard = np.sum(terms, axis=0) + 3 * _ERROR * np.abs(terms).sum(axis=0)
    change = a.hi * z.radius + (a.hi + b.hi) * log_change(special.expit(z.hi) * np.expm1(z.radius))
    return _by_hazard([hazard, hazard], change, a, b, z)


def _bessel_majorant(_: Interval, order: Neighbourhood, u: Neighbourhood) -> Floats:
    """Both are completely monotone, and fall no faster than u to the power -(order + 1)."""
    growth = np.expm1((order.hi + 1) * log_change(u.radius / u.least))
    return only(order.radius == 0, log_change(growth))


def _bessel_i_majorant(values: Interval, order: Neighbourhood, u: Neighbourhood) -> Floats:
    near_zero = only(order.radius == 0, log_change(np.expm1(2 * u.radius)))
    return np.fmin(_bessel_majorant(values, order, u), near_zero)


def _tail_forms(lower: bool, *cases: tuple[Node, bool, Node, Node | None]) -> Forms:
    """Each case has what is small, which tail it knows, and that tail as exp(lead) times a factor.

    A factor of None is some number between 0 and 1, of which the lead may then say no more.
    """
    forms = []
    for small, is_lower, lead, factor in cases:
        if is_lower != lower:
            forms.append((small, -_log(1 - _exp(lead) * (factor or _noise(small)))))
        elif factor is not None:
            forms.append((small, -lead - _log(factor)))
    return forms


def _gamma_forms(lower: bool, a: Node, u: Node) -> Forms:
    density = (a - 1) * _log(u) - u - _log_gamma(a)
    below = a * _log(u) - u - _log_gamma(a + 1)
    rough = [] if lower else [(a, _noise(u) * _log(1 + 1 / u) - density)]
    return (
        _tail_forms(
            lower,
            (u / (a + 1), True, below, 1 + u / (a + 1 + _noise(u) * u)),
            ((a + 2) / u, False, density, 1 + (a - 1) / (u + _noise(u) * (a + 2))),
            (a, False, density, None),
        )
        + rough
    )


def _beta_forms(a: Node, b: Node, logit: Node) -> Forms:
    log_x, log_y = -_log(1 + _exp(-logit)), -_log(1 + _exp(logit))
    density = a * log_x + b * log_y + _log_gamma(a + b)
    cases, rough = [], []
    for is_lower, p, q, log_near, log_far in (
        (True, a, b, log_x, log_y),
        (False, b, a, log_y, log_x),
    ):
        lead, x = density - _log_gamma(p + 1) - _log_gamma(q), _exp(log_near)
        # The series is 1 + (p + q) x/(p + 1) + ..., and no term is above `ratio` times the last.
        ratio = x * (p + q + 1) / (p + 1)
        cases.append((ratio, is_lower, lead, 1 + (p + q) * x / (p + 1) / (1 + _noise(x) * ratio)))
        for small, spread in ((q, -log_far), (2 * q / p / _exp(log_far), _log(2) - log_far)):
            rough += (
                [(small, -lead + _noise(x) * spread)]
                if is_lower
                else _tail_forms(True, (small, False, lead + spread, None))
            )
    return _tail_forms(True, *cases) + rough


def _bessel_i_forms(order: Node, u: Node) -> Forms:
    near, far = u**2 / (4 * (order + 1)), (order + 2) ** 2 / u
    lead = _log_gamma(order + 1) - order * _log(u / 2) - _log(2 * PI * u) / 2
    return [
        (near, _log(1 + near + _noise(u) * near**2) - u),
        (far, lead + _log(1 + _noise(u) * far)),
    ]


def _bessel_k_forms(order: Node, u: Node) -> Forms:
    power = order / (order + 1)
    near = _exp(power * _log(u**2 / 4) + _log_gamma(order - power) - _log_gamma(order))
    far = (order + ONE / 2) * _log(1 - (order - ONE / 2) / (2 * u))
    return [
        ((order + 1) ** 2 / u, _log(PI / (2 * u)) / 2 + _noise(u) * far),
        (
            Where(Compare(">", order, ZERO), ONE, u),
            u + _log(call("digamma", 1) - _log(u / 2) + _noise(u) * u),
        ),
        (near, u + _log_gamma(order) - _log(2) - order * _log(u / 2) + _log(1 + _noise(u) * near)),
    ]


def _gamma_kernels(name: str, lower: bool) -> dict[str, Kernel]:
    way, depth = 1 if lower else -1, partial(_gamma_depth, lower)

    def partials(a: Node, u: Node) -> tuple[Node, Node]:
        hazard = _exp((a - 1) * _log(u) - u - _log_gamma(a) + call(name, a, u))
        return call("digamma", a) - call(f"{name}_by_a", a, u), -way * hazard

    integral = _unregularised(depth, lambda a: [np.asarray(special.gammaln(a))])
    return {
        name: Kernel(
            _monotone(depth, (way, -way), 2),
            lambda a, u: -log_special.ball_gamma(a, u, lower),
            partials,
            majorant=partial(_gamma_majorant, lower),
            forms=partial(_gamma_forms, lower),
            sign=1,
            needs_positive=2,
            slow=True,
        ),
        f"{name}_by_a": _secants(integral, 0, (1, 1), 2),
    }


def _beta_partials(a: Node, b: Node, z: Node) -> tuple[Node, Node, Node]:
    density = -a * call("log_sum", 0, -z) - b * call("log_sum", 0, z)
    density += _log_gamma(a + b) - _log_gamma(a) - _log_gamma(b)
    by_a, by_b = (
        call("digamma", p) - call("digamma", a + b) - call(f"beta_lower_by_{name}", a, b, z)
        for name, p in (("a", a), ("b", b))
    )
    return by_a, by_b, -_exp(density + call("beta_lower", a, b, z))


def _bessel_partials(name: str, order: Node, u: Node) -> tuple[Node, Node]:
    ratio = _exp(call(name, order + 1, u) - call(name, order, u))
    slope = u * ratio / (2 * (order + 1)) - 1 if name == "bessel_i" else 1 + order / u - ratio
    return call(f"{name}_by_order", order, u), slope


_BETA_INTEGRAL = _unregularised(_beta_depth, _log_beta)
# fmt: off
PARAMETRIC = {
    # -ln P(a, u) and -ln Q(a, u).
    **_gamma_kernels("gamma_lower", True),
    **_gamma_kernels("gamma_upper", False),
    # -ln I_x(a, b), as a function of a, b and the logit of x.
    "beta_lower": Kernel(
        _monotone(_beta_depth, (1, -1, -1), 2), lambda *args: -log_special.ball_beta(*args),
        _beta_partials, majorant=_beta_majorant, forms=_beta_forms, sign=1, needs_positive=2,
        slow=True),
    "beta_lower_by_a": _secants(_BETA_INTEGRAL, 0, (1, -1, 1), 2),
    "beta_lower_by_b": _secants(_BETA_INTEGRAL, 1, (-1, 1, -1), 2),
    # As `log_special` defines them.
    "bessel_i": Kernel(
        _monotone(_bessel_i, (-1, -1), 2), log_special.ball_bessel_i,
        partial(_bessel_partials, "bessel_i"), majorant=_bessel_i_majorant, forms=_bessel_i_forms,
        slow=True),
    "bessel_i_by_order": _secants(_bessel_i, 0, (1, -1), 2),
    "bessel_k": Kernel(
        _monotone(_bessel_k, (1, -1), 2), log_special.ball_bessel_k,
        partial(_bessel_partials, "bessel_k"), majorant=_bessel_majorant, forms=_bessel_k_forms,
        needs_positive=2, slow=True),
    "bessel_k_by_order": _secants(_bessel_k, 0, (1, -1), 2),
}
# fmt: on
