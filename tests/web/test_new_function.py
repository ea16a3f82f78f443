"""One entry in the registry is all that a function needs, from the parser to the scripts."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from mpmath import mp

from sampler import Problem, parse
from tests.web.test_scripts import assert_alike, page_draws, run_python, run_r, settings_of

ROOT = Path(__file__).parents[2]
TABLE = "FUNCTIONS = {function.name: function for function in (\n"
# A function that is not in `numerics/special.py` can take its values from Arb, on either host.
HELPER = """from sampler.numerics.portable.elementwise import from_arb, ufunc
_erfi = ufunc(from_arb(arb.erfi))
"""
# The least that an entry can hold: a definition, or else code and a kernel.
ENTRIES = """
    Function("softplus", lambda u: np.logaddexp(0, u), definition=lambda u: _log(1 + _exp(u))),
    Function("erfi", _erfi, python="special.erfi({0})",
             r="sapply({0}, function(u) integrate(function(t) exp(t^2), 0, u)$value*2/sqrt(pi))",
             kernel=Kernel(monotone(_erfi, error=1e-12), arb.erfi,
                           lambda u: (2 * _exp(u**2) / _sqrt(PI),))),
"""
CHECKS = """
from pathlib import Path
from tests.web.test_new_function import check, mp
check("softplus(x)*exp(-x)", lambda x: mp.log1p(mp.exp(x)) / mp.exp(x), 0, mp.inf, Path())
check("erfi(x)*(2-x)", lambda x: mp.erfi(x) * (2 - x), 0, 2, Path())
"""


def check(text, exact, lo, hi, folder):
    formula, x = parse(text), np.linspace(lo + 0.001, min(hi, lo + 20), 400)
    values = np.array([float(exact(point)) for point in x])
    assert formula(x) == pytest.approx(values)
    assert parse(formula.text).tree == formula.tree
    assert formula.latex

    problem = Problem(text, (lo, float(hi)), "exponential(0.5)")
    assert problem.bound.proved
    assert problem.bound.M / (values * 2 * np.exp(x / 2)).max() == pytest.approx(1, rel=1e-2)
    assert problem.log_Z == pytest.approx(float(mp.log(mp.quad(exact, [lo, hi]))), abs=1e-9)

    settings = settings_of(
        {"f": text, "lo": str(lo), "hi": str(float(hi)), "g": "exponential(0.5)"}
    )
    np.testing.assert_array_equal(run_python(settings, folder)["draws"], page_draws(settings))
    assert_alike(*run_r([settings], folder), settings)


def test_entries_added_to_one_file_work_everywhere(tmp_path):
    shutil.copytree(ROOT / "sampler", tmp_path / "sampler")
    registry = tmp_path / "sampler" / "expr" / "functions.py"
    longer = registry.read_text("utf-8").replace(TABLE, HELPER + TABLE + ENTRIES)
    registry.write_text(longer, "utf-8")
    program = f"import sys; sys.path.insert(1, {str(ROOT)!r})\n{CHECKS}"
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_digamma_works_from_its_pole_to_its_tail(tmp_path):
    check("exp(digamma(x)-x)", lambda x: mp.exp(mp.digamma(x) - x), 0, mp.inf, tmp_path)


def test_digamma_of_a_negative_number_is_undefined():
    assert Problem("digamma(x)^2", (-0.75, -0.25), "uniform(-1,0)").bound.verdict == "negative"
