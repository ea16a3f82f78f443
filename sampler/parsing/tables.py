"""Numbers as they are typed or pasted from a spreadsheet, to `table(...)` or `curve(...)`."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from sampler.expr.constant_folding import integer, tidy, value_of
from sampler.expr.tree import ZERO, Call, Neg, Node, X, as_node
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.curves import curve_points
from sampler.parsing.expansion import table_rows
from sampler.parsing.limits import MAX_LENGTH, MAX_VALUES, check_limit
from sampler.parsing.source import plain_text
from sampler.parsing.unparse import unparse
from sampler.parsing.values import read_decimal

_PLAIN_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"([-+]?) ?({_PLAIN_NUMBER})(?: ?/ ?({_PLAIN_NUMBER}))? ?(%?)", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
# Meant as data, even if it turns out to be no number: it must not pass for a heading.
_DATA = re.compile(
    r"(?i)[-+$€£(]* ?\.?\d(?:[\d ./%]*|\S*(?: ?%)?)|#[A-Z/0]+[!?]?|n/?a|nan|-?inf|-|.{1,10}\d\.\d+"
)
# A number with a slip in it, such as the letter O for 0: unlike `p1`, it makes a poor heading.
_SLIPPED = re.compile(
    r"[OolI?]|(?=.*\d)(?:[\W\d_OolI]+|[^\W\d]?[\W\d]*[.,]\d[\W\d]*)|[OolI][.,/][OolI]+"
)
_TOTAL = re.compile(r"(?i)(?:grand )?(?:total|sum)s?:?|合計|総計|計|Σ")
_WEIGHT_HEADING = re.compile(r"(?i)weight|prob|freq|count|p$|w$|[pf]\(|重み|確率|度数")
_DENSITY_HEADING = re.compile(r"(?i)\bdens(?:it|id|\b)|dichte|密度")
_CELL = r'"?[-+]?[\d.][\d.eE+/%-]{0,40}"?'
_ROW = re.compile(rf"[| ]{{0,2}}{_CELL}(?:[\t,;| ]{{1,40}}{_CELL}){{1,5}}[\t,;| ]{{0,9}}")
_MOST_CELLS = 10 * MAX_VALUES


@dataclass(frozen=True)
class _Cell:
    text: str
    line: int
    column: int = 0

    @property
    def is_data(self) -> bool:
        return _DATA.fullmatch(self.text) is not None


Rows = list[list[_Cell]]


def pasted_formula(pasted: str, as_curve: bool = False) -> str:
    """A table of the weights; or a curve, if x is not whole or a heading says density."""
    lines = _lines(pasted)
    if as_curve:
        lines = _unflattened(lines)
    delimiter = _delimiter(lines)
    rows = _cells(lines, delimiter)
    is_density = _says_density(rows)
    columns = _columns(rows, delimiter, as_curve or is_density)
    _check_slips(rows, columns[-1])
    if len(columns) == 1:
        if as_curve:
            raise Refusal("curve_columns")
        _check_gaps(columns[0], rows, lines)
    check_limit("too_many_values", len(columns[0]))
    *values, weights = (_numbers(column, delimiter) for column in columns)
    keys = values[0] if values else list(map(as_node, range(1, len(weights) + 1)))
    pairs = list(zip(keys, weights, strict=True))
    if values and (as_curve or is_density or _is_axis(keys)):
        _check_commas(columns[0], delimiter)
        entries = tuple(chain.from_iterable(sorted(pairs, key=lambda pair: value_of(pair[0]))))
        curve_points(entries)
        formula = unparse(Call("curve", (X, *entries)))
    else:
        table_rows(entries := tuple(chain.from_iterable(pairs)))
        formula = unparse(Call("table", entries))
    check_limit("too_long", len(formula))
    return formula


def pasted_curve(text: str) -> str | None:
    """The curve for a text that is no formula, if it is plainly columns of x and density."""
    if len(text) > 2 * MAX_LENGTH:
        return None
    lines = _unflattened(plain_text(text).splitlines())
    # Under such a heading, the numbers may have a column of notes beside them.
    is_row = _ROW.match if _DENSITY_HEADING.search(text[:200]) else _ROW.fullmatch
    data = [line for line in lines if is_row(line.strip())]
    if len(data) < 2 or 2 * len(data) < sum(bool(line.strip()) for line in lines):
        return None
    formula = pasted_formula("\n".join(lines))
    return formula if formula.startswith("curve") else None


def _lines(pasted: str) -> list[str]:
    if len(pasted) > 2 * MAX_LENGTH:
        raise Refusal("too_long", most=f"{2 * MAX_LENGTH:,}")
    text = plain_text(pasted)
    if len(text.strip().splitlines()) == 1 and re.search(r"\d ?: ?[\d.]", text):
        return re.split(r"[;,] |;|,(?=-?\d+ ?:)", text.strip("{} \r\n"))
    return text.splitlines()


def _unflattened(lines: list[str]) -> list[str]:
    """A box of one line turns each line break of a paste into a space."""
    if len(filled := [line for line in lines if line.strip()]) != 1:
        return lines
    words = re.sub(r"(?<=[,;]) ", "", filled[0].strip()).split(" ")
    words = [word for word in words if word]
    start = next((i for i, word in enumerate(words) if re.match(r'"?[-+]?\.?\d', word)), 0)
    heading, rows = " ".join(words[:start]), words[start:]
    if len(rows) > 2 and all(map(_ROW.fullmatch, rows)):
        return [heading, *rows]
    if _DENSITY_HEADING.search(heading) and len(rows) % 2 == 0:
        return [heading, *map(" ".join, zip(rows[::2], rows[1::2], strict=True))]
    return lines


def _is_axis(keys: Sequence[Node]) -> bool:
    """Whether they are in order and not all whole. Two by two numbers may lie either way round."""
    falls = {value_of(after) < value_of(before) for before, after in pairwise(keys)}
    return len(keys) > 2 and len(falls) == 1 and any(integer(tidy(key)) is None for key in keys)


def _check_commas(axis: Sequence[_Cell], delimiter: str) -> None:
    """Weights keep their proportions whichever `1,250` means, but x would move."""
    cells = [cell for cell in axis if "," in cell.text]
    if cells and delimiter != ";" and not any(_decimal_mark(cell.text) for cell in cells):
        raise Refusal("table_comma", line=cells[0].line, found=cells[0].text[:20])


def _says_density(rows: Rows) -> bool:
    return any(_DENSITY_HEADING.search(cell.text) for row in rows for cell in row)


def _check_slips(rows: Rows, weights: Sequence[_Cell]) -> None:
    """Ask about a cell that was passed over as a heading, label or note, but is nearly a number."""
    first, last = weights[0], weights[-1]
    for row in rows:
        filled = [cell for cell in row if cell.text]
        for cell in filled:
            if cell.is_data or not _SLIPPED.fullmatch(cell.text[:40]) or cell in weights:
                continue
            in_row = cell.line == first.line == last.line
            in_column = cell.column == first.column and (len(filled) == 1 or len(cell.text) > 1)
            if in_row or in_column or re.search(r"[.,]\d", cell.text):
                raise Refusal("table_slip", line=cell.line, found=cell.text[:20])


def _check_gaps(weights: Sequence[_Cell], rows: Rows, lines: list[str]) -> None:
    """Without values, a weight's place is its value: an empty cell would move all that follow."""
    is_row = weights[0].line == weights[-1].line
    if not is_row and any(cell.column and lines[cell.line - 1][0].strip() for cell in weights):
        return  # each weight has a label
    places = [cell.column if is_row else cell.line for cell in weights]
    for number in range(weights[0].line, weights[-1].line):
        if set(line := lines[number - 1].strip()) == {"-"} and number not in places:
            raise Refusal("table_cell", line=number, found=line[:20])
    if all(after - before == 2 for before, after in pairwise(places)):
        return  # double-spaced
    # Under a heading such as `weight`, unlike under a title, a blank is the first weight's cell.
    for heading in [cell for row in rows for cell in row if _WEIGHT_HEADING.match(cell.text)][-1:]:
        if heading.line == weights[0].line if is_row else heading.column == weights[0].column:
            places.insert(0, heading.column if is_row else heading.line)
    for before, after in pairwise(places):
        for place in range(before + 1, after):
            if is_row or not lines[place - 1].strip(' \t",;|'):
                raise Refusal("table_gap", line=weights[0].line if is_row else place)


