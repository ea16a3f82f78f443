"""The law that each draw call of R, NumPy, SciPy and Python's `random` draws from.

A call becomes `draw(density)`, which `transforms` then takes out of any arithmetic around it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from sampler.expr import tree
from sampler.expr.constant_folding import integer, tidy
from sampler.expr.tree import ONE, ZERO, Call, Node, Var, as_node, call
from sampler.parsing import spellings
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.spellings import FALSE, TRUE, Spelling, bound, density, from_r, from_scipy
from sampler.parsing.values import IMPLIED, Arguments, Keyword, as_list

PREFIX = "draw."


@dataclass(frozen=True)
class Draw:
    """`signature` lists the law's parameters. `count` names R's first argument, which is none."""

    signature: str
    law: Spelling
    count: str = ""

    @property
    def usage(self) -> str:
        return ", ".join([self.count, *spellings.slot_names(self.signature)])

    def __call__(self, arguments: Arguments) -> Node:
        name = arguments.name.rpartition(".")[2]
        if not arguments.as_proposal:
            raise Refusal("unknown", arguments.span, name=arguments.name)
        try:
            law = tidy(self.law(replace(arguments, name=name)))
        except Refusal as refusal:
            if not (self.count and "usage" in refusal.details):
                raise
            raise Refusal(
                "arguments", arguments.span, name=name, usage=f"{name}({self.usage})"
            ) from None
        for letter in tree.walk(law):
            if isinstance(letter, Var) and letter != IMPLIED:
                raise Refusal("draw_letter", arguments.span, name=letter.name)
        return call("draw", law)


def _at_the_variable(arguments: Arguments) -> Arguments:
    return spellings.with_items(arguments, (IMPLIED, *arguments.group.items))


def _like_r(name: str, arguments: Arguments) -> Node:
    return from_r(name, _at_the_variable(arguments))


def _like_scipy(method: str, arguments: Arguments) -> Node:
    return from_scipy(_at_the_variable(arguments), method)


def _taking(signature: str, law: Callable[..., Node]) -> Draw:
    return Draw(signature, lambda arguments: law(*bound(arguments, signature)))


def _of(family: str, *parameters: Node, less: int = 0) -> Node:
    return density(family, IMPLIED - less, *parameters)


def _whole_numbers(arguments: Arguments) -> Node:
    """From low up to, but not with, high; one number alone is high."""
    low, high, endpoint = arguments.bind("low|start high|stop? endpoint?")
    assert low is not None
    if endpoint not in (None, TRUE, FALSE):
        raise arguments.misuse("low, high")
    low, high = (ZERO, low) if high is None else (low, high)
    return _of("discrete_uniform", low, high if endpoint == TRUE else high - 1)


def _choice(first: int, arguments: Arguments) -> Node:
    """One of a list, or of so many whole numbers from `first`, perhaps with probabilities."""
    items = [
        replace(item, value=as_list(item.value)) if isinstance(item, Keyword) else as_list(item)
        for item in arguments.group.items
    ]
    among, chances = spellings.with_items(arguments, items).bind("x|a prob|p?")
    assert among is not None
    if not tree.is_call(among, "c") and chances is None:
        return _of("discrete_uniform", as_node(first), among + (first - 1))
    count = len(chances.children if chances else among.children)
    numbers = map(as_node, range(first, first + count))
    values = list(numbers if integer(among) == count else among.children)
    weights = chances.children if chances else [ONE / count] * count
    if len(values) != len(weights) or not count:
        raise Refusal("lengths", arguments.span, first=len(values), second=len(weights))
    start = integer(values[0]) or 0
    if not chances and values == list(map(as_node, range(start, start + count))):
        return _of("discrete_uniform", as_node(start), as_node(start + count - 1))
    pairs = zip(values, weights, strict=True)
    return Call("table", tuple(part for pair in pairs for part in pair))


def _triangle(arguments: Arguments) -> Node:
    low, high, mode = arguments.bind("low? high? mode?")
    low, high = low or ZERO, high or ONE
    return _of("triangular", low, mode or (low + high) / 2, high)


def _family(name: str, signature: str) -> Draw:
    return _taking(signature, partial(_of, name))


_UNIT = _taking("", lambda: _of("uniform", ZERO, ONE))
_BELL = _taking("", lambda: _of("normal", ZERO, ONE))
_HALF = tidy(ONE / 2)

# fmt: off
_NUMPY = {
    **dict.fromkeys(("rand", "random", "random_sample", "ranf"), _UNIT),
    **dict.fromkeys(("randn", "standard_normal"), _BELL),
    **dict.fromkeys(("randint", "integers"), Draw("low high", _whole_numbers)),
    "uniform": _family("uniform", "low=0 high=1"),
    "normal": _family("normal", "loc=0 scale=1"),
    "laplace": _family("laplace", "loc=0 scale=1"),
    "logistic": _family("logistic", "loc=0 scale=1"),
    "lognormal": _family("lognormal", "mean=0 sigma=1"),
    "beta": _family("beta", "a b"),
    "triangular": _family("triangular", "left mode right"),
    "poisson": _family("poisson", "lam=1"),
    "binomial": _family("binomial", "n p"),
    "negative_binomial": _family("negative_binomial", "n p"),
    "f": _family("fisher_f", "dfnum dfden"),
    "exponential": _taking("scale=1", lambda scale: _of("exponential", 1 / scale)),
    "standard_exponential": _taking("", lambda: _of("exponential", ONE)),
    "gamma": _taking("shape scale=1", lambda shape, scale: _of("gamma", shape, 1 / scale)),
    "standard_gamma": _taking("shape", lambda shape: _of("gamma", shape, ONE)),
    "chisquare": _taking("df", lambda df: _of("gamma", df / 2, _HALF)),
    "standard_t": _taking("df", lambda df: _of("student_t", df, ZERO, ONE)),
    "standard_cauchy": _taking("", lambda: _of("cauchy", ZERO, ONE)),
    "weibull": _taking("a", lambda a: _of("weibull", a, ONE)),
    "rayleigh": _taking("scale=1", lambda s: _of("weibull", as_node(2), s * call("sqrt", 2))),
    "power": _taking("a", lambda a: _of("beta", a, ONE)),
    # NumPy's Pareto starts at 0, and its geometric at 1.
    "pareto": _taking("a", lambda a: _of("pareto", a, ONE, less=-1)),
    "geometric": _taking("p", lambda p: _of("geometric", p, less=1)),
    "choice": Draw("a", partial(_choice, 0)),
}
_PYTHON = {
    **dict.fromkeys(("gauss", "normalvariate"), _family("normal", "mu=0 sigma=1")),
    "uniform": _family("uniform", "a|low=0 b|high=1"),
    "expovariate": _family("exponential", "lambd=1"),
    "betavariate": _family("beta", "alpha beta"),
    "lognormvariate": _family("lognormal", "mu sigma"),
    "randint": _family("discrete_uniform", "a b"),
    "randrange": Draw("start stop step", _whole_numbers),
    "triangular": Draw("low high mode", _triangle),
    "gammavariate": _taking("alpha beta", lambda shape, scale: _of("gamma", shape, 1 / scale)),
    "weibullvariate": _taking("alpha beta", lambda scale, shape: _of("weibull", shape, scale)),
    "paretovariate": _taking("alpha", lambda alpha: _of("pareto", alpha, ONE)),
}
_R = {
    **{f"r{name[1:]}": Draw(signature, partial(_like_r, name), "nn" if name == "dhyper" else "n")
       for name, (signature, _) in spellings.R.items()},
    "sample": Draw("x", partial(_choice, 1)),
    "rand": _UNIT,
}
_SCIPY = {
    **{name: Draw(f"{shapes} loc scale", partial(_like_scipy, "pdf"))
       for name, (shapes, _) in spellings.SCIPY.items()},
    **{name: Draw(f"{shapes} loc", partial(_like_scipy, "pmf"))
       for name, (shapes, _) in spellings.SCIPY_DISCRETE.items()},
}
# fmt: on

DRAWS = {
    f"{PREFIX}{library}.{name}": draw
    for library, draws in {"np": _NUMPY, "py": _PYTHON, "r": _R, "stats": _SCIPY}.items()
    for name, draw in draws.items()
}
