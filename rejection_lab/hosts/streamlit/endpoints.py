"""The routes under `_lab/`, over HTTP."""

from collections.abc import AsyncIterator, Callable, Iterator
from functools import wraps

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse

from rejection_lab.exports.files import MEDIA_TYPES
from rejection_lab.exports.tables import MOST_DRAWS
from rejection_lab.hosts import replies
from rejection_lab.hosts.site.deck import routes as deck_routes
from rejection_lab.hosts.streamlit import addresses
from rejection_lab.hosts.streamlit.cpu_gate import CpuGate

Endpoint = Callable[[Request], Response]
# However many files are being written, they take turns on one thread, so pages stay quick.
_WRITING = CapacityLimiter(1)
# The threads beyond the first serve the others while a hard formula outlasts its turn.
_DRAGGING = CapacityLimiter(4)
_PRESENTING = CapacityLimiter(4)
_drag_gate = CpuGate(seconds=0.15)
# Random numbers hardly compress, and trying would hold up the thread that serves everyone.
_UNCOMPRESSED = {"Content-Encoding": "identity"}
_NOT_KEPT = {"Cache-Control": "no-store"}


def _refusing(endpoint: Endpoint) -> Endpoint:
    @wraps(endpoint)
    def respond(request: Request) -> Response:
        try:
            return endpoint(request)
        except replies.BadRequest as refusal:
            return PlainTextResponse(str(refusal), status_code=400)

    return respond


@_refusing
def for_player(request: Request) -> Response:
    content = replies.PLAYER_ROUTES[request.url.path.rpartition("/")[2]](request.query_params)
    return Response(content, 200, _UNCOMPRESSED | _NOT_KEPT, "application/octet-stream")


async def for_drag(request: Request) -> Response:
    """However many visitors drag at once, they take turns, so that pages stay quick."""
    return await to_thread.run_sync(_drag_gate.take()(for_player), request, limiter=_DRAGGING)


async def for_deck(request: Request) -> Response:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > deck_routes.LONGEST_BODY:
            break

    @_refusing
    @_drag_gate.take()
    def respond(_: Request) -> Response:
        name, lang = request.path_params["name"], request.query_params.get("lang")
        content = deck_routes.reply(name, bytes(body), lang)
        return Response(content, 200, _UNCOMPRESSED | _NOT_KEPT, "application/octet-stream")

    return await to_thread.run_sync(respond, request, limiter=_PRESENTING)


@_refusing
def qr_code(request: Request) -> Response:
    return Response(replies.qr_code(request.query_params), media_type="image/svg+xml")


def sharing(request: Request) -> Response:
    """Only a visitor at this machine is told of its networks.

    A browser that reaches a container says "localhost" too, but the room is out of our sight then.
    """
    at_machine = request.client is not None and addresses.is_loopback(request.client.host)
    reach: dict[str, object] = {"public": addresses.public_url()}
    if at_machine and not addresses.is_behind_bridge():
        reach["room"] = addresses.room_urls()
        reach["servesRoom"] = not addresses.is_loopback(addresses.listening_on())
    facts = replies.sharing(request.query_params, MOST_DRAWS)
    return JSONResponse(facts | reach, headers=_NOT_KEPT)


@_refusing
def download(request: Request) -> Response:
    if (name := request.path_params["name"]) not in MEDIA_TYPES:
        return Response(status_code=404)
    parts = _in_turn(replies.export(name, request.query_params))
    headers = {"Content-Disposition": f'attachment; filename="rejection-{name}"', **_UNCOMPRESSED}
    return StreamingResponse(parts, headers=headers, media_type=MEDIA_TYPES[name])


async def _in_turn(parts: Iterator[str]) -> AsyncIterator[str]:
    while part := await to_thread.run_sync(lambda: next(parts, ""), limiter=_WRITING):
        yield part
