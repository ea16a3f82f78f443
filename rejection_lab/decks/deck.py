"""A deck and its scenes. `static/deck/store.js` keeps the same shapes in the browser."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from rejection_lab.model.i18n import PageError
from rejection_lab.model.link import PAGES, Link, from_query, to_query
from rejection_lab.model.settings import KEYS as LAB_KEYS

MOST_SCENES = 100
MOST_BYTES = 1_000_000
_LONGEST_QUOTED = 80


@dataclass(frozen=True)
class Scene:
    """`link` is a page's name and a query, or else whatever was given in place of one."""

    heading: str
    link: str
    caption: str = ""


@dataclass(frozen=True)
class Deck:
    title: str
    scenes: list[Scene]


def locate(link: str) -> tuple[str, dict[str, str]]:
    """The page and the values of a link to any copy of the app. Its host and path do not count."""
    if not link:
        raise PageError("deck.no_link")
    no_page = PageError("deck.no_page", link=link[:_LONGEST_QUOTED])
    try:
        parts = urlsplit(link)
    except ValueError:
        raise no_page from None
    if parts.scheme and not (parts.netloc or "/" in parts.path):
        raise no_page
    path = parts.path.lower().removesuffix(".html").removesuffix("index")
    name, values = path.rstrip("/").rpartition("/")[2], from_query(parts.query)
    if name in PAGES:
        return name, values
    # The Lab is at the root of a copy, which may have any name.
    as_lab = Link(LAB_KEYS, values)
    is_folder = not path or path.endswith("/")
    if not name or name == "." or (not as_lab.unknown and (is_folder or as_lab.values)):
        return "lab", values
    raise no_page


def tidy_link(link: str) -> str:
    """One spelling for a link, wherever it came from. One that is no scene stays as it is."""
    try:
        page, values = locate(link)
    except PageError:
        return link
    return f"{page}?{to_query(values)}".removesuffix("?")
