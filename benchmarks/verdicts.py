"""The verdict on M: how often it is right and how long it takes, beside the usual ways."""

import math
import statistics
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar

from benchmarks.report import duration, print_table
from sampler import Formula, Target, parse
from sampler.arrays import Floats
from sampler.bound.line.verdicts import find_bound, find_flaw
from sampler.proposal import Distribution, read_proposal
from sampler.verdict import Bound
from tests.case_files import rows

Method = Callable[[Formula, Target, Distribution], Bound]
TOLERANCE = 1e-6

_DATA = ", ".join(f"{value:.3f}" for value in np.random.default_rng(1).normal(3, 1, 1000))
LARGE = {
    "sin(1e9x) under an arch": ("x(1-x)(2+sin(1e9x))", ("0", "1"), "uniform(0,1)"),
    "1+sin(1/x)": ("1+sin(1/x)", ("0", "1"), "uniform(0,1)"),
    "300 bumps": ("+".join(f"exp(-(x-{i})^2)" for i in range(300)), None, "normal(150,100)"),
    "300 poles": ("+".join(f"abs(x-{i})^-0.5" for i in range(300)), ("0", "300"), "uniform(0,300)"),
    "Normal likelihood, 1,000 values": (f"prod(dnorm(c({_DATA}), x))", None, "normal(3,0.1)"),
    "Cauchy likelihood, 1,000 values": (f"prod(dcauchy(c({_DATA}), x))", None, "cauchy(3,0.1)"),
    "Kernel estimate, 1,000 values": (f"sum(dnorm(x, c({_DATA}), 0.3))", None, "normal(3,2)"),
}


def proof(_: Formula, target: Target, proposal: Distribution) -> Bound:
    return find_flaw(target.density) or find_bound(target.density, proposal)


def _on_grid(f: Formula, target: Target, g: Distribution) -> tuple[Floats, Floats]:
    """ln f/g on 1,000 points that span the part of the support where g has its mass."""
    lo, hi = np.clip(g.quantile([1e-6, 1 - 1e-6]), *target.support).tolist()
    x = np.linspace(lo, hi, 1000)
    x = np.round(x) if g.discrete else x
    return x, _log_ratio(f, g, x)


def _log_ratio(f: Formula, g: Distribution, x: Floats) -> Floats:
    return np.fmax(np.log(f(x)) - g.log_pdf(x), -np.inf)


def _estimate(log_M: float) -> Bound:
    return Bound("ok", log_M) if math.isfinite(log_M) else Bound("unknown")


def grid(f: Formula, target: Target, g: Distribution) -> Bound:
    return _estimate(_on_grid(f, target, g)[1].max())


def grid_then_optimiser(f: Formula, target: Target, g: Distribution) -> Bound:
    x, ratios = _on_grid(f, target, g)
    best = int(ratios.argmax())
    if g.discrete:
        return _estimate(ratios[best])
    around = x[max(best - 1, 0)], x[min(best + 1, len(x) - 1)]
    found = minimize_scalar(lambda at: -float(_log_ratio(f, g, np.array(at))), bounds=around)
    return _estimate(max(ratios[best], -found.fun))


def _timed(method: Method, f: str, support: Any, g: str) -> tuple[Bound, float]:
    formula, proposal = parse(f), read_proposal(g)
    target = Target(formula, support, discrete=proposal.discrete)
    start = time.process_time()
    with np.errstate(all="ignore"):
        bound = method(formula, target, proposal)
    return bound, time.process_time() - start


def _outcome(row: dict[str, Any], bound: Bound) -> str:
    if bound.verdict != row["expect"]:
        return "unknown" if bound.verdict == "unknown" else "wrong"
    return (
        "right" if bound.log_M is None or abs(bound.log_M - row["log_M"]) < TOLERANCE else "wrong"
    )


def _score(name: str, method: Method, problems: list[dict[str, Any]]) -> list[object]:
    results = [_timed(method, row["f"], row["support"], row["g"]) for row in problems]
    counts = Counter(
        _outcome(row, bound) for row, (bound, _) in zip(problems, results, strict=True)
    )
    proved, seconds = sum(bound.proved for bound, _ in results), [spent for _, spent in results]
    times = duration(statistics.median(seconds)), duration(max(seconds))
    return [name, counts["right"], counts["wrong"], counts["unknown"], proved, *times]


def main() -> None:
    problems = [row for row in rows("problems") + rows("more_problems") if row["kind"] != "2d"]
    methods: dict[str, Method] = {
        "Rejection Lab": proof,
        "1,000-point grid": grid,
        "Grid, then `minimize_scalar`": grid_then_optimiser,
    }
    workable = sum(row["expect"] == "ok" for row in problems)
    counts = ["Right", "Wrong", "Unknown", f"Proved, of {workable}"]
    print_table(
        [f"{len(problems)} problems", *counts, "Median", "Worst"],
        (_score(name, method, problems) for name, method in methods.items()),
    )
    timed = {name: _timed(proof, *problem) for name, problem in LARGE.items()}
    print_table(
        ["Large input", "Verdict", "Time"],
        ([name, bound.verdict, duration(spent)] for name, (bound, spent) in timed.items()),
    )


if __name__ == "__main__":
    main()
