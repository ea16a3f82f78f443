"""What to offer for a text that is refused: only spellings that read, and keep what was typed."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from sampler.errors import AmbiguousFormula, InputError
from sampler.parsing.ambiguity import MOST_READINGS, Refusal, Span
from sampler.parsing.source import CLOSING, OPENING, normalise

# Each try at a repair reads the whole text again.
_LONGEST_TO_REPAIR, _MOST_FIXES = 300, 4
_TIGHT_COMMA = re.compile(r"(?<=\d)(?:[,，、]|\{,\})(?=\d)")
_THOUSANDS = re.compile(r"(?<![\d.])([1-9]\d{0,2}),(?=\d{3}(?!\d))")
# Suggesting `, u = 1` would not help for a function u(x), a name p0, the d of dx, or a variable.
NO_PARAMETER = re.compile(r".\(x\)|.\d|d[a-zθ]\b|[xyXYfg]")


def _spellings(text: str, attempt: Callable[[str], str]) -> list[str]:
    try:
        return [attempt(text)]
    except AmbiguousFormula as question:
        return question.readings
    except InputError:
        return []


def explained(refusal: Refusal, text: str, attempt: Callable[[str], str]) -> InputError:
    """The error to show: a decimal comma is named as such, and a suggestion is one that works."""
    if refusal.code.startswith("formula.too_"):
        return refusal
    commas = [match.span() for match in _TIGHT_COMMA.finditer(text)]
    is_short = len(text) <= _LONGEST_TO_REPAIR

    def question(texts: Iterable[str], span: Span) -> InputError | None:
        readings = [*dict.fromkeys(one for other in texts for one in _spellings(other, attempt))]
        if len(readings) < 2:
            return None
        return AmbiguousFormula("formula.ask_comma", readings[:MOST_READINGS], span=span)

    if refusal.code == "formula.tight_comma" and (span := refusal.span):
        inside = [comma for comma in commas if is_short and span[0] <= comma[0] < span[1]]
        texts = (_with_points(text, one, ", ") for one in [[], *_choices(inside)])
        if asked := question(texts, span):
            return asked
    if not is_short:
        return refusal
    if refusal.code in _COMMA_SYMPTOMS:
        spans = {_with_points(text, chosen, None): chosen[0] for chosen in _choices(commas)}
        if working := [other for other in spans if _spellings(other, attempt)]:
            span = spans[working[0]]
            if len(working) > 1 and refusal.code == "formula.arguments":
                return Refusal("arguments_or_comma", refusal.span, None, **refusal.details)
            if len(working) > 1 and (asked := question(working, span)):
                return asked
            if len(working) == 1 and (whole := _THOUSANDS.sub(r"\1", text)) != text:
                both = [*_spellings(whole, attempt), *_spellings(working[0], attempt)]
                if len(both) == 2:
                    return AmbiguousFormula("formula.ask_comma", both, span=span)
            return InputError("formula.decimal_comma", span=span, suggestion=working[0])
    refusal.suggestion = _mended(refusal, text, attempt)
    return refusal


_COMMA_SYMPTOMS = {
    f"formula.{key}"
    for key in ("comma", "tight_comma", "list", "arguments", "no_variable", "condition", "syntax")
}


def _choices(commas: list[Span]) -> list[list[Span]]:
    """The likeliest sets of commas to be decimal points: each alone, all, and every other one."""
    sets = [[comma] for comma in commas[:MOST_READINGS]] + [commas, commas[::2], commas[1::2]]
    return [one for i, one in enumerate(sets) if one and one not in sets[:i]]


def _with_points(text: str, chosen: list[Span], separator: str | None) -> str:
    return _TIGHT_COMMA.sub(lambda m: "." if m.span() in chosen else separator or m[0], text)


def _mended(refusal: Refusal, text: str, attempt: Callable[[str], str]) -> str | None:
    """Follow each error's own fix, a few times over, until the text reads."""
    for _ in range(_MOST_FIXES):
        if (mended := next(_fixes(refusal, text), None)) is None:
            return None
        try:
            with suppress(AmbiguousFormula):
                attempt(text := mended)
            return text
        except Refusal as next_refusal:
            if refusal.code == "formula.unused" != next_refusal.code:
                return None  # the value that was dropped may be the one that is now missing
            refusal = next_refusal
    return None


def _fixes(refusal: Refusal, text: str) -> Iterator[str]:
    if refusal.span is None:
        return
    start, end = refusal.span
    if refusal.code in ("formula.syntax", "formula.unfinished") and refusal.fix is not None:
        # Of two different operators in a row, either may be the one that was meant.
        before, mark, after = text[:start].rstrip(), text[start:end], text[end:].lstrip()
        if not (before and after) or before.endswith(mark) or after.startswith((mark, *CLOSING)):
            yield text[:start] + text[end:]
    elif refusal.fix is not None:
        yield text[:start] + refusal.fix + text[end:]
    elif refusal.code == "formula.no_value":
        if not NO_PARAMETER.match(f"{refusal.details['name']}{text[end:]}"):
            yield f"{text.rstrip()}, {refusal.details['name']} = 1"
    elif refusal.code == "formula.unclosed":
        opener = normalise(text[start:end]).text
        yield text.rstrip() + dict(zip(OPENING, CLOSING, strict=True)).get(opener, opener)
