"""Text beside a figure that follows its slider, and the layout around the two."""

from html import escape

from rejection_lab import ui
from rejection_lab.figures.style import Frame


def fill(frame: Frame, name: str) -> str:
    """HTML that shows the frame's fill of this name, and changes as the slider moves."""
    return f'<span data-fill="{name}">{escape(frame["fills"][name])}</span>'


def picture_and_words(name: str) -> tuple[ui.Box, ui.Box]:
    """Two columns, which stack on a narrow screen."""
    with ui.box(f"beside-{name}"):
        picture, words = ui.columns([11, 9], gap="medium")
    return picture, words


def seed_row() -> ui.Box:
    """A row for the seed and the link to the Lab."""
    return ui.row("seed-row", align="bottom")
