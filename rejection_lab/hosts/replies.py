"""What the routes under `_lab/` reply, on either host. Each needs only its address's query."""

import json
from collections.abc import Iterator, Mapping

from rejection_lab.exports import qr
from rejection_lab.exports.files import file_parts, has_content
from rejection_lab.lab.edits import follow
from rejection_lab.lab.stage import player_data
from rejection_lab.model.cache import in_passing
from rejection_lab.model.i18n import Translator, browser_language
from rejection_lab.model.link import Link, from_query
from rejection_lab.model.pair import names_for
from rejection_lab.model.settings import KEYS, Settings, read_settings
from rejection_lab.model.trials import packed_trials
from rejection_lab.model.verdict import explain
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import close_up
from rejection_lab.ui.answer import Answer
from rejection_lab.ui.elements import View, walk
from sampler import InputError


class BadRequest(Exception):
    """A host replies with status 400 and this message, which is in the link's language."""


def trials(values: Mapping[str, str]) -> bytes:
    settings = _settings(values)
    return packed_trials(settings.pair, settings.trials, settings.seed)


def players_in(page: Answer) -> Iterator[dict[str, str]]:
    """The part of each player's data that depends on the link."""
    views = (part for part in walk(page.body) if isinstance(part, View))
    return (json.loads(view.data[-1]) for view in views if view.name == "player")


def trials_of(page: Answer) -> dict[str, bytes]:
    """The trials that an answer's player will ask for, under their address."""
    addresses = (player["trialsAddress"] for player in players_in(page))
    return {one: trials(from_query(one.partition("?")[2])) for one in addresses}


def scene(values: Mapping[str, str]) -> bytes:
    """The scene that the link would have after `edit`: its trials, then the player's JSON."""
    visit = Visit("lab", Link(KEYS, values))
    try:
        changes = follow(visit, from_query(values.get("edit", "")))
    except (LookupError, ValueError) as fault:
        raise BadRequest(visit.t("shell.fault")) from fault
    visit.link.update({**changes, "zoom": values.get("zoom")})
    # A drag passes through dozens of scenes a second, and comes back to none of them.
    with in_passing():
        settings, errors = read_settings(visit.link.values)
        if errors:
            raise BadRequest(" ".join(map(visit.t.error, errors.values())))
        drawn = packed_trials(settings.pair, settings.trials, settings.seed)
        return b"%b[%b]" % (drawn, b",".join(player_data(visit, settings, errors)))


def curves(values: Mapping[str, str]) -> bytes:
    settings = _settings(values)
    with in_passing():
        return close_up(settings.pair, settings.zoom)


# The routes that the player reads.
PLAYER_ROUTES = {"trials": trials, "scene": scene, "curves": curves}


def export(name: str, values: Mapping[str, str]) -> Iterator[str]:
    settings, t = _settings(values), _translator(values)
    if not has_content(name, settings, t):
        raise BadRequest(explain(settings.pair, t)["sentence"])
    try:
        return file_parts(name, settings, values, t)
    except InputError as error:
        raise BadRequest(t.error(error)) from error


def qr_code(values: Mapping[str, str]) -> bytes:
    link = values.get("link", "")
    if not (0 < len(link) <= qr.MOST_BYTES and link.isascii()):
        raise BadRequest(f"A link has 1 to {qr.MOST_BYTES} ASCII characters.")
    return qr.qr_code(link)


def sharing(values: Mapping[str, str], most_draws: int) -> dict[str, object]:
    """What the Share dialog needs. A server adds the addresses at which others can reach it."""
    text = _translator(values).section("share")
    return {"text": text, "longestQr": qr.MOST_BYTES, "mostDraws": most_draws}


def _translator(values: Mapping[str, str]) -> Translator:
    names = names_for(values.get("names", ""), values.get("f", ""))
    return Translator(browser_language(values.get("lang")), names)


def _settings(values: Mapping[str, str]) -> Settings:
    (settings, errors), t = read_settings(values), _translator(values)
    if errors:
        causes = (t("shell.error", key=key, message=t.error(one)) for key, one in errors.items())
        raise BadRequest("\n".join(causes))
    return settings
