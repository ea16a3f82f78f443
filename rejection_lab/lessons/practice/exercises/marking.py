"""One thing asked, and the judgement of an answer to it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from rejection_lab.lessons.practice.exercises.reading import read_formula, read_number, read_order
from rejection_lab.model.i18n import PageError
from sampler.arrays import Floats
from sampler.expr import Node, evaluate

# Three significant digits always pass, and so does 0.67 for 2/3.
TOLERANCE = 0.006
# An answer this near is called close, since rounding on the way may explain it.
_CLOSE = 0.03
_CHANCES = ("rate", "chance")
# Where two functions of u are compared. The spacing is uneven, so that no period fits it.
_U = np.array([0.013, 0.11, 0.23, 0.37, 0.43, 0.59, 0.71, 0.83, 0.97])
_FORMULAS_KEPT = 512


@dataclass(frozen=True)
class Question:
    """`answer` is a number, a function of u, one of `options`, or else letters in their order.

    `mistakes` and `wrong_formulas` hold what typical wrong reasoning gives, the likeliest first.
    """

    name: str
    answer: float | str | Node
    options: tuple[str, ...] = ()
    mistakes: Mapping[str, float] = field(default_factory=dict)
    wrong_formulas: Mapping[str, Node] = field(default_factory=dict)


@dataclass(frozen=True)
class Mark:
    """`reason` is `right`, the wrong option chosen, a typical mistake, or how the answer is off.

    `value` is the number that was read, and `step` the first one that is out of order.
    """

    reason: str
    value: float | None = None
    step: int = 0

    @property
    def right(self) -> bool:
        return self.reason == "right"


def mark(question: Question, text: str) -> Mark:
    """Text that is no answer to such a question raises an `InputError`."""
    answer = question.answer
    if question.options:
        if text not in question.options:
            raise PageError("answer.option")
        return Mark("right" if text == answer else text)
    if isinstance(answer, str):
        return _mark_order(read_order(text, answer), answer)
    if isinstance(answer, Node):
        return _mark_formula(read_formula(text), {"right": answer, **question.wrong_formulas})
    return _mark_number(read_number(text, is_large=answer >= 100), answer, question)


def _mark_number(value: float, answer: float, question: Question) -> Mark:
    known = {"right": answer, **question.mistakes}
    if question.name in _CHANCES:
        known["percent"] = 100 * answer
    for reason, number in known.items():
        if math.isclose(value, number, rel_tol=TOLERANCE):
            return Mark(reason, value)
    if question.name in _CHANCES and not 0 <= value <= 1:
        return Mark("no_chance", value)
    if math.isclose(value, answer, rel_tol=_CLOSE):
        return Mark("close", value)
    return Mark("high" if value > answer else "low", value)


def _mark_formula(given: Node, known: Mapping[str, Node]) -> Mark:
    values = _at_each_u(given)
    for reason, formula in known.items():
        if np.allclose(values, _at_each_u(formula), rtol=TOLERANCE, atol=0):
            return Mark(reason)
    return Mark("other")


@lru_cache(_FORMULAS_KEPT)
def _at_each_u(formula: Node) -> Floats:
    return evaluate(formula, _U)


def _mark_order(given: str, answer: str) -> Mark:
    wrong = [step for step, letter in enumerate(given, 1) if letter != answer[step - 1]]
    if not wrong:
        return Mark("right")
    return Mark("start" if wrong[0] == 1 else "later", step=wrong[0])
