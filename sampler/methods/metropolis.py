"""Random-walk Metropolis (Metropolis et al., 1953) in any dimension, with many chains at once."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Bools, Floats

# The best acceptance rates: in many dimensions (Roberts, Gelman and Gilks, 1997), and in one.
BEST_RATE, _BEST_RATE_ON_A_LINE = 0.234, 0.44


@dataclass(frozen=True)
class Chains:
    """The first coordinate of each chain after the warm-up, as arrays of (steps, chains).

    `step` is each chain's step size after the warm-up.
    """

    x: Floats
    proposed: Floats
    accepted: Bools
    step: Floats

    @property
    def rate(self) -> float:
        return float(self.accepted.mean())


def best_step(dimension: int) -> float:
    """The best step for a standard normal target (Roberts, Gelman and Gilks, 1997)."""
    return 2.38 / math.sqrt(dimension)


def random_walk(
    log_f: Callable[[Floats], Floats],
    start: ArrayLike,
    step: ArrayLike,
    steps: int,
    rng: np.random.Generator,
    *,
    warm_up: int = 0,
    discrete: bool = False,
) -> Chains:
    """Markov chains with normal steps, whose stationary law is f.

    Args:
        log_f: Maps an array of (chains, dimension) to ln f of its rows. It is called
            1 + warm_up + steps times.
        start: Such an array. No chain moves to where f is 0, so start each where f is positive.
        step: The standard deviation of a move in each coordinate, for all chains or for each.
        steps: How many steps of each chain are kept.
        rng: The source of the random numbers.
        warm_up: Earlier steps, which tune `step` (Robbins and Monro, 1951) and are thrown away.
        discrete: Whether moves are rounded away from 0 to whole numbers.
    """
    here = np.array(start, dtype=float)
    chains, dimension = here.shape
    size = np.broadcast_to(np.asarray(step, dtype=float), chains).copy()
    wanted_rate = _BEST_RATE_ON_A_LINE if dimension == 1 else BEST_RATE
    x, proposed = np.empty((2, steps, chains))
    accepted = np.empty((steps, chains), dtype=bool)
    height, shortest = log_f(here), size.copy()
    with np.errstate(all="ignore"):
        for index in range(-warm_up, steps):
            move = size[:, None] * rng.standard_normal(here.shape)
            there = here + (np.copysign(np.ceil(np.abs(move)), move) if discrete else move)
            new_height = log_f(there)
            # A chain on a pole could never leave it by the usual rule.
            moves = (new_height >= height - rng.standard_exponential(chains)) | (height == np.inf)
            moves &= new_height > -np.inf
            if index < 0:
                size *= np.exp((moves - wanted_rate) * 2 / math.sqrt(index + warm_up + 4))
                length = np.abs(there - here).max(axis=1)
                shortest = np.where(moves, np.minimum(shortest, length), shortest)
            if index == -1 and discrete:
                # Gaps between the values refuse short moves too, and the tuning would then
                # shrink the step until it crosses none.
                size = np.maximum(size, shortest)
            here = np.where(moves[:, None], there, here)
            height = np.where(moves, new_height, height)
            if index >= 0:
                x[index], proposed[index], accepted[index] = here[:, 0], there[:, 0], moves
    return Chains(x, proposed, accepted, size)


def chain_effective_size(series: Floats) -> float:
    """How many independent draws one chain is worth, for an array of (steps, chains).

    This is Geyer's (1992) initial positive sequence. Correlations are taken about the mean of all
    the chains, so chains that stay apart from each other count as correlated.
    """
    steps = len(series)
    if np.ptp(series) == 0:
        return 1.0
    centred = series - series.mean()
    spectrum = np.abs(np.fft.rfft(centred / np.abs(centred).max(), 2 * steps, axis=0)) ** 2
    covariance = np.fft.irfft(spectrum.mean(axis=1))[: steps - steps % 2]
    pairs = covariance.reshape(-1, 2).sum(axis=1) / covariance[0]
    time = 2 * pairs[np.logical_and.accumulate(pairs > 0)].sum() - 1
    return float(steps / max(time, 1.0))
