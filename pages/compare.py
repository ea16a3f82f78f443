"""Inverse transform, rejection, importance sampling and Metropolis-Hastings on one target."""

from rejection_lab import ui
from rejection_lab.lessons.compare.comparison import METHODS
from rejection_lab.lessons.compare.pictures import show_method
from rejection_lab.lessons.compare.race import show_counting, show_race
from rejection_lab.lessons.compare.subject import pick_subject
from rejection_lab.model.link import Changes
from rejection_lab.model.pair import Pair
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import pick
from rejection_lab.ui.course import COURSE_KEYS, Lesson, show_lesson
from rejection_lab.ui.problem_picker import follow_target
from rejection_lab.ui.slides import is_slide, show_large_points

KEYS = {
    "method": "inverse",
    "f": "6x(1-x)",
    "lo": "0",
    "hi": "1",
    "discrete": "",
    "g": "",
    "n": "12",
    "step": "tuned",
    "budget": "1000",
    "estimate": "mean",
    "seed": "4",
    **COURSE_KEYS,
}
_LESSON = Lesson(
    "method",
    {
        **{method: {"n": "1"} for method in METHODS},
        "all": {"budget": "300"},
        "choosing": {"point": "1"},
    },
    "compare.full_name.{}",
    answers=("c", "b"),
    topic="exam",
)


def follow(_: Visit, edit: Changes) -> Changes:
    return follow_target(edit, {"g": None})


def render(visit: Visit) -> None:
    show_lesson(visit, _LESSON, _show_slide if is_slide(visit) else _show_scenes)


def _show_slide(visit: Visit) -> None:
    method = visit.option("method", _LESSON.scenes, KEYS["method"])
    if method == "choosing":
        show_large_points(visit, visit.t("compare.prose.choosing"))
    elif subject := pick_subject(visit):
        _show_chosen(visit, method, *subject)


def _show_chosen(visit: Visit, method: str, pair: Pair, seed: int) -> None:
    if method in METHODS:
        show_method(visit, method, pair, seed)
    else:
        show_race(visit, pair, seed)


def _show_scenes(visit: Visit) -> None:
    t = visit.t
    ui.markdown(t("compare.lead"))
    method = visit.option("method", _LESSON.scenes, KEYS["method"])
    names = {name: t(f"compare.name.{name}") for name in (*METHODS, "all")}
    with ui.box("compare-method"):
        chosen = method if method in names else "all"
        pick("method", t("compare.method"), names, chosen, "pills", {"check": None})
    scene = ui.box()
    if subject := pick_subject(visit):
        with scene:
            _show_chosen(visit, method, *subject)
        if method in METHODS:
            ui.heading(t("compare.full_name.all"))
            show_race(visit, *subject)

    ui.heading(t("compare.heading.counting"))
    show_counting(t)
    ui.heading(t("compare.full_name.choosing"))
    ui.markdown(t("compare.prose.choosing"))
