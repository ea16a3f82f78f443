"""Short cuts for a target that is one `curve(...)`, which is solved again at each step of a drag.

Its sign, area and picture follow from its corners. M is proved as for any f, but only on the lines
that interval bounds cannot rule out.
"""

from dataclasses import replace

import numpy as np

from sampler.algebra.convert import Converter
from sampler.algebra.simplify import Subinterval
from sampler.arrays import Bools, Floats
from sampler.bound.line.log_density import LogDensity
from sampler.bound.line.periods import Waves
from sampler.bound.line.pieces import Piece
from sampler.bound.verdicts import budgeted
from sampler.expr.constant_folding import value_of
from sampler.expr.tree import X, sum_of
from sampler.integrate.line import cells as rule
from sampler.integrate.line.moments import Moments
from sampler.integrate.line.quadrature import Integral
from sampler.integrate.line.total import Total
from sampler.integrate.lobatto import NODES
from sampler.lazy import lazy
from sampler.numerics.intervals import outward
from sampler.parsing.curves import curve_tree
from sampler.parsing.reading import Formula
from sampler.proposal import WrittenProposal
from sampler.support import End, Support, exact_ends
from sampler.target.study import Target, search_under
from sampler.verdict import Bound

# Plain floats serve within these sizes, and for lines this wide beside their distance from 0.
_LARGEST, _NARROWEST = 1e50, 1e-6
# Each line is bounded in so many cells, and is ruled out only by this margin in ln f/g.
_CELLS, _MARGIN = 32, 1e-6
# Points of a plot that are evenly spread, and how far outside an end its jump is drawn.
_EVEN, _JUMP = 321, 1e-9
# The work of one value, in the units of `FloatProgram.cost`.
_COST = 60.0


def make_target(
    f: str | Formula,
    support: tuple[End, End] | None = None,
    *,
    log: bool = False,
    discrete: bool | None = None,
) -> Target:
    """Like `Target`, and quicker for a plain curve."""
    target = Target(f, support, log=log, discrete=discrete)
    if target.log or target.discrete or not target.formula.corners:
        return target
    x, y = np.array([[*map(value_of, corner)] for corner in target.formula.corners]).T
    sizes = np.append(np.diff(x), y[y != 0])
    is_plain = (
        y.any()
        and ((sizes > 1 / _LARGEST) & (sizes < _LARGEST)).all()
        and np.diff(x).min() > _NARROWEST * np.abs(x).max()
        and target.support[0] <= x[0]
        and x[-1] <= target.support[1]
    )
    return CurveTarget(target.formula, support, x, y) if is_plain else target


class _Lines(LogDensity):
    """All that needs no algebra is read off the corners."""

    def __init__(self, formula: Formula, side: Support, x: Floats, y: Floats) -> None:
        super().__init__(formula.tree, side, discrete=False)
        self._x, self._y = x, y
        (live,) = (y[:-1] + y[1:]).nonzero()
        # In place of attributes that would be worked out on first use.
        self.__dict__.update(
            span=(float(x[live[0]]), float(x[live[-1] + 1])),
            poles=np.empty(0),
            waves=Waves(()),
            has_moments=[True, True],
        )

    def log_f(self, x: Floats) -> Floats:
        heights = np.interp(x, self._x, self._y, left=0, right=0)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(np.fmax(heights, 0)))


class CurveTarget(Target):
    """A curve through the corners `x`, `y`, none of them below 0, all within the support."""

    def __init__(
        self, formula: Formula, support: tuple[End, End] | None, x: Floats, y: Floats
    ) -> None:
        super().__init__(formula, support)
        self._x, self._y = x, y
        self.density = _Lines(formula, self.side, x, y)
        self.piecewise = self.density.piecewise
        self.__dict__.update(formal_flaw=None, flaw=None, is_drawable=True, _patches=None)

    def __reduce__(self) -> tuple[object, ...]:
        return make_target, (self.formula, self._asked)

    def cost_at(self, x: Floats) -> float:
        return _COST

    def grid(self, lo: float, hi: float) -> Floats:
        beside = self._x[[0, -1]] + _JUMP * (hi - lo) * np.array([-1, 1])
        x = np.unique(np.concatenate([np.linspace(lo, hi, _EVEN), self._x, beside]))
        return x[(x >= lo) & (x <= hi)]

    @lazy
    def _total(self) -> Total:
        """One cell a line. Anchored a width to its left, it is so smooth that the rule is exact."""
        live = self._y[:-1] + self._y[1:] > 0
        left, width = self._x[:-1][live], np.diff(self._x)[live]
        cells = rule.blank(len(left))
        cells["anchor"], cells["direction"], cells["mode"] = left - width, 1, rule.Mode.FLOAT
        cells["s0"], cells["s1"] = np.log(width), np.log(2 * width)
        along = np.clip(2**NODES - 1, 0, 1)
        heights = np.outer(self._y[:-1][live], 1 - along) + np.outer(self._y[1:][live], along)
        with np.errstate(all="ignore"):
            cells["log_h"] = np.log(heights) + rule.log_distances(cells)
            cells["integral"] = cells["upper"] = rule.integrate_nodes(cells, cells["log_h"])[0]
            return Total(Integral(cells, Moments(cells, 2), 2, [], 0.0))

    @budgeted
    def _search(self, proposal: WrittenProposal) -> Bound:
        corners, kept = self.formula.corners, self._may_be_highest(proposal)
        if kept.all():
            return search_under(self.density, proposal)
        runs = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
        part = sum_of([curve_tree(X, corners[first : last + 1]) for first, last in runs])
        bound = search_under(LogDensity(part, self.side, discrete=False), proposal)
        return replace(bound, place="point") if bound.place == "everywhere" else bound

    def _may_be_highest(self, proposal: WrittenProposal) -> Bools:
        """For each line, False if f/g is shown to be higher on another."""
        x, (lo, hi) = self._x, proposal.support
        if not (covered := (x[:-1] >= lo) & (x[1:] <= hi)).any():
            return ~covered
        edges = np.linspace(x[:-1][covered], x[1:][covered], _CELLS + 1, axis=1)
        starts, stops = edges[:, :-1].ravel(), edges[:, 1:].ravel()
        middles = (starts + stops) / 2
        first, last = exact_ends(proposal.ends)
        g = Piece(Subinterval(first, last), Converter()(proposal.tree))
        with np.errstate(all="ignore"):
            log_g = g.encloser({"x": outward(starts, stops)}, {"x": middles})
            upper = np.maximum(self.log_f(starts), self.log_f(stops)) - log_g.values.lo
            seen = np.fmax.reduce(self.log_f(middles) - log_g.centre.hi)
        kept = ~covered
        kept[covered] = ~(upper < seen - _MARGIN).reshape(-1, _CELLS).all(axis=1)
        return kept
