"""Bounds on an expression beyond the cores, or a curve along which it has none.

This is branch and bound on `sectors`. Symbolic intervals bound the expression on a sector by a
formula in t, and the asymptotic series of that formula bounds it from each threshold on. A
threshold is given by its index in `THRESHOLDS`.
"""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from sampler.algebra import canonical
from sampler.algebra.canonical import MINUS_INFINITY, UNIT, ZERO, Expr, X, nodes, subtract
from sampler.algebra.convert import derivative
from sampler.algebra.scales import THRESHOLDS
from sampler.arrays import Floats
from sampler.bound.plane import majorants
from sampler.bound.plane.forms import VARIABLES, holds, substituted
from sampler.bound.plane.majorants import LAST_INDEX, Majorants, SymbolicInterval
from sampler.bound.plane.sectors import LOG_T, Sector, Tiling
from sampler.lazy import lazy
from sampler.numerics.balls import Intractable, Number
from sampler.verdict import Pair

# The work allowed, in nodes of the expression bounded on one sector; a sector costs some itself.
_BUDGET, _SECTOR_COST = 14_000, 20
# The curves tried on each axis, where the expression may be highest.
_MOST_RIDGES = 4
# The integral of t^(-1 - 1/_SPARE) from 1 on is _SPARE, so that height bounds a volume.
_SPARE = 32
# Cores that end here still have floats fine enough for quadrature.
_EARLY_INDEX = int(np.searchsorted(THRESHOLDS, 1e10))


def _is_straight(part: Expr, variable: Expr) -> bool:
    """Whether it is a multiple of the variable plus something smooth that does not hold it."""
    return part.is_analytic and [t for t, _ in part.terms if holds(t, variable)] == [variable]


