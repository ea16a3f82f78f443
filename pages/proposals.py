"""Choosing g: M along a parameter, two proposals side by side, the best of each family."""

import streamlit as st

from rejection_lab.lessons.proposals.challenge import show_challenge
from rejection_lab.lessons.proposals.contest import show_pair, show_ranking
from rejection_lab.lessons.proposals.study import EXAMPLES
from rejection_lab.lessons.proposals.target import pick_study
from rejection_lab.lessons.proposals.textbook import textbook_figures
from rejection_lab.lessons.proposals.valley import show_valley
from rejection_lab.visit import Visit

_FIRST = EXAMPLES["gamma"]
KEYS = {
    "f": _FIRST.f,
    "lo": _FIRST.lo,
    "hi": _FIRST.hi,
    **dict.fromkeys(("g", "vary", "at", "g2", "try"), ""),
    "rank": "0",
    "round": "half_normal",
    "reveal": "0",
}


def render(visit: Visit) -> None:
    t = visit.t
    st.title(t("proposals.title"), anchor=False)
    st.markdown(t("proposals.lead"))
    opening = st.container()
    if (study := pick_study(visit)) is None:
        return
    with opening:
        g = show_valley(visit, study)
    st.markdown(t("proposals.prose.valley", **textbook_figures()))

    st.header(t("proposals.pair_heading"), anchor=False)
    st.markdown(t("proposals.prose.pair"))
    show_pair(visit, study, g)

    st.header(t("proposals.ranking_heading"), anchor=False)
    st.markdown(t("proposals.prose.ranking"))
    show_ranking(visit, study)

    st.header(t("proposals.challenge.heading"), anchor=False)
    st.markdown(t("proposals.prose.challenge"))
    show_challenge(visit, study)
