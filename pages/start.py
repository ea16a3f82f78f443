"""The first lesson: why one draws random numbers, inversion, and why another method is needed."""

from rejection_lab import ui
from rejection_lab.lessons.start.counting import show_counting
from rejection_lab.lessons.start.idea import show_idea
from rejection_lab.lessons.start.inverting import show_inverting
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import seed_field
from rejection_lab.ui.course import COURSE_KEYS, Lesson, show_lesson
from rejection_lab.ui.sections import show_sections
from rejection_lab.ui.slider_text import seed_row
from rejection_lab.ui.slides import off_slide, show_large_points

KEYS = {
    "days": "100",
    "example": "exponential",
    "n": "1",
    "seed": "4",
    "first": "counting",
    **COURSE_KEYS,
}
_LESSON = Lesson(
    "first",
    {
        "counting": {"days": "10"},
        "inverting": {"n": "1"},
        "limits": {"point": "1"},
        "idea": {"point": "1"},
    },
    "start.headings.{}",
    answers=("b", "c"),
    topic="invert",
)


def render(visit: Visit) -> None:
    show_lesson(visit, _LESSON, _show_scenes)


def _show_scenes(visit: Visit) -> None:
    scenes = ui.box()
    with off_slide(visit), seed_row():
        seed = seed_field(visit)
    sections = {
        "counting": lambda: show_counting(visit, seed),
        "inverting": lambda: show_inverting(visit, seed),
        "limits": lambda: show_large_points(visit, visit.t("start.prose.limits")),
        "idea": lambda: show_idea(visit, seed),
    }
    with scenes:
        show_sections(visit, sections)
