"""A compact way to choose any f on a lesson page, through the link keys f, lo, hi and discrete."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from rejection_lab.model.edits import stated_support
from rejection_lab.model.pair import Pair, formula_of
from rejection_lab.model.settings import read_guarded
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, bind, show_error, show_text, text_field
from rejection_lab.ui.kind import discrete_switch, spell_kind
from sampler import InputError

_KEYS = ("f", "lo", "hi", "discrete")


def pick_lesson_target(
    visit: Visit,
    examples: Mapping[str, Pair],
    also: Changes,
    check: Callable[[Pair], object] = lambda _: None,
) -> Pair | None:
    """The chosen target, with the g suggested for it. Bad input keeps the last good one, if any.

    `examples` maps titles to targets. `also` is applied with each change, to reset what depends
    on f. `check` raises an InputError for a target that the lesson cannot use.
    """
    link, t, error = visit.link, visit.t, None

    def edit(key: str, text: str) -> Changes:
        return {**also, key: text, **(stated_support(text) if key == "f" else {})}

    def choose(title: str) -> Changes:
        return {**also, **{key: getattr(examples[title], key) for key in _KEYS}}

    if "f" in link.values:
        # A link with an f but no ends means the formula's own range, as in the Lab.
        link.update({"lo": "", "hi": ""} | link.values, quietly=True)
    spell_kind(link)
    try:
        pair = read_guarded({key: link[key] for key in _KEYS})
        link.update({"f": pair.f, "lo": pair.lo, "hi": pair.hi}, quietly=True)
        check(pair)
        visit.memory["target"] = pair
    except InputError as raised:
        error = raised
    shown: Pair | None = visit.memory.get("target")

    titles = (title for title, one in examples.items() if shown == replace(one, g=pair.g))
    with st.container(horizontal=True, gap="xsmall", key="lesson-target"):
        st.selectbox(
            t("lab.example"),
            list(examples),
            placeholder=t("lab.choose_example"),
            filter_mode=None,
            **bind(visit, "example", None if error else next(titles, None), choose),
        )
        text_field(visit, "f", t("lab.formula"), partial(edit, "f"))
        for key in ("lo", "hi"):
            text_field(visit, key, t(f"lab.{key}"), partial(edit, key), width=110)
        discrete_switch(visit, partial(edit, "discrete"))
    with st.container(key="lesson-echo", gap="xsmall"):
        if error is None:
            st.latex(f"f = {formula_of(pair.f).latex}")
        else:
            key = error.field if error.field in _KEYS else "f"
            show_error(visit, key, error, partial(edit, key))
            show_text(t("shell.last_target" if shown else "shell.no_scene", keys=key))
    return shown
