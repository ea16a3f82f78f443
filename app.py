"""Rejection Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from rejection_lab.hosts.streamlit.routes import middleware, routes
from rejection_lab.hosts.streamlit.session import show_site
from rejection_lab.hosts.streamlit.startup import lifespan

app = st.App(show_site, routes=routes(), middleware=middleware(), lifespan=lifespan)
