"""The HTTP routes beside Streamlit's. Each needs only its address, so any process can answer."""

from collections.abc import Sequence

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from rejection_lab import assets
from rejection_lab.exports.downloads import download
from rejection_lab.exports.tables import MOST_DRAWS
from rejection_lab.i18n import Translator, browser_language
from rejection_lab.lab.settings import read_settings
from rejection_lab.player.trials import packed_trials
from rejection_lab.share import addresses, qr


def routes(pages: Sequence[str]) -> list[Route]:
    endpoints = {
        **{("" if page == "lab" else page): _front_page for page in pages},
        "_lab/assets/{version}/{name}": _own_file,
        "_lab/trials": _trials,
        "_lab/sharing": _sharing,
        "_lab/qr": _qr,
        "_lab/export/{name}": download,
    }
    return [Route(addresses.base_path() + path, endpoint) for path, endpoint in endpoints.items()]


def middleware() -> list[Middleware]:
    return [Middleware(_compressing_streamlit)]


def _compressing_streamlit(app: ASGIApp) -> ASGIApp:
    """Streamlit sends its own bundles uncompressed, and reserves their addresses."""
    files = {
        f"{addresses.base_path()}static/{name}": path
        for name, path in assets.streamlit_files().items()
    }

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        responder = app
        if scope["type"] == "http" and (path := files.get(scope["path"])):
            responder = await run_in_threadpool(assets.file_response, Request(scope), path)
        await responder(scope, receive, send)

    return answer


def _front_page(_: Request) -> Response:
    return HTMLResponse(assets.front_page(), headers={"Cache-Control": "no-cache"})


def _own_file(request: Request) -> Response:
    return assets.file_response(request, assets.own_files().get(request.path_params["name"]))


def _trials(request: Request) -> Response:
    settings, errors = read_settings(request.query_params)
    if errors:
        return PlainTextResponse("\n".join(map(str, errors.values())), status_code=400)
    # Random numbers do not compress, so keep the middleware from trying.
    headers = {"Content-Encoding": "identity", "Cache-Control": "no-store"}
    trials = packed_trials(settings.pair, settings.trials, settings.seed)
    return Response(trials, headers=headers, media_type="application/octet-stream")


def _sharing(request: Request) -> Response:
    """What the Share dialog needs. Only a visitor at this machine is told of its networks."""
    at_machine = request.client is not None and addresses.is_loopback(request.client.host)
    facts = {
        "text": Translator(browser_language(request.query_params.get("lang"))).section("share"),
        "public": addresses.public_url(),
        "room": addresses.room_urls() if at_machine else [],
        "servesRoom": not addresses.is_loopback(addresses.listening_on()),
        "longestQr": qr.MOST_BYTES,
        "mostDraws": MOST_DRAWS,
    }
    return JSONResponse(facts, headers={"Cache-Control": "no-store"})


def _qr(request: Request) -> Response:
    link = request.query_params.get("link", "")
    if not (0 < len(link) <= qr.MOST_BYTES and link.isascii()):
        return PlainTextResponse(f"A link has 1 to {qr.MOST_BYTES} ASCII characters.", 400)
    return Response(qr.qr_code(link), media_type="image/svg+xml")
