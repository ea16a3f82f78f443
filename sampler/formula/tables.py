"""Weights as they are typed or pasted from a spreadsheet, to and from `table(1: 0.2, 2: 0.8)`."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sampler.errors import InputError
from sampler.formula.doubts import Refusal
from sampler.formula.exact import exact, read_decimal, tidy
from sampler.formula.expansion import table_rows
from sampler.formula.limits import MAX_LENGTH, MAX_VALUES
from sampler.formula.meaning import Meaning
from sampler.formula.printing import to_text
from sampler.formula.reading import read_once
from sampler.formula.source import plain_text
from sampler.formula.tree import Call, Neg, Node, as_node

_PLAIN_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"([-+]?) ?({_PLAIN_NUMBER})(?: ?/ ?({_PLAIN_NUMBER}))? ?(%?)", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_HAS_COMMA = re.compile(r"[-+]?[\d.' ]*\d,\d[\d,.eE+-]* ?%?")
_TOTAL = re.compile(r"(?i)(?:grand )?(?:total|sum)s?:?|合計|総計|計|Σ")


@dataclass(frozen=True)
class _Cell:
    text: str
    line: int


def read_table(pasted: str) -> str:
    """The formula for a column or row of weights (for 1, 2, ...), or of values and weights."""
    if len(pasted) > 2 * MAX_LENGTH:
        raise Refusal("too_long", most=f"{2 * MAX_LENGTH:,}")
    rows = _body(list(_rows(plain_text(pasted))))
    if len(rows) <= 2 < len(rows[0]) or (len(rows) == 1 and not _is_pair(pasted)):
        if len(rows[0]) != len(rows[-1]):
            raise Refusal("table_shape", line=rows[-1][0].line)
        rows = [list(column) for column in zip(*rows, strict=True)]
    if len(rows) > MAX_VALUES:
        raise Refusal("too_many_values", most=f"{MAX_VALUES:,}")
    for row in rows:
        if len(row) != len(rows[0]) or len(row) > 2:
            raise Refusal("table_shape", line=row[0].line)
    columns = [_numbers(column) for column in zip(*rows, strict=True)]
    values = columns[0] if len(columns) == 2 else map(as_node, range(1, len(rows) + 1))
    entries = tuple(part for pair in zip(values, columns[-1], strict=True) for part in pair)
    table_rows(entries)
    text = to_text(Call("table", entries))
    if len(text) > MAX_LENGTH:
        raise Refusal("too_long", most=f"{MAX_LENGTH:,}")
    return text


def _is_pair(pasted: str) -> bool:
    """One line of two cells is a value and its weight if it is laid out as `as_table` does."""
    return re.fullmatch(r"\s*-?\d+(?:\t|: ?)\S+\s*", pasted) is not None


def _rows(text: str) -> Iterator[list[_Cell]]:
    lines = text.splitlines()
    numeric = [line for line in lines if re.match(r"[\W_]*\d", line)] or lines
    if len(numeric) == 1 and ":" in numeric[0] and re.search(r"\d ?: ?[\d.]", numeric[0]):
        lines = numeric = re.split(r"[;,] |;|,(?=-?\d+ ?:)", numeric[0].strip("{} "))
    delimiter = _delimiter("\n".join(numeric))
    for number, line in enumerate(lines, 1):
        if delimiter == " ":
            line = re.sub(r" (?=[%/])|(?<=/) ", "", line)
        line = re.sub(r"^ ?(?:c\(|[\[(])|[\])] ?$", "", line)
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            raise Refusal("table_shape", line=number) from None
        yield [_Cell(cell.strip(), number) for cell in cells]


def _delimiter(text: str) -> str:
    """A comma parts cells only where nothing else does, and it is no decimal comma."""
    unquoted = re.sub(r'"[^"\n]*"', "0", text)
    lines = [line.strip() for line in unquoted.splitlines()]
    for mark in "\t;|:":
        if mark in unquoted:
            return mark
    if "," not in unquoted or all(re.fullmatch(r"-?\d+ +\d+(?:,\d+)? ?%?", one) for one in lines):
        return " "
    if all(re.fullmatch(r"\d+(?:,\d+)? ?%?", line) for line in lines):
        # `0,25` on each line is a decimal if the part before the comma cannot be a table's values.
        wholes = [line.partition(",")[0] for line in lines]
        if len(set(wholes)) < len(wholes) or any(re.search(r",0\d", line) for line in lines):
            return "\t"
    if len(lines) == 1 and re.fullmatch(r"\d+,\d+(?: +\d+,\d+)+", lines[0]):
        return " "
    if len(lines) == 1 and re.search(r"\d, ", lines[0]) and re.search(r"\b0,\d", lines[0]):
        raise Refusal("table_comma", line=1, found=re.findall(r"\b0,\d+", lines[0])[0][:20])
    return ","


def _looks_numeric(cell: _Cell) -> bool:
    return any(pattern.fullmatch(cell.text) for pattern in (_NUMBER, _GROUPED, _HAS_COMMA))


def _body(rows: list[list[_Cell]]) -> list[list[_Cell]]:
    """The cells that hold numbers: without titles, headings, totals, and empty rows or columns."""
    rows = [row for row in rows if any(cell.text for cell in row)]
    rows = [row for row in rows if not _TOTAL.fullmatch(next(c.text for c in row if c.text))]
    while rows and not _holds_data(rows[0]):
        rows.pop(0)
    if not rows:
        raise Refusal("table_empty")
    width = max(map(len, rows))
    padded = [row + [_Cell("", row[0].line)] * (width - len(row)) for row in rows]
    columns = [column for column in zip(*padded, strict=True) if any(c.text for c in column)]
    if len(rows) <= 2 and len(columns) > 2 and _TOTAL.fullmatch(columns[-1][0].text):
        columns.pop()
    while len(columns) > 1 and not any(map(_looks_numeric, columns[0])):
        columns.pop(0)
    return [list(row) for row in zip(*columns, strict=True)]


def _holds_data(row: list[_Cell]) -> bool:
    """A title such as `Table 1` or `Dice 2024` has a number in it, but words as well."""
    filled = [cell for cell in row if cell.text]
    numbers = sum(map(_looks_numeric, filled))
    starts_with_digit = re.match(r"[-+.]?\d\S*$", filled[0].text) and len(filled) <= 2
    return bool(starts_with_digit) or 2 * numbers >= len(filled) > 0


def _numbers(column: tuple[_Cell, ...]) -> list[Node]:
    """A column's numbers. Its cells together tell a decimal comma from a thousands comma."""
    texts = [cell.text.rstrip("% ") for cell in column]
    commas = [text for text in texts if "," in text]
    is_decimal = any(
        not _GROUPED.fullmatch(text) or text.rfind(",") > max(text.rfind("."), text.rfind(" ")) > 0
        for text in commas
    )
    has_points = any("." in text for text in texts)
    is_thousands = has_points or any(text.count(",") > 1 for text in commas)
    if commas and not (is_decimal or is_thousands) and len(commas) < len(texts):
        cell = column[texts.index(commas[0])]
        raise Refusal("table_comma", line=cell.line, found=cell.text[:20])
    return [_number(cell, is_decimal) for cell in column]


