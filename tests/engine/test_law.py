"""Area, moments, CDF, view and grid of the normalised f."""

import math

import numpy as np
import pytest
from scipy import stats

from sampler import Target
from tests.case_files import rows, target_of

MEASURABLE = [
    row
    for name in ("problems", "more_problems", "laws")
    for row in rows(name)
    if row["kind"] != "2d" and row.get("log_Z") is not None
]
KNOWN = [
    ("6x(1-x)", (0, 1), stats.beta(2, 2)),
    ("x^(-0.9)*(1-x)^(-0.8)", (0, 1), stats.beta(0.1, 0.2)),
    ("x^(-0.99)*exp(-x)", (0, "inf"), stats.gamma(0.01)),
    ("1/(1+x^2)", None, stats.cauchy()),
    ("x^(-1.1)", (1, "inf"), stats.pareto(0.1)),
    ("exp(-x^2/2)", (40, "inf"), stats.truncnorm(40, np.inf)),
    ("exp(-x^2/2+1e6*x-5e11)", None, stats.norm(1e6)),
    ("x^3000*(1-x)^7000", (0, 1), stats.beta(3001, 7001)),
    ("min(x,3-x/2)", (0, 6), stats.triang(1 / 3, 0, 6)),
]
KNOWN_DISCRETE = [
    ("4^x/x!", (0, "inf"), stats.poisson(4)),
    ("1e7^x/x!", (0, "inf"), stats.poisson(1e7)),
    ("0.9999^x", (1, "inf"), stats.geom(1e-4)),
    ("x^(-2.5)", (1, "inf"), stats.zipf(2.5)),
    ("1", (1, 1e9), stats.randint(1, 10**9 + 1)),
]


@pytest.mark.parametrize("row", MEASURABLE, ids=lambda row: row.get("id", row["f"]))
def test_area_and_moments(row):
    law = target_of(row).law
    assert law.moments_known
    assert law.log_Z == pytest.approx(row["log_Z"], abs=1e-6)
    assert (law.mean is None, law.variance is None) == (
        row["mean"] is None,
        row["variance"] is None,
    )
    if row["mean"] is not None:
        scale = math.sqrt(row["variance"]) if row["variance"] else max(abs(row["mean"]), 1)
        assert law.mean == pytest.approx(row["mean"], abs=1e-6 * scale)
    if row["variance"] is not None:
        assert law.variance == pytest.approx(row["variance"], rel=1e-6, abs=0)
    lo, hi = law.view
    assert law.mass(lo, hi) > (0 if law.mean is None else 0.9)
    grid = law.grid(lo, hi)
    assert lo <= grid[0] <= grid[-1] <= hi and (np.diff(grid) > 0).all() and len(grid) <= 1100


@pytest.mark.parametrize(("f", "support", "reference"), KNOWN, ids=[row[0] for row in KNOWN])
def test_cdf_and_quantile(f, support, reference):
    law, chances = Target(f, support).law, np.linspace(0.002, 0.98, 500)
    x = reference.ppf(chances)
    np.testing.assert_allclose(law.cdf(x), reference.cdf(x), atol=2e-7)
    np.testing.assert_allclose(reference.cdf(law.quantile(chances)), chances, atol=2e-7)
    assert law.cdf([-np.inf, np.inf]) == pytest.approx([0, 1], abs=1e-12)


@pytest.mark.parametrize(("f", "support", "reference"), KNOWN_DISCRETE, ids=lambda v: str(v)[:12])
def test_discrete_cdf_and_quantile(f, support, reference):
    law, chances = Target(f, support, discrete=True).law, np.linspace(0.0013, 0.9987, 200)
    x = law.quantile(chances)
    np.testing.assert_allclose(law.cdf(x + 0.7), reference.cdf(x), atol=2e-7)
    assert (reference.cdf(x) > chances - 2e-7).all() and (
        reference.cdf(x - 1) < chances + 2e-7
    ).all()
    np.testing.assert_array_equal(law.quantile(law.cdf(x)), x)


