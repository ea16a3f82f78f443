"""One run of Streamlit's script: take the browser's request, and draw the answer."""

from functools import partial
from html import escape

import streamlit as st

from rejection_lab.hosts.streamlit.assets import ICON
from rejection_lab.hosts.streamlit.cpu_gate import CpuGate
from rejection_lab.hosts.streamlit.widgets import draw, mount
from rejection_lab.model.encoding import encode
from rejection_lab.model.link import ALL_PAGES
from rejection_lab.ui.answer import MISSING, Request, answer

_gate = CpuGate(seconds=0.15)


@_gate.take()
def show_site() -> None:
    """Streamlit's pages only tell which one was opened first. After that, each request says."""
    pages = [
        st.Page(partial(_show, name), title=name, url_path=name, default=name == "lab")
        for name in (*ALL_PAGES, MISSING)
    ]
    st.navigation(pages, position="hidden").run()


def _show(first_page: str) -> None:
    sent = mount("request", "streamlit/host.js", [], on_request_change=lambda: None).request
    request = Request(**sent) if sent else Request(first_page, st.query_params.to_dict())
    status = st.empty()

    def show_status(text: str) -> None:
        status.html(f'<p class="rl-working" role="status">{escape(text)}</p>')

    page = answer(request, st.context.locale, show_status)
    status.empty()
    st.set_page_config(page_title=page.title, page_icon=ICON, layout="wide")
    mount("answer", "streamlit/host.js", [encode({"answer": page.state})])
    for part in page.body.parts:
        draw(part, page.lang)
