"""SciPy's families at the parameters of its own tests: how many are proved, and if any is wrong."""

from collections import defaultdict
from typing import Any, Literal

import numpy as np
from scipy import stats
from scipy.stats._distr_params import distcont, distdiscrete

import sampler
from benchmarks.report import print_table

FAMILIES = {
    f"{name}{tuple(shapes)}": getattr(stats, name)(*shapes)
    for name, shapes in (*distcont, *distdiscrete)
    if isinstance(name, str)
}
DRAWS = 200_000
_CHANCES = np.linspace(0.05, 0.95, 10)
# Among so many tests of fit, a right sampler fails one at this level once in a few thousand runs.
_LEVEL = 1e-6


def fit(law: Any, draws: int) -> Literal["proved", "refused", "wrong"]:
    """Draws are counted between our quantiles, and SciPy's `cdf` says how many there should be."""
    try:
        problem = sampler.Problem(law, g="auto")
        x = problem.sample(draws, seed=1)
    except sampler.InputError:
        return "refused"
    cuts = np.unique(problem.quantile(_CHANCES))
    below = np.array([law.cdf(cut) for cut in cuts])
    shares, counts = (
        np.diff([0, *below, 1]),
        np.bincount(cuts.searchsorted(x), minlength=len(cuts) + 1),
    )
    possible = shares > 1e-12
    is_right = (
        np.allclose(problem.cdf(cuts), below, atol=1e-6)
        and not counts[~possible].any()
        and stats.chisquare(counts[possible], draws * shares[possible]).pvalue > _LEVEL
    )
    return "wrong" if not is_right else "proved" if problem.bound.proved else "refused"


def main() -> None:
    found = defaultdict(list)
    for name, law in FAMILIES.items():
        found[fit(law, DRAWS)].append(name.partition("(")[0])
    print(f"SciPy's families, {DRAWS:,} draws each\n")
    rows = [
        [outcome, f"{len(found[outcome])} of {len(FAMILIES)}", ", ".join(found[outcome]) * listed]
        for outcome, listed in (("proved", False), ("refused", True), ("wrong", True))
    ]
    print_table(["Outcome", "Cases", "Which"], rows)


if __name__ == "__main__":
    main()
