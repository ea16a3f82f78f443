"""Text beside a figure that follows its slider, and the layout around the two."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rejection_lab.figures.style import Frame
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import whole_field
from sampler.inputs import MAX_SEED


def fill(frame: Frame, name: str) -> str:
    """HTML that shows the frame's fill of this name, and changes as the slider moves."""
    return f'<span data-fill="{name}">{escape(frame["fills"][name])}</span>'


def picture_and_words(name: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Two columns, which stack on a narrow screen."""
    picture, words = st.container(key=f"beside-{name}").columns([11, 9], gap="medium")
    return picture, words


def seed_row() -> DeltaGenerator:
    """A row for the seed and the link to the Lab."""
    return st.container(horizontal=True, vertical_alignment="bottom", key="seed-row")


def seed_field(visit: Visit) -> int:
    return whole_field(visit, "seed", visit.t("lab.seed"), 0, MAX_SEED)
