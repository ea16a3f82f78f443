"""Rejection sampling of the unit ball from the cube around it."""

import math
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.numerics import special


@dataclass(frozen=True)
class BallRun:
    """The first two coordinates of each proposal, and whether all of it lay in the ball."""

    x: Floats
    y: Floats
    accepted: Bools


def log_ball_rate(dimension: int) -> float:
    """ln of the ball's volume over the cube's."""
    return dimension / 2 * math.log(math.pi / 4) - math.lgamma(dimension / 2 + 1)


def run_ball(dimension: int, trials: int, seed: int) -> BallRun:
    """From two dimensions up. A further dimension leaves the earlier coordinates as they were."""
    points = np.random.default_rng(seed).uniform(-1, 1, (dimension, trials))
    return BallRun(points[0], points[1], (points**2).sum(axis=0) <= 1)


def coordinate_density(dimension: int, x: Floats) -> Floats:
    """The density of one coordinate of a uniform point in the ball."""
    return np.maximum(1 - x**2, 0) ** ((dimension - 1) / 2) / special.beta(0.5, (dimension + 1) / 2)
