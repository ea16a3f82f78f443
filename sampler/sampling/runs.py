"""Rejection sampling with every trial kept, drawn exactly as a student's own script draws."""

import math
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Bools, Draws, Floats
from sampler.errors import InputError
from sampler.proposal import Proposal
from sampler.sampling import frozen
from sampler.target import Target

MAX_TRIALS = 1_000_000
# Small enough that a formula's temporary arrays stay in the processor's cache.
_BLOCK = 16_384
# In the units of `Target.cost`: about two seconds.
_MOST_WORK = 2e9
# The ratio of the two distances from an end at which powers are read off, and the least that shows.
_SPAN, _FAINT_POWER = 2.0**20, 1e-6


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


def most_trials(target: Target, proposal: Proposal) -> int:
    """The longest run allowed for this pair, to two digits."""
    count = int(_MOST_WORK / target.cost_at(proposal.quantile([1e-5, 0.5, 1 - 1e-5])))
    return min(MAX_TRIALS, count - count % 10 ** max(len(str(count)) - 2, 0))


def draw_trials(target: Target, proposal: Proposal, trials: int, seed: int | None) -> Trials:
    if trials > (most := most_trials(target, proposal)):
        raise InputError("run.too_costly", field="trials", most=f"{most:,}")
    rng = np.random.default_rng(seed)
    x = frozen.draw(proposal, rng, trials)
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
    log_f, log_g = target.log_f(x), proposal.log_pdf(x) if log_g is None else log_g
    with np.errstate(invalid="ignore"):
        ratio = np.where(log_f == -np.inf, -np.inf, log_f - log_g)
        for end, other in (proposal.support, proposal.support[::-1]):
            if not proposal.discrete and (on_end := x == end).any():
                unclear = on_end & (~np.isfinite(log_g) | (log_f == np.inf))
                ratio[unclear] = _log_ratio_at_end(target, proposal, end, other)
    return ratio


def _log_ratio_at_end(target: Target, proposal: Proposal, end: float, other: float) -> float:
    """ln of f's mass over g's among all x that round onto this end of g, where both may have poles.

    Each density is taken to be a power of the distance from the end, or of x if that is infinite.
    """
    nearest = float(np.nextafter(end, other))
    finite = math.isfinite(end)
    x = [nearest, end + (nearest - end) * _SPAN if finite else nearest / _SPAN]
    log_f, log_g = target.log_f(x), proposal.log_pdf(x)
    if log_f[0] == -np.inf:
        return -math.inf
    of_f, of_g = (np.diff([log_f, log_g])[:, 0] / math.log(_SPAN) + (1 if finite else -1)).tolist()
    if finite and of_g < _FAINT_POWER and of_f > 0:
        # Too slight a power to read off two values, but then nearly all of g lies on the end.
        share = abs(float(np.diff(proposal.cdf([end, nearest]))[0]))
        return float(log_f[0] + np.log(abs(nearest - end)) - np.log(of_f * share))
    shapes = math.log(of_g / of_f) if 0 < of_f < math.inf and 0 < of_g < math.inf else 0.0
    return float(log_f[0] - log_g[0]) + shapes


def judge(trials: Trials, log_M: float) -> Run:
    return Run(trials.x, trials.u, trials.log_g, trials.threshold, log_M, trials.threshold >= log_M)
