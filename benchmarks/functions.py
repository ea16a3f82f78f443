"""Python functions as f, beside the faster of SciPy's TDR and PINV; and long likelihoods."""

import math
import resource
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy import special, stats
from scipy.stats import sampling

import sampler
from benchmarks.report import duration, print_table
from benchmarks.sampling import report, seconds

MILLION, LARGE = 1_000_000, 10_000_000
LINE, HALF = (-math.inf, math.inf), (0, math.inf)


@dataclass(frozen=True)
class Case:
    name: str
    f: Callable[[Any], Any]
    support: tuple[float, float] = LINE
    log: bool = False


_RNG = np.random.default_rng(1)
CAUCHY, NORMAL, DOSES = _RNG.standard_cauchy(60), _RNG.normal(3, 2, 200), _RNG.normal(size=40)
CURED = _RNG.random(40) < special.expit(DOSES)
COUNTS, LIFETIMES = _RNG.poisson(4, 500), _RNG.gamma(2, 4, 30)


def tent(x: float) -> float:
    return x if x < 1 else (3 - x) / 2


def logistic(slope: float) -> float:
    return np.sum(CURED * slope * DOSES - np.log1p(np.exp(slope * DOSES))) - slope**2 / 8


def weibull_shape(shape: float) -> float:
    return stats.weibull_min.logpdf(LIFETIMES, shape, scale=9).sum() + stats.expon.logpdf(shape)


def huber(x: float) -> float:
    return math.exp(-x * x / 2) if abs(x) < 1.5 else math.exp(1.125 - 1.5 * abs(x))


# fmt: off
TUNED_ON = (
    Case("Ripples", lambda x: np.exp(-x**2 / 2) * (2 + np.sin(5 * x))),
    Case("Gamma, in `math`", lambda x: math.sqrt(x) * math.exp(-x), HALF),
    Case("A tent, with `if`", tent, (0, 3)),
    Case("Two `norm.pdf`", lambda x: 0.3 * stats.norm.pdf(x, -2) + 0.7 * stats.norm.pdf(x, 2, 0.5)),
    Case("Normal mean, 200 values", lambda m: stats.norm.logpdf(NORMAL, m, 2).sum(), log=True),
    Case("Cauchy centre, 60 values", lambda c: -np.sum(np.log(1 + (CAUCHY - c)**2)), log=True),
    Case("Logistic slope, 40 values", logistic, log=True),
)
UNSEEN = (
    Case("Two directions", lambda t: np.exp(2 * np.cos(t - 1) + np.cos(2 * t)), (-np.pi, np.pi)),
    Case("Fermi-Dirac energies", lambda e: np.sqrt(e) / (np.exp(2 * (e - 4)) + 1), HALF),
    Case("Delayed peak, with `erfc`", lambda t: np.exp(-t / 2) * special.erfc((1 - t) / 1.5)),
    Case("Huber, with `if`", huber),
    Case("Beta times a normal", lambda p: stats.beta.pdf(p, 3, 5) * stats.norm.pdf(p, 0.5, 0.2),
         (0, 1)),
    Case("Geometric chance, 500 counts", lambda p: np.sum(np.log(p) + COUNTS * np.log(1 - p)),
         (0, 1), log=True),
    Case("Weibull shape, 30 times", weibull_shape, HALF, log=True),
)
# fmt: on


def scipy_best(case: Case, problem: sampler.Problem) -> tuple[float, float]:
    """The least time to a million draws, and to ten million after set-up.

    SciPy is told a point near the mode, the height there, and for PINV where to cut the tails.
    """
    centre, *cut = problem.quantile([0.5, 1e-12, 1 - 1e-12])
    height = case.f(centre) if case.log else 0

    def pdf(x: float) -> float:
        value = math.exp(case.f(x) - height) if case.log else float(case.f(x))
        return 0.0 if math.isnan(value) else value

    def slope(x: float) -> float:
        lo, hi = max(x - 1e-6, case.support[0]), min(x + 1e-6, case.support[1])
        return (pdf(hi) - pdf(lo)) / (hi - lo)

    density, results = SimpleNamespace(pdf=pdf, dpdf=slope), []
    for peer, domain in (
        (sampling.TransformedDensityRejection, case.support),
        (sampling.NumericalInversePolynomial, np.where(np.isinf(case.support), cut, case.support)),
    ):
        make = partial(peer, density, center=centre, domain=domain)
        try:
            whole = seconds(
                lambda make=make: make(random_state=np.random.default_rng(1)).rvs(MILLION), 2
            )
            made = make(random_state=np.random.default_rng(1))
            results.append((whole, seconds(partial(made.rvs, LARGE), 1)))
        except (sampling.UNURANError, ArithmeticError, ValueError):
            continue
    whole, after = np.min(results, axis=0)
    return whole, after


def ours(case: Case) -> sampler.Problem:
    problem = sampler.Problem(case.f, case.support, log=case.log)
    problem.sample(MILLION, seed=1)
    return problem


def long_likelihood(kind: str, count: int) -> tuple[float, float]:
    """The set-up's time and the peak memory in megabytes, in a process of its own."""
    data = np.random.default_rng(1).standard_t(3, count)
    law = getattr(stats, kind)
    start = time.perf_counter()
    problem = sampler.Problem(lambda centre: law.logpdf(data, centre).sum(), g="auto", log=True)
    assert problem.bound.proved
    elapsed = time.perf_counter() - start
    problem.sample(MILLION, seed=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return elapsed, peak / (1e6 if sys.platform == "darwin" else 1e3)


def report_likelihoods() -> None:
    rows = []
    for kind, count in (("norm", 10_000), *(("cauchy", n) for n in (100, 1000, 10_000))):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            elapsed, memory = pool.submit(long_likelihood, kind, count).result()
        rows.append(
            [kind, f"{count:,}", duration(elapsed), duration(elapsed / count), f"{memory:.0f} MB"]
        )
    print_table(["Likelihood", "Values", "Set-up", "For each value", "Peak memory"], rows)


def main() -> None:
    # First, as a new process inherits the peak memory of this one.
    report_likelihoods()
    warnings.simplefilter("ignore", RuntimeWarning)
    ours(Case("Warm-up", lambda x: 1 / (1 + x**4)))
    whole, after = [], []
    for case in TUNED_ON + UNSEEN:
        name = case.name + (" (unseen)" if case in UNSEEN else "")
        own = seconds(partial(ours, case), 2)
        problem = ours(case)
        two = seconds(partial(problem.sample, LARGE, 1, threads=2), 2)
        peer, peer_after = scipy_best(case, problem)
        whole.append((name, [peer, own], [peer / own]))
        after.append((name, [peer_after, two], [peer_after / two]))
    report(f"From the function to {MILLION:,} draws", ["SciPy", "Ours", "Gain"], whole)
    report(f"{LARGE:,} draws after set-up", ["SciPy", "Ours, two threads", "Gain"], after)


if __name__ == "__main__":
    main()
