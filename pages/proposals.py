"""Choosing g: M along a parameter, two proposals side by side, the best of each family."""

from rejection_lab import ui
from rejection_lab.lessons.proposals.challenge import show_challenge
from rejection_lab.lessons.proposals.contest import show_envelope, show_pair, show_ranking
from rejection_lab.lessons.proposals.edits import follow
from rejection_lab.lessons.proposals.target import pick_study
from rejection_lab.lessons.proposals.textbook import textbook_figures
from rejection_lab.lessons.proposals.tuning_cache import EXAMPLES
from rejection_lab.lessons.proposals.valley import show_valley
from rejection_lab.model.visit import Visit
from rejection_lab.ui.sections import sections
from sampler.inputs import is_auto
from sampler.proposal import Distribution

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
}


def render(visit: Visit) -> None:
    t = visit.t
    ui.title(t("proposals.title"))
    section = sections(visit, ("valley", "pair", "ranking", "challenge"))
    with (opening_section := section("valley")):
        opening = ui.box()
        if (study := pick_study(visit)) is None:
            return
        with opening:
            if is_auto(study.pair.g) and is_auto(visit.link["g"] or study.pair.g):
                g = show_envelope(visit, study)
            else:
                ui.markdown(t("proposals.lead"))
                g = show_valley(visit, study)
    if isinstance(g, Distribution):
        with opening_section, ui.box("textbook"):
            ui.markdown(t("proposals.prose.valley", **textbook_figures()))
        with section("pair"):
            ui.markdown(t("proposals.prose.pair"))
            show_pair(visit, study, g)
    with section("ranking"):
        ui.markdown(t("proposals.prose.ranking"))
        show_ranking(visit, study, g)
    with section("challenge"):
        ui.markdown(t("proposals.prose.challenge"))
        show_challenge(visit, study)
