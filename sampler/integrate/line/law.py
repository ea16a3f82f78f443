"""The distribution that f describes, once it is divided by its area."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.bound.line.log_density import LogDensity
from sampler.integrate.line.cells import Mode
from sampler.integrate.line.quadrature import BUDGET
from sampler.integrate.line.table import Table
from sampler.integrate.line.total import Total, total
from sampler.integrate.line.view import readable_range
from sampler.integrate.summary import Summary
from sampler.lazy import lazy

# A share below this is integrated afresh, as the table holds only its first digits.
_TAIL = 1e-4
# Enough for fitting g, however fast f oscillates.
_MOST_PEAKS = 100
# Rounding must not push a p that is exactly P(X <= k) on to k + 1, nor a small p below 0.
_CDF_ROUNDING, _LEAST_CHANCE = 1e-13, 1e-20


class Law(Summary[float]):
    """`moments_known` is whether each moment that is None is also shown not to exist.

    `grid` gives sorted x between two ends that draw f faithfully.
    """

    def __init__(
        self, density: LogDensity, whole: Total, grid: Callable[[float, float], Floats]
    ) -> None:
        self._density, self._total, self.grid = density, whole, grid
        moments, order = whole.integral.moments, whole.integral.order
        mean = moments.mean if order >= 1 else None
        super().__init__(moments.log_Z, mean, max(moments.variance, 0.0) if order >= 2 else None)
        self.moments_known = all(finite is False for finite in density.has_moments[order:])

    @lazy
    def table(self) -> Table:
        parts = self._total
        return Table(parts.integral.cells, self.log_Z, parts.whole, parts.log_terms)

    def cdf(self, x: ArrayLike) -> Floats:
        """P(X <= x)."""
        points = np.asarray(x, dtype=float)
        return self.table.cdf(np.floor(points) + 0.5 if self._density.discrete else points)

    def quantile(self, p: ArrayLike) -> Floats:
        """The least x with P(X <= x) >= p."""
        chances = np.asarray(p, dtype=float)
        if self._density.discrete:
            chances = np.maximum(chances - _CDF_ROUNDING, _LEAST_CHANCE)
            points = np.ceil(self.table.quantile(chances) - 0.5) + 0.0
        else:
            points = self.table.quantile(chances)
        return np.asarray(np.clip(points, *self._density.support))

    def mass(self, lo: float, hi: float) -> float:
        """P(lo <= X <= hi)."""
        return math.exp(self.log_mass(lo, hi))

    def log_mass(self, lo: float, hi: float) -> float:
        """ln P(lo <= X <= hi), with its digits however far out the range lies."""
        first, last = self._density.span
        lo, hi, gap = max(lo, first), min(hi, last), 0
        if self._density.discrete:
            lo, hi, gap = float(np.ceil(lo)), float(np.floor(hi)), 1
        if not lo < hi + gap:
            return -math.inf
        share = float(self.cdf(hi) - self.cdf(np.nextafter(lo, -np.inf)))
        if share < _TAIL:
            part = total(self._density, (lo, hi), 0, BUDGET / 4).integral
            if (afresh := part.moments.log_Z - self.log_Z) < math.log(2 * _TAIL):
                return afresh
        return math.log(share) if share > 0 else -math.inf

    @lazy
    def view(self) -> tuple[float, float]:
        """The range of x that makes a readable plot."""
        wanted = None if self.mean is None else self.quantile([0.05, 0.95])
        if len(self._density.poles) and self.mean is not None and self.variance is not None:
            # A pole squeezes every quantile towards itself.
            spread = self.mean + 3 * math.sqrt(self.variance) * np.array([-1, 1])
            wanted = np.append(self.quantile([0.01, 0.99]), spread.clip(*self.extent))
        return readable_range(self.table, self._density.support, self._density.discrete, wanted)

    @lazy
    def extent(self) -> tuple[float, float]:
        """The least range outside which f is 0."""
        cells, whole = self._total.integral.cells, self._total.whole
        if len(whole) and (cells["integral"][cells["mode"] != Mode.TERMS, 0] == -np.inf).all():
            return float(whole[0]), float(whole[-1])
        return self._density.piecewise.extent

    @lazy
    def peaks(self) -> Floats:
        """The places of f's tallest local maxima, from the tallest down."""
        table = self.table
        wide = table.hi > table.lo
        lo, hi = table.lo[wide], table.hi[wide]
        height = np.concatenate([[0], table.heights[wide], [0]])
        tops = np.flatnonzero((height[1:-1] > height[:-2]) & (height[1:-1] >= height[2:]))
        tops = tops[np.argsort(-height[tops + 1], kind="stable")[:_MOST_PEAKS]]
        return np.asarray(lo[tops] / 2 + hi[tops] / 2)
