"""What a clicker does in a scene, and the words that a lecturer puts over it."""

from collections.abc import Sequence

from rejection_lab.model.encoding import encode
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui.elements import Box, Text, View, walk

LONGEST = {"title": 200, "note": 1000}


def tell(visit: Visit, stops: Sequence[Changes], place: int | None = None) -> None:
    """Each PageDown makes the edit at the next stop. See `static/core/clicker.js`.

    `place` is the stop that the link is at or has last passed, or -1 before the first. If it is not
    given, it is the last stop that would change nothing.
    """
    if place is None:
        link = visit.link

        def is_made(stop: Changes) -> bool:
            return all(link[key] == (text or link.defaults[key]) for key, text in stop.items())

        place = max((index for index, stop in enumerate(stops) if is_made(stop)), default=-1)
    visit.story = {"stops": list(stops), "place": place}


def own_words(visit: Visit) -> dict[str, str]:
    """The link's `title` and `note`. One that is too long is reported, and left out."""
    words = {key: " ".join(visit.link[key].split()) for key in LONGEST}
    for key, most in LONGEST.items():
        if len(words[key]) > most:
            visit.complaints.append(visit.t("fields.too_long", key=key, most=f"{most:,}"))
            words[key] = ""
    return words


def put_own_words(visit: Visit, page: Box) -> None:
    """Put them in the place of a page's title, or at its top. In the Lab, the player does so."""
    if visit.page == "lab" or not any((words := own_words(visit)).values()):
        return
    view = View("own-words", "core/own_words.js", [encode(words)])
    for box in (part for part in walk(page) if isinstance(part, Box)):
        for place, part in enumerate(box.parts):
            if isinstance(part, Text) and part.style == "title":
                box.parts[place : place + 1] = [view] if words["title"] else [part, view]
                return
    page.parts.insert(0, view)
