"""The controls for f: a ready example, a typed formula, a named family or a table of weights."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from rejection_lab.model.cache import shared
from rejection_lab.model.edits import FRESH_RUN, new_target, stated_support
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.labels import family_label, parameter_label
from rejection_lab.model.pair import PAIR_KEYS, YES, formula_of
from rejection_lab.model.settings import Errors, Settings
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, bind, show_error, show_message, show_text, text_field
from rejection_lab.ui.kind import discrete_switch
from sampler import InputError
from sampler.families import FAMILIES, Family, Parameter
from sampler.formula import as_family, as_table, family_formula, read_table
from sampler.formula.numeric import evaluate
from sampler.formula.tree import Node

_MODES = ("formula", "family", "table")
_STARTING_TABLE = "1\t0.1\n2\t0.35\n3\t0.2\n4\t0.05\n5\t0.3"
_HELP_EXAMPLES = (
    "2x, 0 < x < 1",
    "xe^-x, x > 0",
    "0.3*dnorm(x,-2,1) + 0.7*dnorm(x,2,0.5)",
    r"\frac{1}{2}e^{-|x|}",
    "np.maximum(0, 1 - np.abs(x))",
    "prod(dpois(c(3,1,4), x)) * dexp(x)",
)


def pick_example(visit: Visit, settings: Settings | None, errors: Errors) -> None:
    def choose(name: str) -> Changes:
        visit.memory.update(g_picked=False, typing=False, typing_g=False)
        return {**GALLERY[name].link_values(), **FRESH_RUN}

    shown = None if errors.keys() & set(PAIR_KEYS) else settings and settings.pair
    current = next((name for name, pair in GALLERY.items() if pair == shown), None)
    titles = {name: visit.t(f"gallery.{name}.title") for name in GALLERY}
    st.selectbox(
        visit.t("lab.example"),
        list(GALLERY),
        format_func=titles.__getitem__,
        placeholder=visit.t("lab.choose_example"),
        filter_mode=None,
        **bind(visit, "example", current, choose),
    )
    # Always one element, so that the fields below keep their place and their focus.
    with st.container(key="example-line"):
        if current is not None:
            show_text(visit.t(f"gallery.{current}.line"))


def pick_target(visit: Visit, errors: Errors) -> None:
    text = visit.link["f"]
    family, table = _kinds(text)
    natural = "family" if family else "table" if table else "formula"
    mode = "formula" if visit.memory.get("typing") else natural
    labels = {name: visit.t(f"lab.mode.{name}") for name in _MODES}
    st.segmented_control(
        visit.t("lab.target"),
        _MODES,
        format_func=labels.__getitem__,
        required=True,
        width="stretch",
        **bind(visit, "mode", mode, partial(_switch_mode, visit, natural)),
    )
    with st.container(key="target-input"):
        if mode == "family" and family:
            _family_sliders(visit, family[0], [float(evaluate(tree)) for tree in family[1]])
        elif mode == "table" and table:
            _table(visit, table)
        else:
            _formula(visit)
        if "f" in errors:
            show_error(visit, "f", errors["f"], partial(_typed, visit))
        elif mode != "table" and text.strip():
            name = r"\ln f" if _is_log(visit) else "f"
            st.latex(rf"{name} = {formula_of(text).latex}")
    _support(visit, errors)


def _is_log(visit: Visit) -> bool:
    return visit.link["log"].strip().lower() in YES


@shared
def _kinds(text: str) -> tuple[tuple[Family, tuple[Node, ...]] | None, str | None]:
    return as_family(text), as_table(text)


def _switch_mode(visit: Visit, natural: str, mode: str) -> Changes:
    visit.memory["typing"] = mode == "formula"
    if mode == natural:
        return {}
    if mode == "formula":
        return dict(visit.memory.pop("formula", {}))
    if natural == "formula":
        visit.memory["formula"] = {key: visit.link[key] for key in PAIR_KEYS} | dict(FRESH_RUN)
    start = _family_text(FAMILIES["beta"]) if mode == "family" else read_table(_STARTING_TABLE)
    return _whole_new(visit, start)


def _whole_new(visit: Visit, text: str) -> Changes:
    """Replace f together with its support and kind."""
    discrete = str(int(formula_of(text).discrete))
    return new_target(visit, {"f": text, "lo": None, "hi": None, "log": None, "discrete": discrete})


def _typed(visit: Visit, text: str) -> Changes:
    visit.memory["typing"] = True
    return new_target(visit, {"f": text, **stated_support(text)})


def _formula(visit: Visit) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", wrap=False):
        label = visit.t("lab.formula")
        text_field(visit, "f", label, partial(_typed, visit), label_visibility="collapsed")
        help_box = st.popover(visit.t("lab.help"), key="formula-help", on_change="rerun")
    if help_box.open:
        with help_box, st.container(key="formula-examples", gap="xsmall", width=380):
            st.markdown(visit.t("lab.formula_help"))
            for number, example in enumerate(_HELP_EXAMPLES):
                choose = partial(_use_example, visit, example)
                st.button(f"`{example}`", key=f"help-{number}", on_click=choose, width="stretch")


def _use_example(visit: Visit, text: str) -> None:
    st.session_state["formula-help"] = False
    visit.memory["typing"] = True
    visit.link.update(_whole_new(visit, text))


def _family_text(family: Family, values: Sequence[float] | None = None) -> str:
    numbers = values or [parameter.default for parameter in family.parameters]
    return family_formula(family, [f"{value:.10g}" for value in numbers])


def _family_sliders(visit: Visit, family: Family, values: list[float]) -> None:
    def choose(name: str) -> Changes:
        return _whole_new(visit, _family_text(FAMILIES[name]))

    def move(place: int, value: float) -> Changes:
        return _whole_new(visit, _family_text(family, _kept_in_order(family, values, place, value)))

    st.selectbox(
        visit.t("lab.family"),
        list(FAMILIES),
        format_func=partial(family_label, visit.t),
        label_visibility="collapsed",
        filter_mode=None,
        **bind(visit, "f-family", family.name, choose),
    )
    for place, (parameter, value) in enumerate(zip(family.parameters, values, strict=True)):
        least, most = parameter.typical
        st.slider(
            parameter_label(visit.t, parameter),
            float(min(least, value)),
            float(max(most, value)),
            step=_step(parameter),
            format="%g",
            **bind(visit, f"f-{family.name}-{parameter.name}", value, partial(move, place)),
        )


def _step(parameter: Parameter) -> float:
    return {"integer": 1.0, "count": 1.0, "probability": 0.01}.get(parameter.domain, 0.1)


def _kept_in_order(family: Family, values: list[float], place: int, value: float) -> list[float]:
    """A slider that passes its neighbour pushes it along, so that a < b always holds."""
    moved = [*values[:place], value, *values[place + 1 :]]
    if not family.ordered:
        return moved
    step = _step(family.parameters[place])
    return [
        min(other, value - step * (place - index))
        if index < place
        else max(other, value + step * (index - place))
        for index, other in enumerate(moved)
    ]


def _table(visit: Visit, rows: str) -> None:
    def paste(text: str) -> Changes:
        try:
            changes = _whole_new(visit, read_table(text))
        except InputError as error:
            visit.memory["table"] = (visit.link["f"], text, error)
            return {}
        visit.memory["table"] = (changes["f"], text, None)
        return changes

    for_f, text, error = visit.memory.get("table", (None, rows, None))
    if for_f != visit.link["f"]:
        text, error = rows, None
    st.text_area(visit.t("lab.table"), height=150, **bind(visit, "table", text, paste))
    # Leaving the box is what applies it; the button only gives somewhere to go.
    st.button(visit.t("lab.apply"))
    if error is not None:
        show_message(visit.t.error(error))


def _support(visit: Visit, errors: Errors) -> None:
    def edit(key: str, text: str) -> Changes:
        return new_target(visit, {key: text})

    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for key in ("lo", "hi"):
            text_field(visit, key, visit.t(f"lab.{key}"), partial(edit, key))
    with st.container(horizontal=True, gap="small"):
        log = bind(visit, "log", _is_log(visit), lambda on: edit("log", "1" if on else ""))
        st.checkbox(visit.t("lab.log"), **log)
        discrete_switch(visit, partial(edit, "discrete"))
    with st.container(key="support-errors"):
        for key in ("lo", "hi", "log", "discrete"):
            if key in errors:
                show_error(visit, key, errors[key], partial(edit, key))
