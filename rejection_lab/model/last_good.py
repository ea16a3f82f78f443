"""Bad input stays in its field, and meanwhile the last good input goes on being shown."""

from collections.abc import Callable, Collection, Mapping, MutableMapping
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from sampler import InputError

T = TypeVar("T")


class Reading(NamedTuple, Generic[T]):
    """With an `error`, `value` is that of the last good input, or None if there was none."""

    value: T | None
    error: InputError | None = None


def read_or_last(
    values: Mapping[str, str],
    last: MutableMapping[str, str],
    keys: Collection[str],
    read: Callable[[Mapping[str, str]], T],
) -> Reading[T]:
    """What these keys mean together. Their texts are noted in `last` whenever they are good."""
    given = {key: values[key] for key in keys if key in values}
    try:
        value = read(given)
    except InputError as error:
        if all(key in last for key in keys):
            with suppress(InputError):
                return Reading(read({key: last[key] for key in keys}), error)
        return Reading(None, error)
    last.update({key: given.get(key, "") for key in keys})
    return Reading(value)
