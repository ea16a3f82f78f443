"""`link_to`, `figure` and `show`, short of a browser."""

from urllib.parse import urlsplit

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy import stats

import rejection_lab
from rejection_lab.model.link import from_query
from rejection_lab.model.settings import read_settings
from sampler import InputError, Problem

DATA = np.random.default_rng(1).standard_cauchy(1200)
LINKED = {
    "text": lambda: Problem("6x(1-x)", (0, 1)),
    "a function": lambda: Problem(lambda x: np.exp(-(x**2) / 2), (0, 5), stats.expon()),
    "a function as g": lambda: Problem(np.sin, (0, np.pi), lambda x: 1 + x),
    "a wider g": lambda: Problem(stats.beta(2, 3), g=stats.semicircular(0.5)),
    "counts": lambda: Problem(stats.poisson(3), g=stats.nbinom(2, 0.4)),
    "data": lambda: Problem(lambda s: stats.norm.logpdf(DATA, 0, s).sum(), g="auto", log=True),
}


@pytest.mark.parametrize("name", LINKED)
def test_a_link_opens_the_same_run(name):
    problem = LINKED[name]()
    address = urlsplit(rejection_lab.link_to(problem, 300, 7, base="https://example.org/lab"))
    settings, errors = read_settings(from_query(address.query))
    assert (address.path, errors, settings.trials, settings.seed) == ("/lab/", {}, 300, 7)
    theirs, ours = settings.problem.run(300, 7), problem.run(300, 7)
    np.testing.assert_allclose(theirs.x, ours.x, rtol=1e-9)
    np.testing.assert_array_equal(theirs.accepted, ours.accepted)


def test_what_no_link_can_hold_is_said_and_is_still_shown():
    long = Problem(lambda x: -np.log1p((DATA - x) ** 2).sum(), g="normal(0,0.1)", log=True)
    with pytest.raises(InputError, match="does not fit in one"):
        rejection_lab.link_to(long)
    assert len(rejection_lab.show(long, 100, M=1)._repr_html_()) < 1_800_000


def test_a_function_without_a_formula_has_only_a_figure():
    opaque = Problem(lambda x: np.interp(x, [0, 1], [1, 2]), (0, 1), "uniform(0,1)", M=2)
    for attempt in (rejection_lab.link_to, rejection_lab.show):
        with pytest.raises(InputError, match="interp"):
            attempt(opaque)
    assert max(rejection_lab.figure(opaque).data[2].y) == pytest.approx(2)


@pytest.mark.parametrize("name", ["text", "counts"])
def test_a_figure_has_every_trial(name):
    problem = LINKED[name]()
    figure, run = rejection_lab.figure(problem, 3000, 4), problem.run(3000, 4)
    assert isinstance(figure, go.Figure)
    assert [trace.name for trace in figure.data] == [
        "Rejected",
        "Accepted",
        "Target f",
        "Envelope Mg",
    ]
    np.testing.assert_allclose(
        figure.data[1].x, run.samples, atol=0.26 if name == "counts" else 1e-4
    )
    assert figure.data[3].fillcolor.startswith("rgba(31, 95, 209, 0.")
    assert len(figure.data[0].x) == 3000 - len(run.samples)


def test_show_is_one_light_frame_even_for_a_pair_that_fails():
    player = rejection_lab.show(
        Problem("1/(1+x^2)", g="normal(0,1)"), seed=np.random.default_rng(1)
    )
    html = player._repr_html_()
    assert (html[:8], html.count("<"), len(repr(player)) < 200) == ("<iframe ", 2, True)
    assert len(html) < 1_800_000


@pytest.mark.parametrize("draw", [rejection_lab.figure, rejection_lab.show])
def test_a_language_that_there_is_none_of_is_refused(draw):
    with pytest.raises(ValueError, match="lang must be"):
        draw(Problem("2x", (0, 1)), lang="fr")
