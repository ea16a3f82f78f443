"""Rejection sampling from typed formulas, with a proved envelope constant."""

from sampler.errors import AmbiguousFormula, InputError
from sampler.formula import Formula, parse
from sampler.problem import Problem
from sampler.rejection import Run
from sampler.target import Target
from sampler.verdict import Bound

__all__ = [
    "AmbiguousFormula",
    "Bound",
    "Formula",
    "InputError",
    "Problem",
    "Run",
    "Target",
    "parse",
]
