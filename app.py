"""Rejection Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from rejection_lab.routes import middleware, routes
from rejection_lab.share.startup import lifespan
from rejection_lab.shell import show_site

PAGES = ("lab", "why", "pitfalls", "proposals", "adaptive", "dimensions", "compare", "practice")


def main() -> None:
    show_site(PAGES)


app = st.App(main, routes=routes(PAGES), middleware=middleware(), lifespan=lifespan)
