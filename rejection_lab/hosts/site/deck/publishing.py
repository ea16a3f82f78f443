"""What the static site has ready-made for its decks. `static/deck/published.js` finds it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict

from rejection_lab.decks.shelf import Offered
from rejection_lab.hosts.site.deck.presenter import empty_file
from rejection_lab.hosts.site.deck.routes import shelf
from rejection_lab.hosts.site.deck.stories import problems, scene_pack
from rejection_lab.hosts.site.packing import Files
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import LANGUAGES


def index(decks: Sequence[Offered], plotly: bytes, add_pack: Callable[[Files], str]) -> bytes:
    """`add_pack` is given some files, and returns the address of their pack."""
    scenes = [
        {
            "scene": asdict(scene),
            "lang": lang,
            "problems": problems(scene, lang),
            "pack": add_pack({"reply": scene_pack(scene, lang)}),
        }
        for offered in decks
        for lang in ([offered.lang] if offered.lang else LANGUAGES)
        for scene in offered.deck.scenes
    ]
    file = add_pack({"reply": empty_file(plotly)})
    return encode({"shelf": json.loads(shelf(decks)), "scenes": scenes, "file": file})
