"""Errors about what a person typed. Each has a code, so that a front end can translate it."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path


@cache
def messages() -> dict[str, str]:
    """Every English message template, by its code `file.key`."""
    return {
        f"{path.stem}.{key}": template
        for path in (Path(__file__).parent / "messages").glob("*.toml")
        for key, template in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


class InputError(ValueError):
    """Bad input.

    `details` fill the message's placeholders, `span` is the offending (start, end) slice of the
    text as typed, `suggestion` is a whole text that would work, and `field` names the argument.
    """

    def __init__(
        self,
        code: str,
        *,
        span: tuple[int, int] | None = None,
        suggestion: str | None = None,
        field: str | None = None,
        **details: object,
    ) -> None:
        super().__init__(self.template(code).format(**details))
        self.code = code
        self.span = span
        self.suggestion = suggestion
        self.field = field
        self.details = details

    def __reduce__(self) -> tuple[object, ...]:
        """A process pool sends errors back by pickle, which would take the message for a code."""
        return _rebuilt, (type(self), *self.args), vars(self)

    @staticmethod
    def template(code: str) -> str:
        return messages()[code]


def _rebuilt(kind: type[InputError], *args: object) -> InputError:
    return kind.__new__(kind, *args)


class EnvelopeBreach(InputError):
    """f is above M g at `x`, where it needs the M in `needed`."""

    def __init__(self, x: float, M: float, *, place: str, given: str, needed: str) -> None:
        super().__init__("function.breach", field="M", place=place, given=given, needed=needed)
        self.x, self.needed = x, M


class AmbiguousFormula(InputError):
    """A formula with several sensible meanings; `readings` spells each without doubt."""

    def __init__(
        self,
        code: str,
        readings: Sequence[str],
        *,
        span: tuple[int, int] | None = None,
        **details: object,
    ) -> None:
        super().__init__(
            code, span=span, suggestion=None, field=None, options="  |  ".join(readings), **details
        )
        self.readings = list(readings)


@contextmanager
def in_field(field: str) -> Iterator[None]:
    """Attribute any InputError raised inside to `field`, unless it already names one."""
    try:
        yield
    except InputError as error:
        error.field = error.field or field
        raise
