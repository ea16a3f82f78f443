"""Every name that a formula may call: the functions, the families, and expressions in them."""

import operator
from collections.abc import Callable
from functools import partial

from sampler.expr import tree
from sampler.expr.constant_folding import exact, integer, tidy, value_of
from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import Add, Call, Compare, Div, Mul, Node, Num, Pow, Where, call
from sampler.families import FAMILIES
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.draws import DRAWS
from sampler.parsing.limits import check_limit
from sampler.parsing.spellings import FALSE, SPELLINGS, TRUE, Spelling, bound, from_name
from sampler.parsing.values import (
    IMPLIED,
    Arguments,
    Entry,
    any_of,
    as_condition,
    as_list,
    as_tree,
    holds_test,
    negation,
)
from sampler.parsing.vectors import elements, has_list, length

CONSTANTS: dict[str, Node] = {
    "pi": tree.PI, "π": tree.PI, "e": tree.E, "true": TRUE, "false": FALSE,
    **dict.fromkeys(("inf", "infinity", "oo", "∞", "infty"), tree.INF), "math.tau": 2 * tree.PI,
    "math.sqrt2": call("sqrt", 2), "math.ln2": call("log", 2), "math.ln10": call("log", 10),
}  # fmt: skip
_SIGNATURES = {
    **dict.fromkeys(("gammainc", "gammaincc"), "a x"),
    **dict.fromkeys(("betainc", "betaincc"), "a b x"),
    **dict.fromkeys(("iv", "ive", "kv", "kve"), "v x|z"), "stdtr": "df x|t",
}  # fmt: skip
_HALF = tidy(tree.ONE / 2)
INVERSES = [name for name in FUNCTIONS if f"a{name}" in FUNCTIONS]
# In the brackets of these, `x = 0` is a condition and not a keyword argument.
TAKES_A_CONDITION = (
    "where", "ifelse", "if_else", "if", "i", "indicator", "ind", "boole", "and", "or",
)  # fmt: skip


def raised(base: Node, exponent: Node) -> Node:
    return call("exp", exponent) if base == tree.E else Pow(base, exponent)


def logarithm(argument: Node, base: Node) -> Node:
    if base == tree.E:
        return call("log", argument)
    if exact(base) in (2, 10):
        return call(f"log{exact(base)}", argument)
    return call("log", argument) / call("log", base)


def combinations(n: Node, k: Node) -> Node:
    """The ways to pick k of n. Unlike R's `choose`, it is 0 where a varying n falls below k."""
    others = tuple(part for part in n.children if part != k)
    is_above = False  # as in n = k + 2 and n = 2k
    if isinstance(n, Add | Mul) and len(others) == len(n.children) - 1 > 0:
        rest = exact(tidy(n.with_children(others)))
        is_above = rest is not None and rest > (-1 if isinstance(n, Add) else 1)
    choose = call("choose", n, k)
    return choose if is_above or tree.is_constant(n) else choose * Compare("<=", k, n)


TWO_PART_COMMANDS: dict[str, Callable[[Node, Node], Node]] = {
    "frac": Div,
    "binom": combinations,
    "root": lambda degree, u: call("cbrt", u) if exact(degree) == 3 else raised(u, 1 / degree),
}


def _taking(signature: str, build: Callable[..., Node]) -> Spelling:
    return lambda arguments: build(*arguments.exactly(signature))


def _plain(name: str) -> Spelling:
    signature = _SIGNATURES.get(name) or ("x" if FUNCTIONS[name].arity == 1 else "a|n b|k")
    return _taking(signature, partial(call, name))


def _check_commas(arguments: Arguments) -> None:
    """Where the number of arguments is free, `0,5` may be one number."""
    if arguments.group.tight:
        raise Refusal("tight_comma", arguments.span)


def _reduced(arguments: Arguments) -> list[Node]:
    """The values that `np.max(values)` or `logsumexp(values, axis=0)` makes one of."""
    if len(arguments.positional) != 1:
        raise arguments.misuse("[a, b, ...]")
    data, axis = arguments.bind("a axis?")
    assert data is not None
    if axis not in (None, tree.ZERO) or not has_list(data):
        raise arguments.misuse("[a, b, ...]")
    has_rows = axis and tree.is_call(data, "c")
    return list(data.children) if has_rows else elements(data, arguments.budget)


