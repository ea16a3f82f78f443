"""The parts that pages are written in. They make plain data, which a host then draws."""

from rejection_lab.ui.elements import Box
from rejection_lab.ui.layout import (
    box,
    columns,
    dialog,
    fold,
    heading,
    html,
    markdown,
    popover,
    row,
    subheading,
    title,
    working,
)

__all__ = [
    "Box",
    "box",
    "columns",
    "dialog",
    "fold",
    "heading",
    "html",
    "markdown",
    "popover",
    "row",
    "subheading",
    "title",
    "working",
]
