"""Draws a page's parts as Streamlit's elements and widgets.

The widgets only show: `static/streamlit/host.js` turns their use into edits of the link.
"""

from collections.abc import Sequence
from typing import Any, Literal

import streamlit as st

from rejection_lab.model.encoding import encode
from rejection_lab.ui import elements as el

# A module exports `show(element, data)`, which runs again on the same element for new data.
_LOADER = """
export default async ({ parentElement, data, setStateValue }) => {
  const load = (name) => import(new URL(`../${name}`, document.getElementById("rl-assets").href));
  const view = (await load("streamlit/host.js")).unpack(data);
  await (await load(view.module)).show(parentElement, view.data, setStateValue);
};
"""
_component = st.components.v2.component("rejection_lab", js=_LOADER, isolate_styles=False)
_TABLE_HEIGHT = 150


def mount(name: str, module: str, data: Sequence[bytes], **options: Any) -> Any:
    return _component(key=name, data=b"[%b]" % b",".join([encode(module), *data]), **options)


def draw(element: el.Element, lang: str) -> None:
    match element:
        case el.Dialog():
            st.dialog(element.title, width="large", on_dismiss="rerun")(_fill)(element, lang)
        case el.Popover():
            with st.popover(element.label), _container(element):
                _fill(element, lang)
        case el.Fold():
            with st.expander(element.label, expanded=element.open), _container(element):
                _fill(element, lang)
        case el.Box():
            with _container(element):
                _fill(element, lang)
        case el.Columns(weights, gap, parts):
            for column, part in zip(st.columns(weights, gap=gap), parts, strict=True):
                with column:
                    _fill(part, lang)
        case el.Text(style, text):
            _text(style, text)
        case el.View(name, module, data):
            mount(name, module, data)
        case el.Download(label, file_name, text):
            st.download_button(label, text, file_name, on_click="ignore")
        case _:
            # Streamlit knows an option by its label, so each language needs widgets of its own.
            _widget(element, f"{element.name}--{lang}")


def _fill(box: el.Box, lang: str) -> None:
    for part in box.parts:
        draw(part, lang)


def _container(box: el.Box) -> Any:
    if not isinstance(box, el.Row):
        return st.container(key=box.name, gap=box.gap, border=box.border, width=_width(box.width))
    return st.container(
        key=box.name,
        gap=box.gap,
        horizontal=True,
        wrap=box.wrap,
        vertical_alignment=box.align,
        horizontal_alignment="distribute" if box.spread else "left",
    )


def _width(pixels: int | None) -> int | Literal["stretch"]:
    return pixels or "stretch"


def _text(style: el.TextStyle, text: str) -> None:
    headings = {"title": st.title, "heading": st.header, "subheading": st.subheader}
    if style in headings:
        headings[style](text, anchor=False)
    else:
        getattr(st, style)(text)


def _widget(control: el.Control, key: str) -> None:
    """Each is set afresh in every answer: the browser may have changed it, or skipped an answer."""
    label = control.label
    match control:
        case el.Field():
            st.session_state[key] = control.text
            _field(control, key)
        case el.Choice():
            st.session_state[key] = control.chosen
            _choice(control, key)
        case el.Switch():
            st.session_state[key] = control.on
            st.checkbox(label, key=key, disabled=control.disabled)
        case el.Slider():
            st.session_state[key] = float(control.value)
            limits = float(control.least), float(control.most)
            st.slider(label, *limits, step=float(control.step), format="%g", key=key)
        case el.Button():
            st.button(
                label,
                key=key,
                type="primary" if control.primary else "secondary",
                disabled=control.disabled,
                width="stretch" if control.wide else "content",
            )


def _common(control: el.Field | el.Choice, key: str) -> dict[str, Any]:
    return {"key": key, "label_visibility": "visible" if control.show_label else "collapsed"}


def _field(field: el.Field, key: str) -> None:
    options = _common(field, key)
    options |= {"placeholder": field.placeholder, "width": _width(field.width)}
    if field.kind == "line":
        st.text_input(field.label, autocomplete="off", **options)
    else:
        st.text_area(
            field.label, height=_TABLE_HEIGHT if field.kind == "table" else None, **options
        )


def _choice(choice: el.Choice, key: str) -> None:
    given, options = (choice.label, list(choice.options)), _common(choice, key)
    match choice.style:
        case "menu":
            st.selectbox(*given, placeholder=choice.placeholder, filter_mode=None, **options)
        case "pills":
            st.pills(*given, required=True, wrap=True, **options)
        case "segments":
            st.segmented_control(*given, required=True, width="stretch", **options)
        case "list" | "row":
            st.radio(*given, horizontal=choice.style == "row", width="stretch", **options)
