"""The functions of `math`, NumPy and `scipy.special` that act on each value alone, as trees.

Those that a formula may call come from its own table. A name here means the same in each library
that has it.
"""

from collections.abc import Callable
from functools import partial

from sampler.expr import tree
from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import INF, ONE, PI, ZERO, Add, Call, Compare, Node, Pow, Where, call
from sampler.tracing import nodes, paths
from sampler.tracing.nodes import MINUS_INF, compare, exp, log, multiply, negate, select

Builder = Callable[..., Node]

_abs, _floor, _sign, _lgamma = (partial(call, name) for name in ("abs", "floor", "sign", "lgamma"))


def _times_log(weight: Node, logarithm: Node) -> Node:
    """SciPy's `xlogy`, which is 0 where its weight is, even beside ln 0."""
    # For a continuous x, the one point at which a weight is 0 does not count.
    is_safe = tree.X in tree.variables(weight) and not paths.current.get().discrete
    is_safe |= tree.is_constant(logarithm) and logarithm != MINUS_INF
    product = multiply(weight, logarithm)
    return product if is_safe else select(weight, product, ZERO)


def _log1p(u: Node) -> Node:
    if (line := nodes.sharp_root(total := Add((ONE, u)))) is not total:
        return log(line)
    return MINUS_INF if nodes.value_of(u) == -1 else call("log1p", u)


def _log_add_exp(u: Node, v: Node) -> Node:
    return log(nodes.add(exp(u), exp(v)))


def _truncated(u: Node) -> Node:
    return _sign(u) * _floor(_abs(u))


def _rounded(u: Node, digits: Node = ZERO) -> Node:
    """Halves go to the even side."""
    scale = nodes.power(tree.as_node(10), digits)
    half = multiply(u, scale) / 2
    return nodes.divide(call("ceil", half - ONE / 4) + _floor(half + ONE / 4), scale)


def _is_infinite(u: Node) -> Node:
    return nodes.any_of(nodes.reaches(u, INF), nodes.reaches(u, MINUS_INF))


def _is_undefined(u: Node, *, poles: bool = False) -> Node:
    """The condition that a root, logarithm or inverse in it is taken outside its domain."""
    inner = [_is_undefined(child, poles=poles) for child in u.children]
    below: tree.Relation = "<=" if poles else "<"
    match u:
        case Where(condition, _, _):
            return select(condition, inner[1], inner[2])
        case Compare():
            return ZERO
        case Call("sqrt", (v,)):
            inner.append(compare("<", v, ZERO))
        case Call("log" | "log2" | "log10" | "log1p" as name, (v,)):
            inner.append(compare(below, v, -ONE if name == "log1p" else ZERO))
        case Call("asin" | "acos" | "atanh", (v,)):
            inner.append(compare(">", _abs(v), ONE))
        case Pow(base, exponent) if (nodes.value_of(exponent) or 0) % 1:
            inner.append(compare("<", base, ZERO))
    return nodes.any_of(*inner) if any(test != ZERO for test in inner) else ZERO


def _but_at_zero(u: Node, elsewhere: Node, at_zero: Node) -> Node:
    """One point counts only among whole numbers."""
    return select(u, elsewhere, at_zero) if paths.current.get().discrete else elsewhere


def _angle(y: Node, x: Node) -> Node:
    return 2 * call("atan", y / (call("sqrt", x**2 + y**2) + x))


def _huber(reach: Node, u: Node) -> Node:
    return Where(compare("<=", _abs(u), reach), u**2 / 2, reach * (_abs(u) - reach / 2))


def _box_cox(u: Node, power: Node) -> Node:
    return select(power, call("expm1", power * log(u)) / power, log(u))


def _whole_up_to(k: Node, n: Node, inside: Node) -> Node:
    """A distribution function on the whole numbers from 0 to n."""
    return select(compare("<", k, ZERO), ZERO, select(compare("<", k, n), inside, ONE))


def _binomial_cdf(k: Node, n: Node, p: Node) -> Node:
    return _whole_up_to(k, n, call("betaincc", _floor(k) + 1, n - _floor(k), p))


def _binomial_sf(k: Node, n: Node, p: Node) -> Node:
    inside = call("betainc", _floor(k) + 1, n - _floor(k), p)
    return select(compare("<", k, ZERO), ONE, select(compare("<", k, n), inside, ZERO))


def _of_order(name: str, order: int) -> Builder:
    return partial(call, name, order)


