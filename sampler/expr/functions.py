"""The functions that a formula may call. All that is known of one is in its entry in FUNCTIONS.

To add a function, add an entry. The shortest gives its values and its definition:

    Function("softplus", lambda u: np.logaddexp(0, u), definition=lambda u: _log(1 + _exp(u)))

It is then read, evaluated, bounded, integrated, typeset and exported. A function that the others
cannot express needs a `Kernel` in place of the definition, as `digamma` has.
"""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import arb

from sampler.arrays import Floats
from sampler.expr import special_forms as forms
from sampler.expr.kernels import AUXILIARY, Kernel, ball_log, erfc_series
from sampler.expr.tree import INF, PI, ZERO, Call, Compare, Node, Num, Where, as_node, call, rewrite
from sampler.numerics import log_float, log_special, special
from sampler.numerics.balls import snap
from sampler.numerics.complex_bounds import Neighbourhood, exp_change, log_change, only
from sampler.numerics.intervals import SPECIAL, Interval, absolute, monotone, wave
from sampler.numerics.log_float import SAFE, LogFloat, from_size, lost, mend, when_lost

Form = Callable[..., Node]


@dataclass(frozen=True)
class Function:
    """One function. It needs `values`, and one of `definition`, `reduction` and `kernel`.

    name, aliases: what it is called in a formula; aliases are parted by spaces.
    arity: its number of arguments; None for two or more.
    values: computes it on arrays of floats.
    definition: the same in terms of other functions, for whatever the entry leaves out.
    reduction: a form for proofs alone, which may use `kernels.AUXILIARY`.
    kernel: its rigorous forms, if proofs take it as it is.
    latex, python, r: templates, in which `{0}`, `{1}` are the arguments and `{args}` all of them.
        By default it is typeset by its name, and exported as its definition.
    power_first: by custom, its power is typeset before its argument: sin²(x).

    The rest keep digits or save time:

    steep: it leaves float range at ordinary arguments, as exp does.
    never_negative: a script may take its logarithm without `abs`.
    power: its size is that of its argument to this power, so it splits over a product.
    whole_valued: its values are whole numbers. If it `rounds`, it also leaves those as they are.
    through_zero: it equals its argument where that is tiny.
    beyond_floats: its rule in `log_float`, for an argument or value outside float range.
    log_abs: ln|value|, in a form that stays in float range.
    script_log_abs: the same, for exported scripts only, which lack `beyond_floats`.
    less_one: its value less 1, without the subtraction. If it is `odd`, that also gives 1 more.
    left_tail: for an S-shaped function that rises to 1, its height above its limit at -inf.
    exact: its value at a fraction, or None unless that is a fraction too.
    cost: the work of one value, in units of about one addition.
    """

    name: str
    values: Callable[..., Floats]
    _: KW_ONLY
    aliases: str = ""
    arity: int | None = 1
    definition: Form | None = None
    reduction: Form | None = None
    kernel: Kernel | None = None
    latex: str | None = None
    python: str | None = None
    r: str | None = None
    power_first: bool = False
    steep: bool = False
    never_negative: bool = False
    power: Fraction | None = None
    whole_valued: bool = False
    rounds: bool = False
    through_zero: bool = False
    beyond_floats: log_float.Rule | None = None
    log_abs: Callable[[Node], Node] | None = None
    script_log_abs: Callable[[Node], Node] | None = None
    less_one: Form | None = None
    odd: bool = False
    left_tail: Form | None = None
    exact: Callable[[Any], Fraction | int | None] = lambda _: None
    cost: int = 20

    def __post_init__(self) -> None:
        if self.name in AUXILIARY:
            raise ValueError(f"Proofs already have a function named {self.name}.")
        if not (self.definition or (self.python and self.r and (self.reduction or self.kernel))):
            raise TypeError(f"{self.name} needs a definition, or else code and a form for proofs.")


def operator_name(name: str) -> str:
    """The LaTeX template of a function that is set as an upright word."""
    return r"\operatorname{{" + name + r"}}\left({args}\right)"


def _numpy(name: str, values: np.ufunc, **facts: Any) -> Function:
    """A function that NumPy has and, unless `r` is given, that R has under this name."""
    own = values.__name__
    usual = {"latex": operator_name(own), "python": f"np.{own}({{args}})", "r": f"{name}({{args}})"}
    facts = usual | facts
    return Function(name, values, **facts)