def _delimiter(lines: list[str]) -> str:
    """A comma parts cells only where nothing else does, and where it is no decimal comma."""
    unquoted = [re.sub(r'"[^"]*"', "0", line) for line in lines]
    ends_in_number = [line for line in unquoted if re.search(r"[\d%][\s\])|;,]*$", line[-40:])]
    data = [line for line in unquoted if re.match(r"\W*\d", line)] or ends_in_number
    for mark in "\t;|:":
        if 2 * sum(mark in line for line in data) > len(data):
            return mark
    data = [line.strip() for line in data]
    pair = r"-?\d+(?:,\d+(?! \d{3}$))? +\d+(?:,\d+)? ?%?"
    spaced = r"\d+,\d+(?: +\d+(?:,\d+)?)+" if len(data) == 1 else pair
    if not any("," in line for line in data) or all(re.fullmatch(spaced, line) for line in data):
        return " "
    if len(data) == 1 and ", " in data[0] and (decimal := re.search(r"\b0,\d+", data[0])):
        raise Refusal("table_comma", line=1, found=decimal[0][:20])
    has_headings = any(re.fullmatch(r"[^\d,]+,[^\d,]+", line) for line in lines[:10])
    may_be_decimals = all(re.fullmatch(r"\d{1,9}(,\d+)? ?%?", line) for line in data)
    if len(data) == 1 or has_headings or not may_be_decimals:
        return ","
    # Each line is like `0,25`: a decimal, or a value and its weight.
    wholes = [int(re.split("[, %]", line)[0]) for line in data]
    if len(set(wholes)) < len(wholes) or not all(re.search(r",(?!0\d)", line) for line in data):
        return "\t"
    if wholes == list(range(wholes[0], wholes[-1] + 1)) and wholes[-1] > 1:
        return ","
    number = next(i for i, line in enumerate(unquoted, 1) if line.strip() == data[0])
    raise Refusal("table_comma", line=number, found=data[0][:20])


