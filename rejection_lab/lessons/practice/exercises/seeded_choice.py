"""Seeded choices that are the same on every machine and in every version of Python."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class SeededChoice:
    """Built on `random()` alone, the one method whose stream Python promises to keep."""

    def __init__(self, *seed: object) -> None:
        self._next = random.Random("/".join(map(str, seed))).random

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._next() * len(options))]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self._next())


def dealt(options: Sequence[T], turn: int, *seed: object) -> T:
    """The option for a turn, as from a deck: all come up before any comes up again."""
    deck, place = divmod(turn, len(options))
    return SeededChoice(*seed, "deck", deck).shuffled(options)[place]