def _scipy(name: str, values: Callable[..., Floats], **facts: Any) -> Function:
    return Function(name, values, python=f"special.{values.__name__}({{args}})", **facts)


_exp, _log, _sqrt, _gamma = (partial(call, name) for name in ("exp", "log", "sqrt", "gamma"))
# A special function is slow, and each of its values is checked for overflow.
_SPECIAL_COST = 80
# With parameters it is slower still, and in WebAssembly Bessel's come from Arb.
_TAIL_COST, _BESSEL_COST = 400, 4000
_LARGE_SHAPE = 1e4


def _choose(is_fractional: Form, n: Node, k: Node) -> Node:
    """n(n-1)...(n-k+1)/k! for any n, and the gamma function's curve between whole k."""
    started, within = Compare(">", k + 1, ZERO), Compare(">", n + 1, k)
    top, bottom = _gamma(n + 1), _gamma(k + 1) * _gamma(n - k + 1)
    if isinstance(n, Num) and n.value.denominator == 1:
        return started * within * top / bottom
    negated = as_node(-1) ** k * _gamma(k - n) / (_gamma(k + 1) * _gamma(-n))
    beyond = Where(Compare("<", n, ZERO), negated, is_fractional(n) * top / bottom)
    return started * Where(within, top / bottom, beyond)


def _choose_values(n: Floats, k: Floats) -> Floats:
    is_beyond = k >= n + 1
    is_negative = is_beyond & (n < 0)
    size = special.binom(np.where(is_negative, k - n - 1, n), k)
    is_zero = (k <= -1) | (is_beyond & (n >= 0) & (n == np.floor(n)))
    return np.where(is_zero, 0.0, size * np.power(-1.0, np.where(is_negative, k, 0)))


def _odd(right_half: Form) -> Form:
    """An odd function from a form that suits u > 0, so that 1 ± it keeps its digits far out."""
    return lambda u: Where(Compare(">", u, ZERO), right_half(u), -right_half(-u))


def _reflected_gamma(u: Node) -> Node:
    left = PI / (call("sin", PI * u) * _exp(call("log_gamma", 1 - u)))
    return Where(Compare(">", u, ZERO), _exp(call("log_gamma", u)), left)


def _gamma_beyond_floats(plain: Floats, a: LogFloat) -> LogFloat:
    size = np.where(a.log() < -SAFE, -a.log(), special.gammaln(a.value))
    size = np.where(a.value == np.inf, np.inf, size)
    # At its poles Γ counts as infinite, so that 1/Γ is 0 there.
    return mend(plain, lost(size), np.nan_to_num(special.gammasgn(a.value), nan=1.0), size)


def _digamma_beyond_floats(plain: Floats, a: LogFloat) -> LogFloat:
    """It is ln u for a huge u, and -1/u for a tiny one."""
    plain, tiny = np.where(a.value == np.inf, a.log(), plain), (a.log() < -SAFE) & (a.sign() > 0)
    return mend(plain, tiny, -1.0, np.where(tiny, -a.log(), np.log(np.abs(plain))))


def _far_digamma(u: Node) -> tuple[Node, Node]:
    series = call("noise", u) / (120 * u**4) - 1 / (2 * u) - 1 / (12 * u**2)
    return -INF, _log(u) + call("slight", series)


def _digamma_majorant(_: Interval, u: Neighbourhood) -> Floats:
    """It moves most towards its pole at 0, and its slope at v is below (v + 1)/v²."""
    nearest = u.lo - u.radius
    return only(nearest > 0, u.radius * (nearest + 1) / nearest**2)


def _atan_majorant(_: Interval, u: Neighbourhood) -> Floats:
    to_pole = np.hypot(1, u.least)
    return only(u.radius < to_pole, u.radius / to_pole / (to_pole - u.radius))


def _far_erfcx(u: Node) -> tuple[Node, Node]:
    return _exp(u**2 + call("log_erfc", u)), erfc_series(u) / (_sqrt(PI) * u)


def _erfcx_majorant(values: Interval, u: Neighbourhood) -> Floats:
    """It is completely monotone, so it moves most towards the left."""
    return np.asarray(special.erfcx(u.lo - u.radius) * (1 + 32 * SPECIAL) - values.hi)


