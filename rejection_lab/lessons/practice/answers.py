"""The fields of an exercise, and what each answer is told."""

from rejection_lab import ui
from rejection_lab.lessons.practice.exercises import Exercise, Mark, Question, mark
from rejection_lab.lessons.practice.place import ANSWER_KEYS, Place
from rejection_lab.lessons.practice.wording import answer_text
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, field, pick, show_error, show_text
from sampler import InputError


def ask(visit: Visit, place: Place, task: Exercise) -> bool:
    """Show the exercise's fields with their marks, and say whether all are right."""
    with ui.box("practice-answers"):
        asked = zip(ANSWER_KEYS, task.questions, strict=False)
        marks = [_ask_one(visit, key, place.slot(key), question) for key, question in asked]
    return all(marks)


def feedback(question: Question, given: Mark, t: Translator) -> str:
    """Each typical mistake has an explanation of its own."""
    if given.right:
        if isinstance(question.answer, str):
            return t("practice.right")
        return t("practice.right_number", value=answer_text(question.answer))
    told = t.section("practice.wrong.any") | t.section(f"practice.wrong.{question.name}")
    if given.value is None:
        return t("practice.not_that", why=told[given.reason])
    return t("practice.not_number", value=answer_text(given.value), why=told[given.reason])


def _ask_one(visit: Visit, key: str, slot: str, question: Question) -> bool:
    t, label = visit.t, visit.t(f"practice.field.{question.name}")
    if question.options:
        text = visit.option(key, question.options, "")
        labels = {name: t(f"practice.option.{question.name}.{name}") for name in question.options}
        pick(slot, label, labels, text, "row" if len(labels) == 2 else "list")
    else:
        with ui.row(gap="xsmall", align="bottom"):
            field(slot, label, text := visit.link[key], placeholder=t("practice.placeholder"))
            # A click takes the focus from the field, which is what sends its text.
            button(f"check-{key}", t("practice.check"), {})
    if not text.strip():
        return False
    try:
        given = mark(question, text)
    except InputError as error:
        show_error(visit, key, error, edited=slot)
        return False
    show_text(feedback(question, given, t), "good" if given.right else "warning")
    return given.right
