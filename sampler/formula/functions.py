"""The functions a formula may call, each declared once with all its forms."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np
from scipy import special

from sampler.arrays import Floats
from sampler.formula.tree import ZERO, Call, Compare, Node, call, rewrite


@dataclass(frozen=True)
class Function:
    """One function.

    `latex`, `python` and `r` are templates: `{0}`, `{1}` are the arguments and `{args}` all of
    them. A function with a `definition` is not primitive: analysis sees only that definition.
    """

    name: str
    values: Callable[..., Floats]
    latex: str
    python: str
    r: str
    arity: int | None = 1  # None: two or more
    definition: Callable[..., Node] | None = None


def _named(name: str) -> str:
    return r"\operatorname{{" + name + r"}}\left({args}\right)"


def _ufunc(
    name: str, numpy_name: str | None = None, definition: Callable[..., Node] | None = None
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
    )


def _exp(u: Node) -> Node:
    return call("exp", u)


def _gamma(u: Node) -> Node:
    return call("gamma", u)


def _choose(n: Node, k: Node) -> Node:
    inside = Compare(">", k + 1, ZERO) * Compare(">", n + 1, k)
    return inside * _gamma(n + 1) / (_gamma(k + 1) * _gamma(n - k + 1))


# fmt: off
FUNCTIONS = {function.name: function for function in (
    _ufunc("exp"),
    _ufunc("log"),
    _ufunc("sin"),
    _ufunc("cos"),
    _ufunc("atan", "arctan"),
    _ufunc("asin", "arcsin"),
    _ufunc("acos", "arccos"),
    _ufunc("tanh"),
    _ufunc("asinh", "arcsinh"),
    Function("abs", np.abs, r"\left|{0}\right|", "np.abs({0})", "abs({0})"),
    Function("floor", np.floor, r"\left\lfloor {0}\right\rfloor", "np.floor({0})", "floor({0})"),
    Function("min", lambda *args: reduce(np.minimum, args), _named("min"),
             "reduce(np.minimum, [{args}])", "pmin({args})", arity=None),
    Function("max", lambda *args: reduce(np.maximum, args), _named("max"),
             "reduce(np.maximum, [{args}])", "pmax({args})", arity=None),
    Function("gamma", special.gamma, r"\Gamma\left({0}\right)", "special.gamma({0})", "gamma({0})"),
    Function("erf", special.erf, _named("erf"), "special.erf({0})", "(2*pnorm(sqrt(2)*({0}))-1)"),
    Function("erfc", special.erfc, _named("erfc"), "special.erfc({0})",
             "(2*pnorm(-sqrt(2)*({0})))"),
    Function("i0", special.i0, r"I_0\left({0}\right)", "special.i0({0})", "besselI(abs({0}), 0)"),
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
             definition=lambda u, v: u - v * call("floor", u / v)),
    Function("factorial", lambda u: special.gamma(u + 1), r"\left({0}\right)!",
             "special.gamma({0} + 1)", "factorial({0})", definition=lambda u: _gamma(u + 1)),
    Function("lgamma", special.gammaln, r"\ln\Gamma\left({0}\right)", "special.gammaln({0})",
             "lgamma({0})", definition=lambda u: call("log", call("abs", _gamma(u)))),
    Function("beta", special.beta, r"\mathrm{{B}}\left({args}\right)", "special.beta({args})",
             "beta({args})", arity=2,
             definition=lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b)),
    Function("choose", special.binom, r"\binom{{{0}}}{{{1}}}", "special.binom({args})",
             "choose({args})", arity=2, definition=_choose),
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
