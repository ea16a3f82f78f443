"""The answers that are worked out at build time, so that they show before Python has loaded.

`static/site/ready.js` finds them through the index.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, product

from rejection_lab.decks.deck import Scene
from rejection_lab.decks.shelf import Offered
from rejection_lab.exports.tables import MOST_DRAWS_IN_BROWSER
from rejection_lab.hosts import replies
from rejection_lab.hosts.site.deck.stories import opening
from rejection_lab.hosts.site.markup import drawn, views_in
from rejection_lab.hosts.site.packing import Files
from rejection_lab.lab.edits import example_changes
from rejection_lab.model.encoding import encode
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import LANGUAGES, PageError
from rejection_lab.model.link import ALL_PAGES, TRACKING, VIEWS, Link
from rejection_lab.ui.answer import MISSING, Answer, Request, answer

Values = dict[str, str]
_LOOK = ("lang", "view")


@dataclass(frozen=True)
class ReadyScene:
    """`links` are ways of spelling it, in the normal view and with no language."""

    page: str
    links: list[Values]


def scenes() -> Iterator[ReadyScene]:
    """Each page as it opens, and each example of the gallery."""
    for page in (*ALL_PAGES, MISSING):
        yield ReadyScene(page, _spellings(page, {}))
    openings = _spellings("lab", {})
    for name in GALLERY:
        chosen = [Link(values, values).after(example_changes(name)) for values in openings]
        yield ReadyScene("lab", [*_spellings("lab", chosen[0]), *chosen[1:]])


def _linked_from(decks: Sequence[Offered]) -> Iterator[ReadyScene]:
    """Each scene's link as the deck's file has it, and as Share gives it, with the deck's words."""
    for scene in (scene for one in decks for scene in one.deck.scenes):
        for version in (Scene("", scene.link), scene):
            with suppress(PageError):
                request = opening(version)
                values = {key: text for key, text in request.values.items() if key not in _LOOK}
                yield ReadyScene(request.page, _spellings(request.page, values))


def _answer(page: str, values: Mapping[str, str], lang: str = LANGUAGES[0]) -> Answer:
    return answer(Request(page, dict(values)), lang, len)


def _spellings(page: str, values: Values) -> list[Values]:
    """As given, as Python completes it, and as the address bar then shows it."""
    state = _answer(page, values).state
    return [values, dict(state["values"]), state["defaults"] | state["values"]]


def index(add_pack: Callable[[Files], str], decks: Sequence[Offered] = ()) -> bytes:
    """`add_pack` is given the files of each answer, and returns the address of their pack."""
    answers = []
    for scene, view in product(chain(scenes(), _linked_from(decks)), VIEWS):
        links = [{**link, "view": view if view != VIEWS[0] else ""} for link in scene.links]
        packs = {lang: add_pack(_files(_answer(scene.page, links[0], lang))) for lang in LANGUAGES}
        answers.append({"page": scene.page, "links": links, "packs": packs})
    headers = {lang: next(views_in(_answer(MISSING, {}, lang).body)) for lang in LANGUAGES}
    return encode(
        {
            "answers": answers,
            "defaults": {
                page: _answer(page, {}).state["defaults"] for page in (*ALL_PAGES, MISSING)
            },
            "examples": {name: example_changes(name) for name in GALLERY},
            "tracking": TRACKING.pattern,
            "headers": {lang: json.loads(view.data[0]) for lang, view in headers.items()},
            "sharing": {
                lang: replies.sharing({"lang": lang}, MOST_DRAWS_IN_BROWSER) for lang in LANGUAGES
            },
        }
    )


def _files(page: Answer) -> Files:
    return {"answer": drawn(page), **replies.trials_of(page)}
