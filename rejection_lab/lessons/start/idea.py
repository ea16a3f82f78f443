"""A first look at rejection sampling, on the density that inversion could not handle."""

from rejection_lab.figures.cloud import cloud_figure
from rejection_lab.figures.sketch import sketch
from rejection_lab.lessons.start.counting import TOTAL
from rejection_lab.lessons.start.figures.totals import VIEW
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import solve
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_figure
from rejection_lab.ui.controls import show_link
from rejection_lab.ui.slider_text import picture_and_words
from rejection_lab.ui.slides import off_slide, show_points

_TRIALS = 500


def show_idea(visit: Visit, seed: int) -> None:
    t = visit.t
    picture, words = picture_and_words("idea")
    with picture:
        show_figure("idea", _cloud(seed, t), t("start.idea_figure"), 18)
    with words:
        show_points(visit, t("start.prose.idea"))
        run = {"n": str(_TRIALS), "seed": str(seed)}
        with off_slide(visit):
            show_link(visit, t("shell.open_in_lab"), "lab", TOTAL.link_values() | run)


@shared
def _cloud(seed: int, t: Translator) -> bytes:
    problem, names = solve(TOTAL), t.section("figure.names")
    return encode(cloud_figure(sketch(problem, VIEW), problem.run(_TRIALS, seed), names))
