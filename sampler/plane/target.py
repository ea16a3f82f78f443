"""A target f(x, y) on its rectangle: all that does not depend on the proposal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.bound.plane.boxes import NAMES
from sampler.bound.plane.density import Density
from sampler.errors import InputError, in_field
from sampler.integrate.plane.law import Law2D
from sampler.lazy import lazy
from sampler.parsing.reading import Formula, parse
from sampler.plane.joint import Joint
from sampler.plane.product import Product, separate
from sampler.support import End, read_support
from sampler.target import Target
from sampler.verdict import Bound2D

Support2D = tuple[tuple[End, End], tuple[End, End]]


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
        self.sides = []
        for name, side in zip(NAMES, sides, strict=True):
            if isinstance(side, str | int | float):
                raise InputError("plane.support_pairs", field="support")
            with on_axis(name):
                self.sides.append(read_support(side))
        self.support = tuple(side.floats for side in self.sides)
        self._ends, self._density = sides, Density(self.formula.tree, self.sides)
        self.cost = self._density.cost

    def __reduce__(self) -> tuple[object, ...]:
        return Target2D, (self.formula, self._ends)

    @lazy
    def form(self) -> Product | Joint:
        """f as the product of two targets in one variable if it is one, and else as a whole."""
        if parts := separate(self.formula.tree):
            formulas = (replace(self.formula, tree=part, ends=None) for part in parts)
            pairs = zip(formulas, self._ends, strict=True)
            product = Product([Target(factor, ends, discrete=False) for factor, ends in pairs])
            if product.is_decisive:
                return product
        return Joint(self._density)

    def log_f(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """ln f; -inf outside the support, and where f is negative or undefined."""
        return self.form.log_f(x, y)

    @property
    def flaw(self) -> Bound2D | None:
        """Why f is no density whatever g is (`negative`, `not_integrable`, `unknown`), or None."""
        return self.form.flaw

    @property
    def law(self) -> Law2D | None:
        """The volume and moments, or None if f has none or they cannot be computed reliably."""
        return self.form.law
