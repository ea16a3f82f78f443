"""Rejection sampling done wrongly, on the random numbers that the right sampler uses.

Each function runs its sampler and says what the draws really follow.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sampler import Problem, Run
from sampler.arrays import Floats
from sampler.sampling import acceptance_rates, distort
from sampler.sampling.diagnostics import goodness_of_fit

# Where f is 0 no u is ever accepted, so a sampler that keeps its x must give up some time.
MOST_REDRAWS = 1000
# So far below Z that the envelope lies under f wherever f is not 0.
_LOG_NEGLIGIBLE = -200


@dataclass(frozen=True)
class Outcome:
    """`run.accepted` marks the trials that the sampler kept, rightly or not.

    `log_pdf` is the density that they follow, `distance` its total variation distance from f,
    and `rate` the chance that a trial is kept.
    """

    problem: Problem
    run: Run
    log_pdf: Callable[[Floats], Floats]
    distance: float
    rate: float

    def chance_between(self, lo: float, hi: float) -> float:
        """That a draw lies in a finite range, by the midpoint rule."""
        return float(self._slices(lo, hi)[1].sum())

    @property
    def variance(self) -> float:
        """Of the density really sampled, for a g with light tails."""
        x, chances = self._all_slices()
        return float(np.cov(x, aweights=chances, ddof=0))

    @cached_property
    def fit(self) -> str:
        """What the test of fit says of the draws."""
        return goodness_of_fit(self.problem.target, self.run.samples).state

    @property
    def cdf_gap(self) -> float:
        """The largest gap between the CDF really sampled and f's: what the test looks for."""
        assert self.problem.target.law is not None
        x, chances = self._all_slices()
        reached = (np.cumsum(chances) - chances / 2) / chances.sum()
        return float(np.abs(reached - self.problem.target.law.cdf(x)).max())

    def _all_slices(self) -> tuple[Floats, Floats]:
        return self._slices(*self.problem.proposal.quantile([1e-9, 1 - 1e-9]))

    def _slices(self, lo: float, hi: float) -> tuple[Floats, Floats]:
        edges, step = np.linspace(lo, hi, 20_001, retstep=True)
        x = edges[:-1] + step / 2
        return x, np.exp(self.log_pdf(x)) * step


Sampler = Callable[[Problem, int, int], Outcome]


def by_the_rule(problem: Problem, trials: int, seed: int, M: float | None = None) -> Outcome:
    """The three steps as written. The draws are right only if M is valid."""
    run = problem.run(trials, seed, M)
    law = distort(problem.target, problem.proposal, run.log_M)
    assert law.total_variation is not None
    return Outcome(problem, run, law.log_pdf, law.total_variation, law.rate)


def keeping_rejected(problem: Problem, trials: int, seed: int) -> Outcome:
    """Every proposal is kept, whatever the test said."""
    run = replace(problem.run(trials, seed), accepted=np.ones(trials, dtype=bool))
    return Outcome(problem, run, problem.proposal.log_pdf, _distance_of_g(problem, 1.0), 1.0)


def redrawing_only_u(problem: Problem, trials: int, seed: int) -> Outcome:
    """A rejected x stays and gets a new u until it passes. `run.u` is its last."""
    first = problem.run(trials, seed)
    target, proposal = problem.target, problem.proposal
    log_ratios = target.log_ratio(proposal, first.x, first.log_g)
    chances, u = np.exp(log_ratios - first.log_M), first.u.copy()
    rng = np.random.default_rng(seed).spawn(1)[0]
    waiting = np.flatnonzero(~first.accepted)
    for _ in range(MOST_REDRAWS):
        u[waiting] = fresh = rng.random(waiting.size)
        waiting = waiting[fresh > chances[waiting]]
    kept = np.ones(trials, dtype=bool)
    kept[waiting] = False
    run = replace(first, u=u, threshold=log_ratios - np.log(u), accepted=kept)
    # At a negligible M, every x with f > 0 passes: the rate is g's mass on f's support.
    reach = float(acceptance_rates(target, proposal, [_log_Z(problem) + _LOG_NEGLIGIBLE])[0])

    def log_pdf(x: Floats) -> Floats:
        return np.where(target.log_f(x) > -np.inf, proposal.log_pdf(x) - math.log(reach), -np.inf)

    return Outcome(problem, run, log_pdf, _distance_of_g(problem, reach), reach)


def budgeting(problem: Problem, wanted: int, seed: int, M: float) -> tuple[Outcome, Outcome]:
    """Enough trials for `wanted` draws of a normalised f: at a rate of 1/M, and at one of M."""
    right = by_the_rule(problem, round(wanted * M), seed, M)
    run, cut = right.run, slice(round(wanted / M))
    columns = (run.x[cut], run.u[cut], run.log_g[cut], run.threshold[cut])
    return right, replace(right, run=Run(*columns, run.log_M, run.accepted[cut]))


def normalising_first(problem: Problem, trials: int, seed: int) -> Outcome:
    """f is integrated and divided by its area before any trial is made."""
    target = problem.target
    divided = f"({target.formula.text})/{math.exp(_log_Z(problem))!r}"
    return by_the_rule(Problem(divided, target.support, problem.proposal.text), trials, seed)


def _log_Z(problem: Problem) -> float:
    assert problem.log_Z is not None
    return problem.log_Z


def _distance_of_g(problem: Problem, share: float) -> float:
    """The total variation distance from f to g/share, which is 1 less the area under both.

    That area is the acceptance rate at M = Z/share, divided by `share`.
    """
    log_M = _log_Z(problem) - math.log(share)
    return 1 - float(acceptance_rates(problem.target, problem.proposal, [log_M])[0]) / share
