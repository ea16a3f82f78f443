"""The controls for the number of trials and the seed."""

from functools import partial

import streamlit as st

from rejection_lab.model.settings import Errors
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import Changes, show_error, text_field

_KEYS = ("n", "seed")


def _edit(key: str, text: str) -> Changes:
    return {key: text, "at": None}


def pick_run(visit: Visit, errors: Errors) -> None:
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for key in _KEYS:
            text_field(visit, key, visit.t(f"lab.{key}"), partial(_edit, key))
    for key in _KEYS:
        if key in errors:
            show_error(visit, key, errors[key], partial(_edit, key))