def _tail(name: str, logs: Callable[..., Floats], **facts: Any) -> Function:
    """The mass of a distribution on one side of a point."""

    def values(*args: Floats) -> Floats:
        # SciPy's gamma tails lose their digits at a large shape.
        is_large = name.startswith("gamma") and np.max(args[0], initial=0) > _LARGE_SHAPE
        return np.asarray(np.exp(logs(*args)) if is_large else getattr(special, name)(*args))

    return Function(
        name, values, python=f"special.{name}({{args}})", steep=True, never_negative=True,
        cost=_TAIL_COST, beyond_floats=when_lost(logs), **facts,
    )  # fmt: skip


def _exact_root(square: Fraction) -> Fraction | None:
    root = Fraction(math.isqrt(abs(square.numerator)), math.isqrt(square.denominator))
    return root if root**2 == square else None


def _wave(values: np.ufunc, ball: Callable[[arb], arb], crest: float, slope: Form) -> Kernel:
    """Sine or cosine, whose crest is `crest` turns past 0."""
    return Kernel(
        wave(values, crest),
        # No ball hits a multiple of pi/2 other than 0, so the value there is made exact.
        lambda u: snap(ball(u)) if abs(u) > 1 else ball(u),
        lambda u: (slope(u),),
        majorant=lambda _, u: np.expm1(u.radius),
        period=lambda: 2 * arb.pi(),
    )


def _extreme(name: str, pick: np.ufunc, direction: int) -> Function:
    def majorant(_: Interval, u: Neighbourhood, v: Neighbourhood) -> Floats:
        above, below = (u.radius, v.radius)[::direction]
        return np.where(u.lo >= v.hi, above, only(u.hi <= v.lo, below))

    return Function(
        name,
        lambda *args: reduce(pick, args),
        arity=None,
        python=f"reduce(np.{pick.__name__}, [{{args}}])",
        r=f"p{name}({{args}})",
        beyond_floats=log_float.extreme(direction),
        cost=1,
        kernel=Kernel(
            lambda u, v: Interval(pick(u.lo, v.lo), pick(u.hi, v.hi)),
            getattr(arb, name),
            lambda u, v: (call("ramp", direction * (u - v)), call("ramp", direction * (v - u))),
            majorant=majorant,
            kinks=True,
        ),
    )


