"""Uniform points under the envelope, of which those under f drop into a histogram."""

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.why.examples import TRIALS, Example
from rejection_lab.lessons.why.figures.falling import FALLEN, falling_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.slider_text import picture_and_words

_STOPS = (1, 2, 3, 4, 6, 7)


def show_geometry(visit: Visit, example: Example, seed: int) -> None:
    t = visit.t
    picture, words = picture_and_words("geometry")
    figure, frames = _frames(example, seed, t)
    with picture:
        description = t("why.geometry.figure")
        show_frames(visit, "drop", "", figure, frames, description, 25, playable=True, stops=_STOPS)
    with words:
        ui.markdown(t("why.prose.geometry"))


@shared
def _frames(example: Example, seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    run, names, (lo, hi) = example.run(seed), dict(t.section("figure.names")), example.reach
    names["below"] = t("why.geometry.below")
    edges = np.linspace(lo, hi, round((hi - lo) / example.dx) + 1)
    counts = {"trials": TRIALS, "kept": run.samples.size, "lost": TRIALS - run.samples.size}
    stops: list[Frame] = []
    for number, stage in enumerate(FALLEN, start=1):
        told = "drop" if FALLEN[stage] and stage != "bars" else stage
        text, caption = (t(f"why.geometry.{told}.{part}", **counts) for part in ("name", "caption"))
        stops.append({"value": number, "text": text, "caption": caption})
    return animated(
        [falling_figure(example.curves, run, edges, one, names) for one in FALLEN], stops
    )
