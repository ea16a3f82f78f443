import math

import numpy as np
import pytest

import sampler


def test_a_jump_a_few_floats_from_the_end_counts():
    bound = sampler.Problem("1+1e30*(x>1-3e-16)", (0, 1), "uniform(0,1)").bound
    assert bound.log_M == pytest.approx(math.log(1e30), abs=1e-6)


def test_an_end_rounded_outwards_is_forgiven():
    bound = sampler.Problem("sqrt(2-x^2)", (0, math.sqrt(2)), "uniform(0,2)").bound
    assert bound.proved and bound.log_M == pytest.approx(math.log(8) / 2, abs=1e-6)


def test_the_likelihood_of_a_weibull_shape():
    y = np.random.default_rng(1).uniform(0.5, 5, 30).round(3)
    problem = sampler.Problem(f"prod(dweibull(c({','.join(map(str, y))}), x, 2))")
    k = np.linspace(0.01, 12, 2400)[:, None]
    f = np.prod(k / 2 * (y / 2) ** (k - 1) * np.exp(-((y / 2) ** k)), axis=1)
    assert problem.bound.proved
    assert problem.log_Z == pytest.approx(math.log(f.sum() * (k[1, 0] - k[0, 0])), abs=1e-6)
