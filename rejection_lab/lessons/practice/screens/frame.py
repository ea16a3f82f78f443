"""What stands above and below a set's questions: its topic, its progress, and the folded notes."""

from html import escape

from rejection_lab import ui
from rejection_lab.lessons.practice import wording
from rejection_lab.lessons.practice.attempts import Judged, score
from rejection_lab.lessons.practice.exercises import TOPICS
from rejection_lab.lessons.practice.exercises.marking import TOLERANCE
from rejection_lab.lessons.practice.place import SAVED, Place, limits, reading
from rejection_lab.lessons.practice.progress import CLEAR
from rejection_lab.lessons.practice.screens.parts import makes, show_link_box, sign
from rejection_lab.model.encoding import encode
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, link_field, pick, show_error, show_text
from rejection_lab.ui.elements import View, add

# A phone has room for this many questions in the row of states.
_NEAR = 5


def keep_top_in_view(screen: str, *, scrolls: bool) -> None:
    """Scroll back up whenever this name for what is shown changes. A slide never `scrolls`."""
    add(
        View("practice-screen", "practice/top.js", [encode({"screen": screen, "scrolls": scrolls})])
    )


def show_title(visit: Visit, topic: str) -> None:
    t = visit.t
    with ui.row("practice-top", align="bottom", wrap=False):
        ui.title(t("practice.title"))
        topics = {name: wording.topic_name(name, t) for name in (*TOPICS, topic)}
        pick("topic", t("practice.topic"), topics, topic, also={"q": "1"}, show_label=False)


def show_states(visit: Visit, results: dict[Place, Judged], here: Place | None) -> None:
    """A button for each question and one for the result, which is open if none is `here`."""
    t, places, totals = visit.t, list(results), score(list(results.values()))
    middle = places.index(here) if here else len(places)
    near = places[max(0, min(middle - _NEAR // 2, len(places) - _NEAR)) :][:_NEAR]

    def chip(content: str, changes: dict[str, str], *, current: bool, far: bool = False) -> str:
        marks = ' aria-current="step"' * current + " data-far" * far
        return f'<button class="rl-button"{marks} {makes(changes)}>{content}</button>'

    chips = [
        chip(
            f"{place.number}{'' if result.state == 'open' else sign(result.state, t)}",
            place.link_values(),
            current=place == here,
            far=place not in near,
        )
        for place, result in results.items()
    ]
    chips.append(chip(escape(t("practice.result")), {"mode": "result"}, current=here is None))
    counted = escape(t("practice.answered", answered=totals.answered, total=totals.total))
    value = f"{totals.answered}/{totals.total}"
    ui.html(
        f'<div class="rl-states" data-testid="practice-progress" data-value="{value}">'
        f"{''.join(chips)}<span>{counted}</span></div>"
    )


def show_notes(visit: Visit, places: list[Place], count: int) -> None:
    t, start = visit.t, places[0]
    with ui.box("practice-notes", None):
        with ui.fold("practice-answering", t("practice.fold.answering")):
            ui.markdown(t("practice.prose.answering", tolerance=f"{TOLERANCE:.1%}"))
        with ui.fold("practice-saved", t("practice.fold.saved")):
            ui.markdown(t("practice.prose.saved"))
            this_set = " ".join(place.slot() for place in places)
            with ui.row(gap="xsmall"):
                button("clear-set", t("practice.clear.set"), {CLEAR: this_set})
                button("clear-all", t("practice.clear.all"), {CLEAR: SAVED})
        _show_numbers(visit, start.topic)
        with ui.fold("practice-class", t("practice.fold.class")):
            ui.markdown(t("practice.prose.homework"))
            # The address bar would also pass on the lecturer's own answers.
            show_link_box(visit, "homework", start.link_values() | {"count": str(count)})
            show_text(t("practice.not_for_exams"))
            with ui.row(gap="xsmall"):
                for mode in ("sheet", "key", "class"):
                    button(f"open-{mode}", t(f"practice.mode.{mode}"), {"mode": mode})


def _show_numbers(visit: Visit, topic: str) -> None:
    """The fold opens by itself when one of its fields is wrong."""
    t, readings = visit.t, {key: reading(visit, key, topic) for key in limits(topic)}
    is_wrong = any(error for _, error in readings.values())
    with ui.fold("practice-numbers", t("practice.fold.numbers"), open=is_wrong):
        with ui.row(gap="xsmall"):
            for key in readings:
                link_field(visit, key, t(f"practice.number.{key}"), width=150)
        for key, (value, error) in readings.items():
            if error and value is not None:
                show_error(visit, key, error)
        ui.markdown(t("practice.prose.numbers"))
