"""The verdict, the integrals and the draws in two dimensions, against values worked by hand."""

from concurrent.futures import ThreadPoolExecutor
from math import e, erf, exp, log, pi, sqrt

import numpy as np
import pytest
from scipy import stats

from sampler import InputError, Problem2D
from sampler.plane import Target2D
from tests.case_files import rows

UNIT, BOX, LINE, HALF = (0, 1), (-1, 1), ("-inf", "inf"), (0, "inf")
SPIKE = "exp(-((x-0.3137)^2+(y-0.7211)^2)/2e-12)"
DISC = "(x^2+y^2<=1)"


def make(f, side, g=None):
    g = g or "uniform({},{})".format(*side)
    return Problem2D(f, (side, side), g if isinstance(g, tuple) else (g, g))


# f, each side of the support, g, M, Z, mean, variance; None where it is not worked out.
# fmt: off
VALID = [
    ("max(0,1-x^2-y^2)*(5-x)", LINE, "normal(0,1)", None, 5 * pi / 2, (-1 / 30, 0), None),
    ("(x-2)*(y-2)", UNIT, None, 4, 9 / 4, (4 / 9, 4 / 9), None),
    ("x*y", UNIT, None, 1, 1 / 4, (2 / 3, 2 / 3), (1 / 18, 1 / 18)),
    ("sin(x)*sin(y)", (0, "pi"), None, pi**2, 4, (pi / 2,) * 2, (pi**2 / 4 - 2,) * 2),
    (f"1+1e11*{SPIKE}", UNIT, None, 1 + 1e11, 1 + 0.2 * pi, None, None),
    (SPIKE, UNIT, None, 1, 2e-12 * pi, (0.3137, 0.7211), (1e-12, 1e-12)),
    (f"2+x+0.001*{SPIKE}", UNIT, None, 3, 2.5, (8 / 15, 0.5), None),
    ("exp(-(x-y)^2/1e-10)", UNIT, None, 1, None, None, None),
    ("exp(-(x-y)^2/1e-4)", UNIT, None, 1, sqrt(pi) * 1e-2 - 1e-4, (0.5, 0.5), None),
    ("1+1e4*exp(-(x-0.4-y/1000)^2/1e-10)", UNIT, None, 10001, 1 + sqrt(pi) / 10, None, None),
    ("exp(-(sqrt(x^2+y^2)-1)^2/2e-4)", (-2, 2), None, 16, 0.02 * pi * sqrt(2 * pi), (0, 0), None),
    (f"(x^2+y^2)*{DISC}", BOX, None, 4, pi / 2, (0, 0), (1 / 3, 1 / 3)),
    (f"(2+x+y)*{DISC}", BOX, None, 8 + 4 * sqrt(2), 2 * pi, (1 / 8, 1 / 8), None),
    (f"sqrt(1-x^2-y^2)*{DISC}", BOX, None, 4, 2 * pi / 3, (0, 0), (0.2, 0.2)),
    (DISC, (-2, 2), "uniform(-1,1)", 4, pi, (0, 0), (0.25, 0.25)),
    (DISC, LINE, "normal(0,1)", 2 * pi * sqrt(e), pi, (0, 0), (0.25, 0.25)),
    ("(x+y)*(x+y<1)", UNIT, None, 1, 1 / 3, (3 / 8, 3 / 8), None),
    ("x*y*(1-x-y)*(x+y<1)", UNIT, None, 1 / 27, 1 / 120, (1 / 3, 1 / 3), (2 / 63, 2 / 63)),
    ("(abs(x)+abs(y)<1)", BOX, None, 4, 2, (0, 0), (1 / 6, 1 / 6)),
    ("(abs(x-y)<1e-6)", UNIT, None, 1, None, None, None),
    ("(abs(x-y)<0.01)", UNIT, None, 1, 0.02 - 1e-4, (0.5, 0.5), None),
    ("(0.25<x^2+y^2<1)", BOX, None, 4, 0.75 * pi, (0, 0), (5 / 16, 5 / 16)),
    ("1+1e9*((x-0.3)^2+(y-0.6)^2<1e-10)", UNIT, None, 1e9 + 1, 1 + pi / 10, None, None),
    ("1+1e8*(x>0.3)*(y>0.6)*(x+y<0.9001)", UNIT, None, 1e8 + 1, 1.5, None, None),
    ("max(0,1-x^2-y^2)", BOX, None, 4, pi / 2, (0, 0), (1 / 6, 1 / 6)),
    ("min(x+y,2-x-y)", UNIT, None, 1, 2 / 3, (0.5, 0.5), None),
    ("mod(floor(4x)+floor(4y),2)", UNIT, None, 1, 0.5, (0.5, 0.5), (1 / 12, 1 / 12)),
    ("1+sin(20x)*cos(20y)", (0, "pi"), None, 2 * pi**2, pi**2, None, None),
    ("min((y<0),abs(x))", BOX, None, 4, 1, (0, -0.5), (0.5, 1 / 12)),
    ("-x*log(x)*y", UNIT, None, 1 / e, 1 / 8, (4 / 9, 2 / 3), None),
    ("y^-10*exp(-(10(x-1)^2+4)/(2y^2))", (0, 5), None, 25 * 0.4**-5 / e**5, None, None, None),
    ("1+sin(sqrt(x^2+y^2))/sqrt(x^2+y^2)", (-8, 8), None, 512, None, (0, 0), None),
    ("max(0,y-sin(9x)/2)/(0.1+(x*y+0.66)^2)+1+tanh(5*(abs(x)+abs(y)-1.44))+(y-sin(1.5x)/2)^2",
     BOX, None, None, None, None, None),
    ("x^2-2*x*y+y^2", UNIT, None, 1, 1 / 6, (0.5, 0.5), None),
    ("x^700*y^900*(1-x)^300*(1-y)^100/1e-400", UNIT, None,
     exp(700 * log(0.7) + 900 * log(0.9) + 300 * log(0.3) + 500 * log(10) + 200 * log(0.1)),
     None, (701 / 1002, 901 / 1002), None),
    ("x*(1-x)*(1-y^2)*y*(1+x*y)", UNIT, "beta(2,2)", 1 / 9, None, None, None),
    ("(1+x*y)/sqrt(x*y)", UNIT, "beta(0.5,1)", 8, 40 / 9, None, None),
    ("exp(-x^2/2-y^2/2)", BOX, "normal(0,1)", 2 * pi, 2 * pi * erf(sqrt(0.5)) ** 2, (0, 0), None),
    ("exp(-(x^2+y^2)/2)", LINE, "normal(0,1)", 2 * pi, 2 * pi, (0, 0), (1, 1)),
    ("exp(-(x^2+y^2)/2)", LINE, "cauchy(0,1)", 4 * pi**2 / e, 2 * pi, (0, 0), (1, 1)),
    ("exp(-y)*(x<y)", HALF, "exponential(0.5)", 4, 1, (1, 2), (1, 2)),
    ("x^2*y*exp(-x-y)", HALF, "exponential(0.5)", 128 / e**3, 2, (3, 2), (3, 2)),
    ("exp(-x^2/2-2(y-x^2)^2)", LINE, ("normal(0,2)", "cauchy(1,2)"), None, pi, (0, 1), (1, 2.25)),
    ("exp(-(x-2)^2-y^2)+exp(-(x+2)^2-y^2)", LINE, "normal(0,2)", None, 2 * pi, (0, 0), (4.5, 0.5)),
    ("(1+x^2+y^2)^-3", LINE, "cauchy(0,1)", pi**2, pi / 2, (0, 0), (0.5, 0.5)),
    ("exp(-(x-1e4)^2-(y+3e3)^2)", LINE, "cauchy(0,1)", None, pi, (1e4, -3e3), (0.5, 0.5)),
    ("(sin(sqrt(x^2+y^2))/sqrt(x^2+y^2))^2", (-8, 8), None, 256, None, (0, 0), None),
]
FLAWED = [
    ("x*y", BOX, None, "negative"),
    ("1-x^2-y^2", BOX, None, "negative"),
    (f"1-1.001*{SPIKE}", UNIT, None, "negative"),
    ("(x-0.3)^2+(y-0.3)^2-1e-12", UNIT, None, "negative"),
    ("sqrt(1-x^2-y^2)", BOX, None, "negative"),
    ("(1-x^2/1e4)*exp(-x^2-y^2)", LINE, "normal(0,1)", "negative"),
    ("(x+y>3)", UNIT, None, "not_integrable"),
    ("1/(x^2+y^2)", BOX, None, "not_integrable"),
    ("1/abs(x-y)", UNIT, None, "not_integrable"),
    ("(1+y)/x", UNIT, None, "not_integrable"),
    ("1/(1+x^2+y^2)", LINE, "cauchy(0,1)", "not_integrable"),
    ("exp(-x^2)", LINE, "normal(0,1)", "not_integrable"),
    ("exp(x^2+y^2)", LINE, "normal(0,1)", "not_integrable"),
    (DISC, BOX, "uniform(-0.99,1)", "support_not_covered"),
    ("exp(-x^2-y^2)", LINE, "uniform(-40,40)", "support_not_covered"),
    (f"{DISC}+((x-3)^2+y^2<1e-12)", (-4, 4), "uniform(-1,1)", "support_not_covered"),
    ("1/sqrt(x^2+y^2)", BOX, None, "no_finite_M"),
    ("1/((x-0.3)^2+(y-0.6)^2)^0.75", UNIT, None, "no_finite_M"),
    ("1/sqrt(abs(x-y))", UNIT, None, "no_finite_M"),
    ("1/(1-x*y)", UNIT, None, "no_finite_M"),
    ("-log(x*y)", UNIT, None, "no_finite_M"),
    ("(1+y)/sqrt(cos(x))", (0, "pi/2"), None, "no_finite_M"),
    ("(x^2+y^2<1)/sqrt(1-x^2-y^2)", BOX, None, "no_finite_M"),
    ("-x*log(x)+1/sqrt(x^2+(y-0.3)^2)", UNIT, None, "no_finite_M"),
    ("x+y", UNIT, "beta(2,2)", "no_finite_M"),
    (DISC, BOX, "triangular(-1,0,1)", "no_finite_M"),
    ("exp(-y)*(x<y)", HALF, "exponential(0.6)", "no_finite_M"),
    ("exp(-x^2/2-2(y-x^2)^2)", LINE, "normal(0,3)", "no_finite_M"),
    ("(1+x^2+y^2)^-1.5", LINE, "cauchy(0,1)", "no_finite_M"),
    ("exp(-x^2-y^2)+1e-200/(1+x^2+y^2)^1.5", LINE, "cauchy(0,1)", "no_finite_M"),
]
# The true verdict of pairs that may also be `unknown`.
HARD = [
    ("1/((x-0.3)^2+(y-0.6)^2)^0.95", UNIT, None, "no_finite_M"),
    ("x*y/(x^2+y^2)", UNIT, None, "ok"),
    ("1000+(x+y)^-0.01", UNIT, None, "no_finite_M"),
    ("exp(-(x-y)^2)", LINE, "cauchy(0,1)", "not_integrable"),
    ("1/((x^2+y^2)*(1-log(x^2+y^2)))", (-0.5, 0.5), None, "not_integrable"),
    ("1/((x^2+y^2)*log(x^2+y^2)^2)", (-0.5, 0.5), None, "no_finite_M"),
    ("exp(-(x^2+y^2)^0.01)", LINE, "normal(0,1)", "no_finite_M"),
    ("exp(-x^2-y^2)+exp(-(x-1e45)^2-y^2)", LINE, "uniform(-9,9)", "support_not_covered"),
]
# fmt: on


