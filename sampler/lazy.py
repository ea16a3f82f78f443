"""A cached attribute whose computation blocks only the users of the same object."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """Like `functools.cached_property`, which on Python 3.11 has one lock for a whole class.

    With that, one visitor's hard formula would hold up every other visitor's.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        name, values = self._compute.__name__, instance.__dict__
        with values.setdefault(f"_lock_{name}", threading.RLock()):
            if name not in values:
                values[name] = self._compute(instance)
        result: T = values[name]
        return result
