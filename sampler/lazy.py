"""A cached attribute whose computation blocks only the users of the same object."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_LOCK = "_lock_"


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
        with values.setdefault(_LOCK + name, threading.RLock()):
            if name not in values:
                values[name] = self._compute(instance)
        result: T = values[name]
        return result


def without_lazy(instance: object) -> dict[str, Any]:
    """A `__getstate__` that leaves out each lazy attribute and its lock: no lock pickles."""
    state = vars(instance)
    locks = {name for name in state if name.startswith(_LOCK)}
    lazies = {name.removeprefix(_LOCK) for name in locks}
    return {name: value for name, value in state.items() if name not in locks | lazies}
