"""The letters to which a formula gives values, as in `x^(a-1), a = 3`: to list, and to change."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from sampler.errors import InputError
from sampler.expr.constant_folding import exact
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.fields import parse_number
from sampler.parsing.limits import MAX_LENGTH
from sampler.parsing.reading import parse
from sampler.parsing.repairs import NO_PARAMETER
from sampler.parsing.source import Source, normalise
from sampler.parsing.statements import Statements, canonical, split_statements

_NUMBER = re.compile(r"[-+−－ー]?(\d+[.．]?\d*|[.．]\d+)(?:[eE][-+]?\d+)?(?:[/／]\d+)?")
# A longer value is a list or a formula, and slow to read.
_LONGEST_NUMBER = 60
_MOST_FREE = 8


def _statements(text: str) -> Statements:
    """A text that cannot be split has no statements."""
    with suppress(InputError):
        if len(text) <= MAX_LENGTH:
            return split_statements(normalise(text))
    return Statements()


def letters(text: str) -> dict[str, float]:
    """Each letter or name that is given a plain number, in order. `theta` is listed as θ."""
    found = {}
    for name, source in _statements(text).definitions:
        with suppress(InputError):
            is_short = len(source.text) <= _LONGEST_NUMBER
            if is_short and (value := exact(parse_number(source.text))) is not None:
                found[name] = float(value)
    return found


def with_letter(text: str, name: str, value: str) -> str:
    """The text with this value for the letter, and all else as it was typed.

    Raises InputError if the value is no number, or if the formula has no such letter.
    """
    parse_number(value)
    name, before = canonical(name), _statements(text)
    given = dict(before.definitions).get(name)
    for spelling in _spellings(value):
        wanted = _meaning(before)
        wanted[0][name] = normalise(spelling).text
        edits = _replaced(text, name, given, spelling) if given else _added(text, name, spelling)
        # A dialect may move a value or part it from its name, so each edit is read back.
        for edited in edits:
            if _meaning(_statements(edited)) == wanted:
                return edited
    raise Refusal("unused", name=name[:30])


def _meaning(statements: Statements) -> tuple[dict[str, str], list[str]]:
    values = {name: source.text for name, source in statements.definitions}
    return values, [piece.text for piece in statements.pieces]


def _spellings(value: str) -> Iterator[str]:
    """As given, then without an exponent, which `(a = 2)` at the end of a formula cannot have."""
    yield value
    with suppress(InvalidOperation):
        if math.isfinite(number := Decimal(value)) and abs(number.adjusted()) < _LONGEST_NUMBER:
            yield f"{number:f}"


def _replaced(text: str, name: str, given: Source, value: str) -> Iterator[str]:
    if not given.text:
        return
    start, end = given.span()
    yield text[:start] + value + text[end:]
    for number in _NUMBER.finditer(text, start, min(end, start + 10 * _LONGEST_NUMBER)):
        for first in number.start(), number.start(1):  # the - of `a<-2` is no sign
            yield text[:first] + value + text[number.end() :]
    yield f"{text[:start]}{name} = {value}{text[end:]}"


def _added(text: str, name: str, value: str) -> Iterator[str]:
    definition = f"{name} = {value}"
    if "\n" in text.strip():
        yield f"{definition}\n{text}"
    yield f"{text.rstrip()}, {definition}"
    yield f"{definition}; {text}"


def free_letters(text: str) -> list[str]:
    """The letters or names for whose lack of a value the formula is refused; else none."""
    found: list[str] = []
    while len(found) < _MOST_FREE and (name := _lacking(text)):
        try:
            # Values that differ, so that a range from a to b is not empty.
            text = with_letter(text, name, str(len(found) + 1))
        except InputError:
            break
        found.append(name)
    return found


def _lacking(text: str) -> str | None:
    try:
        parse(text)
    except InputError as error:
        if error.code not in ("formula.no_value", "formula.unknown") or not error.span:
            return None
        name, rest = str(error.details["name"]), text[error.span[1] :]
        if re.search(rf"\b{re.escape(name)} ?= ?-?[\d.]", text):
            return None  # it has a value, in a place where that is not understood
        if error.code == "formula.no_value":
            return None if NO_PARAMETER.fullmatch(name) or rest.startswith("(x)") else name
        # A word such as `rate` is a parameter only beside x, and where it is not called.
        is_value = name.isidentifier() and not re.match(r" ?[\w(\[{]", rest)
        return name if is_value and re.search(r"(?<![A-Za-z])x(?![A-Za-z])", text) else None
    return None
