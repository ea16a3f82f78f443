"""Whole kinds of targets in two dimensions: against mpmath, closed forms and one dimension."""

import math

import mpmath as mp
import numpy as np
import pytest

from sampler import Problem2D, parse
from tests.case_files import rows

LINE, HALF, UNIT = ("-inf", "inf"), (0, "inf"), (0, 1)
PLANE = (LINE, LINE)
HEIGHTS = "exp(-(((x-170)/10)^2-1.2*((x-170)/10)*((y-70)/15)+((y-70)/15)^2)/1.28)"
NORMAL_GAMMA = "dgamma(y,6,20)*dnorm(x,50,1/sqrt(10y))"
# f, its support, the least rate of the default g, and ln Z, the mean and the variance.
# fmt: off
USUAL = [
    (HEIGHTS, PLANE, 0.4, math.log(240 * math.pi), (170, 70), (100, 225)),
    ("dnorm(x,170,10)*dnorm(y,70,15)", PLANE, 0.5, 0, (170, 70), (100, 225)),
    ("dnorm(x,170,10)*dnorm(y,0.9x-85,8)", ((0, 400), (-100, 300)), 0.3, 0, (170, 68), (100, 145)),
    (NORMAL_GAMMA, (LINE, HALF), 0.2, 0, (50, 0.3), (0.4, 0.015)),
    ("exp(-x^2/2-2(y-x^2)^2)", PLANE, 0.08, math.log(math.pi), (0, 1), (1, 2.25)),
    ("exp(-(x-2)^2-y^2)+exp(-(x+2)^2-y^2)", PLANE, 0.3, math.log(math.tau), (0, 0), (4.5, 0.5)),
    ("(x^2+y^2)*exp(-x^2-y^2)", PLANE, 0.5, math.log(math.pi), (0, 0), (1, 1)),
    ("1/(1+x^2+y^2)^2", PLANE, 0.5, math.log(math.pi), (0, 0), None),
    ("y^x*exp(-y)/gamma(x+1)*exp(-x)", (HALF, HALF), 0.1, 0, (1, 2), (1, 3)),
    ("dnorm(y,0,3)*dnorm(x,0,exp(y/2))", PLANE, 0.05, 0, (0, 0), (math.exp(4.5), 9)),
]
# fmt: on


def check_law(problem, log_Z, mean, variance):
    assert problem.log_Z == pytest.approx(log_Z, abs=1e-6)
    spread = np.sqrt(variance or (1, 1))
    assert np.all(np.abs(np.subtract(problem.mean, mean)) <= 1e-6 * spread)
    assert problem.variance == (variance and pytest.approx(variance, rel=2e-6, abs=0))


def short(value):
    return float(f"{value:.3g}")


@pytest.mark.parametrize("case", USUAL, ids=lambda case: case[0])
def test_usual_targets_get_a_fitted_g_a_proof_and_their_moments(case):
    f, support, rate, *law = case
    problem = Problem2D(f, support)
    assert problem.bound.verdict == "ok"
    assert problem.log_Z - problem.bound.log_M > math.log(rate)
    check_law(problem, *law)


@pytest.mark.parametrize("seed", range(8))
def test_a_correlated_normal_has_an_M_only_under_a_wide_enough_normal(seed):
    rng = np.random.default_rng(seed)
    (a, b), rho = map(short, 10 ** rng.uniform(-3, 3, 2)), short(rng.uniform(-0.95, 0.95))
    (m, n), is_wide = map(short, rng.normal(0, 20, 2) * [a, b]), seed % 2
    u, v = f"((x-({m}))/{a})", f"((y-({n}))/{b})"
    width = short(math.sqrt(1 + abs(rho)) * (1.02 if is_wide else 0.98))
    g = f"normal({m},{width}*{a})", f"normal({n},{width}*{b})"
    problem = Problem2D(f"exp(-({u}^2-2*({rho})*{u}*{v}+{v}^2)/(2*(1-({rho})^2)))", PLANE, g)
    check_law(problem, math.log(math.tau * a * b * math.sqrt(1 - rho**2)), (m, n), (a * a, b * b))
    assert problem.bound.verdict == ("ok" if is_wide else "no_finite_M")
    if is_wide:
        assert -1e-12 <= problem.bound.log_M - math.log(math.tau * a * b * width**2) <= 1e-6


