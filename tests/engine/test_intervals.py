"""The rigorous forms against Arb and mpmath, and what `Shape` tells the rest of the engine."""

import math
import random

import numpy as np
import pytest
from flint import arb, fmpq
from mpmath import mp

from sampler import InputError, Target, parse
from sampler.algebra.canonical import KERNELS
from sampler.algebra.compiled import IntervalProgram, ball
from sampler.algebra.convert import Converter, derivative
from sampler.algebra.expansion import Expansion, TooShort
from sampler.algebra.scales import THRESHOLDS
from sampler.algebra.simplify import Subinterval
from sampler.expr.evaluation import evaluate, evaluate_log
from sampler.expr.functions import FUNCTIONS
from sampler.expr.parametric import PARAMETRIC
from sampler.numerics.balls import precision
from sampler.numerics.intervals import Interval
from tests.engine.mp_values import mp_value
from tests.engine.random_problems import random_formula

LINE, HALF = ("-inf", "inf"), (0, "inf")
PAIRS = {"min", "max", "log_sum", "log_gap"}
ONLY_BOUNDS = {"where", "jump", "noise", "stair"}


def test_every_function_has_a_rigorous_form():
    assert all(f.kernel or f.reduction or f.definition for f in FUNCTIONS.values())


@pytest.mark.parametrize("name", sorted(KERNELS.keys() - ONLY_BOUNDS - PARAMETRIC.keys()))
def test_the_margins_cover_the_errors_of_numpy_and_scipy(name):
    rng, count = np.random.default_rng(1), 3000
    sizes = np.concatenate([rng.uniform(-12, 12, count), rng.uniform(-323, 308, count // 3)])
    x = np.concatenate([10**sizes, rng.uniform(0, 30, count)])
    if name not in ("log_gamma", "digamma", "zeta"):
        x *= rng.choice([-1, 1], len(x))
    other = np.where(rng.random(len(x)) < 0.3, 0, x + rng.normal(0, 3, len(x)))
    points = [x, other] if name in PAIRS else [np.full_like(x, 3), x] if name == "zeta" else [x]
    width = np.abs(x) * rng.choice([0, 1e-3, 2], len(x))
    cells = [Interval(point - width * (point is x), point) for point in points]
    with precision():
        lo, hi = KERNELS[name].bounds(*cells)
        for least, most, *args in zip(lo, hi, *points, strict=True):
            value = KERNELS[name].ball(*map(arb, args))
            assert not (value < least or value > most), args
    assert np.isfinite(hi).mean() > 0.5


def test_the_numpy_log_and_interval_forms_agree():
    compared = 0
    for seed in range(250):
        rng = random.Random(seed)
        try:
            tree = parse(random_formula(rng, 3)).tree
        except InputError:
            continue
        x = np.array([rng.uniform(-3, 3) for _ in range(6)])
        with precision():
            expression = Converter()(tree)
            program = IntervalProgram([expression, derivative(expression)])
            values, slopes = program({"x": Interval(x - 1e-9, x + 1e-9)})
        plain, (sign, size) = evaluate(tree, x), evaluate_log(tree, x)
        for i, point in enumerate(x):
            with mp.workdps(60):
                try:
                    exact, beside = (mp_value(tree, mp.mpf(point) + step) for step in (0, 1e-20))
                except (ValueError, ArithmeticError):
                    continue
                if not 1e-6 < abs(exact) < 1e6 or values.hi[i] - values.lo[i] > 1e-4:
                    continue
                assert values.lo[i] <= exact <= values.hi[i], seed
                slope = float((beside - exact) / 1e-20)
                assert slopes.lo[i] - 1e-15 <= slope <= slopes.hi[i] + 1e-15, seed
            assert plain[i] == pytest.approx(float(exact), rel=1e-6), seed
            assert sign[i] * math.exp(size[i]) == pytest.approx(float(exact), rel=1e-6), seed
            compared += 1
    assert compared > 800


def scale_at(scale, z):
    def key_at(key):
        if not isinstance(key, int):
            return scale_at(key, z)
        return (key_at(key - 1) if key else z).log()

    return sum((weight.value * key_at(key) for key, weight in scale), arb(0)).exp()


@pytest.mark.parametrize("order", [0, 1, 2, 4])
@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("lgamma(x+3.5)-lgamma(2x)", None),
        ("log(erfc(x/3))+log(erfc(-x))", None),
        ("digamma(x+2)", None),
        ("digamma(3x)", 0),
        ("log(i0(x))", None),
        ("log(i0(9x))", 0),
        ("atan(x-7)*sqrt(x^2+40x)", None),
        ("log(exp(-x)+1000exp(-1.1x))", None),
        ("(2+sin(x)+1/x)^-0.5", None),
        ("(1+50/x)^x", None),
        ("log(x+log(x)^3)", None),
        ("(x-sin(x))/x^2+x^x", 0),
        ("gamma(30x)*abs(x-0.01)", 0),
        ("log(erfcx(x/3))", None),
        ("log(gammaincc(7.5,x)*gammaincc(0.2,2x))", None),
        ("log(gammainc(2.5,9x)*gammaincc(0.4,x))", 0),
        ("log(gammainc(x,3))", None),
        ("gammaincc(2+x,3-x)+gammainc(2,1+x)", 0),
        ("log(betainc(2.5,30,x)*betaincc(0.3,2,x))", 0),
        ("log(betainc(x,3,0.4))", None),
        ("log(stdtr(3.5,-x))", None),
        ("log(iv(2.5,x)*kv(4,x)*iv(0.1,x)*kv(0,x))", None),
        ("log(iv(2.5,3x)*kv(0.3,x)*kv(4,x))", 0),
        ("kv(0,x)", 0),
    ],
)
def test_a_series_stays_within_its_remainder(text, at, order):
    with precision():
        end = None if at is None else fmpq(at)
        expression = Subinterval(fmpq(0), None).restrict(Converter()(parse(text).tree))
        try:
            series = Expansion(end, 1 if at is None else -1, order)(expression)
        except TooShort:
            assert order < 4
            return
        scale, log_bounds = series.remainder
        log_bounds, checked = np.broadcast_to(log_bounds, THRESHOLDS.shape), 0
        for index in range(series.first_index, 14):
            for z in THRESHOLDS[index] * np.array([1, 1.3, 5]):
                point = {"x": arb(z) if at is None else 1 / arb(z)}
                terms = (ball(c, point) * scale_at(s, arb(z)) for s, c in series.terms)
                error = abs(ball(expression, point) - sum(terms))
                assert not error > arb(log_bounds[index]).exp() * scale_at(scale, arb(z))
                checked += bool(error.is_finite() and log_bounds[index] < np.inf)
    assert checked >= 6


def test_enclose_holds_ln_f_over_cells_that_cross_breaks():
    target = Target("x^2*(x<1)+exp(-x)*(x>2)", HALF)
    a, b = np.array([0.2, 0.5, 1.2, 1.5, 3]), np.array([0.3, 1, 1.8, 2.5, 3])
    lo, hi, slope_lo, slope_hi = target.piecewise.enclose(a, b)
    assert lo == pytest.approx([math.log(0.04), math.log(0.25), -math.inf, -math.inf, -3])
    assert hi == pytest.approx([math.log(0.09), 0, -math.inf, -2, -3])
    assert slope_lo == pytest.approx([2 / 0.3, 2, -math.inf, -math.inf, -1])
    assert slope_hi == pytest.approx([10, 4, math.inf, math.inf, -1])
    assert target.piecewise.breaks == (0, 1, 2)


def test_precise_reaches_between_the_floats_beside_a_pole():
    piecewise = Target("abs(cos(x))^-0.5", (0, 3)).piecewise
    assert piecewise.precise(math.pi / 2, [1e-40, -1e-40]) == pytest.approx(20 * math.log(10))
    assert piecewise.precise([0, 4]).tolist() == [pytest.approx(0), -math.inf]


def test_ends_tell_powers_rates_and_moments():
    pole, tail = Target("x^-0.25/(1+x^2)", HALF).piecewise.pieces[0].ends
    assert (pole.power, pole.bounded, pole.integrable()) == (-0.25, False, True)
    assert (tail.power, tail.rate) == (-2.25, 0)
    assert [tail.integrable(moment) for moment in (0, 1, 2)] == [True, True, False]
    left, right = Target("exp(3x-exp(x))", LINE).piecewise.pieces[0].ends
    assert (left.rate, right.rate, right.power) == (3, math.inf, -math.inf)


def test_supremum_dominates_a_tail_or_says_that_nothing_does():
    piecewise = Target("exp(-x^2/2)", LINE).piecewise
    assert piecewise.supremum(parse("exp(-3x)").tree, 2, math.inf) == pytest.approx(4.5, abs=1e-9)
    assert piecewise.supremum(parse("exp(-x^2)").tree, 2, math.inf) == math.inf
    pole = Target("abs(x-0.3137)^-0.5", (0, 1)).piecewise
    assert pole.supremum(parse(f"abs(x-{0.3137:.30f})^-0.55").tree, 0.15, 0.3137) > -1
