"""f(x, y) on its rectangle, as floats evaluate it and as an expression for proofs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from sampler.algebra.canonical import Expr, apply
from sampler.algebra.convert import Converter
from sampler.arrays import Floats
from sampler.bound.plane.boxes import region_of
from sampler.bound.plane.forms import Case, Rectangle, cases, stepped, without_sincs
from sampler.bound.plane.supremum import Supremum
from sampler.bound.plane.surface import Surface
from sampler.bound.stopping import StoppingRule
from sampler.expr.evaluation import FloatProgram
from sampler.expr.log_form import stable_log
from sampler.expr.tree import Node
from sampler.lazy import lazy
from sampler.numerics.balls import precision
from sampler.support import Support, exact_ends

# The height of f is needed only roughly: it scales the integrands.
SURVEY = StoppingRule(tolerance=0.5, survey=True, budget=30_000_000)


class Density:
    """Each of `sides` is the support on one axis. Ask for expressions inside `limited()`."""

    def __init__(self, tree: Node, sides: Sequence[Support]) -> None:
        self._tree, self.sides = tree, sides
        self._plain = FloatProgram(tree)
        self.cost = self._plain.cost
        with precision():
            self.ends = [(lo, hi) for lo, hi in (exact_ends(side.ends) for side in sides)]
            self.region, self.rectangle = region_of(self.ends), Rectangle(*self.ends)

    @lazy
    def _stable(self) -> FloatProgram:
        return FloatProgram(stable_log(self._tree, self.sides[0].floats))

    def log_size(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """ln|f|; -inf outside the support and where f is undefined."""
        points = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
        logs = np.array(self._stable(*points))
        if (gaps := np.isnan(logs)).any():
            logs[gaps] = self._plain.signed_log(points[0][gaps], points[1][gaps])[1]
        for values, side in zip(points, self.sides, strict=True):
            logs[(values < side.floats[0]) | (values > side.floats[1])] = -np.inf
        return np.where(np.isnan(logs), -np.inf, logs)

    def log_positive_part(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return np.where(self._plain.signed_log(x, y)[0] > 0, self.log_size(x, y), -np.inf)

    @lazy
    def _converted(self) -> list[Expr]:
        converter = Converter()
        f = converter(self._tree)
        parts = (stepped(part, self.region) for part in (f, *converter.domain))
        return [self.rectangle.restrict(part) for part in parts]

    @property
    def expression(self) -> Expr:
        return self._converted[0]

    @property
    def domain(self) -> list[Expr]:
        """What must not be negative for f to be defined."""
        return self._converted[1:]

    def log_surface(self, expression: Expr) -> Surface:
        log = self.rectangle.log
        pieces = [Case(case.signs, log(case.body)) for case in cases(expression)]
        caps = [log(expression), apply("log", without_sincs(expression))]
        return Surface(caps[0], pieces, caps)

    @lazy
    def surface(self) -> Surface:
        return self.log_surface(self.expression)

    @lazy
    def survey(self) -> Supremum:
        """Roughly the top of ln f, its singular points, and whether its volume is finite."""
        return Supremum(self.surface, self.ends, SURVEY)
