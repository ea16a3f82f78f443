"""Rejection sampling in the plane, and why it fails in many dimensions."""

from rejection_lab import ui
from rejection_lab.lessons.dimensions.curse import show_curse, worked_figures
from rejection_lab.lessons.dimensions.picker import PLANE_KEYS, follow
from rejection_lab.lessons.dimensions.plane import show_plane
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import seed_field
from rejection_lab.ui.course import COURSE_KEYS, Lesson, show_lesson
from rejection_lab.ui.sections import show_sections
from rejection_lab.ui.slider_text import seed_row
from rejection_lab.ui.slides import off_slide, show_abridged

__all__ = ["KEYS", "follow", "render"]

KEYS = {
    **PLANE_KEYS,
    "n": "1000",
    "seed": "4",
    "scene": "ball",
    "d": "10",
    "first": "plane",
    **COURSE_KEYS,
}
_LESSON = Lesson(
    "first",
    {"plane": {"n": "10"}, "curse": {"d": "2"}},
    "dimensions.headings.{}",
    answers=("c", "a"),
    topic="wait",
)


def render(visit: Visit) -> None:
    show_lesson(visit, _LESSON, _show_scenes)


def _show_scenes(visit: Visit) -> None:
    t, scenes = visit.t, ui.box()
    with off_slide(visit), seed_row():
        seed = seed_field(visit)

    def in_the_plane() -> None:
        show_abridged(visit, t("dimensions.plane_lead"))
        show_plane(visit, seed)
        show_abridged(visit, t("dimensions.prose.plane"))

    def in_many() -> None:
        show_abridged(visit, t("dimensions.curse_lead"))
        show_curse(visit, seed)
        show_abridged(visit, t("dimensions.prose.curse", **worked_figures()))

    with scenes:
        show_sections(visit, {"plane": in_the_plane, "curse": in_many})
