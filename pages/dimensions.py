"""Rejection sampling in the plane, and why it fails in many dimensions."""

from rejection_lab import ui
from rejection_lab.lessons.dimensions.curse import show_curse, worked_figures
from rejection_lab.lessons.dimensions.picker import PLANE_KEYS, follow
from rejection_lab.lessons.dimensions.plane import show_plane
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import seed_field
from rejection_lab.ui.course import CHECK_KEYS, lesson
from rejection_lab.ui.sections import sections
from rejection_lab.ui.slider_text import seed_row

__all__ = ["KEYS", "follow", "render"]

KEYS = {
    **PLANE_KEYS,
    "n": "1000",
    "seed": "4",
    "scene": "ball",
    "d": "10",
    "first": "plane",
    **CHECK_KEYS,
}


def render(visit: Visit) -> None:
    t = visit.t
    with lesson(visit, answers=("c", "a"), topic="wait"):
        section = sections(visit, ("plane", "curse"))
        with seed_row():
            seed = seed_field(visit)
        with section("plane"):
            ui.markdown(t("dimensions.plane_lead"))
            show_plane(visit, seed)
            ui.markdown(t("dimensions.prose.plane"))
        with section("curse"):
            ui.markdown(t("dimensions.curse_lead"))
            show_curse(visit, seed)
            ui.markdown(t("dimensions.prose.curse", **worked_figures()))