def check_valid(problem, M, Z, mean, variance):
    bound = problem.bound
    assert bound.verdict == "ok"
    if M is not None:
        assert -1e-12 <= bound.log_M - log(M) <= 1e-6
        assert bound.allows(log(M))
        assert not bound.allows(log(M) - 2e-6)
    if Z is not None:
        assert problem.log_Z == pytest.approx(log(Z), abs=1e-6)
    if mean is not None:
        assert np.all(np.abs(np.subtract(problem.mean, mean)) <= 1e-6 * np.sqrt(problem.variance))
    if variance is not None:
        assert problem.variance == pytest.approx(variance, rel=1e-6, abs=0)


@pytest.mark.parametrize(
    "row", [row for row in rows("problems") if row["kind"] == "2d"], ids=lambda row: row["id"]
)
def test_case_rows(row):
    problem = Problem2D(row["f"], row["support"], row["g"])
    assert problem.bound.verdict == row["expect"]
    assert problem.log_Z == pytest.approx(row["log_Z"], abs=1e-6)
    assert problem.mean == pytest.approx(row["mean"], abs=1e-7)
    assert problem.variance == pytest.approx(row["variance"], rel=1e-6)
    if row["expect"] == "ok":
        assert problem.bound.proved
        assert -1e-12 <= problem.bound.log_M - row["log_M"] <= 1e-6
        rate, run = row["acceptance"], problem.run(50_000, seed=1)
        assert abs(run.rate - rate) < 4.5 * sqrt(rate * (1 - rate) / 50_000)


