"""Whether f is discrete. Only f and its switch decide that; a g of the other kind is an error."""

from contextlib import suppress

import streamlit as st

from rejection_lab.model.link import Link
from rejection_lab.model.pair import is_discrete, working_g
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, Edit, bind, link_button, show_error
from sampler import InputError

_OTHER_KIND = ("problem.needs_continuous", "problem.needs_discrete")


def spell_kind(link: Link) -> None:
    """Write the kind into the link. An opened link may leave it to g, but a later g must not."""
    with suppress(InputError):
        link.update({"discrete": str(int(is_discrete(link.values)))}, quietly=True)


def discrete_switch(visit: Visit, edit: Edit) -> None:
    """`edit` gets `1` or `0`. A formula that is discrete by itself holds the switch on."""
    binding = bind(visit, "discrete", visit.link["discrete"] == "1", lambda on: edit(str(int(on))))
    fixed = is_discrete({"f": visit.link["f"]})
    st.checkbox(visit.t("lab.discrete"), disabled=fixed, **binding)


def show_proposal_error(
    visit: Visit, key: str, error: InputError, choose: Edit, reset: Changes, name: str = ""
) -> None:
    """A bad g under `key`. One of the wrong kind gets a button for each repair that works.

    `choose` turns a g into changes of the link, and `reset` goes with a change of f.
    """
    show_error(visit, key, error, choose, name)
    if error.code not in _OTHER_KIND:
        return
    t, link, name = visit.t, visit.link, name or key
    if g := working_g({**link.values, "g": ""}):
        label = t("verdict.repair.use", g=g.replace("*", r"\*"))
        link_button(visit, f"fix-{name}-use", label, choose(g), width="stretch")
    other = "0" if link["discrete"] == "1" else "1"
    if working_g({**link.values, "g": link[key], "discrete": other}):
        label = t("verdict.repair.discrete" if other == "1" else "verdict.repair.continuous")
        changes = {**reset, key: link[key], "discrete": other}
        link_button(visit, f"fix-{name}-kind", label, changes, width="stretch")
