"""What an expression does at one end of a span: a tail, a pole, or a plain point."""

import copy
import math
from collections.abc import Callable

import numpy as np

from sampler.algebra import scales
from sampler.algebra.canonical import INFINITY, LARGE, ONE, ZERO, Expr, number
from sampler.algebra.expansion import Expansion, TooShort
from sampler.algebra.oscillation import amplitude, extent, log_magnitude, most_seen, steady_sign
from sampler.algebra.scales import CONSTANT, THRESHOLDS, level, log_most, over
from sampler.algebra.series import Remainder, Series, add, monomial
from sampler.arrays import Floats
from sampler.lazy import lazy
from sampler.numerics.balls import Intractable, Number, nearest
from sampler.numerics.intervals import LARGEST

# ln of a value that counts as 0.
NOTHING = -1e300
# The orders of expansion that are tried in turn, for a usual expression and for a LARGE one.
_ORDERS, _LARGE_ORDERS = (2, 4, 7, 11), (0, 1, 2)
# Where an oscillating coefficient is sampled: far out, and in step with no likely period.
_SAMPLES = 997.0 * 1.0803 ** np.arange(256)
# Well above the relative rounding in a sum of a dozen exponentials.
_SUM_ERROR = 1e-12


class Approach:
    """The way to an end: upwards (`side` 1) or downwards (-1), to a point or to infinity."""

    def __init__(self, exact: Number | None, side: int, discrete: bool) -> None:
        self.exact, self.side, self.discrete = exact, side, discrete
        self.at = side * math.inf if exact is None else nearest(exact)
        self._expansions: dict[int, Expansion] = {}

    def fork(self) -> "Approach":
        """A copy that knows the series found so far, and keeps new ones to itself."""
        twin = Approach(self.exact, self.side, self.discrete)
        for order, expansion in self._expansions.copy().items():
            twin._expansions[order] = own = copy.copy(expansion)
            own.known = expansion.known.copy()
        return twin

    def x(self, z: Floats) -> Floats:
        return self.side * z if self.exact is None else self.at - self.side / z

    def series(self, part: Expr, enough: Callable[[Series], bool]) -> Series | None:
        """The series at the first order that is enough, or else the last that could be had."""
        series = None
        for order in _ORDERS if part.size < LARGE else _LARGE_ORDERS:
            expansion = self._expansions.setdefault(order, Expansion(self.exact, self.side, order))
            try:
                series = expansion(part)
                if enough(series):
                    break
            except TooShort:
                continue
            except Intractable:
                break
        return series

    def trend(self, series: Series) -> int | None:
        """1 if it reaches ever higher, -1 if it falls to -inf, 0 if neither; None if unknown."""
        if series.is_infinite:
            return 1 if series.constant is INFINITY else -1
        if scales.growth(series.top) <= 0:
            return 0 if extent(series.constant)[1] < math.inf else None
        if not series.terms:
            return None
        lead = series.terms[0].coefficient
        if steady_sign(lead) < 0:
            highest = max(log_magnitude(value, upwards=True) for _, value in series.terms)
            return -1 if highest < math.inf else None
        rises = steady_sign(lead) > 0 or self.most_seen(lead) > 0
        return 1 if rises and self.is_live(series) else None

    def is_live(self, series: Series) -> bool:
        """Whether the series is not ln 0, at least now and then."""
        if series.is_infinite:
            return series.constant is INFINITY
        varying = [amplitude(value)[1] for _, value in series.terms if not value.is_number]
        bounded = not series.remainder or float(np.min(series.remainder.log_bound)) < math.inf
        return bounded and all(self.most_seen(value) > NOTHING for value in varying)

    def most_seen(self, coefficient: Expr) -> float:
        x = self.x(_SAMPLES)
        return most_seen(coefficient, np.floor(x) if self.discrete else x)


def _shows_side(series: Series) -> bool:
    """Whether it shows where it goes and, for a finite limit, from which side."""
    return not series.remainder or any(term.scale for term in series.terms)


def _most(parts: list[Remainder], unit: scales.Scale) -> Floats:
    sizes = (np.exp(part.log_bound + log_most(over(part.scale, unit))) for part in parts)
    return np.fmin(sum(sizes, np.zeros_like(THRESHOLDS)) * (1 + _SUM_ERROR), np.inf)


def ceiling(series: Series) -> Floats:
    """At each threshold, a bound on the series less its constant term."""
    moving = series._replace(terms=tuple(term for term in series.terms if term.scale))
    excess = moving.sizes(upwards=True)
    bound = _most(excess, CONSTANT)
    if moving.terms and steady_sign(moving.terms[0].coefficient) < 0:
        scale, lead = moving.terms[0]
        bracket = extent(lead)[1] + _most(excess, scale)
        least = np.exp(-log_most(over(CONSTANT, scale))) * (1 - scales.SLACK)
        bound = np.where(bracket < 0, bracket * np.minimum(least, LARGEST), bound)
    return np.where(np.arange(len(THRESHOLDS)) >= series.first_index, bound, np.inf)


class Limit:
    """An expression on its approach to an end."""

    def __init__(self, approach: Approach, expression: Expr) -> None:
        self.approach, self.expression = approach, expression

    @lazy
    def series(self) -> Series | None:
        return self.approach.series(self.expression, _shows_side)

    @lazy
    def trend(self) -> int | None:
        return None if self.series is None else self.approach.trend(self.series)

    def area_is_finite(self, moment: float = 0) -> bool | None:
        """Whether |x|^moment exp(expression) has a finite integral there.

        This is Bertrand's test: on which side of 1 / (z ln z ln ln z) does it fall?
        """
        power = moment + 1 if self.approach.exact is None else -1
        weights = (number(round(power)), ONE, ONE)
        border = add(*(monomial(weight, level(i + 1)) for i, weight in enumerate(weights)))

        def decides(series: Series) -> bool:
            return bool(add(series, border).only(1).terms) or series.is_infinite or series.settles

        if (series := self.approach.series(self.expression, decides)) is None:
            return None
        trend = self.approach.trend(add(series, border))
        if trend is None or (trend == 0 and not self.approach.is_live(series)):
            return None
        return trend < 0

    def rate(self, depth: int) -> float:
        """The limit of the expression over z (`depth` 0) or over ln z (1); NaN if unknown."""
        series = self.series
        if series is None or self.trend is None:
            return math.nan
        order = scales.compare(series.top, level(depth))
        if series.is_infinite or order > 0:
            return self.trend * math.inf
        lead = series.terms[0].coefficient if series.terms else ZERO
        return 0.0 if order < 0 else nearest(lead.value) if lead.is_number else extent(lead)[1]
