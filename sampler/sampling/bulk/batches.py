"""What the two ways of drawing in bulk share."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np

from sampler.arrays import Floats

# Small enough that a block's arrays stay in the processor's cache.
BLOCK = 32_768


class DrawSource(Protocol):
    """Exact draws from f. `cost` is roughly the nanoseconds that one takes."""

    @property
    def cost(self) -> float: ...

    def fill(self, rng: np.random.Generator, out: Floats) -> None: ...


def fill_by_trials(
    out: Floats, rng: np.random.Generator, attempt: Callable[..., Floats], rate: float
) -> None:
    """Fill `out` from `attempt(rng, trials)`, which returns the accepted trials."""
    filled = 0
    while missing := len(out) - filled:
        # Three standard errors to spare, so that a second batch is seldom needed.
        trials = (missing + 3 * math.sqrt(missing * (1 - rate)) + 1) / rate
        accepted = attempt(rng, int(min(trials, BLOCK)))[:missing]
        out[filled : filled + len(accepted)] = accepted
        filled += len(accepted)
