"""Sets of exercises, which can be handed in, marked for a class, or printed."""

from rejection_lab.lessons.practice.place import ANSWER_KEYS, read_limited, read_place, set_around
from rejection_lab.lessons.practice.progress import follow, note_link, own_result
from rejection_lab.lessons.practice.screens.class_marks import show_class
from rejection_lab.lessons.practice.screens.frame import (
    keep_top_in_view,
    show_notes,
    show_states,
    show_title,
)
from rejection_lab.lessons.practice.screens.handed_in import show_handed_in
from rejection_lab.lessons.practice.screens.paper import show_paper
from rejection_lab.lessons.practice.screens.question import show_question, show_slide
from rejection_lab.lessons.practice.screens.result import show_result
from rejection_lab.model.visit import Visit
from rejection_lab.ui.slides import POINT_KEY, is_slide

__all__ = ["KEYS", "follow", "render"]

KEYS = {
    "topic": "ideas",
    "set": "1",
    "count": "5",
    "q": "1",
    **dict.fromkeys(ANSWER_KEYS, ""),
    "solution": "0",
    "at": "0",
    "mode": "",
    "work": "",
    **POINT_KEY,
}
_MODES = ("result", "sheet", "key", "class")


def render(visit: Visit) -> None:
    place, mode = read_place(visit), visit.option("mode", _MODES, "")
    count = read_limited(visit, "count", place.topic)
    places = set_around(place, count)
    visit.link.update({"mode": mode or None})
    note_link(visit, place)
    on_a_slide = is_slide(visit) and not mode and not visit.link["work"]
    keep_top_in_view(f"{place.slot()} {mode} {visit.link['work']}", scrolls=not on_a_slide)
    if visit.link["work"]:
        show_handed_in(visit, from_class=mode == "class")
    elif mode == "class":
        show_class(visit)
    elif mode in ("sheet", "key"):
        show_paper(visit, places, is_key=mode == "key")
    elif on_a_slide:
        show_slide(visit, place, places)
    else:
        results = {one: own_result(visit, one) for one in places}
        show_title(visit, place.topic)
        show_states(visit, results, None if mode else place)
        if mode:
            show_result(visit, results)
        else:
            show_question(visit, place, is_last=place == places[-1])
        show_notes(visit, places, count)
