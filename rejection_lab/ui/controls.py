"""Controls that are tied to link keys, and messages that keep a visitor's text as text."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, Literal, TypeVar

from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import PageError
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui import elements as el
from rejection_lab.ui import layout
from sampler import AmbiguousFormula, InputError, parse
from sampler.expr import evaluate
from sampler.inputs import MAX_SEED, read_whole
from sampler.parsing import parse_number

T = TypeVar("T")

_LONGEST_MESSAGE = 400
_CONTEXT = 24
_ENDS = ("lo", "hi", "xlo", "xhi", "ylo", "yhi")


def _name(key: str) -> str:
    return re.sub(r"\W", "-", key)


def field(key: str, label: str, text: str, name: str = "", **options: Any) -> None:
    """A text box that shows `text`, and edits `key`. `name` tells two boxes for one key apart."""
    kind: Literal["formula", "line"] = "formula" if key == "f" else "line"
    el.add(el.Field(_name(name or key), label, key, text, **{"kind": kind, **options}))


def link_field(visit: Visit, key: str, label: str, **options: Any) -> None:
    visit.labels[key] = label
    field(key, label, visit.link[key], **options)


def read_field(visit: Visit, key: str, label: str, read: Callable[[str], T]) -> T:
    """A text box and its value. Bad text stays, with a message, and the last good value is used."""
    link_field(visit, key, label)
    value, error = visit.read([key], lambda values: read(values[key]))
    if error:
        show_error(visit, key, error)
    return read(visit.link.defaults[key]) if value is None else value


def whole_field(visit: Visit, key: str, label: str, least: int, most: int) -> int:
    return read_field(visit, key, label, lambda text: read_whole(text, key, least, most))


def seed_field(visit: Visit) -> int:
    return whole_field(visit, "seed", visit.t("lab.seed"), 0, MAX_SEED)


def pick(
    key: str,
    label: str,
    labels: Mapping[str, str],
    chosen: str | None,
    style: el.ChoiceStyle = "menu",
    also: Changes | None = None,
    name: str = "",
    **options: Any,
) -> None:
    """Sets `key` to one of the values that have `labels`. `also` is part of each such edit."""
    edits = {text: {**(also or {}), key: value} for value, text in labels.items()}
    el.add(el.Choice(_name(name or key), label, edits, labels.get(chosen or ""), style, **options))


def choice(
    visit: Visit,
    key: str,
    label: str,
    labels: Mapping[str, str],
    style: el.ChoiceStyle = "menu",
    also: Changes | None = None,
) -> str:
    """`pick` for a link key, whose value is returned."""
    value = visit.option(key, labels, visit.link.defaults[key])
    pick(key, label, labels, value, style, also)
    return value


def switch(key: str, label: str, on: bool, *, disabled: bool = False) -> None:
    el.add(el.Switch(_name(key), label, key, on, disabled))


def slider(key: str, label: str, value: float, least: float, most: float, step: float) -> None:
    el.add(el.Slider(_name(key), label, key, value, least, most, step))


def button(name: str, label: str, changes: Changes, **options: bool) -> None:
    el.add(el.Button(_name(name), label, changes, **options))


def snippets(key: str, texts: Iterable[str]) -> None:
    """Buttons that each set the key to the text that they show."""
    edits = ((escape(encode({key: text}).decode()), escape(text)) for text in texts)
    buttons = (
        f'<button class="rl-button" data-edit="{edit}">{text}</button>' for edit, text in edits
    )
    layout.html(f'<div class="rl-snippets">{"".join(buttons)}</div>')


def download(label: str, file_name: str, text: str) -> None:
    el.add(el.Download(label, file_name, text))


def link_number(visit: Visit, key: str, least: float, most: float) -> float:
    """A link key as a number in a range; a bad one is reported and the default used."""
    try:
        value = float(evaluate(parse_number(visit.link[key])))
    except InputError:
        value = float("nan")
    if least <= value <= most:
        return value
    limits = {"least": f"{least:g}", "most": f"{most:g}"}
    visit.complaints.append(visit.t("shell.bad_number", key=key, value=visit.link[key], **limits))
    return min(max(float(visit.link.defaults[key]), least), most)


def show_link(visit: Visit, label: str, page: str, values: Mapping[str, str]) -> None:
    """A button that opens a scene on another page, without loading the app again."""
    address = escape(visit.address(page, values))
    layout.html(f'<a class="rl-button rl-go" href="{address}">{escape(label)}</a>')


def show_text(text: str, style: Literal["note", "good", "warning"] = "note") -> None:
    """Plain text that may hold something a visitor typed; it is never read as Markdown."""
    layout.html(f'<p class="rl-{style}">{escape(text)}</p>')


def show_message(message: str, marked: str = "") -> None:
    """A message about bad input. `marked` is HTML from `_mark`."""
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 2]} … {message[-_LONGEST_MESSAGE // 2 :]}"
    body = escape(message) + marked
    layout.html(f'<div class="rl-error" role="alert" data-testid="input-error">{body}</div>')


def error_text(visit: Visit, key: str, error: InputError, **overrides: str) -> str:
    has_repair = error.suggestion or isinstance(error, AmbiguousFormula)
    if key in _ENDS and error.code.startswith("formula.") and not has_repair:
        # The parser's advice is about formulas.
        error = PageError("lesson.not_an_end")
    if error.details.get("name") == key:
        # The message names the field itself.
        return visit.t.error(error, name=visit.label(key), **overrides)
    return visit.t("shell.error", key=visit.label(key), message=visit.t.error(error, **overrides))


def show_error(visit: Visit, key: str, error: InputError, name: str = "", edited: str = "") -> None:
    """The cause, the place marked in the text, and each spelling that works as a button.

    `name` tells two fields for one key apart. The buttons set `edited`, if that is not the key.
    """
    show_message(error_text(visit, key, error, options=""), _mark(visit.link[key], error.span))
    suggested = [error.suggestion] if error.suggestion else []
    fixes = error.readings if isinstance(error, AmbiguousFormula) else suggested
    for number, text in enumerate(fixes):
        label = _typeset(text) if key == "f" else as_code(text)
        button(f"fix-{name or key}-{number}", label, {edited or key: text}, wide=True)


def _mark(text: str, span: tuple[int, int] | None) -> str:
    if span is None or not text:
        return ""
    start, end = span
    before = ("…" if start > _CONTEXT else "") + text[max(0, start - _CONTEXT) : start]
    after = text[end : end + _CONTEXT] + ("…" if len(text) > end + _CONTEXT else "")
    culprit = text[start:end][: 4 * _CONTEXT] or " "
    return f"<code>{escape(before)}<mark>{escape(culprit)}</mark>{escape(after)}</code>"


def as_code(text: str) -> str:
    return "`{}`".format(" ".join(text.replace("`", "'").split())[:80])


def _typeset(text: str) -> str:
    try:
        return rf"$\displaystyle {parse(text).latex}$"
    except InputError:
        return as_code(text)
