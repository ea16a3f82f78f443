"""Envelopes that tighten themselves: tangents, the squeeze, and a staircase for any f."""

import streamlit as st

from rejection_lab.lessons.adaptive import scenes as adaptive
from rejection_lab.model.visit import Visit

_FIRST = adaptive.EXAMPLES["normal"]
KEYS = {
    "f": _FIRST.f,
    "lo": _FIRST.lo,
    "hi": _FIRST.hi,
    "discrete": "",
    "seed": "5",
    "at": "0",
    "steps": "0",
}


def render(visit: Visit) -> None:
    t = visit.t
    st.title(t("adaptive.title"), anchor=False)
    opening = st.container()
    scene, dented = adaptive.pick_scenes(visit)
    if scene:
        with opening:
            adaptive.show_lead(visit, scene)
            adaptive.show_tightening(visit, scene, "at")
        st.markdown(t("adaptive.prose.tangents"))
        adaptive.show_lab_link(visit, scene)

        st.header(t("adaptive.squeeze_heading"), anchor=False)
        adaptive.show_savings(visit, scene)

    st.header(t("adaptive.failure_heading"), anchor=False)
    if dented != scene:
        st.markdown(t("adaptive.counterexample"))
    adaptive.show_failure(visit, dented)

    st.header(t("adaptive.steps_heading"), anchor=False)
    st.markdown(t("adaptive.prose.steps"))
    if dented != scene:
        adaptive.show_tightening(visit, dented, "steps")
    adaptive.show_result(visit, dented)