# fmt: off
FUNCTIONS = {function.name: function for function in (
    # Powers and logarithms
    _numpy("exp", np.exp, steep=True, never_negative=True, cost=6, exact={0: 1}.get,
           beyond_floats=lambda plain, a: LogFloat(plain, a.value),
           less_one=lambda u: call("expm1", u),
           kernel=Kernel(monotone(np.exp, least=0), arb.exp, lambda u: (_exp(u),), sign=1,
                         direction=1, majorant=lambda _, u: exp_change(u.hi, u.radius))),
    _numpy("log", np.log, aliases="ln loge", latex=operator_name("ln"), cost=6, exact={1: 0}.get,
           beyond_floats=lambda _, a: LogFloat(
               np.where(np.signbit(a.value) & (a.log() > -np.inf), np.nan, a.log())),
           # The kernel is ln|u|, so that the logarithm of a product is a sum.
           kernel=Kernel(lambda u: monotone(np.log, margin=0)(absolute(u)), ball_log,
                         lambda u: (1 / u,), needs_positive=1, direction=1, even=True,
                         majorant=lambda _, u: log_change(u.radius / u.least))),
    _numpy("sqrt", np.sqrt, aliases="√", latex=r"\sqrt{{{0}}}", never_negative=True, cost=2,
           exact=_exact_root, power=Fraction(1, 2), definition=lambda u: u ** Fraction(1, 2)),
    _numpy("cbrt", np.cbrt, latex=r"\sqrt[3]{{{0}}}", r="(sign({0})*abs({0})^(1/3))",
           power=Fraction(1, 3),
           definition=lambda u: call("sign", u) * call("abs", u) ** Fraction(1, 3)),
    _numpy("log1p", np.log1p, through_zero=True, cost=10, definition=lambda u: _log(1 + u)),
    _numpy("expm1", np.expm1, through_zero=True, steep=True, definition=lambda u: _exp(u) - 1),
    _numpy("log2", np.log2, latex=r"\log_2\left({0}\right)",
           definition=lambda u: _log(u) / _log(2)),
    _numpy("log10", np.log10, latex=r"\log_{{10}}\left({0}\right)",
           definition=lambda u: _log(u) / _log(10)),

    # Trigonometric
    _numpy("sin", np.sin, through_zero=True, power_first=True,
           kernel=_wave(np.sin, arb.sin, 0.25, lambda u: call("cos", u))),
    _numpy("cos", np.cos, power_first=True, less_one=lambda u: -2 * call("sin", u / 2) ** 2,
           kernel=_wave(np.cos, arb.cos, 0, lambda u: -call("sin", u))),
    _numpy("tan", np.tan, through_zero=True, power_first=True,
           definition=lambda u: call("sin", u) / call("cos", u)),
    _numpy("asin", np.arcsin, aliases="arcsin", through_zero=True,
           reduction=lambda u: 2 * call("atan", u / (1 + _sqrt(1 - u**2)))),
    _numpy("acos", np.arccos, aliases="arccos", reduction=lambda u: PI / 2 - call("asin", u)),
    _numpy("atan", np.arctan, aliases="arctan", through_zero=True, kernel=Kernel(
        monotone(np.arctan), arb.atan, lambda u: (1 / (1 + u**2),), majorant=_atan_majorant,
        direction=1, far=lambda u: (-PI / 2 - call("atan", 1 / u), PI / 2 - call("atan", 1 / u)))),

    # Hyperbolic
    _numpy("sinh", np.sinh, steep=True, power_first=True, through_zero=True,
           definition=lambda u: (_exp(u) - _exp(-u)) / 2),
    _numpy("cosh", np.cosh, steep=True, power_first=True, never_negative=True,
           less_one=lambda u: 2 * call("sinh", u / 2) ** 2,
           definition=lambda u: (_exp(u) + _exp(-u)) / 2),
    _numpy("tanh", np.tanh, through_zero=True, power_first=True, odd=True,
           less_one=lambda u: -2 / (1 + _exp(2 * u)), left_tail=lambda u: 2 / (1 + _exp(-2 * u)),
           reduction=_odd(lambda u: 1 - 2 / (_exp(2 * u) + 1))),
    _numpy("asinh", np.arcsinh, aliases="arcsinh arsinh",
           beyond_floats=lambda plain, a: log_float.through_zero(
               np.where(np.isinf(plain), a.sign() * (a.log() + math.log(2)), plain), a),
           reduction=_odd(lambda u: _log(u + _sqrt(u**2 + 1)))),
    _numpy("acosh", np.arccosh, aliases="arccosh arcosh",
           definition=lambda u: _log(u + _sqrt(u**2 - 1))),
    _numpy("atanh", np.arctanh, aliases="arctanh artanh", through_zero=True,
           definition=lambda u: _log((1 + u) / (1 - u)) / 2),

    # Steps and kinks
    _numpy("abs", np.abs, aliases="fabs absolute", latex=r"\left|{0}\right|", python="np.abs({0})",
           never_negative=True, power=Fraction(1), cost=1,
           beyond_floats=lambda plain, a: LogFloat(plain, a.size),
           kernel=Kernel(absolute, abs, lambda u: (2 * call("ramp", u) - 1,), sign=1, kinks=True,
                         direction=1, even=True,
                         majorant=lambda _, u: only((u.lo >= 0) | (u.hi <= 0), u.radius))),
    _numpy("sign", np.sign, aliases="sgn", whole_valued=True,
           definition=lambda u: Compare(">", u, ZERO) - Compare("<", u, ZERO)),
    _numpy("floor", np.floor, latex=r"\left\lfloor {0}\right\rfloor", cost=1, exact=math.floor,
           whole_valued=True, rounds=True, beyond_floats=lambda plain, a: LogFloat(
               plain, np.where(np.isinf(plain), a.log(), np.log(np.abs(plain)))),
           kernel=Kernel(lambda u: Interval(np.floor(u.lo), np.floor(u.hi)),
                         lambda u: snap(u).floor(), lambda u: (call("stair", u),), jumps=True,
                         steps=True, whole_valued=True, between=lambda u: (u - 1, u),
                         majorant=lambda values, _: only(values.lo == values.hi, 0.0))),
    _numpy("ceil", np.ceil, aliases="ceiling", latex=r"\left\lceil {0}\right\rceil",
           r="ceiling({0})", whole_valued=True, rounds=True,
           definition=lambda u: -call("floor", -u)),
    Function("mod", np.mod, aliases="np.remainder", arity=2, python="np.mod({args})",
             r="(({0}) %% ({1}))", definition=lambda u, v: u - v * call("floor", u / v),
             reduction=lambda u, v: v * call("fraction", u / v)),
    _extreme("min", np.minimum, -1),
    _extreme("max", np.maximum, 1),

    # Special
    _scipy("gamma", special.gamma, latex=r"\Gamma\left({0}\right)", r="gamma({0})",
           steep=True, cost=_SPECIAL_COST, exact={1: 1, 2: 1}.get, reduction=_reflected_gamma,
           beyond_floats=_gamma_beyond_floats, log_abs=lambda u: call("lgamma", u)),
    _scipy("lgamma", special.gammaln, aliases="gammaln loggamma", r="lgamma({0})",
           latex=r"\ln\Gamma\left({0}\right)", definition=lambda u: _log(call("abs", _gamma(u)))),
    Function("digamma", lambda u: np.where(u < 0, np.nan, special.digamma(u)),
             latex=r"\psi\left({0}\right)", python="special.digamma({0})", r="digamma({0})",
             cost=_SPECIAL_COST, beyond_floats=_digamma_beyond_floats, kernel=Kernel(
        monotone(lambda u: np.where(u > 0, special.digamma(u), -np.inf),
                 error=SPECIAL, margin=SPECIAL),
        arb.digamma, lambda u: (call("zeta", 2, u),), needs_positive=1, far=_far_digamma,
        near=lambda u: Where(Compare(">", u, ZERO), call("digamma", u + 1) - 1 / u, -INF),
        # Near its zero, SciPy's digamma takes a hundred times its usual work.
        between=lambda u: (_log(u) - 1 / u, _log(u)), majorant=_digamma_majorant, slow=True)),
    Function("factorial", lambda u: special.gamma(u + 1), aliases="fact",
             latex=r"\left({0}\right)!", python="special.gamma({0} + 1)", r="factorial({0})",
             steep=True, cost=_SPECIAL_COST, exact={0: 1, 1: 1}.get,
             log_abs=lambda u: call("lgamma", u + 1), definition=lambda u: _gamma(u + 1)),
    _scipy("beta", special.beta, aliases="betafn", arity=2, steep=True, cost=_SPECIAL_COST,
           latex=r"\mathrm{{B}}\left({args}\right)", r="beta({args})",
           definition=lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b)),
    # Its code holds for whole k only, and Python's not for a negative n.
    Function("choose", _choose_values, arity=2, steep=True, cost=_SPECIAL_COST,
             latex=r"\binom{{{0}}}{{{1}}}", python="special.binom({args})", r="choose({args})",
             # Floats find a whole n by the pole at -n: a floor would pass for a wave in integrals.
             definition=partial(_choose, lambda n: Compare("<", call("lgamma", -n), INF)),
             reduction=partial(_choose, lambda n: Compare("<", call("floor", n), n))),
    _scipy("erf", special.erf, r="(2*pnorm(sqrt(2)*({0}))-1)", odd=True,
           beyond_floats=partial(log_float.through_zero, slope=2 / math.sqrt(math.pi)),
           less_one=lambda u: -call("erfc", u), left_tail=lambda u: call("erfc", -u),
           reduction=_odd(lambda u: 1 - call("erfc", u))),
    _scipy("erfc", special.erfc, r="(2*pnorm(-sqrt(2)*({0})))",
           steep=True, never_negative=True, cost=_SPECIAL_COST,
           beyond_floats=from_size(lambda u: special.log_ndtr(-math.sqrt(2) * u) + math.log(2)),
           script_log_abs=lambda u: _log(2) + call("log_ndtr", -_sqrt(2) * u),
           reduction=lambda u: _exp(call("log_erfc", u))),
    _scipy("Phi", special.ndtr, aliases="Φ ndtr", latex=r"\Phi\left({0}\right)", r="pnorm({0})",
           steep=True, never_negative=True, cost=_SPECIAL_COST,
           less_one=lambda u: -call("Phi", -u), left_tail=lambda u: call("Phi", u),
           script_log_abs=lambda u: call("log_ndtr", u),
           definition=lambda u: call("erfc", -u / _sqrt(2)) / 2),
    _scipy("log_ndtr", special.log_ndtr, latex=r"\ln\Phi\left({0}\right)", cost=_SPECIAL_COST,
           r="pnorm({0}, log.p=TRUE)", definition=lambda u: _log(call("Phi", u))),
    _scipy("i0", special.i0, latex=r"I_0\left({0}\right)", r="besselI(abs({0}), 0)",
           steep=True, never_negative=True, cost=_SPECIAL_COST,
           beyond_floats=from_size(
               lambda u: np.where(np.isinf(u), np.inf, np.log(special.i0e(u)) + np.abs(u))),
           script_log_abs=lambda u: call("abs", u) + _log(call("i0e", u)),
           reduction=lambda u: _exp(call("log_i0", u))),
    _scipy("i0e", special.i0e, r="besselI(abs({0}), 0, TRUE)", cost=_SPECIAL_COST,
           definition=lambda u: call("i0", u) * _exp(-call("abs", u))),
    _scipy("erfcx", special.erfcx, r="(2*exp(({0})^2+pnorm(-sqrt(2)*({0}), log.p=TRUE)))",
           steep=True, never_negative=True, cost=_SPECIAL_COST,
           beyond_floats=when_lost(
               lambda u: np.where(u < 0, u * u + math.log(2), np.log(special.erfcx(u)))),
           kernel=Kernel(
        monotone(special.erfcx, rising=False, error=8 * SPECIAL, least=0),
        lambda u: u.erfc() * (u * u).exp(), lambda u: (2 * u * call("erfcx", u) - 2 / _sqrt(PI),),
        sign=1, far=_far_erfcx, majorant=_erfcx_majorant, direction=-1)),

    # With parameters, which come first as in SciPy
    _tail("gammainc", partial(forms.log_gamma_tail, True), arity=2, r="pgamma({1}, {0})",
          latex=r"P\left({args}\right)", less_one=lambda a, u: -call("gammaincc", a, u),
          reduction=lambda a, u: _exp(-call("gamma_lower", a, u))),
    _tail("gammaincc", partial(forms.log_gamma_tail, False), arity=2,
          r="pgamma({1}, {0}, lower.tail=FALSE)", latex=r"Q\left({args}\right)",
          less_one=lambda a, u: -call("gammainc", a, u),
          reduction=lambda a, u: _exp(-call("gamma_upper", a, u))),
    _tail("betainc", partial(forms.log_beta_tail, True), arity=3, r="pbeta({2}, {0}, {1})",
          latex=r"I_{{{2}}}\left({0}, {1}\right)", less_one=lambda *args: -call("betaincc", *args),
          reduction=partial(forms.beta_tail, True)),
    _tail("betaincc", partial(forms.log_beta_tail, False), arity=3,
          r="pbeta({2}, {0}, {1}, lower.tail=FALSE)",
          less_one=lambda *args: -call("betainc", *args),
          reduction=partial(forms.beta_tail, False)),
    _tail("stdtr", forms.log_student, arity=2, r="pt({1}, {0})", reduction=forms.student,
          latex=r"T_{{{0}}}\left({1}\right)", less_one=lambda df, t: -call("stdtr", df, -t)),
    Function("ive", forms.scaled_i_values, arity=2, python="special.ive({args})",
             r="(besselI(abs({1}), {0}, TRUE)*(1-2*(({1})<0))^({0}))",
             steep=True, cost=_BESSEL_COST,
             beyond_floats=when_lost(forms.log_scaled_i), reduction=forms.scaled_i),
    Function("iv", lambda v, u: forms.scaled_i_values(v, u) * np.exp(np.abs(u)), arity=2,
             latex=r"I_{{{0}}}\left({1}\right)", steep=True, cost=_BESSEL_COST,
             definition=lambda v, u: call("ive", v, u) * _exp(call("abs", u))),
    Function("kve", special.kve, arity=2, python="special.kve({args})",
             r="besselK({1}, {0}, TRUE)", steep=True, never_negative=True, cost=_BESSEL_COST,
             beyond_floats=when_lost(lambda v, u: log_special.bessel_k(np.abs(v), u)),
             reduction=lambda v, u: _exp(call("bessel_k", call("abs", v), u))),
    Function("kv", lambda v, u: special.kve(v, u) * np.exp(-u), arity=2,
             latex=r"K_{{{0}}}\left({1}\right)", steep=True, never_negative=True, cost=_BESSEL_COST,
             definition=lambda v, u: call("kve", v, u) * _exp(-u)),
)}
# fmt: on


def defined(node: Node) -> Node:
    """A call as its function's definition, if it has one; any other node as it is."""
    if isinstance(node, Call) and (definition := FUNCTIONS[node.name].definition):
        return definition(*node.args)
    return node


def primitive(node: Node) -> Node:
    """The same tree with every function that has a definition replaced by it."""
    return rewrite(node, lambda part: part if (new := defined(part)) is part else primitive(new))
