"""Inverse transform, rejection, importance sampling and Metropolis-Hastings on one target."""

import streamlit as st

from rejection_lab.lessons.compare.comparison import METHODS
from rejection_lab.lessons.compare.pictures import show_method
from rejection_lab.lessons.compare.race import show_counting, show_race
from rejection_lab.lessons.compare.subject import obstacle, pick_subject
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import choice, show_text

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
}


def render(visit: Visit) -> None:
    t = visit.t
    st.title(t("compare.title"), anchor=False)
    if visit.view != "projector":
        st.markdown(t("compare.lead"))
    names = {name: t(f"compare.name.{name}") for name in (*METHODS, "all")}
    with st.container(key="compare-method"):
        method = choice(visit, "method", t("compare.method"), names, "pills")
    scene = st.container()
    if (subject := pick_subject(visit)) is None:
        return
    pair, seed = subject

    if sentence := obstacle(pair, t):
        with scene:
            show_text(sentence, "warning")
    elif method == "all":
        with scene:
            show_race(visit, pair, seed)
    else:
        with scene:
            show_method(visit, method, pair, seed)
        st.header(t("compare.heading.race"), anchor=False)
        show_race(visit, pair, seed)

    st.header(t("compare.heading.counting"), anchor=False)
    show_counting(t)
    st.header(t("compare.heading.choosing"), anchor=False)
    st.markdown(t("compare.prose.choosing"))
