"""What a student did on one exercise, and how that is judged."""

from dataclasses import dataclass
from typing import Literal

from rejection_lab.lessons.practice.exercises import Exercise, Question, mark
from sampler import InputError

# Whether the solution was opened, and if so, whether before or after every part was right.
OPENINGS = ("", "before", "after")
State = Literal["open", "begun", "wrong", "helped", "corrected", "right"]
# True or False for an answer, and None where nothing that can be read was given.
Verdicts = tuple[bool | None, ...]


@dataclass(frozen=True)
class Attempt:
    """The first and the last answer to each part."""

    first: tuple[str, ...]
    last: tuple[str, ...]
    solution: str = ""


@dataclass(frozen=True)
class Judged:
    questions: tuple[Question, ...]
    attempt: Attempt
    first: Verdicts
    last: Verdicts

    @property
    def is_answered(self) -> bool:
        return None not in self.last

    @property
    def state(self) -> State:
        if not self.is_answered:
            return "begun" if any(self.attempt.last) or self.attempt.solution else "open"
        if not all(self.last):
            return "wrong"
        if self.attempt.solution == "before":
            return "helped"
        return "right" if all(self.first) else "corrected"


@dataclass(frozen=True)
class Score:
    """How many questions were right at once, right in the end, and so on."""

    at_once: int
    in_the_end: int
    answered: int
    opened: int
    total: int


def verdict(question: Question, text: str) -> bool | None:
    try:
        return mark(question, text).right if text.strip() else None
    except InputError:
        return None


def judge(task: Exercise, attempt: Attempt) -> Judged:
    first = last = tuple(map(verdict, task.questions, attempt.last))
    if attempt.first != attempt.last:
        first = tuple(map(verdict, task.questions, attempt.first))
    return Judged(task.questions, attempt, first, last)


def score(results: list[Judged]) -> Score:
    return Score(
        at_once=sum(one.state == "right" for one in results),
        in_the_end=sum(all(one.last) for one in results),
        answered=sum(one.is_answered for one in results),
        opened=sum(bool(one.attempt.solution) for one in results),
        total=len(results),
    )
