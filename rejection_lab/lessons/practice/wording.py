"""An exercise in words. What is Markdown, with LaTeX, never holds anything that a visitor typed."""

from string import ascii_lowercase

from rejection_lab.lessons.practice.exercises import Exercise, Mark, Question
from rejection_lab.lessons.practice.exercises.reading import in_u
from rejection_lab.lessons.practice.exercises.written import decimal
from rejection_lab.lessons.practice.place import Place
from rejection_lab.model.i18n import Translator
from sampler.expr import Node, to_text


def heading(place: Place, t: Translator) -> str:
    return t("practice.numbered", number=place.number, kind=kind_name(place, t))


def kind_name(place: Place, t: Translator) -> str:
    return t(f"practice.kind.{place.exercise.kind}")


def topic_name(topic: str, t: Translator) -> str:
    return " + ".join(t(f"practice.kind.{name}") for name in topic.split("-"))


def set_name(place: Place, t: Translator) -> str:
    return t("practice.set_name", topic=topic_name(place.topic, t), set=place.seed)


def statement(task: Exercise, t: Translator) -> str:
    return _paragraphs(task, task.statement(), t)


def solution(task: Exercise, t: Translator) -> str:
    return _paragraphs(task, task.solution(), t)


def _paragraphs(task: Exercise, names: list[str], t: Translator) -> str:
    values = task.values()
    return "\n\n".join(t(f"practice.prose.{name}", **values) for name in names)


def part(task: Exercise, index: int, t: Translator) -> str:
    """The sentence that asks one part of an exam question. Other exercises have none."""
    if task.kind != "exam":
        return ""
    sentence = _paragraphs(task, [f"part_{task.questions[index].name}"], t)
    return f"**({ascii_lowercase[index]})** {sentence}"


def label(question: Question, t: Translator) -> str:
    is_list = len(question.options) > 2
    return t(f"practice.field.{'choose' if is_list else question.name}")


def options(question: Question, t: Translator) -> dict[str, str]:
    return {name: t(f"practice.option.{question.name}.{name}") for name in question.options}


def plain_answer(question: Question, text: str, t: Translator) -> str:
    """An answer as plain text: an option by its words, and anything else as it was typed."""
    return options(question, t)[text].replace("$", "") if text in question.options else text


def right_answer(question: Question, t: Translator) -> str:
    answer = question.answer
    if isinstance(answer, Node):
        return in_u(to_text(answer)).replace("log(", "ln(")
    return plain_answer(question, answer, t) if isinstance(answer, str) else decimal(answer)


def feedback(question: Question, given: Mark, t: Translator) -> str:
    """Plain text. Each typical mistake has an explanation of its own."""
    if given.right:
        if given.value is None:
            return t("practice.right")
        return t("practice.right_number", value=right_answer(question, t))
    own = given.reason in t.section(f"practice.wrong.{question.name}")
    why = t(f"practice.wrong.{question.name if own else 'any'}.{given.reason}", step=given.step)
    if given.value is None:
        return t("practice.not_that", why=why)
    return t("practice.not_number", value=decimal(given.value), why=why)
