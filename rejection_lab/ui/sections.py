"""The sections of a lesson, in an order that lets a link open on any one of them."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rejection_lab.model.visit import Visit


def sections(visit: Visit, names: Sequence[str]) -> Callable[[str], DeltaGenerator]:
    """A function that starts the section of a name. The link's `first` moves one to the top."""
    first = visit.option("first", tuple(names), names[0])
    containers = {name: st.container() for name in dict.fromkeys([first, *names])}

    def section(name: str) -> DeltaGenerator:
        if name != first:
            containers[name].header(visit.t(f"{visit.page}.headings.{name}"), anchor=False)
        return containers[name]

    return section
