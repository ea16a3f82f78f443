"""A limit on the algebra that one verdict may do."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sampler.numerics.balls import precision

# Work is counted in nodes and not in time, so that every machine gives the same verdict.
_MOST_NODES = 200_000


class TooLong(Exception):
    """The algebra has used up its budget."""


class _NodeBudget(threading.local):
    left = math.inf


_budget = _NodeBudget()


@contextmanager
def limited() -> Iterator[None]:
    """Work in high precision, and raise TooLong where rewriting would swell without end."""
    outer, _budget.left = _budget.left, _MOST_NODES
    try:
        with precision():
            yield
    finally:
        _budget.left = outer


def grant(allowance: float) -> None:
    """Let the work that has just begun take so many times the usual budget."""
    _budget.left *= allowance


def spend_node() -> None:
    _budget.left -= 1
    if _budget.left < 0:
        raise TooLong
