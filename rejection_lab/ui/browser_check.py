"""The tag that gives a browser that is too old a sentence in place of the page."""

from html import escape

from rejection_lab.assets import source
from rejection_lab.model.i18n import LANGUAGES, Translator

SCRIPT = "core/browser_check.js"


def browser_check() -> str:
    """It goes in a page's head, after the title and before any other script or style sheet."""
    sentences = (f'data-{lang}="{escape(Translator(lang)("share.too_old"))}"' for lang in LANGUAGES)
    return f'<script id="rl-browser-check" {" ".join(sentences)}>{source(SCRIPT)}</script>'
