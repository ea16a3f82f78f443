"""The bounds beyond the cores, against values in high precision at points out there."""

import math
import random

import numpy as np
import pytest
from flint import arb, fmpq

from sampler import parse
from sampler.algebra.compiled import ball
from sampler.algebra.convert import Converter
from sampler.algebra.scales import THRESHOLDS
from sampler.bound.plane.outer_bounds import OuterBounds
from sampler.bound.plane.sectors import Tiling
from sampler.numerics.balls import float_bounds
from sampler.numerics.budget import limited

FORMS = [
    *("({}+{})", "({}-{})", "({}*{})", "({}/(1+{}^2))", "max({},{})", "min({},{})", "({}/{})"),
    *("(-{}^2)", "({}^3)", "abs({})", "sqrt(abs({}))", "log(1+{}^2)", "exp(-{}^2)", "atan({})"),
    *("sin({})", "Phi({})", "lgamma(1+abs({}))", "floor({})", "({}*({}>1))", "log(abs({}))"),
]
PLANE, QUADRANT = [(None, None)] * 2, [(fmpq(0), None)] * 2
# The ends of each axis, and its singular places.
TILINGS = [(PLANE, [[], []]), (QUADRANT, [[], [fmpq(0)]]), (PLANE, [[fmpq(0)], [fmpq(0)]])]


def formula(dice, depth):
    if not depth:
        return dice.choice(["x", "y", "x", "y", "(x-2)", "(2*y+1)", "3", "(x-y)"])
    parts = (formula(dice, dice.randrange(depth)) for _ in range(2))
    return dice.choice(FORMS).format(formula(dice, depth - 1), *parts)


def points_beyond(dice, reach, ends, singular):
    """One coordinate is past the reach, at an infinite or a singular end."""
    for _ in range(60):
        axis, far = dice.randrange(2), reach * 10 ** dice.expovariate(0.5)
        other = dice.choice(
            [far ** dice.uniform(-2.5, 2.5), far * dice.random(), 3 * dice.random()]
        )
        lead = 1 / far if singular[axis] and dice.random() < 0.5 else far
        signs = [1 if lo is not None else dice.choice([-1, 1]) for lo, _ in ends]
        yield np.multiply(signs, [lead, other][:: 1 - 2 * axis]).tolist()


def check(seed):
    """1 if the formula has a finite bound, which is then held against values; else 0."""
    dice, (ends, singular) = random.Random(seed), TILINGS[seed % len(TILINGS)]
    text = f"{formula(dice, 3)}-{dice.choice(['0', '(x^2+y^2)', 'log(1+x^2+y^2)'])}"
    with limited():
        expression = Converter()(parse(text, 2).tree)
        outer = OuterBounds(expression, Tiling(ends, singular), share=0.3)
        outer.refine(-10, 0.01)
        index = outer.reach(outer.uppers[-1] + 1)
        if (upper := outer.uppers[index]) == np.inf:
            return 0
        assert outer.divergence is None, text
        assert outer.lower <= upper, text
        for x, y in points_beyond(dice, THRESHOLDS[index], ends, singular):
            value = float_bounds(ball(expression, {"x": arb(x), "y": arb(y)}))[0]
            assert value <= upper or math.isclose(value, upper, abs_tol=1e-12), (text, x, y)
    return 1


@pytest.mark.parametrize("start", [15, 30, 45])
def test_no_value_beyond_the_cores_is_above_the_bound(start):
    assert sum(map(check, range(start, start + 15))) >= 3
