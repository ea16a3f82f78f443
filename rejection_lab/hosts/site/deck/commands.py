"""What `rejection-lab deck` and `rejection-lab site --deck` do with a deck's file."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from rejection_lab.decks.deck import MOST_BYTES, Deck
from rejection_lab.decks.files import read_deck
from rejection_lab.decks.shelf import Offered
from rejection_lab.hosts.site.deck.presenter import deck_file
from rejection_lab.hosts.site.deck.stories import problems, scene_pack
from rejection_lab.hosts.site.suppliers import BuildError
from rejection_lab.model.i18n import PageError

Warn = Callable[[str], object]
_KANA = re.compile("[ぁ-ヿ]")


def write_file(source: Path, target: Path | None, lang: str | None, warn: Warn) -> str:
    """Returns a sentence that says what was written."""
    deck, target = _load(source, warn), target or source.with_suffix(".html")
    if target.exists() and target.samefile(source):
        raise BuildError(f"Nothing was written, because {target} is the deck itself.")
    lang = lang or ("ja" if _KANA.search(repr(deck)) else "en")
    content = deck_file(deck, lang, (scene_pack(scene, lang) for scene in deck.scenes))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    except OSError as error:
        raise BuildError(f"{target} could not be written: {error.strerror}.") from error
    scenes = f"{len(deck.scenes)} scene{'s' * (len(deck.scenes) > 1)}"
    return f"{target} has {scenes} in {len(content) / 1e6:.1f} MB. Open it in a browser."


def published(sources: Iterable[Path], warn: Warn) -> list[Offered]:
    """Each deck is named after its file."""
    decks: dict[str, Offered] = {}
    for source in sources:
        if source.stem in decks:
            raise BuildError(f"Two decks are called {source.stem}. Rename one of the files.")
        decks[source.stem] = Offered(source.stem, _load(source, warn))
    return list(decks.values())


def _load(source: Path, warn: Warn) -> Deck:
    try:
        with source.open("rb") as file:
            deck = read_deck(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise BuildError(f"{source} could not be read: {error.strerror}.") from error
    except PageError as error:
        raise BuildError(f"{source}: {error}") from error
    for number, scene in enumerate(deck.scenes, 1):
        for problem in problems(scene, "en"):
            said = f"{source}, scene {number}, “{scene.heading}”: {problem}"
            # A stranger's text must not steer the terminal.
            warn("".join(filter(str.isprintable, said)))
    return deck
