"""Refusals, and the places where a text can be read in more than one way."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from sampler.errors import InputError

Span = tuple[int, int]
T = TypeVar("T")

MOST_READINGS = 8
# These do not show that a reading was not meant, so no other reading may silently take its place.
_FATAL = ("formula.too_", "formula.mixed_kinds")


class Refusal(InputError):
    """An error in a formula. `fix`, put in place of the span, may mend the text."""

    def __init__(
        self, key: str, span: Span | None = None, fix: str | None = None, **details: object
    ) -> None:
        super().__init__(f"formula.{key}", span=span, suggestion=None, field=None, **details)
        self.fix = fix


@dataclass(frozen=True)
class Doubt:
    """One place with several readings; `key` names the message that explains it."""

    key: str
    span: Span
    options: int


@dataclass
class Choices:
    """Settles each doubt of one pass over a text: by `script`, then by the first option."""

    script: tuple[int, ...] = ()
    met: list[Doubt] = field(default_factory=list)
    _habits: dict[str, Any] = field(default_factory=dict)

    def pick_once(self, key: str, span: Span, options: Sequence[T]) -> T:
        """A doubt that one answer settles for the whole text."""
        if key not in self._habits:
            self._habits[key] = self.pick(key, span, options)
        return cast(T, self._habits[key])

    def pick(self, key: str, span: Span, options: Sequence[T]) -> T:
        distinct = [option for i, option in enumerate(options) if option not in options[:i]]
        if len(distinct) == 1:
            return distinct[0]
        turn = len(self.met)
        self.met.append(Doubt(key, span, len(distinct)))
        return distinct[self.script[turn] if turn < len(self.script) else 0]


@dataclass(frozen=True)
class Readings(Generic[T]):
    """The readings that make sense, the first doubt met, and whether every choice was tried."""

    readings: list[T]
    doubt: Doubt | None
    complete: bool


def explore(read: Callable[[Choices], T], most_passes: int) -> Readings[T]:
    """Run `read` for each way of settling its doubts, the fewest departures first."""
    scripts: deque[tuple[int, ...]] = deque([()])
    readings: list[T] = []
    errors: list[InputError] = []
    doubts: list[Doubt] = []
    while scripts and len(readings) + len(errors) < most_passes:
        choices = Choices(script := scripts.popleft())
        try:
            readings.append(read(choices))
        except InputError as error:
            if error.code.startswith(_FATAL):
                raise
            errors.append(error)
        doubts = doubts or choices.met
        for skipped, doubt in enumerate(choices.met[len(script) :][:most_passes]):
            scripts += [(*script, *[0] * skipped, other) for other in range(1, doubt.options)]
    if not readings:
        raise errors[0]
    return Readings(readings, doubts[0] if doubts else None, complete=not scripts)
