"""SciPy's distributions with a symbolic point or parameter.

Their public methods check and mask arrays of floats, so those steps are redone here as conditions.
The densities themselves come from following SciPy's own code. It is never imported here: its
objects are known by the methods that they have.
"""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from sampler.expr import tree
from sampler.expr.constant_folding import tidy
from sampler.expr.tree import Add, Mul, Neg, Node, Where
from sampler.tracing import nodes, paths
from sampler.tracing.arrays import where
from sampler.tracing.refusal import CannotFollow
from sampler.tracing.signs import without_sure_tests
from sampler.tracing.symbolic import Symbolic, apply, has_symbols, symbolic

# The values below the support and above it.
_OUTSIDE = {"pdf": (0, 0), "pmf": (0, 0), "cdf": (0, 1), "sf": (1, 0), "ccdf": (1, 0)}
_GENERIC = ("rv_continuous", "rv_discrete", "rv_generic")


def is_family(value: object) -> bool:
    """Whether it is of the classic kind, such as `scipy.stats.gamma`."""
    return hasattr(value, "_parse_args") and hasattr(value, "_argcheck")


class Frozen:
    """A classic distribution with a symbolic parameter, as in `norm(x, 1).logpdf(data)`."""

    def __init__(self, family: Any, args: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._family, self._args, self._options = family, args, options

    def __getattr__(self, name: str) -> Any:
        return lambda *point: getattr(self._family, name)(*point, *self._args, **self._options)


def method(twin: Any, name: str) -> Callable[..., Any] | None:
    """What stands in for a public method of a distribution's twin; None for any other method."""
    if name.removeprefix("log") not in _OUTSIDE:
        return None
    if is_family(twin):
        return partial(_classic, twin, name)
    if hasattr(twin, "_parameters"):
        return partial(_modern, twin, name)
    return partial(_mixture, twin, name) if hasattr(twin, "components") else None


def _classic(family: Any, name: str, /, *args: Any, **options: Any) -> Any:
    point, *given = args or [options.pop("x" if "x" in options else "k")]
    shapes, loc, scale = family._original._parse_args(*given, **options)
    point, loc, scale, *shapes = map(_array, (point, loc, scale, *shapes))
    lo, hi = (_end(point, loc, scale, end) for end in family._get_support(*shapes))
    standard = (point - loc) / scale
    discrete = hasattr(family, "pmf")
    try:
        valid = np.logical_and(family._argcheck(*shapes), scale > 0)
        value, is_log = _formula(
            family, name.removeprefix("log"), name.startswith("log"), standard, shapes
        )
    except (CannotFollow, Exception) as error:
        raise CannotFollow(f"scipy.stats.{family.name}.{name}") from error
    if name.endswith("pdf"):
        value = value - np.log(scale) if is_log else value / scale
    return _masked(name, value, is_log, point, (lo, hi), valid, standard if discrete else False)


def _formula(
    family: Any, base: str, wants_log: bool, point: Any, shapes: list[Any]
) -> tuple[Any, bool]:
    """The value by the first of the family's forms that can be followed, and if it is a log."""
    forms = [
        is_log
        for is_log in (wants_log, not wants_log)
        if not getattr(family._original, "_" + "log" * is_log + base).__qualname__.startswith(
            _GENERIC
        )
    ]
    if not forms and base == "sf":
        value, is_log = _formula(family, "cdf", False, point, shapes)
        return -np.expm1(value) if is_log else 1 - value, False
    failure: BaseException = CannotFollow(base)
    found = []
    for is_log in forms:
        try:
            found.append((getattr(family, "_" + "log" * is_log + base)(point, *shapes), is_log))
        except (CannotFollow, Exception) as error:
            failure = error
        # SciPy branches to keep digits, which the engine does itself: a plain form proves faster.
        if found and not _has_branches(found[-1][0]):
            return found[-1]
    if not found:
        raise failure
    return found[0]


def _has_branches(value: Any) -> bool:
    """Whether it chooses by x."""
    parts = tree.walk(value.node) if isinstance(value, Symbolic) else ()
    return any(isinstance(u, Where) and tree.X in tree.variables(u.condition) for u in parts)


def _modern(law: Any, name: str, point: Any, upper: Any = None, /) -> Any:
    if upper is not None:
        between = _modern(law, "cdf", upper) - _modern(law, "cdf", point)
        value = 1 - between if name.endswith("ccdf") else between
        return np.log(value) if name.startswith("log") else value
    discrete = any(kind.__name__ == "DiscreteDistribution" for kind in law.__class__.__mro__)
    point, base = symbolic(point), name.removeprefix("log")
    failure: BaseException | None = None
    for is_log in (name != base, name == base):
        try:
            value = getattr(law, f"_{'log' * is_log}{base}_dispatch")(point, **law._parameters)
        except (CannotFollow, Exception) as error:
            failure = error
        else:
            ends, valid = law._support(**law._parameters), getattr(law, "_is_valid", True)
            return _masked(name, value, is_log, point, ends, valid, point if discrete else False)
    raise CannotFollow(f"scipy.stats.{law.__class__.__name__}.{name}") from failure


def unvalidated(law: Any, parameters: dict[str, Any]) -> Any:
    """Fill in the twin of a blank distribution of the new kind, for `Normal(mu=x, sigma=1)`."""
    kind = law.__class__
    named = (one.parameters for one in kind._parameterizations)
    if (declared := next((one for one in named if set(one) >= set(parameters)), None)) is None:
        raise CannotFollow(f"scipy.stats.{kind.__name__}")
    parameters = (kind.__init__.__kwdefaults__ or {}) | parameters
    parameters = {name: symbolic(parameters[name]) for name in declared}
    tests = []
    for name, parameter in declared.items():
        lo, hi = (
            parameters.get(end, end) if isinstance(end, str) else end
            for end in parameter.domain.endpoints
        )
        tests += [parameters[name] >= lo, parameters[name] <= hi]
    law._method_cache, law.cache_policy, law._tol = {}, None, None
    law._parameters = law._process_parameters(**parameters)
    ends = (
        law._parameters.get(end, end) if isinstance(end, str) else end
        for end in kind._variable.domain.endpoints
    )
    law._is_valid, law._support = (
        reduce(np.logical_and, tests),
        partial(lambda ends, **_: ends, tuple(ends)),
    )
    return law


def _mixture(law: Any, name: str, point: Any) -> Any:
    parts = zip(law.weights, law.components, strict=True)
    value = sum(weight * getattr(part, name.removeprefix("log"))(point) for weight, part in parts)
    return np.log(value) if name.startswith("log") else value


def _array(value: Any) -> Any:
    return symbolic(value) if has_symbols(value) else np.asarray(value)


def _end(point: Any, loc: Any, scale: Any, standard: Any) -> Any:
    """An end of the support. Beside x it is exact, so that it falls just on a pole there."""
    if not has_symbols(standard) and np.isinf(standard).all():
        return standard
    if has_symbols(point) and not any(has_symbols(u) or np.ndim(u) for u in (loc, scale, standard)):
        return apply(lambda a, b, c: tidy(a + b * c), loc, scale, standard)
    return loc + scale * standard


def _masked(
    name: str, value: Any, is_log: bool, point: Any, ends: tuple[Any, Any], valid: Any, count: Any
) -> Any:
    """The value on the support, and what the method gives beyond it.

    `count` is what must be a whole number, or False. A parameter that is not valid gives NaN in
    SciPy, which as a density is 0.
    """
    wants_log, base = name.startswith("log"), name.removeprefix("log")
    if wants_log != is_log:
        value = np.log(value) if wants_log else np.exp(value)
    below, above = (
        (0.0 if level else -math.inf) if wants_log else level for level in _OUTSIDE[base]
    )
    if base == "pmf" and not _is_count(count):
        valid = np.logical_and(valid, np.floor(count) == count)
    is_closed = base in ("pdf", "pmf")
    paths.current.get().notes.has_density |= is_closed and has_symbols(point)
    value = where(point <= ends[1] if is_closed else point < ends[1], value, above)
    value = where(
        point >= ends[0] if is_closed or count is not False else point > ends[0], value, below
    )
    valid = apply(without_sure_tests, valid) if has_symbols(valid) else valid
    return where(valid, value, -math.inf if wants_log else 0)


def _is_count(value: Any) -> bool:
    """Whether it is whole wherever x is. The trace then notes that x is a count."""
    if not (isinstance(value, Symbolic) and _is_whole_with_x(value.node)):
        return False
    paths.current.get().notes.has_mass = True
    return True


def _is_whole_with_x(node: Node) -> bool:
    if isinstance(node, Add | Mul | Neg):
        return all(map(_is_whole_with_x, node.children))
    if isinstance(node, nodes.Column):
        return node.values.dtype != object and not (node.values % 1).any()
    return node == tree.X or (
        (known := nodes.value_of(node)) is not None and known.denominator == 1
    )
