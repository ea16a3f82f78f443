"""Rejection sampling with every trial kept, drawn exactly as a student's own script draws."""

from dataclasses import dataclass

import numpy as np

from sampler.arrays import Bools, Draws, Floats
from sampler.proposal import Proposal
from sampler.target import Target

MAX_TRIALS = 1_000_000
# Small enough that a formula's temporary arrays stay in the processor's cache.
_BLOCK = 32_768


@dataclass(frozen=True)
class Trials:
    """Proposals and uniforms. `threshold` is the largest ln M that still accepts each trial."""

    x: Draws
    u: Floats
    log_g: Floats
    threshold: Floats


@dataclass(frozen=True)
class Run(Trials):
    """Trials judged at one M."""

    log_M: float
    accepted: Bools

    @property
    def samples(self) -> Draws:
        return self.x[self.accepted]

    @property
    def rate(self) -> float:
        return float(self.accepted.mean())


def draw_trials(target: Target, proposal: Proposal, trials: int, seed: int | None) -> Trials:
    rng = np.random.default_rng(seed)
    x = proposal.draw(rng, trials)
    u = rng.random(trials)
    log_g, threshold = np.empty(trials), np.empty(trials)
    with np.errstate(all="ignore"):
        for start in range(0, trials, _BLOCK):
            block = slice(start, start + _BLOCK)
            log_g[block] = proposal.log_pdf(x[block])
            threshold[block] = log_ratio(target, proposal, x[block], log_g[block])
            threshold[block] -= np.log(u[block])
    threshold[np.isnan(threshold)] = -np.inf
    return Trials(x, u, log_g, threshold)


def log_ratio(target: Target, proposal: Proposal, x: Draws, log_g: Floats | None = None) -> Floats:
    """ln f(x) - ln g(x), and -inf where f is 0. Pass `log_g` if it is at hand."""
    log_f = target.log_f(x)
    with np.errstate(invalid="ignore"):
        ratio = log_f - (proposal.log_pdf(x) if log_g is None else log_g)
    return np.where(log_f == -np.inf, -np.inf, ratio)


def judge(trials: Trials, log_M: float) -> Run:
    return Run(trials.x, trials.u, trials.log_g, trials.threshold, log_M, trials.threshold >= log_M)
