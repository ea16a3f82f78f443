"""f and g from what only Python can give: a function or a SciPy distribution."""

import math
from contextlib import suppress
from typing import Any

from sampler.errors import InputError, in_field
from sampler.expr.printing import to_text
from sampler.expr.ranges import LINE, reach
from sampler.expr.tree import Node
from sampler.proposal import Distribution, Proposal
from sampler.proposals.formula import FormulaProposal, on_first_range, on_range
from sampler.proposals.reading import read_g
from sampler.support import End
from sampler.target import Target
from sampler.tracing.check import Differs
from sampler.tracing.follow import Untraceable, trace
from sampler.tracing.nodes import constant
from sampler.tracing.opaque import OpaqueProposal, OpaqueTarget, check_cover
from sampler.tracing.targets import (
    Density,
    is_discrete,
    is_distribution,
    read_density,
    traced_target,
)

__all__ = ["check_cover", "is_discrete_g", "read_f", "read_python_g"]

# SciPy's distributions of the new kind that are families here, with the parameters in order.
_MODERN = {
    "StandardNormal": "normal(0, 1)",
    "Normal": "normal({mu}, {sigma})",
    "Uniform": "uniform({a}, {b})",
    "Logistic": "logistic(0, 1)",
    "Binomial": "binomial({n}, {p})",
}


def read_f(
    f: Any,
    support: tuple[End, End] | None,
    *,
    log: bool,
    discrete: bool | None,
    has_g: bool,
    has_M: bool,
) -> Target:
    """With the caller's own g, a function that has no formula is kept, to run under their M."""
    with in_field("f"):
        density = read_density(f, support, log, discrete)
        try:
            return traced_target(density)
        except (Untraceable, Differs) as reason:
            reason.field = "f"
            if not has_g or (isinstance(reason, Differs) and not has_M):
                raise
            return OpaqueTarget(density, reason)


def is_discrete_g(g: Any) -> bool:
    return is_discrete(_owner(g))


def _owner(g: Any) -> Any:
    """A distribution for its own `pdf` or `pmf`, and anything else as it is."""
    is_density = getattr(g, "__name__", "") in ("pdf", "pmf")
    return g.__self__ if is_density and is_distribution(getattr(g, "__self__", None)) else g


def read_python_g(g: Any, target: Target) -> Proposal:
    """A distribution keeps its own range. A function that states none is normalised on f's."""
    with in_field("g"):
        if not is_distribution(g := _owner(g)):
            return _from_function(g, target)
        density = read_density(g, None, False, None)
        try:
            return _family(g) or _written(density)
        except InputError as reason:
            if not (
                isinstance(reason, Untraceable | Differs) or reason.code == "proposal.too_hard"
            ):
                raise
            reason.field = "g"
            return OpaqueProposal(g, reason)


def _from_function(g: Any, target: Target) -> Proposal:
    def on(ends: tuple[Node, Node]) -> FormulaProposal:
        return _written(
            read_density(g, (to_text(ends[0]), to_text(ends[1])), False, target.discrete)
        )

    own = None
    # On the whole line it may fail, and then it has stated no range.
    with suppress(InputError):
        traced = trace(g, LINE.floats, target.discrete)
        allowed = reach(traced.root)
        own = allowed if traced.has_density or allowed.floats != LINE.floats else None
    try:
        return on_first_range(on, own, target.ends)
    except Untraceable as reason:
        operation = reason.details["operation"]
        raise InputError("function.untraceable_g", operation=operation) from reason
    except (TypeError, Differs) as reason:
        raise InputError("function.not_a_g") from reason


def _written(density: Density) -> FormulaProposal:
    shape = traced_target(density)
    return on_range(shape.formula, shape.discrete, shape.ends)


def _family(law: Any) -> Distribution | None:
    """The same distribution as one of the named families, so that links and scripts can hold it."""
    family = getattr(law, "dist", law)
    if not type(family).__module__.startswith("scipy.stats") or hasattr(family, "xk"):
        return None
    if name := getattr(family, "name", None):
        values = [*map(_text, getattr(law, "args", ()))]
        values += (f"{key}={_text(value)}" for key, value in getattr(law, "kwds", {}).items())
        text = f"stats.{name}.rvs({', '.join(values)})"
    elif template := _MODERN.get(type(law).__name__):
        text = template.format(**{key: _text(value) for key, value in law._parameters.items()})
    else:
        return None
    with suppress(InputError):
        return found if isinstance(found := read_g(text), Distribution) else None
    return None


def _text(value: Any) -> str:
    return to_text(constant(float(value))) if math.prod(getattr(value, "shape", ())) == 1 else ""
