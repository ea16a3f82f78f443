"""The families as R, SciPy, textbooks and this app spell them, each with its own parameters.

Every spelling becomes one call, such as `gamma_pdf(x, shape, rate)`, in the app's parameters.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from sampler.expr.constant_folding import tidy, value_of
from sampler.expr.tree import ONE, ZERO, Call, Node, Num, Pow, Var, call, is_call, is_constant, walk
from sampler.families import TARGETS, NamedDensity
from sampler.parsing.ambiguity import Refusal, Span
from sampler.parsing.tails import TAILS
from sampler.parsing.values import IMPLIED, Arguments, Keyword, Value, as_tree

Spelling = Callable[[Arguments], Node]

TRUE, FALSE = Var("TRUE"), Var("FALSE")
_FLAGS: dict[Node, Node] = {TRUE: TRUE, FALSE: FALSE, Var("T"): TRUE, Var("F"): FALSE}


def density_name(family: NamedDensity) -> str:
    return family.name + ("_pmf" if family.discrete else "_pdf")


DENSITIES = {density_name(family): family for family in TARGETS.values()}


def density(family: str, point: Node, *parameters: Node) -> Node:
    return Call(density_name(TARGETS[family]), (point, *parameters))


def with_items(arguments: Arguments, items: Iterable[Value]) -> Arguments:
    return replace(arguments, group=replace(arguments.group, items=tuple(items)))


def _with_point(arguments: Arguments) -> Arguments:
    """The arguments with the variable put first, unless it is there."""
    keywords = (as_tree(keyword.value) for keyword in arguments.keywords)
    if not (all(map(is_constant, arguments.positional)) and all(map(is_constant, keywords))):
        return arguments
    return with_items(arguments, (IMPLIED, *arguments.group.items))


def slot_names(signature: str) -> list[str]:
    return [slot.partition("=")[0].partition("|")[0] for slot in signature.split()]


def bound(arguments: Arguments, signature: str) -> list[Node]:
    """Like `bind`, for a signature in which `=0`, `=1`, `=T` and `=F` give defaults."""
    defaults = {"0": ZERO, "1": ONE, "T": TRUE, "F": FALSE}
    slots = [slot.partition("=") for slot in signature.split()]
    values = arguments.bind(" ".join(names + "?" * len(mark) for names, mark, _ in slots))
    filled = [value or defaults[slot[2]] for value, slot in zip(values, slots, strict=True)]
    flags = [i for i, slot in enumerate(slots) if slot[2] in ("T", "F")]
    for i in flags:
        if filled[i] not in _FLAGS:
            raise arguments.misuse(", ".join(slot_names(signature)[: flags[0]]))
        filled[i] = _FLAGS[filled[i]]
    return filled


def _with_keywords(
    arguments: Arguments, old: str, new: str, convert: Callable[[Node, Span], Node]
) -> Arguments:
    """The arguments with each keyword among `old` turned into the parameter `new`."""
    items = (
        Keyword(new, convert(as_tree(item.value), item.span), item.span)
        if isinstance(item, Keyword) and item.name in old.split()
        else item
        for item in arguments.group.items
    )
    return with_items(arguments, items)


def _reciprocal(scale: Node, _: Span) -> Node:
    return tidy(1 / scale)


def _root(variance: Node, _: Span) -> Node:
    return tidy(call("sqrt", variance))


def _chi_squared(x: Node, df: Node, scale: Node = ONE) -> Node:
    return density("gamma", x, tidy(df / 2), tidy(1 / (2 * scale)))


def _of(family: str) -> Callable[..., Node]:
    return partial(density, family)


def _hypergeometric(x: Node, marked: Node, others: Node, draws: Node) -> Node:
    return density("hypergeometric", x, tidy(marked + others), marked, draws)


# R's own signatures, in full: what stands before `log` decides what a positional TRUE means.
# fmt: off
R: dict[str, tuple[str, Callable[..., Node]]] = {
    "dunif": ("min=0 max=1", _of("uniform")),
    "dnorm": ("mean=0 sd=1", _of("normal")),
    "dexp": ("rate=1", _of("exponential")),
    "dlaplace": ("location|mu|m=0 scale|sigma|s|b=1", _of("laplace")),
    "dcauchy": ("location=0 scale=1", _of("cauchy")),
    "dt": ("df ncp=0", lambda x, df: density("student_t", x, df, ZERO, ONE)),
    "dgamma": ("shape rate=1 scale=0", _of("gamma")),
    "dchisq": ("df ncp=0", _chi_squared),
    "dbeta": ("shape1 shape2 ncp=0", _of("beta")),
    "dlnorm": ("meanlog=0 sdlog=1", _of("lognormal")),
    "dlogis": ("location=0 scale=1", _of("logistic")),
    "dweibull": ("shape scale=1", _of("weibull")),
    "dgeom": ("prob|p", _of("geometric")),
    "dpois": ("lambda|λ", _of("poisson")),
    "dbinom": ("size prob|p", _of("binomial")),
    "dnbinom": ("size prob|p mu=0", _of("negative_binomial")),
    "dhyper": ("m n k", _hypergeometric),
    "df": ("df1 df2 ncp=0", _of("fisher_f")),
    "dinvgamma": ("shape|alpha|α beta|β=1", _of("inverse_gamma")),
}

_R_TAILS = "pnorm pt pcauchy plnorm pexp pweibull pgamma pchisq pbeta ppois pbinom pnbinom"

# SciPy shifts and stretches each family: the shape parameters come first, then loc and scale.
SCIPY: dict[str, tuple[str, Callable[..., Node]]] = {
    "norm": ("", _of("normal")),
    "laplace": ("", _of("laplace")),
    "cauchy": ("", _of("cauchy")),
    "logistic": ("", _of("logistic")),
    "t": ("df", _of("student_t")),
    "uniform": ("", lambda x, loc, scale: density("uniform", x, loc, loc + scale)),
    "expon": ("", lambda x, loc, scale: (
        density("exponential", x, 1 / scale) if loc == ZERO
        else density("shifted_exponential", x, 1 / scale, loc))),
    "gamma": ("a", lambda x, a, loc, scale: density("gamma", x - loc, a, 1 / scale)),
    "chi2": ("df", lambda x, df, loc, scale: _chi_squared(x - loc, df, scale)),
    "beta": ("a b", lambda x, a, b, loc, scale: density("beta", (x - loc) / scale, a, b) / scale),
    "lognorm": ("s", lambda x, s, loc, scale: density("lognormal", x - loc, call("log", scale), s)),
    "weibull_min": ("c", lambda x, c, loc, scale: density("weibull", x - loc, c, scale)),
    "pareto": ("b", lambda x, b, loc, scale: density("pareto", x - loc, b, scale)),
    "invgamma": ("a", lambda x, a, loc, scale: density("inverse_gamma", x - loc, a, scale)),
    "f": ("dfn dfd", lambda x, m, n, loc, scale: (
        density("fisher_f", (x - loc) / scale, m, n) / scale)),
    "triang": ("c", lambda x, c, loc, scale: (
        density("triangular", x, loc, loc + c * scale, loc + scale))),
}
SCIPY_DISCRETE: dict[str, tuple[str, Callable[..., Node]]] = {
    "poisson": ("mu", lambda k, mu, loc: density("poisson", k - loc, mu)),
    "binom": ("n p", lambda k, n, p, loc: density("binomial", k - loc, n, p)),
    "bernoulli": ("p", lambda k, p, loc: density("binomial", k - loc, ONE, p)),
    "geom": ("p", lambda k, p, loc: density("geometric", k - loc - 1, p)),
    "nbinom": ("n p", lambda k, n, p, loc: density("negative_binomial", k - loc, n, p)),
    "hypergeom": ("M n N", lambda k, M, n, N, loc: density("hypergeometric", k - loc, M, n, N)),
    "randint": ("low high", lambda k, low, high, loc: (
        density("discrete_uniform", k, low + loc, high + loc - 1))),
}

# Desmos's distributions that take the same parameters as SciPy's.
_DESMOS = {"normaldist": "norm", "tdist": "t", "poissondist": "poisson", "binomialdist": "binom"}

# Other names for a parameter, by its role.
_KEYWORDS = {
    "mean": "mean mu loc lambda rate λ", "sd": "sd std sigma scale", "rate": "lambda lam beta β",
    "location": "location loc mu", "scale": "scale", "lower": "min low", "upper": "max high",
    "population": "population", "successes": "successes", "draws": "draws",
    "probability": "prob", "size": "size", "df": "nu", "log_mean": "meanlog", "log_sd": "sdlog",
}
_TEXTBOOK = {
    "normal": "N norm gaussian gauss", "uniform": "U unif", "exponential": "expo expon Exp",
    "student_t": "t student studentt", "gamma": "Γ ga gam", "beta": "be β",
    "lognormal": "logn lognorm",
    "poisson": "po poi pois", "binomial": "bin bi", "geometric": "geom geo ge",
    "triangular": "tri triang triangle", "inverse_gamma": "inv_gamma invgamma inversegamma",
    "negative_binomial": "nb nbinom negbin negbinom negativebinomial", "fisher_f": "F",
    "hypergeometric": "hg hgeom hypergeom",
}
# fmt: on


def _completed(arguments: Arguments, names: list[str]) -> Arguments:
    """R takes the start of a keyword for the whole, if it fits only one."""

    def completed(item: Value) -> Value:
        if not isinstance(item, Keyword):
            return item
        fitting = [name for name in names if name.startswith(item.name)]
        return replace(item, name=fitting[0]) if len(fitting) == 1 else item

    return with_items(arguments, map(completed, arguments.group.items))


def from_r(name: str, arguments: Arguments) -> Node:
    if arguments.as_proposal:
        arguments = _with_point(_completed(arguments, [*slot_names(R[name][0]), "log"]))
    node, (log,) = _r_density(name, arguments, "x", "log=F")
    return call("log", node) if log == TRUE else node


def _r_density(name: str, arguments: Arguments, point: str, flags: str) -> tuple[Node, list[Node]]:
    """The density that R's arguments mean, and the flags that follow its parameters."""
    signature, build = R[name]
    names, flag_names = slot_names(signature), slot_names(flags)
    arguments = _completed(arguments, [*names, *flag_names])
    if name == "dgamma":
        arguments = _with_keywords(arguments, "scale", "rate", _reciprocal)
    elif name == "dnbinom" and any(keyword.name == "mu" for keyword in arguments.keywords):
        size = bound(arguments, f"{point} size mu {flags}")[1]
        arguments = _with_keywords(arguments, "mu", "prob", lambda mu, _: tidy(size / (size + mu)))
    elif name == "dinvgamma":  # R's packages disagree on which of these two is β
        ask = partial(arguments.choices.pick, "ask_rate")
        arguments = _with_keywords(
            arguments, "rate scale", "beta", lambda value, span: ask(span, (value, tidy(1 / value)))
        )
    given = bound(arguments, f"{point} {signature} {flags}")
    values, chosen = given[: -len(flag_names)], given[-len(flag_names) :]
    if signature.endswith(("ncp=0", "scale=0", "mu=0")) and values.pop() != ZERO:
        if names[-1] == "ncp":
            raise Refusal("noncentral", arguments.span, name=arguments.name)
        usage = f"{arguments.name}({', '.join([point, *names[:-1], f'{flag_names[-1]}=TRUE'])})"
        raise Refusal("keyword", arguments.span, name=names[-1], usage=usage)
    return build(*values), chosen