def _cells(lines: list[str], delimiter: str) -> Rows:
    """The rows that hold anything but a total."""
    rows: Rows = []
    for number, line in enumerate(lines, 1):
        if delimiter == " ":
            line = re.sub(r" (?=[%/])|(?<=/) ", "", " ".join(line.split()))
        line = re.sub(r"^(?:c\(|[\[(])(.*)[\])]$", r"\1", line)
        try:
            texts = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        except csv.Error:
            raise Refusal("table_shape", line=number) from None
        cells = [_Cell(text.strip().lstrip("'"), number, i) for i, text in enumerate(texts)]
        first = next((cell.text for cell in cells if cell.text), "")
        is_layout = first != "-" and (not first.strip(":-`") or first.startswith("```"))
        if not (is_layout or _TOTAL.fullmatch(first)):
            rows.append(cells)
    return rows


def _columns(rows: Rows, delimiter: str, is_curve: bool) -> Sequence[Sequence[_Cell]]:
    """The weights, after their values if there are any: without titles, headings or labels."""
    start = _first_data_row(rows, has_spaces=delimiter == " ")
    headings = [cell.text for row in rows[:start][-1:] for cell in row]
    rows, width = rows[start:], max(map(len, rows[start:]))
    if len(rows) * width > _MOST_CELLS:
        raise Refusal("too_many_values", most=f"{MAX_VALUES:,}")
    padded = [row + [_Cell("", row[0].line)] * (width - len(row)) for row in rows]
    columns = [column for column in zip(*padded, strict=True) if any(c.text for c in column)]
    if len(rows) <= 2 < len(columns) and _TOTAL.fullmatch(columns[-1][0].text):
        columns.pop()
    has_labels = not any(cell.is_data for cell in columns[0])
    filled = len(columns)
    columns = [column for column in columns if any(cell.is_data for cell in column)]
    if len(rows) > 1 and delimiter != " " and filled == 1 < sum(map(bool, headings)):
        raise Refusal("table_shape", line=rows[0][0].line)
    # R and pandas number the rows. Beside whole values, the numbers could be the values.
    is_numbered = len(rows) > 2 and len(columns) == 3 and _numbers_rows(columns[0])
    if is_numbered and (is_curve or not all(map(_is_whole, columns[1]))):
        columns, headings = columns[1:], headings[-2:]
    if len(rows) == 1:
        is_across = len(columns) != 2 or not (delimiter in "\t:" and _is_whole(columns[0][0]))
    else:
        is_turned = has_labels or not (is_curve or _is_whole(columns[0][1]))
        is_across = len(rows) == 2 and (len(columns) > 2 or (len(columns) == 2 and is_turned))
    if is_across:
        return list(zip(*columns, strict=True))
    if len(columns) > 2:
        raise Refusal("table_shape", line=next(cell.line for cell in columns[-1] if cell.text))
    names_weight = [
        bool(_WEIGHT_HEADING.match(heading) or _DENSITY_HEADING.search(heading))
        for heading in headings
        if heading
    ]
    names_x = [heading.lower() == "x" for heading in headings if heading]
    return columns[::-1] if [True, False] in (names_weight, names_x[::-1]) else columns


