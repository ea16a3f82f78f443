"""The fields of an exercise, and what each answer is told."""

import streamlit as st

from rejection_lab.lessons.practice.exercises import Exercise, Mark, Question, mark
from rejection_lab.lessons.practice.place import ANSWER_KEYS
from rejection_lab.lessons.practice.wording import answer_text
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import bind, show_error, show_text, text_field
from sampler import InputError


def ask(visit: Visit, task: Exercise) -> bool:
    """Show the exercise's fields with their marks, and say whether all are right."""
    with st.container(key="practice-answers"):
        asked = zip(ANSWER_KEYS, task.questions, strict=False)
        marks = [_ask_one(visit, key, question) for key, question in asked]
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


def _ask_one(visit: Visit, key: str, question: Question) -> bool:
    t, label = visit.t, visit.t(f"practice.field.{question.name}")
    if question.options:
        text = visit.option(key, question.options, "")
        st.radio(
            label,
            question.options,
            format_func=lambda name: t(f"practice.option.{question.name}.{name}"),
            horizontal=len(question.options) == 2,
            **bind(visit, question.name, text or None, lambda name: {key: name}),
        )
    else:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            text = text_field(visit, key, label, placeholder=t("practice.placeholder"))
            # A click takes the focus from the field, which is what sends its text.
            st.button(t("practice.check"), key=f"practice-check-{key}")
    if not text.strip():
        return False
    try:
        given = mark(question, text)
    except InputError as error:
        show_error(visit, key, error)
        return False
    show_text(feedback(question, given, t), "good" if given.right else "warning")
    return given.right
