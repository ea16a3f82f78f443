"""One thing asked, and the judgement of an answer to it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from sampler import AmbiguousFormula, InputError
from sampler.expr import evaluate
from sampler.parsing import parse_number

# Three significant digits always pass, and so does 0.67 for 2/3.
TOLERANCE = 0.006
# An answer this near is called close, since rounding on the way may explain it.
_CLOSE = 0.03
# Japanese keyboards give full-width signs.
_SIGNS = str.maketrans("＝≈≒％", "===%")
_CHANCES = ("rate", "chance")


@dataclass(frozen=True)
class Question:
    """`answer` is a number, or one of `options`.

    `mistakes` holds the numbers that typical wrong reasoning gives, the likeliest first.
    """

    name: str
    answer: float | str
    options: tuple[str, ...] = ()
    mistakes: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Mark:
    """`reason` is `right`, the wrong option chosen, a typical mistake, or how the number is off."""

    reason: str
    value: float | None = None

    @property
    def right(self) -> bool:
        return self.reason == "right"


def mark(question: Question, text: str) -> Mark:
    """Judge an option's name, or a number such as `135/64`, `M = sqrt(2e/pi)` or `47.4%`."""
    if isinstance(question.answer, str):
        return Mark("right" if text == question.answer else text)
    value, answer = _read(text), question.answer
    known = {"right": answer, **question.mistakes}
    if question.name in _CHANCES:
        known["percent"] = 100 * answer
    for reason, number in known.items():
        if math.isclose(value, number, rel_tol=TOLERANCE):
            return Mark(reason, value)
    if question.name in _CHANCES and not 0 <= value <= 1:
        return Mark("no_chance", value)
    if math.isclose(value, answer, rel_tol=_CLOSE):
        return Mark("close", value)
    return Mark("high" if value > answer else "low", value)


def _read(text: str) -> float:
    """The number after the last equals sign, as people write the name or their working first."""
    plain = text.translate(_SIGNS).rstrip()
    start, end = plain.rfind("=") + 1, len(plain.removesuffix("%"))
    try:
        # Blanks keep the places that an error marks in the text.
        number = parse_number(" " * start + plain[start:end])
    except InputError as error:
        raise _within(error, text[:start], text[end:]) from None
    return float(evaluate(number)) / (100 if end < len(plain) else 1)


def _within(error: InputError, before: str, after: str) -> InputError:
    """The error, with each spelling that it offers put back between the name and the % sign."""

    def whole(number: str) -> str:
        return f"{before} {number.strip()}{after}".strip()

    if isinstance(error, AmbiguousFormula):
        return AmbiguousFormula(error.code, list(map(whole, error.readings)), span=error.span)
    error.suggestion = error.suggestion and whole(error.suggestion)
    return error
