"""Visitors take turns at the processor.

A hundred threads that trade the interpreter's lock at every NumPy call take twice as long as the
same work done in a row. A turn runs out, so that a hard formula holds nobody up for long.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class CpuGate:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._free = threading.Condition()
        self._busy_until = 0.0

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._free:
            while (wait := self._busy_until - time.monotonic()) > 0:
                self._free.wait(wait)
            self._busy_until = mine = time.monotonic() + self._seconds
        try:
            yield
        finally:
            with self._free:
                if self._busy_until == mine:
                    self._busy_until = 0.0
                    self._free.notify()
