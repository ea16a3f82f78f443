"""Upper bounds over boxes, and values really reached, of a function given as smooth cases.

Each case is bounded by the mean-value form. Where its boundary cuts a box, a Lagrange multiplier
brings the boundary into the bound.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sampler.algebra.canonical import INFINITY, UNIT, Expr, combine
from sampler.algebra.compiled import Bounds, Encloser, IntervalProgram
from sampler.arrays import Bools, Floats, Indices
from sampler.bound.plane.boxes import NAMES, named
from sampler.bound.plane.forms import Case, tightened
from sampler.numerics import intervals
from sampler.numerics.balls import float_bounds
from sampler.numerics.cells import point_at, take
from sampler.numerics.intervals import Interval

# A NumPy call costs as much as this many boxes.
_CALL = 600
# A step to a boundary ends this share of its length inside, where the case holds.
_OVERSTEP = 1e-9


class BoxBounds(NamedTuple):
    """For each box: bounds on the function, and the least that it is at the centre.

    `rise` is the slope at the centre, and `smear` each side's width times the steepest slope.
    `clearance` is how far the centre is inside the boundaries that cut the box, and `inwards` leads
    from the centre to just inside the nearest.
    """

    lower: Floats
    upper: Floats
    value: Floats
    centre: Floats
    rise: Floats
    smear: Floats
    clearance: Floats
    inwards: Floats
    work: float


class Surface:
    """A function as one `expression`, and as smooth cases.

    Each of `caps` is never below it, and may bound a ridge better than its cases.
    """

    def __init__(self, expression: Expr, cases: Sequence[Case], caps: Sequence[Expr]) -> None:
        self.expression = tightened(expression)
        tests = list(dict.fromkeys(test for case in cases for test in case.signs))
        self.count = len(cases)
        self._signs = np.array([[case.signs.get(test, 0) for case in cases] for test in tests])
        self._tests = [Encloser(tightened(test), NAMES) for test in tests]
        self._bodies = [Encloser(tightened(case.body), NAMES) for case in cases]
        self._cap = IntervalProgram([INFINITY, *map(tightened, caps)], NAMES)
        self._ceilings = np.array([_ceiling(case) for case in cases])

    def enclose(self, boxes: Interval) -> tuple[Interval, float]:
        """Bounds over each box, whichever cases it meets, and the work that they took."""
        count = boxes.lo.shape[1]
        if not count * self.count:
            return Interval(*np.full((2, count), -np.inf)), 0.0
        found = self.bounds(
            Interval(*np.tile(boxes, self.count)), np.repeat(np.arange(self.count), count)
        )
        ends = (end.reshape(-1, count).max(axis=0) for end in (found.lower, found.upper))
        return Interval(*ends), found.work

    def boundary_smear(self, boxes: Interval) -> Floats:
        """For each axis, the largest share that it has in the change of a test that may be 0."""
        smear = np.zeros_like(boxes.lo)
        for test in self._tests:
            values, *slopes = test.program(named(boxes))
            change = (boxes.hi - boxes.lo) * [intervals.absolute(slope).hi for slope in slopes]
            cuts = (values.lo <= 0) & (values.hi >= 0)
            smear = np.fmax(smear, np.where(cuts, change / change.sum(axis=0), 0))
        return smear

    def is_unbounded(self, boxes: Interval) -> bool:
        """Whether any of the boxes has no upper bound."""
        return bool((self.enclose(boxes)[0].hi == np.inf).any())

    def bounds(self, boxes: Interval, case: Indices) -> BoxBounds:
        centre = point_at(*boxes, 0.5)
        box, centres = named(boxes), dict(zip(NAMES, centre, strict=True))
        body, work = self._body(boxes, centre, case)
        caps = [cap.hi for cap in self._cap(box)]
        lower, upper = body.values.lo, np.min([body.values.hi, self._ceilings[case], *caps], axis=0)
        work += _work(self._cap, len(case))
        value, size = body.centre.lo.copy(), boxes.hi - boxes.lo
        rise = _middle(body.slopes)
        smear = size * np.array([intervals.absolute(slope).hi for slope in body.slopes])
        inwards, clearance = np.zeros_like(centre), np.full(len(case), np.inf)
        for encloser, signs in zip(self._tests, self._signs, strict=True):
            sign = signs[case]
            test = _times(encloser(box, centres), sign)
            work += _work(encloser.program, len(case))
            value[(sign != 0) & ~(test.centre.lo > 0)] = -np.inf
            upper[(sign != 0) & (test.values.hi <= 0)] = -np.inf
            cuts = (sign != 0) & (test.values.lo <= 0)
            lower = np.where(cuts, -np.inf, lower)
            if not cuts.any():
                continue
            normal = _middle(test.slopes)
            steepness = np.hypot(*normal)
            pull = np.maximum(-(rise * normal).sum(axis=0) / steepness**2, 0)
            penalised = encloser.tighten(_plus(body, test, pull), box, centres).values.hi
            upper = np.where(cuts & np.isfinite(pull), np.fmin(upper, penalised), upper)
            smear[:, cuts] = np.inf
            distance = test.centre.lo / steepness
            nearer: Bools = cuts & (distance < clearance)
            clearance[nearer] = distance[nearer]
            step = (_OVERSTEP * np.abs(distance) - distance) * normal / steepness
            inwards[:, nearer] = step[:, nearer]
        return BoxBounds(lower, upper, value, centre, rise, smear, clearance, inwards, work)

    def _body(self, boxes: Interval, centre: Floats, case: Indices) -> tuple[Bounds, float]:
        table, work = np.empty((4, 2, len(case))), 0.0
        for index in np.unique(case):
            own, encloser = case == index, self._bodies[index]
            centres = dict(zip(NAMES, centre[:, own], strict=True))
            found = encloser(named(take(boxes, own)), centres)
            table[..., own] = [found.values, found.centre, *found.slopes]
            work += _work(encloser.program, int(own.sum()))
        values, at_centre, *slopes = (Interval(*rows) for rows in table)
        return Bounds(values, at_centre, slopes), work


def _ceiling(case: Case) -> float:
    """The constant c, if the body is c less a multiple of a test that is positive in this case."""
    weights = dict(case.body.terms)
    for test, sign in case.signs.items():
        term, weight = next(iter(test.terms))
        if term in weights and weights[term] / weight * sign < 0:
            rest = combine(((case.body, UNIT), (test, -weights[term] / weight)))
            if rest.is_number:
                return float_bounds(rest.value)[1]
    return np.inf


def _work(program: IntervalProgram, count: int) -> float:
    return (2 * program.size + 30) * count + _CALL * (program.steps + 10)


def _middle(slopes: list[Interval]) -> Floats:
    return np.array([slope.lo / 2 + slope.hi / 2 for slope in slopes])


def _mapped(rule: Callable[..., Interval], *operands: Bounds) -> Bounds:
    """A linear rule of intervals, applied alike to the values, the centre and each slope."""
    values, centre, *slopes = map(rule, *((u.values, u.centre, *u.slopes) for u in operands))
    return Bounds(values, centre, slopes)


def _times(bounds: Bounds, sign: Floats) -> Bounds:
    return _mapped(lambda u: Interval(*np.where(sign < 0, (-u.hi, -u.lo), u)), bounds)


def _plus(body: Bounds, test: Bounds, weight: Floats) -> Bounds:
    """body + weight × test, which is at least the body where the test is positive.

    With Lagrange's weight the slope across the boundary cancels, so a largest value that lies
    along a boundary is bounded to second order in the size of the box.
    """
    factor = Interval(weight, weight)
    return _mapped(lambda u, v: intervals.add(u, intervals.multiply(factor, v)), body, test)
