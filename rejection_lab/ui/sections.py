"""The sections of a lesson, in an order that lets a link open on any one of them."""

from collections.abc import Callable, Sequence

from rejection_lab import ui
from rejection_lab.model.visit import Visit


def sections(visit: Visit, names: Sequence[str]) -> Callable[[str], ui.Box]:
    """A function that starts the section of a name. The link's `first` moves one to the top."""
    first = visit.option("first", tuple(names), names[0])
    containers = {name: ui.box() for name in dict.fromkeys([first, *names])}

    def section(name: str) -> ui.Box:
        if name != first:
            with containers[name]:
                ui.heading(visit.t(f"{visit.page}.headings.{name}"))
        return containers[name]

    return section
