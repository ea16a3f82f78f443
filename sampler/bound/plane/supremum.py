"""The supremum of a surface over a whole rectangle: boxes in the cores, and series beyond them.

`sectors` defines the cores, and `outer_bounds` the thresholds that say how far they reach.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from flint import fmpq

from sampler.algebra.scales import THRESHOLDS
from sampler.arrays import Floats
from sampler.bound.plane.boxes import Ends, region_of
from sampler.bound.plane.outer_bounds import OuterBounds, OuterVolume
from sampler.bound.plane.search import BoxSearch
from sampler.bound.plane.sectors import Tiling
from sampler.bound.plane.surface import Surface
from sampler.bound.stopping import StoppingRule
from sampler.numerics.balls import Number, exact, nearest
from sampler.numerics.cells import cut, take
from sampler.numerics.intervals import LARGEST, Interval
from sampler.verdict import Pair

# The cores reach at least to t = 2^8, so that one search serves most formulas.
_LEAST_INDEX = 6
# The support is cut again at each singular point found, with this share of the work for sectors.
_SHARES = (1.0, 0.4, 0.2)
# Where the sectors have no bound, this share of the budget goes on finding out why.
_DIAGNOSIS_SHARE = 0.2
# How far above the largest value the bound on a tail may stay.
_TAIL_TOLERANCE = 5e-8
# A singular point is taken for a fraction with at most this denominator, if one is this near.
_PLAIN_DENOMINATOR, _NEAR = 10**5, 1e-11


class Supremum:
    """The surface reaches or tends to `lower` at `where`, and is nowhere above `upper`.

    `divergence` is where it is shown to have no bound, and `stuck` a point at which none was found.
    With a rule that is a survey, the surface is ln f and may have poles: `upper` is then finite if
    the volume is, and `divergence` is where the volume is shown to be infinite.
    """

    def __init__(self, surface: Surface, ends: Sequence[Ends], rule: StoppingRule) -> None:
        self._surface, self._rule, self._ends = surface, rule, ends
        self.lower, self.upper, self.work = -math.inf, math.inf, 0.0
        self.where: Pair = (0.0, 0.0)
        self.stuck: Floats | None = None
        singular = [self._singular_ends(axis) for axis in (0, 1)]
        kind = OuterVolume if rule.survey else OuterBounds
        for share in _SHARES:
            self.tiling = Tiling(ends, singular)
            self._outer = kind(surface.expression, self.tiling, share)
            earlier = self.stuck
            self._bound()
            if self.stuck is None:
                suspects = list(self._outer.suspects())
                self.stuck = earlier if self.upper == math.inf else None
            else:
                suspects = list(enumerate(map(_exact_point, self.stuck.tolist(), ends)))
            new = [(axis, at) for axis, at in suspects if at not in singular[axis]]
            if not new or self._is_over:
                break
            for axis, at in new:
                singular[axis].append(at)

    @property
    def divergence(self) -> Pair | None:
        return self._outer.divergence

    @property
    def _is_over(self) -> bool:
        return (
            bool(self.divergence) or self.lower > self._rule.enough or self.work > self._rule.budget
        )

    def _singular_ends(self, axis: int) -> list[Number]:
        """The finite ends beside which boxes have no bound."""
        region = region_of(self._ends)
        near = region.within(-THRESHOLDS[_LEAST_INDEX], THRESHOLDS[_LEAST_INDEX])
        edges = (region if near.is_empty else near).edges(1 - axis)
        # A corner is left out, as it may owe its trouble to the other edge.
        along = take(cut(Interval(edges[:-1], edges[1:]), 8), slice(1, -1))
        found = []
        for end, at in zip(self._ends[axis], (region.lo[axis], region.hi[axis]), strict=True):
            if end is None:
                continue
            sliver = np.clip(
                at + region.grain(at) * np.array([-1, 1]), region.lo[axis], region.hi[axis]
            )
            corners = (
                np.array([np.full_like(a, b), a])[:: 1 - 2 * axis]
                for a, b in zip(along, sliver, strict=True)
            )
            if self._surface.is_unbounded(Interval(*corners)):
                found.append(end)
        return found

    def _bound(self) -> None:
        outer, rule = self._outer, self._rule
        self.upper, self.stuck, self._index, self._inside = math.inf, None, -1, math.inf
        if rule.survey:
            # Beside a pole, the top of f depends on where the cores end.
            self.lower = -math.inf
        tolerance = 0.0 if math.isfinite(rule.enough) else _TAIL_TOLERANCE
        # First any bound at all, as a divergence saves the search.
        outer.refine(LARGEST)
        if outer.divergence and math.isinf(rule.enough):
            return
        self._search(outer.reach(LARGEST))
        if outer.uppers[-1] == math.inf:
            return
        # The largest value may lie further out, short of where the tails level off.
        self._search(outer.reach(max(self._level, outer.uppers[-1] + 1)))
        if not rule.survey and self.stuck is None and not self._is_over:
            outer.refine(self._level + tolerance, tolerance)
            if outer.lower > self.lower + tolerance:
                self.lower, self.where = outer.lower, outer.where
            self._search(outer.reach(max(self._level, outer.uppers[-1]) + tolerance))
        self.upper = max(self._inside, float(outer.uppers[self._index]))

    @property
    def _level(self) -> float:
        return max(self.lower, self._rule.floor)

    def _search(self, index: int) -> None:
        """Search the cores that reach to a threshold, unless larger ones have been searched."""
        index = max(index, _LEAST_INDEX)
        if index <= self._index or self.stuck is not None or (self._index >= 0 and self._is_over):
            return
        self._index, self._inside, rule = index, -math.inf, self._rule
        if self._outer.uppers[-1] == math.inf and not rule.survey:
            budget = min(self.work + rule.budget * _DIAGNOSIS_SHARE, rule.budget)
            rule = replace(rule, budget=int(budget))
        for core in self.tiling.cores(float(THRESHOLDS[index])):
            found = BoxSearch(self._surface, core, replace(rule, floor=self._level), self.work)
            self.work, self._inside = found.work, max(self._inside, found.upper)
            if found.lower > self.lower:
                self.lower, self.where = found.lower, (float(found.where[0]), float(found.where[1]))
            if found.stuck is not None:
                self.stuck = found.stuck


def _exact_point(value: float, ends: Ends) -> Number:
    """The end or plain fraction that a float stands for. A wrong guess only leaves it stuck."""
    plain = Fraction(value).limit_denominator(_PLAIN_DENOMINATOR)
    guesses = [*(end for end in ends if end is not None), fmpq(plain.numerator, plain.denominator)]
    near = (guess for guess in guesses if abs(nearest(guess) - value) < _NEAR * (1 + abs(value)))
    return next(near, exact(value))
