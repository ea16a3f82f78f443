"""Checks on a run: pure functions from a problem and the trials shown to small records."""

import math
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from sampler.arrays import Draws, Floats
from sampler.integrate.line.law import Law
from sampler.numerics import special
from sampler.proposal import Proposal
from sampler.sampling.distortion import acceptance_rates
from sampler.sampling.runs import Run
from sampler.target import Target
from sampler.verdict import Bound

FitState = Literal["fits", "doubtful", "misfit", "too_few", "no_law"]
FitTest = Literal["kolmogorov_smirnov", "chi_square"]

FEWEST_DRAWS = 20
DOUBTFUL_P, MISFIT_P = 0.01, 1e-4
QUANTILES = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
_QQ_POINTS, _WAIT_BARS, _MOST_CELLS, _LEAST_EXPECTED = 200, 30, 200, 5
# The share of waits that may be expected beyond the last bar.
_LONGER_WAITS = 0.002


@dataclass(frozen=True)
class RatioCurve:
    """ln f/g along x: -inf where f is 0, and inf where only g is."""

    x: Floats
    log_ratio: Floats


@dataclass(frozen=True)
class Quantiles:
    """`observed` is None without draws, and `true` is None if f cannot be measured."""

    chances: Floats
    observed: Floats | None
    true: Floats | None


@dataclass(frozen=True)
class Waits:
    """Trials for each draw. Bar i counts waits from `first[i]` to `first[i] + width - 1`.

    `observed` and `expected` are shares; `longer` is the share of waits beyond the last bar.
    """

    first: Floats
    width: float
    observed: Floats
    expected: Floats
    longer: float
    draws: int
    mean: float | None
    true_mean: float


@dataclass(frozen=True)
class GoodnessOfFit:
    """A test of the draws against f. `degrees` of freedom go with the chi-square test only."""

    state: FitState
    test: FitTest
    draws: int
    statistic: float | None = None
    p_value: float | None = None
    degrees: int | None = None


@dataclass(frozen=True)
class AreaEstimate:
    """ln of rate × M with its Clopper–Pearson interval; -inf where nothing was accepted.

    It estimates Z only if `valid`: with too small an M, it estimates the area of min(f, Mg).
    """

    log_Z: float
    log_lo: float
    log_hi: float
    true_log_Z: float | None
    valid: bool


class _Bounded(Protocol):
    """A problem in any number of dimensions."""

    @property
    def log_Z(self) -> float | None: ...
    @property
    def bound(self) -> Bound: ...


class _OnLine(_Bounded, Protocol):
    """A problem in one dimension."""

    target: Target

    @property
    def proposal(self) -> Proposal: ...


def ratio_curve(problem: _OnLine, lo: float, hi: float) -> RatioCurve:
    """From lo to hi, through the place where the ratio is largest if that lies between."""
    target, where = problem.target, problem.bound.where
    ends = np.array([math.nan if where is None else where, *problem.proposal.support])
    x = np.union1d(target.grid(lo, hi), ends[(ends >= lo) & (ends <= hi)])
    x = np.unique(np.round(x)) if target.discrete else x
    return RatioCurve(x, target.log_ratio(problem.proposal, x))


def qq_points(problem: _OnLine, run: Run, shown: int | None = None) -> Quantiles:
    """Draws in order against the true quantiles, thinned but always with the extremes."""
    draws = np.sort(_draws(run, shown)).astype(float)
    places = np.linspace(0, len(draws) - 1, min(len(draws), _QQ_POINTS)).round().astype(int)
    chances, law = (places + 0.5) / max(len(draws), 1), problem.target.law
    return Quantiles(
        chances, draws[places] if len(draws) else None, law.quantile(chances) if law else None
    )


def quantiles(problem: _OnLine, run: Run, shown: int | None = None) -> Quantiles:
    draws, law, chances = _draws(run, shown), problem.target.law, np.array(QUANTILES)
    observed = np.quantile(draws, chances, method="inverted_cdf") if len(draws) else None
    return Quantiles(chances, observed, law.quantile(chances) if law else None)


def waits(problem: _OnLine, run: Run, shown: int | None = None) -> Waits:
    """The waits against the geometric law of the true rate at the run's M."""
    lengths = np.diff(np.flatnonzero(run.accepted[:shown]), prepend=-1)
    rate = float(acceptance_rates(problem.target, problem.proposal, [run.log_M])[0])
    log_miss = math.log1p(-min(max(rate, 1e-15), 1 - 1e-16))
    longest = max(math.ceil(math.log(_LONGER_WAITS) / log_miss), 5)
    width = math.ceil(longest / _WAIT_BARS)
    first = np.arange(1, longest + 1, width, dtype=float)
    bars = np.searchsorted(first + width, lengths, side="right")
    counts = np.bincount(bars, minlength=len(first) + 1)
    shares = counts / max(len(lengths), 1)
    expected = np.exp((first - 1) * log_miss) * -math.expm1(width * log_miss)
    mean = float(lengths.mean()) if len(lengths) else None
    true_mean = 1 / rate if rate else math.inf
    return Waits(first, width, shares[:-1], expected, shares[-1], len(lengths), mean, true_mean)


