"""Every exercise can be worded, and every answer to it gets a reply, in both languages."""

import re

import pytest

from rejection_lab.lessons.practice.answers import feedback
from rejection_lab.lessons.practice.exercises import IDEAS, TOPICS, exercise, mark
from rejection_lab.lessons.practice.wording import solution, statement
from rejection_lab.model.i18n import LANGUAGES, Translator

TASKS = [
    exercise(seed, topic, number)
    for topic in TOPICS
    for seed in (1, 2)
    for number in range(1, 1 + (len(IDEAS) if topic == "ideas" else 12))
]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_placeholder_is_left_in_a_statement_or_solution(lang):
    for task in TASKS:
        text = statement(task, Translator(lang)) + solution(task, Translator(lang))
        assert not re.search(r"\{[a-z]\w{3,}\}", text)
        assert text.count("$") % 2 == 0


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_mistake_has_an_explanation_of_its_own(lang):
    for question in (question for task in TASKS for question in task.questions):
        typed = question.options or [
            str(number)
            for number in (question.answer * 1.02, 1e-7, 1e7, *question.mistakes.values())
            if abs(number) < 1e300
        ]
        marks = [mark(question, text) for text in typed]
        replies = {one.reason: feedback(question, one, Translator(lang)) for one in marks}
        assert len(set(replies.values())) == len(replies)
