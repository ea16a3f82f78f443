"""Rejection Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from pages import PAGES
from rejection_lab.hosts.streamlit.routes import middleware, routes
from rejection_lab.hosts.streamlit.session import show_site
from rejection_lab.hosts.streamlit.startup import lifespan


def main() -> None:
    show_site(PAGES)


app = st.App(main, routes=routes(PAGES), middleware=middleware(PAGES), lifespan=lifespan)
