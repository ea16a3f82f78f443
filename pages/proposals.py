"""Choosing g: M along a parameter, two proposals side by side, the best of each family."""

from collections.abc import Callable

from rejection_lab import ui
from rejection_lab.lessons.proposals.challenge import show_challenge
from rejection_lab.lessons.proposals.contest import show_pair, show_ranking
from rejection_lab.lessons.proposals.edits import follow
from rejection_lab.lessons.proposals.textbook import textbook_figures
from rejection_lab.lessons.proposals.tuning_cache import EXAMPLES, Study
from rejection_lab.lessons.proposals.valley import show_opening
from rejection_lab.model.visit import Visit
from rejection_lab.ui.course import COURSE_KEYS, Lesson, show_lesson
from rejection_lab.ui.elements import add
from rejection_lab.ui.problem_picker import pick_lesson_target
from rejection_lab.ui.sections import show_sections
from rejection_lab.ui.slides import is_slide, show_abridged, show_large_points
from sampler.proposal import Proposal

__all__ = ["KEYS", "follow", "render"]

_FIRST = EXAMPLES["gamma"]
KEYS = {
    "f": _FIRST.f,
    "lo": _FIRST.lo,
    "hi": _FIRST.hi,
    **dict.fromkeys(("discrete", "g", "vary", "at", "g2", "try"), ""),
    "rank": "0",
    "round": "half_normal",
    "reveal": "0",
    "first": "valley",
    **COURSE_KEYS,
}
_LESSON = Lesson(
    "first",
    {
        "valley": {},
        "by_hand": {"point": "1"},
        "pair": {"point": "1"},
        "ranking": {"rank": None},
        "challenge": {"try": None, "reveal": None},
    },
    "proposals.headings.{}",
    answers=("a", "c"),
    topic="tune",
)


def render(visit: Visit) -> None:
    show_lesson(visit, _LESSON, _show_scenes)


def _show_scenes(visit: Visit) -> None:
    t = visit.t
    titles = {t(f"proposals.examples.{name}"): pair for name, pair in EXAMPLES.items()}
    # The other sections need the target and the g of the first, wherever that stands.
    with ui.Box() as picker:
        pair = pick_lesson_target(visit, titles).value
    if pair is None:
        add(picker)
        return
    study = Study(pair)
    with ui.Box() as opening:
        g = show_opening(visit, study)

    def show_valley() -> None:
        for part in (picker, opening) if is_slide(visit) else (opening, picker):
            add(part)
        show_abridged(visit, t("proposals.prose.valley"))

    def show_by_hand() -> None:
        with ui.box("textbook"):
            show_large_points(visit, t("proposals.prose.by_hand", **textbook_figures()))

    def on_target(show: Callable[[Visit, Study, Proposal], None]) -> None:
        if is_slide(visit):
            add(picker)
        show(visit, study, g)

    sections = {
        "valley": show_valley,
        "by_hand": show_by_hand,
        "pair": lambda: on_target(show_pair),
        "ranking": lambda: on_target(show_ranking),
        "challenge": lambda: show_challenge(visit, study),
    }
    if study.is_last_resort(g):
        sections["pair"] = lambda: ui.markdown(t("proposals.automatic"))
    show_sections(visit, sections)
