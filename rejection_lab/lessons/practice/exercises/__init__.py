"""Exercises without end: made from a seed, solved in closed form, and marked."""

from rejection_lab.lessons.practice.exercises.base import Exercise
from rejection_lab.lessons.practice.exercises.ideas import IDEAS
from rejection_lab.lessons.practice.exercises.marking import Mark, Question, mark
from rejection_lab.lessons.practice.exercises.topics import TOPICS, drill_at, exercise, read_topic

__all__ = [
    "IDEAS",
    "TOPICS",
    "Exercise",
    "Mark",
    "Question",
    "drill_at",
    "exercise",
    "mark",
    "read_topic",
]
