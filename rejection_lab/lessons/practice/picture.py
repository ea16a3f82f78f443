"""The picture beside an exercise. The link holds its slider's position as a share from 0 to 1."""

import math
from dataclasses import replace

from rejection_lab.figures.diagnostics import ratio_figure
from rejection_lab.figures.style import Frame
from rejection_lab.lessons.practice.exercises import Exercise, exercise
from rejection_lab.lessons.practice.exercises.trying import STOPS, round_Ms
from rejection_lab.lessons.practice.figures.exercise import (
    cloud_picture,
    envelope_picture,
    trial_picture,
)
from rejection_lab.lessons.practice.place import Place
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_figure, show_frames
from sampler.expr import to_text
from sampler.sampling.diagnostics import ratio_curve

_SEED, _TRIALS, _U_STOPS = 4, 400, 100
# What each kind of exercise has on its slider, and where that starts.
_SLIDERS = {
    "envelope": ("M", 0.25),
    "bound": ("M", 0.15),
    "works": ("M", 0.3),
    "rule": ("u", 0.3),
    "decide": ("u", 0.01),
    "share": ("cloud", 0),
    "rate": ("trials", 0.25),
}


def pair_of(task: Exercise) -> Pair:
    lo, hi = map(to_text, task.pair.target.ends)
    return Pair(to_text(task.pair.f), lo, hi, task.pair.proposal.family)


def lab_values(task: Exercise) -> dict[str, str]:
    """The link that opens the exercise in the Lab, with its M if it gives one."""
    given = {"M": to_text(task.M.times())} if task.kind in ("rate", "decide") else {}
    return pair_of(task).link_values() | given


def show_picture(visit: Visit, place: Place, task: Exercise) -> None:
    t, (slider, start) = visit.t, _SLIDERS[task.kind]
    if "at" not in visit.link.values:
        visit.link.update({"at": str(start)})
    figure, frames = _frames(place, t)
    label, description = t(f"practice.slider.{slider}"), t("practice.description")
    show_frames(visit, "at", label, figure, frames, description, 21)


def show_ratio(visit: Visit, task: Exercise) -> None:
    """f/g against M, for a solution that turns on it. Where no M works, an ample one is shown."""
    if task.kind not in ("bound", "works") or task.pair.outcome == "support":
        return
    t, pair = visit.t, pair_of(task)
    problem = solve(pair)
    M = float(task.M) if task.pair.outcome == "works" else round_Ms(task, problem)[STOPS // 2]
    curve = ratio_curve(problem, *curves(pair).view)
    figure = ratio_figure(curve, math.log(M), False, lambda key: t(f"diagnostics.ratio.{key}"))
    show_figure("ratio", figure, t("diagnostics.ratio.title"), 13)


@shared
def _frames(place: Place, t: Translator) -> tuple[bytes, list[Frame]]:
    task = exercise(place.seed, place.topic, place.number)
    pair, slider, names = pair_of(task), _SLIDERS[task.kind][0], t.section("practice.legend")
    problem, shape, M = solve(pair), curves(pair), float(task.M)
    run = problem.run(_TRIALS, _SEED, M)
    if slider == "M":
        Ms = round_Ms(task, problem)
        figure, changes = envelope_picture(shape, run, Ms, names)
        told = [(f"{one:g}", t(f"practice.caption.{task.kind}")) for one in Ms]
    elif task.trial is not None:
        trials = [replace(task.trial, u=step / _U_STOPS) for step in range(1, _U_STOPS + 1)]
        figure, changes = trial_picture(shape, run, trials, names)
        told = [
            (f"{one.u:.2f}", t(f"practice.caption.{'under' if one.accepted else 'over'}", u=one.u))
            for one in trials
        ]
    else:
        if slider == "cloud":
            Ms = [M * (1 + step / 15) for step in range(26)]
            runs = [(problem.run(_TRIALS, _SEED, one), _TRIALS) for one in Ms]
            texts = [f"{one:.3g}" for one in Ms]
        else:
            runs = [(run, _TRIALS * step // STOPS) for step in range(1, STOPS + 1)]
            texts = [str(count) for _, count in runs]
        figure, changes = cloud_picture(shape, runs, names)
        counts = (
            t("practice.caption.count", kept=one.accepted[:count].sum(), n=count)
            for one, count in runs
        )
        told = list(zip(texts, counts, strict=True))
    frames: list[Frame] = [
        {"value": round(step / len(told), 3), "text": text, "caption": caption, "traces": traces}
        for step, ((text, caption), traces) in enumerate(zip(told, changes, strict=True), 1)
    ]
    frames[0]["value"] = 0
    return encode(figure), frames
