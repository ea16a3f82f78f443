"""The end of a set: the score, what to practise next, and the link to hand in."""

from html import escape
from itertools import count

from rejection_lab import ui
from rejection_lab.lessons.practice import wording
from rejection_lab.lessons.practice.attempts import Judged, score
from rejection_lab.lessons.practice.exercises import drill_at
from rejection_lab.lessons.practice.hand_in import LONGEST_NAME, Work, pack, tidy_name
from rejection_lab.lessons.practice.place import Place, limits
from rejection_lab.lessons.practice.progress import NAME, is_begun
from rejection_lab.lessons.practice.screens.parts import (
    edit_button,
    show_link_box,
    show_score,
    show_table,
    state_in_words,
)
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, field, show_message, show_text


def show_result(visit: Visit, results: dict[Place, Judged]) -> None:
    t = visit.t
    marks, hand_in = ui.columns([1, 1], gap="medium")
    with marks, ui.box("practice-result", "xsmall"):
        ui.subheading(t("practice.result"))
        show_score(score(list(results.values())), t)
        rows = (
            [
                edit_button(wording.heading(place, t), place.link_values(), "rl-plain"),
                state_in_words(result.state, t),
            ]
            for place, result in results.items()
        )
        show_table("states", [t("practice.column.question"), t("practice.column.state")], rows)
        _show_ways_on(visit, results)
    with hand_in, ui.box("practice-hand-in", "xsmall"):
        _show_hand_in(visit, results)


def _show_ways_on(visit: Visit, results: dict[Place, Judged]) -> None:
    t, last = visit.t, list(results)[-1]
    missed = [
        drill_at(place.seed, place.topic, place.number)
        for place, result in results.items()
        if result.state != "right"
    ]
    if missed:
        topic = "-".join(dict.fromkeys(missed))
        ui.html(f"<p>{escape(t('practice.to_practise', kinds=wording.topic_name(topic, t)))}</p>")
    with ui.row(gap="xsmall"):
        button("back", t("practice.back"), last.link_values())
        if missed:
            again = _fresh_start(visit, topic, last.seed)
            button("again", t("practice.again"), again, primary=True)
        if last.number < limits(last.topic)["q"][1]:
            more = {"q": str(last.number + 1)}
        else:
            more = Place(last.seed, "mixed", 1).link_values()
        button("more", t("practice.more"), more, primary=not missed)


def _fresh_start(visit: Visit, topic: str, seed: int) -> dict[str, str]:
    """The next set of a topic that the visitor has not yet begun."""
    seeds = (later % (limits(topic)["set"][1] + 1) for later in count(seed + 1))
    unseen = next(later for later in seeds if not is_begun(visit, topic, later))
    return Place(unseen, topic, 1).link_values()


def _show_hand_in(visit: Visit, results: dict[Place, Judged]) -> None:
    t, typed = visit.t, visit.saved.get(NAME, "")
    ui.subheading(t("practice.hand_in.title"))
    show_text(t("practice.hand_in.lead"))
    with ui.row(gap="xsmall", align="bottom"):
        field(NAME, t("practice.hand_in.name"), typed)
        button("make-link", t("practice.hand_in.make"), {})
    if len(typed.strip()) > LONGEST_NAME:
        show_message(t("practice.hand_in.long_name", most=LONGEST_NAME))
        return
    if not (name := tidy_name(typed)):
        return
    if blank := [str(place.number) for place, one in results.items() if not one.is_answered]:
        show_text(t("practice.hand_in.unfinished", numbers=", ".join(blank)), "warning")
    work = Work(name, next(iter(results)), tuple(one.attempt for one in results.values()))
    show_link_box(visit, "hand_in", {"work": pack(work)})
