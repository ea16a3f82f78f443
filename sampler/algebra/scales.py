"""Orders of growth as z goes to infinity, such as z^2 / ln z or exp(-z^2 / 2 + z).

These are Hardy's logarithmico-exponential orders (Orders of Infinity, 1910).
A scale is held as its logarithm: (key, weight) pairs, fastest first. Key 0 stands for ln z, key 1
for ln ln z and so on; any other key is a growing scale. Bounds are arrays with one entry for each
Z in THRESHOLDS, and hold for all z >= Z.
"""

import math
from collections.abc import Callable, Iterable
from functools import cmp_to_key, lru_cache
from typing import TypeAlias, TypeVar

import numpy as np

from sampler.algebra.canonical import ONE, ZERO, Expr, add, multiply, number
from sampler.arrays import Floats
from sampler.numerics.balls import Intractable, log_size

Key: TypeAlias = "int | Scale"
Scale: TypeAlias = tuple[tuple[Key, Expr], ...]
K = TypeVar("K", bound=Key)

# The thresholds from which bounds are stated: dense at first, and up to float range.
THRESHOLDS = 2.0 ** np.array([*range(2, 40), *range(40, 80, 4), *range(80, 1021, 20)])
CONSTANT: Scale = ()
# ln ln ln ln z is the slowest key that can be bounded.
_DEEPEST = 3
# Relative allowances, each far above the rounding that it covers: in a logarithm, and in a bound
# that has been through exp or a long sum.
LOG_PADDING, SLACK = 1e-11, 1e-9
# The leading factor decides only if the slower ones cancel less than this share of it.
_MOST_CANCELLED = 0.999
_remember = lru_cache(maxsize=4096)


def level(depth: int) -> Scale:
    """z, ln z, ln ln z, ..."""
    return ((depth, ONE),)


def as_scale(key: Key) -> Scale:
    return level(key + 1) if isinstance(key, int) else key


def as_key(scale: Scale) -> Key:
    key, weight = scale[0]
    return key - 1 if len(scale) == 1 and weight is ONE and isinstance(key, int) and key else scale


def _compare_keys(left: Key, right: Key) -> int:
    if isinstance(left, int) and isinstance(right, int):
        return (left < right) - (left > right)
    return compare(as_scale(left), as_scale(right))


def collect(pairs: Iterable[tuple[K, Expr]], order: Callable[[K, K], int]) -> list[tuple[K, Expr]]:
    """The sum of the weights for each key, fastest first and without zeros.

    Keys are alike if they grow alike, as 1/2 may come as a fraction in one and a ball in another.
    """
    alike: dict[K, list[Expr]] = {}
    for key, weight in pairs:
        alike.setdefault(key, []).append(weight)
    groups: list[tuple[K, list[Expr]]] = []
    for key in sorted(alike, key=cmp_to_key(order), reverse=True):
        if groups and not order(groups[-1][0], key):
            groups[-1][1].extend(alike[key])
        else:
            groups.append((key, alike[key]))
    sums = ((key, add(*group) if len(group) > 1 else group[0]) for key, group in groups)
    return [pair for pair in sums if pair[1] is not ZERO]


@_remember
def times(left: Scale, right: Scale) -> Scale:
    return tuple(collect((*left, *right), _compare_keys))


@_remember
def raised(scale: Scale, exponent: Expr) -> Scale:
    return tuple((key, multiply(weight, exponent)) for key, weight in scale)


@_remember
def over(top: Scale, bottom: Scale) -> Scale:
    return times(top, raised(bottom, number(-1)))


def growth(scale: Scale) -> int:
    """1 if it goes to infinity, -1 if to 0, and 0 if it is constant."""
    return 0 if not scale else 1 if scale[0][1].value > 0 else -1


@_remember
def compare(left: Scale, right: Scale) -> int:
    return 0 if left == right else growth(over(left, right))


def _padded(logs: Floats) -> Floats:
    """Logarithms raised by far more than their rounding errors."""
    return logs * np.where(logs > 0, 1 + LOG_PADDING, 1 - LOG_PADDING) + LOG_PADDING


@_remember
def log_most(scale: Scale) -> Floats:
    """ln of a bound on the scale; inf at thresholds where none is known."""
    if growth(scale) >= 0:
        return np.full(len(THRESHOLDS), math.inf if scale else 0.0)
    (lead, weight), *others = scale
    lead_size = log_size(weight.value)
    share = np.zeros_like(THRESHOLDS)
    for key, other in others:
        if other.value > 0:
            share += np.exp(_padded(log_size(other.value) - lead_size + _log_most_ratio(key, lead)))
    logs = -np.exp(lead_size + _log_least(lead)) * (1 - share)
    holds = (share < _MOST_CANCELLED) & (logs <= 0)
    for key, _ in scale:
        # A deep logarithm is still negative at the first thresholds.
        holds &= not isinstance(key, int) or _level(key) >= 0
    return np.where(holds, _padded(logs * (1 - SLACK)), np.inf)


@_remember
def _level(depth: int) -> Floats:
    if depth > _DEEPEST:
        raise Intractable
    logs: Floats = np.log(_level(depth - 1) if depth else THRESHOLDS)
    return logs


def _log_least(key: Key) -> Floats:
    return np.log(_level(key)) if isinstance(key, int) else -log_most(over(CONSTANT, key))


def _log_most_ratio(slower: Key, faster: Key) -> Floats:
    if isinstance(slower, int) and isinstance(faster, int):
        # ln u / u falls from u = e on, and a deeper logarithm is smaller still.
        start = np.maximum(_level(faster), np.e)
        return np.log(np.log(start) / start)
    if isinstance(slower, int):
        # Too deep a logarithm is bounded by a shallower one.
        slower = min(slower, _DEEPEST - 1)
    return log_most(over(as_scale(slower), as_scale(faster)))
