"""Streamlit widgets that are tied to link keys, and messages that keep a visitor's text as text."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any, Literal, TypeVar

import streamlit as st

from rejection_lab.model.visit import GONE, Visit
from sampler import AmbiguousFormula, InputError, parse
from sampler.formula import parse_number
from sampler.formula.numeric import evaluate
from sampler.inputs import read_whole

T = TypeVar("T")
Changes = Mapping[str, str | None]
Edit = Callable[[Any], Changes]

_LONGEST_MESSAGE = 400
_CONTEXT = 24


def bind(visit: Visit, name: str, value: object, edit: Edit) -> dict[str, Any]:
    """Keyword arguments that make a widget show `value` and apply `edit(new value)` to the link."""
    # Streamlit knows an option by its label, so each language needs widgets of its own.
    key = f"{visit.page}-{name}-{visit.t.lang}"
    if st.session_state.get(key, GONE) != value:
        st.session_state[key] = value
    visit.memory.setdefault("widgets", {})[key] = (value, edit)
    return {"key": key}


def text_field(visit: Visit, key: str, label: str, edit: Edit | None = None, **options: Any) -> str:
    """A text box for a link key. `edit` may change other keys along with it."""
    binding = bind(visit, key, visit.link[key], edit or (lambda text: {key: text}))
    st.text_input(label, autocomplete="off", **binding, **options)
    return visit.link[key]


def read_field(visit: Visit, key: str, label: str, read: Callable[[str], T], **options: Any) -> T:
    """A text box and its value. Bad text stays, with a message, and the last good value is used."""
    text = text_field(visit, key, label, **options)
    try:
        value, visit.memory[f"good/{key}"] = read(text), text
    except InputError as error:
        show_error(visit, key, error)
        return read(visit.memory.get(f"good/{key}", visit.link.defaults[key]))
    return value


def whole_field(visit: Visit, key: str, label: str, least: int, most: int) -> int:
    return read_field(visit, key, label, lambda text: read_whole(text, key, least, most))


def choice(
    visit: Visit,
    key: str,
    label: str,
    options: Mapping[str, str],
    style: Literal["menu", "pills"] = "menu",
    also: Changes | None = None,
) -> str:
    """One of `options`, which maps link values to labels. `also` is applied with each change."""
    value = visit.option(key, tuple(options), visit.link.defaults[key])
    binding = bind(visit, key, value, lambda picked: {**(also or {}), key: picked})
    if style == "menu":
        st.selectbox(label, list(options), format_func=options.__getitem__, **binding)
    else:
        st.pills(label, list(options), format_func=options.__getitem__, required=True, **binding)
    return value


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


def slider(visit: Visit, key: str, label: str, least: float, most: float, step: float) -> float:
    value = link_number(visit, key, least, most)
    binding = bind(visit, key, value, lambda moved: {key: f"{moved:.10g}"})
    st.slider(label, float(least), float(most), step=float(step), format="%g", **binding)
    return value


def link_button(visit: Visit, name: str, label: str, changes: Changes, **options: Any) -> None:
    """A button that changes link keys."""
    key = f"{visit.page}-{name}"
    st.button(label, key=key, on_click=visit.link.update, args=(changes,), **options)


def show_link(visit: Visit, label: str, page: str, values: Mapping[str, str]) -> None:
    """A button that opens a scene on another page, without loading the app again."""
    address = escape(visit.address(page, values))
    st.html(f'<a class="rl-button rl-go" href="{address}">{escape(label)}</a>')


def show_text(text: str, style: Literal["note", "good", "warning"] = "note") -> None:
    """Plain text that may hold something a visitor typed; it is never read as Markdown."""
    st.html(f'<p class="rl-{style}">{escape(text)}</p>')


def show_message(message: str, marked: str = "") -> None:
    """A message about bad input. `marked` is HTML from `_mark`."""
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE // 2]} … {message[-_LONGEST_MESSAGE // 2 :]}"
    body = escape(message) + marked
    st.html(f'<div class="rl-error" role="alert" data-testid="input-error">{body}</div>')


def error_text(visit: Visit, key: str, error: InputError, **overrides: str) -> str:
    return visit.t("shell.error", key=key, message=visit.t.error(error, **overrides))


def show_error(
    visit: Visit, key: str, error: InputError, edit: Edit | None = None, name: str = ""
) -> None:
    """The cause, the place marked in the text, and each spelling that works as a button.

    `name` tells two fields for one key apart.
    """
    show_message(error_text(visit, key, error, options=""), _mark(visit.link[key], error.span))
    suggested = [error.suggestion] if error.suggestion else []
    fixes = error.readings if isinstance(error, AmbiguousFormula) else suggested
    for number, text in enumerate(fixes):
        label = _typeset(text) if key == "f" else _code(text)
        changes = edit(text) if edit else {key: text}
        link_button(visit, f"fix-{name or key}-{number}", label, changes, width="stretch")


def _mark(text: str, span: tuple[int, int] | None) -> str:
    if span is None or not text:
        return ""
    start, end = span
    before = ("…" if start > _CONTEXT else "") + text[max(0, start - _CONTEXT) : start]
    after = text[end : end + _CONTEXT] + ("…" if len(text) > end + _CONTEXT else "")
    culprit = text[start:end][: 4 * _CONTEXT] or " "
    return f"<code>{escape(before)}<mark>{escape(culprit)}</mark>{escape(after)}</code>"


def _code(text: str) -> str:
    return "`{}`".format(" ".join(text.replace("`", "'").split())[:80])


def _typeset(text: str) -> str:
    try:
        return rf"$\displaystyle {parse(text).latex}$"
    except InputError:
        return _code(text)
