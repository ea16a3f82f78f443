"""The work in one hand-in link, marked afresh. Nothing here touches the visitor's own progress."""

from html import escape

from rejection_lab import ui
from rejection_lab.lessons.practice import wording
from rejection_lab.lessons.practice.attempts import Judged, score
from rejection_lab.lessons.practice.exercises import Question
from rejection_lab.lessons.practice.hand_in import unpack
from rejection_lab.lessons.practice.place import Place
from rejection_lab.lessons.practice.screens.paper import printed_question
from rejection_lab.lessons.practice.screens.parts import (
    show_score,
    show_table,
    sign,
    state_in_words,
)
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, show_message, show_text


def show_handed_in(visit: Visit, *, from_class: bool) -> None:
    t, work = visit.t, unpack(visit.link["work"])
    ui.title(t("practice.work.title"))
    with ui.row(gap="xsmall"):
        label = t("practice.work.to_class" if from_class else "practice.mode.class")
        button("open-class", label, {"work": None, "mode": "class"})
        button("leave", t("practice.leave"), {"work": None, "mode": None})
    if work is None:
        show_message(t("practice.work.damaged"))
        return
    results = work.results()
    with ui.box("practice-work", "xsmall"):
        name, subject = escape(work.name), escape(wording.set_name(work.start, t))
        ui.html(f'<p class="rl-student"><bdi>{name}</bdi><span>{subject}</span></p>')
        show_score(score(results), t)
        for place, result in zip(work.places, results, strict=True):
            with ui.box(f"practice-marked-{place.number}", "xsmall", border=True):
                _show_marked(place, result, t)
        show_text(t("practice.not_for_exams"))


def _show_marked(place: Place, result: Judged, t: Translator) -> None:
    attempt, task = result.attempt, place.exercise
    opened = escape(t(f"practice.work.solution_{attempt.solution or 'never'}"))
    heading, state = escape(wording.heading(place, t)), state_in_words(result.state, t)
    ui.html(f'<div class="rl-marked"><h3>{heading}</h3>{state}<small>{opened}</small></div>')
    rows = (
        [
            escape(wording.label(question, t)),
            _answer(question, attempt.first[part], result.first[part], t),
            _answer(question, attempt.last[part], result.last[part], t),
            escape(wording.right_answer(question, t)),
        ]
        for part, question in enumerate(task.questions)
    )
    headings = [t(f"practice.column.{name}") for name in ("part", "first", "last", "right")]
    show_table("answers", headings, rows)
    with ui.fold(f"practice-asked-{place.number}", t("practice.work.question")):
        ui.markdown(printed_question(task, t))


def _answer(question: Question, text: str, is_right: bool | None, t: Translator) -> str:
    if not text.strip():
        return sign("open", t)
    symbol = escape(t(f"practice.sign.{(state := 'right' if is_right else 'wrong')}"))
    words = escape(wording.plain_answer(question, text, t))
    return f'<b class="rl-sign" data-state="{state}">{symbol}</b> <bdi>{words}</bdi>'
