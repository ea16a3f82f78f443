"""One cache for all visitors, bounded in bytes. A result that many ask for is computed once."""

import sys
import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from sampler import Target

P = ParamSpec("P")
T = TypeVar("T")

CACHE_BYTES = 120_000_000
# A studied target is slow to weigh, and is part of each problem that is made from it.
_target_sizes: WeakKeyDictionary[Target, int] = WeakKeyDictionary()


def size_of(value: object) -> int:
    """The bytes held by a value and all that it refers to, short of classes and functions."""
    total, seen, pending = 0, set(), [value]
    while pending:
        part = pending.pop()
        if id(part) in seen or callable(part):
            continue
        seen.add(id(part))
        if isinstance(part, Target) and part is not value and part in _target_sizes:
            total += _target_sizes[part]
            continue
        total += part.nbytes if isinstance(part, np.ndarray) else sys.getsizeof(part)
        if isinstance(part, Mapping):
            pending.extend(list(part.values()))
        elif isinstance(part, list | tuple):
            pending.extend(part)
        elif hasattr(part, "__dict__"):
            pending.append(vars(part))
        elif hasattr(part, "__dataclass_fields__"):
            pending.extend(getattr(part, name) for name in part.__dataclass_fields__)
    if isinstance(value, Target):
        _target_sizes[value] = total
    return total


_results: LRUCache[object, object] = LRUCache(CACHE_BYTES, getsizeof=size_of)
_computing = threading.Condition()


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a pure function of hashable arguments. Callers must not change what it returns."""
    remember = cached(_results, key=partial(hashkey, function), condition=_computing)
    return cast("Callable[P, T]", remember(function))
