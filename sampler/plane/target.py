"""A target f(x, y) on its rectangle: all that does not depend on the proposal."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.errors import InputError, in_field
from sampler.formula import Formula, parse
from sampler.formula.balls import Intractable, float_bounds, precision
from sampler.formula.intervals import LARGEST
from sampler.formula.numeric import Program
from sampler.lazy import lazy
from sampler.plane.boxes import NAMES, Region
from sampler.plane.forms import Case, Rectangle, cases, stepped, without_sincs
from sampler.plane.growth import is_pole
from sampler.plane.law import Law2D, measure
from sampler.plane.search import Goal, Search
from sampler.plane.surface import Surface
from sampler.plane.verdicts import Bound2D, area_flaw, sign_flaw
from sampler.proof.algebra import Expr, apply
from sampler.proof.convert import Converter
from sampler.proof.shape import exact_ends
from sampler.target import End, Target

Support2D = tuple[tuple[End, End], tuple[End, End]]

_PEAK = Goal(0.02, 1e-9, 3e7)


@contextmanager
def on_axis(name: str) -> Iterator[None]:
    """Say which axis a fault in an end or in g belongs to: `lo` becomes `xlo`."""
    try:
        yield
    except InputError as error:
        error.field = f"{name}{error.field}"
        raise


class Target2D:
    """f, which is 0 outside its support. An end that is None is infinite."""

    def __init__(self, f: str | Formula, support: Support2D | None = None) -> None:
        with in_field("f"):
            self.formula = f if isinstance(f, Formula) else parse(f, variables=2)
        sides = (None, None) if support is None else support
        if not isinstance(sides, tuple | list | np.ndarray) or len(sides) != 2:
            raise InputError("plane.support_pairs", field="support")
        # A flat target along each axis holds that side's ends.
        self.sides = []
        for name, side in zip(NAMES, sides, strict=True):
            if isinstance(side, str | int | float):
                raise InputError("plane.support_pairs", field="support")
            with on_axis(name):
                self.sides.append(Target("1", side))
        self.support = tuple(side.support for side in self.sides)
        self._program = Program(self.formula.tree)
        self.cost = self._program.cost

    def signed_log(self, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """The sign of f and ln|f|, which is -inf outside the support and where f is undefined."""
        sign, size = self._program.signed_log(x, y)
        for values, (lo, hi) in zip(map(np.asarray, (x, y)), self.support, strict=True):
            size = np.where((values >= lo) & (values <= hi), size, -np.inf)
        return sign, np.where(np.isnan(size), -np.inf, size)

    def log_f(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """ln f; -inf outside the support, and where f is negative or undefined."""
        sign, size = self.signed_log(x, y)
        return np.where(sign > 0, size, -np.inf)

    @lazy
    def sign_flaw(self) -> Bound2D | None:
        """The verdict if f is negative or undefined somewhere, or may be."""
        return sign_flaw(self)

    @lazy
    def flaw(self) -> Bound2D | None:
        """Why f is no density whatever g is (`negative`, `not_integrable`, `unknown`), or None."""
        return self.sign_flaw or area_flaw(self)

    @lazy
    def law(self) -> Law2D | None:
        """The area and moments, or None if f has none or they cannot be computed reliably."""
        if self.sign_flaw or not self.peak_is_clear or self.flaw:
            return None
        return measure(self)

    @lazy
    def rectangle(self) -> Rectangle:
        with precision():
            return Rectangle(*(exact_ends(side.ends, False) for side in self.sides))

    @lazy
    def region(self) -> Region:
        """The support with its ends rounded outwards, as far as floats go."""
        with precision():
            lows, highs = zip(*(exact_ends(side.ends, False) for side in self.sides), strict=True)
            lo = [-LARGEST if end is None else float_bounds(end)[0] for end in lows]
            hi = [LARGEST if end is None else float_bounds(end)[1] for end in highs]
        unit = min(1.0, *(hi - lo for lo, hi in self.support))
        return Region(np.maximum(lo, -LARGEST), np.minimum(hi, LARGEST), unit)

    @lazy
    def _converted(self) -> list[Expr]:
        with precision():
            converter = Converter()
            f = converter(self.formula.tree)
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
        with precision():
            log = self.rectangle.log
            pieces = [Case(case.signs, log(case.body)) for case in cases(expression)]
            return Surface(pieces, [log(expression), apply("log", without_sincs(expression))])

    @lazy
    def surface(self) -> Surface:
        return self.log_surface(self.expression)

    @lazy
    def peak(self) -> Search:
        """Roughly the largest ln f, or a pole."""
        has_pole = partial(is_pole, lambda points: self.log_f(*points), self.region)
        return Search(self.surface, self.region, _PEAK, has_pole)

    @property
    def peak_is_clear(self) -> bool:
        """Whether the top of f is in reach, wider than a rounding error and told well by floats."""
        try:
            peak = self.peak
        except (Intractable, RecursionError):
            return False
        if peak.is_far or not math.isfinite(peak.lower) or peak.hides_a_spike:
            return False
        return bool(peak.pole is not None or abs(self.log_f(*peak.where) - peak.lower) < 1e-7)
