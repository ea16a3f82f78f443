"""The visitor's own answers, which the browser keeps, and what each edit does to them.

Under a place's slot, `KEY` is the latest answer to a part, `KEY.first` is the first one once that
has been replaced, and `solution` says when the solution was first opened.
"""

from rejection_lab.lessons.practice.attempts import Attempt, Judged, judge, verdict
from rejection_lab.lessons.practice.exercises.reading import order_so_far
from rejection_lab.lessons.practice.place import ANSWER_KEYS, SAVED, Place, read_place
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit

# The keys of edits that are not keys of the link. LINKS is also the name of a draft.
NAME, LINKS, CLEAR, STEP = f"{SAVED}name", "links", "clear", "step"
_SCENE_KEYS = ("topic", "set", "q", "mode", "work", CLEAR)


def own_result(visit: Visit, place: Place) -> Judged:
    saved, task = visit.saved, place.exercise
    slots = [place.slot(key) for key in ANSWER_KEYS[: len(task.questions)]]
    last = tuple(saved.get(slot, "") for slot in slots)
    first = tuple(saved.get(f"{slot}.first", saved.get(slot, "")) for slot in slots)
    return judge(task, Attempt(first, last, saved.get(place.slot("solution"), "")))


def is_begun(visit: Visit, topic: str, seed: int) -> bool:
    return any(name.startswith(f"{SAVED}{topic}/{seed}/") for name in visit.saved)


def note_link(visit: Visit, place: Place) -> None:
    """Keep what the link shows of the open exercise, but never in place of the visitor's own."""
    if visit.link["work"] or visit.link["mode"]:
        return
    for key in ANSWER_KEYS[: len(place.exercise.questions)]:
        if visit.link[key]:
            visit.saved.setdefault(place.slot(key), visit.link[key])
    if visit.link["solution"].strip() == "1":
        when = "after" if all(own_result(visit, place).last) else "before"
        visit.saved.setdefault(place.slot("solution"), when)


def follow(visit: Visit, edit: Changes) -> Changes:
    """An answer is saved under its own exercise, and the link carries that of the open one."""
    here, changes = read_place(visit), dict[str, str | None]()
    note_link(visit, here)
    for name, text in edit.items():
        if name == LINKS:
            visit.drafts[LINKS] = text or ""
        elif name == NAME:
            visit.saved[NAME] = text or ""
        elif name == CLEAR:
            _clear(visit, tuple((text or "").split()))
        elif name.startswith(SAVED):
            slot, text = _save(visit, name, text or "")
            if slot.startswith(here.slot()):
                changes[slot.removeprefix(here.slot())] = text
    if edit.keys().isdisjoint(_SCENE_KEYS):
        return changes
    left: dict[str, str | None] = dict.fromkeys((*ANSWER_KEYS, "at", "solution"))
    # A question that is asked for by its place is shown, whatever was shown before.
    return left | dict.fromkeys(("mode", "work")) if edit.keys() & {"topic", "q"} else left


def _save(visit: Visit, name: str, text: str) -> tuple[str, str]:
    """The slot that an edit changes, and its new text."""
    _, topic, seed, number, key, *step = name.split("/")
    place = Place(int(seed), topic, int(number))
    slot, question = place.slot(key), place.exercise.questions[ANSWER_KEYS.index(key)]
    old = visit.saved.get(slot, "")
    if step:
        # Worked out here and not in the button, so that quick taps all count.
        before, placed, _ = order_so_far(old).partition(text)
        text = " ".join(before if placed else before + text)
    # A slip that cannot be read is not an answer.
    if text != old and verdict(question, old) is not None:
        visit.saved.setdefault(f"{slot}.first", old)
    visit.saved[slot] = text
    return slot, text


def _clear(visit: Visit, starts: tuple[str, ...]) -> None:
    for name in [name for name in visit.saved if name.startswith(starts)]:
        del visit.saved[name]
