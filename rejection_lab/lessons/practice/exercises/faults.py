"""Exercises that look for the fault in a short sampler."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from rejection_lab.lessons.practice.exercises import pairs
from rejection_lab.lessons.practice.exercises.exact import exact
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.on_a_pair import OnPair, round_up
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice
from sampler.arrays import Floats
from sampler.expr import evaluate
from sampler.proposal import read_proposal

FAULTS = ("small_M", "same_x", "flipped", "no_g", "wrong_g", "none")
# How a program draws from each family, given its last parameter.
_CALLS = {
    "uniform": "uniform(0, {})",
    "exponential": "exponential(rate={})",
    "normal": "normal(mean=0, sd={})",
}


@dataclass(frozen=True)
class Fault(OnPair):
    fault: str = field(kw_only=True)

    @property
    def _drawn_from(self) -> tuple[str, Fraction]:
        """The family and the parameter that the program draws x from."""
        family, parameter = self.pair.proposal.family.partition("(")[0], self.pair.g_parameter
        if self.fault == "wrong_g":
            parameter *= 2 if family == "exponential" else Fraction(1, 2)
        return family, parameter

    @property
    def program(self) -> str:
        family, parameter = self._drawn_from
        draw, M = f"x = {_CALLS[family].format(parameter)}", f"{float(self.M):g}"
        limit = f"f(x) / {M}" if self.fault == "no_g" else f"f(x) / ({M} * g(x))"
        loop = [draw, "while True:"] if self.fault == "same_x" else ["while True:", f"    {draw}"]
        test = f"    if u {'>' if self.fault == 'flipped' else '<='} {limit}:"
        return "\n".join([*loop, "    u = uniform(0, 1)", test, "        return x"])

    def output_shape(self, x: Floats) -> Floats:
        """The density of what the program returns, up to its constant."""
        family, parameter = self._drawn_from
        named = f"{family}({'' if family == 'exponential' else '0,'}{parameter})"
        proposed = np.exp(read_proposal(named).log_pdf(x))
        if self.fault == "same_x":
            return proposed
        g = 1 if self.fault == "no_g" else evaluate(self.pair.g, x)
        chance = np.clip(evaluate(self.pair.f, x) / (float(self.M) * g), 0, 1)
        return proposed * (1 - chance if self.fault == "flipped" else chance)

    def statement(self) -> list[str]:
        return ["ask_fault", "f", "g", "program"]

    def solution(self) -> list[str]:
        return [f"fault_{self.fault}"]

    def values(self) -> dict[str, str]:
        return super().values() | {"program": self.program}


def fault(name: str, choice: SeededChoice) -> Fault:
    pair = choice.pick(pairs.PROGRAMMABLE)(choice)
    # Under a flat g, leaving g out of the test may do no harm.
    while name == "no_g" and pair.is_box:
        pair = choice.pick(pairs.PROGRAMMABLE)(choice)
    M = round_up(pair.M, choice)
    if name == "small_M":
        tenths = math.floor(8.5 * float(pair.M))
        M = exact(Fraction(tenths, 10))
    others = choice.shuffled(one for one in FAULTS[:-1] if one != name)
    shown = {name, "none", *others[: 3 if name == "none" else 2]}
    question = Question("fault", name, tuple(one for one in FAULTS if one in shown))
    return Fault("fault", (question,), pair, M, fault=name)
