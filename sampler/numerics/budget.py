"""A limit on the algebra that one verdict may do."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sampler.numerics.balls import precision

_MOST_NODES = 200_000


class TooLong(Exception):
    """The algebra has used up its allowance."""


class _Allowance(threading.local):
    left = math.inf


_allowance = _Allowance()


@contextmanager
def limited() -> Iterator[None]:
    """Work in high precision, and raise TooLong where rewriting would swell without end."""
    outer, _allowance.left = _allowance.left, _MOST_NODES
    try:
        with precision():
            yield
    finally:
        _allowance.left = outer


def spend_node() -> None:
    _allowance.left -= 1
    if _allowance.left < 0:
        raise TooLong
