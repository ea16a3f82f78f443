"""Mounts one of the ES modules in `static/` as a Streamlit component."""

import streamlit as st
from plotly.io.json import to_json_plotly

# A module exports `show(element, data)`, which runs again on the same element for new data.
_LOADER = """
export default async ({ parentElement, data }) => {
  const [name, ...parts] = JSON.parse(new TextDecoder().decode(data));
  const module = await import(new URL(name, document.getElementById("rl-assets").href));
  await module.show(parentElement, Object.assign({}, ...parts));
};
"""
_component = st.components.v2.component("rejection_lab", js=_LOADER, isolate_styles=False)


def encode(data: object) -> bytes:
    """JSON, with arrays as lists and NaN and infinities as null."""
    return str(to_json_plotly(data)).encode()


def mount(module: str, key: str, *parts: bytes) -> None:
    """Show a module. Its data is the parts merged, so a large one can be encoded once."""
    _component(key=key, data=b"[%b]" % b",".join([encode(module), *parts]))
