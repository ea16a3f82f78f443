"""A set on paper: the worksheet, and its key as a separate document."""

from html import escape

from rejection_lab import ui
from rejection_lab.lessons.practice import wording
from rejection_lab.lessons.practice.exercises import Exercise
from rejection_lab.lessons.practice.exercises.proofs import Proof
from rejection_lab.lessons.practice.place import Place
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button


def printed_question(task: Exercise, t: Translator) -> str:
    """The statement with its parts, lines and options, for where there are no controls."""
    paragraphs = [wording.statement(task, t)]
    if isinstance(task, Proof):
        paragraphs += map(task.lettered, task.lines)
    for index, question in enumerate(task.questions):
        paragraphs.append(wording.part(task, index, t))
        if len(question.options) > 2:
            paragraphs += [f"☐&ensp;{words}" for words in wording.options(question, t).values()]
    return "\n\n".join(filter(None, paragraphs))


def show_paper(visit: Visit, places: list[Place], *, is_key: bool) -> None:
    t, (mode, other) = visit.t, ("key", "sheet") if is_key else ("sheet", "key")
    with ui.row("practice-printing", gap="xsmall"):
        label = escape(t("practice.paper.print"))
        ui.html(f'<button class="rl-button rl-primary" data-print>{label}</button>')
        button(f"open-{other}", t(f"practice.mode.{other}"), {"mode": other})
        button("leave", t("practice.leave"), {"mode": None})
    with ui.box("practice-paper"):
        ui.title(t(f"practice.paper.{mode}"))
        name = "" if is_key else _blank(t("practice.column.name"))
        subject = escape(wording.set_name(places[0], t))
        ui.html(f'<div class="rl-blanks"><span>{subject}</span>{name}</div>')
        for place in places:
            with ui.box(f"practice-printed-{place.number}", "xsmall"):
                ui.subheading(wording.heading(place, t))
                (_show_key if is_key else _show_blanks)(place.exercise, t)


def _blank(label: str) -> str:
    return f'<span class="rl-blank">{escape(label)}</span>'


def _show_blanks(task: Exercise, t: Translator) -> None:
    ui.markdown(printed_question(task, t))
    blanks = [
        "<span>☐ " + "&emsp;☐ ".join(map(escape, wording.options(question, t).values())) + "</span>"
        if question.options
        else _blank(wording.label(question, t))
        for question in task.questions
        if len(question.options) <= 2
    ]
    if blanks:
        working = "" if isinstance(task, Proof) else " rl-working-room"
        ui.html(f'<div class="rl-blanks{working}">{"".join(blanks)}</div>')


def _show_key(task: Exercise, t: Translator) -> None:
    answers = "".join(
        f"<span>{'' if len(one.options) > 2 else escape(wording.label(one, t)) + ': '}"
        f"<b>{escape(wording.right_answer(one, t))}</b></span>"
        for one in task.questions
    )
    ui.html(f'<div class="rl-blanks rl-right-answers">{answers}</div>')
    ui.markdown(wording.solution(task, t))
