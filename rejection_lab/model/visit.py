"""What a page is given to draw itself: its link, the language and the view."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from rejection_lab.model.i18n import LANGUAGES, Translator, browser_language
from rejection_lab.model.link import NOTICE_KEY, VERSION, VIEWS, Link, page_address

# The value of a widget that is not on the page; None is that of an empty menu.
GONE = object()


@dataclass
class Visit:
    """`memory` is scratch space for this visitor on this page, and may decide no number.

    `complaints` collects messages about link keys that have no field on the page.
    """

    page: str
    link: Link
    t: Translator
    memory: dict[str, Any]
    view: str = "normal"
    complaints: list[str] = field(default_factory=list)

    def address(self, page: str, values: Mapping[str, str]) -> str:
        """The address of a scene on any page, in the language and view now in use."""
        carried = {key: self.link[key] for key in ("lang", "view")}
        return page_address(page, {"v": VERSION, **values, **carried})

    def option(self, key: str, options: tuple[str, ...], default: str) -> str:
        """A link key with a fixed set of values; a bad one is reported and ignored."""
        text = self.link[key].strip().lower()
        if text and text not in options:
            values = {"key": key, "value": self.link[key], "options": ", ".join(options)}
            self.complaints.append(self.t("shell.bad_option", **values))
        return text if text in options else default


def open_visit(page: str, keys: Mapping[str, str]) -> Visit:
    if st.session_state.get("address", ("",))[0] == page:
        _apply_edits()
    link = _current_link(page, keys)
    named = link["lang"].strip().lower()
    lang = named if named in LANGUAGES else browser_language(st.context.locale)
    visit = Visit(page, link, Translator(lang), st.session_state["memory"])
    visit.option("lang", LANGUAGES, lang)
    visit.option("v", (VERSION,), VERSION)
    visit.view = visit.option("view", VIEWS, "normal")
    if link.unknown:
        visit.complaints.append(visit.t("shell.unknown_keys", keys=", ".join(link.unknown)))
    return visit


def _apply_edits() -> None:
    """Bring what was entered into the link.

    An `on_change` callback would be lost if a second click interrupted its run.
    """
    state = st.session_state
    widgets = state["memory"].get("widgets", {})
    for key, (shown, edit) in list(widgets.items()):
        if (entered := state.get(key, GONE)) is GONE:
            del widgets[key]
        elif entered != shown:
            state["link"].update(edit(entered))
            widgets[key] = (entered, edit)


def _current_link(page: str, keys: Mapping[str, str]) -> Link:
    """Widgets change the link here; the browser changes it by sending a new address."""
    given, state = st.query_params.to_dict(), st.session_state
    seen_page, seen_notice = state.get("address", (None, None))
    notice = given.get(NOTICE_KEY, "")
    if page == seen_page and notice in ("", seen_notice):
        pass
    elif page == seen_page and (changed := notice.split(",")[1:]):
        # Only those keys: the address may not yet hold what was typed a moment ago.
        known = [key for key in changed if key in state["link"].defaults]
        state["link"].update({key: given.get(key) for key in known}, quietly=True)
    else:
        state.update(link=Link(keys, given), memory={})
    state["address"] = (page, notice)
    link: Link = state["link"]
    return link
