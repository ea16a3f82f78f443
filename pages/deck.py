"""The visitor's own deck. It is kept in their browser, so the editor there does the work."""

from rejection_lab import ui
from rejection_lab.decks.deck import MOST_BYTES
from rejection_lab.model.encoding import encode
from rejection_lab.model.visit import Visit
from rejection_lab.ui.elements import View, add

KEYS: dict[str, str] = {}


def render(visit: Visit) -> None:
    t = visit.t
    ui.title(t("deck.title"))
    data = {
        "lang": t.lang,
        "text": t.section("deck") | {"too_large": t("errors.deck.too_large")},
        "pages": t.section("shell.pages"),
        "mostBytes": MOST_BYTES,
    }
    add(View("deck", "deck/editor.js", [encode(data)]))
