"""A link keeps its trials. The table was recorded with release 1.0.0 under NumPy 2.4.

It has a row for each algorithm that NumPy picks among by a family's parameters.
"""

import pytest

from sampler import Problem
from sampler.families import FAMILIES
from tests.case_files import rows
from tests.streams.fingerprint import SEED, TRIALS, fingerprint

ROWS = rows("fingerprints")


def test_every_family_has_a_row():
    assert {row["g"].partition("(")[0] for row in ROWS} == set(FAMILIES)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["g"])
def test_a_million_trials_are_those_of_the_first_release(row):
    run = Problem("1", row["support"], row["g"]).run(TRIALS, SEED, row["M"])
    assert (fingerprint(run.x, run.u), run.accepted.sum()) == (row["fingerprint"], row["accepted"])
