"""Which exercise is open, the ways to another, and the answers that were given to each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rejection_lab import ui
from rejection_lab.lessons.practice.exercises import IDEAS, TOPICS
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, choice, whole_field
from sampler.inputs import MAX_SEED, read_whole

ANSWER_KEYS = ("answer", "answer2")
_PLACE_KEYS = ("topic", "set", "q")
_LAST_NUMBER = 10**9


@dataclass(frozen=True)
class Place:
    seed: int
    topic: str
    number: int

    def link_values(self) -> dict[str, str]:
        return {"topic": self.topic, "set": str(self.seed), "q": str(self.number)}

    def slot(self, key: str) -> str:
        """The name of one answer here: in an edit, and among the visitor's saved answers."""
        return f"practice/{self.topic}/{self.seed}/{self.number}/{key}"

    @property
    def following(self) -> "Place":
        if self.topic == "ideas" and self.number == len(IDEAS):
            return Place(self.seed, "mixed", 1)
        return replace(self, number=self.number % _LAST_NUMBER + 1)


def follow(visit: Visit, edit: Changes) -> Changes:
    """An answer is saved under its own exercise, and the link carries that of the open one."""
    here, changes = _place(visit), dict[str, str | None]()
    for key in ANSWER_KEYS:
        if here.slot(key) in edit:
            changes[key] = edit[here.slot(key)]
        elif visit.link[key]:
            # An answer that came with the link must not replace the visitor's own.
            visit.saved.setdefault(here.slot(key), visit.link[key])
    visit.saved |= {slot: text or "" for slot, text in edit.items() if slot.startswith("practice/")}
    if edit.keys().isdisjoint(_PLACE_KEYS):
        return changes
    return dict.fromkeys((*ANSWER_KEYS, "at", "solution"))


def _place(visit: Visit) -> Place:
    topic = visit.option("topic", TOPICS, visit.link.defaults["topic"])

    def whole(key: str) -> int:
        def read(values: Mapping[str, str]) -> int:
            return read_whole(values[key], key, *_limits(topic)[key])

        value = visit.read([key], read).value
        return read(visit.link.defaults) if value is None else value

    return Place(whole("set"), topic, whole("q"))


def _limits(topic: str) -> dict[str, tuple[int, int]]:
    return {"set": (0, MAX_SEED), "q": (1, len(IDEAS) if topic == "ideas" else _LAST_NUMBER)}


def pick_place(visit: Visit) -> Place:
    t, place = visit.t, _place(visit)
    with ui.row():
        topics = {name: t(f"practice.topic.{name}") for name in TOPICS}
        choice(visit, "topic", t("practice.topic.label"), topics, "pills", also={"q": "1"})
        for key, label in (("set", "practice.set"), ("q", "practice.number")):
            with ui.box(width=100):
                whole_field(visit, key, t(label), *_limits(place.topic)[key])
    saved = {key: visit.saved.get(place.slot(key)) for key in ANSWER_KEYS}
    visit.link.update({key: visit.link[key] or text for key, text in saved.items()})
    return place


def show_steps(visit: Visit, place: Place, *, done: bool) -> None:
    """Buttons to the neighbouring exercises; the way on stands out once this one is `done`."""
    back = replace(place, number=place.number - 1).link_values()
    button("back", visit.t("practice.back"), back, disabled=place.number == 1)
    button("next", visit.t("practice.next"), place.following.link_values(), primary=done)
