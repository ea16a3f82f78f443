"""The rate against the dimension, its simulation, and the chain beside it."""

from math import exp, log, sqrt

import numpy as np
import pytest

from rejection_lab.lessons.dimensions.growth import (
    BallInCube,
    Tally,
    WiderNormal,
    log_seconds,
    simulate,
    tuning,
    walk,
)
from sampler.methods import chain_effective_size, random_walk

SCENES = [BallInCube(), WiderNormal(1.01), WiderNormal(1.1)]


def test_rates_match_the_reference_figures():
    rates = [exp(BallInCube().log_rate(d)) for d in (1, 2, 3, 10, 20)]
    assert rates == pytest.approx([1, 0.7854, 0.5236, 0.00249, 2.46e-8], rel=1e-3)
    assert round(exp(-WiderNormal(1.01).log_rate(1000))) == 20_959
    assert log_seconds(log(1e6), 1000) == pytest.approx(0)


@pytest.mark.parametrize("scene", SCENES)
def test_simulation_follows_theory(scene):
    for tally in simulate(scene, [1, 2, 5, 10, 50, 300, 1000], 200_000, seed=1):
        rate = exp(scene.log_rate(tally.dimension))
        assert abs(tally.rate - rate) <= 4.5 * sqrt(rate * (1 - rate) / tally.trials) + 1e-12


def test_accepting_nothing_gives_an_upper_limit():
    (tally,) = simulate(BallInCube(), [1000], 1000, seed=1)
    assert tally.accepted == 0
    assert tally.upper_limit == pytest.approx(1 - 0.05 ** (1 / 1000))
    assert Tally(1, 10, 10).upper_limit == 1


@pytest.mark.parametrize("scene", SCENES[:2])
def test_the_chain_has_the_targets_spread(scene):
    chains = [walk(scene, 3, seed).x for seed in range(8)]
    assert sum((x**2).mean() for x in chains) / 8 == pytest.approx(scene.spread(3) ** 2, rel=0.15)


@pytest.mark.parametrize("scene", SCENES[:2])
def test_the_chain_keeps_moving_in_a_thousand_dimensions(scene):
    chain = walk(scene, 1000, seed=4)
    assert 0.1 < chain.rate < 0.4
    assert 0.3 < chain.x.std() / scene.spread(1000) < 2


@pytest.mark.parametrize(("dimension", "steps"), [(12, 39), (16, 46), (50, 152)])
def test_the_steps_for_a_draw_in_the_ball_hold_for_any_seed(dimension, steps):
    found = [walk(BallInCube(), dimension, seed).steps_a_draw for seed in range(3)]
    assert found == pytest.approx([steps] * 3, rel=0.1)


@pytest.mark.parametrize("scene", SCENES[:2])
@pytest.mark.parametrize("dimension", [1, 3, 12])
def test_the_steps_for_a_draw_match_many_long_chains(scene, dimension):
    rng = np.random.default_rng(1)
    step, steps_a_draw = tuning(scene, dimension, rng)
    start = np.zeros((100, dimension))
    x = random_walk(lambda at: scene.log_f((at**2).sum(axis=1)), start, step, 3500, rng).x[500:]
    assert steps_a_draw == pytest.approx(len(x) / chain_effective_size(x), rel=0.12)
