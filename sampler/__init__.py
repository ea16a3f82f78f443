"""Rejection sampling from typed formulas and Python functions, with a proved envelope constant."""

from sampler.errors import AmbiguousFormula, EnvelopeBreach, InputError
from sampler.parsing.reading import Formula, parse
from sampler.plane import Problem2D
from sampler.problem import Problem
from sampler.sampling.runs import Run
from sampler.target import Target
from sampler.verdict import Bound

__all__ = [
    "AmbiguousFormula",
    "Bound",
    "EnvelopeBreach",
    "Formula",
    "InputError",
    "Problem",
    "Problem2D",
    "Run",
    "Target",
    "parse",
]
