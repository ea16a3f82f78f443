"""Exercises on one f and one g: find M, the acceptance rate, the trials, or judge one trial."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import get_args

import numpy as np

from rejection_lab.lessons.practice.exercises.base import Exercise
from rejection_lab.lessons.practice.exercises.exact import Exact, exact
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.pairs import Outcome, Worked
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice
from rejection_lab.lessons.practice.exercises.written import decimal, equals, full, short, support
from sampler.expr import Node, evaluate, to_latex
from sampler.proposal import read_proposal


@dataclass(frozen=True)
class Trial:
    """A proposal x with its u, and the heights of f and g there."""

    x: float
    u: float
    f: float
    g: float
    chance: float

    @property
    def accepted(self) -> bool:
        return self.u <= self.chance


@dataclass(frozen=True)
class OnPair(Exercise):
    """`M` is the constant in use, and trials go on until `draws` have been accepted.

    If the box's `height` is given, M is not.
    """

    pair: Worked
    M: Exact
    draws: int = 1
    height: Exact | None = None
    trial: Trial | None = None

    @property
    def rate(self) -> Exact:
        return self.pair.Z / self.M

    def statement(self) -> list[str]:
        given = "given" if self.pair.weight is None else "given_unnormalised"
        return [given, "f", "g", f"ask_{self.kind if self.height is None else 'box'}"]

    def solution(self) -> list[str]:
        steps = [step for question in self.questions for step in self.steps_to(question.name)]
        # The area is found once, however many parts use it.
        return list(dict.fromkeys(steps))

    def steps_to(self, asked: str) -> list[str]:
        """The paragraphs that answer the question of this name."""
        pair, is_density = self.pair, self.pair.weight is None
        no_Z = [] if is_density or self.kind == "exam" else ["no_Z"]
        match asked:
            case "M":
                return ["ratio", pair.peak, "bound", *["height"] * pair.is_box, *no_Z]
            case "works" if pair.outcome == "works":
                return ["ratio", pair.peak, "bound", "works"]
            case "works":
                return ["support"] if pair.outcome == "support" else ["ratio", pair.outcome]
            case "rate":
                box = [] if self.height is None else ["box"]
                return [*box, *(["rate"] if is_density else ["area", "rate_Z"])]
            case "trials":
                return [*self.steps_to("rate"), "trials"]
            case "decision":
                assert self.trial
                return ["accept" if self.trial.accepted else "reject", *no_Z]
        return [asked]

    def values(self) -> dict[str, str]:
        pair, rate = self.pair, float(self.rate)
        values = {
            "f_of_x": to_latex(pair.f),
            "f_range": support(pair.target.ends),
            "g_of_x": to_latex(pair.g),
            "g_range": support(pair.proposal.ends),
            "ratio": to_latex(pair.ratio),
            "slope": to_latex(pair.slope),
            "where": to_latex(pair.where),
            "lower": to_latex(pair.target.ends[0]),
            "upper": to_latex(pair.target.ends[1]),
            "best_M": full(pair.M),
            "given_M": short(self.M),
            "area": full(pair.Z),
            "rate": full(self.rate),
            "draws": str(self.draws),
            "trials": full(exact(self.draws) / self.rate),
            "variance": equals(self.draws * (1 - rate) / rate**2),
            "width": to_latex(pair.proposal.area.times()),
            "height": short(self.height or pair.M / pair.proposal.area),
        }
        if trial := self.trial:
            numbers = {"at_x": trial.x, "at_u": trial.u, "at_f": trial.f, "at_g": trial.g}
            numbers["chance"] = trial.chance
            values |= {name: decimal(number) for name, number in numbers.items()}
        return values


def at(formula: Node, x: float) -> float:
    return float(evaluate(formula, x))


def ask_M(pair: Worked) -> Question:
    return Question("M", float(pair.M), mistakes=_wrong_Ms(pair))


# There are only some hundreds of pairs, and a class's links bring each up many times.
@cache
def _wrong_Ms(pair: Worked) -> dict[str, float]:
    M, Z = float(pair.M), float(pair.Z)
    mistakes = {}
    if pair.is_box:
        mistakes["height"] = M / float(pair.proposal.area)
    if pair.weight is not None:
        mistakes["normalised"] = M / Z
    mode = float(evaluate(pair.target.mode))
    with np.errstate(all="ignore"):
        return mistakes | {
            "inverse": 1 / M,
            "peak_of_f": at(pair.f, mode),
            "at_mode": at(pair.ratio, mode),
            "place": at(pair.where, 0),
            "constants": float(pair.top),
        }


def _wrong_rates(pair: Worked, given: Exact, height: Exact | None) -> dict[str, float]:
    """Each of these also gives a wrong number of trials."""
    M, Z = float(given), float(pair.Z)
    rates = {"inverse": M / Z}
    if height is not None:
        rates["height"] = Z / float(height)
    if pair.weight is not None:
        rates["forgot_Z"] = 1 / M
    return rates | {"best_M": Z / float(pair.M)}


def ask_rate(pair: Worked, given: Exact, height: Exact | None = None) -> Question:
    rate, mistakes = float(pair.Z) / float(given), _wrong_rates(pair, given, height)
    mistakes |= {"rejected": 1 - rate, "is_M": float(given)}
    return Question("rate", rate, mistakes=mistakes)


def ask_trials(pair: Worked, given: Exact, draws: int, height: Exact | None = None) -> Question:
    each = float(given) / float(pair.Z)
    mistakes = {name: draws / rate for name, rate in _wrong_rates(pair, given, height).items()}
    mistakes |= {"one_draw": each, "rejections": draws * (each - 1)}
    return Question("trials", draws * each, mistakes=mistakes)


def ask_variance(pair: Worked, given: Exact, draws: int) -> Question:
    M, p = float(given), float(pair.Z) / float(given)
    each = (1 - p) / p**2
    mistakes = {"one_draw": each, "scaled": draws**2 * each, "deviation": math.sqrt(draws * each)}
    mistakes |= {"mean": draws / p, "square": draws / p**2, "binomial": draws * p * (1 - p)}
    mistakes["forgot_Z"] = draws * M * (M - 1)
    return Question("variance", draws * each, mistakes=mistakes)


def ask_chance(f: float, g: float, M: float, Z: float) -> Question:
    chance = f / (M * g)
    mistakes = {"forgot_M": f / g, "forgot_g": f / M, "only_f": f, "inverse": 1 / chance}
    mistakes |= {"overall": Z / M, "rejected": 1 - chance}
    return Question("chance", chance, mistakes=mistakes)


def round_up(least: Exact, choice: SeededChoice) -> Exact:
    """A round number somewhat above `least`, and not 1, which would hide a forgotten factor."""
    value = float(least) * choice.pick((1.02, 1.1, 1.25))
    unit = Fraction(10) ** math.floor(math.log10(value) - 0.001)
    step = unit / (5 if value < 3 * unit else 2)
    rounded = step * math.ceil(value / step)
    return exact(rounded + step * (rounded == 1))


def trials_at(pair: Worked, M: Exact, x: list[float], u: float = 0) -> list[Trial]:
    heights = zip(x, evaluate(pair.f, x).tolist(), evaluate(pair.g, x).tolist(), strict=True)
    return [Trial(place, u, f, g, f / (float(M) * g)) for place, f, g in heights]


def bound(pair: Worked, _: SeededChoice) -> OnPair:
    return OnPair("bound", (ask_M(pair),), pair, pair.M)


def works(pair: Worked, _: SeededChoice) -> OnPair:
    return OnPair("works", (Question("works", pair.outcome, get_args(Outcome)),), pair, pair.M)


def rate(pair: Worked, choice: SeededChoice) -> OnPair:
    width, height = pair.proposal.area, None
    if pair.is_box and width != exact():
        height = round_up(pair.M / width, choice)
    given = round_up(pair.M, choice) if height is None else height * width
    draws = choice.pick((1, 50, 100, 1000))
    questions = ask_rate(pair, given, height), ask_trials(pair, given, draws, height)
    return OnPair("rate", questions, pair, given, draws, height)


def wait(pair: Worked, choice: SeededChoice) -> OnPair:
    given, draws = round_up(pair.M, choice), choice.pick((1, 1, 10, 100))
    questions = ask_trials(pair, given, draws), ask_variance(pair, given, draws)
    return OnPair("wait", questions, pair, given, draws)


@cache
def _round_places(family: str) -> list[float]:
    places = read_proposal(family).quantile(np.arange(0.03, 0.98, 0.02))
    return sorted({round(float(x), 1) for x in places} - {0})


def decide(pair: Worked, choice: SeededChoice) -> OnPair:
    given = round_up(pair.M, choice)
    trials = trials_at(pair, given, _round_places(pair.proposal.family))
    trial = choice.pick([one for one in trials if 0.15 < one.chance < 0.85])
    # Near enough that the picture does not tell, and far enough that rounding does not matter.
    u = round(trial.chance + choice.pick((-0.12, -0.08, -0.04, 0.04, 0.08, 0.12)), 2)
    trial = replace(trial, u=u)
    questions = (
        ask_chance(trial.f, trial.g, float(given), float(pair.Z)),
        Question("decision", "accept" if trial.accepted else "reject", ("accept", "reject")),
    )
    return OnPair("decide", questions, pair, given, trial=trial)