def _tail(name: str, density_call: Node, arguments: Arguments, *, lower: bool) -> Node:
    """The mass on one side of the point at which a family's density is taken."""
    taken = next(part for part in walk(density_call) if is_call(part, *DENSITIES))
    if (tail := TAILS.get(DENSITIES[taken.name].name)) is None:
        raise Refusal("scipy", arguments.span, name=name)
    return tidy(tail(lower, *map(tidy, taken.args)))


def _from_r_tail(name: str, arguments: Arguments) -> Node:
    """`pgamma` takes the parameters of `dgamma`, and then its own two flags."""
    node, (lower, log) = _r_density(f"d{name[1:]}", arguments, "q", "lower.tail=T log.p=F")
    chance = _tail(name, node, arguments, lower=lower == TRUE)
    return call("log", chance) if log == TRUE else chance


def _scipy_name(arguments: Arguments) -> str:
    return _DESMOS.get(arguments.name) or arguments.name.lower().removeprefix("stats.")


def from_scipy(arguments: Arguments, method: str) -> Node:
    name = _scipy_name(arguments)
    if arguments.name in _DESMOS and name in SCIPY_DISCRETE:
        method = method.replace("pdf", "pmf")
    is_tail = method.removeprefix("log") in ("cdf", "sf")
    is_discrete = method.endswith("pmf") or (is_tail and name in SCIPY_DISCRETE)
    table = SCIPY_DISCRETE if is_discrete else SCIPY
    if name not in table:
        raise Refusal("scipy", arguments.span, name=f"{name}.{method}")
    shapes, build = table[name]
    values = bound(arguments, f"x|k {shapes} loc=0" + (" scale=1" if table is SCIPY else ""))
    node = build(*values)
    lower = method.endswith("cdf")
    node = _tail(f"{name}.{method}", node, arguments, lower=lower) if is_tail else tidy(node)
    return call("log", node) if method.startswith("log") else node


