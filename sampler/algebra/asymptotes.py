"""What the series at a tail or a pole says of f there: an upper bound, and its value.

Places are given by their depth s = ln z, where z is |x| in a tail, and 1/distance at a finite end.
In s, the integrand is h = f z in a tail and f / z at a finite end.
"""

import math

import numpy as np
from flint import fmpq

from sampler.algebra import scales
from sampler.algebra.canonical import number
from sampler.algebra.ends import Approach, ceiling
from sampler.algebra.oscillation import extent
from sampler.algebra.scales import THRESHOLDS, Key, Scale
from sampler.algebra.series import Series, Term, add, monomial
from sampler.arrays import Floats
from sampler.lazy import lazy
from sampler.numerics.balls import exact, log_size, nearest, precision

_DEPTHS = np.log(THRESHOLDS)
# The bound falls a little more slowly than h, to leave room for a factor such as ln z.
_ROOF_SHARE = 63 / 64
# Steep enough for the variance, which weights h by z^2.
_STEEPEST_ROOF = 4.0
# A lower power of ln z varies too slowly to raise a narrow bump.
_MODEST_POWER = 100


class Asymptote:
    """ln f on its approach to one end, from a series that shows f to have a finite area there."""

    def __init__(self, approach: Approach, series: Series) -> None:
        self.at, self.side = approach.at, approach.side
        # 1 if distances grow with depth, and -1 if they shrink.
        self.way = 1 if math.isinf(self.at) else -1
        with precision():
            self._series = _times_power(series, fmpq(self.way))
            self._moments = [_times_power(self._series, fmpq(self.way * k)) for k in range(3)]

    def depth(self, anchor: Floats | float, direction: Floats, log_distance: Floats) -> Floats:
        """The depth at this distance from an anchor; NaN beyond a finite end, or beyond 0."""
        offset = direction * np.exp(log_distance)
        if self.way > 0:
            return np.log(self.side * (anchor + offset))
        rounded = np.log(self.side * ((self.at - anchor) - offset))
        return -np.where((anchor == self.at) & (direction != self.side), log_distance, rounded)

    def log_upper(self, depth: Floats) -> Floats:
        """A bound on ln f at each depth."""
        decay, heights = self._upper
        return np.fmin(_from_index(heights, depth) - (decay + self.way) * depth, np.inf)

    def log_mass(self, start: Floats, stop: Floats) -> Floats:
        """Bounds on ln ∫ distance^k f between these depths, in columns for k = 0, 1, 2."""
        decay, heights = self._upper
        rate = decay - self.way * np.arange(3)
        start, length = start[:, None], (stop - start)[:, None]
        span = np.where(rate > 0, np.log(np.fmin(length, 1 / rate)), np.log(length) - rate * length)
        return np.fmin(_from_index(heights, start) - rate * start + span, np.inf)

    def log_error(self, start: Floats) -> Floats:
        """ln of how far `log_h` can be off from this depth on; inf where it is of no use."""
        return _from_index(self._log_errors, start)

    def log_h(self, depth: Floats, moment: int = 0) -> Floats:
        """ln of h times distance^moment, by the terms of the series that do not oscillate."""
        total = np.zeros(depth.shape)
        with precision():
            for scale, coefficient in self._moments[moment].terms:
                if coefficient.is_number and not scale:
                    total += nearest(coefficient.value)
                elif coefficient.is_number:
                    size = np.exp(log_size(coefficient.value) + _log_of(scale, depth))
                    total += size if coefficient.value > 0 else -size
        return total

    def log_f(self, depth: Floats) -> Floats:
        return self.log_h(depth) - self.way * depth

    @lazy
    def is_smooth(self) -> bool:
        """Whether f settles on a curve that does not oscillate."""
        series = self._series
        steady = all(value.is_number for scale, value in series.terms if scales.growth(scale) >= 0)
        return steady and series.settles and not series.is_infinite

    @lazy
    def _upper(self) -> tuple[float, Floats]:
        """A rate, and for each threshold a height: ln h <= height - rate s from there on."""
        series, decay = self._series, _STEEPEST_ROOF
        with precision():
            if series.is_infinite:
                return decay, np.where(
                    np.arange(len(THRESHOLDS)) < series.first_index, np.inf, -np.inf
                )
            if (order := scales.compare(series.top, scales.level(1))) <= 0:
                power = extent(series.terms[0].coefficient)[1] if series.terms else 0.0
                decay = min(decay, -power * _ROOF_SHARE) if order == 0 and power < 0 else 0.0
            raised = _times_power(series, exact(decay))
            return decay, ceiling(raised) + extent(raised.constant)[1]

    @lazy
    def _log_errors(self) -> Floats:
        """They are finite only where the terms make a curve that has no bump of its own."""
        if not self.is_smooth:
            return np.full(len(THRESHOLDS), np.inf)
        series, fading = self._series, self._series.only(-1)
        with precision():
            wavy = tuple(term for term in fading.terms if not term.coefficient.is_number)
            errors = fading._replace(terms=wavy).log_size()
            # The leading term outweighs all that could raise a narrow bump; the rest is small.
            terms = series.only(1).terms
            steep = (*terms[:1], *(term for term in terms[1:] if not _is_gentle(term)))
            plain = ceiling(Series(steep, None, series.first_index)) < 0
            plain &= fading.log_size() < 0
        return np.where(plain, errors, np.inf)


def _is_gentle(term: Term) -> bool:
    """Whether the term stands for a modest power of ln z, or of a still slower logarithm."""
    is_slow = scales.compare(term.scale, scales.level(2)) <= 0
    return is_slow and abs(nearest(term.coefficient.value)) < _MODEST_POWER


def _times_power(series: Series, power: fmpq) -> Series:
    """The series of ln f for that of ln(f z^power)."""
    return add(series, monomial(number(power), scales.level(1)))


def _from_index(bounds: Floats, depth: Floats) -> Floats:
    indices = np.searchsorted(_DEPTHS, np.nan_to_num(depth), "right")
    return np.asarray(np.fmin.accumulate(np.append(np.inf, bounds))[indices])


def _log_of(scale: Scale, depth: Floats) -> Floats:
    return sum((nearest(weight.value) * _value(key, depth) for key, weight in scale), 0 * depth)


def _value(key: Key, depth: Floats) -> Floats:
    if not isinstance(key, int):
        return np.exp(_log_of(key, depth))
    return np.log(_value(key - 1, depth)) if key else depth
