"""A page's whole state, as the text values of its link."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, quote, urlencode

# New text for some keys. None returns a key to its default.
Changes = Mapping[str, str | None]

VERSION = "1"
# The course, in the order in which it is read.
LESSONS = ("start", "why", "pitfalls", "proposals", "adaptive", "dimensions", "compare")
# Each is a module in `pages/`. They are in the order of the menu.
PAGES = ("lab", *LESSONS, "summary", "practice")
# The deck has a button of its own.
ALL_PAGES = (*PAGES, "deck")
# The address at which a deck is presented. It shows the other pages' scenes.
PRESENTER = "present"
VIEWS = ("normal", "projector", "embed")
_ON_EVERY_PAGE = ("title", "note", "lang", "view")
# Keys that mail programs, adverts and social sites add to the links that pass through them.
TRACKING = re.compile(
    r"(utm|mc|mtm|pk|hsa|gad|vero|oly)_\w+|\w*clid|[gw]braid|igshi?d|mkt_tok|srsltid|si|ref(_src)?"
    r"|_(ga|gl|hsenc|hsmi)|__hs\w+|trk|mibextid|openExternalBrowser",
    re.IGNORECASE,
)


def to_query(values: Mapping[str, str]) -> str:
    # An absent f means the page's own example, so an f that was erased must be written too.
    given = {key: text for key, text in values.items() if text or key == "f"}
    # Brackets and commas are escaped too: mail and chat programs cut a link at a closing one.
    return urlencode(given, quote_via=quote)


def from_query(query: str) -> dict[str, str]:
    return dict(parse_qsl(query, keep_blank_values=True))


def page_address(page: str, values: Mapping[str, str]) -> str:
    """A relative address, so that it also works under a sub-path."""
    return f"./{'' if page == 'lab' else page}?{to_query(values)}".removesuffix("?")


class Link:
    """What was typed or opened, right or wrong, so that nothing is lost."""

    def __init__(self, defaults: Mapping[str, str], given: Mapping[str, str]) -> None:
        self.defaults = {"v": VERSION, **defaults, **dict.fromkeys(_ON_EVERY_PAGE, "")}
        self.values = {key: text for key, text in given.items() if key in self.defaults}
        others = (key for key in given if key not in self.defaults)
        self.unknown = [key for key in others if not TRACKING.fullmatch(key)]

    def __getitem__(self, key: str) -> str:
        return self.values.get(key, self.defaults[key])

    def update(self, changes: Changes) -> None:
        """Set those of the keys that belong to this link."""
        self.values = {
            key: text for key, text in self.after(changes).items() if key in self.defaults
        }

    def after(self, changes: Changes) -> dict[str, str]:
        """The values that these changes would give."""
        return {key: text for key, text in {**self.values, **changes}.items() if text is not None}

    def spelled_out(self) -> dict[str, str]:
        return {key: self[key] for key in self.defaults}
