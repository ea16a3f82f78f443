"""The route that builds a file on request, from the link in its query."""

from collections.abc import AsyncIterator, Iterator

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from rejection_lab.exports.files import MEDIA_TYPES, file_parts, has_content
from rejection_lab.model.i18n import Translator, browser_language
from rejection_lab.model.settings import read_settings
from rejection_lab.model.verdict import explain
from sampler import InputError

# However many files are being written, they take turns on one thread, so pages stay quick.
_WRITING = CapacityLimiter(1)


def download(request: Request) -> Response:
    """A refusal is a 400 whose text is a message in the link's language."""
    name, values = request.path_params["name"], request.query_params
    if name not in MEDIA_TYPES:
        return Response(status_code=404)
    t = Translator(browser_language(values.get("lang")))
    settings, errors = read_settings(values)
    if errors:
        causes = (
            t("shell.error", key=key, message=t.error(error)) for key, error in errors.items()
        )
        return PlainTextResponse("\n".join(causes), status_code=400)
    if not has_content(name, settings, t):
        return PlainTextResponse(explain(settings.pair, t)["sentence"], status_code=400)
    try:
        parts = file_parts(name, settings, values, t)
    except InputError as error:
        return PlainTextResponse(t.error(error), status_code=400)
    headers = {
        "Content-Disposition": f'attachment; filename="rejection-{name}"',
        # Compressing would cost more than writing, and on the thread that serves everyone.
        "Content-Encoding": "identity",
    }
    return StreamingResponse(_in_turn(parts), headers=headers, media_type=MEDIA_TYPES[name])


async def _in_turn(parts: Iterator[str]) -> AsyncIterator[str]:
    while part := await to_thread.run_sync(lambda: next(parts, ""), limiter=_WRITING):
        yield part
