"""Inversion in closed form: three densities whose CDF can be solved for x by hand."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.filling import LENGTH, STOPS, Backdrop
from rejection_lab.figures.inversion import Inversions, inverse_picture
from rejection_lab.figures.sketch import sketch
from rejection_lab.figures.style import Frame
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.controls import choice
from rejection_lab.ui.slider_text import picture_and_words
from rejection_lab.ui.slides import is_slide, off_slide, show_abridged
from sampler.arrays import Floats


@dataclass(frozen=True)
class Invertible:
    """`working` is the inverse of the CDF as the caption writes it, with a place for u."""

    pair: Pair
    view: tuple[float, float]
    inverse: Callable[[Floats], Floats]
    working: str


EXAMPLES = {
    "exponential": Invertible(
        Pair("exp(-x)", "0", "inf", "exponential(1)"),
        (-0.15, 6),
        lambda u: -np.log1p(-u),
        "−ln(1 − {u})",
    ),
    "logistic": Invertible(
        Pair("logistic(0,1)", "-inf", "inf", "logistic(0,1)"),
        (-7, 7),
        lambda u: np.log(u / (1 - u)),
        "ln({u} / (1 − {u}))",
    ),
    "ramp": Invertible(Pair("2x", "0", "1", "uniform(0,1)"), (-0.03, 1.03), np.sqrt, "√{u}"),
}


def show_inverting(visit: Visit, seed: int) -> None:
    t = visit.t
    show_abridged(visit, t("start.prose.inverting"))
    with off_slide(visit), ui.box("scene-picker"):
        titles = {name: t(f"start.examples.{name}") for name in EXAMPLES}
        name = choice(visit, "example", t("start.inverting.example"), titles, "pills")
    picture, words = picture_and_words("inverting")
    figure, frames = inverting_frames(name, seed, t)
    with picture:
        label, description = t("start.inverting.slider"), t("start.inverting.figure")
        show_frames(visit, "n", label, figure, frames, description, 24, playable=True, stops=STOPS)
    with words:
        if is_slide(visit):
            ui.markdown(t("start.prose.inverting"))
        working = f"{t(f'start.prose.{name}')}\n\n{t('start.prose.inverting_proof')}"
        show_abridged(visit, working, 0)


@shared
def inverting_frames(name: str, seed: int, t: Translator) -> tuple[bytes, list[Frame]]:
    example = EXAMPLES[name]
    problem = solve(example.pair)
    assert problem.target.law is not None
    # u has only the digits that the caption shows, so that a calculator gives the same x.
    u = np.random.default_rng(seed).random(LENGTH).round(3).clip(0.001, 0.999)
    draws, names = Inversions(u, example.inverse(u)), t.section("start.inverting.names")
    back = Backdrop(sketch(problem, example.view), problem.target.law, False, names)
    figure, frames = inverse_picture(back, draws)
    for frame in frames:
        index = int(frame["value"]) - 1
        shown, x = f"{u[index]:.3f}", f"{draws.x[index]:.3f}".replace("-", "−")
        facts = {"n": frame["text"], "u": shown, "working": example.working.format(u=shown), "x": x}
        frame["caption"] = t("start.inverting.caption", **facts)
    return encode(figure), frames
