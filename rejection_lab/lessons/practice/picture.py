"""The picture beside an exercise. The link holds its slider's position as a share from 0 to 1."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rejection_lab.figures.diagnostics import ratio_figure
from rejection_lab.figures.style import Frame
from rejection_lab.lessons.practice.exercises import Exercise
from rejection_lab.lessons.practice.exercises.faults import Fault
from rejection_lab.lessons.practice.exercises.inversion import Inversion
from rejection_lab.lessons.practice.exercises.on_a_pair import OnPair, at
from rejection_lab.lessons.practice.exercises.tables import Table
from rejection_lab.lessons.practice.exercises.trying import STOPS, round_Ms, round_stops
from rejection_lab.lessons.practice.exercises.tuning import Tuning
from rejection_lab.lessons.practice.figures import exercise as draw
from rejection_lab.lessons.practice.place import Place
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_figure, show_frames
from sampler.expr import X, evaluate, to_text
from sampler.sampling.diagnostics import ratio_curve

_SEED, _TRIALS, _U_STOPS, _HEIGHT = 4, 400, 100, 21
# A picture, its slider's label, the text and caption at each stop, and the stop that it opens on.
_Slides = tuple[draw.Picture, str, list[tuple[str, str]], int]


def pair_of(task: OnPair) -> Pair:
    lo, hi = map(to_text, task.pair.target.ends)
    return Pair(to_text(task.pair.f), lo, hi, task.pair.proposal.family)


def lab_values(task: Exercise) -> dict[str, str] | None:
    """The link that opens the exercise in the Lab, with its M if it gives one."""
    if isinstance(task, Table):
        weights = ", ".join(f"{x}: {float(f):g}" for x, f in zip(task.x, task.f, strict=True))
        return Pair(f"table({weights})", g=task.family).link_values()
    if not isinstance(task, OnPair):
        return None
    given = {} if task.pair.M == task.M else {"M": to_text(task.M.times())}
    return pair_of(task).link_values() | given


def has_picture(task: Exercise) -> bool:
    return isinstance(task, OnPair | Table | Inversion)


def show_picture(visit: Visit, place: Place, *, answered: bool) -> None:
    """Until a trial has been `answered` for, its picture does not judge it."""
    t, task = visit.t, place.exercise
    description = t("practice.description")
    if isinstance(task, Fault):
        show_figure("output", _output(place, t), description, _HEIGHT)
        return
    figure, label, frames, start = _frames(place, t, answered or task.kind != "decide")
    # No slider stops at 0.01. Links that were copied from a trial's address bar often hold it.
    if visit.link.values.get("at", "0.01") == "0.01":
        visit.link.update({"at": str(frames[start]["value"])})
    show_frames(visit, "at", label, figure, frames, description, _HEIGHT)


def show_ratio(visit: Visit, task: Exercise) -> None:
    """f/g against M, for a solution that turns on it. Where no M works, an ample one is shown."""
    if not isinstance(task, OnPair) or "ratio" not in task.solution():
        return
    t, pair = visit.t, pair_of(task)
    problem = solve(pair)
    M = float(task.M) if task.pair.outcome == "works" else round_Ms(task, problem)[STOPS // 2]
    curve = ratio_curve(problem, *curves(pair).view)
    figure = ratio_figure(curve, math.log(M), False, lambda key: t(f"diagnostics.ratio.{key}"))
    show_figure("ratio", figure, t("diagnostics.ratio.title"), 13)


@shared
def _output(place: Place, t: Translator) -> bytes:
    task = place.exercise
    assert isinstance(task, Fault)
    shape = curves(pair_of(task))
    # The area is taken over all of g, of which the picture may show only a part.
    lo, hi = solve(pair_of(task)).proposal.quantile([1e-7, 1 - 1e-7])
    wide = np.linspace(lo, hi, 4000)
    area = np.trapezoid(task.output_shape(wide), wide)
    output = np.zeros_like(shape.x)
    proposed = np.isfinite(shape.log_g)
    output[proposed] = task.output_shape(shape.x[proposed]) / area
    return encode(draw.output_figure(shape, output, _names(t)))


@shared
def _frames(place: Place, t: Translator, judged: bool) -> tuple[bytes, str, list[Frame], int]:
    match task := place.exercise:
        case Table():
            slides = _table(task, t)
        case Inversion():
            slides = _inverse(task, t)
        case Tuning():
            slides = _family(task, t)
        case OnPair(kind="rule" | "decide"):
            slides = _trial(task, t, judged)
        case OnPair(kind="share" | "rate" | "wait" | "constant"):
            slides = _cloud(task, t)
        case _:
            assert isinstance(task, OnPair)
            slides = _envelope(task, t)
    (figure, changes), label, told, start = slides
    frames: list[Frame] = [
        {"value": round(step / len(told), 3), "text": text, "caption": caption, "traces": traces}
        for step, ((text, caption), traces) in enumerate(zip(told, changes, strict=True), 1)
    ]
    frames[0]["value"] = 0
    return encode(figure), label, frames, start


def _names(t: Translator) -> dict[str, str]:
    return t.section("figure.names") | t.section("practice.legend")


def _told(numbers: Sequence[float], caption: str) -> list[tuple[str, str]]:
    return [(f"{number:g}", caption) for number in numbers]


def _envelope(task: OnPair, t: Translator) -> _Slides:
    pair = pair_of(task)
    problem = solve(pair)
    Ms, run = round_Ms(task, problem), problem.run(_TRIALS, _SEED, float(task.M))
    picture = draw.envelope_picture(curves(pair), run, Ms, _names(t))
    start = {"envelope": 9, "small": 9, "works": 11}.get(task.kind, 5)
    caption = t(f"practice.caption.{'bound' if task.kind == 'exam' else task.kind}")
    return picture, "M =", _told(Ms, caption), start


def _trial(task: OnPair, t: Translator, judged: bool) -> _Slides:
    assert task.trial
    pair, names = pair_of(task), _names(t)
    run = solve(pair).run(_TRIALS, _SEED, float(task.M))
    trials = [replace(task.trial, u=step / _U_STOPS) for step in range(1, _U_STOPS + 1)]
    sides = [("under" if one.accepted else "over") if judged else "trial" for one in trials]
    told = [
        (f"{one.u:.2f}", t(f"practice.caption.{side}", u=one.u, x=one.x))
        for one, side in zip(trials, sides, strict=True)
    ]
    picture = draw.trial_picture(curves(pair), run, trials, names, judged=judged)
    return picture, "u =", told, round(task.trial.u * _U_STOPS) - 1


def _cloud(task: OnPair, t: Translator) -> _Slides:
    pair, M = pair_of(task), float(task.M)
    if task.kind == "share":
        Ms = [M * (1 + step / 15) for step in range(26)]
        runs = [(solve(pair).run(_TRIALS, _SEED, one), _TRIALS) for one in Ms]
        label, texts, start = "M =", [f"{one:.3g}" for one in Ms], 0
    else:
        run = solve(pair).run(_TRIALS, _SEED, M)
        runs = [(run, _TRIALS * step // STOPS) for step in range(1, STOPS + 1)]
        label, texts, start = t("practice.trials"), [str(count) for _, count in runs], 9
    counts = (
        t("practice.caption.count", kept=one.accepted[:count].sum(), n=count) for one, count in runs
    )
    picture = draw.cloud_picture(curves(pair), runs, _names(t))
    return picture, label, list(zip(texts, counts, strict=True)), start


def _family(task: Tuning, t: Translator) -> _Slides:
    pair, family = pair_of(task), task.family
    shape, run = curves(pair), solve(pair).run(_TRIALS, _SEED, float(task.M))
    # Outside its limits, the parameter gives f/g no peak.
    stops = [s for s in round_stops(float(family.parameter)) if 0 < at(family.peak, s) < math.inf]
    roofs = [at(family.M, stop) * family.shape(stop, shape.x) for stop in stops]
    picture = draw.family_picture(shape, run, roofs, _names(t))
    caption = t("practice.caption.tune", letter=family.letter)
    return picture, f"{family.letter} =", _told(stops, caption), 4


def _table(task: Table, t: Translator) -> _Slides:
    Ms = round_stops(float(max(task.ratios)))
    f, g = np.array(task.f, dtype=float), np.array(task.g, dtype=float)
    picture = draw.table_picture(task.x, f, g, Ms, _names(t))
    return picture, "M =", _told(Ms, t("practice.caption.bound")), 7


def _inverse(task: Inversion, t: Translator) -> _Slides:
    law, us = task.law, [step / 20 for step in range(1, 20)]
    inverse = law.quantile(X)
    lo, hi = (float(evaluate(end)) for end in law.ends)
    ends = [end if math.isfinite(end) else at(inverse, u) for end, u in ((lo, 0.03), (hi, 0.97))]
    x = np.linspace(ends[0], ends[1], 200)
    points = list(zip(us, evaluate(inverse, us).tolist(), strict=True))
    picture = draw.inverse_picture(x, evaluate(law.cdf, x), points)
    return picture, "u =", _told(us, t("practice.caption.invert")), round(task.u * 20) - 1
