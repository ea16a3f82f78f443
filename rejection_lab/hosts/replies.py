"""What the routes under `_lab/` reply, on either host. Each needs only its address's query."""

from collections.abc import Iterator, Mapping

from rejection_lab.exports import qr
from rejection_lab.exports.files import file_parts, has_content
from rejection_lab.model.i18n import Translator, browser_language
from rejection_lab.model.settings import Settings, read_settings
from rejection_lab.model.trials import packed_trials
from rejection_lab.model.verdict import explain
from sampler import InputError


class BadRequest(Exception):
    """A host replies with status 400 and this message, which is in the link's language."""


def trials(values: Mapping[str, str]) -> bytes:
    settings = _settings(values)
    return packed_trials(settings.pair, settings.trials, settings.seed)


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
    return Translator(browser_language(values.get("lang")))


def _settings(values: Mapping[str, str]) -> Settings:
    (settings, errors), t = read_settings(values), _translator(values)
    if errors:
        causes = (t("shell.error", key=key, message=t.error(one)) for key, one in errors.items())
        raise BadRequest("\n".join(causes))
    return settings
