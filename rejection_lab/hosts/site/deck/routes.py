"""The routes under `_lab/deck/`, on either host. Each takes the request's body and a language."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict

from rejection_lab.decks.deck import MOST_BYTES, MOST_SCENES, Deck, Scene
from rejection_lab.decks.files import read_deck, write_deck
from rejection_lab.decks.shelf import Offered, lectures
from rejection_lab.hosts.replies import BadRequest
from rejection_lab.hosts.site.deck import stories
from rejection_lab.hosts.site.deck.presenter import empty_file, words
from rejection_lab.hosts.site.markup import drawn
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import PageError, Translator, browser_language
from rejection_lab.ui.answer import Request, answer

# A deck of the largest size is somewhat longer as JSON.
LONGEST_BODY = 3 * MOST_BYTES


def shelf(decks: Iterable[Offered]) -> bytes:
    return encode({"text": words(), "decks": list(map(asdict, decks))})


def _write(body: bytes, lang: str) -> bytes:
    given = json.loads(body)
    scenes = [Scene(**scene) for scene in given["deck"]["scenes"][:MOST_SCENES]]
    label = Translator(lang)("deck.link_label")
    content = write_deck(Deck(given["deck"]["title"], scenes), given["root"], label).encode()
    if len(content) > MOST_BYTES:
        raise PageError("deck.too_large")
    return content


ROUTES: dict[str, Callable[[bytes, str], bytes]] = {
    "shelf": lambda *_: shelf(lectures()),
    "file": lambda *_: empty_file(),
    "read": lambda body, _: encode(asdict(read_deck(body))),
    "write": _write,
    "check": lambda body, lang: encode(stories.problems(Scene(**json.loads(body)), lang)),
    "heading": lambda body, lang: stories.stock_heading(Scene(**json.loads(body)), lang).encode(),
    "scene": lambda body, lang: stories.scene_pack(Scene(**json.loads(body)), lang),
    "answer": lambda body, lang: drawn(answer(Request(**json.loads(body)), lang, len)),
}


def reply(name: str, body: bytes, lang: str | None) -> bytes:
    t = Translator(browser_language(lang))
    try:
        if len(body) > LONGEST_BODY:
            raise PageError("deck.too_large")
        return ROUTES[name](body, t.lang)
    except PageError as error:
        raise BadRequest(t.error(error)) from error
    except (LookupError, TypeError, ValueError, AttributeError) as fault:
        raise BadRequest(t("deck.unreadable")) from fault
