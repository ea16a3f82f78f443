"""What a Python caller may give as a density, made into a target that has been checked."""

import inspect
import math
from typing import Any, NamedTuple

import numpy as np

from sampler.errors import InputError
from sampler.expr.tree import Call, Node, as_node
from sampler.inputs import read_flag
from sampler.parsing.expansion import Expander
from sampler.parsing.reading import Formula
from sampler.support import End, read_support
from sampler.target import Target
from sampler.tracing import nodes
from sampler.tracing.check import check
from sampler.tracing.follow import Function, Untraceable, as_formula, trace
from sampler.tracing.values import one_by_one

_LONGEST_TABLE = 2000
_END_ROUNDING = 1e-15


class Density(NamedTuple):
    """A function of x on a support. `discrete` is None while nothing says which it is."""

    function: Function
    support: tuple[End, End] | None
    log: bool
    discrete: bool | None


def is_distribution(value: object) -> bool:
    return hasattr(value, "support") and (hasattr(value, "pdf") or hasattr(value, "pmf"))


def is_discrete(law: Any) -> bool:
    """A frozen distribution, and one of the new kind, have both `pdf` and `pmf`."""
    kinds = type(getattr(law, "dist", law)).__mro__
    return any(kind.__name__ in ("rv_discrete", "DiscreteDistribution") for kind in kinds)


def read_density(
    f: Any, support: tuple[End, End] | None, log: bool, discrete: bool | None
) -> Density:
    log = read_flag(log, "log")
    discrete = None if discrete is None else read_flag(discrete, "discrete")
    if not is_distribution(f):
        if not callable(f):
            raise InputError("function.kind", kind=type(f).__name__)
        _check_arguments(f)
        return Density(f, support, log, discrete)
    try:
        own, counts = np.array(f.support(), dtype=float), is_discrete(f)
    except TypeError:  # a family or a class, which has no parameters yet
        raise InputError("function.parameters") from None
    if support is None and getattr(getattr(f, "dist", f), "name", "") == "vonmises":
        # SciPy repeats its density along the whole line.
        _, centre, scale = f.dist._parse_args(*f.args, **f.kwds)
        own = np.array([centre - math.pi * scale, centre + math.pi * scale], dtype=float)
    if own.shape != (2,) or np.isnan(own).any():
        raise InputError("function.parameters")
    if (
        counts
        and (np.append(getattr(getattr(f, "dist", f), "xk", []), own[np.isfinite(own)]) % 1).any()
    ):
        raise InputError("function.whole_values")
    if discrete not in (None, counts):
        raise InputError("function.mass" if counts else "problem.needs_discrete")
    stated = nodes.constant(own[0].item()), nodes.constant(own[1].item())
    (lo, hi), given = read_support(support, stated).floats, support or (None, None)
    ends = given[0] if lo > own[0] else own[0].item(), given[1] if hi < own[1] else own[1].item()
    return Density(getattr(f, "log" * log + ("pmf" if counts else "pdf")), ends, log, counts)


def _check_arguments(function: Function) -> None:
    try:
        inspect.signature(function).bind(0.0)
    except TypeError:
        raise InputError("function.arguments") from None
    except ValueError:  # some compiled functions do not say what they take
        pass


def traced_target(density: Density) -> Target:
    """Raises Untraceable if the function cannot be followed, and Differs if it was misread."""
    function, support, log, discrete = density
    span = read_support(support, None, bool(discrete)).floats
    try:
        root, discrete, _ = trace(function, span, discrete)
    except Untraceable:
        if not (discrete and span[1] - span[0] < _LONGEST_TABLE):
            _raise_own_error(density, span)
            raise
        root = _table(density, np.arange(span[0], span[1] + 1))
    formula = as_formula(root, log=log, discrete=discrete)
    target = Target(formula, _exactly(support, span, formula), log=log, discrete=discrete)
    check(function, target)
    return target


def _exactly(
    support: tuple[End, End] | None, span: tuple[float, float], formula: Formula
) -> tuple[End, End] | None:
    """An end that is the formula's own but for rounding, as loc + scale may be, is left to it."""
    if support is None or formula.support is None:
        return support
    slack = _END_ROUNDING * max((abs(end) for end in span if math.isfinite(end)), default=0)
    lo, hi = (
        None if abs(at - own) <= slack else end
        for end, at, own in zip(support, span, formula.support, strict=True)
    )
    return lo, hi


def _raise_own_error(density: Density, span: tuple[float, float]) -> None:
    """A function with a plain bug should show it, and not be called untraceable."""
    lo, hi = span
    inside = lo / 2 + hi / 2 if np.isfinite(hi - lo) else min(max(1.0, lo + 1), hi - 1)
    one_by_one(density.function, np.array([inside]), bool(density.discrete))


def _table(density: Density, x: Any) -> Node:
    """Every value of a function of a few whole numbers, which leaves nothing to guess."""
    entries: list[Node] = []
    for point, value in zip(
        x.tolist(), one_by_one(density.function, x, True).tolist(), strict=True
    ):
        if not (value < np.inf and (density.log or value >= 0)):
            raise InputError("function.not_a_weight", x=f"{point:g}", value=f"{value:g}")
        weight = nodes.constant(value)
        entries += as_node(int(point)), nodes.exp(weight) if density.log else weight
    steps = Expander().expand(Call("table", tuple(entries)))
    return nodes.log(steps) if density.log else steps
