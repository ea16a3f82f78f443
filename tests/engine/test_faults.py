"""Inputs at the edge of what the engine can do. Each gets the right answer or, if allowed, none."""

import math

import numpy as np
import pytest

from sampler import InputError, Problem, Problem2D, parse
from sampler.sampling.diagnostics import rate_limits
from tests.case_files import rows

DRAWS = 20_000


def build(row):
    options = {key: row[key] for key in ("support", "g", "discrete") if key in row}
    return (Problem2D if row["kind"] == "2-D" else Problem)(row["f"], **options)


def check_figures(problem, truth, must_answer):
    verdict = problem.bound.verdict
    allowed = {truth.get("verdict", "ok")} | (set() if must_answer else {"unknown"})
    if must_answer or "verdict" in truth:
        assert verdict in allowed
    if verdict == "ok" and "log_M" in truth:
        assert problem.bound.log_M >= truth["log_M"] - 1e-9
    if truth.get("Z") == "inf":
        assert problem.log_Z is None
    elif "Z" in truth and (must_answer or problem.log_Z is not None):
        assert problem.log_Z == pytest.approx(math.log(truth["Z"]), abs=1e-6)
    for moment in ("mean", "variance"):
        if truth.get(moment) == "inf":
            assert None in np.ravel([getattr(problem, moment)])


def check_draws(problem, share):
    lo, hi, chance = map(float, share)
    x = problem.sample(DRAWS, seed=1).reshape(DRAWS, -1)[:, 0]
    inside = int(((x >= lo) & (x <= hi)).sum())
    least, most = rate_limits(inside, DRAWS - inside, 1e-5)
    assert least <= chance <= most


def check_problem(row, problem):
    check_figures(problem, row["truth"], row["must_answer"])
    if "share" in row["truth"]:
        check_draws(problem, row["truth"]["share"])


def check(row):
    if "value" in row["truth"]:
        x, value = row["truth"]["value"]
        assert parse(row["f"])([x])[0] == pytest.approx(value, rel=1e-9)
    else:
        check_problem(row, build(row))


@pytest.mark.parametrize("row", rows("faults"), ids=lambda row: row["id"])
def test_the_answer_is_right_or_withheld(row):
    if row["truth"].get("refuse"):
        with pytest.raises(InputError):
            parse(row["f"])
        return
    try:
        check(row)
    except InputError:
        if row["must_answer"]:
            raise
