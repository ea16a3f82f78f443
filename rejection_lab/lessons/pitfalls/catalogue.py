"""The mistakes. Their words are under `pitfalls` in the catalogues, by the same names."""

import math
from dataclasses import replace

from rejection_lab.lessons.pitfalls import mistakes
from rejection_lab.lessons.pitfalls.experiment import TRIALS, Experiment, Knob
from rejection_lab.lessons.pitfalls.in_a_cube import InACube
from rejection_lab.lessons.pitfalls.mistakes import Outcome
from rejection_lab.lessons.pitfalls.on_a_line import OnALine, Samplers
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.pair import Pair, solve
from sampler import Problem
from sampler.methods import log_ball_rate

_BETA, _NORMAL = GALLERY["beta"], GALLERY["normal_laplace"]
_WANTED = 1000
_JUDGED = ("distance", "fit")
_CENTRE = Knob("μ", (0.3, 0.4, 0.5, 0.6, 0.7), 0.6)


def _against(right: Pair) -> Samplers:
    """The rule as written: on a pair that works with its smallest M, and on the one given."""
    return lambda problem, M, seed: (
        mistakes.by_the_rule(solve(right), TRIALS, seed),
        mistakes.by_the_rule(problem, TRIALS, seed, M),
    )


def _with_wrong_loop(sampler: mistakes.Sampler) -> OnALine:
    """g reaches beyond f's support, which is where the two wrong loops differ."""
    return OnALine(
        _CENTRE,
        lambda centre: (replace(_BETA, g=f"normal({centre:g},0.35)"), None),
        lambda problem, _, seed: (
            mistakes.by_the_rule(problem, TRIALS, seed),
            sampler(problem, TRIALS, seed),
        ),
        ("kept", "rate", "variance", *_JUDGED),
        view=(-0.5, 1.5),
        binned=(-0.5, 1.5),
    )


def _budgets(problem: Problem, M: float | None, seed: int) -> tuple[Outcome, Outcome]:
    assert M is not None
    return mistakes.budgeting(problem, _WANTED, seed, M)


EXPERIMENTS: dict[str, Experiment] = {
    "small_m": OnALine(
        Knob("M", (0.5, 0.75, 1, 1.2, 1.3, 1.4), 1),
        lambda M: (_BETA, M),
        _against(_BETA),
        ("M", "rate", "variance", *_JUDGED),
    ),
    "large_m": OnALine(
        Knob("M", (3, 5, 7.5, 10, 15), 7.5),
        lambda M: (_BETA, M),
        _against(_BETA),
        ("M", "kept", "rate", *_JUDGED),
    ),
    "keep_rejected": _with_wrong_loop(mistakes.keeping_rejected),
    "redraw_u": _with_wrong_loop(mistakes.redrawing_only_u),
    "rate_is_m": OnALine(
        Knob("M", (1.5, 2, 2.5, 3, 4, 5), 2),
        lambda M: (_BETA, M),
        _budgets,
        ("trials", "kept", "rate", "distance"),
    ),
    "normalise": OnALine(
        Knob("c", (1, 2, 3, 12, 18, 24), 12),
        lambda c: (replace(_BETA, f=f"{c:g}x(1-x)"), None),
        lambda problem, _, seed: (
            mistakes.by_the_rule(problem, TRIALS, seed),
            mistakes.normalising_first(problem, TRIALS, seed),
        ),
        ("M", "kept", "mean", "area", "distance"),
    ),
    "light_tails": OnALine(
        Knob("M", (3, 4, 5, 7, 10), 5),
        lambda M: (replace(_NORMAL, g="normal(0,0.8)"), M),
        _against(replace(_NORMAL, g="normal(0,1.2)")),
        ("g", "rate", "tail", *_JUDGED),
        view=(-5.5, 5.5),
        binned=(-4, 4),
        tail=lambda _: (4, 12),
        log_scale=True,
    ),
    "small_support": OnALine(
        Knob("b", (0.6, 0.7, 0.8, 0.9, 0.95, 0.98), 0.9),
        lambda b: (replace(_BETA, g=f"uniform(0,{b:g})"), 1.5),
        _against(_BETA),
        ("g", "rate", "tail", *_JUDGED),
        tail=lambda b: (b, 1),
    ),
    "dimension": InACube(Knob("d", (3, 4, 5, 6, 8, 10, 12, 15, 20), 10)),
}
# The prediction that holds wherever the knob stands.
ANSWERS = {
    "small_m": "b",
    "large_m": "a",
    "keep_rejected": "c",
    "redraw_u": "b",
    "rate_is_m": "c",
    "normalise": "a",
    "light_tails": "c",
    "small_support": "b",
    "dimension": "c",
}


def facts() -> dict[str, object]:
    """The numbers that the experiments' words quote."""
    return {
        "best": solve(_BETA).bound.M_text,
        "disc": f"{math.exp(log_ball_rate(2)):.0%}",
        "redraws": f"{mistakes.MOST_REDRAWS:,}",
    }
