"""The functions a formula may call, each declared once with all its forms."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce

import numpy as np
from flint import arb
from scipy import special

from sampler.arrays import Floats
from sampler.expr.kernels import Kernel, ball_log, ball_wave
from sampler.expr.tree import INF, PI, ZERO, Call, Compare, Node, Num, Where, as_node, call, rewrite
from sampler.numerics.balls import snap
from sampler.numerics.intervals import Interval, absolute, monotone, wave


@dataclass(frozen=True)
class Function:
    """One function.

    `latex`, `python` and `r` are templates: `{0}`, `{1}` are the arguments and `{args}` all of
    them. A function with a `definition` is not primitive: analysis sees only that definition.
    For proofs, a primitive has either a `kernel` or a `reduction` to functions that have one.
    `python` and `r` of `choose` hold for whole k only, and Python's not for a negative n.
    """

    name: str
    values: Callable[..., Floats]
    latex: str
    python: str
    r: str
    arity: int | None = 1  # None: two or more
    definition: Callable[..., Node] | None = None
    kernel: Kernel | None = None
    reduction: Callable[..., Node] | None = None


def _named(name: str) -> str:
    return r"\operatorname{{" + name + r"}}\left({args}\right)"


def _ufunc(
    name: str,
    numpy_name: str | None = None,
    definition: Callable[..., Node] | None = None,
    kernel: Kernel | None = None,
    reduction: Callable[..., Node] | None = None,
) -> Function:
    """A function of one argument that NumPy and R both have."""
    numpy_name = numpy_name or name
    return Function(
        name,
        getattr(np, numpy_name),
        _named("ln" if name == "log" else numpy_name),
        f"np.{numpy_name}({{0}})",
        f"{name}({{0}})",
        definition=definition,
        kernel=kernel,
        reduction=reduction,
    )


def _exp(u: Node) -> Node:
    return call("exp", u)


def _gamma(u: Node) -> Node:
    return call("gamma", u)


def _choose(is_fractional: Callable[[Node], Node], n: Node, k: Node) -> Node:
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


def _odd(right_half: Callable[[Node], Node]) -> Callable[[Node], Node]:
    """An odd function from a form that suits u > 0, so that 1 ± it keeps its digits far out."""
    return lambda u: Where(Compare(">", u, ZERO), right_half(u), -right_half(-u))


def _reflected_gamma(u: Node) -> Node:
    left = PI / (call("sin", PI * u) * _exp(call("log_gamma", 1 - u)))
    return Where(Compare(">", u, ZERO), _exp(call("log_gamma", u)), left)


def _extreme(pick: np.ufunc, ball: Callable[[arb, arb], arb], direction: int) -> Kernel:
    return Kernel(
        lambda u, v: Interval(pick(u.lo, v.lo), pick(u.hi, v.hi)),
        ball,
        lambda u, v: (call("ramp", direction * (u - v)), call("ramp", direction * (v - u))),
    )


# fmt: off
FUNCTIONS = {function.name: function for function in (
    _ufunc("exp", kernel=Kernel(monotone(np.exp, least=0), arb.exp, lambda u: (_exp(u),), sign=1)),
    # The kernel is ln|u|: a proof checks separately that u is not negative.
    _ufunc("log", kernel=Kernel(
        lambda u: monotone(np.log, margin=0)(absolute(u)), ball_log, lambda u: (1 / u,))),
    _ufunc("sin", kernel=Kernel(
        wave(np.sin, 0.25), ball_wave(arb.sin), lambda u: (call("cos", u),))),
    _ufunc("cos", kernel=Kernel(
        wave(np.cos, 0), ball_wave(arb.cos), lambda u: (-call("sin", u),))),
    _ufunc("atan", "arctan", kernel=Kernel(
        monotone(np.arctan), arb.atan, lambda u: (1 / (1 + u**2),),
        far=lambda u: (-PI / 2 - call("atan", 1 / u), PI / 2 - call("atan", 1 / u)))),
    _ufunc("asin", "arcsin",
           reduction=lambda u: 2 * call("atan", u / (1 + call("sqrt", 1 - u**2)))),
    _ufunc("acos", "arccos", reduction=lambda u: PI / 2 - call("asin", u)),
    _ufunc("tanh", reduction=_odd(lambda u: 1 - 2 / (_exp(2 * u) + 1))),
    _ufunc("asinh", "arcsinh", reduction=_odd(lambda u: call("log", u + call("sqrt", u**2 + 1)))),
    Function("abs", np.abs, r"\left|{0}\right|", "np.abs({0})", "abs({0})",
             kernel=Kernel(absolute, abs, lambda u: (2 * call("ramp", u) - 1,), sign=1)),
    Function("floor", np.floor, r"\left\lfloor {0}\right\rfloor", "np.floor({0})", "floor({0})",
             kernel=Kernel(lambda u: Interval(np.floor(u.lo), np.floor(u.hi)),
                           lambda u: snap(u).floor(), lambda u: (call("stair", u),))),
    Function("min", lambda *args: reduce(np.minimum, args), _named("min"),
             "reduce(np.minimum, [{args}])", "pmin({args})", arity=None,
             kernel=_extreme(np.minimum, arb.min, -1)),
    Function("max", lambda *args: reduce(np.maximum, args), _named("max"),
             "reduce(np.maximum, [{args}])", "pmax({args})", arity=None,
             kernel=_extreme(np.maximum, arb.max, 1)),
    Function("gamma", special.gamma, r"\Gamma\left({0}\right)", "special.gamma({0})", "gamma({0})",
             reduction=_reflected_gamma),
    Function("erf", special.erf, _named("erf"), "special.erf({0})", "(2*pnorm(sqrt(2)*({0}))-1)",
             reduction=_odd(lambda u: 1 - call("erfc", u))),
    Function("erfc", special.erfc, _named("erfc"), "special.erfc({0})",
             "(2*pnorm(-sqrt(2)*({0})))", reduction=lambda u: _exp(call("log_erfc", u))),
    Function("i0", special.i0, r"I_0\left({0}\right)", "special.i0({0})", "besselI(abs({0}), 0)",
             reduction=lambda u: _exp(call("log_i0", u))),
    Function("sqrt", np.sqrt, r"\sqrt{{{0}}}", "np.sqrt({0})", "sqrt({0})",
             definition=lambda u: u ** Fraction(1, 2)),
    Function("cbrt", np.cbrt, r"\sqrt[3]{{{0}}}", "np.cbrt({0})", "(sign({0})*abs({0})^(1/3))",
             definition=lambda u: call("sign", u) * call("abs", u) ** Fraction(1, 3)),
    _ufunc("tan", definition=lambda u: call("sin", u) / call("cos", u)),
    _ufunc("sinh", definition=lambda u: (_exp(u) - _exp(-u)) / 2),
    _ufunc("cosh", definition=lambda u: (_exp(u) + _exp(-u)) / 2),
    _ufunc("acosh", "arccosh", definition=lambda u: call("log", u + call("sqrt", u**2 - 1))),
    _ufunc("atanh", "arctanh", definition=lambda u: call("log", (1 + u) / (1 - u)) / 2),
    _ufunc("log1p", definition=lambda u: call("log", 1 + u)),
    _ufunc("expm1", definition=lambda u: _exp(u) - 1),
    _ufunc("sign", definition=lambda u: Compare(">", u, ZERO) - Compare("<", u, ZERO)),
    Function("log2", np.log2, r"\log_2\left({0}\right)", "np.log2({0})", "log2({0})",
             definition=lambda u: call("log", u) / call("log", 2)),
    Function("log10", np.log10, r"\log_{{10}}\left({0}\right)", "np.log10({0})", "log10({0})",
             definition=lambda u: call("log", u) / call("log", 10)),
    Function("ceil", np.ceil, r"\left\lceil {0}\right\rceil", "np.ceil({0})", "ceiling({0})",
             definition=lambda u: -call("floor", -u)),
    Function("mod", np.mod, _named("mod"), "np.mod({0}, {1})", "(({0}) %% ({1}))", arity=2,
             definition=lambda u, v: u - v * call("floor", u / v),
             reduction=lambda u, v: v * call("fraction", u / v)),
    Function("factorial", lambda u: special.gamma(u + 1), r"\left({0}\right)!",
             "special.gamma({0} + 1)", "factorial({0})", definition=lambda u: _gamma(u + 1)),
    Function("lgamma", special.gammaln, r"\ln\Gamma\left({0}\right)", "special.gammaln({0})",
             "lgamma({0})", definition=lambda u: call("log", call("abs", _gamma(u)))),
    Function("beta", special.beta, r"\mathrm{{B}}\left({args}\right)", "special.beta({args})",
             "beta({args})", arity=2,
             definition=lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b)),
    Function("choose", _choose_values, r"\binom{{{0}}}{{{1}}}", "special.binom({args})",
             "choose({args})", arity=2,
             # Floats find a whole n by the pole at -n: a floor would pass for a wave in integrals.
             definition=partial(_choose, lambda n: Compare("<", call("lgamma", -n), INF)),
             reduction=partial(_choose, lambda n: Compare("<", call("floor", n), n))),
    Function("Phi", special.ndtr, r"\Phi\left({0}\right)", "special.ndtr({0})", "pnorm({0})",
             definition=lambda u: call("erfc", -u / call("sqrt", 2)) / 2),
)}
# fmt: on


def primitive(node: Node) -> Node:
    """The same tree with every non-primitive function replaced by its definition."""

    def expand(part: Node) -> Node:
        if isinstance(part, Call) and (definition := FUNCTIONS[part.name].definition):
            return primitive(definition(*part.args))
        return part

    return rewrite(node, expand)
