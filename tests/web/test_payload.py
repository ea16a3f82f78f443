import json

import numpy as np
import pytest

from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import read_settings
from rejection_lab.player.payload import payload
from tests.case_files import rows

ONE_DIMENSIONAL = [row for row in rows("problems") if row["kind"] != "2d"]


def data_for(lang="en", **values):
    settings, errors = read_settings(values)
    assert not errors
    parts = map(json.loads, payload(settings, Translator(lang)))
    return {key: value for part in parts for key, value in part.items()}


@pytest.mark.parametrize("row", ONE_DIMENSIONAL, ids=lambda row: row["id"])
def test_every_problem_has_a_plot_and_each_repair_works(row):
    link = {
        "f": row["f"],
        "lo": str(row["support"][0]),
        "hi": str(row["support"][1]),
        "g": row["g"],
    }
    data = data_for(**link)
    lo, hi = data["curves"]["figure"]["layout"]["xaxis"]["range"]
    assert np.isfinite([lo, hi, *data["stops"]["rate"], *data["curves"]["logF"]]).all()
    if row["expect"] == "ok" and row["variance"]:
        assert lo < row["mean"] < hi
        assert hi - lo < 200 * row["variance"] ** 0.5
    if data["verdict"]["code"] == "ok":
        assert data["stops"]["rate"][data["stops"]["best"]] == pytest.approx(
            row["acceptance"], 1e-5
        )
    if row["expect"] in ("no_finite_M", "support_not_covered"):
        assert data["verdict"]["repairs"]
        for repair in data["verdict"]["repairs"]:
            assert data_for(**{**link, **repair["changes"]})["verdict"]["code"] == "ok"


@pytest.mark.parametrize("name", GALLERY)
def test_the_gallery_is_spelled_out_and_only_its_lesson_fails(name):
    settings, _ = read_settings(GALLERY[name].link_values())
    assert settings.pair == GALLERY[name]
    assert settings.problem.bound.verdict == ("no_finite_M" if name == "light_tails" else "ok")


@pytest.mark.parametrize("f", ["exp(-1e300x)", "exp(exp(exp(9x)))", "9^9^9^9", "0", "log(x-5)"])
@pytest.mark.parametrize("ends", [{}, {"lo": "0", "hi": "1"}])
def test_a_target_that_cannot_be_plotted_still_gets_its_verdict(f, ends):
    data = data_for(f=f, M="2", **ends)
    assert data["verdict"]["sentence"]
    assert None not in data["stops"]["rate"]


def test_a_too_small_M_has_its_true_rate():
    stops = data_for(M="1")["stops"]
    assert stops["rate"][stops["chosen"]] == pytest.approx(0.80755, abs=1e-4)
    assert not stops["valid"][stops["chosen"]]
    assert stops["text"][stops["best"]] == "1.5"


def test_each_stop_means_what_it_says_when_typed_back():
    link = {"f": "x^3000*(1-x)^7000", "lo": "0", "hi": "1", "g": "normal(0.3,0.006)"}
    stops = data_for(**link)["stops"]
    for row in range(0, len(stops["text"]), 9):
        typed = read_settings({**link, "M": stops["text"][row]})[0]
        assert typed.log_M == pytest.approx(stops["logM"][row], abs=1e-5)
        assert typed.problem.bound.allows(typed.log_M) == stops["valid"][row]


def test_lost_mass_is_stated():
    verdict = data_for(f="exp(-x^2/2)", g="exponential(1)")["verdict"]
    assert "x < 0" in verdict["sentence"]
    assert "50%" in verdict["sentence"]
    assert len(verdict["repairs"]) == 2


def test_a_negative_f_may_have_been_its_logarithm():
    link = {"f": "-x^2/2", "g": "normal(0,2)"}
    (repair,) = data_for(**link)["verdict"]["repairs"]
    assert data_for(**{**link, **repair["changes"]})["law"]["variance"] == pytest.approx(1)
