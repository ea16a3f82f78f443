"""The functions of NumPy, SciPy and Python itself that take whole arrays, for symbolic values.

One that is not listed is simply called. It may manage with operators, and else stops the trace.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from sampler.expr.tree import ONE
from sampler.tracing import nodes
from sampler.tracing.elementwise import ELEMENTWISE
from sampler.tracing.refusal import CannotFollow
from sampler.tracing.symbolic import Axis, Symbolic, apply, has_symbols, matmul, symbolic

Handler = Callable[..., Any]


def where(condition: Any, then: Any, otherwise: Any) -> Any:
    if not has_symbols(condition) and np.size(condition) == 1:
        chosen = then if np.asarray(condition).item() else otherwise
        return apply(lambda value, *_: value, chosen, condition, then, otherwise)
    return apply(nodes.select, condition, then, otherwise)


def _as_array(value: Any, dtype: Any = float, *, ndmin: int = 0, **_: Any) -> Symbolic:
    result = symbolic(value).astype(dtype or float)
    return result.reshape(*[1] * (ndmin - result.ndim), *result.shape) if ndmin else result


def _without_copy(value: Any, dtype: Any = float, **_: Any) -> Symbolic:
    is_same = isinstance(value, Symbolic) and value.ndim and np.dtype(dtype or float) == np.float64
    return value if is_same else _as_array(value, dtype)


def _filled_like(value: Any, fill_value: Any, *_: Any, **options: Any) -> Symbolic:
    result = apply(lambda fill, _: fill, fill_value, symbolic(value))
    return result.rearranged(lambda a: np.broadcast_to(a, options.get("shape") or a.shape))


def _broadcast(*values: Any) -> list[Any]:
    shape = np.broadcast_shapes(*(symbolic(value).shape for value in values))
    return [symbolic(value).rearranged(lambda a: np.broadcast_to(a, shape)) for value in values]


def _select(conditions: Sequence[Any], choices: Sequence[Any], default: Any = 0) -> Any:
    pairs = reversed(list(zip(conditions, choices, strict=True)))
    return reduce(lambda rest, pair: where(pair[0], pair[1], rest), pairs, default)


def _if_needed(condition: Any, compute: Any, args: Sequence[Any]) -> Any:
    """A branch's values. One that is never taken may be undefined, so it is not computed."""
    if not has_symbols(condition) and not np.any(condition):
        return 0.0
    return compute(*args) if callable(compute) else compute


def _piecewise(x: Any, conditions: Any, branches: Sequence[Any], *args: Any) -> Any:
    tests = list(conditions) if isinstance(conditions, list | tuple) else [conditions]
    values = [branch(x, *args) if callable(branch) else branch for branch in branches]
    default = values.pop() if len(values) > len(tests) else 0
    # Where conditions overlap, the last one wins.
    return _select(tests[::-1], values[::-1], default)


def _apply_where(
    condition: Any, args: Any, then: Any, otherwise: Any = None, *, fill_value: Any = None, **_: Any
) -> Any:
    args = args if isinstance(args, tuple) else (args,)
    other = fill_value if otherwise is None else otherwise
    sides = (condition, then), (np.logical_not(condition), other)
    return where(condition, *(_if_needed(*side, args) for side in sides))


def _lazy_select(conditions: Any, branches: Any, arrays: Any, default: Any = 0) -> Any:
    values = [_if_needed(*pair, arrays) for pair in zip(conditions, branches, strict=True)]
    return _select(conditions[::-1], values[::-1], default)


def _put(array: Symbolic, mask: Any, values: Any) -> None:
    array[symbolic(mask).astype(bool)] = values


def _log_sum_exp(a: Any, axis: Axis = None, b: Any = 1, keepdims: bool = False) -> Any:
    terms = apply(lambda u, weight: nodes.multiply(weight, nodes.exp(u)), a, 1 if b is None else b)
    return apply(nodes.log, terms.sum(axis, keepdims=keepdims))


def _polynomial(coefficients: Iterable[Any], x: Any) -> Any:
    """The highest power comes first."""
    return reduce(lambda total, coefficient: total * x + coefficient, coefficients, 0)


def _norm(x: Any, ord: None = None, axis: Axis = None, keepdims: bool = False) -> Any:
    if ord not in (None, 2) or (ord and symbolic(x).ndim > 1):
        raise CannotFollow(f"a norm of order {ord}")
    return np.sqrt(np.square(symbolic(x)).sum(axis, keepdims=keepdims))


def _average(a: Any, axis: Axis = None, weights: Any = None) -> Any:
    terms, shares = _broadcast(a, 1 if weights is None else weights)
    return (terms * shares).sum(axis) / shares.sum(axis)


