"""Four methods on one target, each allowed the same number of evaluations of f.

A method knows g, the support, and the values of f that it pays for. It is told nothing of what
the engine has proved or integrated, which serves only to mark the results.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sampler import Problem, Target, methods
from sampler.arrays import Floats
from sampler.integrate.line.law import Law
from sampler.proposal import Proposal

METHODS = ("inverse", "rejection", "importance", "metropolis")
# Enough runs to fix a root mean square error to about 7%.
RUNS = 100
# The share of the budget that rejection spends on finding M, and Metropolis on its warm-up.
SET_UP_SHARE = 0.1
# A search can only come close to the largest ratio, so M is set this much above what it finds.
MARGIN = 0.02
# About the chance that is estimated where the mean will not do.
_TAIL = 0.1
# The candidates for a chain's start are drawn so many at a time.
_STARTS = 10
_JUDGED_ALONE = 9
_MOST_NANOSECONDS = 5e9


@dataclass(frozen=True)
class Quantity:
    """What is estimated: the mean, or with a `threshold` the probability of exceeding it."""

    truth: float
    threshold: float | None = None

    def offsets(self, x: Floats) -> Floats:
        """Values whose mean under f is 0, so that their average is an estimate's error."""
        return (x if self.threshold is None else x > self.threshold) - np.float64(self.truth)


@dataclass(frozen=True)
class Result:
    """One method over all runs; the counts are for one run, on average.

    `errors` has one estimate minus the truth for each run that gave any.
    """

    set_up: int
    evaluations: int
    draws: float
    effective: float
    errors: Floats

    @property
    def error(self) -> float | None:
        """The root mean square error."""
        count = len(self.errors)
        return float(np.hypot.reduce(self.errors)) / math.sqrt(count) if count else None


@dataclass(frozen=True)
class Comparison:
    """`table_error` is the largest error of the tabulated CDF, None if the table found no mass.

    `log_M` is what rejection's search settled on; its draws are exact only if `M_is_valid`.
    `seeming` is what a Metropolis chain appears to be worth, when it is judged alone.
    """

    results: dict[str, Result]
    table_error: float | None
    log_M: float
    M_is_valid: bool
    seeming: float


def mean_of(law: Law) -> Quantity | None:
    """The mean, unless a root mean square error would mean nothing for it."""
    if law.mean is None or not law.variance or law.variance == math.inf:
        return None
    return Quantity(law.mean)


def tail_of(law: Law, *, discrete: bool) -> Quantity | None:
    """The chance of exceeding a round number far up; None if f has only one likely value."""
    middle, high = law.quantile([0.5, 1 - _TAIL]).tolist()
    if discrete or not middle < high:
        candidates = [high, high - 1]
    else:
        digits = 1 - math.floor(math.log10(high - middle))
        candidates = [round(high, digits), high, middle]
    tails = (Quantity(1 - float(law.cdf(threshold)), threshold) for threshold in candidates)
    return next((tail for tail in tails if 1e-6 < tail.truth < 1 - 1e-6), None)


def largest_budget(target: Target) -> float:
    """The most evaluations a run that keep a comparison to a few seconds."""
    # A chain calls f once a step, and each call has a price of its own for every operation.
    return _MOST_NANOSECONDS / (3 * RUNS * target.cost + 2000 * target.log_program.steps)


def compare(
    problem: Problem, quantity: Quantity, budget: int, seed: int, runs: int = RUNS
) -> Comparison:
    """`runs` estimates by each method, each from at most `budget` evaluations of f."""
    target, g, law = problem.target, problem.proposal, problem.target.law
    assert law is not None
    rng, set_up = np.random.default_rng(seed), round(budget * SET_UP_SHARE)

    def result(
        spent: int, used: int, x: Floats, weights: Floats, effective: float | None = None
    ) -> Result:
        with np.errstate(all="ignore"):
            errors = methods.weighted_mean(quantity.offsets(x), weights)
        if effective is None:
            effective = float(methods.weights_effective_size(weights).mean())
        return Result(spent, spent + used, len(x), effective, errors[np.isfinite(errors)])

    # The table and the search involve no chance, so each run pays for the same one.
    table = methods.tabulate_cdf(target.log_f, target.support, g, budget)
    table_error = table.error(law.cdf)
    even = np.full((budget, runs), math.nan if math.isnan(table_error) else 1 / budget)
    results = {"inverse": result(table.evaluations, 0, table.invert(rng.random(even.shape)), even)}

    log_M = search_log_M(target.log_f, target.support, g, set_up)
    x, ratio = _proposals(problem, rng, budget - set_up, runs)
    kept = (ratio > -np.inf) & (ratio >= log_M - rng.standard_exponential(x.shape))
    weights = methods.normalised_weights(np.where(kept, 0.0, -np.inf))
    results["rejection"] = replace(result(set_up, len(x), x, weights), draws=kept.sum() / runs)

    x, ratio = _proposals(problem, rng, budget, runs)
    results["importance"] = result(0, len(x), x, methods.normalised_weights(ratio))

    x = tuned_chains(problem, rng, set_up, budget - set_up, runs).x
    started = x.shape[1] / runs
    effective = started * methods.chain_effective_size(quantity.offsets(x)) if started else 0.0
    chains = result(set_up, len(x), x, np.full(x.shape, 1 / len(x)), effective)
    results["metropolis"] = replace(chains, draws=started * len(x))

    alone = [methods.chain_effective_size(one[:, None]) for one in x.T[:_JUDGED_ALONE]]
    seeming = float(np.median(alone)) if alone else 0.0

    found = None if math.isnan(table_error) else table_error
    return Comparison(results, found, log_M, problem.bound.allows(log_M), seeming)


