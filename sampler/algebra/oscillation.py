"""Coefficients that keep oscillating, such as 2 + sin x: their period and their range."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from sampler.algebra.canonical import Expr, X, apply, combine, content, rebuild, scale
from sampler.algebra.compiled import Encloser, ball, enclose
from sampler.algebra.scales import LOG_PADDING
from sampler.arrays import Floats
from sampler.numerics.balls import Number, float_bounds, log_size, magnitude, nearest, tidy, whole
from sampler.numerics.intervals import Interval

# A common period is sought among this many multiples of the longest one.
_MOST_TURNS = 200
# At this many points, Arb decides a condition that intervals leave open.
_TIES = 8
# A period is bounded on this many cells, which run a little past it to cover its rounding.
_CELLS, _OVERLAP = 256, 1.001


class Cycle(NamedTuple):
    """The expression as a function of its phase, which is x itself if `in_x`."""

    expression: Expr
    period: Number
    in_x: bool


def cycle(root: Expr) -> Cycle | None:
    """One period of the expression, if it depends on x only through one repeating phase."""
    phases: set[Expr] = set()
    periods: list[Number] = []

    @cache
    def in_phase(part: Expr) -> Expr:
        if part is X:
            raise LookupError
        if part.kernel and part.kernel.period:
            return turn(part, part.kernel.period())
        return part if part.op == "noise" else rebuild(part, in_phase)

    def turn(part: Expr, period: Number) -> Expr:
        angle = part.args[0]
        inner = [(in_phase(term), weight) for term, weight in angle.terms if term.oscillates]
        if bare := [(term, weight) for term, weight in angle.terms if not term.oscillates]:
            speed, phase = content(combine(bare))
            phases.add(phase)
            periods.append(tidy(period / magnitude(speed)))
            inner.append((X, speed))
        return apply(part.op, combine(inner, angle.value))

    try:
        expression = in_phase(root)
    except LookupError:
        return None
    if len(phases) != 1:
        return None
    longest = max(periods)
    for turns in range(1, _MOST_TURNS):
        if all(whole(tidy(turns * longest / period)) is not None for period in periods):
            return Cycle(expression, tidy(turns * longest), phases == {X})
    return None


def whole_period(repeat: Cycle) -> int | None:
    """How many whole x it takes to repeat, if it ever does."""
    for turns in range(1, _MOST_TURNS) if repeat.in_x else ():
        if (count := whole(tidy(repeat.period * fmpq(turns)))) is not None:
            return count
    return None


@lru_cache(maxsize=1024)
def _swing(coefficient: Expr) -> tuple[float, float]:
    if (repeat := cycle(coefficient)) is None:
        values = enclose(coefficient)
    else:
        edges = np.linspace(0, nearest(repeat.period) * _OVERLAP, _CELLS + 1)
        box = {"x": Interval(edges[:-1], edges[1:])}
        values = Encloser(repeat.expression)(box, {"x": (edges[:-1] + edges[1:]) / 2}).values
    return float(values.lo.min()), float(values.hi.max())


def extent(coefficient: Expr) -> tuple[float, float]:
    """Bounds that hold for every x."""
    return float_bounds(coefficient.value) if coefficient.is_number else _swing(coefficient)


def amplitude(coefficient: Expr) -> tuple[Number, Expr]:
    """A positive number, perhaps far beyond floats, and a coefficient of modest size."""
    size = max(map(magnitude, (coefficient.value, *(weight for _, weight in coefficient.terms))))
    return size, scale(coefficient, 1 / size)


def steady_sign(coefficient: Expr) -> int:
    """1 or -1 if it stays on that side of 0 and away from it, else 0."""
    if coefficient.is_number:
        return 1 if coefficient.value > 0 else -1
    lo, hi = _swing(amplitude(coefficient)[1])
    return (lo > 0) - (hi < 0)


def log_magnitude(coefficient: Expr, *, upwards: bool = False) -> float:
    """ln of a bound on its size or, with `upwards`, on its positive part."""
    if coefficient.is_number:
        size, swing = coefficient.value, float(not upwards or coefficient.value > 0)
    else:
        size, unit = amplitude(coefficient)
        lo, hi = _swing(unit)
        swing = hi if upwards else max(-lo, hi)
    if not swing > 0:
        return -math.inf
    logs = log_size(size), math.log(swing)
    return sum(logs) + LOG_PADDING * (1 + sum(map(abs, logs)))


def most_seen(coefficient: Expr, x: Floats) -> float:
    """A value that it certainly reaches or exceeds at one of these points."""
    if coefficient.is_number:
        return extent(coefficient)[0]
    values = enclose(coefficient, x, x)
    # Intervals cannot decide a tie such as mod(x, 3) == 0, but Arb can.
    likeliest = x[np.argsort(-values.hi, kind="stable")[: _TIES if coefficient.jumps else 0]]
    exact = (float_bounds(ball(coefficient, {"x": arb(point)}))[0] for point in likeliest.tolist())
    return max([float(values.lo.max()), *exact])
