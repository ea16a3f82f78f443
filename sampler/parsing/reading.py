"""Text to a formula: one reading is returned, several raise a question, and none an error."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.errors import AmbiguousFormula, InputError
from sampler.expr.constant_folding import tidy
from sampler.expr.evaluation import evaluate
from sampler.expr.ranges import Range, reach
from sampler.expr.tree import ZERO, Compare, Mul, Node, X, Y, call, is_call, is_constant, walk
from sampler.expr.whole_numbers import whole_form
from sampler.parsing.ambiguity import MOST_READINGS, Readings, Refusal, explore
from sampler.parsing.curves import Point, paired, plain_curve
from sampler.parsing.draw_calls import with_draws_named
from sampler.parsing.expansion import Expander
from sampler.parsing.limits import MAX_DEPTH, MAX_LENGTH, SizeMeter, check_limit
from sampler.parsing.masses import atom, check_mixtures
from sampler.parsing.repairs import explained
from sampler.parsing.resolve import Field, Resolved, read_statements
from sampler.parsing.source import normalise
from sampler.parsing.statements import Statements, split_statements
from sampler.parsing.tables import pasted_curve
from sampler.parsing.tokens import KEYWORDS
from sampler.parsing.typesetting import typeset
from sampler.parsing.unparse import unparse
from sampler.parsing.values import Branch, any_of, piecewise
from sampler.parsing.words import long_name, numbered_name

T = TypeVar("T")
Finish = Callable[[Resolved], tuple[str, T]]

_NAME_FAULTS = {
    f"formula.{key}" for key in ("unknown", "misspelt", "subscript", "no_value", "unused_variable")
}
_MOST_PASSES, _LONGEST_SHOWN = 16, 60
# Further readings and repairs each take another pass, so a long text gets fewer of them.
_CHARACTERS_FOR_PASSES = 12_000


@dataclass(frozen=True, repr=False)
class Formula:
    """A formula that has been read. Call it on an array for its values.

    `text` reads back as the same formula, and never raises a question. `ends` is the range that
    the text states or that its family has; `tree` is 0 outside it. `antilog` is f if the formula
    is ln f. `discrete` is set for a probability mass function.
    """

    text: str
    tree: Node
    antilog: Node
    latex: str
    ends: tuple[Node, Node] | None
    discrete: bool
    adds_mass: bool  # a mass function is added to something that is none
    corners: tuple[Point, ...] = ()  # if it is just one curve
    variable: str = field(default="x", compare=False)  # as it was typed
    # How many times the usual work its proofs may take. Only a traced function has more than 1.
    allowance: int = 1

    def __repr__(self) -> str:
        return f"Formula(text={abridged(self.text)!r})"

    @property
    def support(self) -> tuple[float, float] | None:
        return self.ends and Range(*self.ends).floats

    def check_kind(self, *, discrete: bool, log: bool = False) -> None:
        """Refuse to be a continuous target that would lose the probability of single points."""
        if discrete:
            return
        if self.adds_mass:
            raise Refusal("mass_in_density")
        if (place := atom(self.antilog if log else self.tree)) is not None:
            raise Refusal("atom", place=unparse(place)[:30])

    def __call__(self, x: ArrayLike, y: ArrayLike = 0.0) -> Floats:
        values, points = evaluate(self.tree, x, y), np.asarray(x, dtype=float)
        if (whole := points == np.floor(points)).any() and self._at_whole_numbers != self.tree:
            return np.where(whole, evaluate(self._at_whole_numbers, x, y), values)
        return values

    @cached_property
    def _at_whole_numbers(self) -> Node:
        """The same function, with conditions that floats decide exactly."""
        return self.tree if Y in walk(self.tree) else whole_form(self.tree).tree


def abridged(text: str) -> str:
    """Short enough for a repr."""
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 1]}…"


def parse(text: str, variables: int = 1) -> Formula:
    """Read a formula, as docs/formulas.md describes.

    text: the formula as typed, or as pasted from LaTeX, Desmos, R or Python; or two pasted
        columns of x and density.
    variables: 1 for a formula in any one letter, or 2 for one in x and y.

    Raises AmbiguousFormula if the text has several readings, and InputError if it has none.
    """
    finish = partial(_formula, variables)
    if variables > 1:
        return read(text, "formula2d", finish)
    try:
        return read(text, "formula", finish)
    except InputError:
        if not (isinstance(text, str) and (curve := pasted_curve(text))):
            raise
    return read(curve, "formula", finish)


def _formula(variables: int, resolved: Resolved) -> tuple[str, Formula]:
    written, stated = _body_and_range(resolved, variables)
    expansion, meter = Expander(), SizeMeter(MAX_DEPTH)
    body = meter.check(expansion.expand(SizeMeter().check(written)))
    adds_mass = check_mixtures(written, body)
    if expansion.has_range and is_constant(Mul((written, body))) and not is_call(written, "table"):
        raise Refusal("no_variable")
    text, tree, antilog, within = unparse(written), body, call("exp", body), None
    if stated is not None:
        text += f", {unparse(stated)}"
        within = tidy(expansion.expand(stated))
        if not is_constant(within):
            tree, antilog = Mul((body, within)), Mul((antilog, within))
    ends = reach(tree) if variables == 1 and (expansion.has_range or stated) else None
    if ends is not None and not ends.floats[0] <= ends.floats[1]:
        raise Refusal("empty_range")
    shown_range = within if written is resolved.pieces[0].value else None
    latex = typeset(resolved, written, body, ends if expansion.has_range else None, shown_range)
    pair = None if ends is None else (ends.lo, ends.hi)
    is_curve = is_call(written, "curve") and stated is None
    corners = tuple(paired(written.children[1:])) if is_curve else ()
    kind = expansion.discrete, adds_mass, corners
    return text, Formula(text, tree, antilog, latex, pair, *kind, resolved.variable)


def _body_and_range(resolved: Resolved, variables: int) -> tuple[Node, Node | None]:
    pieces = list(resolved.pieces)
    if len(pieces) > 1 and pieces[-1].condition is None and pieces[-1].value == ZERO:
        pieces.pop()
    if len(pieces) == 1:
        return pieces[0].value, pieces[0].condition
    body = SizeMeter().check(piecewise(pieces, pieces[0].span))
    conditions = [piece.condition for piece in pieces if piece.condition]
    if len(conditions) < len(pieces) or variables > 1:
        return body, None
    nonzero = [piece.condition for piece in pieces if piece.condition and piece.value != ZERO]
    ends = reach(Expander().expand(any_of(nonzero or conditions)))
    if not any(map(math.isfinite, ends.floats)):
        return body, None
    if all(isinstance(one, Compare) and one.relation == "==" for one in conditions):
        return body, Mul((ends.condition, call("integer", X)))
    return body, ends.condition


def read(text: str, field: Field, finish: Finish[T]) -> T:
    """What `finish` makes of the text's one reading; it also spells that reading without doubt."""
    if not isinstance(text, str):
        raise Refusal("not_text")
    check_limit("too_long", len(text), (MAX_LENGTH, len(text)))
    attempt = partial(_read_once, field=field, finish=finish)
    try:
        return attempt(text)[1]
    except Refusal as refusal:
        raise explained(refusal, text, lambda other: attempt(other)[0]) from None


