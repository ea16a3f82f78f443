import numpy as np
import pytest

from rejection_lab.lessons.why.areas import piled_heights, strips
from sampler import Problem


@pytest.mark.parametrize(("f", "Z"), [("6x(1-x)", 1), ("x(1-x)", 1 / 6)])
def test_the_areas_of_the_proof(f, Z):
    problem = Problem(f, (0, 1), "uniform(0,1)")
    run = problem.run(100_000, 4, M=2 * Z)
    (strip,) = strips(problem, run, np.array([0.25]), np.array([0.5]))
    assert (strip.under_f, strip.under_envelope) == pytest.approx((11 / 32 * Z, Z / 2))
    assert (strip.proposed, strip.accepted_if_proposed) == pytest.approx((1 / 4, 11 / 16))
    whole = strip.all_under_envelope
    lines = (strip.under_f / whole, strip.all_under_f / whole, strip.among_accepted)
    assert lines == pytest.approx((11 / 64, 1 / 2, 11 / 32))
    assert strip.observed == pytest.approx(11 / 32, abs=4.5 * (11 * 21 / 32**2 / 50_000) ** 0.5)


def test_dropped_points_pile_up_in_order_to_the_height_of_the_histogram():
    heights = piled_heights(np.array([0.1, 0.7, 0.3, 0.2]), np.array([0, 0.5, 1]))
    assert heights == pytest.approx([0.25, 0.25, 0.75, 1.25])
