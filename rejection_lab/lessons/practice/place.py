"""Which exercise is open, and the ways to another."""

from dataclasses import dataclass, replace

import streamlit as st

from rejection_lab.lessons.practice.exercises import IDEAS, TOPICS
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, bind, link_button, read_field
from sampler.inputs import MAX_SEED, read_whole

ANSWER_KEYS = ("answer", "answer2")
_LAST_NUMBER = 10**9


@dataclass(frozen=True)
class Place:
    seed: int
    topic: str
    number: int

    def link_values(self) -> dict[str, str]:
        return {"topic": self.topic, "set": str(self.seed), "q": str(self.number)}

    @property
    def following(self) -> "Place":
        if self.topic == "ideas" and self.number == len(IDEAS):
            return Place(self.seed, "mixed", 1)
        return replace(self, number=self.number % _LAST_NUMBER + 1)


def pick_place(visit: Visit) -> Place:
    t, link = visit.t, visit.link
    topic = visit.option("topic", TOPICS, link.defaults["topic"])

    def typed(key: str, label: str, least: int, most: int) -> int:
        def edit(text: str) -> Changes:
            return _arriving(visit, {key: text})

        with st.container(width=100):
            return read_field(
                visit, key, label, lambda text: read_whole(text, key, least, most), edit=edit
            )

    with st.container(horizontal=True, gap="small"):
        st.pills(
            t("practice.topic.label"),
            TOPICS,
            format_func=lambda name: t(f"practice.topic.{name}"),
            required=True,
            wrap=True,
            **bind(visit, "topic", topic, lambda name: _arriving(visit, {"topic": name, "q": "1"})),
        )
        seed = typed("set", t("practice.set"), 0, MAX_SEED)
        number = typed(
            "q", t("practice.number"), 1, len(IDEAS) if topic == "ideas" else _LAST_NUMBER
        )
    visit.memory[_slot(link.spelled_out())] = {key: link[key] for key in ANSWER_KEYS}
    return Place(seed, topic, number)


def show_steps(visit: Visit, place: Place, *, done: bool) -> None:
    """Buttons to the neighbouring exercises; the way on stands out once this one is `done`."""
    back = _arriving(visit, replace(place, number=place.number - 1).link_values())
    link_button(visit, "back", visit.t("practice.back"), back, disabled=place.number == 1)
    onwards = _arriving(visit, place.following.link_values())
    kind = "primary" if done else "secondary"
    link_button(visit, "next", visit.t("practice.next"), onwards, type=kind)


def _slot(values: Changes) -> str:
    return f"answers/{values['set']}/{values['topic']}/{values['q']}"


def _arriving(visit: Visit, changes: Changes) -> Changes:
    """The changes, with a fresh picture and whatever was answered there before."""
    earlier = visit.memory.get(_slot({**visit.link.spelled_out(), **changes}), {})
    return {**dict.fromkeys((*ANSWER_KEYS, "at", "solution")), **earlier, **changes}