def _frozen(arguments: Arguments) -> Node:
    """`stats.norm(0, 1)`, with no method after it."""
    discrete = _scipy_name(arguments) in SCIPY_DISCRETE
    return from_scipy(_with_point(arguments), "pmf" if discrete else "pdf")


def _own(family: NamedDensity, arguments: Arguments) -> list[Node]:
    """The point and the parameters, in the app's order."""
    names = [parameter.name for parameter in family.parameters]
    if "rate" in names:
        scales = "scale theta θ" + " mean" * (names[0] == "rate")
        arguments = _with_keywords(arguments, scales, "rate", _reciprocal)
    if "sigma" in names:
        arguments = _with_keywords(arguments, "var variance sigma2", "sigma", _root)
    slots = [
        "|".join([one.name, one.symbol, *_KEYWORDS.get(one.role, "").split()])
        for one in family.parameters
    ]
    if family.name == "student_t":
        slots[1:] = slots[1] + "=0", slots[2] + "=1"
    try:
        return bound(arguments, " ".join(["x", *slots]))
    except Refusal as refusal:
        if arguments.group.items[:1] == (IMPLIED,) and refusal.code == "formula.arguments":
            raise arguments.misuse(", ".join(names)) from None
        raise


def _explicit(family: NamedDensity, arguments: Arguments) -> Node:
    return density(family.name, *_own(family, arguments))


