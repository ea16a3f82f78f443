"""A page's whole state, as the text values of its link."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode
from uuid import uuid4

VERSION = "1"
VIEWS = ("normal", "projector", "embed")
COMMON_KEYS = ("v", "lang", "view")
# The browser adds this key to say which others it has just changed. It never stays in the address.
NOTICE_KEY = "_"


def to_query(values: Mapping[str, str]) -> str:
    # An absent f means the page's own example, so an f that was erased must be written too.
    given = {key: text for key, text in values.items() if text or key == "f"}
    # Brackets and commas are escaped too: mail and chat programs cut a link at a closing one.
    return urlencode(given, quote_via=quote)


def page_address(page: str, values: Mapping[str, str]) -> str:
    """A relative address, so that it also works under a sub-path."""
    return f"./{'' if page == 'lab' else page}?{to_query(values)}".removesuffix("?")


class Link:
    """What was typed or opened, right or wrong, so that nothing is lost.

    `revision` changes whenever Python decides the position and M rather than the player.
    """

    def __init__(self, defaults: Mapping[str, str], given: Mapping[str, str]) -> None:
        self.defaults = {"v": VERSION, **defaults, "lang": "", "view": ""}
        self.values = {key: text for key, text in given.items() if key in self.defaults}
        self.unknown = [key for key in given if key not in (*self.defaults, NOTICE_KEY)]
        self.revision = uuid4().hex

    def __getitem__(self, key: str) -> str:
        return self.values.get(key, self.defaults[key])

    def update(self, changes: Mapping[str, str | None], *, quietly: bool = False) -> None:
        """Set keys; None returns a key to its default."""
        merged = {**self.values, **changes}
        self.values = {key: text for key, text in merged.items() if text is not None}
        if not quietly:
            self.revision = uuid4().hex

    def spelled_out(self) -> dict[str, str]:
        return {key: self[key] for key in self.defaults}
