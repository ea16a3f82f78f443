"""A class's hand-in links, as a lecturer pastes them: found, marked and summed up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from rejection_lab.lessons.practice.attempts import Judged
from rejection_lab.lessons.practice.hand_in import Work, name_in, pack, unpack
from rejection_lab.lessons.practice.place import Place
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import PageError

MOST_CHARACTERS, MOST_LINKS, MOST_ANSWERED = 1_500_000, 1000, 25_000
# A mail filter that wraps a link in one of its own writes = as %3D.
_KEY = re.compile(r"(?:[?&;]|%(?:25)?(?:3F|26))work(?:=(?:3D)?|%(?:25)?3D)(\w*)", re.IGNORECASE)
_OTHER_LINK = re.compile(r"://|practice\?")
# What follows when a mail program has broken a link at the end of a line.
_CARRIED_ON = re.compile(r"[>\s]*([a-zA-Z2-7]+)")
_MOST_BREAKS = 200


@dataclass(frozen=True)
class Row:
    line: int
    work: Work
    results: list[Judged]


@dataclass(frozen=True)
class Problem:
    """`text` is the start of the line, or a student's name, and `earlier` is another line."""

    cause: str
    line: int
    text: str
    earlier: int = 0


@dataclass(frozen=True)
class Marked:
    rows: list[Row]
    problems: list[Problem]


@dataclass(frozen=True)
class Missed:
    place: Place
    missed: int
    asked: int


@shared
def mark_class(text: str) -> Marked:
    """Any text with links in it will do: a list, a column, a whole export or some mails."""
    if len(text) > MOST_CHARACTERS or len(_KEY.findall(text)) > MOST_LINKS:
        raise PageError("answer.too_many_links", most=f"{MOST_LINKS:,}")
    lines: dict[Work, int] = {}
    names: dict[tuple[str, Place], int] = {}
    problems = []
    for line, found in _read(text.splitlines()):
        if isinstance(found, Problem):
            problems.append(found)
        elif found in lines:
            problems.append(Problem("repeated", line, found.name, lines[found]))
        else:
            lines[found] = line
            person = "".join(found.name.casefold().split()), found.start
            if person in names:
                problems.append(Problem("same_name", line, found.name, names[person]))
            names.setdefault(person, line)
    if sum(len(work.attempts) for work in lines) > MOST_ANSWERED:
        raise PageError("answer.too_many_questions", most=f"{MOST_ANSWERED:,}")
    return Marked([Row(line, work, work.results()) for work, line in lines.items()], problems)


def _read(lines: list[str]) -> Iterator[tuple[int, Work | Problem]]:
    """Each link's work, and a problem for each line that has none, short of a heading."""
    done, is_first = 0, True
    for number, line in enumerate(lines, 1):
        # An empty row of a spreadsheet still has its commas.
        if number <= done or not any(map(str.isalnum, line)):
            continue
        keys = list(_KEY.finditer(line))
        for key in keys:
            at_end = not line[key.end() :].strip(" =")
            work, used = _joined(key[1], lines[number : number + _MOST_BREAKS * at_end])
            done = number + used
            yield number, work or _damaged(key[1], number, line)
        if not keys and _OTHER_LINK.search(line):
            yield number, Problem("other_link", number, line)
        elif not (keys or is_first):
            yield number, Problem("no_link", number, line)
        is_first = False


def _damaged(key: str, number: int, line: str) -> Problem:
    name = name_in(key)
    return Problem("damaged_name" if name else "damaged", number, name or line)


def _joined(key: str, following: list[str]) -> tuple[Work | None, int]:
    """The work in a key that may go on over the following lines, and how many of them it took."""
    if work := unpack(key):
        return work, 0
    pieces = [key]
    for line in following:
        if _KEY.search(line) or not (more := _CARRIED_ON.match(line)):
            break
        pieces.append(more[1])
    if not (work := unpack("".join(pieces))):
        return None, 0
    whole = len(pack(work))
    return work, sum(length < whole for length in accumulate(map(len, pieces[:-1])))


def most_missed(rows: list[Row]) -> list[Missed]:
    """The questions that someone did not get right at once, the worst first."""
    tallies: defaultdict[Place, Counter[bool]] = defaultdict(Counter)
    for row in rows:
        for place, result in zip(row.work.places, row.results, strict=True):
            tallies[place][result.state == "right"] += 1
    found = [Missed(place, one[False], one.total()) for place, one in tallies.items() if one[False]]
    return sorted(found, key=lambda one: -one.missed)
