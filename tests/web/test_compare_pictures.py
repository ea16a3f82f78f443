"""The four pictures show the draws that they claim to, whatever the scale of the target."""

import re
from decimal import Decimal

import numpy as np
import pytest

from rejection_lab.figures.curves import curves_of
from rejection_lab.figures.filling import LENGTH, Backdrop
from rejection_lab.figures.inversion import inverse_picture
from rejection_lab.lessons.compare import demonstration
from rejection_lab.lessons.compare.figures import methods as method_pictures
from rejection_lab.lessons.compare.pictures import _frames
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair
from sampler import Problem

NAMES = Translator("en").section("compare.legend")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "case",
    [
        ("6x(1-x)", (0, 1), "uniform(0,1)"),
        ("x^3000 (1-x)^7000", (0, 1), "normal(0.3,0.006)"),
        ("exp(-(x-1e6)^2)", None, "laplace(1e6,1)"),
        ("3^x/x!", (0, "inf"), "geometric(0.25)"),
    ],
)
def test_every_method_fills_the_histogram_of_f(case):
    problem = Problem(*case)
    law = problem.target.law
    back = Backdrop(curves_of(problem), law, problem.target.discrete, NAMES)
    for _, frames in (
        inverse_picture(back, demonstration.inversions(problem, 4)),
        method_pictures.rejection_picture(back, problem.run(LENGTH, 4)),
        method_pictures.importance_picture(back, demonstration.weighted(problem, 4)),
        method_pictures.metropolis_picture(back, demonstration.chain(problem, 4)),
    ):
        pile = frames[-1]["traces"]["0"]
        width = pile["x"][1] - pile["x"][0]
        seen = np.cumsum(pile["y"]) * width
        assert seen[-1] == pytest.approx(1, abs=0.01)
        assert seen == pytest.approx(law.cdf(pile["x"] + width / 2), abs=0.13)


@pytest.mark.parametrize(("scale", "power"), [("1", 0), ("60", 0), ("1e-900", -901)])
def test_the_weight_shown_is_f_over_g(scale, power):
    pair = Pair(f"{scale}*x(1-x)", "0", "1", "uniform(0,1)")
    first = _frames("importance", pair, 4, "tuned", Translator("en"))[1][0]
    x = np.random.default_rng(4).random()
    weight = Decimal(scale) * Decimal(x * (1 - x))
    told = Decimal(re.search(r"weight (\S+)\. ", first["caption"])[1])
    assert float(told / weight) == pytest.approx(1, abs=0.01)
    assert first["traces"]["1"]["y"][0] == pytest.approx(float(weight.scaleb(-power)), rel=0.01)
    assert (f"<sup>{power}</sup>" in first["layout"]["yaxis"]["title"]["text"]) == bool(power)