@pytest.mark.parametrize("case", VALID, ids=lambda case: f"{case[0]} {case[2]}")
def test_valid_pairs(case):
    problem = make(*case[:3])
    check_valid(problem, *case[3:])
    run = problem.run(20_000, seed=2)
    assert (run.threshold + np.log(run.u)).max() <= problem.bound.log_M + 1e-9


@pytest.mark.parametrize(("f", "side", "g", "verdict"), FLAWED)
def test_flawed_pairs(f, side, g, verdict):
    problem = make(f, side, g)
    assert problem.bound.verdict == verdict
    assert problem.bound.M is None
    if verdict in ("negative", "not_integrable"):
        assert problem.log_Z is None


@pytest.mark.parametrize(("f", "side", "g", "verdict"), HARD)
def test_hard_pairs_are_right_or_unknown(f, side, g, verdict):
    assert make(f, side, g).bound.verdict in (verdict, "unknown")


def test_a_spike_too_narrow_for_floats_is_not_passed_over():
    problem = make("1+1e40*exp(-((x-0.3)^2+(y-0.7)^2)*1e40)", UNIT)
    assert problem.bound.verdict == "unknown"
    assert problem.log_Z is None


def test_moments_that_do_not_exist_are_none():
    problem = make("(1+x^2+y^2)^-1.5", LINE, "cauchy(0,1)")
    assert problem.log_Z == pytest.approx(log(2 * pi), abs=1e-6)
    assert problem.mean is None
    assert problem.variance is None


