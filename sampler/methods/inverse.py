"""Inverse transform sampling from a table of the CDF, for an f whose CDF has no formula."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Floats
from sampler.methods.importance import normalised_weights
from sampler.proposal import Proposal


@dataclass(frozen=True)
class CdfTable:
    """Points of the CDF, joined by straight lines."""

    x: Floats
    cdf: Floats
    discrete: bool

    @property
    def evaluations(self) -> int:
        """The values of f behind the table. A discrete one starts with a point that needs none."""
        return len(self.x) - self.discrete

    def invert(self, u: Floats) -> Floats:
        """The x at which the CDF reaches each u: a draw from f if u is uniform."""
        x = np.interp(u, self.cdf, self.x)
        return np.ceil(x) if self.discrete else x

    def error(self, true_cdf: Callable[[Floats], Floats]) -> float:
        """How far the draws' CDF is from the true one: at the points, between and beyond them."""
        between = self.x[:-1] + np.diff(self.x) / 2
        x = np.r_[self.x, np.floor(between) if self.discrete else between]
        inside = np.abs(np.interp(x, self.x, self.cdf) - true_cdf(x)).max()
        first, last = true_cdf(self.x[[0, -1]])
        return float(np.max([inside, first, 1 - last]))


def covered_share(guide: Proposal, support: tuple[float, float]) -> Floats:
    """The guide's CDF at the two ends of a support."""
    return guide.cdf([support[0] - guide.discrete, support[1]])


def points_at(guide: Proposal, chances: Floats, support: tuple[float, float]) -> Floats:
    """The guide's quantiles, kept off the ends of a continuous support, which may be poles."""
    lo, hi = support if guide.discrete else np.nextafter(support, support[::-1])
    return np.clip(guide.quantile(chances), lo, hi)


def tabulate_cdf(
    log_f: Callable[[Floats], Floats], support: tuple[float, float], guide: Proposal, points: int
) -> CdfTable:
    """The CDF from at most `points` values of f; all NaN if f is 0 at each of them.

    The points are evenly spaced quantiles of `guide`, which reach along an infinite support and
    crowd towards a pole. With a uniform guide this is the usual even grid.
    """
    first, last = covered_share(guide, support)
    chances = first + (last - first) * (np.arange(points) + 0.5) / points
    x, repeats = np.unique(points_at(guide, chances, support), return_counts=True)
    with np.errstate(all="ignore"):
        widths = np.diff(guide.cdf(x), prepend=first) if guide.discrete else repeats
        mass = normalised_weights(log_f(x) - guide.log_pdf(x) + np.log(widths))
    if guide.discrete:
        return CdfTable(np.r_[x[0] - 1, x], np.r_[0, np.cumsum(mass)], discrete=True)
    return CdfTable(x, np.cumsum(mass) - mass / 2, discrete=False)
