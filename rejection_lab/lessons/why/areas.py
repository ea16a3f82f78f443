"""The areas in the proof of rejection sampling, and the trials that fall in them."""

import math
from dataclasses import dataclass

import numpy as np

from sampler import Problem, Run
from sampler.arrays import Floats


@dataclass(frozen=True)
class Strip:
    """Areas of a vertical strip and of the whole picture, under f and under the envelope.

    `observed` is the share of a run's accepted draws that lie in the strip.
    """

    under_f: float
    under_envelope: float
    all_under_f: float
    all_under_envelope: float
    observed: float

    @property
    def proposed(self) -> float:
        return self.under_envelope / self.all_under_envelope

    @property
    def accepted_if_proposed(self) -> float:
        return self.under_f / self.under_envelope if self.under_envelope else 0.0

    @property
    def among_accepted(self) -> float:
        return self.under_f / self.all_under_f


def strips(problem: Problem, run: Run, lo: Floats, hi: Floats, log_unit: float = 0) -> list[Strip]:
    """The strips from each `lo` to its `hi`, for a run with a valid M, in a unit of area."""
    law, proposal, draws = problem.target.law, problem.proposal, np.sort(run.samples)
    assert law is not None
    Z, M = math.exp(law.log_Z - log_unit), math.exp(run.log_M - log_unit)
    of_f, of_g = law.cdf(hi) - law.cdf(lo), proposal.cdf(hi) - proposal.cdf(lo)
    seen = (np.searchsorted(draws, hi) - np.searchsorted(draws, lo)) / max(draws.size, 1)
    return [Strip(Z * f, M * g, Z, M, share) for f, g, share in zip(of_f, of_g, seen, strict=True)]


def piled_heights(draws: Floats, edges: Floats) -> Floats:
    """Where each draw comes to rest if they are dropped, in order, into a density histogram."""
    bins = np.searchsorted(edges, draws, side="right")
    order = np.argsort(bins, kind="stable")
    below = np.empty(draws.size)
    below[order] = np.arange(draws.size) - np.searchsorted(bins[order], bins[order])
    return (below + 0.5) / (draws.size * float(edges[1] - edges[0]))
