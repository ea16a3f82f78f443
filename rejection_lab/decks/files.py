"""Reads and writes a deck as Markdown. The format is in docs/decks.md."""

import json
import re
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from urllib.parse import quote

from markdown_it import MarkdownIt
from mdit_py_plugins.front_matter import front_matter_plugin

from rejection_lab.decks.deck import MOST_BYTES, MOST_SCENES, Deck, Scene, locate, tidy_link
from rejection_lab.decks.prose import Anchor, escaped, pieces
from rejection_lab.model.i18n import PageError
from rejection_lab.model.link import page_address

# A rule under a caption must not make it a heading, nor an indent make a link into code.
_blocks = MarkdownIt("commonmark", {"html": False}).use(front_matter_plugin)
_blocks.disable(["lheading", "code", "inline", "text_join"])
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# People leave out the space after the signs, and Japanese input makes both of them wide.
_HEADING = re.compile(r"^[^\S\n]*([#＃]{2}|[#＃](?![!-~]))(?![#＃])[^\S\n]*", re.MULTILINE)
# So many lines cannot all be in blocks of code, and parsing them would take seconds.
_MOST_LINES = 200 * MOST_SCENES


@dataclass
class _Section:
    tag: str
    heading: list[str | Anchor]
    body: list[str | Anchor] = field(default_factory=list)


def read_deck(content: bytes) -> Deck:
    """Raises `PageError` for a file that is no deck. A scene that is wrong is kept as it is."""
    if len(content) > MOST_BYTES:
        raise PageError("deck.too_large")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise PageError("deck.encoding") from None
    sections = _sections("\n".join(text.splitlines()))
    if not (scenes := [_scene(one) for one in sections if one.tag == "h2"]):
        raise PageError("deck.no_scenes")
    first = sections[1]
    return Deck(_plain(first.heading) if first.tag == "h1" else "", scenes)


def _sections(text: str) -> list[_Section]:
    if text.count("\n") > _MOST_LINES:
        raise PageError("deck.too_long", scenes=MOST_SCENES, lines=f"{_MOST_LINES:,}")
    text = _HEADING.sub(lambda found: "#" * len(found[1]) + " ", _COMMENT.sub("", text))
    references: dict[str, object] = {}
    tokens = _blocks.parse(text, references)
    count = sum(token.type == "heading_open" and token.tag == "h2" for token in tokens)
    if count > MOST_SCENES:
        raise PageError("deck.too_many", count=f"{count:,}", most=MOST_SCENES)
    sections = [_Section("", [])]
    for before, token in pairwise(tokens):
        if before.type == "heading_open" and before.tag in ("h1", "h2"):
            sections.append(_Section(before.tag, pieces(token.content, references)))
        elif token.type == "inline":
            sections[-1].body += [*pieces(token.content, references), "\n"]
        elif token.type == "fence":
            sections[-1].body += [token.content, "\n"]
    return sections


def _scene(section: _Section) -> Scene:
    body = section.body
    anchors = [piece for piece in (*body, *section.heading) if isinstance(piece, Anchor)]
    first = next(iter(anchors), Anchor("", ""))
    caption: list[str | Anchor] = []
    for _, group in groupby(body, lambda piece: piece == "\n"):
        line = list(group)
        # A link's label is caption only where it is part of a sentence.
        is_alone = not _plain([piece for piece in line if piece is not first]).strip(".。")
        if not (is_alone and any(piece is first for piece in line)):
            caption += [first.label if piece is first else piece for piece in line]
    return Scene(_plain(section.heading), tidy_link(first.address), _plain(caption))


def _plain(parts: list[str | Anchor]) -> str:
    words = (part if isinstance(part, str) else part.label or part.address for part in parts)
    return " ".join("".join(words).split())


def write_deck(deck: Deck, root: str, label: str) -> str:
    """The links lead to the app at `root`, and each has this label."""
    title = f"# {_as_heading(deck.title)}\n\n" if deck.title.strip() else ""
    return title + "\n".join(_written(scene, root, label) for scene in deck.scenes)


def _written(scene: Scene, root: str, label: str) -> str:
    try:
        address = root + page_address(*locate(scene.link)).removeprefix("./")
    except PageError:
        address = quote(scene.link, safe=":/?&=%#@+,;")
    link = f"[{label}]({address})" if address else ""
    caption = " ".join(scene.caption.split())
    parts = (f"## {_as_heading(scene.heading)}", link, _kept(Scene("", "", caption)))
    return "\n\n".join(filter(None, parts)) + "\n"


def _as_heading(text: str) -> str:
    return _kept(Scene(" ".join(text.split()), ""))


def _kept(words: Scene) -> str:
    """A lone heading or caption as it was typed, unless Markdown would read it as another text."""
    text = words.heading or words.caption
    trial = f"## {words.heading}\n\n{words.caption}\n\n## -->"
    read = [_scene(section) for section in _sections(trial)[1:]]
    is_safe = read == [words, replace(words, heading="-->", caption="")]
    return text if is_safe else escaped(text)
