"""Inverse transform, rejection, importance sampling and Metropolis-Hastings on one target."""

from rejection_lab import ui
from rejection_lab.lessons.compare.comparison import METHODS
from rejection_lab.lessons.compare.pictures import show_method
from rejection_lab.lessons.compare.race import show_counting, show_race
from rejection_lab.lessons.compare.subject import pick_subject
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import choice
from rejection_lab.ui.course import CHECK_KEYS, lesson
from rejection_lab.ui.problem_picker import follow_target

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
    **CHECK_KEYS,
}


def follow(_: Visit, edit: Changes) -> Changes:
    return follow_target(edit, {"g": None})


def render(visit: Visit) -> None:
    t = visit.t
    with lesson(visit, answers=("c", "b"), topic="exam"):
        if visit.view != "projector":
            ui.markdown(t("compare.lead"))
        names = {name: t(f"compare.name.{name}") for name in (*METHODS, "all")}
        with ui.box("compare-method"):
            method = choice(visit, "method", t("compare.method"), names, "pills")
        scene = ui.box()
        subject = pick_subject(visit)
        if subject and method == "all":
            with scene:
                show_race(visit, *subject)
        elif subject:
            with scene:
                show_method(visit, method, *subject)
            ui.heading(t("compare.heading.race"))
            show_race(visit, *subject)

        ui.heading(t("compare.heading.counting"))
        show_counting(t)
        ui.heading(t("compare.heading.choosing"))
        ui.markdown(t("compare.prose.choosing"))
