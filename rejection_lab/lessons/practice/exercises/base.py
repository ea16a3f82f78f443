"""What every kind of exercise provides. The words are in `text/`; an exercise only names them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from rejection_lab.lessons.practice.exercises.marking import Question


@dataclass(frozen=True)
class Exercise(ABC):
    kind: str
    questions: tuple[Question, ...]

    @abstractmethod
    def statement(self) -> list[str]:
        """The names of the paragraphs that set the exercise."""

    @abstractmethod
    def solution(self) -> list[str]:
        """The names of the paragraphs that solve it."""

    @abstractmethod
    def values(self) -> dict[str, str]:
        """LaTeX for their placeholders, whose names are too long to pass for LaTeX's own groups."""
