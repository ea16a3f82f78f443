"""A visitor without a browser: Streamlit's websocket protocol, and what a page would fetch."""

import asyncio
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

_TRIALS = re.compile(rb'"trialsAddress":"([^"]+)"')
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_CONNECTIONS = 6


class Visitor:
    """It works with any Streamlit app, and fetches trials where a player asks for them."""

    def __init__(self, url: str) -> None:
        self._url = urlsplit(url)
        self._request = BackMsg()
        self._widgets: dict[str, tuple[str, str]] = {}
        self._trials = self._channel = ""
        self._answer: dict[str, Any] = {}

    async def open(self, query: str = "", files: Iterable[str] = ()) -> None:
        """`files` are those that this visitor's browser does not have yet."""
        await self.fetch(iter([f"?{query}"]))
        wanted = iter(files)
        if files:
            await asyncio.gather(*(self.fetch(wanted) for _ in range(_CONNECTIONS)))
        stream = f"ws://{self._url.netloc}{self._url.path}_stcore/stream"
        self._socket = await connect(
            stream, proxy=None, max_size=None, open_timeout=None, ping_interval=None
        )
        self._request.rerun_script.query_string = query
        await self._rerun()

    async def change(self, values: dict[str, str | float]) -> None:
        """Edit keys of the link. In another Streamlit app, set widgets, known by their labels."""
        states = self._request.rerun_script.widget_states.widgets
        del states[:]
        if self._answer:
            request = {key: self._answer[key] for key in ("page", "values", "last", "drafts")}
            request |= {"number": self._answer["number"] + 1, "edits": [values]}
            states.add(id=self._channel, json_value=json.dumps({"request": request}))
        else:
            for label, value in values.items():
                kind, identity = self._widgets[label]
                if kind == "slider":
                    states.add(id=identity).double_array_value.data.append(value)
                else:
                    states.add(id=identity, double_value=value)
        before = self._trials
        await self._rerun()
        if before and self._trials == before:
            raise RuntimeError(f"Setting {values} changed nothing")

    async def leave(self) -> None:
        await self._socket.close()

    async def _rerun(self) -> None:
        await self._socket.send(self._request.SerializeToString())
        trials = self._trials
        while (message := ForwardMsg.FromString(await self._socket.recv())).WhichOneof(
            "type"
        ) != "script_finished":
            element = message.delta.new_element
            match kind := element.WhichOneof("type"):
                case "exception":
                    raise RuntimeError(f"The app failed: {element.exception.message}")
                case "number_input" | "slider":
                    widget = getattr(element, kind)
                    self._widgets[widget.label] = (kind, widget.id)
                case "bidi_component" if element.bidi_component.id.endswith("-request"):
                    self._channel = element.bidi_component.id
                case "bidi_component" if element.bidi_component.id.endswith("-answer"):
                    self._answer = json.loads(element.bidi_component.bytes)[1]["answer"]
                case "bidi_component" if found := _TRIALS.search(element.bidi_component.bytes):
                    trials = found[1].decode("unicode_escape")
        if trials != self._trials:
            self._trials = trials
            await self.fetch(iter([trials]))

    async def fetch(self, paths: Iterator[str]) -> None:
        """Over one connection. A fuller HTTP client would take its CPU time from the server."""
        reader, writer = await asyncio.open_connection(self._url.hostname, self._url.port)
        for path in paths:
            headers = f"Host: {self._url.netloc}\r\nAccept-Encoding: gzip\r\n"
            writer.write(f"GET {self._url.path}{path} HTTP/1.1\r\n{headers}\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                raise RuntimeError(f"{path[:80]}: {head.splitlines()[0]!r}")
            length = _LENGTH.search(head)
            await (
                reader.readexactly(int(length[1])) if length else reader.readuntil(b"\r\n0\r\n\r\n")
            )
        writer.close()
