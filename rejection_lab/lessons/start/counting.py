"""A probability found by counting: how often do three jobs in a row take more than five hours?"""

import math

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.frames import animated
from rejection_lab.figures.sketch import sketch
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.start.figures.totals import VIEW, totals_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import solve
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.slider_text import picture_and_words
from rejection_lab.ui.slides import is_slide, show_abridged

_JOBS, _HOURS = 3, 5
# The sum of three exponential times has this density.
TOTAL = GALLERY["gamma"]
_DAYS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 100_000)
_STOPS = (10, 100, 1000, 10_000, 100_000)


def show_counting(visit: Visit, seed: int) -> None:
    t = visit.t
    show_abridged(visit, t("start.prose.question"))
    picture, words = picture_and_words("counting")
    figure, frames = counting_frames(seed, t)
    with picture:
        label, description = t("start.counting.slider"), t("start.counting.figure")
        show_frames(
            visit, "days", label, figure, frames, description, 19, playable=True, stops=_STOPS
        )
    with words:
        if is_slide(visit):
            ui.markdown(t("start.prose.question"))
        show_abridged(visit, t("start.prose.counting"), 2)


@shared
def counting_frames(seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    problem = solve(TOTAL)
    assert problem.target.law is not None
    curves, exact = sketch(problem, VIEW), 1 - float(problem.target.law.cdf(_HOURS))
    totals = np.random.default_rng(seed).standard_exponential((_DAYS[-1], _JOBS)).sum(axis=1)
    names = t.section("figure.names") | t.section("start.counting.names")
    stops: list[Frame] = []
    for days in _DAYS:
        long = int((totals[:days] > _HOURS).sum())
        caption = t(
            "start.counting.caption",
            long=f"{long:,}",
            days=f"{days:,}",
            estimate=f"{long / days:.{math.ceil(math.log10(days))}f}",
            exact=f"{exact:.4f}",
        )
        stops.append({"value": days, "text": f"{days:,}", "caption": caption})
    return animated([totals_figure(curves, totals[:days], _HOURS, names) for days in _DAYS], stops)
