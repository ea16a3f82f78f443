"""Refusals, and the places where a text can be read in more than one way."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from sampler.errors import InputError

Span = tuple[int, int]
T = TypeVar("T")

MOST_READINGS = 8
# A reading that fails with one of these may still be the one meant, so no other may replace it.
_FATAL = ("formula.too_", "formula.mixed_kinds")


class Refusal(InputError):
    """An error in a formula. `fix`, put in place of the span, may mend the text."""

    def __init__(
        self, key: str, span: Span | None = None, fix: str | None = None, **details: object
    ) -> None:
        super().__init__(f"formula.{key}", span=span, suggestion=None, field=None, **details)
        self.fix = fix


@dataclass(frozen=True)
class Ambiguity:
    """One place with several readings; `key` names the message that explains it."""

    key: str
    span: Span
    options: int


@dataclass
class Choices:
    """Settles each ambiguity of one pass over a text: by `script`, then by the first option."""

    script: tuple[int, ...] = ()
    met: list[Ambiguity] = field(default_factory=list)
    _settled: dict[str, Any] = field(default_factory=dict)

    def pick_once(self, key: str, span: Span, options: Sequence[T]) -> T:
        """An ambiguity that one answer settles for the whole text."""
        if key not in self._settled:
            self._settled[key] = self.pick(key, span, options)
        return cast(T, self._settled[key])

    def pick(self, key: str, span: Span, options: Sequence[T]) -> T:
        distinct = [option for i, option in enumerate(options) if option not in options[:i]]
        if len(distinct) == 1:
            return distinct[0]
        turn = len(self.met)
        self.met.append(Ambiguity(key, span, len(distinct)))
        return distinct[self.script[turn] if turn < len(self.script) else 0]


@dataclass(frozen=True)
class Readings(Generic[T]):
    """The readings that make sense, the first ambiguity, and whether all choices were tried."""

    readings: list[T]
    ambiguity: Ambiguity | None
    complete: bool


def explore(read: Callable[[Choices], T], most_passes: int) -> Readings[T]:
    """Run `read` for each way of settling its ambiguities, the fewest departures first."""
    scripts: deque[tuple[int, ...]] = deque([()])
    readings: list[T] = []
    errors: list[InputError] = []
    ambiguities: list[Ambiguity] = []
    while scripts and len(readings) + len(errors) < most_passes:
        choices = Choices(script := scripts.popleft())
        try:
            readings.append(read(choices))
        except InputError as error:
            if error.code.startswith(_FATAL):
                raise
            errors.append(error)
        ambiguities = ambiguities or choices.met
        for skipped, ambiguity in enumerate(choices.met[len(script) :][:most_passes]):
            scripts += [(*script, *[0] * skipped, other) for other in range(1, ambiguity.options)]
    if not readings:
        raise errors[0]
    return Readings(readings, ambiguities[0] if ambiguities else None, complete=not scripts)
