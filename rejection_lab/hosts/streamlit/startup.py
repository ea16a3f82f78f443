"""What the server does as it starts."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from types import ModuleType

from streamlit import net_util
from streamlit.web import cli
from uvicorn.protocols.http import h11_impl

from rejection_lab.hosts.streamlit import addresses
from sampler.parsing import MAX_LENGTH

# The longest formula, at nine bytes for an escaped Japanese character, and room for the headers.
_LONGEST_REQUEST = 9 * MAX_LENGTH + 30_000
# Each message sent to a visitor may wait this long behind a thread that has a hard formula.
_TURN_SECONDS = 0.001


def run(app: Path, options: list[str], program: str) -> None:
    cli.main(["run", str(app), *options], prog_name=program)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    _stay_inside()
    _allow_long_links()
    sys.setswitchinterval(_TURN_SECONDS)
    print(_welcome(), flush=True)
    yield


def _stay_inside() -> None:
    """Streamlit asks the web for this machine's address when a websocket's origin is unknown.

    No option turns that off. A page of our own always has the origin that it connects to.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        _replace(net_util, lookup, lambda: None)


def _allow_long_links() -> None:
    """Uvicorn refuses a request of over 16 kB, and Streamlit does not pass its option on."""
    _replace(h11_impl, "DEFAULT_MAX_INCOMPLETE_EVENT_SIZE", _LONGEST_REQUEST)


def _replace(module: ModuleType, name: str, value: object) -> None:
    """Raises AttributeError if an upgrade has removed the name, so that it cannot go unnoticed."""
    getattr(module, name)
    setattr(module, name, value)


def _welcome() -> str:
    address = addresses.listening_on()
    everywhere = address in addresses.EVERY_INTERFACE
    own = addresses.server_url("localhost" if everywhere else address)
    public, room = addresses.public_url(), addresses.room_urls()
    others = [f"For the room: {url}" for url in room]
    if public or addresses.is_behind_bridge():
        others = [f"For visitors: {public or 'give their address with --public-url'}"]
    alone = "This machine is on no network." if everywhere else "Only this machine can open it."
    return "".join(f"\n  {line}" for line in [f"Rejection Lab: {own}", *(others or [alone])]) + "\n"