def _variance(a: Any, axis: Axis = None, ddof: float = 0) -> Any:
    values: Any = symbolic(a)
    squares = (values - values.mean(axis, keepdims=True)) ** 2
    return squares.sum(axis) / np.subtract(
        Symbolic(ONE, values.shape, mask=values.mask).sum(axis), ddof
    )


def _log_softmax(x: Any, axis: Axis = None) -> Any:
    return np.subtract(symbolic(x), _log_sum_exp(x, axis, keepdims=True))


def _polygamma(order: int, x: Any) -> Any:
    if order != 0:
        raise CannotFollow("polygamma")
    return apply(ELEMENTWISE["digamma"], x)


def _is_close(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    return np.abs(np.subtract(a, b)) <= atol + rtol * np.abs(b)


def _method(name: str) -> Handler:
    return lambda array, *args, **options: getattr(symbolic(array), name)(*args, **options)


def _attribute(name: str) -> Handler:
    return lambda array: getattr(symbolic(array), name)


def _moving(move: Handler) -> Handler:
    def moved(array: Any, *args: Any, **options: Any) -> Symbolic:
        return symbolic(array).rearranged(lambda entries: move(entries, *args, **options))

    return moved


def _elementwise(name: str) -> Handler:
    def each(*args: Any, exact: bool = False) -> Symbolic:
        return apply(ELEMENTWISE[name], *args)

    return each


def _clip(a: Any, a_min: Any = None, a_max: Any = None, **ends: Any) -> Any:
    return symbolic(a).clip(ends.get("min", a_min), ends.get("max", a_max))


_MOVES = (
    "reshape ravel squeeze expand_dims transpose broadcast_to atleast_1d atleast_2d tile repeat"
)
# fmt: off
_ARRAY_FUNCTIONS: dict[str, Handler] = {
    **{name: _method(name) for name in ("sum", "prod", "mean", "max", "min", "all", "any", "copy")},
    **{name: _attribute(name) for name in ("shape", "ndim", "size")},
    **{name: _moving(getattr(np, name)) for name in _MOVES.split()},
    "amax": _method("max"), "amin": _method("min"), "nansum": _method("sum"),
    "count_nonzero": lambda a, axis=None: symbolic(a).astype(bool).sum(axis),
    "array": _as_array, "asarray": _without_copy, "asanyarray": _without_copy,
    "nan_to_num": lambda x, copy=True, nan=0.0, **_: apply(ELEMENTWISE["nan_to_num"], x, nan),
    "isscalar": lambda x: isinstance(x, Symbolic) and not x.ndim,
    "full_like": _filled_like, "ones_like": lambda a, *_, **options: _filled_like(a, 1, **options),
    "zeros_like": lambda a, *_, **options: _filled_like(a, 0, **options),
    "empty_like": lambda a, *_, **options: _filled_like(a, math.nan, **options),
    "full": lambda shape, fill_value, *_, **__: _filled_like(0, fill_value, shape=shape),
    "broadcast_arrays": _broadcast, "where": where, "select": _select, "piecewise": _piecewise,
    "putmask": _put, "place": _put, "clip": _clip, "isclose": _is_close,
    "dot": matmul, "inner": lambda a, b: matmul(a, symbolic(b).T), "average": _average,
    "outer": lambda a, b: np.multiply.outer(symbolic(a).ravel(), symbolic(b).ravel()),
    "var": _variance, "std": lambda *args, **options: np.sqrt(_variance(*args, **options)),
    "polyval": lambda p, x: _polynomial(p, x),
}
_SPECIAL_FUNCTIONS: dict[str, Handler] = {
    "logsumexp": _log_sum_exp, "log_softmax": _log_softmax, "polygamma": _polygamma,
    "softmax": lambda x, axis=None: np.exp(_log_softmax(x, axis)),
}
# fmt: on
# By the module that has each, and its name there.
HANDLERS: dict[str, dict[str, Handler]] = {
    "math": {name: _elementwise(name) for name in ELEMENTWISE if name != "remainder"}
    | {"fsum": _method("sum"), "prod": lambda values, start=1: symbolic(values).prod() * start},
    "numpy": {name: _elementwise(name) for name in ELEMENTWISE} | _ARRAY_FUNCTIONS,
    "numpy.linalg": {"norm": _norm},
    "scipy.special": {name: _elementwise(name) for name in ELEMENTWISE} | _SPECIAL_FUNCTIONS,
    "scipy._lib._util": {"_lazyselect": _lazy_select},
    "scipy._lib.array_api_extra": {"apply_where": _apply_where},
    "scipy._lib._array_api": {"xp_promote": lambda *args, **_: [1.0 * arg for arg in args]},
}
