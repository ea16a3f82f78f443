"""What `static/site/worker.js` calls, in the Python that runs in the visitor's browser."""

import json
import py_compile
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from rejection_lab.exports.files import MEDIA_TYPES
from rejection_lab.hosts import replies
from rejection_lab.hosts.site.markup import drawn
from rejection_lab.hosts.site.packing import pack
from rejection_lab.model.link import PAGES, from_query
from rejection_lab.ui.answer import Request, answer


def respond(request: str, locale: str, status: Callable[[str], object]) -> bytes:
    return drawn(answer(Request(**json.loads(request)), locale, status))


def route(address: str, body: bytes = b"") -> tuple[int, str, Iterable[bytes]]:
    """The status, the media type and the content that a server would reply with."""
    path, _, query = address.partition("?")
    name, values = path.rpartition("/")[2], from_query(query)
    try:
        if path.startswith("_lab/deck/"):
            # Most visitors never use a deck, and so need not wait for this at the start.
            from rejection_lab.hosts.site.deck.routes import reply

            return 200, "application/octet-stream", [reply(name, bytes(body), values.get("lang"))]
        if name in replies.PLAYER_ROUTES:
            return 200, "application/octet-stream", [replies.PLAYER_ROUTES[name](values)]
        if name == "qr":
            return 200, "image/svg+xml", [replies.qr_code(values)]
        return 200, MEDIA_TYPES[name], map(str.encode, replies.export(name, values))
    except replies.BadRequest as refusal:
        return 400, "text/plain", [str(refusal).encode()]


def warm_up() -> Iterator[object]:
    """Short steps for idle moments, so that no first use has to wait for an import."""
    yield respond(json.dumps({"page": PAGES[0], "values": {}}), "en", len)
    yield replies.qr_code({"link": "/"})
    for page in PAGES:
        yield import_module(f"pages.{page}")


def bytecode() -> bytes:
    """A pack of every module that has been compiled, which spares the next visit that work."""
    # Pyodide writes no bytecode while it starts.
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.cached and not Path(spec.cached).exists():
            py_compile.compile(spec.origin)
    compiled = Path(sys.pycache_prefix or "").rglob("*.pyc")
    return pack({str(path): path.read_bytes() for path in compiled}, effort=0)
