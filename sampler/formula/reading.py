"""Text to a formula: one reading is returned, several are asked about, and none is explained."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.errors import AmbiguousFormula, InputError
from sampler.formula.doubts import Refusal, explore
from sampler.formula.exact import tidy
from sampler.formula.expansion import Expansion, table_rows
from sampler.formula.latex import condition_latex, table_latex, to_latex
from sampler.formula.limits import MAX_DEPTH, MAX_LENGTH, Meter
from sampler.formula.meaning import Field, Meaning, read_statements
from sampler.formula.numeric import evaluate
from sampler.formula.printing import to_text
from sampler.formula.ranges import Range, reach, without_bounds
from sampler.formula.source import CLOSING, OPENING, normalise
from sampler.formula.statements import split_statements
from sampler.formula.tree import ZERO, Call, Compare, Mul, Node, X, call, is_constant
from sampler.formula.values import any_of, piecewise

T = TypeVar("T")
Finish = Callable[[Meaning], tuple[str, T]]

_MOST_READINGS = 8
_MOST_PASSES = 16
# Further readings and repairs each take another pass, so a long text gets fewer of them.
_CHARACTERS_FOR_PASSES = 12_000
_LONGEST_TO_REPAIR = 300
_TIGHT_COMMA = re.compile(r"(?<=\d)(?:[,，、]|\{,\})(?=\d)")
_THOUSANDS = re.compile(r"(?<![\d.])([1-9]\d{0,2}),(?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Formula:
    """A formula that has been read. Call it on an array for its values.

    `text` reads back as the same formula, and never raises a question. `ends` is the range that
    the text states or that its family has; `tree` is 0 outside it. `antilog` is f if the formula
    is ln f. `discrete` is set for a probability mass function.
    """

    text: str
    tree: Node = field(repr=False)
    antilog: Node = field(repr=False)
    latex: str = field(repr=False)
    ends: tuple[Node, Node] | None = field(repr=False)
    discrete: bool = field(repr=False)

    @property
    def support(self) -> tuple[float, float] | None:
        return self.ends and Range(*self.ends).floats

    def __call__(self, x: ArrayLike, y: ArrayLike = 0.0) -> Floats:
        return evaluate(self.tree, x, y)


def parse(text: str, variables: int = 1) -> Formula:
    """Read a formula in one variable, or with `variables=2` in x and y."""
    return read(text, "formula" if variables == 1 else "formula2d", partial(_formula, variables))


def _formula(variables: int, meaning: Meaning) -> tuple[str, Formula]:
    written, stated = _body_and_range(meaning, variables)
    expansion, meter = Expansion(), Meter(MAX_DEPTH)
    body = meter.check(expansion.expand(Meter().check(written)))
    if expansion.has_range and is_constant(written):
        is_table = isinstance(written, Call) and written.name == "table"
        if not is_table and is_constant(body):
            raise Refusal("no_variable")
    text, tree, antilog, shown_range = to_text(written), body, call("exp", body), ""
    if stated is not None:
        text += f", {to_text(stated)}"
        within = tidy(expansion.expand(stated))
        if not is_constant(within):
            tree, antilog = Mul((body, within)), Mul((antilog, within))
            shown_range = r",\quad " + condition_latex(within, meaning.variable)
    ends = reach(tree) if variables == 1 and (expansion.has_range or stated) else None
    if ends is not None and not ends.floats[0] <= ends.floats[1]:
        raise Refusal("empty_range")
    if isinstance(written, Call) and written.name == "table":
        latex = table_latex(table_rows(written.args))
    else:
        shown = without_bounds(body, ends) if ends and expansion.has_range else body
        latex = to_latex(shown, meaning.variable)
    latex += shown_range if written is meaning.pieces[0].value else ""
    pair = None if ends is None else (ends.lo, ends.hi)
    return text, Formula(text, tree, antilog, latex, pair, expansion.discrete)


def _body_and_range(meaning: Meaning, variables: int) -> tuple[Node, Node | None]:
    pieces = list(meaning.pieces)
    if len(pieces) > 1 and pieces[-1].condition is None and pieces[-1].value == ZERO:
        pieces.pop()
    if len(pieces) == 1:
        return pieces[0].value, pieces[0].condition
    body = Meter().check(piecewise(pieces, pieces[0].span))
    conditions = [piece.condition for piece in pieces if piece.condition]
    if len(conditions) < len(pieces) or variables > 1:
        return body, None
    nonzero = [piece.condition for piece in pieces if piece.condition and piece.value != ZERO]
    ends = reach(Expansion().expand(any_of(nonzero or conditions)))
    if not any(map(math.isfinite, ends.floats)):
        return body, None
    if all(isinstance(one, Compare) and one.relation == "==" for one in conditions):
        return body, Mul((ends.condition, call("integer", X)))
    return body, ends.condition


def read(text: str, field: Field, finish: Finish[T]) -> T:
    """What `finish` makes of the text's one reading; it also spells that reading without doubt."""
    if not isinstance(text, str):
        raise Refusal("not_text")
    if len(text) > MAX_LENGTH:
        raise Refusal("too_long", (MAX_LENGTH, len(text)), most=f"{MAX_LENGTH:,}")
    attempt = partial(read_once, field=field, finish=finish)
    try:
        return attempt(text)[1]
    except Refusal as refusal:
        raise _explained(refusal, text, lambda other: attempt(other)[0]) from None


