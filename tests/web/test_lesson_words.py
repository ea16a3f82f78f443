"""The catalogues keep to their Japanese terms, and the gallery's lines quote true figures."""

import math

import pytest

from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import LANGUAGES, catalogue
from rejection_lab.model.pair import solve


def rate_of(example):
    problem = solve(GALLERY[example])
    return math.exp(problem.log_Z - problem.bound.log_M)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_gallerys_figures_are_those_of_its_pairs(lang):
    words = catalogue(lang)
    assert rate_of("beta") == pytest.approx(2 / 3)
    assert "135/64" in words["gallery.skewed.line"]
    assert rate_of("skewed") == pytest.approx(64 / 135)
    assert f"{rate_of('tail'):.0%}" in words["gallery.tail.line"]


@pytest.mark.parametrize(
    "synonym",
    ["目標分布", "採択率", "受容", "標本数", "標本の個数", "個の標本", "規格化で", "真の値"],
)
def test_japanese_has_one_word_for_each_term(synonym):
    assert not [key for key, text in catalogue("ja").items() if synonym in text]
