"""What surrounds every page: navigation, language, view and the address bar."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module

import streamlit as st

from rejection_lab.hosts.streamlit.assets import ICON
from rejection_lab.hosts.streamlit.component import encode, mount
from rejection_lab.hosts.streamlit.cpu_gate import Turns
from rejection_lab.model.link import page_address, to_query
from rejection_lab.model.pair import without_needless_kind
from rejection_lab.model.visit import Visit, open_visit
from rejection_lab.ui.controls import show_message

_turns = Turns(seconds=0.15)


@_turns.take()
def show_site(names: Sequence[str]) -> None:
    pages = [
        st.Page(partial(_show_page, name, names), title=name, url_path=name, default=name == "lab")
        for name in names
    ]
    st.navigation(pages, position="hidden").run()


def _show_page(name: str, names: Sequence[str]) -> None:
    page = import_module(f"pages.{name}")
    visit = open_visit(name, page.KEYS)
    title = f"{visit.t(f'shell.pages.{name}')} · Rejection Lab"
    st.set_page_config(page_title=title, page_icon=ICON, layout="wide")
    _show_header(visit, names)
    complaints = st.container(key="complaints")
    with st.container(key="page"):
        page.render(visit)
    for complaint in visit.complaints:
        with complaints:
            show_message(complaint)
    query = to_query(without_needless_kind(visit.link.spelled_out()))
    address = {"page": page_address(name, {}), "query": query}
    mount("core/address.js", "address-bar", encode({**address, "revision": visit.link.revision}))


def _show_header(visit: Visit, names: Sequence[str]) -> None:
    header = {
        "page": visit.page,
        "pages": [{"name": name, "href": page_address(name, {})} for name in names],
        "lang": visit.t.lang,
        "view": visit.view,
        "text": visit.t.section("shell"),
    }
    mount("core/header.js", "header", encode(header))
