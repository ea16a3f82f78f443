"""The verdict on M outranks the test of fit, in the words and in the plot."""

import numpy as np
import pytest

from rejection_lab.figures.diagnostics import ratio_figure
from rejection_lab.lab.diagnostics import fit_in_words
from rejection_lab.model.i18n import Translator
from sampler import Problem
from sampler.sampling import diagnostics

BETA = Problem("6x(1-x)", (0, 1), "uniform(0,1)")
DIE = Problem("x", (1, 6), "discrete_uniform(1,6)")
CAUCHY = Problem("1/(1+x^2)", g="normal(0,3)")


@pytest.mark.parametrize(
    ("problem", "M", "start"),
    [(BETA, 1, "M is too small"), (DIE, 25, "M is too small"), (CAUCHY, 9, "No M works")],
)
def test_a_wrong_M_is_named_whatever_the_test_says(problem, M, start):
    run, states = problem.run(20_000, 4, M), set()
    for at in np.geomspace(1, 20_000, 120).astype(int):
        states.add(diagnostics.run_fit(problem, run, at).state)
        words, fine = fit_in_words(problem, run, at, Translator("en"))
        assert words.startswith(start) and "another seed" not in words and not fine
    assert states == {"too_few", "fits", "doubtful", "misfit"}


def test_bad_luck_is_offered_only_with_a_valid_M():
    runs = (BETA.run(100, seed) for seed in range(2000))
    unlucky = next(run for run in runs if diagnostics.run_fit(BETA, run).state == "doubtful")
    assert "another seed" in fit_in_words(BETA, unlucky, 100, Translator("en"))[0]


@pytest.mark.parametrize(("problem", "M", "span"), [(BETA, 1, (0.2113, 0.7887)), (DIE, 25, (5, 6))])
def test_the_excess_is_shaded_where_f_over_g_is_above_M(problem, M, span):
    curve, discrete = diagnostics.ratio_curve(problem, 0, problem.target.support[1]), problem is DIE
    shade = ratio_figure(curve, np.log(M), discrete, str, too_small=True)["data"][-1]
    above = shade["x"][shade["y"] > M * 1.000001]
    assert shade["name"] == "excess"
    assert (above.min(), above.max()) == pytest.approx(span, abs=0.01)
    assert np.nanmin(shade["y"]) == pytest.approx(M)