def test_the_verdict_names_the_place():
    assert make(f"1+{SPIKE}", UNIT).bound.where == pytest.approx((0.3137, 0.7211), abs=1e-8)
    assert make("1/sqrt(abs(x-0.25)+abs(y))", BOX).bound.where == (0.25, 0)
    assert make("x+y", UNIT, "beta(2,2)").bound.cause == "g_vanishes"
    assert make(DISC, BOX).bound.M_text == "4"


def test_a_run_draws_as_a_script_would():
    rng = np.random.default_rng(4)
    x, y, u = rng.uniform(0, 1, 500), rng.uniform(0, 1, 500), rng.random(500)
    run = make("2*(x+y)*(x<=y)", UNIT).run(500, seed=4, M=3)
    assert np.array_equal(run.x, np.column_stack([x, y]))
    assert np.array_equal(run.accepted, u <= 2 * (x + y) * (x <= y) / 3)
    assert run.samples.shape == (run.accepted.sum(), 2)


def test_samples_and_marginals_follow_f():
    problem = make("2*(x+y)*(x<=y)", UNIT)
    x, y = problem.sample(40_000, seed=3).T
    assert stats.kstest(y, lambda t: t**3).pvalue > 1e-4
    assert stats.kstest(x, lambda t: t + t**2 - t**3).pvalue > 1e-4
    points = np.array([-0.5, 0.2, 0.7])
    assert problem.marginal(0, points) == pytest.approx([0, 1.28, 0.93], rel=1e-4)
    assert problem.marginal(1, points) == pytest.approx([0, 0.12, 1.47], rel=1e-4)


