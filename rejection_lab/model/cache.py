"""One cache for all visitors, bounded in bytes. A result that many ask for is computed once."""

import gc
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from types import FunctionType, ModuleType
from typing import ParamSpec, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from sampler import Target

P = ParamSpec("P")
T = TypeVar("T")

CACHE_BYTES = 120_000_000
_SHARED_BY_ALL = (type, ModuleType)
# A studied target is slow to weigh, and is part of each problem that is made from it.
_target_sizes: WeakKeyDictionary[Target, int] = WeakKeyDictionary()


def size_of(value: object) -> int:
    """The bytes held by a value and all that it refers to, short of classes and modules."""
    total, seen, parts = 0, set[int](), [value]
    while parts:
        holders, hidden = [], list[object]()
        for part in parts:
            if id(part) in seen:
                continue
            seen.add(id(part))
            if type(part) is Target and part is not value and part in _target_sizes:
                total += _target_sizes[part]
            elif type(part) is FunctionType:
                total += sys.getsizeof(part)
                hidden.append(part.__closure__)
            elif not isinstance(part, _SHARED_BY_ALL):
                total += sys.getsizeof(part)
                holders.append(part)
                if type(part) is np.ndarray:
                    hidden.append(part.base)
        parts = gc.get_referents(*holders) + hidden
    if isinstance(value, Target):
        _target_sizes[value] = total
    return total


_results: LRUCache[object, object] = LRUCache(CACHE_BYTES, getsizeof=size_of)
_computing = threading.Condition()

_passing: ContextVar[dict[object, object] | None] = ContextVar("passing", default=None)
_ABSENT = object()


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a pure function of hashable arguments. Callers must not change what it returns."""
    key_of: Callable[..., object] = partial(hashkey, function)
    remembered = cached(_results, key=key_of, condition=_computing)(function)

    @wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        if (passing := _passing.get()) is None:
            return remembered(*args, **kwargs)
        if (key := key_of(*args, **kwargs)) not in passing:
            with _computing:
                known = _results.get(key, _ABSENT)
            passing[key] = function(*args, **kwargs) if known is _ABSENT else known
        return cast("T", passing[key])

    return recall


@contextmanager
def in_passing() -> Iterator[None]:
    """Keep new results only until the end of the block, so that they push nothing else out."""
    token = _passing.set({})
    try:
        yield
    finally:
        _passing.reset(token)
