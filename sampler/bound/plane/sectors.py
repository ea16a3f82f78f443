"""The parts of the support that boxes cannot reach: towards infinity, a pole or a 0/0.

Such a place is an open end of an axis, and t measures nearness to it: |x| at infinity, and else
one over the distance. The support is cut into tiles, which have open ends only on their edges. A
tile is its core, the box in which every t is at most some T, and its curvilinear sectors. Each lies
between two curves that run to an open end, such as x = t and √t <= y <= t/4 for all t above T.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from flint import fmpq

from sampler.algebra import canonical
from sampler.algebra.canonical import INFINITY, NIL, UNIT, Expr, X
from sampler.algebra.scales import THRESHOLDS
from sampler.bound.plane.boxes import Ends, Region, region_of
from sampler.bound.plane.majorants import LAST_INDEX, SymbolicInterval
from sampler.numerics.balls import Intractable, Number, exact, nearest

# A sector that spans two orders of growth sheds this factor at each edge, as a sector of its own.
_RIM = 4
LOG_T = canonical.apply("log", X)


class AxisEnd(NamedTuple):
    """An end of an axis, reached upwards (`side` 1) or downwards (-1); None is infinite."""

    point: Number | None
    side: int

    @property
    def at(self) -> float:
        return self.side * math.inf if self.point is None else nearest(self.point)

    def position(self, t: Expr) -> Expr:
        if self.point is None:
            return canonical.scale(t, fmpq(self.side))
        return canonical.combine(((canonical.power(t, -1), fmpq(-self.side)),), self.point)

    def nearness(self, x: Number) -> Number:
        return self.side * x if self.point is None else self.side / (self.point - x)


class Edge(NamedTuple):
    """`size` × t^`power`, times ln t if `logarithmic`."""

    size: Number
    power: fmpq = NIL
    logarithmic: bool = False

    @property
    def expression(self) -> Expr:
        factors = ((X, self.power), (LOG_T, fmpq(int(self.logarithmic))))
        return canonical.scale(canonical.product(factors), self.size)


class Sector(NamedTuple):
    """The coordinate `axis` nears `end`, while the other stays within `across`.

    That other lies between two edges; or its nearness to `arm` does, and None is the end itself.
    """

    axis: int
    end: AxisEnd
    arm: AxisEnd | None
    lo: Edge
    hi: Edge | None
    across: Ends

    @property
    def span(self) -> SymbolicInterval:
        """The range of the other coordinate."""
        edges = self.lo.expression, self.hi.expression if self.hi else INFINITY
        if self.arm is None:
            return SymbolicInterval(*edges)
        return SymbolicInterval(*map(self.arm.position, edges[:: self.arm.side]))

    @property
    def is_cone(self) -> bool:
        """Whether its edges differ only by a constant factor."""
        return self.hi is not None and self.lo[1:] == self.hi[1:]

    @property
    def middle(self) -> Expr:
        return canonical.scale(canonical.add(*self.span), UNIT / 2)

    @property
    def log_area(self) -> Expr:
        """ln of at least the area for each unit of t, and in the limit of at most twice that."""
        if self.arm is None or self.is_cone:
            width = canonical.subtract(self.span.hi, self.span.lo)
        elif self.arm.point is None and self.hi:
            width = self.hi.expression
        else:
            width = canonical.power(self.lo.expression, -1)
        # At a finite end, the coordinate moves by dt/t².
        pace = NIL if self.end.point is None else -2 * UNIT
        return canonical.combine(((canonical.apply("log", width), UNIT), (LOG_T, pace)))

    def split(self) -> list["Sector"]:
        lo, hi = self.lo, self.hi
        cuts = [lo._replace(size=lo.size * _RIM)]
        if hi is None:
            cuts.append(Edge(UNIT, 2 * lo.power or UNIT))
        elif self.is_cone:
            cuts = [lo._replace(size=(lo.size + hi.size) / 2)]
        else:
            if not (lo.power or lo.logarithmic) and 0 < hi.power < 1:
                cuts.append(Edge(UNIT, NIL, True))
            elif hi.power != lo.power:
                cuts.append(Edge(UNIT, (lo.power + hi.power) / 2))
            cuts.append(hi._replace(size=hi.size / _RIM))
        # Neighbours share an edge, so the parts cover the whole in whatever order the edges lie.
        pairs = zip([lo, *cuts], [*cuts, hi], strict=True)
        return [self._replace(lo=a, hi=b) for a, b in pairs]


class Stretch(NamedTuple):
    """One side of a tile, and those of its ends that are open."""

    ends: Ends
    open_ends: tuple[AxisEnd, ...]

    def core(self, reach: float) -> Ends:
        ends = list(self.ends)
        for end in self.open_ends:
            ends[end.side > 0] = end.position(canonical.number(exact(reach))).value
        return ends[0], ends[1]

    def parts(self) -> Iterator[tuple[AxisEnd | None, Edge, Edge | None]]:
        """A middle, and an arm from it to each end: as far as t to an open one."""
        ends = _axis_ends(self.ends)
        finite = [end.at for end in ends if end.point is not None]
        step = finite[1] / 4 - finite[0] / 4 if len(finite) == 2 else max([1, *map(abs, finite)])
        middle = [
            end.side * exact(max([1, *(end.side * at + 2 * step for at in finite)]))
            if end.point is None
            else end.point - end.side * exact(step)
            for end in ends
        ]
        yield None, Edge(middle[0]), Edge(middle[1])
        for end, start in zip(ends, middle, strict=True):
            is_open = any(end.side == other.side for other in self.open_ends)
            yield end, Edge(end.nearness(start)), Edge(UNIT, UNIT) if is_open else None


class Tiling:
    """A rectangle, cut across each axis at the places that are `singular` on it."""

    def __init__(self, ends: Sequence[Ends], singular: Sequence[Sequence[Number]]) -> None:
        self._tiles = list(product(*map(_stretches, ends, singular)))
        self._unit = region_of(ends).unit
        parts = (part for tile in self._tiles for side in tile for part in side.parts())
        starts = (lo.size for arm, lo, hi in parts if arm and hi)
        # From this t on, every sector lies inside its tile.
        self.start = 2 * max(map(nearest, starts), default=0.0)
        if self.start > THRESHOLDS[LAST_INDEX]:
            raise Intractable

    def cores(self, reach: float) -> list[Region]:
        cores = (region_of([side.core(reach) for side in tile]) for tile in self._tiles)
        return [core._replace(unit=self._unit) for core in cores]

    def sectors(self) -> Iterator[Sector]:
        for tile, axis in product(self._tiles, (0, 1)):
            across = tile[1 - axis]
            for end, arm in product(tile[axis].open_ends, across.parts()):
                yield Sector(axis, end, *arm, across.ends)


def _axis_ends(ends: Ends) -> tuple[AxisEnd, AxisEnd]:
    return AxisEnd(ends[0], -1), AxisEnd(ends[1], 1)


def _stretches(ends: Ends, singular: Sequence[Number]) -> Iterator[Stretch]:
    places = {nearest(point): point for point in singular}
    lo, hi = (end.at for end in _axis_ends(ends))
    inside = [places[place] for place in sorted(places) if lo < place < hi]
    for pair in pairwise([ends[0], *inside, ends[1]]):
        open_ends = (end for end in _axis_ends(pair) if end.point is None or end.at in places)
        yield Stretch(pair, tuple(open_ends))