@pytest.mark.parametrize(
    ("act", "code", "field"),
    [
        (lambda: Problem2D("x*y", (0, 1)), "plane.support_pairs", "support"),
        (lambda: Problem2D("x*y", (UNIT, UNIT), "uniform(0,1)"), "plane.g_pair", "g"),
        (lambda: Problem2D("x*y", (UNIT, (1, 0))), "problem.support_reversed", "yhi"),
        (lambda: make("x*y", UNIT, "poisson(2)"), "problem.needs_continuous", "xg"),
        (lambda: make("x*y", UNIT).marginal(2, [0.5]), "problem.whole", "axis"),
        (lambda: Problem2D(Target2D("x*y"), (UNIT, UNIT)), "plane.support_twice", "support"),
        (lambda: make("x*y", BOX).run(10), "problem.no_M", "M"),
        (lambda: make("x*y", BOX).sample(10), "sample.not_ok", "g"),
        (lambda: make(SPIKE, UNIT).sample(10), "plane.hopeless", "g"),
    ],
)
def test_bad_input_is_named(act, code, field):
    with pytest.raises(InputError) as raised:
        act()
    assert (raised.value.code, raised.value.field) == (code, field)


@pytest.mark.parametrize(
    "act",
    [
        lambda: Problem2D(None),
        lambda: Problem2D(["x*y"]),
        lambda: Problem2D("x*y", 3),
        lambda: Problem2D("x*y", np.array(3.0)),
        lambda: Problem2D("x*y", (UNIT, (0, 1, 2))),
        lambda: Problem2D("x*y", (UNIT, (0, [1]))),
        lambda: Problem2D("x*y", (UNIT, (0, float("nan")))),
        lambda: Problem2D("x*y", (UNIT, UNIT), (3, None)),
        lambda: Problem2D("x*y", (UNIT, UNIT), (len, None)),
        lambda: make("x*y", UNIT).run([10]),
        lambda: make("x*y", UNIT).run(10, seed=-1),
        lambda: make("x*y", UNIT).run(10, M=[1]),
        lambda: make("x*y", UNIT).sample(None),
        lambda: make("x*y", UNIT).marginal(0, "abc"),
    ],
)
def test_odd_arguments_are_refused(act):
    with pytest.raises((InputError, TypeError)):
        act()


def test_threads_agree():
    with ThreadPoolExecutor(4) as pool:
        bounds = set(pool.map(lambda _: make(f"(2+x+y)*{DISC}", BOX).bound, range(4)))
    assert [bound.verdict for bound in bounds] == ["ok"]


@pytest.mark.parametrize("f", ["x^-1.01*exp(-y)", "x^-1.01*exp(-y*(1+1/x))"])
def test_weight_beyond_the_largest_float_is_not_silently_cut_off(f):
    problem = Problem2D(f, ((1, None), HALF), ("pareto(0.01,1)", "exponential(1)"))
    for draw in (problem.run, problem.sample):
        with pytest.raises(InputError) as caught:
            draw(10)
        assert caught.value.code == "sample.beyond_floats"