# fmt: off
_BUILDERS: dict[str, Builder] = {
    # Arithmetic
    "add": nodes.add, "subtract": nodes.subtract, "multiply": multiply, "divide": nodes.divide,
    "power pow float_power": nodes.power, "negative": negate, "square": lambda u: u**2,
    "positive conjugate real": lambda u: u, "reciprocal": lambda u: 1 / u,
    "floor_divide": lambda u, v: _floor(u / v), "remainder": partial(call, "mod"),
    "fmod": lambda u, v: _sign(u) * call("mod", _abs(u), _abs(v)),
    "trunc fix": _truncated, "rint round around": _rounded,
    "maximum fmax": partial(call, "max"), "minimum fmin": partial(call, "min"),
    "hypot": lambda *sides: call("sqrt", tree.sum_of([side**2 for side in sides])),
    "copysign": lambda u, v: select(compare("<", v, ZERO), -_abs(u), _abs(u)),
    "heaviside": lambda u, at_zero: _but_at_zero(u, compare(">", u, ZERO), at_zero),
    # Conditions
    "less": partial(compare, "<"), "less_equal": partial(compare, "<="),
    "greater": partial(compare, ">"), "greater_equal": partial(compare, ">="),
    "equal": partial(compare, "=="), "not_equal": partial(compare, "!="),
    "logical_and": nodes.all_of, "logical_or": nodes.any_of,
    "logical_not": nodes.opposite, "where": select,
    "logical_xor": lambda u, v: select(u, nodes.opposite(v), nodes.truth(v)),
    "isnan": _is_undefined, "isinf": _is_infinite,
    "nan_to_num": lambda u, nan=ZERO: select(_is_undefined(u), nan, u),
    "isfinite": lambda u:
        nodes.opposite(nodes.any_of(_is_infinite(u), _is_undefined(u, poles=True))),
    "isposinf": lambda u: nodes.reaches(u, INF), "isneginf": lambda u: nodes.reaches(u, MINUS_INF),
    # Powers and logarithms
    "exp": exp, "exp2": lambda u: 2**u, "exp10": lambda u: 10**u, "log1p": _log1p,
    "log": lambda u, base=None: log(u) if base is None else log(u) / log(base),
    "logaddexp": _log_add_exp, "softplus": lambda u: call("log1p", exp(u)),
    "xlogy": lambda weight, u: _times_log(weight, log(u)),
    "xlog1py": lambda weight, u: _times_log(weight, _log1p(u)),
    "rel_entr": lambda u, v: _times_log(u, log(u / v)),
    "entr": lambda u: -_times_log(u, log(u)), "exprel": lambda u: call("expm1", u) / u,
    "expit": lambda u: 1 / (1 + exp(negate(u))), "logit": lambda p: log(p) - _log1p(-p),
    "log_expit": lambda u: -call("log1p", exp(negate(u))),
    "powm1": lambda u, v: call("expm1", v * log(u)),
    "boxcox": _box_cox, "boxcox1p": lambda u, power: _box_cox(1 + u, power), "huber": _huber,
    "pseudo_huber": lambda reach, u: reach**2 * (call("sqrt", 1 + (u / reach) ** 2) - 1),
    # Angles
    "sinc": lambda u: _but_at_zero(u, call("sin", PI * u) / (PI * u), ONE),
    "cosm1": lambda u: call("cos", u) - 1,
    "deg2rad radians": lambda u: u * PI / 180, "rad2deg degrees": lambda u: u * 180 / PI,
    "arctan2 atan2": _angle,
    # Special
    "psi": partial(call, "digamma"), "rgamma": lambda u: 1 / call("gamma", u),
    "betaln": lambda a, b: _lgamma(a) + _lgamma(b) - _lgamma(a + b),
    "poch": lambda u, m: call("gamma", u + m) / call("gamma", u),
    "binom comb": partial(call, "choose"),
    "perm": lambda n, k: call("choose", n, k) * call("factorial", k),
    "i1": _of_order("iv", 1), "i1e": _of_order("ive", 1), "kn": partial(call, "kv"),
    "k0": _of_order("kv", 0), "k0e": _of_order("kve", 0),
    "k1": _of_order("kv", 1), "k1e": _of_order("kve", 1),
    "chdtr": lambda df, u: call("gammainc", df / 2, u / 2),
    "chdtrc": lambda df, u: call("gammaincc", df / 2, u / 2),
    "gdtr": lambda rate, shape, u: call("gammainc", shape, rate * u),
    "gdtrc": lambda rate, shape, u: call("gammaincc", shape, rate * u),
    "pdtr": lambda k, mean: call("gammaincc", _floor(k) + 1, mean),
    "pdtrc": lambda k, mean: call("gammainc", _floor(k) + 1, mean),
    "fdtr": lambda m, n, u: call("betainc", m / 2, n / 2, m * u / (m * u + n)),
    "fdtrc": lambda m, n, u: call("betainc", n / 2, m / 2, n / (m * u + n)),
    "bdtr _binom_cdf": _binomial_cdf, "bdtrc _binom_sf": _binomial_sf,
    "nbdtr _nbinom_cdf": lambda k, n, p: call("betainc", n, _floor(k) + 1, p),
    "nbdtrc _nbinom_sf": lambda k, n, p: call("betaincc", n, _floor(k) + 1, p),
}
# fmt: on
ELEMENTWISE: dict[str, Builder] = {
    **{
        word: partial(call, name)
        for name, function in FUNCTIONS.items()
        for word in (name, *function.aliases.split())
        if function.arity
    },
    **{word: builder for words, builder in _BUILDERS.items() for word in words.split()},
}
