"""What the server does as it starts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit import net_util

from rejection_lab.share import addresses


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    _stay_inside()
    print(_welcome(), flush=True)
    yield


def _stay_inside() -> None:
    """Streamlit asks the web for this machine's address when a websocket's origin is unknown.

    No option turns that off. A page of our own always has the origin that it connects to.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def _welcome() -> str:
    address = addresses.listening_on()
    everywhere = address in addresses.EVERY_INTERFACE
    own = addresses.server_url("localhost" if everywhere else address)
    public, room = addresses.public_url(), addresses.room_urls()
    others = [f"For visitors: {public}"] if public else [f"For the room: {url}" for url in room]
    if not others:
        others = [
            "This machine is on no network." if everywhere else "Only this machine can open it."
        ]
    return "\n  ".join(["", f"Rejection Lab: {own}", *others, ""])
