"""Whether the volume is finite under an f that is like |h|^-a along a curve h = 0."""

import math
from collections.abc import Iterator

import numpy as np

from sampler.algebra import canonical
from sampler.algebra.canonical import Expr
from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.convert import derivative
from sampler.arrays import Floats
from sampler.bound.plane.boxes import NAMES, named
from sampler.bound.plane.density import SURVEY, Density
from sampler.bound.plane.forms import VARIABLES, Case
from sampler.bound.plane.search import BoxSearch
from sampler.bound.plane.surface import Surface
from sampler.numerics.balls import Number, whole
from sampler.numerics.intervals import Interval

# Half the side of the box in which a pole is studied, as a share of a typical length.
_AROUND = 1e-6
# The curves tried at one point, as each may take three searches.
_MOST_DIVISORS = 3


def curve_is_integrable(density: Density, point: Floats) -> bool | None:
    """False if the volume is infinite near the point, True if the whole of it is finite."""
    region = density.region
    step = _AROUND * (np.abs(point) + region.unit)[:, None]
    box = Interval(*(region.clip(point[:, None] + side * step) for side in (-1, 1)))
    for h, order in list(_divisors(density.expression, box))[:_MOST_DIVISORS]:
        rest = _times(density.expression, h, order)
        slopes = [derivative(h, variable) for variable in VARIABLES]
        if order >= 1:
            # Across a zero of an h with bounded slopes, 1/|h| has no finite integral.
            least, *steepness = IntervalProgram([rest, *slopes], NAMES)(named(box))
            if least.lo[0] > 0 and np.isfinite(steepness).all() and _changes_sign(h, box):
                return False
        elif all(end is not None for ends in density.ends for end in ends):
            # Where a smooth h has no zero at which it is level, |h|^-a has one if a < 1.
            size = canonical.add(*(canonical.power(part, 2) for part in (h, *slopes)))
            parts = (rest, size, canonical.power(size, -1))
            if all(_is_bounded(part, density) for part in parts):
                return True
    return None


def _divisors(f: Expr, box: Interval) -> Iterator[tuple[Expr, Number]]:
    """Each smooth h that may be 0 in the box, with the a for which f holds |h|^-a."""
    for node in canonical.nodes(f):
        for base, power in node.factors:
            h = base.args[0] if base.op == "abs" else base
            if power < 0 and h.is_analytic:
                values = IntervalProgram([h], NAMES)(named(box))[0]
                if values.lo[0] <= 0 <= values.hi[0]:
                    yield h, -power


def _times(f: Expr, h: Expr, order: Number) -> Expr:
    """|f| |h|^order or more, taken term by term so that the powers cancel."""
    if f.op == "where":
        return canonical.where(f.args[0], *(_times(part, h, order) for part in f.args[1:]))
    size = canonical.apply("abs", h)
    if f.op == "sum":
        terms = ((_times(term, h, order), weight) for term, weight in f.terms)
        return canonical.combine([*terms, (canonical.power(size, order), f.value)])
    # A fractional power is one of the magnitude.
    factors = ((size if b is h and whole(p) is None else b, p) for b, p in f.factors)
    return canonical.product([*factors, (size, order)])


def _changes_sign(h: Expr, box: Interval) -> bool:
    corners = np.reshape(np.meshgrid(*np.hstack(box)), (2, -1))
    values = IntervalProgram([h], NAMES)(named(Interval(corners, corners)))[0]
    return bool((values.lo > 0).any() and (values.hi < 0).any())


def _is_bounded(part: Expr, density: Density) -> bool:
    size = canonical.apply("log", part)
    return BoxSearch(Surface(size, [Case({}, size)], []), density.region, SURVEY).upper < math.inf
