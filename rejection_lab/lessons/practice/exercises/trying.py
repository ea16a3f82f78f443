"""The positions of the sliders with which an exercise is tried out."""

import math
from fractions import Fraction

from rejection_lab.lessons.practice.exercises.on_a_pair import OnPair
from sampler import Problem

STOPS = 40


def round_Ms(task: OnPair, problem: Problem) -> list[float]:
    """Evenly spaced round values of M, from far too small to ample where any M will do."""
    if task.pair.outcome == "works":
        usual = float(task.pair.M)
    else:
        assert problem.target.law is not None
        middle = problem.target.law.quantile([0.6])
        usual = 1.5 * math.exp(problem.target.log_ratio(problem.proposal, middle)[0])
    return round_stops(usual)


def round_stops(usual: float) -> list[float]:
    """Evenly spaced round numbers from near 0 to well past this one."""
    least = 2.5 * usual / STOPS
    unit = Fraction(10) ** math.floor(math.log10(least))
    step = next(unit * factor for factor in (1, 2, Fraction(5, 2), 5, 10) if unit * factor >= least)
    return [float(step * place) for place in range(1, STOPS + 1)]
