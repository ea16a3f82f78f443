"""A row that chooses one g: its family, its text, and a button for the family's best."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from rejection_lab.lessons.proposals.tuning_cache import DEPEND_ON_F, Study, percent
from rejection_lab.model.labels import family_label
from rejection_lab.model.verdict import describe
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, bind, show_text
from rejection_lab.ui.kind import show_proposal_error
from sampler import InputError
from sampler.proposal import Distribution

Choose = Callable[[str], Changes]


def read_g(visit: Visit, study: Study, key: str, usual: Distribution) -> Distribution:
    """The g of a link key: `usual` if there is none, and the last good one if it is bad."""
    try:
        g = study.read(visit.link[key]) if visit.link[key].strip() else usual
    except InputError:
        for_pair, g = visit.memory.get(f"good/{key}", (None, usual))
        return g if for_pair == study.pair else usual
    visit.memory[f"good/{key}"] = (study.pair, g)
    visit.link.update({key: visit.link[key].strip() or g.text}, quietly=True)
    return g


def pick_g(
    visit: Visit, study: Study, name: str, key: str, g: Distribution, choose: Choose
) -> None:
    """Show `g`, or the bad text under `key`. `choose` turns a new text into changes of the link."""
    t, error = visit.t, None
    try:
        study.read(visit.link[key])
    except InputError as raised:
        error = raised
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", key=f"g-{name}"):
        st.selectbox(
            t("proposals.family"),
            [family.name for family in study.tuner.families],
            format_func=partial(family_label, t),
            filter_mode=None,
            **bind(
                visit, f"{name}-family", g.family.name, lambda one: choose(study.fitted(one).text)
            ),
        )
        text = visit.link[key] if error else g.text
        st.text_input(t("lab.proposal"), autocomplete="off", **bind(visit, name, text, choose))
        pressed = st.button(t("proposals.find"), key=f"find-{name}", type="primary")
    if error:
        show_proposal_error(visit, key, error, choose, DEPEND_ON_F, name)
        show_text(t("shell.stand_in", g=g.text))
    if pressed:
        with st.spinner(t("proposals.finding")):
            visit.link.update(choose(study.best(g.family.name).proposal.text))
        visit.memory["found"] = visit.link[key]
        st.rerun()


def show_verdict(visit: Visit, study: Study, g: Distribution) -> None:
    """The real verdict on g, with its rate, and whether the search ended here."""
    t, log_rate = visit.t, study.judge(g).log_rate
    sentences = [describe(study.problem(g), t).strip()]
    if log_rate is not None:
        sentences.insert(0, t("proposals.rate", rate=percent(log_rate)))
    if visit.memory.get("found") == g.text:
        key = "proposals.none_found" if log_rate is None else "proposals.found"
        sentences.insert(0, t(key, family=family_label(t, g.family.name)))
    show_text(t("proposals.gap").join(sentences), "warning" if log_rate is None else "good")
