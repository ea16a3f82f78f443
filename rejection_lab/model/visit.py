"""What a page is given to draw itself. All of it comes from the browser, with each request."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from rejection_lab.model.i18n import LANGUAGES, Translator
from rejection_lab.model.last_good import Reading, read_or_last
from rejection_lab.model.link import VERSION, VIEWS, Link, page_address
from rejection_lab.model.pair import names_for

T = TypeVar("T")


@dataclass
class Visit:
    """A link, and three notebooks of text that belong to the visitor and not to the scene.

    `last` has the last good text of each key, until the page is reloaded. `drafts` has what the
    link cannot hold, such as a table with a slip in it, until the tab is closed. `saved` outlasts
    the browser. `number` is that of the last edit that the link includes. `complaints` collects
    messages about link keys that have no field on the page, and `labels` the labels of the others.
    `story` is set by `ui.story.tell`.
    """

    page: str
    link: Link
    browser_language: str = "en"
    last: dict[str, str] = field(default_factory=dict)
    drafts: dict[str, str] = field(default_factory=dict)
    saved: dict[str, str] = field(default_factory=dict)
    number: int = 0
    complaints: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    story: dict[str, object] | None = None

    @property
    def t(self) -> Translator:
        lang, link = self._one_of("lang", LANGUAGES) or self.browser_language, self.link
        if "names" not in link.defaults:
            return Translator(lang)
        return Translator(lang, names_for(link["names"], link["f"]))

    @property
    def view(self) -> str:
        return self._one_of("view", VIEWS) or "normal"

    def address(self, page: str, values: Mapping[str, str]) -> str:
        """The address of a scene on any page, in the language and view now in use."""
        carried = {key: self.link[key] for key in ("lang", "view")}
        return page_address(page, {"v": VERSION, **values, **carried})

    def label(self, key: str) -> str:
        """What a message calls a key: the label of its field, or else the key of the link."""
        return self.labels.get(key) or self.t("fields.link_key", key=key)

    def option(self, key: str, options: Collection[str], default: str) -> str:
        """A link key with a fixed set of values; a bad one is reported and ignored."""
        chosen = self._one_of(key, options)
        if self.link[key].strip() and not chosen:
            values = {"key": key, "value": self.link[key], "options": ", ".join(options)}
            self.complaints.append(self.t("shell.bad_option", **values))
        return chosen or default

    def read(self, keys: Collection[str], read: Callable[[Mapping[str, str]], T]) -> Reading[T]:
        """What these keys mean, or else what they last meant."""
        return read_or_last(self.link.spelled_out(), self.last, keys, read)

    def _one_of(self, key: str, options: Collection[str]) -> str:
        text = self.link[key].strip().lower()
        return text if text in options else ""
