"""The page that presents a deck: on the app, and as a file with all that it needs inside.

The static site's is its usual page, with another script.
"""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache

from rejection_lab import assets
from rejection_lab.decks.deck import Deck
from rejection_lab.exports.inline import data_address, page_parts
from rejection_lab.hosts.site.templating import render
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import LANGUAGES, Translator
from rejection_lab.ui.browser_check import browser_check

_FONT_FACE = re.compile(r"@font-face\{[^}]*\}")
_FONT = re.compile(r"url\((\.\./media/[^)]+)\)")
_USED_FONTS = ("KaTeX", "Source Sans")


def words() -> dict[str, dict[str, str]]:
    return {lang: Translator(lang).section("deck") for lang in LANGUAGES}


def style_sheets() -> list[str]:
    """The site's, except the one that names the files of its typeface."""
    names = assets.own_files("site")
    return [name for name in names if name.endswith(".css") and name != "site/type.css"]


@cache
def app_page() -> str:
    return render(
        "on_app.html",
        assets=f"_lab/assets/{assets.fingerprint()}/",
        sheets=style_sheets(),
        fonts=assets.fonts_path().name,
        katex=assets.katex_path().name,
        browser_check=browser_check(),
    )


@cache
def empty_file(plotly: bytes = b"") -> bytes:
    """All of a deck's file but its parts. Plotly is the installed one, unless another is given."""
    views = [name for name in assets.own_files() if _is_view(name)]
    parts = page_parts(plotly or assets.plotly_path().read_bytes(), "deck/in_file.js", *views)
    style = _fonts() + "".join(map(assets.source, style_sheets()))
    return render("in_file.html", **parts, style=style, text=words()).encode()


def _is_view(name: str) -> bool:
    """Whether an answer may name this module, which the presenter then imports."""
    is_shared = name.endswith(".js") and not name.startswith(("site/", "streamlit/", "deck/"))
    return is_shared and " function show(" in assets.source(name)


def _fonts() -> str:
    path = assets.fonts_path()

    def inside(face: re.Match[str]) -> str:
        return face[0] if any(family in face[0] for family in _USED_FONTS) else ""

    def packed(font: re.Match[str]) -> str:
        return f"url({data_address('font/woff2', (path.parent / font[1]).read_bytes())})"

    return _FONT.sub(packed, _FONT_FACE.sub(inside, path.read_text(encoding="utf-8")))


def deck_file(deck: Deck, lang: str, packs: Iterable[bytes]) -> bytes:
    """`static/deck/files.js` puts the same parts after `empty_file`, in the browser."""
    parts = (encode({"deck": asdict(deck), "lang": lang}), *packs)
    tag = b'<script type="text/plain" class="rl-part">%b</script>\n'
    return empty_file() + b"".join(tag % b64encode(part) for part in parts)
