"""Draws by rejection from g itself, a cache-sized batch at a time."""

import math

import numpy as np

from sampler.arrays import Floats
from sampler.bulk.batches import BLOCK, fill_by_trials
from sampler.proposal import Proposal
from sampler.rejection import log_ratio
from sampler.target import Target

_TRIAL_COST = 30.0


class Direct:
    def __init__(self, target: Target, proposal: Proposal, log_M: float) -> None:
        self._target, self._proposal, self._log_M = target, proposal, log_M
        self.log_rate = min(0.0, target.law.log_Z - log_M if target.law else self._pilot())
        self.log_cost = math.log(_TRIAL_COST + target.cost) - self.log_rate

    @property
    def cost(self) -> float:
        return math.exp(self.log_cost)

    def fill(self, rng: np.random.Generator, out: Floats) -> None:
        fill_by_trials(out, rng, self._attempt, math.exp(self.log_rate))

    def _attempt(self, rng: np.random.Generator, trials: int) -> Floats:
        x = self._proposal.draw(rng, trials)
        # -ln U is exponential, and is quicker drawn as such.
        threshold = rng.standard_exponential(trials)
        threshold += log_ratio(self._target, self._proposal, x)
        return x.take((threshold >= self._log_M).nonzero()[0]).astype(float, copy=False)

    def _pilot(self) -> float:
        """ln of the rate, from a fixed batch, for a target whose area is not known."""
        x = self._proposal.draw(np.random.default_rng(0), BLOCK)
        chances = np.exp(log_ratio(self._target, self._proposal, x) - self._log_M)
        return math.log(max(float(np.nanmean(chances)), math.ulp(0)))