class OuterBounds:
    """Bounds on the values of an expression beyond the cores.

    Along curves it tends to `lower`, at `where`. At `divergence` it is shown to have no bound.
    """

    _JOIN: np.ufunc = np.maximum

    def __init__(self, expression: Expr, tiling: Tiling, share: float = 1.0) -> None:
        self.expression, self._asymptotics = expression, majorants.Asymptotics()
        self._first_index = int(np.searchsorted(THRESHOLDS, tiling.start))
        self._cost = sum(1 for _ in nodes(expression)) + _SECTOR_COST
        self._work, self._budget = 0, share * _BUDGET
        self._curves: set[tuple[int, float, int, Expr]] = set()
        self.lower, self.where = -math.inf, (0.0, 0.0)
        self.divergence: Pair | None = None
        self._sectors = [
            (sector, np.full(LAST_INDEX + 1, np.inf), False) for sector in tiling.sectors()
        ]

    @property
    def uppers(self) -> Floats:
        """For each threshold, a bound on all that lies beyond the cores that reach to it."""
        bounds = [np.full(LAST_INDEX + 1, -np.inf), *(bound for _, bound, _ in self._sectors)]
        return np.asarray(self._JOIN.reduce(bounds))

    def reach(self, level: float) -> int:
        """The first threshold from which the bound is at most this, or as low as it gets."""
        uppers = self.uppers
        first = int(np.argmax(uppers <= max(level, uppers[-1])))
        return min(max(first, self._first_index), LAST_INDEX)

    def refine(self, level: float, tolerance: float = 0.0, index: int = LAST_INDEX) -> None:
        """Cut sectors until, by this index, each is down to the level or `lower` + `tolerance`."""

        def is_high(bounds: Floats) -> bool:
            return bool(bounds[index] > max(level, self.lower + tolerance))

        waiting, self._sectors = deque(self._sectors), []
        while waiting and self._work < self._budget and self.divergence is None:
            sector, bounds, is_own = waiting.popleft()
            with suppress(Intractable):
                if not is_own:
                    bounds = np.minimum(bounds, self._bound(sector))
                if is_high(bounds):
                    self._look_for_witness(sector)
                if is_high(bounds) and not is_own and not self.expression.jumps:
                    bounds = np.minimum(bounds, self._closer_bound(sector))
            if is_high(bounds):
                waiting += [(part, bounds, False) for part in sector.split()]
            else:
                self._sectors.append((sector, bounds, True))
        self._sectors += waiting

    def suspects(self) -> Iterator[tuple[int, Number]]:
        """An axis and a place on it, for each straight ridge beside a sector that has no bound."""
        unbounded = {h.axis: h for h, bounds, _ in self._sectors if bounds[-1] == np.inf}
        for sector in unbounded.values():
            yield from ((1 - sector.axis, c.value) for c in self._ridges(sector) if c.is_number)

    def _over(self, sector: Sector, span: SymbolicInterval) -> Majorants:
        self._work += self._cost
        lead = sector.end.position(X)
        along, across = VARIABLES[sector.axis], VARIABLES[1 - sector.axis]
        return Majorants(self._asymptotics, {along: SymbolicInterval(lead, lead), across: span})

    def _ceiling(self, sector: Sector, most: Expr, *sources: Majorants) -> Floats:
        index = max(self._first_index, *(source.index for source in sources))
        return self._asymptotics.ceiling(most, index)

    def _bound(self, sector: Sector) -> Floats:
        over = self._over(sector, sector.span)
        return self._ceiling(sector, over(self.expression).hi, over)

    def _closer_bound(self, sector: Sector) -> Floats:
        """The value on an edge if the slope across has one sign, else a mean-value form."""
        span = sector.span
        over = self._over(sector, span)
        slope = over(self._slopes[1 - sector.axis])
        rises, falls = over.sign(slope.lo) == 1, over.sign(slope.hi) == -1
        if not (slope.is_finite and (rises or falls or sector.is_cone)):
            return np.full(LAST_INDEX + 1, np.inf)
        start = span[rises] if rises or falls else sector.middle
        along = self._over(sector, SymbolicInterval(start, start))
        terms = [(along(self.expression), UNIT)]
        if not (rises or falls):
            offsets = SymbolicInterval(*(subtract(edge, start) for edge in span))
            terms.append((over.times(slope, offsets), UNIT))
        return self._ceiling(sector, majorants.weighted_sum(terms).hi, along, over)

    @lazy
    def _slopes(self) -> list[Expr]:
        return [derivative(self.expression, variable) for variable in VARIABLES]

    def _look_for_witness(self, sector: Sector) -> None:
        for curve in (*sector.span, *self._ridges(sector)):
            key = sector.axis, sector.end.at, sector.end.side, curve
            if key in self._curves or self.divergence:
                continue
            self._curves.add(key)
            least = self._over(sector, SymbolicInterval(curve, curve))(self.expression).lo
            final = self._asymptotics.final(least)
            if final is not None and final > self.lower:
                self.lower, self.where = final, self._place(sector, curve)
                self.divergence = self.where if final == math.inf else None

    @lazy
    def _straight_parts(self) -> list[list[Expr]]:
        """For each axis, the slopes and the bases of squares that are straight along it."""
        every = list(nodes(self.expression))
        squares = [base for node in every for base, power in node.factors if power == 2]
        summits = [self.expression, *(arg for n in every if n.op == "log_sum" for arg in n.args)]
        found = []
        for variable in VARIABLES:
            slopes = [derivative(part, variable) for part in summits[:_MOST_RIDGES]]
            parts = dict.fromkeys([*slopes, *squares])
            found.append([part for part in parts if _is_straight(part, variable)][:_MOST_RIDGES])
        return found

    def _ridges(self, sector: Sector) -> Iterator[Expr]:
        """Curves inside the tile along which the slope across, or a square, is 0."""
        other, lead = VARIABLES[1 - sector.axis], sector.end.position(X)
        for part in self._straight_parts[1 - sector.axis]:
            values = {other: ZERO, VARIABLES[sector.axis]: lead}
            curve = canonical.scale(substituted(part, values), -1 / dict(part.terms)[other])
            if all(
                end is None
                or self._asymptotics.sign(subtract(curve, canonical.number(end)))[0] == s
                for end, s in zip(sector.across, (1, -1), strict=True)
            ):
                yield curve

    def _place(self, sector: Sector, curve: Expr) -> Pair:
        place = sector.end.at, self._asymptotics.final(curve) or 0.0
        return place[sector.axis], place[1 - sector.axis]


class OuterVolume(OuterBounds):
    """Bounds on ln of the volume under exp(expression) beyond the cores."""

    _JOIN = np.logaddexp

    def shrink(self, level: float) -> int | None:
        """An early threshold beyond which ln of the volume is at most this, if one is found."""
        each = level - math.log(_BUDGET / _SECTOR_COST)
        self.refine(each)
        # Small cores are quicker to cover with boxes, and keep to where floats are fine enough.
        self._budget = self._work + _BUDGET // 4
        self.refine(each, index=_EARLY_INDEX)
        return self.reach(level) if self.uppers[-1] <= level else None

    def _ceiling(self, sector: Sector, most: Expr, *sources: Majorants) -> Floats:
        weighed = canonical.combine(
            ((most, UNIT), (sector.log_area, UNIT), (LOG_T, 1 + UNIT / _SPARE))
        )
        return super()._ceiling(sector, weighed, *sources) + math.log(_SPARE)

    def _look_for_witness(self, sector: Sector) -> None:
        least = canonical.add(self._over(sector, sector.span)(self.expression).lo, sector.log_area)
        if least is not MINUS_INFINITY and self._asymptotics.limit(least).area_is_finite() is False:
            self.divergence = self._place(sector, sector.middle)
