"""A run's trials as the bytes that `trials.js` reads."""

import numpy as np

from rejection_lab.model.cache import shared
from rejection_lab.model.pair import Pair, solve
from sampler.sampling import draw_trials


@shared
def packed_trials(pair: Pair, count: int, seed: int) -> bytes:
    """x and the threshold decide counts, so they are float64; u and ln g only place the dots."""
    problem = solve(pair)
    trials = draw_trials(problem.target, problem.proposal, count, seed)
    columns = (
        (trials.x, "<f8"),
        (trials.threshold, "<f8"),
        (trials.u, "<f4"),
        (trials.log_g, "<f4"),
    )
    with np.errstate(over="ignore"):
        return b"".join(np.asarray(column, dtype=kind).data for column, kind in columns)
