"""Mounts one of the ES modules in `static/` as a Streamlit component."""

import orjson
import streamlit as st

# A module exports `show(element, data)`, which runs again on the same element for new data.
_LOADER = """
export default async ({ parentElement, data }) => {
  const [name, ...parts] = JSON.parse(new TextDecoder().decode(data));
  const module = await import(new URL(`../${name}`, document.getElementById("rl-assets").href));
  await module.show(parentElement, Object.assign({}, ...parts));
};
"""
_JSON = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
_component = st.components.v2.component("rejection_lab", js=_LOADER, isolate_styles=False)


def encode(data: object) -> bytes:
    """JSON, with arrays as lists and NaN and infinities as null."""
    # orjson leaves an array to `default` when it is a strided view.
    return orjson.dumps(data, default=lambda array: array.tolist(), option=_JSON)


def mount(module: str, key: str, *parts: bytes) -> None:
    """Show a module. Its data is the parts merged, so a large one can be encoded once."""
    _component(key=key, data=b"[%b]" % b",".join([encode(module), *parts]))