def _read_once(text: str, field: Field, finish: Finish[T]) -> tuple[str, T]:
    """Like `read`, without the search for a spelling to suggest."""
    if field == "formula" and (curve := plain_curve(text)):
        return finish(Resolved((Branch(curve, None, (0, len(text))),), "x", {}))
    source = normalise(text)
    statements = split_statements(with_draws_named(source) if field == "proposal" else source)
    passes = max(2, min(_MOST_PASSES, _CHARACTERS_FOR_PASSES // len(text)))

    def readings_of(statements: Statements) -> Readings[tuple[str, T]]:
        return explore(lambda choices: finish(read_statements(statements, field, choices)), passes)

    is_open = field == "formula" and statements.variable is None
    outcome = _with_variable_found(statements, readings_of) if is_open else readings_of(statements)
    readings, ambiguity = dict(outcome.readings), outcome.ambiguity
    is_settled = len(readings) == 1 and outcome.complete
    if ambiguity is None or (is_settled and ambiguity.key != "ask_start"):
        return outcome.readings[0]
    key = "ask_start_only" if len(readings) == 1 and ambiguity.key == "ask_start" else ambiguity.key
    raise AmbiguousFormula(f"formula.{key}", list(readings)[:MOST_READINGS], span=ambiguity.span)


def recognised(text: str, finish: Finish[T]) -> T | None:
    """What `finish` makes of a formula; None if the text is refused, or raises a question."""
    with suppress(InputError):
        return _read_once(text, "formula", finish)[1] if len(text) <= MAX_LENGTH else None
    return None


def _with_variable_found(statements: Statements, explored: Callable[[Statements], T]) -> T:
    """The variable is a letter, or else the one longer name with which the text reads."""
    text = ";".join(piece.text for piece in statements.pieces)
    taken = {*KEYWORDS, *statements.loops, *(name for name, _ in statements.definitions)}
    if name := numbered_name(text, taken):
        with suppress(Refusal):
            return explored(replace(statements, variable=name, is_guess=True))
    try:
        return explored(statements)
    except Refusal as refusal:
        if refusal.code not in _NAME_FAULTS or not (name := long_name(text, taken)):
            raise
        try:
            return explored(replace(statements, variable=name, is_guess=True))
        except Refusal as second:
            raise (refusal if second.code in _NAME_FAULTS else second) from None
