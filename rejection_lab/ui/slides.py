"""In projector and embed view a lesson is a row of slides, each of which is one of its scenes.

`static/shell/hall.css` fits a slide to the screen.
"""

import math
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from itertools import accumulate
from unicodedata import east_asian_width

from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui import layout
from rejection_lab.ui.controls import link_number
from rejection_lab.ui.elements import Box, Text, add, walk
from rejection_lab.ui.story import tell

# It holds how many of a slide's points are shown. Without it, they all are.
POINT_KEY = {"point": ""}
# These belong to one slide, and do not go on to the next.
_LEFT_BEHIND = dict.fromkeys(("title", "note", "point", "check"))
# A displayed formula and a numbered list belong to the words before them.
_NEW_POINT = re.compile(r"\n\n(?!\$\$|1\. )|\n(?=- )")
_UNSEEN = re.compile(r"\$\$.*?\$\$|\\[a-z]+|[$*{}^_]", re.DOTALL)
_LETTERS_A_LINE = 48
_MOST_POINTS = 99
_ALARM = re.compile(r'<\w+ class="rl-(error|warning)"')


def is_slide(visit: Visit) -> bool:
    return visit.view != "normal"


def address_of(visit: Visit, changes: Changes) -> str:
    """That of another slide of this page."""
    return visit.address(visit.page, visit.link.after({**_LEFT_BEHIND, **changes}))


@contextmanager
def slide(visit: Visit, title: str, place: str, previous: str, onward: str) -> Iterator[None]:
    """`previous` and `onward` are the addresses of its neighbours, or empty if it has none."""
    visit.story = None
    with layout.box("slide"):
        layout.title(title)
        yield

        def arrow(address: str, name: str, sign: str) -> str:
            label = escape(visit.t(f"course.{name}_scene"))
            link = f'<a class="rl-go" href="{escape(address)}" aria-label="{label}">{sign}</a>'
            return link if address else "<a></a>"

        arrows = arrow(previous, "previous", "←"), arrow(onward, "next", "→")
        layout.html(f'<div class="rl-scenes">{arrows[0]}{escape(place)}{arrows[1]}</div>')
    story = visit.story or {"stops": [], "place": -1}
    visit.story = {**story, "previous": previous, "next": onward}


@contextmanager
def off_slide(visit: Visit) -> Iterator[None]:
    """Parts that a slide leaves out, all but their errors and warnings."""
    if not is_slide(visit):
        yield
        return
    with Box() as left_out:
        yield
    for part in walk(left_out):
        if isinstance(part, Text) and _ALARM.match(part.text):
            add(part)


def points_of(prose: str) -> list[str]:
    """Its paragraphs and bullets."""
    return _NEW_POINT.split(prose)


def fitting(points: Sequence[str], lines: float) -> int:
    """How many of the first points fit in so many lines of half a slide's width; at least one."""

    def height(point: str) -> float:
        words = _UNSEEN.sub("", point).strip()
        width = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in words)
        return math.ceil(width / _LETTERS_A_LINE) + 1.5 * point.count("$$") + 0.5

    return max(1, bisect(list(accumulate(map(height, points))), lines))


def show_abridged(visit: Visit, prose: str, *kept: int) -> None:
    """Prose, of which a slide has only the points in these places."""
    if not is_slide(visit):
        layout.markdown(prose)
    elif kept:
        layout.markdown("\n\n".join(points_of(prose)[place] for place in kept))


def point_reached(visit: Visit, count: int) -> int | None:
    """The clicker counts from 1 to `count`. None if the link does not say how far it has got."""
    reached = None
    if visit.link["point"].strip():
        # A bad number is reported, and the whole slide shown.
        visit.link.defaults["point"] = str(count)
        reached = min(round(link_number(visit, "point", 1, _MOST_POINTS)), count)
        visit.link.defaults["point"] = ""
    stops = [{"point": str(number)} for number in range(1, count + 1)]
    tell(visit, stops, (reached or count) - 1)
    return reached


def show_large_points(visit: Visit, prose: str) -> None:
    """`show_points` for a slide that has nothing else."""
    with layout.box("large"):
        show_points(visit, prose)


def show_points(visit: Visit, prose: str) -> None:
    """Prose, which on a slide comes a point at a time."""
    if is_slide(visit):
        points = points_of(prose)
        prose = "\n\n".join(points[: point_reached(visit, len(points))])
    layout.markdown(prose)