def _number(cell: _Cell, has_decimal_comma: bool) -> Node:
    text = cell.text
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != ".,"[has_decimal_comma]:
        text = text.replace(grouped[1], "")
    if not (match := _NUMBER.fullmatch(text.replace(",", ".") if has_decimal_comma else text)):
        key = "table_cell" if text else "table_shape"
        raise Refusal(key, line=cell.line, found=cell.text[:20])
    sign, top, bottom, percent = match.groups()
    node = read_decimal(top) / read_decimal(bottom) if bottom else read_decimal(top)
    node = tidy(node / 100) if percent else node
    return Neg(node) if sign == "-" and exact(node) != 0 else node


def _table(meaning: Meaning) -> tuple[str, str]:
    match meaning.pieces:
        case [only] if isinstance(only.value, Call) and only.value.name == "table":
            if only.condition is None:
                rows = table_rows(only.value.args)
                return "", "\n".join(f"{value}\t{to_text(weight)}" for value, weight in rows)
    raise Refusal("table_empty")


def as_table(text: str) -> str | None:
    """The rows of a `table(...)` formula, parted by tabs; None for any other text."""
    try:
        is_table = len(text) <= MAX_LENGTH and "table" in plain_text(text).lower()
        return read_once(text, "formula", _table)[1] if is_table else None
    except InputError:
        return None