@pytest.mark.parametrize("seed", range(4))
def test_smooth_targets_on_a_square_match_mpmath(seed):
    a, b, c, d = map(short, np.random.default_rng(seed).uniform(0.5, 3, 4))
    problem = Problem2D(f"exp({a}*x*y-{b}*x^2)*(1.5+sin({c}*x+{d}*y))/(1+y*y)", (UNIT, UNIT))

    def f(x, y):
        return mp.fp.exp(a * x * y - b * x * x) * (1.5 + mp.fp.sin(c * x + d * y)) / (1 + y * y)

    def integral(i, j):
        return mp.fp.quad(lambda x, y: x**i * y**j * f(x, y), UNIT, UNIT)

    Z = integral(0, 0)
    mean = np.array([integral(1, 0), integral(0, 1)]) / Z
    variance = np.array([integral(2, 0), integral(0, 2)]) / Z - mean**2
    check_law(problem, math.log(Z), mean, tuple(variance))
    grid = np.linspace(0, 1, 101).tolist()
    seen = math.log(max(f(x, y) for x in grid for y in grid))
    assert problem.bound.proved
    assert -1e-12 <= problem.bound.log_M - seen < 1e-3


@pytest.mark.parametrize("seed", range(8))
def test_a_narrow_or_distant_part_of_a_mixture_is_counted_or_nothing_is_said(seed):
    rng = np.random.default_rng(seed)
    share, width = short(10 ** rng.uniform(-4, 0)), 10.0 ** (-2 * seed)
    m, n = map(short, rng.normal(size=2) * 10 ** rng.uniform(0, 4))
    f = f"dnorm(x)*dnorm(y)+{share}*dnorm(x,{m},{width})*dnorm(y,{n},{width})"
    problem = Problem2D(f, PLANE, ("cauchy(0,1)",) * 2)
    if width >= 1e-4 or problem.log_Z is not None:
        assert problem.log_Z == pytest.approx(math.log1p(share), abs=1e-6)
    if problem.bound.verdict != "unknown":
        peak = share * math.pi * (1 + m * m) * (1 + n * n) / (2 * width**2)
        assert problem.bound.log_M >= math.log(peak) - 1e-9


@pytest.mark.parametrize(("power", "moments"), [(1.5, 0), (1.9, 1), (2, 1), (2.5, 2)])
def test_a_faint_heavy_tail_takes_away_the_moments_that_it_lacks(power, moments):
    problem = Problem2D(f"dnorm(x)*dnorm(y)+1e-12/(1+x^2+y^2)^{power}", PLANE, ("cauchy(0,1)",) * 2)
    assert problem.log_Z == pytest.approx(0, abs=1e-6)
    assert [problem.mean is not None, problem.variance is not None] == [moments > 0, moments > 1]


@pytest.mark.parametrize("size", ["1e-3", "1e-100"])
@pytest.mark.parametrize("growth", ["(x+y)^2", "log(2+x^2*y^2)", "abs(x-y)^0.01"])
def test_faint_growth_of_the_ratio_is_never_ok(size, growth):
    problem = Problem2D(f"dnorm(x)*dnorm(y)*(1+{size}*{growth})", PLANE, ("normal(0,1)",) * 2)
    assert problem.bound.verdict in ("no_finite_M", "unknown")


ONE_DIMENSION = [
    row
    for name in ("problems", "more_problems")
    for row in rows(name)
    if row["kind"] == "continuous"
]


def check_lifted(row, factor):
    """`factor` is 1 throughout, so the verdict, M and Z are those of the row."""
    f = f"({parse(row['f']).text})*{factor}"
    problem = Problem2D(f, (row["support"], UNIT), (row["g"], "uniform(0,1)"))
    assert problem.bound.verdict in (row["expect"], "unknown")
    if problem.bound.verdict == "ok":
        assert (
            -1e-9 <= problem.bound.log_M - row["log_M"] <= (2e-6 if problem.bound.proved else 1e-4)
        )
    if problem.log_Z is not None and row.get("log_Z") is not None:
        assert problem.log_Z == pytest.approx(row["log_Z"], abs=1e-6)
    return problem


@pytest.mark.parametrize("row", ONE_DIMENSION, ids=lambda row: row["id"])
def test_every_case_in_one_dimension_keeps_its_verdict_as_a_factor(row):
    assert check_lifted(row, "(y<2)").bound.verdict == row["expect"]


@pytest.mark.parametrize("row", ONE_DIMENSION[::5], ids=lambda row: row["id"])
def test_cases_in_one_dimension_agree_or_are_unknown_when_f_does_not_come_apart(row):
    check_lifted(row, "(y<2+x^2)")
