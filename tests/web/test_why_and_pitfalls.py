"""What the two lessons show is what their words claim."""

import subprocess
import sys

import numpy as np
import pytest

from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import axis, figure, line
from rejection_lab.lessons.pitfalls.catalogue import EXPERIMENTS
from rejection_lab.lessons.why.worked import SCRIPT, output_line, worked_example
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import read_settings

ENGLISH = Translator("en")
EXACT = {"large_m", "rate_is_m", "normalise", "dimension"}


def test_the_worked_script_prints_the_output_shown():
    printed = subprocess.check_output([sys.executable, SCRIPT], text=True).splitlines()
    accepted, results, _ = worked_example(ENGLISH)
    assert printed == ["rate     0.6662", "mean     0.5003", "variance 0.0501"]
    assert printed == [output_line(name, observed) for name, (observed, _) in results.items()]
    assert [true for _, true in results.values()] == pytest.approx([2 / 3, 1 / 2, 1 / 20])
    assert accepted == 666_224


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_ends_the_same_way_wherever_its_knob_stands(name):
    experiment = EXPERIMENTS[name]
    assert experiment.knob.start in experiment.knob.values
    for value in experiment.knob.values:
        right, wrong = (side.cells for side in experiment.run(value, 4, ENGLISH))
        assert right["distance"] == "0"
        assert right.get("fit", "passes") == "passes"
        assert (wrong["distance"] == "0") == (name in EXACT)


@pytest.mark.parametrize(("name", "value"), [("light_tails", 5), ("small_support", 0.98)])
def test_a_pair_with_no_valid_M_can_pass_the_test_of_fit(name, value):
    experiment = EXPERIMENTS[name]
    settings, _ = read_settings(experiment.elsewhere(value, 4)[1])
    assert settings.problem.bound.verdict in ("no_finite_M", "support_not_covered")
    assert experiment.run(value, 4, ENGLISH)[1].cells["fit"] == "passes"


@pytest.mark.parametrize(("name", "side"), [("small_m", 1), ("redraw_u", 0), ("light_tails", 1)])
def test_the_lab_link_opens_the_same_run(name, side):
    experiment = EXPERIMENTS[name]
    settings, errors = read_settings(experiment.elsewhere(experiment.knob.start, 7)[1])
    run = settings.problem.run(settings.trials, settings.seed, settings.M)
    cells = experiment.run(experiment.knob.start, 7, ENGLISH)[side].cells
    assert not errors
    assert cells["rate"].startswith(f"{run.rate:.4f} ")


def test_frames_hold_only_what_changes():
    x = np.arange(3.0)
    figures = [
        figure([line(x, x, "@ink"), line(x, x * top, "@ink")], axis(), axis("", (0, top)))
        for top in (1, 2)
    ]
    base, frames = animated(figures, [{"value": top, "text": ""} for top in (1, 2)])
    assert [list(frame["layout"]) for frame in frames] == [["yaxis"]] * 2
    assert list(frames[1]["traces"]) == ["1"]
    np.testing.assert_equal(base["data"][1] | frames[1]["traces"]["1"], figures[1]["data"][1])
