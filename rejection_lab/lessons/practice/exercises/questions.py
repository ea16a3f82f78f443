"""Which exercise a set holds at each place, what it gives and what it asks."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import get_args

import numpy as np

from rejection_lab.lessons.practice.exercises import pairs
from rejection_lab.lessons.practice.exercises.exact import Exact, exact
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice, dealt
from sampler.expr import Node, evaluate
from sampler.proposal import read_proposal

_CALCULATIONS = ("bound", "rate", "decide")
_DRILLS = (*_CALCULATIONS, "works", "unnormalised")
TOPICS = ("ideas", "mixed", *_DRILLS)
IDEAS = ("envelope", "rule", "share")

_IDEA_QUESTIONS = {
    "envelope": Question("envelope", "everywhere", ("peak", "area", "everywhere", "below")),
    "rule": Question("rule", "scaled", ("height", "scaled", "ratio", "retry")),
    "share": Question("share", "halved", ("doubled", "same", "flatter", "halved")),
}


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
class Exercise:
    """`kind` is one of the ideas, `bound`, `rate`, `decide` or `works`.

    `M` is the constant in use. A rate is asked for `draws` draws, and if the box's `height` is
    given, M is not.
    """

    kind: str
    pair: pairs.Worked
    questions: tuple[Question, ...]
    M: Exact
    draws: int = 1
    height: Exact | None = None
    trial: Trial | None = None

    @property
    def rate(self) -> Exact:
        return self.pair.Z / self.M

    @property
    def trials(self) -> Exact:
        return exact(self.draws) / self.rate


def exercise(seed: int, topic: str, number: int) -> Exercise:
    """The exercise with this number, counted from 1. The arguments alone decide it."""
    turn, choice = number - 1, SeededChoice(seed, topic, number)
    if topic == "ideas":
        return _idea(IDEAS[turn])
    lap, drill = turn, topic
    if topic == "mixed":
        lap, drill = turn // len(_DRILLS), _DRILLS[turn % len(_DRILLS)]
    if drill == "works":
        pair = dealt(pairs.DOUBTFUL, lap, seed, topic)(choice)
        pair = pair.unnormalised(choice) if lap % 3 == 2 else pair
        return Exercise(
            "works", pair, (Question("works", pair.outcome, get_args(pairs.Outcome)),), pair.M
        )
    pair = dealt(pairs.WORKING, turn, seed, topic)(choice)
    if drill == "unnormalised":
        pair, drill = (
            pair.unnormalised(choice),
            ("rate", "bound", "decide")[lap % len(_CALCULATIONS)],
        )
    return {"bound": _bound, "rate": _rate, "decide": _decide}[drill](pair, choice)


def _idea(name: str) -> Exercise:
    pair = pairs.beta_in_box(1, 1, 1)
    trial = _trial(pair, pair.M, 0.2, 0.8) if name == "rule" else None
    return Exercise(name, pair, (_IDEA_QUESTIONS[name],), pair.M, trial=trial)


def _at(formula: Node, x: float) -> float:
    return float(evaluate(formula, x))


def _bound(pair: pairs.Worked, _: SeededChoice) -> Exercise:
    M, Z = float(pair.M), float(pair.Z)
    mistakes = {}
    if pair.is_box:
        mistakes["height"] = M / float(pair.proposal.area)
    if pair.weight is not None:
        mistakes["normalised"] = M / Z
    mode = float(evaluate(pair.target.mode))
    with np.errstate(all="ignore"):
        mistakes |= {
            "inverse": 1 / M,
            "peak_of_f": _at(pair.f, mode),
            "at_mode": _at(pair.ratio, mode),
            "place": _at(pair.where, 0),
            "constants": float(pair.top),
        }
    return Exercise("bound", pair, (Question("M", M, mistakes=mistakes),), pair.M)


def _round_up(least: Exact, choice: SeededChoice) -> Exact:
    """A round number somewhat above `least`, and not 1, which would hide a forgotten factor."""
    value = float(least) * choice.pick((1.02, 1.1, 1.25))
    unit = Fraction(10) ** math.floor(math.log10(value) - 0.001)
    step = unit / (5 if value < 3 * unit else 2)
    rounded = step * math.ceil(value / step)
    return exact(rounded + step * (rounded == 1))


def _rate(pair: pairs.Worked, choice: SeededChoice) -> Exercise:
    width, height = pair.proposal.area, None
    if pair.is_box and width != exact():
        height = _round_up(pair.M / width, choice)
    given = _round_up(pair.M, choice) if height is None else height * width
    M, Z, draws = float(given), float(pair.Z), choice.pick((1, 50, 100, 1000))
    # Each wrong idea of the rate also gives a wrong number of trials.
    rates = {"inverse": M / Z, "rejected": 1 - Z / M}
    if height is not None:
        rates["height"] = Z / float(height)
    if pair.weight is not None:
        rates |= {"forgot_Z": 1 / M, "is_M": M}
    rates["best_M"] = Z / float(pair.M)
    trials = {
        name: draws / rate for name, rate in rates.items() if name not in ("is_M", "rejected")
    }
    trials |= {"one_draw": M / Z, "rejections": draws * (M / Z - 1)}
    questions = (
        Question("rate", Z / M, mistakes=rates),
        Question("trials", draws * M / Z, mistakes=trials),
    )
    return Exercise("rate", pair, questions, given, draws, height)


def _trial(pair: pairs.Worked, M: Exact, x: float, u: float) -> Trial:
    f, g = _at(pair.f, x), _at(pair.g, x)
    return Trial(x, u, f, g, f / (float(M) * g))


def _decide(pair: pairs.Worked, choice: SeededChoice) -> Exercise:
    given = _round_up(pair.M, choice)
    M = float(given)
    places = read_proposal(pair.proposal.family).quantile(np.arange(0.03, 0.98, 0.02))
    trials = (_trial(pair, given, x, 0) for x in sorted({round(float(x), 1) for x in places}) if x)
    trial = choice.pick([one for one in trials if 0.15 < one.chance < 0.85])
    f, g, chance = trial.f, trial.g, trial.chance
    # Near enough that the picture does not tell, and far enough that rounding does not matter.
    u = round(chance + choice.pick((-0.12, -0.08, -0.04, 0.04, 0.08, 0.12)), 2)
    trial = replace(trial, u=u)
    mistakes = {"forgot_M": f / g, "forgot_g": f / M, "only_f": f, "inverse": 1 / chance}
    mistakes |= {"overall": float(pair.Z) / M, "rejected": 1 - chance}
    questions = (
        Question("chance", chance, mistakes=mistakes),
        Question("decision", "accept" if trial.accepted else "reject", ("accept", "reject")),
    )
    return Exercise("decide", pair, questions, given, trial=trial)
