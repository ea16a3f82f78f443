"""A class's marks as a file for a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from string import ascii_lowercase

from rejection_lab.lessons.practice.attempts import score
from rejection_lab.lessons.practice.classwork import Row
from rejection_lab.lessons.practice.wording import plain_answer
from rejection_lab.model.i18n import Translator

# Without this mark, Excel reads the file in the system's own encoding.
_UTF_8_MARK = "\ufeff"
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
# Some spreadsheets start a new cell at a semicolon, even within quotes.
_AFTER_SEMICOLON = re.compile(r"(?<=;)(?=[\s\"]*[-=+@＝＋－＠])")


def class_csv(rows: list[Row], t: Translator) -> str:
    """One row a student. Questions are counted from the start of each student's own set."""
    table = [dict(_cells(row, t)) for row in rows]
    headings = {place: heading for cells in table for place, (heading, _) in cells.items()}
    places = sorted(headings)
    writer = csv.writer(file := StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(headings[place] for place in places)
    writer.writerows([cells.get(place, ("", ""))[1] for place in places] for cells in table)
    return _UTF_8_MARK + file.getvalue()


def as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading `=A1` as a formula, or `007` as 7."""
    line = _AFTER_SEMICOLON.sub("'", " ".join(text.split()))
    return line if not line or line[0].isalpha() else f"'{line}"


def _cells(row: Row, t: Translator) -> Iterator[tuple[tuple[int, int], tuple[str, str | int]]]:
    """Each cell's place among the columns, with its heading and its content."""
    work, totals, words = row.work, score(row.results), t.section("practice.column")
    facts: dict[str, str | int] = {
        "name": as_text(work.name),
        "topic": work.start.topic,
        "set": work.start.seed,
        "start": work.start.number,
        "total": totals.total,
        "at_once": totals.at_once,
        "in_the_end": totals.in_the_end,
        "opened": totals.opened,
    }
    for index, (name, value) in enumerate(facts.items()):
        yield (0, index), (words[name], value)
    for number, result in enumerate(row.results, 1):
        attempt = result.attempt
        cells = {
            words["state"]: t(f"practice.state.{result.state}"),
            words["solution"]: t(f"practice.opened.{attempt.solution or 'never'}"),
        }
        for index, question in enumerate(result.questions):
            for when, texts in (("first", attempt.first), ("last", attempt.last)):
                text = plain_answer(question, texts[index], t)
                heading = f"({ascii_lowercase[index]}) {words[when]}"
                cells[heading] = text if _DECIMAL.fullmatch(text) else as_text(text)
        for index, (heading, text) in enumerate(cells.items()):
            yield (number, index), (f"{words['short_question']}{number} {heading}", text)
