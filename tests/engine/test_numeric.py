"""Formulas in floats: values beyond float range, and the rearranged tree for ln f."""

import math

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sampler import Target, parse
from sampler.expr.evaluation import FloatProgram, evaluate, evaluate_log
from sampler.expr.log_form import stable_log
from sampler.expr.tree import Var, X, as_node, call
from sampler.numerics.log_float import LogFloat

LINE = (-math.inf, math.inf)

FAR = [
    ("exp(-x^2/2)+exp(-x^2/3)", 100, lambda x: mp.exp(-x * x / 2) + mp.exp(-x * x / 3)),
    ("exp(-x)*1e300*1e300", 1000, lambda x: mp.exp(-x) * mp.mpf("1e600")),
    ("x^300*(1-x)^7000", 0.3, lambda x: x**300 * (1 - x) ** 7000),
    ("1/(1+x^2)", 1e200, lambda x: 1 / (1 + x * x)),
    ("(-2)^x", 2001, lambda x: (-2) ** x),
    ("choose(2000,x)", 1000, lambda x: mp.binomial(2000, x)),
    ("1/factorial(x)", 1000, lambda x: 1 / mp.factorial(x)),
    ("beta(x,x)", 5000, lambda x: mp.beta(x, x)),
    ("erfc(x)", 100, mp.erfc),
    ("Phi(x)", -100, mp.ncdf),
    ("i0(x)", 2000, lambda x: mp.besseli(0, x)),
    ("sinh(x)", -1000, mp.sinh),
    ("log1p(exp(x))", -1000, lambda x: mp.log1p(mp.exp(x))),
    ("log(1+exp(x))", 1000, lambda x: mp.log1p(mp.exp(x))),
    ("sin(exp(x))", -1000, lambda x: mp.sin(mp.exp(x))),
    ("sqrt(exp(x))", 2000, lambda x: mp.exp(x / 2)),
    ("max(0,exp(x),exp(2*x))", -1000, mp.exp),
    ("(exp(x)>exp(2*x))*x", -1000, lambda x: x),
]
CANCELLING = [
    ("exp(1e15*(cos(x)-1))", 3e-8, lambda x: mp.exp(10**15 * (mp.cos(x) - 1))),
    ("exp(-x^2/2+1e6*x-5e11)", 1e6 + 0.3, lambda x: mp.exp(-((x - 10**6) ** 2) / 2)),
    ("1/(x^2-2e6*x+1e12+1)", 1e6 + 0.3, lambda x: 1 / (1 + (x - 10**6) ** 2)),
    ("(1+x^2/1e14)^(-5e13)", 1.3, lambda x: (1 + x * x / 10**14) ** (-5 * 10**13)),
    ("log(1+x)", 1e-20, mp.log1p),
    ("1-exp(-x)", 1e-20, lambda x: -mp.expm1(-x)),
    ("3-3*erf(x)", 7, lambda x: 3 * mp.erfc(x)),
    ("1+erf(x)", -7, lambda x: mp.erfc(-x)),
    ("1-Phi(x)", 50, lambda x: mp.ncdf(-x)),
    ("1+tanh(x)", -30, lambda x: 2 / (1 + mp.exp(-2 * x))),
    ("cosh(x)-1", 1e-9, lambda x: mp.cosh(x) - 1),
]


def exact(reference, x):
    with mp.workdps(60):
        value = mp.re(reference(mp.mpf(x)))
        return float(mp.sign(value)), float(mp.log(abs(value)))


@pytest.mark.parametrize(("text", "x", "reference"), FAR, ids=[row[0] for row in FAR])
def test_values_beyond_float_range(text, x, reference):
    sign, size = evaluate_log(parse(text).tree, x)
    assert (sign, size) == pytest.approx(exact(reference, x), rel=1e-12)


