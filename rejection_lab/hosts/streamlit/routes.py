"""The HTTP routes beside Streamlit's. Each needs only its address, so any process can answer."""

import asyncio
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from rejection_lab.hosts.site.deck.presenter import app_page
from rejection_lab.hosts.streamlit import addresses, assets, endpoints
from rejection_lab.model.link import ALL_PAGES, PRESENTER
from rejection_lab.ui.answer import MISSING


def routes() -> list[Route]:
    paths = {
        **{("" if page == "lab" else page): _front_page for page in (*ALL_PAGES, MISSING)},
        PRESENTER: _presenter,
        "_lab/assets/{version}/{name:path}": _no_such_file,
        "_lab/trials": endpoints.for_player,
        "_lab/scene": endpoints.for_drag,
        "_lab/curves": endpoints.for_drag,
        "_lab/sharing": endpoints.sharing,
        "_lab/qr": endpoints.qr_code,
        "_lab/export/{name}": endpoints.download,
    }
    base = addresses.base_path()
    for_decks = Route(f"{base}_lab/deck/{{name}}", endpoints.for_deck, methods=["POST"])
    return [*(Route(base + path, endpoint) for path, endpoint in paths.items()), for_decks]


def middleware() -> list[Middleware]:
    return [Middleware(_Files), Middleware(_NearestPage)]


class _NearestPage:
    """Sends a browser that asks for `/Why/` to `/why`, and one that asks for no page to a message.

    Streamlit would answer any path with its own front page, which does not load our files.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._base = app, addresses.base_path()
        self._paths = {page: page for page in (*ALL_PAGES, MISSING, PRESENTER)}
        self._paths |= dict.fromkeys(("", "index", "lab"), "")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        responder = self._app
        if scope["type"] == "http" and scope["path"].startswith(self._base):
            path, request = scope["path"].removeprefix(self._base), Request(scope)
            is_page = "text/html" in request.headers.get("Accept", "") and path[:1] != "_"
            if is_page and path not in self._paths.values():
                meant = self._paths.get(path.lower().strip("/ .").removesuffix(".html"), MISSING)
                # Relative, so that it also holds behind a proxy that adds a path of its own.
                up, query = "../" * path.count("/"), request.url.query
                responder = RedirectResponse(f"./{up}{meant}{'?' * bool(query)}{query}")
        await responder(scope, receive, send)


class _Files:
    """Serves our files, and Streamlit's, which it sends uncompressed from addresses it reserves.

    A first visit asks for scores of them, so each answer is made once and then needs no thread.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._base = app, addresses.base_path()
        self._answers: dict[tuple[Path, bool], asyncio.Task[Response]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        responder = self._app
        if scope["type"] == "http" and (path := self._file(scope["path"])):
            request = Request(scope)
            key = (path, "gzip" in request.headers.get("Accept-Encoding", ""))
            if key not in self._answers:
                making = run_in_threadpool(assets.file_response, request, path)
                self._answers[key] = asyncio.create_task(making)
            responder = await asyncio.shield(self._answers[key])
        await responder(scope, receive, send)

    def _file(self, address: str) -> Path | None:
        match address.removeprefix(self._base).split("/"):
            case ["static", folder, name]:
                return assets.streamlit_files().get(f"{folder}/{name}")
            case ["_lab", "assets", _, folder, name]:
                return assets.served_files().get(f"{folder}/{name}")
        return None


async def _front_page(_: Request) -> Response:
    return HTMLResponse(assets.front_page(), headers={"Cache-Control": "no-cache"})


async def _presenter(_: Request) -> Response:
    return HTMLResponse(app_page(), headers={"Cache-Control": "no-cache"})


async def _no_such_file(_: Request) -> Response:
    return Response(status_code=404)
