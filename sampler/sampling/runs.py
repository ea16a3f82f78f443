"""Rejection sampling with every trial kept, drawn exactly as a student's own script draws."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Bools, Draws, Floats
from sampler.errors import InputError
from sampler.inputs import Seed
from sampler.magnitude import format_log
from sampler.proposal import Proposal
from sampler.sampling import frozen
from sampler.target import Target

MAX_TRIALS = 1_000_000
# Small enough that a formula's temporary arrays stay in the processor's cache.
BLOCK = 16_384
# In the units of `Target.cost`: about two seconds.
RUN_WORK = 2e9


@dataclass(frozen=True)
class Trials:
    """Proposals and uniforms. `threshold` is the largest ln M that still accepts each trial."""

    x: Draws
    u: Floats
    log_g: Floats
    threshold: Floats


@dataclass(frozen=True, repr=False)
class Run(Trials):
    """Trials judged at one M. Each array has one entry a trial, in the order of drawing.

    Attributes:
        x: The proposals; in two dimensions, a row (x, y) for each.
        u: The uniforms. A trial is accepted if u <= f(x) / (M g(x)).
        log_g: ln g(x).
        threshold: The largest ln M at which each trial would be accepted.
        log_M: ln of the M that was used.
        accepted: Whether each trial was accepted.
    """

    log_M: float
    accepted: Bools

    def __repr__(self) -> str:
        kept, M = int(self.accepted.sum()), format_log(self.log_M, 7)
        return f"Run(trials={len(self.u)}, accepted={kept}, rate={self.rate:.4g}, M={M})"

    @property
    def samples(self) -> Draws:
        """The accepted proposals."""
        return self.x[self.accepted]

    @property
    def rate(self) -> float:
        """The share of trials that were accepted."""
        return float(self.accepted.mean())


def most_trials(target: Target, proposal: Proposal) -> int:
    """The longest run allowed for this pair, to two digits."""
    count = int(RUN_WORK / target.cost_at(proposal.quantile([1e-5, 0.5, 1 - 1e-5])))
    return min(MAX_TRIALS, count - count % 10 ** max(len(str(count)) - 2, 0))


def draw_trials(target: Target, proposal: Proposal, trials: int, seed: Seed) -> Trials:
    if trials > (most := most_trials(target, proposal)):
        raise InputError("run.too_costly", field="trials", most=f"{most:,}")
    rng = np.random.default_rng(seed)

    def logs(x: Draws) -> tuple[Floats, Floats]:
        log_g = proposal.log_pdf(x)
        return log_g, target.log_ratio(proposal, x, log_g)

    return trials_at(frozen.draw(proposal, rng, trials), rng, logs)


def trials_at(
    x: Draws, rng: np.random.Generator, logs: Callable[[Draws], tuple[Floats, Floats]]
) -> Trials:
    """Draw a uniform for each proposal. `logs` gives ln g and ln f/g at some of them."""
    u, log_g, threshold = rng.random(len(x)), np.empty(len(x)), np.empty(len(x))
    with np.errstate(all="ignore"):
        for start in range(0, len(x), BLOCK):
            block = slice(start, start + BLOCK)
            log_g[block], threshold[block] = logs(x[block])
            threshold[block] -= np.log(u[block])
    threshold[np.isnan(threshold)] = -np.inf
    return Trials(x, u, log_g, threshold)


def judge(trials: Trials, log_M: float) -> Run:
    return Run(trials.x, trials.u, trials.log_g, trials.threshold, log_M, trials.threshold >= log_M)
