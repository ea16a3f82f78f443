"""Asymptotic series in z, as z goes to infinity, with remainders that are bounded and not guessed.

Series are added, multiplied and put into Taylor's formula with Lagrange's remainder.
A coefficient is a number, or an expression in x that oscillates within known limits.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cmp_to_key, lru_cache, reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from flint import fmpq

from sampler.algebra import canonical, scales
from sampler.algebra.canonical import INFINITY, MINUS_INFINITY, ONE, ZERO, Expr, X
from sampler.algebra.compiled import IntervalProgram, enclose
from sampler.algebra.convert import derivative
from sampler.algebra.oscillation import extent, log_magnitude
from sampler.algebra.scales import CONSTANT, THRESHOLDS, Scale, log_most, over, times
from sampler.arrays import Bools, Floats
from sampler.numerics.balls import Intractable
from sampler.numerics.intervals import outward

# Further terms, and those past this many nodes of oscillating coefficients, join the remainder.
_MOST_TERMS, _MOST_BULK = 12, 60
# The distances from its centre within which a Taylor series has its remainder bounded.
_RADII = 4.0 ** np.arange(-30, 0) * 2


class Term(NamedTuple):
    scale: Scale
    coefficient: Expr


class Remainder(NamedTuple):
    """At most exp(log_bound) times the scale, in size."""

    scale: Scale
    log_bound: Floats | float


class Series(NamedTuple):
    """Terms, fastest first, and a remainder. It holds from `THRESHOLDS[first_index]` on."""

    terms: tuple[Term, ...] = ()
    remainder: Remainder | None = None
    first_index: int = 0

    @property
    def constant(self) -> Expr:
        return next((term.coefficient for term in self.terms if not term.scale), ZERO)

    @property
    def is_constant(self) -> bool:
        return self.remainder is None and not any(term.scale for term in self.terms)

    @property
    def is_infinite(self) -> bool:
        return self.constant in (INFINITY, MINUS_INFINITY)

    @property
    def top(self) -> Scale:
        """The fastest scale in it."""
        return self.terms[0].scale if self.terms else (self.remainder or Term((), ZERO)).scale

    @property
    def settles(self) -> bool:
        """Whether the remainder goes to 0."""
        return self.remainder is None or scales.growth(self.remainder.scale) < 0

    def only(self, growth: int) -> "Series":
        """The growing terms (1), or the vanishing ones with the remainder (-1)."""
        terms = tuple(term for term in self.terms if scales.growth(term.scale) == growth)
        return Series(terms, self.remainder if growth < 0 else None, self.first_index)

    def from_index(self, index: int) -> "Series":
        return self._replace(first_index=max(self.first_index, index))

    def sizes(self, *, upwards: bool = False) -> list[Remainder]:
        """A bound on each part or, with `upwards`, on each that may be positive."""
        bounds = (Remainder(scale, log_magnitude(c, upwards=upwards)) for scale, c in self.terms)
        sizes = [size for size in bounds if not upwards or size.log_bound > -math.inf]
        return sizes + ([self.remainder] if self.remainder else [])

    def log_size(self, unit: Scale = CONSTANT) -> Floats:
        """ln of a bound on its size, in units of a scale."""
        return _log_total(self.sizes(), unit)

    def first_index_below(self, log_bound: float = 0, unit: Scale = CONSTANT) -> int:
        """The threshold from which its `log_size` stays below the bound."""
        return first_index_where(self.log_size(unit) < log_bound)


def monomial(coefficient: Expr, scale: Scale = CONSTANT) -> Series:
    return Series(() if coefficient is ZERO else (Term(scale, coefficient),))


def first_index_where(holds: Bools) -> int:
    failures = np.flatnonzero(np.logical_not(holds))
    return int(failures[-1]) + 1 if len(failures) else 0


def _log_total(sizes: Sequence[Remainder], unit: Scale) -> Floats:
    logs = (size.log_bound + log_most(over(size.scale, unit)) for size in sizes)
    total: Floats = reduce(np.logaddexp, logs, np.full_like(THRESHOLDS, -np.inf))
    return np.fmin(total, np.inf)


def _gather(terms: Iterable[Term], remainders: list[Remainder], first_index: int) -> Series:
    sums = [Term(*pair) for pair in scales.collect(terms, scales.compare)]
    # Oscillating coefficients swell with each product, so few of them are kept.
    bulk = accumulate(0 if value.is_number else value.size for _, value in sums[1:])
    count = min(_MOST_TERMS, 1 + sum(size <= _MOST_BULK for size in bulk))
    unknown = [part.scale for part in remainders] + [term.scale for term in sums[count:][:1]]
    if not unknown:
        return Series(tuple(sums), None, first_index)
    cut = max(unknown, key=cmp_to_key(scales.compare))
    kept = tuple(term for term in sums if scales.compare(term.scale, cut) > 0)
    lost = remainders + Series(tuple(sums[len(kept) :])).sizes()
    if len(lost) == 1:
        return Series(kept, lost[0], first_index)
    return Series(kept, Remainder(cut, _log_total(lost, cut)), first_index)


def add(*parts: Series) -> Series:
    first_index = max(part.first_index for part in parts)
    if infinite := {part.constant for part in parts if part.is_infinite}:
        if len(infinite) > 1:
            raise Intractable
        return monomial(infinite.pop()).from_index(first_index)
    remainders = [part.remainder for part in parts if part.remainder]
    return _gather((term for part in parts for term in part.terms), remainders, first_index)


def scaled(series: Series, coefficient: Expr, scale: Scale = CONSTANT) -> Series:
    """The series times one term."""
    if coefficient is ONE and not scale:
        return series
    if coefficient is ZERO:
        return Series()
    terms = [Term(times(s, scale), canonical.multiply(c, coefficient)) for s, c in series.terms]
    if rest := series.remainder:
        rest = Remainder(times(rest.scale, scale), rest.log_bound + log_magnitude(coefficient))
    return Series(tuple(terms), rest, series.first_index)


def multiply(left: Series, right: Series) -> Series:
    if left.is_infinite or right.is_infinite:
        raise Intractable
    first_index = max(left.first_index, right.first_index)
    if len(right.terms) == 1 and not right.remainder:
        return scaled(left, right.terms[0].coefficient, right.top).from_index(first_index)
    terms = [
        Term(times(s, t), canonical.multiply(c, d)) for s, c in left.terms for t, d in right.terms
    ]
    remainders = [
        Remainder(times(rest.scale, other.top), rest.log_bound + other.log_size(other.top))
        for rest, other in ((left.remainder, right), (right.remainder, left))
        if rest and (other.terms or other.remainder)
    ]
    return _gather(terms, remainders, first_index)


def _substitute(function: Expr, value: Expr) -> Expr:
    return value if function is X else canonical.rebuild(function, lambda u: _substitute(u, value))


@lru_cache(maxsize=512)
def _taylor_table(function: Expr, centre: Expr, order: int) -> tuple[list[Expr], Floats]:
    """Taylor coefficients, and ln of the most that the next can be within each of _RADII."""
    coefficients = []
    for count in range(1, order + 1):
        coefficients.append(_substitute(function, centre))
        function = canonical.scale(derivative(function), fmpq(1, count))
    if any(INFINITY in canonical.nodes(coefficient) for coefficient in coefficients):
        raise Intractable
    lo, hi = extent(centre)
    values = enclose(function, *outward(lo - _RADII, hi + _RADII))
    most = np.maximum(-values.lo, values.hi)
    return coefficients, np.append(np.log(most) + scales.SLACK, math.inf)


def taylor(function: Expr, centre: Expr, offset: Series, order: int) -> Series:
    """function(centre + offset) for a vanishing offset, with Lagrange's remainder."""
    if not offset.terms and not offset.remainder:
        return monomial(_substitute(function, centre)).from_index(offset.first_index)
    coefficients, log_next = _taylor_table(function, centre, order)
    relative = offset.log_size(offset.top)
    radius = np.searchsorted(np.log(_RADII), relative + log_most(offset.top) + scales.SLACK)
    last = scales.raised(offset.top, canonical.number(order))
    parts = [Series((), Remainder(last, log_next[radius] + order * relative), offset.first_index)]
    parts.append(monomial(coefficients[0]))
    power = None
    for coefficient in coefficients[1:]:
        power = offset if power is None else multiply(power, offset)
        parts.append(scaled(power, coefficient))
    return add(*parts)


def mean_value(name: str, centres: Sequence[Expr], offsets: Sequence[Series]) -> Series:
    """A function of several arguments at vanishing offsets, to first order."""
    if not (value := canonical.apply(name, *centres)).is_number:
        raise Intractable
    names = [str(place) for place in range(len(centres))]
    function = canonical.apply(name, *map(canonical.variable, names))
    slopes = [derivative(function, canonical.variable(each)) for each in names]
    box = {}
    for each, centre, offset in zip(names, centres, offsets, strict=True):
        (lo, hi), radius = extent(centre), np.exp(offset.log_size() + scales.SLACK)
        box[each] = outward(lo - radius, hi + radius)
    parts = [monomial(value).from_index(max(offset.first_index for offset in offsets))]
    for slope, offset in zip(IntervalProgram(slopes, names)(box), offsets, strict=True):
        if offset.terms or offset.remainder:
            steepest = np.log(np.maximum(-slope.lo, slope.hi)) + scales.SLACK
            parts.append(Series((), Remainder(offset.top, steepest + offset.log_size(offset.top))))
    return add(*parts)
