"""`Problem.sample` beside a textbook NumPy script and SciPy's automatic samplers."""

import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean
from types import SimpleNamespace
from typing import Any

import numpy as np
from scipy.stats import sampling

import sampler
from benchmarks.report import duration, print_table

LARGE, SMALL = 10_000_000, 1_000
INF = math.inf


@dataclass(frozen=True)
class Case:
    """The peers get f and g as NumPy code, the best M and the rate, and a point near the mode."""

    name: str
    formula: str
    support: tuple[float, float]
    g: str
    f: Callable[[Any], Any]
    envelope_shape: Callable[[Any], Any]
    centre: float


def _bell(x: Any) -> Any:
    return np.exp(-0.5 * x * x)


# fmt: off
TUNED_ON = (
    Case("Beta(2,2)", "6x(1-x)", (0, 1), "uniform(0,1)",
         lambda x: 6 * x * (1 - x), lambda x: 1.0, 0.5),
    Case("Normal", "exp(-x^2/2)", (-INF, INF), "laplace(0,1)",
         _bell, lambda x: np.exp(-np.abs(x)), 0),
    Case("Gamma(3)", "x^2*exp(-x)", (0, INF), "exponential(1/3)",
         lambda x: x * x * np.exp(-x), lambda x: np.exp(-x / 3), 2),
    Case("Ripples", "exp(-x^2/2)*(sin(6x)^2+3cos(x)^2*sin(4x)^2+1)", (-INF, INF), "normal(0,1)",
         lambda x: _bell(x) * (np.sin(6 * x)**2 + 3 * (np.cos(x) * np.sin(4 * x))**2 + 1),
         _bell, 0.3),
    Case("Normal beyond 5", "exp(-x^2/2)", (5, INF), "shifted_exponential(5,5)",
         _bell, lambda x: np.exp(-5 * x), 5.1),
)
UNSEEN = (
    Case("Semicircle", "sqrt(4-x^2)", (-2, 2), "uniform(-2,2)",
         lambda x: np.sqrt(4 - x * x), lambda x: 1.0, 0),
    Case("Von Mises", "exp(3cos(x))", (-math.pi, math.pi), "cauchy(0,0.7)",
         lambda x: np.exp(3 * np.cos(x)), lambda x: 1 / (0.49 + x * x), 0),
    Case("Student's t(5)", "(1+x^2/5)^(-3)", (-INF, INF), "cauchy(0,1)",
         lambda x: (1 + x * x / 5) ** -3, lambda x: 1 / (1 + x * x), 0),
    Case("Double well", "exp(x^2-x^4/4+x/3)", (-INF, INF), "normal(0,2)",
         lambda x: np.exp(x * x * (1 - x * x / 4) + x / 3), lambda x: np.exp(-x * x / 8), 1.5),
    Case("Inverse Gaussian", "x^(-1.5)*exp(-(x-1)^2/x)", (0, INF), "exponential(0.8)",
         lambda x: np.exp(-(x - 1) ** 2 / x) / (x * np.sqrt(x)), lambda x: np.exp(-0.8 * x), 0.5),
)
# fmt: on


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def textbook(case: Case, problem: sampler.Problem) -> Callable[[int], object]:
    """The whole-array script: draw about enough trials at once, and mask."""
    g, log_M, log_Z = problem.proposal, problem.bound.log_M, problem.log_Z
    assert log_M is not None and log_Z is not None
    rate = math.exp(log_Z - log_M)
    height = math.exp(log_M + g.log_pdf(case.centre)) / case.envelope_shape(case.centre)
    family, values = g.family, g.values  # type: ignore[attr-defined]

    def script(count: int) -> object:
        rng, trials = np.random.default_rng(1), int(count / rate)
        x = family.draw(rng, trials, *values)
        return x[rng.random(trials) * (height * case.envelope_shape(x)) <= case.f(x)]

    return script


