"""A scene made ready to present: the answer at each stop of its story, and its trials.

The other end is `static/deck/story.js`.
"""

import json
import re
from collections.abc import Iterator
from html import unescape

from rejection_lab.decks.deck import Scene, locate
from rejection_lab.hosts.replies import players_in, trials_of
from rejection_lab.hosts.site.markup import drawn, views_in
from rejection_lab.hosts.site.packing import Files, pack
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import PageError, Translator
from rejection_lab.model.link import Changes, Link
from rejection_lab.ui import elements as el
from rejection_lab.ui.answer import Answer, Request, answer
from rejection_lab.ui.story import LONGEST

Values = dict[str, str]

# No story is this long, so one that never ended would still be cut off.
_MOST_STOPS = 200
# A value of this many bytes is stored once, however many answers have it.
_SHARED_FROM = 200
_PICTURES = ("core/figure.js", "player/player.js")
_NOT_WORDS = re.compile(r'data-fill="[^<]*|href="[^"]*')
_MESSAGE = re.compile(r'data-testid="input-error">([^<]*)')


@shared
def scene_pack(scene: Scene, lang: str) -> bytes:
    """`lang` is for a link that names no language."""
    try:
        request = opening(scene)
    except PageError as error:
        return _pack_of_problem(Translator(lang).error(error))
    told = list(_story(request, lang))
    first = told[0][1]
    if _messages(first) and not any(view.module in _PICTURES for view in views_in(first.body)):
        return _pack_of_problem(" ".join(_messages(first)))
    stored: dict[bytes, str] = {}
    files: Files = {}
    stops = []
    for links, page in told:
        stops.append({"links": links, "drawn": _sharing(json.loads(drawn(page)), stored)})
        files |= trials_of(page)
    free = _free_sliders(first) & _free_sliders(told[-1][1])
    story = encode(
        {"page": request.page, "values": request.values, "stops": stops, "free": sorted(free)}
    )
    return pack({"story": story, **{name: data for data, name in stored.items()}, **files})


def _pack_of_problem(problem: str) -> bytes:
    return pack({"story": encode({"problem": problem})})


def _messages(page: Answer) -> list[str]:
    texts = (part.text for part in el.walk(page.body) if isinstance(part, el.Text))
    found = [unescape(message) for text in texts for message in _MESSAGE.findall(text)]
    return found + [part["errorM"] for part in players_in(page) if part.get("errorM")]


def problems(scene: Scene, lang: str) -> list[str]:
    """What is wrong with a scene, in plain words."""
    t = Translator(lang)
    try:
        found = _messages(answer(opening(scene), lang, len))
    except PageError as error:
        return [t.error(error)]
    for key, text in _words(scene).items():
        if len(text) > LONGEST[key]:
            found.append(t(f"deck.cut.{key}", most=f"{LONGEST[key]:,}"))
    return found


def stock_heading(scene: Scene, lang: str) -> str:
    """What the scene's slide is called when it has no heading of the visitor's, if anything."""
    parts = el.walk(answer(opening(Scene("", scene.link)), lang, len).body)
    return next(
        (one.text for one in parts if isinstance(one, el.Text) and one.style == "title"), ""
    )


def _words(scene: Scene) -> Values:
    words = {"title": scene.heading, "note": scene.caption}
    return {key: " ".join(text.split()) for key, text in words.items() if text.strip()}


def opening(scene: Scene) -> Request:
    """Raises `PageError` if the link is no scene."""
    page, values = locate(scene.link)
    for key, text in _words(scene).items():
        values[key] = text if len(text) <= LONGEST[key] else f"{text[: LONGEST[key] - 1]}…"
    return Request(page, values | {"view": "projector"})


def _story(request: Request, lang: str) -> Iterator[tuple[list[Values], Answer]]:
    """Each answer in turn, with the links that PageDown and PageUp reach it by."""
    page, asked = answer(request, lang, len), request.values
    told = page.state["story"] or {"stops": [], "place": -1}
    # A story that opens at its end begins again.
    first = told["place"] + 1 if told["place"] + 1 < len(told["stops"]) else 0
    for stop in range(first, _MOST_STOPS):
        state = page.state
        here = Link(state["defaults"], state["values"])
        stops: list[Changes] = (state["story"] or {}).get("stops", [])
        if stop >= len(stops):
            break
        notebooks = {name: state[name] for name in ("last", "drafts")}
        following = Request(request.page, here.values, edits=[stops[stop]], **notebooks)
        after = answer(following, lang, len)
        undoing = {key: here.spelled_out().get(key) or None for key in stops[stop]}
        undone = Link(state["defaults"], after.state["values"]).after(undoing)
        yield [asked, here.values, undone], page
        page, asked = after, here.after(stops[stop])
    yield [asked, page.state["values"]], page


def _free_sliders(page: Answer) -> set[str]:
    """The keys of the sliders that change their own figure alone, and so work without Python."""
    free = set()
    for view in views_in(page.body):
        if view.module == "core/figure.js" and (slider := json.loads(view.data[-1]).get("slider")):
            ends = (slider["frames"][end]["value"] for end in (0, -1))
            links = ({**page.state["values"], slider["key"]: str(value)} for value in ends)
            pages = (answer(Request(page.state["page"], link), page.lang, len) for link in links)
            if len({_shown_beside(view, one) for one in pages}) == 1:
                free.add(slider["key"])
    return free


def _shown_beside(view: el.View, page: Answer) -> bytes:
    """The page's words and other figures, less the cells that the figure fills in itself."""
    texts = (part.text for part in el.walk(page.body) if isinstance(part, el.Text))
    figures = (one.data[0] for one in views_in(page.body) if one.name != view.name)
    return b"".join([*(_NOT_WORDS.sub("", text).encode() for text in texts), *figures])


def _sharing(value: object, stored: dict[bytes, str]) -> object:
    """The same, with `{"$": name}` for each long value, which is noted under that name."""
    if isinstance(value, dict):
        value = {key: _sharing(item, stored) for key, item in value.items()}
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        value = [_sharing(item, stored) for item in value]
    if len(encoded := encode(value)) < _SHARED_FROM:
        return value
    return {"$": stored.setdefault(encoded, f"s{len(stored)}")}
