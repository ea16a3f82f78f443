"""The sections of a lesson, in an order that lets a link open on any one of them."""

from collections.abc import Callable, Mapping

from rejection_lab import ui
from rejection_lab.model.visit import Visit
from rejection_lab.ui.slides import is_slide


def show_sections(visit: Visit, sections: Mapping[str, Callable[[], object]]) -> None:
    """The link's `first` moves one to the top, and is the only one on a slide."""
    first = visit.option("first", sections, next(iter(sections)))
    for name in dict.fromkeys([first] if is_slide(visit) else [first, *sections]):
        with ui.box():
            if name != first:
                ui.heading(visit.t(f"{visit.page}.headings.{name}"))
            sections[name]()
