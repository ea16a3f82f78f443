"""Choosing g: M along a parameter, two proposals side by side, the best of each family."""

from rejection_lab import ui
from rejection_lab.lessons.proposals.challenge import show_challenge
from rejection_lab.lessons.proposals.contest import show_pair, show_ranking
from rejection_lab.lessons.proposals.edits import follow
from rejection_lab.lessons.proposals.textbook import textbook_figures
from rejection_lab.lessons.proposals.tuning_cache import EXAMPLES, Study
from rejection_lab.lessons.proposals.valley import show_opening
from rejection_lab.model.visit import Visit
from rejection_lab.ui.course import CHECK_KEYS, lesson
from rejection_lab.ui.problem_picker import pick_lesson_target
from rejection_lab.ui.sections import sections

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
    **CHECK_KEYS,
}


def render(visit: Visit) -> None:
    t = visit.t
    with lesson(visit, answers=("a", "c"), topic="tune"):
        section = sections(visit, ("valley", "pair", "ranking", "challenge"))
        with (valley := section("valley")):
            opening = ui.box()
            titles = {t(f"proposals.examples.{name}"): pair for name, pair in EXAMPLES.items()}
            pair = pick_lesson_target(visit, titles).value
        if pair is None:
            return
        study = Study(pair)
        with opening:
            g = show_opening(visit, study)
        with valley, ui.box("textbook"):
            ui.markdown(t("proposals.prose.valley", **textbook_figures()))
        if not study.is_last_resort(g):
            with section("pair"):
                ui.markdown(t("proposals.prose.pair"))
                show_pair(visit, study, g)
        with section("ranking"):
            ui.markdown(t("proposals.prose.ranking"))
            show_ranking(visit, study, g)
        with section("challenge"):
            ui.markdown(t("proposals.prose.challenge"))
            show_challenge(visit, study)
