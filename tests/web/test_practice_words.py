"""Every exercise can be worded, and every answer to it gets a reply, in both languages."""

import re

import pytest

from rejection_lab.lessons.practice.exercises import IDEAS, TOPICS, exercise, mark
from rejection_lab.lessons.practice.screens.paper import printed_question
from rejection_lab.lessons.practice.wording import feedback, solution
from rejection_lab.model.i18n import LANGUAGES, Translator
from sampler.expr import to_text

TASKS = [
    exercise(seed, topic, number)
    for topic in TOPICS
    for seed in (1, 2)
    for number in range(1, 1 + (len(IDEAS) if topic == "ideas" else 12))
]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_placeholder_is_left_in_a_statement_or_solution(lang):
    for task in TASKS:
        text = printed_question(task, Translator(lang)) + solution(task, Translator(lang))
        assert not re.search(r"\{(?!array|c+\}|arctan)[a-zM]\w{3,}\}", text)
        assert text.count("$") % 2 == 0


def mistakes_in(question):
    right = question.answer
    if isinstance(right, str):
        return question.options or [right[::-1], right[0] + right[:0:-1]]
    if isinstance(right, float):
        numbers = (right * 1.02, 1e-7, 1e7, *question.mistakes.values())
        return [str(number) for number in numbers if abs(number) < 1e300]
    return ["7u", *map(to_text, question.wrong_formulas.values())]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_mistake_has_an_explanation_of_its_own(lang):
    for question in (question for task in TASKS for question in task.questions):
        marks = [mark(question, text) for text in mistakes_in(question)]
        replies = {one.reason: feedback(question, one, Translator(lang)) for one in marks}
        assert len(set(replies.values())) == len(replies)