def _of_list(name: str, arguments: Arguments) -> Node:
    values = _reduced(arguments)
    return values[0] if len(values) == 1 else call(name, *values)


def _pointwise(name: str, arguments: Arguments) -> Node:
    values = arguments.positional
    if len(values) > 2:
        _check_commas(arguments)
    if len(values) < 2 or arguments.keywords:
        raise arguments.misuse("a, b, ...")
    return call(name, *values)


def _extreme(name: str, arguments: Arguments) -> Node:
    """Beside a list, R's `max(y, 0)` is one value, and MATLAB's is one for each value of y."""
    values = arguments.positional
    if len(values) == 1 and has_list(values[0]):
        return _of_list(name, arguments)
    each = _pointwise(name, arguments)
    if not has_list(each) or arguments.choices.pick("ask_extreme", arguments.span, (False, True)):
        return each
    return call(name, *(one for value in values for one in elements(value, arguments.budget)))


def _log_sum_exp(arguments: Arguments) -> Node:
    values = arguments.positional
    if len(values) < 2 or arguments.keywords or tree.is_call(values[0], "c"):
        values = _reduced(arguments)
    return call("log", tree.sum_of([call("exp", value) for value in values]))


def _truncated(u: Node) -> Node:
    return call("sign", u) * call("floor", call("abs", u))


def truncated_remainder(u: Node, v: Node) -> Node:
    """C's `fmod`: it has the sign of u, where `mod` has that of v."""
    return call("sign", u) * call("mod", call("abs", u), call("abs", v))


def _nearest_remainder(u: Node, v: Node) -> Node:
    return u - v * call("round", u / v)


def _remainder(arguments: Arguments) -> Node:
    u, v = arguments.exactly("x y")
    both = call("mod", u, v), _nearest_remainder(u, v)
    return arguments.choices.pick("ask_remainder", arguments.span, both)


def _whole_part(arguments: Arguments) -> Node:
    """`int` of a condition is its indicator. Of a number, only a spreadsheet's rounds down."""
    if all(map(holds_test, arguments.group.items)):
        return _indicator(arguments)
    (u,) = arguments.exactly("x")
    return call("floor", u) if arguments.name == "INT" else _truncated(u)


def _log_choose(n: Node, k: Node) -> Node:
    is_count = isinstance(n, Num) and n.value.denominator == 1
    return call("log", call("choose", n, k) if is_count else call("abs", call("choose", n, k)))


def _log(arguments: Arguments) -> Node:
    argument, base = arguments.bind("x base?")
    assert argument is not None
    if base is None:
        # A spreadsheet's LOG is to base 10, and so is Desmos's.
        bases = (tree.as_node(10), tree.E)
        ask = partial(arguments.choices.pick_once, "ask_base", arguments.span, bases)
        return logarithm(argument, ask() if arguments.name == "LOG" else tree.E)
    _check_commas(arguments)
    if arguments.name == "Log" and arguments.group.opener == "[":
        argument, base = base, argument
    if not tree.is_constant(base):
        raise arguments.misuse("x, base")
    return logarithm(argument, base)


def _exp(arguments: Arguments) -> Node:
    """`Exp(2)` is a textbook's exponential distribution, unless a phone supplied the capital."""
    may_be_family = arguments.as_proposal or arguments.name == "Exp"
    if may_be_family and len(arguments.positional) != 1:
        return from_name(FAMILIES["exponential"], arguments)
    (argument,) = arguments.exactly("x")
    if may_be_family and tree.is_constant(argument) and value_of(argument) > 0:
        return call("Exp?", argument)
    return call("exp", argument)


def _gamma(arguments: Arguments) -> Node:
    if len(arguments.group.items) == 1 and not arguments.keywords:
        return call("gamma", *arguments.positional)
    return from_name(FAMILIES["gamma"], arguments)


def _beta(arguments: Arguments) -> Node:
    """With two numbers it is the function or the family, and only the whole formula shows which."""
    values, name = arguments.positional, arguments.name
    if len(values) != 2 or arguments.keywords:
        return from_name(FAMILIES["beta"], arguments)
    if not all(map(tree.is_constant, values)):
        return call("beta", *values)
    return call(f"{name if name in ('Beta', 'B') else 'beta'}?", *values)


