import math

import numpy as np
import pytest
from scipy import stats

import sampler
from sampler.methods.adaptive import Adaptive
from sampler.methods.tangents import Tangents

INF = math.inf
LINE = (-INF, INF)
CONCAVE = [
    ("exp(-x^2/2)", LINE, stats.norm()),
    ("x^2*exp(-x)", (0, INF), stats.gamma(3)),
    ("exp(-2x)", (0, INF), stats.expon(scale=0.5)),
    ("exp(-abs(x))", LINE, stats.laplace()),
    ("exp(-x)/(1+exp(-x))^2", LINE, stats.logistic()),
    ("1", (2, 5), stats.uniform(2, 3)),
    ("max(0,1-abs(x))", LINE, stats.triang(0.5, -1, 2)),
    ("x^3000*(1-x)^7000", (0, 1), stats.beta(3001, 7001)),
    ("exp(-(x-1000000)^2/2)", LINE, stats.norm(1e6)),
]


def adaptive(f, support=LINE):
    return Adaptive(sampler.Target(f, support))


def test_two_tangents_on_a_normal_are_the_laplace_envelope():
    hull = Tangents.at(sampler.Target("exp(-x^2/2)/sqrt(2pi)"), LINE, np.array([-1.0, 1.0]))
    assert math.exp(hull.log_area) == pytest.approx(math.sqrt(2 * math.e / math.pi))
    assert hull.edges.tolist() == pytest.approx([-INF, 0, INF])


@pytest.mark.parametrize(("f", "support", "law"), CONCAVE, ids=[case[0] for case in CONCAVE])
def test_tangents_sample_a_log_concave_target(f, support, law):
    method = adaptive(f, support)
    assert method.dent is None
    history = method.with_tangents(20_000, seed=1)
    assert stats.kstest(history.samples, law.cdf).pvalue > 1e-4
    assert (np.diff(history.rates) > -1e-9).all() and history.rates[-1] > 0.995
    assert history.evaluated.sum() == len(history.hulls) - 1 < 150


@pytest.mark.parametrize(
    ("f", "support", "between"),
    [
        ("exp(-(x+2)^2/2)+exp(-(x-2)^2/2)", LINE, (-0.7, 0.7)),
        ("1/(1+x^2)", (0, INF), (1, INF)),
        ("exp(x^2)", (0, 1), (0, 1)),
        ("exp(-x^2/2)+0.01*exp(-((x-1)/0.001)^2)", LINE, (0.99, 1.01)),
        ("exp(-x^2/2)+1e-20/(1+x^2)", (0, INF), (7, INF)),
        ("exp(-x^2/2)*(1+0.01*(x>1))", LINE, (0.99, 1.01)),
        ("(abs(x)>1)*exp(-x^2)", LINE, (-1, 1)),
        ("x^(-0.5)*exp(-x)", (0, INF), (0, INF)),
    ],
)
def test_a_target_that_is_not_log_concave_is_caught_before_any_draw(f, support, between):
    method = adaptive(f, support)
    assert between[0] <= method.dent <= between[1]
    with pytest.raises(sampler.InputError, match="not concave near"):
        method.with_tangents(10)


def test_steps_succeed_where_tangents_fail():
    history = adaptive("exp(-(x+2)^2/2)+exp(-(x-2)^2/2)").with_steps(20_000, seed=1)
    fit = stats.kstest(
        history.samples, lambda x: (stats.norm.cdf(x + 2) + stats.norm.cdf(x - 2)) / 2
    )
    assert fit.pvalue > 1e-4
    assert history.rates[0] < 0.7 and history.rates[-1] > 0.98
    chance = history.rates[history.stage]
    assert abs(history.accepted.sum() - chance.sum()) < 4.5 * math.sqrt(
        (chance * (1 - chance)).sum()
    )


@pytest.mark.parametrize("way", ["with_tangents", "with_steps"])
def test_the_squeeze_accepts_only_what_f_would(way):
    method = adaptive("x^2*exp(-x)", (0, INF))
    history = getattr(method, way)(2000, seed=3)
    assert np.array_equal(history.accepted, history.log_y <= method.target.log_f(history.x))
    assert np.array_equal(getattr(method, way)(50, seed=3).x, history.x[:50])


@pytest.mark.parametrize(
    "target", [sampler.Target("sin(x)"), sampler.Target("1", (1, 6), discrete=True)]
)
def test_an_unsuitable_target_is_refused(target):
    with pytest.raises(sampler.InputError):
        Adaptive(target)
