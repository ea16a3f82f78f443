"""A paragraph of a deck's file, as plain text and the links in it."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_inline = MarkdownIt("commonmark", {"html": False, "maxNesting": 6}).use(
    dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True
)
_IN_ADDRESS = r"[^\s<>`、。（）「」]"
# The first three are Markdown's own links, which are passed over.
_ADDRESS = re.compile(
    r"\]\(\S*|<[^\s<>]+>|\[[^\[\]]*(?=\])"
    rf"|`?(?P<bare>(?<![\w./])(?:https?://|www\.|localhost:|127\.0\.0\.1:){_IN_ADDRESS}+"
    rf"|^(?:\.?/\w*|\w*(?=\?\w+=))(?:\?{_IN_ADDRESS}*)?$)`?",
    re.MULTILINE | re.ASCII | re.IGNORECASE,
)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
_ENDS_A_TERM = re.compile(r"[A-Za-z0-9)\]]")


@dataclass(frozen=True)
class Anchor:
    """`label` is empty for a bare address."""

    address: str
    label: str


def escaped(text: str) -> str:
    """Markdown for exactly this text. A wide number sign would start a heading too."""
    return _PUNCTUATION.sub(r"\\\g<0>", text).replace("＃", "&#xFF03;")


def pieces(markdown: str, references: dict[str, object]) -> list[str | Anchor]:
    """Mathematics stays between its dollar signs, and a line break is a piece of its own."""
    found: list[str | Anchor] = []
    marks: list[str] = []
    start, address = 0, ""
    [paragraph] = _inline.parseInline(_ADDRESS.sub(_as_link, markdown), references)
    for token in paragraph.children or ():
        match token.type:
            case "link_open":
                start, address = len(found), str(token.attrs["href"])
            case "link_close":
                label = "" if token.markup == "autolink" else "".join(map(str, found[start:]))
                found[start:] = [Anchor(address, label)]
            case "em_open" | "strong_open":
                # The stars of 2*x*y are no emphasis.
                last = found[-1] if found and isinstance(found[-1], str) else ""
                marks.append(token.markup if _ENDS_A_TERM.match(str(last)[-1:]) else "")
                found.append(marks[-1])
            case "em_close" | "strong_close":
                found.append(marks.pop())
            case "softbreak" | "hardbreak":
                found.append("\n")
            case "math_inline" | "math_inline_double":
                found.append(f"${token.content.strip()}$")
            case "text" | "code_inline" if token.content:
                found.append(token.content)
    return found


def _as_link(found: re.Match[str]) -> str:
    """The full stop or the bracket that follows a bare address is no part of it."""
    if not (whole := found["bare"]):
        return found[0]
    address = whole.rstrip(".,;:!?*\"'")
    closing = len(address) - len(address.rstrip(")"))
    unopened = max(0, address.count(")") - address.count("("))
    address = address[: len(address) - min(closing, unopened)]
    return f"[](<{address}>){whole[len(address) :]}"
