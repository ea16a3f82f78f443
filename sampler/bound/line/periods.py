"""The periodic parts of ln f, grouped by exact algebra into waves.

A wave is one phase, of which the phases of all its parts are whole multiples.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
from flint import arb, fmpq

from sampler.algebra import canonical
from sampler.algebra.canonical import KERNELS, UNIT, Expr, X, apply, combine, rebuild, subtract
from sampler.algebra.compiled import IntervalProgram
from sampler.algebra.convert import derivative
from sampler.arrays import Floats
from sampler.bound.line.pieces import Piece
from sampler.lazy import lazy
from sampler.numerics.balls import Intractable, Number, magnitude, nearest, precision, tidy, whole
from sampler.numerics.intervals import Interval

# A staircase such as floor counts too, being a straight line less a wave of period 1.
_PERIODIC = {name for name, kernel in KERNELS.items() if kernel.period or kernel.steps}
# Parts keep in step if their speeds are in a ratio of whole numbers up to this.
_MOST_TURNS = 24
# With more waves than this, or a longer period on the whole numbers, averaging would cost too much.
_MOST_WAVES, _LONGEST_WHOLE_PERIOD = 8, 2048


class Wave(NamedTuple):
    """It has made `speed * base` cycles at x. With a `period`, it repeats at whole numbers."""

    base: Expr
    speed: Number
    period: int | None = None

    def multiple(self, other: "Wave") -> int | None:
        """How many cycles the other makes in one of this, if that is a whole number."""
        return whole(tidy(other.speed / self.speed)) if other.base is self.base else None


class Waves:
    """`whole_period` is the period of the wave that repeats at whole numbers, or 0."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.waves: list[Wave] = []
        with precision():
            roots = [piece.log_f for piece in pieces if piece.log_f.oscillates or piece.log_f.jumps]
            parts = sorted(canonical.nodes(*roots), key=lambda part: part.rank)
            try:
                found = list(filter(None, map(_wave_of, parts)))
                self.waves = _in_step(found, bool(found) and pieces[0].span.discrete)
            except Intractable:
                pass
        self.whole_period = max((wave.period or 0 for wave in self.waves), default=0)

    def __len__(self) -> int:
        return len(self.waves)

    def phases(self, x: Floats) -> Floats:
        """Each wave's phase in cycles, along a new last axis."""
        bounds = self._program({"x": Interval(x.ravel(), x.ravel())})[: len(self)]
        return np.stack([phase.hi.reshape(x.shape) for phase in bounds], axis=-1)

    def speeds(self, box: Interval) -> Interval:
        """Bounds on each wave's cycles to a unit of x, along a new last axis."""
        bounds = self._program({"x": box})[len(self) :]
        return Interval(*(np.stack(ends, axis=-1) for ends in zip(*bounds, strict=True)))

    @lazy
    def _program(self) -> IntervalProgram:
        with precision():
            phases = [canonical.scale(wave.base, wave.speed) for wave in self.waves]
            return IntervalProgram([*phases, *map(derivative, phases)])


def with_phases(root: Expr, phases: Sequence[tuple[Wave, Expr]]) -> Expr:
    """The expression with these phases, in cycles, in place of the waves' own."""

    @cache
    def turn(part: Expr) -> Expr:
        return _turned(rebuild(part, turn), phases)

    return turn(root)


def _turned(part: Expr, phases: Sequence[tuple[Wave, Expr]]) -> Expr:
    if own := _wave_of(part):
        for wave, phase in phases:
            if (count := wave.multiple(own)) is not None:
                cycle, angle = _cycle(part), part.args[0]
                changes = ((own.base, -own.speed * cycle), (phase, count * cycle))
                new = combine(((angle, UNIT), *changes))
                is_floor = part.op == "floor"
                return subtract(angle, apply("fraction", new)) if is_floor else apply(part.op, new)
    return part


def _cycle(part: Expr) -> Number:
    return period() if (period := KERNELS[part.op].period) else UNIT


def _wave_of(part: Expr) -> Wave | None:
    """The terms of a periodic function's argument that are not periodic themselves."""
    terms = part.args[0].terms if part.op in _PERIODIC else ()
    if not (steady := [pair for pair in terms if not (pair[0].oscillates or pair[0].jumps)]):
        return None
    speed, base = canonical.content(combine(steady))
    return Wave(base, tidy(speed / _cycle(part)))


def _in_step(parts: list[Wave], discrete: bool) -> list[Wave]:
    waves: list[Wave] = []
    period = 0
    for part in parts:
        longer = math.lcm(period or 1, _period(part)) if discrete else 0
        if 0 < longer <= _LONGEST_WHOLE_PERIOD:
            period = longer
            continue
        for index, wave in enumerate(waves):
            if shared := _shared(wave, part):
                waves[index] = shared
                break
        else:
            waves.append(part)
        if len(waves) > _MOST_WAVES:
            return []
    return waves + ([Wave(X, fmpq(1, period), period)] if period else [])


def _period(wave: Wave) -> int:
    """How many whole numbers it takes to repeat; 0 if it does not do so soon."""
    if wave.base is not X:
        return 0
    speed = arb(wave.speed)
    turn = nearest(speed - speed.mid().floor())
    count = Fraction(turn).limit_denominator(_LONGEST_WHOLE_PERIOD).denominator
    return 0 if whole(tidy(wave.speed * count)) is None else count


def _shared(wave: Wave, other: Wave) -> Wave | None:
    """A wave of which both are low multiples."""
    if wave.base is other.base and magnitude(other.speed / wave.speed) <= _MOST_TURNS:
        for turns in range(1, _MOST_TURNS + 1):
            if (slower := Wave(wave.base, wave.speed / turns)).multiple(other) is not None:
                return slower
    return None
