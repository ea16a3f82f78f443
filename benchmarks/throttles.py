"""A slow line and a slow processor. The browser's own throttles do not reach a web worker."""

import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import psutil

_CHUNK = 16_384
_TURN_SECONDS = 0.002


class Line(socketserver.ThreadingTCPServer):
    """A relay in front of a host. It counts what is downloaded, and may limit the rate."""

    daemon_threads, request_queue_size = True, 64

    def __init__(self, url: str, megabits: float | None) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self._port, self._megabits = urlsplit(url).port, megabits
        self.url = url.replace(f":{self._port}", f":{self.server_address[1]}")
        self.bytes, self._free_at, self._lock = 0, 0.0, threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, browser: socket.socket, _: object) -> None:
        with socket.create_connection(("127.0.0.1", self._port)) as host:
            for end in (browser, host):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self._pass_on, args=(browser, host, False), daemon=True).start()
            self._pass_on(host, browser, True)

    def _pass_on(self, source: socket.socket, sink: socket.socket, is_download: bool) -> None:
        with suppress(OSError):
            while data := source.recv(_CHUNK if self._megabits else 64 * _CHUNK):
                if is_download:
                    self._wait_for(len(data))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def _wait_for(self, size: int) -> None:
        with self._lock:
            self.bytes += size
            seconds = 8e-6 * size / self._megabits if self._megabits else 0
            self._free_at = due = max(self._free_at, time.monotonic()) + seconds
        time.sleep(max(0, due - time.monotonic()))


def tabs() -> list[psutil.Process]:
    """The processes of the tabs of the browser that this process has started."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * ("--type=renderer" in " ".join(child.cmdline()))
    return found


@contextmanager
def slowed(times: int) -> Iterator[None]:
    """Let the open tabs, with their workers, run for only one part of the time in so many."""
    processes, done = tabs(), threading.Event()

    def take_turns() -> None:
        while times > 1 and not done.is_set():
            for act, share in ((psutil.Process.suspend, times - 1), (psutil.Process.resume, 1)):
                for process in processes:
                    with suppress(psutil.Error):
                        act(process)
                time.sleep(share * _TURN_SECONDS)

    (thread := threading.Thread(target=take_turns)).start()
    try:
        yield
    finally:
        done.set()
        thread.join()