def _binomial(arguments: Arguments) -> Node:
    """`binomial(10, 0.3)` is the family, and `binomial(10, x)` the coefficient."""
    values = arguments.positional
    is_pair = len(values) == 2 and not arguments.keywords and not arguments.as_proposal
    if is_pair and (not tree.is_constant(values[1]) or value_of(values[1]).is_integer()):
        return call("choose", *values)
    return from_name(FAMILIES["binomial"], arguments)


def _sinc(arguments: Arguments) -> Node:
    (x,) = arguments.exactly("x")
    scales = (tree.PI,) if arguments.name == "np.sinc" else (tree.ONE, tree.PI)
    u = x if arguments.choices.pick("ask_sinc", arguments.span, scales) == tree.ONE else tree.PI * x
    return Where(Compare("==", u, tree.ZERO), tree.ONE, call("sin", u) / u)


def _bessel(name: str, arguments: Arguments) -> Node:
    """R puts the order last, and Wolfram and MATLAB put it first."""
    if arguments.name in ("besselI", "besselK"):
        x, order, scaled = bound(arguments, "x nu expon.scaled=F")
    else:
        (order, x), scaled = arguments.exactly("nu x"), FALSE
    suffix = "e" if scaled == TRUE else ""
    return (
        call(f"i0{suffix}", x)
        if (name, order) == ("iv", tree.ZERO)
        else call(name + suffix, order, x)
    )


def _step(arguments: Arguments) -> Node:
    x, at_zero = arguments.bind("x at_zero?")
    assert x is not None
    if at_zero is None or at_zero == tree.ONE:
        return Compare(">=", x, tree.ZERO)
    return Where(Compare(">", x, tree.ZERO), tree.ONE, at_zero * Compare(">=", x, tree.ZERO))


def _conditions(join: Callable[[list[Node]], Node], arguments: Arguments) -> Node:
    if not arguments.group.items:
        raise arguments.misuse("x > 0")
    return join([as_condition(item, arguments.span) for item in arguments.group.items])


def _indicator(arguments: Arguments) -> Node:
    return as_condition(arguments.group, arguments.span)


def _list(arguments: Arguments) -> Node:
    values = [value for item in arguments.positional for value in elements(item, arguments.budget)]
    if not values or arguments.keywords or (len(values) == 1 and not tree.is_constant(values[0])):
        raise Refusal("no_value", arguments.span, name=arguments.name)
    check_limit("too_many_values", len(values), arguments.span)
    return call("c", *values)


def _repeated(arguments: Arguments) -> Node:
    value, times = arguments.exactly("x times")
    if (count := integer(times) or 0) < 1:
        raise arguments.misuse("x, times")
    values = elements(value, arguments.budget)
    check_limit("too_many_values", len(values) * count, arguments.span)
    return call("c", *values * count)


def _of_data(build: Callable[[Node], Node], arguments: Arguments) -> Node:
    if len(arguments.group.items) != 1:
        raise arguments.misuse("c(3, 1, 4)")
    return build(as_list(arguments.group.items[0]))


def _length(data: Node) -> Node:
    if not (count := length(data)):
        raise Refusal("loop")
    return tree.as_node(count)


def _table(arguments: Arguments) -> Node:
    items = arguments.group.items
    pairs = [(item.left, item.right) for item in items if isinstance(item, Entry)]
    if not pairs:
        pairs = [(tree.as_node(i), item) for i, item in enumerate(items, 1)]
    if not items or len(pairs) != len(items):
        raise arguments.misuse("1: 0.2, 2: 0.8")
    return Call("table", tuple(as_tree(part) for pair in pairs for part in pair))


def _curve(arguments: Arguments) -> Node:
    items = arguments.group.items
    pairs = [(item.left, item.right) for item in items if isinstance(item, Entry)]
    if len(pairs) != len(items):
        raise arguments.misuse("0: 0, 0.5: 2, 3: 1")
    return Call("curve", (IMPLIED, *(as_tree(part) for pair in pairs for part in pair)))


def _reciprocal(name: str) -> Spelling:
    return _taking("x", lambda x: 1 / call(name, x))


