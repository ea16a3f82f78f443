"""A scene as one HTML file: the Lab's own player, with all that it loads packed inside."""

from base64 import b64encode
from collections.abc import Collection, Iterator
from functools import cache
from html import escape
from itertools import chain
from pathlib import Path
from string import Template

from rejection_lab.assets import plotly_path, source
from rejection_lab.exports.inline import page_parts
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import Settings
from rejection_lab.model.trials import packed_trials
from rejection_lab.player.payload import payload

_OPENING, _CLOSING = Path(__file__).with_suffix(".html").read_text("utf-8").split("$trials")
# A multiple of three, so that the blocks join into one base64 text.
_BLOCK = 3 * 2**18


def saved_page(
    settings: Settings,
    t: Translator,
    layers: Collection[str],
    speed: str,
    *,
    plotly: bytes | None = None,
    **words: str,
) -> Iterator[str]:
    parts = payload(settings, t, view="embed", layers=layers, speed=speed, **words)
    opening = Template(_OPENING).substitute(
        _player(plotly),
        lang=t.lang,
        needs_script=escape(t("share.needs_script")),
        # In JSON a "<" can only be inside a string, where this escape means the same.
        scene=(b"[%b]" % b",".join(parts)).replace(b"<", rb"\u003c").decode(),
    )
    trials = packed_trials(settings.pair, settings.trials, settings.seed)
    blocks = (trials[start : start + _BLOCK] for start in range(0, len(trials), _BLOCK))
    return chain([opening], (b64encode(block).decode() for block in blocks), [_CLOSING])


@cache
def _player(plotly: bytes | None) -> dict[str, str]:
    styles = map(source, ("core/base.css", "player/player.css", "player/touch.css"))
    return {
        "style": "".join(styles),
        **page_parts(plotly or plotly_path().read_bytes(), "player/player.js"),
    }