@pytest.mark.parametrize(("text", "x", "reference"), FAR + CANCELLING, ids=lambda v: str(v)[:20])
def test_the_stable_tree_keeps_every_digit(text, x, reference):
    size = evaluate(stable_log(parse(text).tree, LINE), x)
    assert size == pytest.approx(exact(reference, x)[1], rel=1e-12)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("log(x)*(x>0)", 0), ("(x>0)/sqrt(x)", 0), ("1/gamma(x)", 0), ("sqrt(x)", math.nan)],
)
def test_a_false_condition_or_a_pole_below_makes_zero(text, expected):
    np.testing.assert_equal(evaluate(parse(text).tree, -1.0), expected)


def test_constants_and_repeated_parts_cost_nothing():
    assert FloatProgram(parse("gamma(9)/sqrt(2*pi)*x").tree).steps == 1
    assert FloatProgram(parse("sin(x)+sin(x)").tree).steps == 2


def test_a_program_takes_its_variables_in_the_order_given():
    rate = Var("rate")
    program = FloatProgram(rate**2 - X, (rate, X))
    rates, x = LogFloat(np.array([[2.0], [3.0]])), LogFloat(np.array([0.0, 1.0]))
    assert program.run(rates, x).value.tolist() == [[4, 3], [9, 8]]


def test_a_normal_or_poisson_likelihood_collapses():
    for factor in ("exp(-(x-{})^2/2)", "exp(-x)*x^{0}/factorial({0})"):
        tree = parse("*".join(f"({factor.format(k)})" for k in range(40))).tree
        assert FloatProgram(stable_log(tree, LINE)).steps < 10


@pytest.mark.parametrize(
    ("text", "x", "limit"),
    [("(sin(x)/x)^2", 0, 1), ("x^x", 0, 1), ("sin(pi*x)^2/(1-x)^2", 0, 0), ("(x^3-1)/(x-1)", 1, 3)],
)
def test_a_removable_point_has_its_limit(text, x, limit):
    assert math.exp(Target(text, (0, 2)).log_f(x)) == pytest.approx(limit)


@pytest.mark.parametrize(
    ("text", "support", "x", "reference"),
    [
        ("(x-sin(x))/x^3", (0, 1e-4), 3e-7, lambda x: (x - mp.sin(x)) / x**3),
        ("exp(1e14*(log(x)-x+1))", (0, 2), 1 + 2e-7, lambda x: mp.exp(1e14 * (mp.log(x) - x + 1))),
    ],
)
def test_high_precision_stands_in_where_no_rewrite_helps(text, support, x, reference):
    target = Target(text, support)
    assert target.log_tree is None
    assert target.log_f(x) == pytest.approx(exact(reference, x)[1], abs=1e-7)


@pytest.mark.parametrize(
    ("text", "support"), [("exp(-(x-1e16)^2/2)", None), ("exp(-x^2/2)", (1e7, "inf"))]
)
def test_what_floats_cannot_hold_is_refused(text, support):
    target = Target(text, support)
    assert (target.flaw.verdict, target.flaw.cause, target.law) == ("unknown", "precision", None)


trees = st.recursive(
    st.one_of(st.just(X), st.fractions(-3, 3, max_denominator=4).map(as_node)),
    lambda parts: st.one_of(
        st.builds(lambda a, b: a + b, parts, parts),
        st.builds(lambda a, b: a - b, parts, parts),
        st.builds(lambda a, b: a * b, parts, parts),
        st.builds(lambda a, b: a / b, parts, parts),
        st.builds(lambda a, b: a**b, parts, parts),
        st.builds(call, st.sampled_from(["exp", "log", "cos", "sqrt", "erf", "gamma"]), parts),
    ),
    max_leaves=7,
)


@given(trees)
def test_the_stable_tree_is_the_same_function(tree):
    x = np.array([-1.37, 0.213, 0.871, 2.443])
    plain, stable = evaluate_log(tree, x)[1], evaluate(stable_log(tree, LINE), x)
    usable = (np.abs(plain) < 12) & ~np.isnan(stable)
    np.testing.assert_allclose(stable[usable], plain[usable], atol=1e-7)


def test_a_long_table_is_one_look_up():
    weights = [k % 7 for k in range(200)]
    program = FloatProgram(parse(f"table({','.join(map(str, weights))})").tree)
    assert program(np.arange(1, 201)).tolist() == weights
    assert program.steps < 20
