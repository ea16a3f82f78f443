"""What the two pages send to the browser, for their examples and for awkward input."""

import json

import pytest

from rejection_lab.lessons.dimensions import picker
from rejection_lab.lessons.dimensions.curse import worked_figures
from rejection_lab.lessons.dimensions.picker import Plane, solve_plane
from rejection_lab.lessons.dimensions.plane import describe_plane, plane_frames
from rejection_lab.lessons.proposals.textbook import textbook_figures
from rejection_lab.lessons.proposals.tuning_cache import EXAMPLES, Study
from rejection_lab.lessons.proposals.valley import valley_frames
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import LANGUAGES, Translator
from rejection_lab.model.pair import Pair, read_pair

ENGLISH = Translator("en")
AWKWARD = [
    Pair("1", "0", "1", "uniform(0,1)"),
    Pair("x^3000*(1-x)^7000", "0", "1", "beta(2,2)"),
    Pair("1/sqrt(x(1-x))", "0", "1", "normal(0,1)"),
    Pair("exp(-(x-1e6)^2)", "-inf", "inf", "laplace(0,1e-100)"),
    Pair("x*(1-x)", "0", "1", "triangular(0,0,1)"),
    Pair("Binomial(5,0.5)", "0", "5", "discrete_uniform(2,2)"),
    Pair("Binomial(5,0.5)", "0", "5", "binomial(1e9,0.999999)"),
]
BOX = ("-1", "1", "-1", "1")
FLAWED = [
    (Plane("x*y", *BOX), "negative"),
    (Plane("sqrt(1-x^2-y^2)", *BOX), "no real value"),
    (Plane("0*x*y", *BOX), "is 0"),
    (Plane("1/sqrt(x^2+y^2)", *BOX), "at (0, 0), f goes to infinity"),
    (Plane("1+x^2*y^2"), "without limit"),
    (Plane("2+x*y", *BOX, "uniform(0,1)"), "never proposes"),
    (Plane("2+x*y", *BOX, "triangular(-1,0,1)"), "g falls to 0"),
    (picker.EXAMPLES["too_narrow"], "heavier tail"),
]


@pytest.mark.parametrize("pair", [*EXAMPLES.values(), *AWKWARD], ids=lambda pair: pair.g)
def test_every_parameter_has_light_frames_that_include_its_own_value(pair):
    study = Study(read_pair({**pair.link_values(), "g": ""}))
    for place, value in enumerate(study.read(pair.g).values):
        _, frames = valley_frames(study, pair.g, place, ENGLISH)
        assert value in [frame["value"] for frame in frames]
        assert len(frames) > 1
        assert b"null" not in encode(frames)
        assert len(encode(frames)) < 700_000


def test_each_example_starts_valid_with_something_to_gain():
    for pair in EXAMPLES.values():
        study = Study(read_pair({**pair.link_values(), "g": ""}))
        g = study.first_try
        assert study.log_rate(g) < study.best(g.family.name).log_rate - 0.05


def test_the_prose_quotes_the_textbook_figures():
    optima, rates = textbook_figures(), worked_figures()
    assert (optima["gamma_best"], optima["half_normal_best"]) == ("1/3", "1")
    assert (rates["ball20"], rates["normal_M"]) == ("2.46\N{NBSP}×\N{NBSP}10⁻⁸", "20,959")


@pytest.mark.parametrize("name", [name for name in picker.EXAMPLES if name != "too_narrow"])
def test_each_example_in_the_plane_is_solved_and_drawn(name):
    plane = picker.EXAMPLES[name]
    figure, frames = plane_frames(plane, 4, ENGLISH)
    assert solve_plane(plane).bound.proved
    assert solve_plane(plane).variance is not None
    assert "contour" in [trace["type"] for trace in json.loads(figure)["data"]]
    assert frames[-1]["caption"].startswith("π ≈ 4 ×" if name == "disc" else "Volume")
    assert len(figure) + len(encode(frames)) < 300_000


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_unknown_pair_is_run_at_the_highest_ratio_and_called_unverified(language):
    plane, t = Plane("1+x^2*y/(x^4+y^2)", "0", "1", "0", "1"), Translator(language)
    word = {"en": "nverified", "ja": "未検証"}[language]
    assert solve_plane(plane).bound.verdict == "unknown"
    assert word in describe_plane(solve_plane(plane), t)
    caption = plane_frames(plane, 4, t)[1][-1]["caption"]
    assert word in caption
    assert "M = 1.5" in caption


@pytest.mark.parametrize(("plane", "words"), FLAWED, ids=[words for _, words in FLAWED])
def test_a_flawed_pair_is_explained_and_has_no_trials(plane, words):
    assert words in describe_plane(solve_plane(plane), ENGLISH)
    assert all("{" not in describe_plane(solve_plane(plane), Translator(k)) for k in LANGUAGES)
    assert plane_frames(plane, 4, ENGLISH)[1] == []
