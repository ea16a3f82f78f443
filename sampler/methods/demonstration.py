"""One short run of each method that `comparison` races, kept whole so that it can be watched."""

from dataclasses import dataclass

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.methods import importance
from sampler.methods.comparison import tuned_chains, walk
from sampler.methods.metropolis import effective_size
from sampler.problem import Problem
from sampler.rejection import log_ratio

LENGTH = 1000
_SET_UP = 300
_FEWEST_FOR_CORRELATION = 100


@dataclass(frozen=True)
class Inversions:
    """Each u, and the x at which the true CDF reaches it."""

    u: Floats
    x: Floats


@dataclass(frozen=True)
class Weighted:
    """Draws from g. A weight is f/g for the normalised f, so it is 1 on average."""

    x: Floats
    weights: Floats

    def effective(self, count: int) -> float:
        """What the first draws are worth."""
        with np.errstate(divide="ignore"):
            shares = importance.normalised(np.log(self.weights[:count]))
        return float(importance.effective_size(shares))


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
        return effective_size(self.x[1 : count + 1, None]) if enough else None


def inversions(problem: Problem, seed: int) -> Inversions:
    assert problem.target.law is not None
    u = np.random.default_rng(seed).random(LENGTH)
    return Inversions(u, problem.target.law.quantile(u))


def weighted(problem: Problem, seed: int) -> Weighted:
    """The very proposals of `problem.run` with this seed."""
    assert problem.log_Z is not None
    x = problem.run(LENGTH, seed).x.astype(float)
    ratio = log_ratio(problem.target, problem.proposal, x)
    return Weighted(x, np.where(np.isfinite(ratio), np.exp(ratio - problem.log_Z), 0.0))


def chain(problem: Problem, seed: int, stretch: float = 1.0) -> Walk:
    """A chain after its warm-up, with steps `stretch` times as long as the tuned ones."""
    rng = np.random.default_rng(seed)
    tuned = tuned_chains(problem, rng, _SET_UP, 1, 1)
    step = float(tuned.step[0]) * stretch
    one = walk(problem, tuned.x[0], step, LENGTH, rng)
    return Walk(np.r_[tuned.x[0], one.x[:, 0]], one.proposed[:, 0], one.accepted[:, 0], step)
