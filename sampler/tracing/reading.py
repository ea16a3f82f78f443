"""f and g from what only Python can give: a function or a SciPy distribution."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sampler.errors import InputError, in_field
from sampler.expr.printing import to_text
from sampler.proposal import Distribution, Proposal
from sampler.proposals.formula import formula_proposal
from sampler.proposals.reading import read_g
from sampler.support import End
from sampler.target import Target
from sampler.tracing.check import Differs
from sampler.tracing.follow import Untraceable
from sampler.tracing.nodes import constant
from sampler.tracing.opaque import OpaqueProposal, OpaqueTarget, check_cover
from sampler.tracing.targets import (
    is_discrete,
    is_distribution,
    read_density,
    states_range,
    traced_target,
)

__all__ = ["check_cover", "is_discrete", "read_f", "read_python_g"]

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


def read_python_g(g: Any, target: Target) -> Proposal:
    """A distribution keeps its own range. A function that states none is normalised on f's."""
    with in_field("g"):
        if not is_distribution(g):
            return _written(_shape(g, target))
        density = read_density(g, None, False, None)
        if family := _family(g):
            return family
        try:
            return _written(traced_target(density))
        except InputError as reason:
            reason.field = "g"
            return OpaqueProposal(g, reason)


def _shape(g: Any, target: Target) -> Target:
    # On the whole line it may be undefined, and fail before it has stated anything.
    with suppress(Exception):
        density = read_density(g, None, False, target.discrete)
        if states_range(density):
            return traced_target(density)
    lo, hi = map(to_text, target.ends)
    try:
        return traced_target(read_density(g, (lo, hi), False, target.discrete))
    except Untraceable as reason:
        raise InputError("function.untraceable_g", **reason.details) from reason  # type: ignore[arg-type]


def _written(shape: Target) -> Proposal:
    return formula_proposal(replace(shape.formula, ends=None), shape.ends, shape.discrete)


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
