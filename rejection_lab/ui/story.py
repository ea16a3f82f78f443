"""What a clicker does in a scene, and the words that a lecturer puts over it."""

from collections.abc import Sequence

from rejection_lab.model.encoding import encode
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui.elements import View, add

LONGEST = {"title": 200, "note": 1000}


def tell(visit: Visit, stops: Sequence[Changes], place: int) -> None:
    """Each PageDown makes the edit at the next stop. See `static/core/clicker.js`.

    `place` is the stop that the link is at or has last passed, or -1 before the first.
    """
    visit.story = {"stops": list(stops), "place": place}


def own_words(visit: Visit) -> dict[str, str]:
    """The link's `title` and `note`. One that is too long is reported, and left out."""
    words = {key: " ".join(visit.link[key].split()) for key in LONGEST}
    for key, most in LONGEST.items():
        if len(words[key]) > most:
            visit.complaints.append(visit.t("fields.too_long", key=key, most=f"{most:,}"))
            words[key] = ""
    return words


def show_own_words(title: str, note: str = "") -> None:
    """A heading and a caption from a link. Only what is between `$` signs is typeset."""
    add(View("own-words", "core/own_words.js", [encode({"title": title, "note": note})]))
