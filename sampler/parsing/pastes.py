"""The two formulas that are only data, `table(...)` and `curve(...)`: from pastes, and back."""

from collections.abc import Iterable

from sampler.expr.constant_folding import value_of
from sampler.expr.tree import Call
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.curves import Point, curve_points
from sampler.parsing.expansion import table_rows
from sampler.parsing.limits import MAX_LENGTH
from sampler.parsing.reading import recognised
from sampler.parsing.resolve import Resolved
from sampler.parsing.source import plain_text
from sampler.parsing.tables import pasted_formula
from sampler.parsing.unparse import unparse
from sampler.parsing.values import Branch


def read_table(pasted: str) -> str:
    """The formula for a column or row of weights (for 1, 2, ...), or of values and weights.

    It is a curve if the values are not whole numbers, or if a heading says density.
    """
    return _typed_curve(pasted) or pasted_formula(as_table(pasted) or pasted)


def read_curve(pasted: str) -> str:
    """The formula for two columns or rows, of x and of the density there."""
    return _typed_curve(pasted) or pasted_formula(as_table(pasted) or pasted, as_curve=True)


def _mentions(text: str, name: str) -> bool:
    return name in plain_text(text[:MAX_LENGTH]).lower()


def _table(resolved: Resolved) -> tuple[str, str]:
    match resolved.pieces:
        case [Branch(Call("table", entries), None)]:
            rows = table_rows(entries)
            return "", "\n".join(f"{value}\t{unparse(weight)}" for value, weight in rows)
    raise Refusal("table_empty")


def as_table(text: str) -> str | None:
    """The rows of a `table(...)` formula, parted by tabs; None for any other text."""
    return recognised(text, _table) if _mentions(text, "table(") else None


def _curve(resolved: Resolved) -> tuple[str, list[Point]]:
    match resolved.pieces:
        case [Branch(Call("curve", (_, *entries)), None)]:
            return "", curve_points(entries)
    raise Refusal("curve_short")


def as_curve(text: str) -> list[tuple[float, float]] | None:
    """The points, if the formula is just one `curve(...)`; None for any other text."""
    points = recognised(text, _curve) if _mentions(text, "curve") else None
    return [(value_of(x), value_of(y)) for x, y in points] if points else None


def _typed_curve(text: str) -> str | None:
    return text.strip() if as_curve(text) else None


def curve_text(points: Iterable[tuple[float, float]]) -> str:
    """The formula that `as_curve` reads as exactly these points. Round them to keep it short."""
    return f"curve({', '.join(f'{_shortest(x)}: {_shortest(y)}' for x, y in points)})"


def _shortest(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")
