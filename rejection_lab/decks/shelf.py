"""The decks that a copy of the app offers to its visitors: the lecture, and any of the host's."""

from dataclasses import dataclass
from functools import cache

from rejection_lab.assets import app_folder
from rejection_lab.decks.deck import Deck
from rejection_lab.decks.files import read_deck

_LECTURE = {"en": "lecture.md", "ja": "lecture.ja.md"}


@dataclass(frozen=True)
class Offered:
    """`name` goes in its address. A deck with a `lang` is offered only in that language."""

    name: str
    deck: Deck
    lang: str = ""


@cache
def lectures() -> list[Offered]:
    folder = app_folder() / "docs"
    return [
        Offered(f"lecture-{lang}", read_deck((folder / name).read_bytes()), lang)
        for lang, name in _LECTURE.items()
    ]
