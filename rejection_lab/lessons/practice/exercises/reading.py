"""Answers as students write them, such as `M = 135/64`, `1650 trials`, `約0.385` or `C, A, B`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from rejection_lab.model.i18n import PageError
from sampler import AmbiguousFormula, InputError, parse
from sampler.expr import Node, evaluate
from sampler.parsing import parse_number

T = TypeVar("T")

LONGEST_ANSWER = 120
_FORMULAS_KEPT = 512
# One character for one, so that the places which an error marks stay the same.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN |= str.maketrans("≈≒≃≅〜\u3000", "====~ ")
_SIMPLE = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?)(?:/([1-9][0-9]*))?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_JAPANESE_FRACTION = re.compile(r"(\d+) ?分の ?(\d+)")
_COMPARISON = re.compile(r"[<>≤≥≦≧⩽⩾≠≉\u0338]|[!/] ?=|\\(neq?|[lg]eq?|[lg]t|not)(?![a-z])")
_BEFORE = re.compile(
    r"(.*(=|\\approx|\\simeq|:|\bis\b|は))?"
    r"(\s|~|約|およそ|だいたい|ほぼ|平均"
    r"|(about|approx(imately|\.)?|around|roughly|ca\.|on average)(?![a-z]))*",
    re.IGNORECASE | re.DOTALL,
)
_AFTER = re.compile(
    r"(\s|[.。…]|回|個|の?試行|[くぐ]らい|程度|ほど|です|である|%|パーセント"
    r"|(?<![a-z\\])(trials?|tries|times|attempts?|draws?|proposals?|on average|per ?cent)"
    r"|\(\d ?(s\.? ?f|d\.? ?p)\.?\))*\Z",
    re.IGNORECASE,
)
_PERCENT = re.compile("%|パーセント|per ?cent", re.IGNORECASE)
# The engine's other messages advise on how to write a density, which is not what is asked here.
_FITTING = (
    *("unclosed", "unopened", "mismatched", "unfinished", "empty_brackets"),
    *("two_numbers", "undefined", "decimal_comma", "misspelt"),
)


def read_number(text: str, *, is_large: bool = False) -> float:
    """`is_large` says that a comma in `1,650` can only mark the thousands."""

    def read(written: str) -> float:
        number = written.strip()
        if is_large and _THOUSANDS.fullmatch(number):
            return float(number.replace(",", ""))
        # A class hands in thousands of plain decimals and fractions, which need no parser.
        if simple := _SIMPLE.fullmatch(number):
            return float(simple[1]) / float(simple[2] or 1)
        if fraction := _JAPANESE_FRACTION.fullmatch(number):
            written = f"{fraction[2]}/{fraction[1]}"
        return float(evaluate(parse_number(written)))

    value, unit = _read_core(text, read, "answer.number")
    return value / 100 if _PERCENT.search(unit) else value


@lru_cache(_FORMULAS_KEPT)
def read_formula(text: str) -> Node:
    """A function of one letter, whichever the student chose."""
    return _read_core(text, lambda written: parse(written).tree, "answer.formula")[0]


def read_order(text: str, letters: str) -> str:
    """Each of the letters once, with anything but other letters and digits between them."""
    given = order_so_far(text)
    if len(text) > LONGEST_ANSWER or len(set(given) & set(letters)) < len(given):
        raise PageError("answer.order", first=min(letters), last=max(letters))
    if len(given) < len(letters):
        raise PageError("answer.unfinished", given=len(given), all=len(letters))
    return given


def order_so_far(text: str) -> str:
    return "".join(filter(str.isalnum, text.translate(_PLAIN).upper()))


def _read_core(text: str, read: Callable[[str], T], unreadable: str) -> tuple[T, str]:
    """What stands after any name or working, and the unit that follows it."""
    if len(text) > LONGEST_ANSWER:
        raise PageError("answer.too_long", most=LONGEST_ANSWER)
    plain = text.translate(_PLAIN)
    if comparison := _COMPARISON.search(plain):
        raise PageError("answer.comparison", span=comparison.span())
    before, after = _BEFORE.match(plain), _AFTER.search(plain)
    assert before and after
    start, end = before.end(), max(before.end(), after.start())
    try:
        # Blanks keep the places that an error marks in the text.
        return read(" " * start + plain[start:end]), plain[end:]
    except InputError as error:
        if isinstance(error, AmbiguousFormula) or error.code.partition(".")[2] in _FITTING:
            raise _within(error, text[:start], text[end:]) from None
        raise PageError(unreadable, span=error.span) from None


def _within(error: InputError, before: str, after: str) -> InputError:
    """The error, with each spelling that it offers put back between the name and the unit."""

    def whole(core: str) -> str:
        # The engine calls the variable x, but here it is u.
        return f"{before.strip()} {in_u(core).strip()}{after}".strip()

    if isinstance(error, AmbiguousFormula):
        return AmbiguousFormula(error.code, list(map(whole, error.readings)), span=error.span)
    error.suggestion = error.suggestion and whole(error.suggestion)
    return error


def in_u(formula: str) -> str:
    return re.sub(r"(?<![a-z])x(?![a-z])", "u", formula)
