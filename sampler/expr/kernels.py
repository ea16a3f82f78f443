"""What a proof needs to know of a function, and the functions that only proofs use.

Special functions enter proofs as logarithms, which stay in float range. Their forms far out are
Stirling's series and the asymptotic series of erfc and I0 (DLMF §5.11, §7.12 and §10.40).
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np
from flint import arb, fmpq

from sampler.arrays import Floats
from sampler.expr.tree import INF, ONE, PI, ZERO, Compare, Node, Where, call
from sampler.numerics import complex_bounds, intervals, special
from sampler.numerics.balls import Number, snap
from sampler.numerics.complex_bounds import Neighbourhood, by_cauchy, exp_change, log_change, only
from sampler.numerics.intervals import ELEMENTARY, SPECIAL, Interval, monotone, outward

# Where ln Γ is least, and a little under its value there.
_GAMMA_TROUGH, _LEAST_LOG_GAMMA = 1.4616321449683623, -0.1214862905359
_LOG_TAU = call("log", 2 * PI)
# SciPy's errors: absolute for ln Γ, near its zeros at 1 and 2, and relative for Hurwitz's zeta.
_LOG_GAMMA_MARGIN, _ZETA_ERROR = 1e-14, 1e-7
# The gap between two logarithms from which the smaller term is a mere correction to their sum.
_APART = 3.0


@dataclass(frozen=True)
class Kernel:
    """A function as proofs see it. Leaving out an optional part weakens a proof, but is sound.

    bounds: encloses it over intervals; `intervals.monotone` makes most of these.
    ball: its value in Arb's ball arithmetic.
    partials: its derivative by each argument, as trees.
    majorant: how far it moves off the real line, which lets quadrature prove its error on wide
        cells; see `complex_bounds`.
    far, near: where it has no Taylor series, its forms for u <= -2 and for u >= 2, and one for
        |u| <= 1. In them, `noise` bounds a remainder. Tails and poles need these.
    forms: the same for a function of several arguments, as pairs. The second of a pair is the
        function wherever the first is below 1 in size, and is used where that tends to 0.
    between: simpler forms that lie below and above it, and rise with u, wherever it is defined.
    period: gives its period, at the working precision.
    sign: 1 if it is never negative.
    direction: 1 if it rises everywhere, and -1 if it falls; with |u|, if it is `even`.
    even: it depends on |u| alone.
    whole_valued: its values are whole numbers.

    These are not optional where they hold:

    jumps, kinks: it is not continuous, or not smooth.
    steps: it jumps just where its argument is whole, and is a line in between.
    needs_positive: it is undefined where one of so many first arguments is negative, which a
        proof checks.
    slow: in places its bounds take far more work than is counted for them.
    """

    bounds: Callable[..., Interval]
    ball: Callable[..., arb]
    partials: Callable[..., tuple[Node, ...]] | None = None
    _: KW_ONLY
    majorant: complex_bounds.Majorant = lambda *_: np.asarray(np.inf)
    far: Callable[[Node], tuple[Node, Node]] | None = None
    near: Callable[[Node], Node] | None = None
    forms: Callable[..., list[tuple[Node, Node]]] | None = None
    between: Callable[[Node], tuple[Node, Node]] | None = None
    period: Callable[[], Number] | None = None
    sign: int | None = None
    direction: int | None = None
    even: bool = False
    whole_valued: bool = False
    jumps: bool = False
    kinks: bool = False
    steps: bool = False
    needs_positive: int = 0
    slow: bool = False

    @property
    def cycle(self) -> Number | None:
        """The stretch after which it repeats, or repeats one step higher."""
        return self.period() if self.period else fmpq(1) if self.steps else None


def _log_gamma(u: Interval) -> Interval:
    u = intervals.clip(u, 0, np.inf)
    # SciPy overflows on the smallest floats, where Γ(u) is 1/u.
    left, right = (np.where(end < 1e-300, -np.log(end), special.gammaln(end)) for end in u)
    trough = (u.lo <= _GAMMA_TROUGH) & (u.hi >= _GAMMA_TROUGH)
    least = np.where(trough, _LEAST_LOG_GAMMA, np.minimum(left, right))
    return outward(least, np.maximum(left, right), ELEMENTARY, _LOG_GAMMA_MARGIN)


def _zeta(order: Interval, u: Interval) -> Interval:
    def values(v: Floats) -> Floats:
        # SciPy would count up from a negative v, one at a time.
        return special.zeta(order.lo, np.clip(v, 0, intervals.LARGEST))

    return monotone(values, rising=False, error=_ZETA_ERROR)(u)


def _log_erfc(u: Floats) -> Floats:
    return np.where(u < 0.5, np.log1p(-special.erf(u)), np.log(special.erfcx(u)) - u * u)


def _log_i0(u: Floats) -> Floats:
    return np.where(u < np.inf, u + np.log(special.i0e(u)), np.inf)


def _bessel_ratio(u: Floats) -> Floats:
    return np.where(np.isfinite(u), special.i1e(u) / special.i0e(u), np.sign(u))


def _beside(logs: Floats, larger: Floats, margin: float, side: int) -> Floats:
    """One end of a bound on larger + ln(1 ± small), whose error is relative if larger is 0."""
    logs = np.minimum(logs, intervals.LARGEST) if side < 0 else np.maximum(logs, -intervals.LARGEST)
    least_error = np.where(larger == 0, intervals.SMALLEST, margin)
    return logs + side * (np.abs(logs) * ELEMENTARY + least_error)


def _log_sum(u: Interval, v: Interval) -> Interval:
    ends = zip(u, v, (-1, 1), strict=True)
    return Interval(
        *(_beside(np.logaddexp(a, b), np.maximum(a, b), ELEMENTARY, side) for a, b, side in ends)
    )


def _log_excess(u: Floats, v: Floats, side: int) -> Floats:
    """A bound on ln(e^u - e^v), which is -inf unless u > v."""
    gap = v - u
    share = np.where(gap < -1, np.log1p(-np.exp(gap)), np.log(-np.expm1(gap)))
    return _beside(np.where(u > v, u + share, -np.inf), u, SPECIAL, side)


def _log_gap(u: Interval, v: Interval) -> Interval:
    return Interval(
        np.maximum(_log_excess(u.lo, v.hi, -1), _log_excess(v.lo, u.hi, -1)),
        np.maximum(_log_excess(u.hi, v.lo, 1), _log_excess(v.hi, u.lo, 1)),
    )


def _ball_log_sum(u: arb, v: arb) -> arb:
    u, v = (v, u) if v.mid() > u.mid() else (u, v)
    return u if v == arb.neg_inf() else u + (v - u).exp().log1p()


def _ball_log_gap(u: arb, v: arb) -> arb:
    u, v = (v, u) if v.mid() > u.mid() else (u, v)
    return u if v == arb.neg_inf() else u + ball_log((v - u).expm1())


def ball_log(u: arb) -> arb:
    return arb.neg_inf() if u.is_zero() else abs(u).log()


def _fraction(u: Interval) -> Interval:
    step = np.floor(u.lo)
    lo, hi = intervals.clip(outward(u.lo - step, u.hi - step), 0, 1)
    same = step == np.floor(u.hi)
    return Interval(np.where(same, lo, 0.0), np.where(same, hi, 1.0))


def _ramp(u: Interval) -> Interval:
    return Interval((u.lo > 0).astype(float), (u.hi >= 0).astype(float))


def _stirling(u: Node) -> tuple[Node, Node]:
    series = 1 / (12 * u) - 1 / (360 * u**3) + call("noise", u) / (1260 * u**5)
    return INF, (u - ONE / 2) * call("log", u) - u + call("slight", _LOG_TAU / 2 + series)


def erfc_series(u: Node) -> Node:
    """√π u erfcx(u), for a positive u."""
    return 1 - 1 / (2 * u**2) + 3 / (4 * u**4) + 15 * call("noise", u) / (8 * u**6)


def _far_log_erfc(u: Node) -> tuple[Node, Node]:
    series = erfc_series(u)
    right = call("slight", call("log", series) - call("log", PI) / 2) - call("log", u) - u**2
    return call("slight", call("log", 2 - call("erfc", -u))), right


def _far_log_i0(u: Node) -> tuple[Node, Node]:
    series = 1 + 1 / (8 * u) + call("noise", u) / (4 * u**2)
    right = u - call("log", u) / 2 + call("slight", call("log", series) - _LOG_TAU / 2)
    return call("log_i0", -u), right


def _near_log_gamma(u: Node) -> Node:
    return Where(Compare(">", u, ZERO), call("log_gamma", u + 1) - call("log", u), INF)


def _near_log_i0(u: Node) -> Node:
    return call("log", 1 + u**2 / 4 + u**4 / 64 + call("noise", u) * u**6 / 2000)


def _log_pair_majorant(values: Interval, u: Neighbourhood, v: Neighbourhood) -> Floats:
    """For ln|e^u ± e^v|."""
    gap = np.maximum(u.lo - v.hi, v.lo - u.hi)
    correction = log_change(exp_change(-gap - np.log1p(-np.exp(-gap)), u.radius + v.radius))
    shares = exp_change(u.hi - values.lo, u.radius) + exp_change(v.hi - values.lo, v.radius)
    larger = np.where(u.lo > v.hi, u.radius, v.radius)
    return np.where(gap > _APART, larger + correction, log_change(shares))


def _log_gamma_majorant(_: Interval, u: Neighbourhood) -> Floats:
    slope = np.maximum(-special.digamma(u.lo), special.digamma(u.hi))
    # The k-th coefficient is ζ(k, u)/k, which is at most (u + 1)/(k u^k).
    return only(u.lo > 0, by_cauchy(slope, (u.lo + 1) / 2, u.lo, u.radius))


def _log_erfc_majorant(_: Interval, u: Neighbourhood) -> Floats:
    # The zeros of erfc lie along the diagonals of the left half-plane, the first at -1.35 + 1.99i.
    reach = np.maximum(1.0, u.least / 2)
    bend = np.where(u.hi < -2, np.exp(-(reach**2)), 1.5 * reach**2)
    return by_cauchy(2 / np.sqrt(np.pi) / special.erfcx(u.hi), bend, reach, u.radius)


def _log_i0_majorant(_: Interval, u: Neighbourhood) -> Floats:
    # The zeros of I0 lie on the imaginary axis, the first at 2.4i.
    return by_cauchy(np.minimum(u.most / 2, 1.0), 0.5, np.maximum(1.0, u.least / 2), u.radius)


def _undefined(*_: arb) -> arb:
    return arb.nan()


# fmt: off
AUXILIARY = {
    # ln Γ(u), and +inf unless u > 0.
    "log_gamma": Kernel(
        _log_gamma, lambda u: arb.pos_inf() if snap(u) <= 0 else u.lgamma(),
        lambda u: (call("digamma", u),), far=_stirling, near=_near_log_gamma,
        majorant=_log_gamma_majorant),
    # Hurwitz's zeta function, of a constant order.
    "zeta": Kernel(_zeta, arb.zeta, lambda order, u: (ZERO, -order * call("zeta", order + 1, u))),
    "log_erfc": Kernel(
        monotone(_log_erfc, rising=False, error=SPECIAL), lambda u: u.erfc().log(),
        lambda u: (-2 / (call("sqrt", PI) * call("erfcx", u)),), far=_far_log_erfc,
        majorant=_log_erfc_majorant, direction=-1),
    "log_i0": Kernel(
        lambda u: monotone(_log_i0, error=SPECIAL, margin=SPECIAL)(intervals.absolute(u)),
        lambda u: abs(u) + abs(u).bessel_i(0, scaled=True).log(),
        lambda u: (call("bessel_ratio", u),), sign=1, far=_far_log_i0, near=_near_log_i0,
        majorant=_log_i0_majorant, direction=1, even=True),
    # I1(u)/I0(u).
    "bessel_ratio": Kernel(
        monotone(_bessel_ratio, error=SPECIAL), lambda u: u.bessel_i(1) / u.bessel_i(0),
        lambda u: (1 - call("bessel_ratio", u) / u - call("bessel_ratio", u) ** 2,)),
    # ln(e^u + e^v) and ln|e^u - e^v|.
    "log_sum": Kernel(
        _log_sum, _ball_log_sum, lambda u, v: (call("expit", u - v), call("expit", v - u)),
        majorant=_log_pair_majorant),
    "log_gap": Kernel(
        _log_gap, _ball_log_gap,
        lambda u, v: (1 / (1 - call("exp", v - u)), 1 / (1 - call("exp", u - v))),
        majorant=_log_pair_majorant),
    "expit": Kernel(monotone(special.expit, least=0), lambda u: 1 / (1 + (-u).exp()), sign=1),
    # The second argument where the first is positive, else the third.
    "where": Kernel(
        intervals.choose, _undefined, jumps=True,
        majorant=lambda _, c, u, v: np.where(c.lo > 0, u.radius, only(c.hi <= 0, v.radius))),
    # u - floor(u).
    "fraction": Kernel(
        _fraction, lambda u: snap(u) - snap(u).floor(), lambda u: (ONE + call("stair", u),),
        majorant=lambda _, u: only(np.floor(u.lo) == np.floor(u.hi), u.radius),
        period=lambda: fmpq(1), sign=1, jumps=True, steps=True),
    # The slopes of max(u, 0), of floor(u), and of the `where` that is the second argument.
    "ramp": Kernel(_ramp, lambda u: (1 + u.sgn()) / 2, sign=1),
    "stair": Kernel(
        lambda u: intervals.unbounded_where(np.floor(u.lo) != np.floor(u.hi)), lambda _: arb(0)),
    "jump": Kernel(
        lambda u, _: intervals.unbounded_where((u.lo <= 0) & (u.hi > 0)), _undefined),
    # Its argument, which is known to lie between -1 and 1.
    "slight": Kernel(lambda u: u, lambda u: u),
    # Some number between -1 and 1. The argument only tells one such number from another.
    "noise": Kernel(
        lambda u: Interval(np.full_like(u.lo, -1), np.ones_like(u.hi)), _undefined,
        lambda _: (ZERO,)),
}
# fmt: on
