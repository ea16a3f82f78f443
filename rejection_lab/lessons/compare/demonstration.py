"""One short run of each method that `comparison` races, kept whole so that it can be watched."""

from dataclasses import dataclass

import numpy as np

from rejection_lab.figures.cloud import plotted_log_M
from rejection_lab.figures.filling import LENGTH
from rejection_lab.figures.inversion import Inversions
from rejection_lab.lessons.compare.comparison import first_step, walk
from sampler import Problem, Run, methods
from sampler.arrays import Bools, Floats
from sampler.magnitude import format_log

_WARM_UP = 300
# In a shorter chain, the autocorrelations are mostly noise.
_FEWEST_FOR_CORRELATION = 100


@dataclass(frozen=True)
class Weighted:
    """Draws from g with ln f/g. `weights` is f/g over Z, which floats hold at any scale of f."""

    x: Floats
    log_ratio: Floats
    weights: Floats

    def effective(self, count: int) -> float:
        """What the first draws are worth."""
        return float(
            methods.weights_effective_size(methods.normalised_weights(self.log_ratio[:count]))
        )


@dataclass(frozen=True)
class Walk:
    """A chain. `x` starts with its starting point, so step i goes from x[i] to x[i + 1]."""

    x: Floats
    proposed: Floats
    accepted: Bools
    step: float

    def effective(self, count: int) -> float | None:
        """What the first steps are worth; None if they are too few to tell."""
        enough = count >= _FEWEST_FOR_CORRELATION
        return methods.chain_effective_size(self.x[1 : count + 1, None]) if enough else None


def inversions(problem: Problem, seed: int) -> Inversions:
    assert problem.target.law is not None
    u = np.random.default_rng(seed).random(LENGTH)
    return Inversions(u, problem.target.law.quantile(u))


def trials(problem: Problem, seed: int) -> Run:
    """At the smallest valid M, or at one that fails if there is none."""
    is_valid = problem.bound.log_M is not None
    return problem.run(LENGTH, seed, None if is_valid else format_log(plotted_log_M(problem), 12))


def weighted(problem: Problem, seed: int) -> Weighted:
    """The very proposals of rejection's trials."""
    assert problem.log_Z is not None
    x = trials(problem, seed).x.astype(float)
    ratio = methods.usable_log_ratios(problem.target.log_ratio(problem.proposal, x))
    return Weighted(x, ratio, np.exp(ratio - problem.log_Z))


def chain(problem: Problem, seed: int, stretch: float = 1.0) -> Walk:
    """A chain after its warm-up, with steps `stretch` times as long as the tuned ones."""
    assert problem.target.law is not None
    rng = np.random.default_rng(seed)
    # No work is counted here, so the start is a draw from f: a search for one could fail.
    start = problem.target.law.quantile(rng.random(1))
    tuned = walk(problem, start, first_step(problem), 1, rng, _WARM_UP)
    step = float(tuned.step[0]) * stretch
    one = walk(problem, tuned.x[0], step, LENGTH, rng)
    return Walk(np.r_[tuned.x[0], one.x[:, 0]], one.proposed[:, 0], one.accepted[:, 0], step)
