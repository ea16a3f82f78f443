"""From the browser's request to a page: apply its edits in order, then draw the link.

The other end is `static/core/link.js`. Nothing is kept from one request to the next.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import Any

from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import LANGUAGES, browser_language
from rejection_lab.model.link import ALL_PAGES, PAGES, VERSION, VIEWS, Changes, Link, page_address
from rejection_lab.model.pair import spell_kind, without_needless_kind
from rejection_lab.model.visit import Visit
from rejection_lab.ui import elements as el
from rejection_lab.ui import layout
from rejection_lab.ui.controls import show_message
from rejection_lab.ui.story import put_own_words

# The page for an address that is none of the others.
MISSING = "missing"
# The name of the control that closes a dialog.
CLOSE = "close"


@dataclass(frozen=True)
class Request:
    """A link, the edits made since, and the visitor's notebooks (see `Visit`).

    `number` is that of the last edit, so that the browser knows which ones an answer includes.
    """

    page: str
    values: dict[str, str]
    number: int = 0
    edits: list[Changes] = field(default_factory=list)
    last: dict[str, str] = field(default_factory=dict)
    drafts: dict[str, str] = field(default_factory=dict)
    saved: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Answer:
    """`state` is for the browser, which must have it before it shows the `body`."""

    title: str
    lang: str
    state: dict[str, Any]
    body: el.Box


def answer(request: Request, locale: str | None, status: Callable[[str], object]) -> Answer:
    """`status` is told what is being worked on, while the page is not yet ready."""
    name = request.page if request.page in ALL_PAGES else MISSING
    page = import_module(f"pages.{name}")
    notebooks = dict(request.last), dict(request.drafts), dict(request.saved)
    link = Link(page.KEYS, request.values)
    visit = Visit(name, link, browser_language(locale), *notebooks, request.number)
    complaints, content = el.Box("complaints"), el.Box("page")
    with layout.reporting_to(status), content:
        spell_kind(link)
        for edit in request.edits:
            # What the visitor set outranks what would follow from it.
            link.update({**_follow(visit, page, edit), **edit})
            spell_kind(link)
        if not request.last:
            # Edits that a reload cut short must not bring back the plot from before them.
            visit.last.clear()
        _check_common_keys(visit)
        with _guarded(visit):
            page.render(visit)
        put_own_words(visit, content)
    with el.Box() as body:
        el.add(el.View("header", "core/header.js", [encode(_header(visit))]))
        el.add(complaints)
        el.add(content)
    with complaints:
        for complaint in dict.fromkeys(visit.complaints):
            show_message(complaint)
    state = {
        "number": request.number,
        "page": name,
        "values": without_needless_kind(link.values),
        "defaults": link.defaults,
        "last": visit.last,
        "drafts": visit.drafts,
        "saved": _differences(request.saved, visit.saved),
        "story": visit.story,
        "controls": dict(chain.from_iterable(map(_edits_of, el.walk(body)))),
    }
    return Answer(f"{visit.t(f'shell.pages.{name}')} · Rejection Lab", visit.t.lang, state, body)


def _differences(old: dict[str, str], new: dict[str, str]) -> Changes:
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _follow(visit: Visit, page: ModuleType, edit: Changes) -> Changes:
    changes: Changes = {}
    if hasattr(page, "follow"):
        with _guarded(visit):
            # Complaints about the link as it was are of no use.
            changes = page.follow(replace(visit, complaints=[]), edit)
    return changes


@contextmanager
def _guarded(visit: Visit) -> Iterator[None]:
    """A fault of our own must still leave the visitor a page, with what they entered."""
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("Could not show %.300r", visit.link.values)
        visit.complaints.append(visit.t("shell.fault"))


def _check_common_keys(visit: Visit) -> None:
    for key, options in (("lang", LANGUAGES), ("v", (VERSION,)), ("view", VIEWS)):
        visit.option(key, options, "")
    # The link itself forgets these keys, but the message should stay.
    if unknown := ", ".join(visit.link.unknown) or visit.last.get("unknown keys"):
        visit.last["unknown keys"] = unknown
        visit.complaints.append(visit.t("shell.unknown_keys", keys=unknown))


def _header(visit: Visit) -> dict[str, Any]:
    return {
        "page": visit.page,
        "pages": [{"name": name, "href": page_address(name, {})} for name in PAGES],
        "lang": visit.t.lang,
        "view": visit.view,
        "text": visit.t.section("shell"),
    }


def _edits_of(element: el.Element) -> Iterator[tuple[str, dict[str, Any]]]:
    """A control's name, with what the browser needs to turn its use into an edit."""
    match element:
        case el.Field(name=name, key=key, text=text, kind=kind):
            yield name, {"key": key, "text": text, "kind": kind}
        case el.Switch(name=name, key=key) | el.Slider(name=name, key=key):
            yield name, {"key": key}
        case el.Choice(name=name, options=options):
            yield name, {"options": options}
        case el.Button(name=name, changes=changes):
            yield name, {"changes": changes}
        case el.Dialog(closing=closing):
            yield CLOSE, {"changes": closing}