def test_mass_keeps_its_digits_in_far_tails():
    normal = Target("exp(-x^2/2)").law
    for start in (1, 5, 40, 1000):
        assert normal.log_mass(start, np.inf) == pytest.approx(stats.norm.logsf(start), abs=1e-5)
    poisson = Target("4^x/x!", (0, "inf"), discrete=True).law
    assert poisson.log_mass(100, np.inf) == pytest.approx(stats.poisson.logsf(99, 4), abs=1e-6)
    assert poisson.mass(2, 2) == pytest.approx(stats.poisson.pmf(2, 4))
    assert Target("x*(x<1)", (0, 5)).law.mass(2, 9) == 0


@pytest.mark.parametrize(
    ("f", "support", "inner", "outer"),
    [
        ("6x(1-x)", (0, 1), (0, 1), (0, 1)),
        ("exp(-x^2/2)", None, (-3, 3), (-5, 5)),
        ("1/(1+x^2)", None, (-5, 5), (-20, 20)),
        ("x^3000*(1-x)^7000", (0, 1), (0.29, 0.31), (0.27, 0.33)),
        ("exp(-x^2/2)+0.1*exp(-((x-50)/0.01)^2/2)", None, (-3, 50.1), (-10, 60)),
        ("exp(-x^2/2)+0.001*exp(-((x-500)/30)^2/2)", None, (-3, 520), (-100, 700)),
        ("x^(-0.99)*exp(-x)", (0, "inf"), (0, 0.1), (0, 10)),
        ("x^(-1.001)", (1, "inf"), (1, 10), (1, 200)),
    ],
)
def test_the_view_is_readable(f, support, inner, outer):
    lo, hi = Target(f, support).law.view
    assert outer[0] <= lo <= inner[0] and inner[1] <= hi <= outer[1]


@pytest.mark.parametrize(
    "f",
    [
        "1+10000*exp(-((x-0.123457)/0.000002)^2/2)",
        "1+100*exp(-1e10*(x^2-0.5)^2)",
        "1+999*(x>0.700011)*(x<0.700012)",
        "1+sin(100*x)",
        "floor(7*x)",
    ],
)
def test_the_grid_draws_the_whole_area(f):
    target = Target(f, (0, 1))
    x = target.grid(0, 1)
    drawn = np.trapezoid(np.exp(target.log_f(x)), x)
    assert drawn == pytest.approx(math.exp(target.law.log_Z), rel=2e-4)


@pytest.mark.parametrize("f", ["cos(50*x)", "1/x", "log(x-0.5)", "0*x"])
def test_a_flawed_f_has_no_law_but_can_be_drawn(f):
    target = Target(f, (0, 1))
    assert target.law is None
    assert 300 <= len(target.grid(0, 1)) <= 1100


@pytest.mark.parametrize(
    ("f", "support", "Z"),
    [
        ("2+sin(1/(x-1))", (0, 2), 4),
        ("abs(sin(1e9x))", (0, 1), 2 / math.pi),
        ("(sin(20000x)>0.9999)", (0, "2pi"), 2 * math.acos(0.9999)),
        ("(sin(20x)>0.9999)", (0, "2pi"), 2 * math.acos(0.9999)),
    ],
)
def test_waves_without_end_and_combs(f, support, Z):
    assert Target(f, support).law.log_Z == pytest.approx(math.log(Z), abs=1e-6)


def test_waves_that_beat_too_slowly_to_follow_get_no_figure():
    assert Target("(cos(1e7x)+cos(10000001x))^2", (0, 1)).law is None


def test_a_mixture_likelihood_over_many_data():
    data = np.random.default_rng(0).normal(3, 1, 200).round(3)
    listed = f"c({','.join(map(str, data))})"
    law = Target(f"prod(0.3dnorm({listed},x)+0.7dnorm({listed},2x))").law
    x = np.linspace(0, 5, 5001)[:, None]
    f = (0.3 * stats.norm.pdf(data, x) + 0.7 * stats.norm.pdf(data, 2 * x)).prod(axis=1)
    assert law.log_Z == pytest.approx(math.log(f.sum() / 1000), abs=1e-6)


def test_rounding_beside_a_removable_point_is_not_drawn():
    target = Target("(exp(x)-1-x)/x^2", (-1, 1))
    assert np.diff(target.log_f(target.grid(-1, 1))).min() > -0.01
