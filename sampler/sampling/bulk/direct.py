"""Draws by rejection from g itself, a cache-sized batch at a time."""

import math

import numpy as np

from sampler.arrays import Draws, Floats
from sampler.expr.evaluation import FloatProgram
from sampler.expr.log_form import stable_log
from sampler.proposal import WrittenProposal
from sampler.proposals.formula import FormulaProposal
from sampler.sampling.bulk.batches import BLOCK, fill_by_trials
from sampler.target import Target

# Nanoseconds for one trial, apart from evaluating f.
TRIAL_COST = 30.0


class Direct:
    def __init__(self, target: Target, proposal: WrittenProposal, log_M: float) -> None:
        self._target, self._proposal, self._log_M = target, proposal, log_M
        log_f, log_g = target.log_tree, stable_log(proposal.tree, proposal.support)
        # Where floats lose digits on a formula, only its own `log_pdf` mends that.
        if isinstance(proposal, FormulaProposal) and proposal.shape.log_tree is None:
            log_f = None
        self._fused = None if log_f is None else FloatProgram(log_f - log_g)
        self.log_rate = min(0.0, target.law.log_Z - log_M if target.law else self._pilot())
        self.log_cost = math.log(TRIAL_COST + target.cost) - self.log_rate

    @property
    def cost(self) -> float:
        return math.exp(self.log_cost)

    def fill(self, rng: np.random.Generator, out: Floats) -> None:
        fill_by_trials(out, rng, self._attempt, math.exp(self.log_rate))

    def _attempt(self, rng: np.random.Generator, trials: int) -> Floats:
        x = self._proposal.draw(rng, trials)
        # -ln U is exponential, and is quicker drawn as such.
        threshold = rng.standard_exponential(trials)
        threshold += self._log_ratio(x)
        return x.take((threshold >= self._log_M).nonzero()[0]).astype(float, copy=False)

    def _log_ratio(self, x: Draws) -> Floats:
        """`log_ratio` in one pass, leaving to it only the points that need its care."""
        if self._fused is None:
            return self._target.log_ratio(self._proposal, x)
        ratio, (lo, hi) = self._fused(x), self._target.density.span
        inside = (x >= lo) & (x <= hi)
        if not (plain := inside & np.isfinite(ratio)).all():
            ratio[~inside] = -np.inf
            if len(odd := (inside & ~plain).nonzero()[0]):
                ratio[odd] = self._target.log_ratio(self._proposal, x[odd])
        return ratio

    def _pilot(self) -> float:
        """ln of the rate, from a fixed batch, for a target whose area is not known."""
        x = self._proposal.draw(np.random.default_rng(0), BLOCK)
        chances = np.exp(self._log_ratio(x) - self._log_M)
        return math.log(max(float(np.nanmean(chances)), math.ulp(0)))