def scipy_best(case: Case, problem: sampler.Problem) -> tuple[str, float, float]:
    """The name, set-up and drawing time of the faster SciPy sampler among those that take f."""

    def pdf(x: float) -> float:
        value = float(case.f(np.float64(x)))
        return 0.0 if math.isnan(value) else value

    def slope(x: float) -> float:
        step = 1e-6
        lo, hi = max(x - step, case.support[0]), min(x + step, case.support[1])
        return (pdf(hi) - pdf(lo)) / (hi - lo)

    density = SimpleNamespace(pdf=pdf, dpdf=slope)
    peers: dict[str, Any] = {
        "TDR": sampling.TransformedDensityRejection,
        "PINV": sampling.NumericalInversePolynomial,
    }
    # Inversion can fail to find where to cut an infinite range, so it is told.
    assert problem.target.law is not None
    cut = np.where(
        np.isinf(case.support), problem.target.law.quantile([1e-12, 1 - 1e-12]), case.support
    )
    domains = {"TDR": case.support, "PINV": tuple(cut)}
    results = []
    for name, peer in peers.items():
        rng, start = np.random.default_rng(1), time.perf_counter()
        try:
            made = peer(density, center=case.centre, domain=domains[name], random_state=rng)
        except sampling.UNURANError:
            continue
        set_up = time.perf_counter() - start
        results.append((name, set_up, seconds(partial(made.rvs, LARGE), 2)))
    return min(results, key=lambda result: result[2])


def ours(case: Case, g: str) -> tuple[sampler.Problem, float, float, float]:
    """The problem, its set-up from the typed text, and the drawing time on one and two threads."""
    start = time.perf_counter()
    problem = sampler.Problem(case.formula, case.support, g)
    problem.sample_seconds(LARGE)
    set_up = time.perf_counter() - start
    one, two = (seconds(partial(problem.sample, LARGE, 1, threads=n), 3) for n in (1, 2))
    return problem, set_up, one, two


def report(title: str, head: list[str], rows: list[tuple[str, list[float], list[float]]]) -> None:
    """Each row is a name, some times and some ratios."""
    table = [
        [name, *map(duration, times), *(f"{ratio:.1f}x" for ratio in ratios)]
        for name, times, ratios in rows
    ]
    columns = zip(*(ratios for _, _, ratios in rows), strict=True)
    means = [f"{geometric_mean(column):.1f}x" for column in columns]
    print(f"{title}\n")
    print_table(["Target", *head], [*table, ["Geometric mean", *[""] * len(rows[0][1]), *means]])


def main() -> None:
    warnings.simplefilter("ignore", RuntimeWarning)
    given, auto, small = [], [], []
    for case in TUNED_ON + UNSEEN:
        name = case.name + (" (unseen)" if case in UNSEEN else "")
        problem, set_up, one, two = ours(case, case.g)
        script = textbook(case, problem)
        peer = seconds(partial(script, LARGE), 2)
        given.append((name, [peer, set_up, one, two], [peer / one, peer / two]))
        peer, few = (
            seconds(work, 200)
            for work in (partial(script, SMALL), partial(problem.sample, SMALL, 1))
        )
        small.append((name, [peer, few], [few / peer]))
        _, set_up, one, two = ours(case, "auto")
        peer_name, peer_set_up, peer = scipy_best(case, problem)
        times = [peer_set_up, peer, set_up, one, two]
        auto.append((f"{name}: {peer_name}", times, [peer / one, peer / two]))
    shared = ["Our set-up", "One thread", "Two threads", "Gain on one", "Gain on two"]
    report(f"{LARGE:,} draws, given g", ["Textbook script", *shared], given)
    report(f"{LARGE:,} draws, auto", ["SciPy set-up", "SciPy", *shared], auto)
    report(f"{SMALL:,} draws, given g", ["Textbook script", "Ours", "Ours / script"], small)
    report_scaling()


def report_scaling() -> None:
    """Nanoseconds a draw as the count grows, beside the random generator alone."""
    problem, rows = sampler.Problem("exp(-x^2/2)", g="auto"), []
    for count in (10**6, 10**7, 10**8):
        floor = partial(np.random.Generator(np.random.SFC64(1)).random, count)
        works: list[Any] = [floor, *(partial(problem.sample, count, 1, threads=n) for n in (1, 2))]
        rows.append([f"{count:,}", *(f"{seconds(w, 2) / count * 1e9:.1f} ns" for w in works)])
    print_table(["Normal draws", "Generator alone", "One thread", "Two threads"], rows)


if __name__ == "__main__":
    main()
