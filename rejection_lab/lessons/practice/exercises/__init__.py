"""Exercises without end: made from a seed, solved in closed form, and marked."""

from rejection_lab.lessons.practice.exercises.marking import Mark, Question, mark
from rejection_lab.lessons.practice.exercises.questions import IDEAS, TOPICS, Exercise, exercise

__all__ = ["IDEAS", "TOPICS", "Exercise", "Mark", "Question", "exercise", "mark"]
