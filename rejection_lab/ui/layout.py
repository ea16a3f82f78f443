"""Boxes and text. Each call adds one part to the box that is open."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from rejection_lab.model.link import Changes
from rejection_lab.ui.elements import Box, Columns, Dialog, Fold, Gap, Popover, Row, Text, add

_status: ContextVar[Callable[[str], object]] = ContextVar("status")


def box(
    name: str | None = None, gap: Gap = "small", *, width: int | None = None, border: bool = False
) -> Box:
    add(made := Box(name, gap, width, border))
    return made


def row(
    name: str | None = None,
    gap: Gap = "small",
    align: Literal["top", "bottom"] = "top",
    *,
    wrap: bool = True,
    spread: bool = False,
) -> Row:
    add(made := Row(name, gap, align=align, wrap=wrap, spread=spread))
    return made


def columns(weights: Sequence[float], gap: Gap = "small") -> list[Box]:
    add(Columns(weights, gap, parts := [Box() for _ in weights]))
    return parts


def popover(name: str, label: str, width: int) -> Popover:
    add(made := Popover(name, "xsmall", width, label=label))
    return made


def fold(name: str, label: str, *, open: bool = False) -> Fold:
    add(made := Fold(name, "xsmall", label=label, open=open))
    return made


def dialog(title: str, closing: Changes) -> Dialog:
    add(made := Dialog(title=title, closing=closing))
    return made


def title(text: str) -> None:
    add(Text("title", text))


def heading(text: str) -> None:
    add(Text("heading", text))


def subheading(text: str) -> None:
    add(Text("subheading", text))


def markdown(text: str) -> None:
    """Our own prose. What a visitor typed goes through `show_text`."""
    add(Text("markdown", text))


def html(text: str) -> None:
    add(Text("html", text))


def working(text: str) -> None:
    """Say at once what the visitor is waiting for, in case it takes long."""
    _status.get(len)(text)


@contextmanager
def reporting_to(show: Callable[[str], object]) -> Iterator[None]:
    """Pass on to the host what `working` says."""
    token = _status.set(show)
    try:
        yield
    finally:
        _status.reset(token)
