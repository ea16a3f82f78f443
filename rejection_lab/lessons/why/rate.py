"""Why the rate is 1/M and the wait for a draw is geometric."""

import math

import numpy as np

from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.why.examples import Example
from rejection_lab.lessons.why.figures.waiting import ROW, waiting_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.slider_text import picture_and_words
from rejection_lab.ui.slides import show_abridged
from sampler.sampling import judge
from sampler.sampling.diagnostics import waits

_TRIALS = 10_000
_MS = (1.5, 1.75, 2, 2.5, 3, 3.5, 4, 4.5, 5)


def show_rate(visit: Visit, example: Example, seed: int) -> None:
    t = visit.t
    picture, words = picture_and_words("rate")
    figure, frames = _frames(example, seed, t)
    with picture:
        show_frames(visit, "M", "M =", figure, frames, t("why.rate.figure"), stops=(1.5, 2, 3, 5))
    with words:
        show_abridged(visit, t("why.prose.rate"), 0, 1, 2)


@shared
def _frames(example: Example, seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    trials, curves = example.run(seed, _TRIALS), example.curves
    names = {
        **t.section("figure.names"),
        **t.section("why.rate"),
        "row": t("why.rate.row", count=ROW),
        "f": t("why.rate.area", size=1),
        "envelope": t("why.rate.area", size="M"),
    }
    top = 1.12 * _MS[-1] * math.exp(curves.log_peak_g)
    figures, stops = [], list[Frame]()
    for M in _MS:
        run = judge(trials, math.log(M))
        waited = waits(example.problem, run)
        figures.append(waiting_figure(curves, run, waited, top, names))
        lengths = np.diff(np.flatnonzero(run.accepted), prepend=-1)
        caption = t(
            "why.rate.caption",
            trials=f"{_TRIALS:,}",
            rate=f"{run.rate:.3f}",
            true_rate=f"{1 / waited.true_mean:.3f}",
            wait=f"{waited.mean:.2f}",
            true_wait=f"{waited.true_mean:.2f}",
            variance=f"{lengths.var():.2f}",
            true_variance=f"{M * (M - 1):.2f}",
        )
        stops.append({"value": M, "text": f"{M:g}", "caption": caption})
    return animated(figures, stops)
