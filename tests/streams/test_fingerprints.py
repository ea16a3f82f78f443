"""A link keeps its trials. The families' rows were recorded with release 1.0.0 under NumPy 2.4.

There is a row for each algorithm that NumPy picks among by a family's parameters, and for each way
of drawing from a mixture or a formula.
"""

import pytest

from rejection_lab.exports.scripts import script
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import read_settings
from sampler import Problem
from sampler.families import FAMILIES
from tests.case_files import rows
from tests.streams.fingerprint import SEED, TRIALS, fingerprint

ROWS = rows("fingerprints")


def test_every_family_has_a_row():
    assert {row["g"].partition("(")[0] for row in ROWS} >= set(FAMILIES)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["g"])
def test_a_million_trials_are_those_of_the_first_release(row):
    run = Problem("1", row["support"], row["g"]).run(TRIALS, SEED, row["M"])
    assert (fingerprint(run.x, run.u), run.accepted.sum()) == (row["fingerprint"], row["accepted"])


@pytest.mark.parametrize("g", ["binomial(200,0.5)", "poisson(1e9)"])
def test_the_exported_script_draws_the_frozen_trials(g):
    settings, _ = read_settings({"f": g, "g": g, "n": "100000", "M": "2"})
    text, found = script(settings, "python", Translator("en")), {}
    exec(text, found)  # noqa: S102
    assert "RandomState" in text
    assert (found["x"] == settings.problem.run(100_000, SEED, 2).x).all()