# fmt: off
# Names that stand for an expression in the functions, or whose meaning depends on the arguments.
_COMPOUND: dict[str, Spelling] = {
    "log": _log, "exp": _exp, "gamma Γ": _gamma, "beta B β": _beta, "binom binomial": _binomial,
    "sinc np.sinc": _sinc,
    "min": partial(_extreme, "min"), "max": partial(_extreme, "max"),
    "pmin minimum fmin": partial(_pointwise, "min"), "np.min np.amin": partial(_of_list, "min"),
    "pmax maximum fmax": partial(_pointwise, "max"), "np.max np.amax": partial(_of_list, "max"),
    "np.log": _plain("log"),
    "logsumexp log_sum_exp logaddexp": _log_sum_exp,
    "comb combin ncr nchoosek C": _taking("n|N k", combinations),
    "fmod rem": _taking("x y", truncated_remainder),
    "remainder": _remainder, "math.remainder": _taking("x y", _nearest_remainder),
    "trunc fix": _taking("x", _truncated), "int as.integer": _whole_part,
    "pow power float_power": _taking("x y", raised),
    "add": _taking("x y", operator.add), "subtract": _taking("x y", operator.sub),
    "multiply": _taking("x y", operator.mul), "divide true_divide": _taking("x y", Div),
    "negative": _taking("x", operator.neg), "reciprocal": _taking("x", lambda x: 1 / x),
    "ones_like": _taking("x", lambda _: tree.ONE), "zeros_like": _taking("x", lambda _: tree.ZERO),
    "square": _taking("x", lambda x: raised(x, tree.as_node(2))),
    "exp2": _taking("x", lambda x: 2**x),
    "hypot": _taking("x y", lambda x, y: call("sqrt", x * x + y * y)),
    "clip clamp": _taking("x a_min|min a_max|max",
                          lambda x, lo, hi: call("min", call("max", x, lo), hi)),
    "round rint": _taking("x", partial(call, "round")),
    "Math.round": _taking("x", lambda x: call("floor", x + _HALF)),
    "ROUND": _taking("x", lambda x: call("sign", x) * call("floor", call("abs", x) + _HALF)),
    "expit sigmoid plogis": _taking("x", lambda x: 1 / (1 + call("exp", -x))),
    "logit qlogis": _taking("p", lambda p: call("log", p / (1 - p))),
    "lfactorial": _taking("x", lambda x: call("lgamma", x + 1)),
    "lchoose": _taking("n k", _log_choose),
    "lbeta betaln": _taking("a b", lambda a, b: call("log", call("beta", a, b))),
    "sec": _reciprocal("cos"), "csc cosec": _reciprocal("sin"), "cot": _reciprocal("tan"),
    "sech": _reciprocal("cosh"), "csch": _reciprocal("sinh"), "coth": _reciprocal("tanh"),
    "heaviside heavisidetheta unitstep": _step,
    "besseli": partial(_bessel, "iv"), "besselk": partial(_bessel, "kv"),
    "where ifelse if_else if": _taking("condition then otherwise", Where),
    "I χ indicator ind boole": _indicator,
    "logical_and and": partial(_conditions, tree.product_of),
    "logical_or or": partial(_conditions, any_of),
    "logical_not": lambda arguments: negation(_indicator(arguments)),
    "float float64 as.numeric as.double": _taking("x", lambda x: x),
    "integer": _taking("x", partial(call, "integer")),
    "c": _list, "rep": _repeated, "table": _table, "curve": _curve,
    "array asarray": partial(_of_data, lambda data: data.with_children(data.children)),
    "prod product": partial(_of_data, partial(call, "prod")),
    "sum fsum": partial(_of_data, partial(call, "sum")),
    "len length": partial(_of_data, _length),
    "mean": partial(_of_data, lambda data: call("sum", data) / _length(data)),
}
# fmt: on

NAMES: dict[str, Spelling] = {
    **SPELLINGS,
    **DRAWS,
    **{word: _plain(name) for name, f in FUNCTIONS.items() for word in (name, *f.aliases.split())},
    **{name: spelling for names, spelling in _COMPOUND.items() for name in names.split()},
}
del NAMES["Exp"]

# A letter is one of these names only where brackets follow it.
LETTER_NAMES = {name for name in NAMES if len(name) == 1 and name.isalpha()} - {"Γ", "Φ"}


def apply(arguments: Arguments) -> Node:
    return (NAMES.get(arguments.name) or NAMES[arguments.name.lower()])(arguments)
