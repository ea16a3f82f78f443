"""Where to cut before integrating, so that no jump, spike or small region hides inside a cell.

Every such feature lies where some part of the formula, or that part's slope, is 0. Interval
arithmetic finds all those zeros on each vertical line, and the x at which two of them meet.
"""

from itertools import combinations

import numpy as np
from flint import arb

from sampler.algebra import canonical
from sampler.algebra.canonical import Expr, X
from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.convert import derivative
from sampler.arrays import Bools, Floats, Indices
from sampler.bound.plane.boxes import NAMES, Region, cut_boxes, named
from sampler.bound.plane.forms import Y, holds, tightened, turn
from sampler.integrate.plane.quadrature import UNDERFLOW, WorkBudget
from sampler.numerics.balls import exact
from sampler.numerics.cells import cut, take
from sampler.numerics.intervals import Interval

# Past this many cells, a search is following a curve or loose bounds rather than a point.
_CROWD = 200
# The work of one interval operation, in additions.
_INTERVAL_COST = 12
# A formula with more parts, such as a likelihood, is cut only at its conditions and kinks.
_MOST_PARTS = 16
# Searching for the zeros of these would take far more work than is counted for it.
_SLOW = {name for name, kernel in canonical.KERNELS.items() if kernel.slow}
_SLOPES_OF_KINKS = ("ramp", "jump", "stair")


def _inner_parts(f: Expr) -> list[Expr]:
    parts = []
    for node in canonical.nodes(f):
        if node.op == "where":
            parts.append(node.args[0])
        elif node.is_step:
            parts.append(canonical.apply("sin", canonical.scale(node.args[0], arb.pi())))
        elif node.op == "product":
            parts += [base for base, power in node.factors if power != 1]
        elif node.op != "sum" and turn(node) is None:
            parts += node.args
    return parts


def _distinct(parts: list[Expr]) -> list[Expr]:
    """The factors that can be 0, each once."""
    bases = (base for part in parts for base, _ in canonical.content(part)[1].factors)
    varying = (base for base in dict.fromkeys(bases) if base.op != "exp" and not base.is_number)
    return [base for base in varying if all(node.op not in _SLOW for node in canonical.nodes(base))]


def _may_vanish(values: Interval) -> Bools:
    """Bounds that are 0 but for underflow belong to a flat stretch, not to a crossing."""
    return (values.lo <= 0) & (values.hi >= 0) & (values.hi - values.lo > UNDERFLOW)


class BreakPoints:
    """Build this inside `balls.precision()`. `level` is a y at which f has mass."""

    def __init__(self, f: Expr, region: Region, level: float) -> None:
        self._region = region
        parts = _inner_parts(tight := tightened(f))
        if len(_distinct(parts)) > _MOST_PARTS:
            parts = []
        # A kink is a break point too, but it needs no slopes: f does not jump or peak for it.
        kinks = [test for node in canonical.nodes(tight) if (test := turn(node)) is not None]
        on_lines = _distinct([*parts, *kinks, *(derivative(part, Y) for part in parts)])
        self._straight: list[IntervalProgram] = []
        self._curved: list[IntervalProgram] = []
        for test in (test for test in on_lines if holds(test, Y)):
            # The slope of a kink has no slope of its own.
            smooth = not any(node.op in _SLOPES_OF_KINKS for node in canonical.nodes(test))
            if not smooth or holds(slope := derivative(test, Y), Y):
                self._curved.append(IntervalProgram([test], NAMES))
            else:
                self._straight.append(IntervalProgram([test, slope], NAMES))
        heights = [float(y) for y in (region.lo[1], level, region.hi[1])]
        levels = [canonical.subtract(Y, canonical.number(exact(y))) for y in heights]
        tests = _distinct([*on_lines, *(derivative(part, X) for part in parts), *levels])
        self._all, self._count = IntervalProgram(tests, NAMES), len(tests)

    def on_lines(self, x: Floats, budget: WorkBudget) -> tuple[Indices, Floats]:
        """The breaks on the vertical line at each x: the index of its line, and its y."""
        lines, zero = np.arange(len(x)), np.zeros(len(x))
        found = [(lines[:0], zero[:0])]
        for program in self._straight:
            height, slope = program({"x": Interval(x, x), "y": Interval(zero, zero)})
            found.append((lines, np.nan_to_num(-height.lo / slope.lo)))
        for program in self._curved:
            found += self._zeros(program, x, budget)
        rows, places = zip(*found, strict=True)
        return np.concatenate(rows), np.concatenate(places)

    def _zeros(
        self, program: IntervalProgram, x: Floats, budget: WorkBudget
    ) -> list[tuple[Indices, Floats]]:
        edges = self._region.edges(1)
        cells = Interval(np.tile(edges[:-1], len(x)), np.tile(edges[1:], len(x)))
        line, found = np.repeat(np.arange(len(x)), len(edges) - 1), []
        while len(line):
            budget.spend(_INTERVAL_COST * program.size * len(line))
            live = _may_vanish(program({"x": Interval(x[line], x[line]), "y": cells})[0])
            line, cells = line[live], take(cells, live)
            small = cells.hi - cells.lo <= self._region.grain(cells.lo)
            done = small | (np.bincount(line)[line] > _CROWD)
            rows, (lo, hi) = line[done], take(cells, done)
            # Of cells that follow each other, only the outer edges.
            first = (lo != np.roll(hi, 1)) | (rows != np.roll(rows, 1))
            last = np.roll(first, -1)
            found += [(rows[first], lo[first]), (rows[last], hi[last])]
            line, cells = np.repeat(line[~done], 8), cut(take(cells, ~done), 8)
        return found

    def crossings(self, budget: WorkBudget) -> Floats:
        """The x at which the breaks on a line appear, meet or leave the region."""
        pairs = np.array(list(combinations(range(self._count), 2)), dtype=np.intp).reshape(-1, 2)
        first = self._region.boxes()
        starts = first.lo.shape[1]
        budget.spend(_INTERVAL_COST * self._all.size * starts * len(pairs))
        boxes, group = Interval(*np.tile(first, len(pairs))), np.arange(starts * len(pairs))
        found = [np.zeros(0)]
        while len(group):
            budget.spend(_INTERVAL_COST * self._all.size * len(group))
            vanish = np.array([_may_vanish(values) for values in self._all(named(boxes))])
            live = vanish[pairs[group // starts].T, np.arange(len(group))].all(axis=0)
            group, boxes = group[live], take(boxes, live)
            small = (boxes.hi - boxes.lo <= self._region.grain(boxes.lo)).all(axis=0)
            crowded = np.bincount(group)[group] > _CROWD
            _, one_each = np.unique(group[crowded], return_index=True)
            found += [boxes.lo[0, small & ~crowded], boxes.lo[0, crowded][one_each]]
            group, boxes = group[~small & ~crowded], take(boxes, ~small & ~crowded)
            wide = boxes.hi - boxes.lo > self._region.grain(boxes.lo)
            columns = np.where(wide.all(axis=0), 3, np.where(wide[0], 9, 1))
            group, boxes = np.repeat(group, 9), cut_boxes(boxes, columns, 9)
        return np.concatenate(found)
