"""The opening scene: trials in the plane, as many as the slider says, and the verdict on them."""

import math

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.style import Frame
from rejection_lab.lessons.dimensions.figures.plane import MOST_POINTS, PlanePlot
from rejection_lab.lessons.dimensions.picker import Plane, pick_plane, solve_plane
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_figure, show_frames, show_typeset
from rejection_lab.ui.controls import show_text
from rejection_lab.ui.problem_picker import show_named
from rejection_lab.ui.slider_text import picture_and_words
from rejection_lab.ui.slides import is_slide, off_slide
from sampler import Problem2D, Run
from sampler.magnitude import format_log
from sampler.sampling import judge
from sampler.sampling.diagnostics import estimate_area

_STOPS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)
_HEIGHT = 32


def show_plane(visit: Visit, seed: int) -> None:
    t = visit.t
    picture, words = picture_and_words("plane")
    with words:
        with off_slide(visit):
            plane, as_typed = pick_plane(visit)
        if plane is None:
            return
        problem = solve_plane(plane)
        if is_slide(visit):
            ui.markdown(t("dimensions.plane_lead"))
            show_typeset("f", f"f = {problem.target.formula.latex}")
            for number, g in enumerate(problem.proposals, start=1):
                show_named(g, f"g{number}", f"g_{number}")
        if as_typed:
            works = problem.bound.verdict == "ok"
            show_text(describe_plane(problem, t), "good" if works else "warning")
    with picture:
        ui.working(t("dimensions.working"))
        plot, frames = plane_frames(plane, seed, t)
        description = t("dimensions.plane_description")
        if frames:
            show_frames(
                visit,
                "n",
                t("dimensions.trials"),
                plot,
                frames,
                description,
                _HEIGHT,
                playable=True,
                stops=(10, 100, 1000, 10_000, 100_000),
            )
        else:
            show_figure("contours", plot, description, _HEIGHT)


def describe_plane(problem: Problem2D, t: Translator) -> str:
    bound = problem.bound
    x, y = (f"{value:.4g}".replace("inf", "∞") for value in bound.where or (0, 0))
    where = f"({x}, {y})".replace("(-", "(−").replace(" -", " −")
    if bound.verdict == "unknown":
        return t("dimensions.verdict.unknown")
    if bound.cause == "zero":
        return t("verdict.not_integrable.zero")
    if bound.log_M is None:
        return t(f"dimensions.verdict.{bound.verdict}.{bound.cause or 'part'}", where=where)
    rate = ""
    if problem.log_Z is not None:
        log_rate = min(problem.log_Z - bound.log_M, 0)
        rate = t(
            "dimensions.verdict.rate", rate=format_log(log_rate, 4), Z=format_log(problem.log_Z, 6)
        )
    return t(f"verdict.ok.{'proved' if bound.proved else 'estimated'}", M=bound.M_text, place=rate)


@shared
def _plot(plane: Plane, t: Translator) -> PlanePlot:
    names = {name: t(f"dimensions.plot.{name}") for name in ("f", "accepted", "rejected")}
    return PlanePlot(solve_plane(plane), names)


@shared
def plane_frames(plane: Plane, seed: int, t: Translator) -> tuple[bytes, list[Frame]]:
    problem, plot = solve_plane(plane), _plot(plane, t)
    stops = [stop for stop in _STOPS if stop <= problem.most_trials]
    if (run := _run(problem, stops[-1], seed)) is None:
        return encode(plot.figure([])), []
    frames = []
    for stop in stops:
        # Past MOST_POINTS the points stay as the figure has them, and only the histograms change.
        traces = list(enumerate(plot.trials(run, stop)))[2 * (stop >= MOST_POINTS) :]
        changes = {str(index): trace for index, trace in traces}
        frames.append(
            Frame(
                value=stop,
                text=f"{stop:,}",
                caption=_caption(problem, run, stop, t),
                traces=changes,
            )
        )
    return encode(plot.figure(plot.trials(run, stops[-1]))), frames


def _run(problem: Problem2D, trials: int, seed: int) -> Run | None:
    """At the smallest M, or with the verdict `unknown` at the highest ratio that was found."""
    bound = problem.bound
    if bound.verdict != "unknown":
        return None if bound.log_M is None else problem.run(trials, seed)
    run = problem.run(trials, seed, M=1)
    ratios = np.append(
        run.threshold + np.log(run.u), np.nan if bound.highest is None else bound.highest
    )
    ratios = ratios[np.isfinite(ratios)]
    return judge(run, float(ratios.max())) if len(ratios) else None


def _caption(problem: Problem2D, run: Run, shown: int, t: Translator) -> str:
    accepted = int(run.accepted[:shown].sum())
    area = estimate_area(problem, run, shown)
    is_pi = problem.log_Z is not None and abs(problem.log_Z - math.log(math.pi)) < 1e-6
    caption = t(
        f"dimensions.caption.{'none' if not accepted else 'pi' if is_pi else 'volume'}",
        accepted=f"{accepted:,}",
        trials=f"{shown:,}",
        M=format_log(run.log_M, 5),
        estimate=format_log(area.log_Z, 5),
        lo=format_log(area.log_lo, 4),
        hi=format_log(area.log_hi, 4),
    )
    if problem.bound.verdict == "ok":
        return caption
    return t("dimensions.caption.unverified", M=format_log(run.log_M, 5), caption=caption)
