"""What is really sampled when M is too small: min(f, Mg), renormalised."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.numerics.log_sums import log_sum
from sampler.proposal import Proposal
from sampler.sampling.overlap import fine_strips, log_areas
from sampler.target import Target

# ln f may pass ln Mg by this much and still count as covered, as M is known no better.
_COVERED = 1e-6
# A moment is withheld if the farthest share of the mass gives this much of it.
_FARTHEST, _UNSETTLED = 1e-11, 0.01


@dataclass(frozen=True)
class Distortion:
    """The law of the accepted draws. A figure that does not exist or is unknown is None."""

    rate: float
    mean: float | None
    variance: float | None
    total_variation: float | None
    _target: Target = field(repr=False)
    _proposal: Proposal = field(repr=False)
    _log_M: float = field(repr=False)
    _log_area: float = field(repr=False)

    def log_pdf(self, x: ArrayLike) -> Floats:
        logs = np.minimum(self._target.log_f(x), self._proposal.log_pdf(x) + self._log_M)
        return logs - self._log_area if self._log_area > -math.inf else np.full(logs.shape, -np.inf)


def acceptance_rates(target: Target, proposal: Proposal, log_Ms: ArrayLike) -> Floats:
    """The true rate, the area of min(f, Mg) over M, for each M."""
    levels = np.asarray(log_Ms, dtype=float)
    with np.errstate(all="ignore"):
        areas = log_areas(*fine_strips(target, proposal, levels).parts(), levels)
        return np.asarray(np.minimum(np.exp(areas - levels), 1.0))


def distort(target: Target, proposal: Proposal, log_M: float) -> Distortion:
    """What rejection sampling with this M draws from."""
    law, mean, variance, distance = target.law, None, None, None
    with np.errstate(all="ignore"):
        strips = fine_strips(target, proposal, np.array([log_M]))
        log_F, log_G = (masses.T.ravel() for masses in strips.parts())
        logs = np.minimum(log_F, log_G + log_M)
        log_area = float(log_sum(logs))
        if law and (log_F <= logs + _COVERED).all():
            mean, variance, distance = law.mean, law.variance, 0.0
        elif log_area > -math.inf:
            chances = np.exp(logs - log_area)
            mean, variance = _moments(strips.x.T.ravel()[chances > 0], chances[chances > 0])
            if law:
                distance = float(np.abs(np.exp(log_F - log_sum(log_F)) - chances).sum() / 2)
    rate = math.exp(min(log_area - log_M, 0.0))
    return Distortion(rate, mean, variance, distance, target, proposal, log_M, log_area)


def _moments(x: Floats, chances: Floats) -> tuple[float | None, float | None]:
    """The mean and variance over sorted x, unless the farthest x still add to them."""
    before = np.cumsum(chances)
    median = x[np.searchsorted(before, 0.5)]
    farthest = (before < _FARTHEST) | (np.cumsum(chances[::-1])[::-1] < _FARTHEST)
    pulls = chances * (x - median)
    if not np.abs(pulls[farthest]).sum() <= _UNSETTLED * np.abs(pulls).sum():
        return None, None
    squares = chances * (x - median - pulls.sum()) ** 2
    settled = squares[farthest].sum() <= _UNSETTLED * squares.sum() < np.inf
    return float(median + pulls.sum()), float(squares.sum()) if settled else None
