"""One method at a time: its picture, which can be stepped through, and a caption for each step."""

from collections.abc import Callable

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.cloud import plotted_log_M, rounded
from rejection_lab.figures.filling import STOPS, Backdrop, Picture
from rejection_lab.figures.inversion import inverse_picture
from rejection_lab.figures.style import Frame
from rejection_lab.lessons.compare import demonstration
from rejection_lab.lessons.compare.figures import methods as method_pictures
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.controls import choice, show_text
from rejection_lab.ui.problem_picker import show_named
from rejection_lab.ui.slides import is_slide, off_slide, show_abridged
from sampler import Problem
from sampler.magnitude import format_log

_STRETCHES = {"short": 0.1, "tuned": 1.0, "long": 10.0}
# A chain that has spanned less of f than this has not yet been everywhere that matters.
_MOST_OF_F = 0.85

# A picture, and from a count the name of its caption with the values for it.
Told = tuple[Picture, Callable[[int], tuple[str, dict[str, object]]]]


def show_method(visit: Visit, method: str, pair: Pair, seed: int) -> None:
    t, stride = visit.t, "tuned"
    picture, words = ui.columns([5, 3], gap="medium")
    with words:
        with off_slide(visit):
            ui.subheading(t(f"compare.full_name.{method}"))
        show_abridged(visit, t(f"compare.prose.{method}"), 0, 2)
        if is_slide(visit) and method in ("rejection", "importance"):
            show_named(solve(pair).proposal)
        if caveat := _caveat(method, solve(pair), t):
            show_text(caveat, "warning")
        if method == "metropolis":
            strides = {name: t(f"compare.stride.{name}") for name in _STRETCHES}
            stride = choice(visit, "step", t("compare.stride.label"), strides, "pills")
    ui.working(t("compare.drawing"))
    figure, frames = _frames(method, pair, seed, stride, t)
    label, description = t(f"compare.count.{method}"), t(f"compare.description.{method}")
    with picture:
        show_frames(visit, "n", label, figure, frames, description, 25, playable=True, stops=STOPS)


def _caveat(method: str, problem: Problem, t: Translator) -> str:
    """What a g with no valid M does to the two methods that draw from it."""
    verdict = problem.bound.verdict
    if verdict == "ok" or method not in ("rejection", "importance"):
        return ""
    if method == "rejection":
        trust = "unverified" if verdict == "unknown" else "wrong"
        return t(f"compare.caveat.{trust}", M=format_log(plotted_log_M(problem), 3))
    return "" if verdict == "unknown" else t(f"compare.caveat.{verdict}")


@shared
def _frames(
    method: str, pair: Pair, seed: int, stride: str, t: Translator
) -> tuple[bytes, list[Frame]]:
    problem = solve(pair)
    assert problem.target.law is not None
    names = t.section("compare.legend")
    back = Backdrop(curves(pair), problem.target.law, problem.target.discrete, names)
    if method == "metropolis":
        (figure, frames), tell = _metropolis(back, problem, seed, _STRETCHES[stride])
    else:
        tellers = {"inverse": _inverse, "rejection": _rejection, "importance": _importance}
        (figure, frames), tell = tellers[method](back, problem, seed)
    for frame in frames:
        caption, values = tell(int(frame["value"]))
        frame["caption"] = t(f"compare.caption.{caption}", n=frame["text"], **values)
    return encode(figure), frames


def _place(back: Backdrop, x: float) -> str:
    """x with as many digits as the plot can tell apart."""
    lo, hi = back.curves.view
    return f"{float(rounded(x, 30 * (hi - lo))):.15g}".replace("-", "−")


def _inverse(back: Backdrop, problem: Problem, seed: int) -> Told:
    draws = demonstration.inversions(problem, seed)

    def tell(n: int) -> tuple[str, dict[str, object]]:
        return "inverse", {"u": f"{draws.u[n - 1]:.3f}", "x": _place(back, draws.x[n - 1])}

    return inverse_picture(back, draws), tell


def _rejection(back: Backdrop, problem: Problem, seed: int) -> Told:
    run = demonstration.trials(problem, seed)

    def tell(n: int) -> tuple[str, dict[str, object]]:
        values = {"x": _place(back, run.x[n - 1]), "kept": f"{run.accepted[:n].sum():,}"}
        return "accepted" if run.accepted[n - 1] else "rejected", {**values}

    return method_pictures.rejection_picture(back, run), tell


def _importance(back: Backdrop, problem: Problem, seed: int) -> Told:
    draws = demonstration.weighted(problem, seed)

    def tell(n: int) -> tuple[str, dict[str, object]]:
        weight, worth = format_log(draws.log_ratio[n - 1], 3), f"{draws.effective(n):,.1f}"
        return "importance", {"x": _place(back, draws.x[n - 1]), "weight": weight, "worth": worth}

    return method_pictures.importance_picture(back, draws), tell


def _metropolis(back: Backdrop, problem: Problem, seed: int, stretch: float) -> Told:
    walk = demonstration.chain(problem, seed, stretch)

    def tell(n: int) -> tuple[str, dict[str, object]]:
        if (worth := walk.effective(n)) is not None:
            ends = walk.x[: n + 1].min(), walk.x[: n + 1].max()
            reached = float(np.ptp(back.law.cdf([ends[0] - back.discrete, ends[1]])))
            return "chain" if reached > _MOST_OF_F else "stuck", {
                "rate": f"{walk.accepted[:n].mean():.0%}",
                "worth": f"{worth:,.0f}",
                "lo": _place(back, ends[0]),
                "hi": _place(back, ends[1]),
                "reached": f"{reached:.0%}",
            }
        places = {"x": _place(back, walk.x[n - 1]), "to": _place(back, walk.proposed[n - 1])}
        return "moved" if walk.accepted[n - 1] else "stayed", {**places}

    return method_pictures.metropolis_picture(back, walk), tell
