"""The engine in WebAssembly passes the case tables, and answers a link just as CPython does."""

import re
import sys

import numpy as np
import pytest

from rejection_lab.hosts.site import compiled, suppliers
from sampler.algebra.hashing import computed_hash
from tests.case_files import rows
from tests.engine.test_verdicts import assert_tight
from tests.harness import ROOT
from tests.wasm import jobs

PROBLEMS = rows("problems") + rows("more_problems")
# A suggestion takes longer than a proof, so only these are also tried with g left out.
SUGGESTED = PROBLEMS[::4]
# The other rows only read a formula, and are among OWN_TESTS.
FAULTS = [row for row in rows("faults") if not {"value", "refuse"} & row["truth"].keys()]
LARGE_WHOLE_NUMBERS = [
    ("dpois(x,1e5)", None, "poisson(1e5)"),
    ("1", (5e9, 5e9 + 20), None),
    ("exp(-x/1e11)", (0, "inf"), None),
    ("exp(-(x+1e10)^2/50)", None, "auto"),
]
# Each step leaves float range at some x, or gives a 0 or an infinity that only looks so.
AT_THE_EDGE = [
    *("x*x*x", "1/x/x", "x^7.5", "exp(x)", "exp(-x)*exp(x/2)", "x*1e308+x*1.1e308", "x-1", "x-x"),
    *("log(x)", "floor(x/3)", "atanh(x)", "sinh(x)/cosh(x)", "sin(x/1e300)", "2^x", "max(x-1,0)"),
    *("x!*3^-x", "erfc(x)", "i0(x)", "expm1(x)", "sqrt(exp(-x))", "choose(2000,x)", "Phi(-x)"),
]
EDGES = [0.0, 1.0, 0.3, 2.0, 705.0, 720.0, 1000.0, -1000.0, 1e-200, 1e200]
OWN_TESTS = [
    "tests/engine/test_formula_cases.py",
    "tests/engine/test_intervals.py::test_the_margins_cover_the_errors_of_numpy_and_scipy",
    "tests/engine/test_intervals.py::test_the_numpy_log_and_interval_forms_agree",
    "tests/engine/test_intervals.py::test_a_series_stays_within_its_remainder",
    "tests/streams/test_fingerprints.py::test_a_million_trials_are_those_of_the_first_release",
    *(
        f"tests/engine/test_faults.py::test_the_answer_is_right_or_withheld[{row['id']}]"
        for row in rows("faults")
        if row not in FAULTS
    ),
    "tests/wasm/inside_margins.py",
    "tests/wasm/inside_stack.py",
]


@pytest.fixture(scope="module")
def there(worker):
    """The results of each job, from one start of Python."""
    tasks = {
        jobs.solved: [(row, row in SUGGESTED) for row in PROBLEMS],
        jobs.fault: [(row,) for row in FAULTS],
        jobs.drawn: LARGE_WHOLE_NUMBERS,
        jobs.logs_and_cost: [(text, EDGES) for text in AT_THE_EDGE],
    }
    return worker.results(tasks)


def numbered(table, name=lambda row: row["id"]):
    return pytest.mark.parametrize(("index", "row"), [*enumerate(table)], ids=map(name, table))


@numbered(PROBLEMS)
def test_each_problem_gets_its_verdict_and_the_same_answers(there, index, row):
    bound, answers = there[jobs.solved][index]
    assert bound.verdict == row["expect"]
    if row["expect"] == "ok" and row["kind"] == "2d":
        assert bound.proved
        assert -1e-12 <= bound.log_M - row["log_M"] <= 1e-6
    elif row["expect"] == "ok":
        assert_tight(bound, row["log_M"])
    assert answers == jobs.solved(row, row in SUGGESTED)[1]


@numbered(FAULTS)
def test_each_fault_gets_the_right_answer_or_may_get_none(there, index, row):
    """Where an answer may be withheld, the last bit of exp or sin can decide whether it is."""
    found = there[jobs.fault][index]
    assert not isinstance(found, Exception), found
    if row["must_answer"]:
        assert found == jobs.fault(row)


@numbered(LARGE_WHOLE_NUMBERS, lambda row: row[0])
def test_whole_numbers_beyond_32_bits_are_drawn_alike(there, index, row):
    assert there[jobs.drawn][index] == jobs.drawn(*row)


@numbered(AT_THE_EDGE, str)
def test_overflow_is_mended_and_priced_without_the_processors_flags(there, index, row):
    (logs, costs), (wanted, prices) = (
        there[jobs.logs_and_cost][index],
        jobs.logs_and_cost(row, EDGES),
    )
    np.testing.assert_allclose(logs, wanted, rtol=1e-12, atol=1e-11)
    assert costs == prices


def test_the_site_has_the_newest_numpy_that_is_allowed():
    """So that the fingerprints are checked under that, too."""
    requirements = (ROOT / "requirements.txt").read_text("utf-8")
    newest = re.search(r"^numpy>=.+,<=(.+)$", requirements, re.MULTILINE)[1]
    assert f"/numpy-{newest}-" in suppliers.NUMPY.url


def test_the_site_loads_all_that_the_engine_takes_from_flint():
    sources = (path.read_text("utf-8") for path in ROOT.glob("sampler/**/*.py"))
    lines = re.findall(r"^ *(?:from flint|import flint).*", "\n".join(sources), re.MULTILINE)
    names = set(re.findall(r"\w+", " ".join(lines).replace("from flint import", "")))
    assert names == compiled.FLINT_NAMES.keys()


def test_the_engines_own_tests_pass(worker):
    worker.pytest(OWN_TESTS)


@pytest.mark.skipif(sys.hash_info.width != 64, reason="The built-in hash is the oracle.")
def test_terms_are_ranked_by_the_hash_of_a_64_bit_python():
    numbers = [0, 1, -1, -2, 2**31, 2**61 - 1, 2**61, -(2**61), 1 - 2**61, 3**200, -(7**99)]
    keys = [*numbers, (), *((a, (b, (a, 0), 1), ()) for a in numbers for b in numbers)]
    assert list(map(computed_hash, keys)) == list(map(hash, keys))