def rate_limits(hits: int, misses: int, tail: float) -> tuple[float, float]:
    """Clopper and Pearson's limits on a rate, each of which errs with at most the chance `tail`."""
    lo = float(special.betaincinv(hits, misses + 1, tail)) if hits else 0.0
    hi = float(special.betaincinv(hits + 1, misses, 1 - tail)) if misses else 1.0
    return lo, hi


def estimate_area(
    problem: _Bounded, run: Run, shown: int | None = None, level: float = 0.95
) -> AreaEstimate:
    accepted = run.accepted[:shown]
    hits = int(accepted.sum())
    lo, hi = rate_limits(hits, len(accepted) - hits, (1 - level) / 2)
    with np.errstate(divide="ignore"):
        logs = np.log([hits / max(len(accepted), 1), lo, hi]) + run.log_M
    log_Z, log_lo, log_hi = logs.tolist()
    return AreaEstimate(log_Z, log_lo, log_hi, problem.log_Z, problem.bound.allows(run.log_M))


def run_fit(problem: _OnLine, run: Run, shown: int | None = None) -> GoodnessOfFit:
    return goodness_of_fit(problem.target, _draws(run, shown))


def goodness_of_fit(target: Target, draws: Draws) -> GoodnessOfFit:
    """Kolmogorov–Smirnov for a continuous f, and chi-square on pooled cells for a discrete one."""
    test: FitTest = "chi_square" if target.discrete else "kolmogorov_smirnov"
    if not target.law:
        return GoodnessOfFit("no_law", test, len(draws))
    examine = _chi_square if target.discrete else _kolmogorov_smirnov
    ordered = np.sort(draws).astype(float)
    if len(draws) < FEWEST_DRAWS or (result := examine(target.law, ordered)) is None:
        return GoodnessOfFit("too_few", test, len(draws))
    state: FitState = "fits" if result[1] >= DOUBTFUL_P else "doubtful"
    return GoodnessOfFit("misfit" if result[1] < MISFIT_P else state, test, len(draws), *result)


def _draws(run: Run, shown: int | None) -> Draws:
    return run.x[:shown][run.accepted[:shown]]


def _kolmogorov_smirnov(law: Law, draws: Floats) -> tuple[float, float, int | None] | None:
    count = len(draws)
    # Near a pole many draws round to one float, which then stands for all that rounds to it.
    above = law.cdf(np.nextafter(draws, np.inf))
    below, tied = above.copy(), np.flatnonzero(draws[1:] == draws[:-1])
    tied = np.union1d([0, count - 1], np.concatenate([tied, tied + 1])).astype(int)
    below[tied] = law.cdf(np.nextafter(draws[tied], -np.inf))
    steps = np.arange(count + 1) / count
    distance = float(max((steps[1:] - above).max(), (below - steps[:-1]).max(), 0.0))
    # Stephens's correction makes the limiting law good from a few draws on.
    root = math.sqrt(count)
    return distance, float(special.kolmogorov((root + 0.12 + 0.11 / root) * distance)), None


def _chi_square(law: Law, draws: Floats) -> tuple[float, float, int | None] | None:
    count = len(draws)
    if law.variance == 0:
        return 0.0, float(draws[0] == draws[-1] == law.mean), 0
    tail = np.geomspace(_LEAST_EXPECTED / count, 0.25, 12)
    points = law.quantile(np.concatenate([tail, np.linspace(0, 1, _MOST_CELLS)[1:-1], 1 - tail]))
    points = np.union1d(points, points - 1)
    tops, reached = [], [0.0]
    for point, expected in zip(points, count * law.cdf(points), strict=True):
        if min(expected - reached[-1], count - expected) >= _LEAST_EXPECTED:
            tops.append(point)
            reached.append(expected)
    if not tops:
        return None
    observed = np.diff(np.searchsorted(draws, tops, side="right"), prepend=0, append=count)
    wanted = np.diff(reached, append=count)
    statistic = float(((observed - wanted) ** 2 / wanted).sum())
    return statistic, float(special.chdtrc(len(tops), statistic)), len(tops)
