"""The route that builds a file on request, from the link in its query."""

from collections.abc import AsyncIterator, Iterator, Mapping

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from rejection_lab.exports import tables
from rejection_lab.exports.page import saved_page
from rejection_lab.exports.scripts import script
from rejection_lab.model.i18n import Translator, browser_language
from rejection_lab.model.settings import Settings, read_settings
from rejection_lab.model.verdict import explain
from rejection_lab.player.payload import LAYERS, SPEEDS
from sampler import InputError

_KINDS = {
    "draws.csv": "text/csv",
    "trials.csv": "text/csv",
    "sample.csv": "text/csv",
    "script.py": "text/plain",
    "script.R": "text/plain",
    "scene.html": "text/html",
}
# However many files are being written, they take turns on one thread, so pages stay quick.
_WRITING = CapacityLimiter(1)


def download(request: Request) -> Response:
    """A refusal is a 400 whose text is a message in the link's language."""
    name, values = request.path_params["name"], request.query_params
    if name not in _KINDS:
        return Response(status_code=404)
    t = Translator(browser_language(values.get("lang")))
    settings, errors = read_settings(values)
    if errors:
        causes = (
            t("shell.error", key=key, message=t.error(error)) for key, error in errors.items()
        )
        return PlainTextResponse("\n".join(causes), status_code=400)
    if not _has_content(name, settings, t):
        return PlainTextResponse(explain(settings.pair, t)["sentence"], status_code=400)
    try:
        parts = _build(name, settings, values, t)
    except InputError as error:
        return PlainTextResponse(t.error(error), status_code=400)
    headers = {
        "Content-Disposition": f'attachment; filename="rejection-{name}"',
        # Compressing would cost more than writing, and on the thread that serves everyone.
        "Content-Encoding": "identity",
    }
    return StreamingResponse(_in_turn(parts), headers=headers, media_type=_KINDS[name])


def _has_content(name: str, settings: Settings, t: Translator) -> bool:
    """The page can show any verdict, but draws need a run, and exact ones a valid M."""
    verdict = explain(settings.pair, t)
    if name == "sample.csv":
        return verdict["code"] == "ok"
    return name == "scene.html" or (verdict["runnable"] and settings.log_M is not None)


def _build(
    name: str, settings: Settings, values: Mapping[str, str], t: Translator
) -> Iterator[str]:
    match name:
        case "draws.csv":
            return tables.draws_csv(settings)
        case "trials.csv":
            return tables.trials_csv(settings)
        case "sample.csv":
            return tables.sample_csv(settings, values.get("count", ""), t("share.home.count"))
        case "script.py" | "script.R":
            return iter([script(settings, "python" if name == "script.py" else "r", t)])
    layers = values["layers"].split(",") if "layers" in values else LAYERS
    speed = values["speed"] if values.get("speed") in SPEEDS else SPEEDS[0]
    return saved_page(settings, t, layers, speed)


async def _in_turn(parts: Iterator[str]) -> AsyncIterator[str]:
    while part := await to_thread.run_sync(lambda: next(parts, ""), limiter=_WRITING):
        yield part
