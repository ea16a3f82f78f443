"""The first lesson: why one draws random numbers, inversion, and why another method is needed."""

from rejection_lab import ui
from rejection_lab.lessons.start.counting import show_counting
from rejection_lab.lessons.start.idea import show_idea
from rejection_lab.lessons.start.inverting import show_inverting
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import seed_field
from rejection_lab.ui.course import CHECK_KEYS, lesson
from rejection_lab.ui.sections import sections
from rejection_lab.ui.slider_text import seed_row

KEYS = {
    "days": "100",
    "example": "exponential",
    "n": "1",
    "seed": "4",
    "first": "counting",
    **CHECK_KEYS,
}


def render(visit: Visit) -> None:
    with lesson(visit, answers=("b", "c"), topic="invert"):
        section = sections(visit, ("counting", "inverting", "limits"))
        with seed_row():
            seed = seed_field(visit)
        with section("counting"):
            show_counting(visit, seed)
        with section("inverting"):
            show_inverting(visit, seed)
        with section("limits"):
            ui.markdown(visit.t("start.prose.limits"))
            show_idea(visit, seed)