def from_name(family: NamedDensity, arguments: Arguments) -> Node:
    """`normal(0, 2)` is the app's spelling; a textbook's `N(0, 2)` may mean something else."""
    point, *parameters = _own(family, _with_point(arguments))
    name = arguments.name
    is_own = name == family.name or (
        arguments.as_proposal and name.lower() == family.name and name != "Gamma"
    )
    readings = [density(family.name, point, *parameters)]
    if not (is_own or arguments.keywords):
        readings = _textbook_readings(family.name, point, parameters) or readings
    return arguments.choices.pick(f"ask_{_AMBIGUITIES.get(family.name)}", arguments.span, readings)


def _scipy_or_textbook(arguments: Arguments) -> Node:
    """SciPy's `expon(2)` starts at 2; a textbook's `Expon(2)` does not."""
    family = FAMILY_NAMES[arguments.name.lower()]
    return _frozen(arguments) if arguments.name.islower() else from_name(family, arguments)


_AMBIGUITIES = {
    "normal": "variance", "lognormal": "variance", "gamma": "rate", "exponential": "rate",
    "geometric": "start", "weibull": "order", "pareto": "order",
    "negative_binomial": "trials", "inverse_gamma": "rate", "hypergeometric": "urn",
}  # fmt: skip


def _textbook_readings(family: str, point: Node, parameters: list[Node]) -> list[Node]:
    *others, last = parameters
    of = partial(density, family)
    if is_constant(last) and value_of(last) <= 0:
        return []
    match _AMBIGUITIES.get(family), last:
        case "variance", Pow(sigma, Num(2)):
            return [of(point, *others, sigma)]
        case "variance", _:
            return [of(point, *others, tidy(each)) for each in (call("sqrt", last), last)]
        case "rate", _:
            return [of(point, *others, tidy(each)) for each in (last, 1 / last)]
        case "start", _:
            return [of(point, last), of(point - 1, last)]
        case "trials", _:
            return [of(point, *parameters), of(point - others[0], *parameters)]
        case "urn", _:
            drawn_first = of(point, *reversed(parameters))
            return [of(point, *parameters), _hypergeometric(point, *parameters), drawn_first]
        case "order", _:
            return [of(point, *parameters), of(point, *reversed(parameters))]
    return []


def usage(family: NamedDensity) -> str:
    """The family's density with its default parameters, as an example to copy."""
    values = ", ".join(f"{one.name}={one.default:g}" for one in family.parameters)
    return f"{density_name(family)}(x, {values})"


FAMILY_NAMES = TARGETS | {
    alias: TARGETS[name] for name, aliases in _TEXTBOOK.items() for alias in aliases.split()
}

SPELLINGS: dict[str, Spelling] = {
    **dict.fromkeys(("weibull_min", "randint", "chi2"), _frozen),
    **dict.fromkeys(_DESMOS, _frozen),
    **{f"stats.{name}": _frozen for name in SCIPY | SCIPY_DISCRETE},
    **{name: partial(from_r, name) for name in R},
    **{name: partial(from_name, family) for name, family in FAMILY_NAMES.items()},
    **{name: partial(_explicit, family) for name, family in DENSITIES.items()},
    **dict.fromkeys(("norm", "expon", "lognorm", "triang"), _scipy_or_textbook),
    "normpdf": lambda a: density("normal", *bound(a, "x mu=0 sigma=1")),
    "φ": lambda a: density("normal", *a.exactly("x"), ZERO, ONE),
    "chisq": lambda a: _chi_squared(*_with_point(a).exactly("x df")),
    "bernoulli": _frozen,
    **{name: partial(_from_r_tail, name) for name in _R_TAILS.split()},
}
