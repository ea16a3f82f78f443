"""Rejection sampling as the dimension grows: in theory, simulated, and beside a Markov chain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sampler.arrays import Floats
from sampler.methods import BEST_RATE, best_step, log_ball_rate, random_walk
from sampler.sampling.diagnostics import rate_limits

MOST_DIMENSIONS = 1000
# The computer that times are quoted for, so that they are the same for every visitor.
COORDINATES_A_SECOND = 1e9
CONFIDENCE = 0.95
# The length of the plotted chain, which needs more steps to mix as the dimension grows.
_LEAST_STEPS, _STEPS_A_DIMENSION = 1500, 12
# Enough trial moves to fix the mean squared jump to about 1%.
_MOVES = 100_000
# Step sizes, as multiples of the best one, among which the tuned step lies.
_STEP_SIZES = np.geomspace(0.9, 1.8, 7)


class RadialPair(Protocol):
    """A target and a proposal in any dimension, at the best M. Both depend only on |x|."""

    def log_rate(self, dimension: int) -> float: ...

    def spread(self, dimension: int) -> float:
        """The standard deviation of one coordinate of the target."""

    def log_f(self, squared_length: Floats) -> Floats: ...

    def lengths(self, rng: np.random.Generator, count: int, dimension: int) -> Floats:
        """|x| for independent draws from the target."""

    def more_length(self, rng: np.random.Generator, trials: int, coordinates: int) -> Floats:
        """What so many further coordinates add to each proposal's squared length."""

    def log_chance(self, squared_length: Floats) -> Floats:
        """ln f/(Mg), which never rises with the length."""


@dataclass(frozen=True)
class BallInCube:
    """Uniform on the unit ball, proposed from the cube around it."""

    def log_rate(self, dimension: int) -> float:
        return min(log_ball_rate(dimension), 0)

    def spread(self, dimension: int) -> float:
        return 1 / math.sqrt(dimension + 2)

    def log_f(self, squared_length: Floats) -> Floats:
        return np.where(squared_length <= 1, 0.0, -np.inf)

    def lengths(self, rng: np.random.Generator, count: int, dimension: int) -> Floats:
        return np.asarray(rng.random(count) ** (1 / dimension))

    def more_length(self, rng: np.random.Generator, trials: int, coordinates: int) -> Floats:
        return np.asarray((rng.uniform(-1, 1, (trials, coordinates)) ** 2).sum(axis=1))

    def log_chance(self, squared_length: Floats) -> Floats:
        return self.log_f(squared_length)


@dataclass(frozen=True)
class WiderNormal:
    """A standard normal, proposed from one whose standard deviation is `sigma` > 1."""

    sigma: float

    def log_rate(self, dimension: int) -> float:
        return -dimension * math.log(self.sigma)

    def spread(self, dimension: int) -> float:
        return 1.0

    def log_f(self, squared_length: Floats) -> Floats:
        return -squared_length / 2

    def lengths(self, rng: np.random.Generator, count: int, dimension: int) -> Floats:
        return np.sqrt(rng.chisquare(dimension, count))

    def more_length(self, rng: np.random.Generator, trials: int, coordinates: int) -> Floats:
        return self.sigma**2 * rng.chisquare(coordinates, trials)

    def log_chance(self, squared_length: Floats) -> Floats:
        return squared_length * (self.sigma**-2 - 1) / 2


@dataclass(frozen=True)
class Tally:
    """What a simulation accepted in one dimension."""

    dimension: int
    trials: int
    accepted: int

    @property
    def rate(self) -> float:
        return self.accepted / self.trials

    @property
    def upper_limit(self) -> float:
        """Clopper and Pearson's one-sided limit on the rate: about 3/trials if none passed."""
        return rate_limits(self.accepted, self.trials - self.accepted, 1 - CONFIDENCE)[1]


def simulate(scene: RadialPair, dimensions: Sequence[int], trials: int, seed: int) -> list[Tally]:
    """The same trials in each of the rising dimensions, with coordinates added as they go.

    A trial that is rejected stays rejected as it gains coordinates, so it is given no more.
    """
    rng = np.random.default_rng(seed)
    log_u, length = -rng.standard_exponential(trials), np.zeros(trials)
    tallies = []
    for before, dimension in zip([0, *dimensions], dimensions, strict=False):
        length = length + scene.more_length(rng, len(length), dimension - before)
        kept = log_u <= scene.log_chance(length)
        log_u, length = log_u[kept], length[kept]
        tallies.append(Tally(dimension, trials, len(length)))
    return tallies


def log_seconds(log_trials: float, dimension: int) -> float:
    """ln of the time that exp(log_trials) points take at COORDINATES_A_SECOND."""
    return log_trials + math.log(dimension / COORDINATES_A_SECOND)


@dataclass(frozen=True)
class ChainTrace:
    """The first coordinate of a Metropolis chain, and the steps it takes to forget its past."""

    x: Floats
    rate: float
    steps_a_draw: float


def walk(scene: RadialPair, dimension: int, seed: int) -> ChainTrace:
    """A well-tuned chain in the full dimension, started at a draw from the target."""
    rng, steps = np.random.default_rng(seed), max(_LEAST_STEPS, _STEPS_A_DIMENSION * dimension)
    step, steps_a_draw = tuning(scene, dimension, rng)
    direction = rng.standard_normal((1, dimension))
    start = direction / np.linalg.norm(direction) * scene.lengths(rng, 1, dimension)
    chain = random_walk(
        lambda points: scene.log_f(np.einsum("ij,ij->i", points, points)), start, step, steps, rng
    )
    return ChainTrace(chain.x[:, 0], chain.rate, steps_a_draw)


def tuning(scene: RadialPair, dimension: int, rng: np.random.Generator) -> tuple[float, float]:
    """A good step size, and the autocorrelation time of one coordinate under it.

    The plotted chain is too short to tell either. A coordinate forgets its past at a nearly steady
    rate, so the time is (1 + r)/(1 - r), where the lag-one correlation r follows from the mean
    squared jump. That is measured on single moves from independent draws of the target.
    """
    spread = scene.spread(dimension)
    sizes = best_step(dimension) * spread * _STEP_SIZES[::-1]
    length = scene.lengths(rng, _MOVES, dimension)
    # Only the part of a move along x, and the squared length of the rest, matter.
    along, across = rng.standard_normal(_MOVES), rng.gamma((dimension - 1) / 2, 2, _MOVES)
    rates, jumps = [], []
    for step in sizes:
        rise = scene.log_f((length + step * along) ** 2 + step**2 * across) - scene.log_f(length**2)
        chance = np.exp(np.minimum(rise, 0))
        rates.append(chance.mean())
        jumps.append(step**2 * np.mean(chance * (along**2 + across)) / dimension)
    step, jump = (float(np.interp(BEST_RATE, rates, values)) for values in (sizes, jumps))
    return step, 4 * spread**2 / jump - 1
