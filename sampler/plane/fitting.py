"""A pair of proposals with round parameters, fitted to the mass of an f(x, y)."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from sampler.arrays import Floats
from sampler.expr.tree import Node, as_node
from sampler.integrate.plane.enclosure import PointMasses
from sampler.proposal import Distribution, Proposals, WrittenProposal, allowed
from sampler.proposals.suggest import flat_proposal
from sampler.support import Support

# A box is the textbook's picture, so bounded sides keep it unless it accepts less than this.
POOR_RATE = 0.01
# A finite end this far out is treated as infinite, and gets no Cauchy of its own.
FARTHEST_END = 1e100
# Scales to try, in units of half the distance between the quartiles.
_WIDTHS = (0.7, 1.0, 1.3, 1.55, 1.8, 2.1, 2.4, 2.8, 3.4, 4.5, 7.0)
_HEAVY = ("uniform", "cauchy")
# Each point is tried under every pair of proposals, so they are thinned to this many.
_MOST_POINTS = 1500
# The points are also blown up by these factors about their middle, to probe the tails.
_ZOOMS = np.array([1, 3, 30, 1e4])


def fitted_pairs(
    log_density: Callable[[Floats, Floats], Floats],
    mass: PointMasses,
    sides: Sequence[Support],
    given: Sequence[WrittenProposal | None],
) -> Iterator[Proposals]:
    """The pair that seems best at these points, then the best with the heaviest tails."""
    quartiles = np.array([mass.quantiles(axis, [0.25, 0.5, 0.75]) for axis in (0, 1)])
    middle, some = quartiles[:, 1:2], mass.points[:, :: -(-len(mass.masses) // _MOST_POINTS)]
    points = np.hstack([middle + zoom * (some - middle) for zoom in _ZOOMS])
    heights = log_density(*points)
    points, heights = points[:, np.isfinite(heights)], heights[np.isfinite(heights)]
    options: list[list[WrittenProposal]] = [
        [g] if g else list(_options(side, *values))
        for g, side, values in zip(given, sides, quartiles.tolist(), strict=True)
    ]
    across, up = (
        np.array([g.log_pdf(values) for g in axis])
        for axis, values in zip(options, points, strict=True)
    )
    with np.errstate(invalid="ignore"):
        log_Ms = np.array([(heights - row - up).max(axis=1, initial=-np.inf) for row in across])
    names = np.meshgrid(*([_family_name(g) for g in axis] for axis in options), indexing="ij")
    is_box = np.all([(name == "uniform") | (name[0, 0] != "uniform") for name in names], axis=0)
    is_heavy = np.all(
        [np.isin(name, _HEAVY) | bool(g) for name, g in zip(names, given, strict=True)], axis=0
    )
    if log_Ms[is_box].min() < -math.log(POOR_RATE):
        log_Ms[~is_box] = np.inf
    for costs in (log_Ms, np.where(is_heavy, log_Ms, np.inf)):
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        yield options[0][row], options[1][column]


def _family_name(g: WrittenProposal) -> str:
    return g.family.name if isinstance(g, Distribution) else ""


def _options(side: Support, lower: float, median: float, upper: float) -> Iterator[Distribution]:
    yield flat_proposal(side, FARTHEST_END)
    spread, start = (upper - lower) / 2, side.floats[0]
    if not spread > 0:
        return
    centre = as_node(round(Fraction(median), -math.floor(math.log10(spread / 2))))
    for width in _WIDTHS:
        scale = _short(width * spread)
        yield from allowed(*((name, (centre, scale)) for name in ("normal", "laplace", "cauchy")))
        if median > start > -math.inf:
            rate = _short(1 / (width * (median - start)))
            shifted = "shifted_exponential", (rate, side.ends[0])
            yield from allowed(shifted if start else ("exponential", (rate,)))


def _short(value: float) -> Node:
    return as_node(Fraction(f"{value:.2g}"))