def read_once(text: str, field: Field, finish: Finish[T]) -> tuple[str, T]:
    """Like `read`, without the search for a spelling to suggest."""
    statements = split_statements(normalise(text))
    passes = max(2, min(_MOST_PASSES, _CHARACTERS_FOR_PASSES // len(text)))
    outcome = explore(lambda choices: finish(read_statements(statements, field, choices)), passes)
    readings, doubt = dict(outcome.readings), outcome.doubt
    if doubt is None or (len(readings) == 1 and outcome.complete and doubt.key != "ask_start"):
        return outcome.readings[0]
    key = "ask_start_only" if len(readings) == 1 and doubt.key == "ask_start" else doubt.key
    raise AmbiguousFormula(f"formula.{key}", list(readings)[:_MOST_READINGS], span=doubt.span)


def _spellings(text: str, attempt: Callable[[str], str]) -> list[str]:
    try:
        return [attempt(text)]
    except AmbiguousFormula as question:
        return question.readings
    except InputError:
        return []


def _explained(refusal: Refusal, text: str, attempt: Callable[[str], str]) -> InputError:
    """The error to show: a decimal comma is named as such, and a suggestion is one that works."""
    if refusal.code.startswith("formula.too_"):
        return refusal
    commas = [match.span() for match in _TIGHT_COMMA.finditer(text)]
    if refusal.code == "formula.tight_comma" and refusal.span:
        start, end = refusal.span
        inside = [comma for comma in commas if start <= comma[0] < end]
        short = len(text) <= _LONGEST_TO_REPAIR
        texts = [_with_points(text, one, ", ") for one in [[], *_choices(inside) * short]]
        readings = dict.fromkeys(one for other in texts for one in _spellings(other, attempt))
        if len(readings) > 1:
            return AmbiguousFormula(
                "formula.ask_comma", [*readings][:_MOST_READINGS], span=(start, end)
            )
    if len(text) > _LONGEST_TO_REPAIR:
        return refusal
    if refusal.code in _COMMA_SYMPTOMS:
        spans = {_with_points(text, chosen, None): chosen[0] for chosen in _choices(commas)}
        working = [other for other in spans if _spellings(other, attempt)]
        if len(working) > 1 and refusal.code == "formula.arguments":
            return Refusal("arguments_or_comma", refusal.span, None, **refusal.details)
        if len(working) == 1 and (whole := _THOUSANDS.sub(r"\1", text)) != text:
            both = [*_spellings(whole, attempt), *_spellings(working[0], attempt)]
            if len(both) == 2:
                return AmbiguousFormula("formula.ask_comma", both, span=spans[working[0]])
        if working:
            return InputError(
                "formula.decimal_comma", span=spans[working[0]], suggestion=working[0]
            )
    refusal.suggestion = _mended(refusal, text, attempt)
    return refusal


_COMMA_SYMPTOMS = {
    f"formula.{key}"
    for key in ("comma", "tight_comma", "list", "arguments", "no_variable", "condition", "syntax")
}


def _choices(commas: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """The likeliest sets of commas to be decimal points: each alone, all, and every other one."""
    sets = [[comma] for comma in commas[:8]] + [commas, commas[::2], commas[1::2]]
    return [one for i, one in enumerate(sets) if one and one not in sets[:i]]


def _with_points(text: str, chosen: list[tuple[int, int]], separator: str | None) -> str:
    return _TIGHT_COMMA.sub(lambda m: "." if m.span() in chosen else separator or m[0], text)


def _mended(refusal: Refusal, text: str, attempt: Callable[[str], str]) -> str | None:
    """Follow each error's own fix, a few times over, until the text reads."""
    for _ in range(4):
        if (mended := next(_fixes(refusal, text), None)) is None:
            return None
        try:
            attempt(text := mended)
        except Refusal as next_refusal:
            refusal = next_refusal
        except AmbiguousFormula:
            return text
        else:
            return text
    return None


def _fixes(refusal: Refusal, text: str) -> Iterator[str]:
    if refusal.span is None:
        return
    start, end = refusal.span
    if refusal.fix is not None:
        yield text[:start] + refusal.fix + text[end:]
    elif refusal.code == "formula.no_value" and refusal.details["name"] not in ("f", "g"):
        if not text.startswith("(x)", end):  # u(x) is a function, which no value mends
            yield f"{text.rstrip()}, {refusal.details['name']} = 1"
    elif refusal.code == "formula.unclosed":
        opener = normalise(text[start:end]).text
        yield text.rstrip() + dict(zip(OPENING, CLOSING, strict=True)).get(opener, opener)
