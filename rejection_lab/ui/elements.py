"""The parts that a page is made of, as plain data. A host draws them.

Every control makes one edit of named keys. A name tells a control from the others on its page.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, Self, TypeAlias

from rejection_lab.model.link import Changes

Gap = Literal["xsmall", "small", "medium"] | None
ChoiceStyle = Literal["menu", "pills", "segments", "list", "row"]
TextStyle = Literal["markdown", "title", "heading", "subheading", "html"]


@dataclass
class Box:
    """Parts one below another. Within a `with` statement, new parts go into this box."""

    name: str | None = None
    gap: Gap = "small"
    width: int | None = None
    border: bool = False
    parts: list["Element"] = field(default_factory=list)

    def __enter__(self) -> Self:
        _open_boxes.set((*_open_boxes.get(), self))
        return self

    def __exit__(self, *_: object) -> None:
        _open_boxes.set(_open_boxes.get()[:-1])


@dataclass
class Row(Box):
    """Parts side by side, level at their tops or their bottoms."""

    align: Literal["top", "bottom"] = "top"
    wrap: bool = True
    spread: bool = False


@dataclass
class Popover(Box):
    """Parts that a button shows."""

    label: str = ""


@dataclass
class Fold(Box):
    """Parts under a label that opens and shuts them. A change of `open` overrules the visitor."""

    label: str = ""
    open: bool = False


@dataclass
class Dialog(Box):
    """Parts over the page. Closing it makes the edit `closing`."""

    title: str = ""
    closing: Changes = field(default_factory=dict)


@dataclass(frozen=True)
class Columns:
    """Boxes that share the width by their weights, and stack on a narrow screen."""

    weights: Sequence[float]
    gap: Gap
    parts: list[Box]


@dataclass(frozen=True)
class Text:
    """Only `html` may hold what a visitor typed, and only once that is escaped."""

    style: TextStyle
    text: str


@dataclass(frozen=True)
class Field:
    """A text box for one key. A formula keeps line breaks, and in a table Enter makes one."""

    name: str
    label: str
    key: str
    text: str
    kind: Literal["line", "formula", "table"] = "line"
    placeholder: str | None = None
    show_label: bool = True
    width: int | None = None


@dataclass(frozen=True)
class Choice:
    """`options` maps each label to its edit."""

    name: str
    label: str
    options: Mapping[str, Changes]
    chosen: str | None
    style: ChoiceStyle = "menu"
    placeholder: str | None = None
    show_label: bool = True


@dataclass(frozen=True)
class Switch:
    """It sets its key to `1` or `0`."""

    name: str
    label: str
    key: str
    on: bool
    disabled: bool = False


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    key: str
    value: float
    least: float
    most: float
    step: float


@dataclass(frozen=True)
class Button:
    name: str
    label: str
    changes: Changes
    primary: bool = False
    disabled: bool = False
    wide: bool = False


@dataclass(frozen=True)
class Download:
    label: str
    file_name: str
    text: str


@dataclass(frozen=True)
class View:
    """One of the ES modules in `static/`. Its data is the parts merged, each a JSON object."""

    name: str
    module: str
    data: Sequence[bytes]


Control: TypeAlias = Field | Choice | Switch | Slider | Button
Element: TypeAlias = Box | Columns | Text | Control | Download | View

_open_boxes: ContextVar[tuple[Box, ...]] = ContextVar("open_boxes", default=())


def add(element: Element) -> None:
    """Put a part into the box that is open."""
    _open_boxes.get()[-1].parts.append(element)


def walk(element: Element) -> Iterator[Element]:
    """A part, and all the parts inside it."""
    yield element
    for part in element.parts if isinstance(element, Box | Columns) else ():
        yield from walk(part)
