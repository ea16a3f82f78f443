"""The controls for g: a family with labelled parameters, the automatic envelope, or typed text."""

from contextlib import suppress
from functools import partial

import streamlit as st

from rejection_lab.model.edits import FRESH_RUN, new_proposal
from rejection_lab.model.labels import family_label, parameter_label
from rejection_lab.model.pair import TARGET_KEYS, Pair, target_of
from rejection_lab.model.settings import Errors, Settings
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, bind, show_text, text_field
from rejection_lab.ui.kind import show_proposal_error
from sampler import InputError
from sampler.families import FAMILIES, Family
from sampler.formula import parse_family, parse_number, to_text
from sampler.problem import is_auto
from sampler.suggest import fitted

_AUTO, _TYPED = "auto", "typed"


def pick_proposal(visit: Visit, settings: Settings | None, errors: Errors) -> None:
    family, texts = _parts(visit)
    automatic = is_auto(visit.link["g"])
    typing = visit.memory.get("typing_g") or not (family or automatic)
    current = _TYPED if typing else family.name if family else _AUTO
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", wrap=False):
        st.selectbox(
            visit.t("lab.proposal"),
            [*FAMILIES, _AUTO, _TYPED],
            format_func=partial(family_label, visit.t),
            filter_mode=None,
            **bind(visit, "g-family", current, partial(_choose, visit)),
        )
        st.button(
            visit.t("lab.suggest"), on_click=lambda: visit.link.update(new_proposal(visit, None))
        )
    with st.container(key="proposal-input"):
        if typing:
            label = visit.t("lab.typed_proposal")
            text_field(visit, "g", label, lambda text: new_proposal(visit, text or None))
        elif family:
            _parameters(visit, family, texts)
        elif not settings or (used := settings.problem.proposal.text) == _AUTO:
            show_text(visit.t("lab.auto_note"))
        else:
            show_text(visit.t("lab.auto_fallback", g=used))
        if "g" in errors:
            show_proposal_error(visit, "g", errors["g"], partial(new_proposal, visit), FRESH_RUN)


def _parts(visit: Visit) -> tuple[Family | None, list[str]]:
    """The family and its parameters as typed, even where they cannot be read."""
    for_g, family, texts = visit.memory.get("g_parts", (None, None, []))
    if for_g == visit.link["g"]:
        return family, texts
    try:
        family, arguments = parse_family(visit.link["g"])
    except InputError:
        return None, []
    return family, [to_text(argument) for argument in arguments]


def _choose(visit: Visit, name: str) -> Changes:
    visit.memory["typing_g"] = name == _TYPED
    if name == _TYPED:
        return {}
    if name == _AUTO:
        return new_proposal(visit, _AUTO)
    return new_proposal(visit, _first_guess(visit, FAMILIES[name]))


def _first_guess(visit: Visit, family: Family) -> str:
    """The family fitted to f, read as of the family's kind; failing that, its usual parameters."""
    values = {key: visit.link[key] for key in TARGET_KEYS}
    with suppress(InputError):
        target = target_of(Pair(**values | {"discrete": str(int(family.discrete))}))
        if target.discrete == family.discrete:
            return fitted(target, family).text
    return f"{family.name}({','.join(f'{one.default:g}' for one in family.parameters)})"


def _parameters(visit: Visit, family: Family, texts: list[str]) -> None:
    def edit(place: int, text: str) -> Changes:
        typed = _parts(visit)[1].copy()
        typed[place] = text
        g = f"{family.name}({','.join(map(_argument, typed))})"
        visit.memory["g_parts"] = (g, family, typed)
        return new_proposal(visit, g)

    with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom", wrap=False):
        for place, (parameter, text) in enumerate(zip(family.parameters, texts, strict=True)):
            binding = bind(visit, f"g-{family.name}-{parameter.name}", text, partial(edit, place))
            st.text_input(parameter_label(visit.t, parameter), autocomplete="off", **binding)


def _argument(text: str) -> str:
    try:
        return to_text(parse_number(text))
    except InputError:
        # In brackets, a stray comma cannot pass for the start of the next parameter.
        return f"({text})"