def _numbers_rows(column: Sequence[_Cell]) -> bool:
    first = int(column[0].text == "1")
    return all(cell.text == str(number) for number, cell in enumerate(column, first))


def _is_whole(cell: _Cell) -> bool:
    return re.fullmatch(r"[-+]?\d+(?:[.,]0+)?", cell.text) is not None


def _first_data_row(rows: Rows, has_spaces: bool) -> int:
    """Titles and headings come before it. Split at spaces, `Table 1` looks much like data."""
    filled = [[cell for cell in row if cell.text] for row in rows]
    for i, row in enumerate(filled):
        numbers = sum(cell.is_data for cell in row)
        if has_spaces and filled[-1][0].is_data:
            is_like_last = len(row) == 2 and not _is_whole(row[1])
        else:
            is_like_last = len(row) == len(filled[-1])
        is_mostly_numbers = len(row) - numbers <= 1 and (row[0].is_data or numbers > 1)
        if numbers and (is_like_last or is_mostly_numbers):
            return i
    raise Refusal("table_empty")


def _numbers(column: Sequence[_Cell], delimiter: str) -> list[Node]:
    """A column's numbers. Its cells together show which mark is the decimal one."""
    texts = [cell.text.rstrip("% ") for cell in column]
    marked = [text for text in texts if "," in text or "." in text]
    told = {mark for text in marked if (mark := _decimal_mark(text))}
    has_commas = any("," in text for text in marked)
    # 1,200 beside 800 is either; but if all have the mark, the proportions are the same both ways.
    is_mixed = 0 < len(marked) < len(texts) and (has_commas or delimiter == ";")
    if len(told) > 1 or (is_mixed and not told):
        cell = next(cell for cell in column if ("," if has_commas else ".") in cell.text)
        raise Refusal("table_comma", line=cell.line, found=cell.text[:20])
    is_comma = told == {","} or (not told and has_commas and delimiter == ";")
    return [_number(cell, "," if is_comma else ".") for cell in column]


def _decimal_mark(text: str) -> str | None:
    """The decimal mark that a number gives away, which `1,200` does not."""
    marks = re.findall("[.,]", text)
    if not (grouped := _GROUPED.fullmatch(text)) or grouped[1] != marks[-1]:
        return str(marks[-1])
    return None if len(marks) == 1 else {",": ".", ".": ","}[marks[0]]


def _number(cell: _Cell, decimal_mark: str) -> Node:
    text = cell.text
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != decimal_mark:
        text = text.replace(grouped[1], "")
    if not (match := _NUMBER.fullmatch(text.replace(decimal_mark, "."))):
        raise Refusal("table_cell" if text else "table_shape", line=cell.line, found=cell.text[:20])
    sign, top, bottom, percent = match.groups()
    node = read_decimal(top) / read_decimal(bottom) if bottom else read_decimal(top)
    node = tidy(node / 100) if percent else node
    return Neg(node) if sign == "-" and node != ZERO else node
