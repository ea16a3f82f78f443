"""A compact way to choose any f on a lesson page, through the link keys f, lo and hi."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from rejection_lab.controls import Changes, bind, show_error, text_field
from rejection_lab.lab.edits import stated_range
from rejection_lab.lab.pair import Pair, formula_of, read_pair
from rejection_lab.visit import Visit
from sampler import InputError

_KEYS = ("f", "lo", "hi")


def pick_lesson_target(
    visit: Visit, examples: Mapping[str, Pair], also: Changes | None = None
) -> Pair:
    """The chosen target, with the g suggested for it. Bad input keeps the last good one.

    `examples` maps titles to targets. `also` is applied with each change, to reset what depends
    on f. A link with an f but no ends means the formula's own range, as in the Lab.
    """
    link = visit.link

    def edit(key: str, text: str) -> Changes:
        return {**(also or {}), key: text, **(stated_range(text) if key == "f" else {})}

    def choose(title: str) -> Changes:
        return {**(also or {}), **{key: getattr(examples[title], key) for key in _KEYS}}

    defaults = {key: link.defaults[key] for key in _KEYS}
    given = {key: link.values[key] for key in _KEYS if key in link.values}
    values = given if "f" in given else defaults | given
    error = None
    try:
        pair = visit.memory["target"] = read_pair(values)
        link.update({"f": pair.f, "lo": pair.lo, "hi": pair.hi}, quietly=True)
    except InputError as raised:
        error, pair = raised, visit.memory.get("target") or read_pair(defaults)

    chosen = (pair.f, pair.lo, pair.hi)
    titles = (title for title, one in examples.items() if (one.f, one.lo, one.hi) == chosen)
    with st.container(horizontal=True, gap="xsmall", key="lesson-target"):
        st.selectbox(
            visit.t("lab.example"),
            list(examples),
            placeholder=visit.t("lab.choose_example"),
            filter_mode=None,
            **bind(visit, "example", next(titles, None), choose),
        )
        text_field(visit, "f", visit.t("lab.formula"), partial(edit, "f"))
        for key in ("lo", "hi"):
            text_field(visit, key, visit.t(f"lab.{key}"), partial(edit, key), width=110)
    with st.container(key="lesson-echo"):
        if error is None:
            st.latex(f"f = {formula_of(pair.f).latex}")
        else:
            key = error.field if error.field in _KEYS else "f"
            show_error(visit, key, error, partial(edit, key))
    return pair
