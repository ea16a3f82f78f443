"""Draws from g that are the same under every allowed NumPy, so that a link keeps its trials."""

import numpy as np

from sampler.arrays import Draws
from sampler.proposal import Distribution, Proposal


def draw(g: Proposal, rng: np.random.Generator, size: int) -> Draws:
    return g.frozen_draw(rng, size) if isinstance(g, Distribution) else g.draw(rng, size)