def search_log_M(
    log_f: Callable[[Floats], Floats], support: tuple[float, float], g: Proposal, evaluations: int
) -> float:
    """ln M from a grid of g's quantiles and two finer grids around the largest f/g seen."""
    lo, hi = np.clip(methods.covered_share(g, support), 1e-12, 1 - 1e-12)
    fine, best = evaluations // 5, -math.inf
    for points in (evaluations - 2 * fine, fine, fine):
        chances = np.linspace(lo, hi, points)
        x = methods.points_at(g, chances, support)
        with np.errstate(invalid="ignore"):
            ratio = methods.usable_log_ratios(log_f(x) - g.log_pdf(x))
        top = int(ratio.argmax())
        best = max(best, float(ratio[top]))
        lo, hi = chances[max(top - 1, 0)], chances[min(top + 1, points - 1)]
    return best + math.log1p(MARGIN)


def tuned_chains(
    problem: Problem, rng: np.random.Generator, set_up: int, steps: int, chains: int
) -> methods.Chains:
    """Chains that spend `set_up` evaluations each on finding a start and a step size.

    A chain that has found no x with f > 0 after half of them is given up and left out.
    """
    target, g = problem.target, problem.proposal
    start, best, spent = np.zeros(chains), np.full(chains, -np.inf), 0
    while not spent or (np.isinf(best).any() and spent + _STARTS <= set_up / 2):
        x = _quantiles_on_support(problem, rng.random((_STARTS, chains)))
        ratio = target.log_ratio(g, x.ravel()).reshape(x.shape)
        # Adding Gumbel noise and taking the largest picks each x in proportion to f/g.
        merit = np.where(np.isfinite(ratio), ratio + rng.gumbel(size=x.shape), -np.inf)
        start = np.where(merit.max(axis=0) > best, x[merit.argmax(axis=0), range(chains)], start)
        best, spent = np.maximum(best, merit.max(axis=0)), spent + _STARTS
    step = first_step(problem)
    return walk(problem, start[best > -np.inf], step, steps, rng, warm_up=set_up - spent - 1)


def first_step(problem: Problem) -> float:
    """The step size that tuning starts from: the spread of g on the support, if floats show it."""
    quartiles = np.array([0.25, 0.75])
    inside, whole = _quantiles_on_support(problem, quartiles), problem.proposal.quantile(quartiles)
    return max(float(np.ptp(inside) or np.ptp(whole)), problem.target.discrete)


def _quantiles_on_support(problem: Problem, chances: Floats) -> Floats:
    """Quantiles of g cut to f's support; its nearer end if g's mass there rounds to nothing."""
    g, support = problem.proposal, problem.target.support
    first, last = methods.covered_share(g, support)
    shares = first + (last - first) * chances
    return methods.points_at(g, np.where((shares > 0) & (shares < 1), shares, 0.5), support)


def walk(
    problem: Problem,
    start: Floats,
    step: float,
    steps: int,
    rng: np.random.Generator,
    warm_up: int = 0,
) -> methods.Chains:
    """Metropolis chains on the problem's f, one from each start."""
    target = problem.target
    return methods.random_walk(
        lambda points: target.log_f(points[:, 0]),
        start[:, None],
        step,
        steps,
        rng,
        warm_up=warm_up,
        discrete=target.discrete,
    )


def _proposals(
    problem: Problem, rng: np.random.Generator, count: int, runs: int
) -> tuple[Floats, Floats]:
    """Draws from g and their ln f/g, a run to a column."""
    x = problem.proposal.draw(rng, count * runs).astype(float)
    ratio = problem.target.log_ratio(problem.proposal, x)
    return x.reshape(count, runs), ratio.reshape(count, runs)
