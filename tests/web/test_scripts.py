"""Exported scripts are run for real."""

import math
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from rejection_lab.exports.runs import run_of
from rejection_lab.exports.scripts import script
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import read_settings
from sampler.families import FAMILIES
from tests.case_files import rows
from tests.tools import tool

CASES = {
    row["id"]: {
        "f": row["f"],
        **dict(zip(("lo", "hi"), row["support"], strict=True)),
        "g": row["g"],
        "log": "1" if row.get("log") else "",
    }
    for row in rows("problems")
    if row["expect"] == "ok" and row["kind"] != "2d"
}
AWKWARD = {
    "huge": {"f": "1e500*exp(-x^2/2)", "g": "laplace(0,1)"},
    "tiny": {"f": "x^4000*(1-x)^6000", "lo": "0", "hi": "1", "g": "beta(3000,4500)"},
    "tiny mixture": {"f": "exp(-900-(x-2)^2)+3exp(-901-(x+2)^2)", "g": "cauchy(0,2)"},
    "tiny difference": {"f": "exp(-x)-exp(-2x+900)", "lo": "900", "g": "cauchy(901,1)"},
    "signed term": {"f": "exp(-800-x^2)*2+sin(x)*exp(-800-x^2)", "g": "cauchy(0,1)"},
    "far Phi": {"f": "Phi(-x)", "lo": "60", "g": "shifted_exponential(50,60)"},
    "far erfc": {"f": "erfc(x)", "lo": "40", "g": "shifted_exponential(70,40)"},
    "gamma tails": {
        "f": "pgamma(x,2,lower.tail=FALSE)*pgamma(3,x)",
        "lo": "0",
        "g": "gamma(1,0.5)",
    },
    "beta tails": {"f": "pbeta(x,2,3)*pbinom(3,9,x)", "lo": "0", "hi": "1", "g": "uniform(0,1)"},
    "t and erfcx": {"f": "pt(x,3)*erfcx(x)*exp(-2x^2)", "g": "normal(0,1)"},
    "Bessel": {"f": "iv(1.5,900x)*kv(2,901x)*x^2", "lo": "0", "g": "gamma(2,0.7)"},
    "odd Bessel": {"f": "(2+iv(1,x))*exp(-x^2)", "lo": "-2", "g": "normal(0,1)"},
    "von Mises": {"f": "exp(900cos(x))/i0(900)", "lo": "-pi", "hi": "pi", "g": "cauchy(0,0.04)"},
    "log of a sum": {"f": "ln(exp(-900-x^2)+exp(-901-(x-3)^2))", "log": "1", "g": "cauchy(1,2)"},
    "large Poisson": {"f": "500^x/x!", "lo": "0", "g": "geometric(0.002)"},
    "zero to the zero": {"f": "1e-400*x^x/(x!)^2", "lo": "0", "g": "geometric(0.3)"},
    "undefined part": {"f": "sqrt(x)*(x>0)*exp(-x^2)", "g": "normal(0,1)"},
    "choose, fractional k": {"f": "choose(3,x)", "lo": "-3", "hi": "7", "g": "uniform(-3,7)"},
    "choose, negative n": {
        "discrete": "1",
        "f": "choose(-3,x)*(-0.5)^x",
        "lo": "0",
        "g": "geometric(0.2)",
    },
    "choose, fractional n": {
        "discrete": "1",
        "f": "choose(2.5,x)^2*3^x",
        "lo": "0",
        "hi": "12",
        "g": "poisson(4)",
    },
    "choose, n below 0": {
        "discrete": "1",
        "f": "choose(x-2,2)/2^x",
        "lo": "0",
        "g": "geometric(0.2)",
    },
    "on a pole": {"f": "x^-0.9*(1-x)^-0.9", "lo": "0", "hi": "1", "g": "beta(0.1,0.1)"},
    "small M": {"M": "1"},
    "a fraction": {"f": "20x(1-x)^3", "lo": "0", "hi": "1", "g": "uniform(0,1)", "M": "135/64"},
    "no valid M": {"f": "1/(1+x^2)", "g": "normal(0,1)", "M": "4"},
    "part shown": {"at": "250", "seed": str(2**53 - 1)},
    "auto": {"f": "exp(-x^2/2)*(1+sin(3x)^2)", "g": "auto", "at": "3000"},
    "auto with poles": {"f": "x^-0.5*(1-x)^-0.8", "lo": "0", "hi": "1", "g": "auto", "M": "9"},
    "auto, tiny": {"f": "x^4000*(1-x)^6000", "lo": "0", "hi": "1", "g": "auto"},
    "auto, discrete": {"f": "40^x/x!", "lo": "0", "g": "auto", "discrete": "1"},
    "mixture": {"f": "exp(-(x^2-4)^2/8)", "g": "normal(-2,1)+2laplace(2,1)+0cauchy(0,1)+U(0,1)"},
    "multiple of a family": {"g": "3*dbeta(x,2,2)"},
    "mixture of counts": {"f": "dpois(x,30)", "g": ".2geometric(.05)+.8binomial(200,.5)"},
    "formula for g": {"f": "exp(-x^2/2)", "lo": "0", "g": "1/(1+x)^3"},
    "constant g": {"g": "5"},
    "pieces of g": {"f": "x(2-x)", "lo": "0", "hi": "2", "g": "x, 0<x<1; 1, 1<=x<2"},
    "g with poles": {"f": "x^-0.5*(1-x)^-0.3", "lo": "0", "hi": "1", "g": "(x(1-x))^-0.7"},
    "tiny g": {"f": "x^4000*(1-x)^6000", "lo": "0", "hi": "1", "g": "x^2000*(1-x)^3000"},
    "weights for g": {"f": "dpois(x,3)", "g": "1/(x+1)^2"},
    "curves": {"f": "curve(0: 0, 0.5: 2, 2: 0, 3: 1)", "g": "curve(0: 1, 1: 2, 3: 0.5)"},
}


def settings_of(values):
    settings, errors = read_settings({"n": "4000", **values})
    assert not errors
    return settings


def page_draws(settings):
    run = run_of(settings)
    return run.x[: settings.at][run.accepted[: settings.at]]


def run_python(settings, folder, lang="en"):
    path = folder / "script.py"
    path.write_text(script(settings, "python", Translator(lang)), encoding="utf-8")
    return runpy.run_path(str(path))


def run_r(scenes, folder):
    """The draws of each scene's script. R starts once, and each script has its own variables."""
    paths = [folder / f"{number}.R" for number in range(len(scenes))]
    for path, settings in zip(paths, scenes, strict=True):
        path.write_text(script(settings, "r", Translator("ja")), encoding="utf-8")
    each = """for (path in commandArgs(TRUE)) {
        source(path, local = (own <- new.env())); writeBin(own$draws + 0, paste0(path, ".out")) }"""
    command = [tool("Rscript", "r-base-core"), "-e", each.replace("\n", ""), *map(str, paths)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    draws = [np.fromfile(f"{path}.out") for path in paths]
    assert [int(line.split()[0]) for line in done.stdout.splitlines()] == list(map(len, draws))
    return draws


def assert_alike(draws, settings):
    expected = page_draws(settings)
    rate = (len(draws) + len(expected)) / (2 * settings.at)
    spread = math.sqrt(2 * settings.at * rate * (1 - rate))
    assert abs(len(draws) - len(expected)) <= 4.5 * spread, settings
    if min(len(draws), len(expected)) > 20:
        assert stats.ks_2samp(draws, expected, method="asymp").pvalue > 1e-4, settings


def test_the_first_example_gives_the_textbook_script(tmp_path, capsys):
    settings = settings_of({"n": "1000000", "M": "1.5"})
    run_python(settings, tmp_path)
    assert capsys.readouterr().out == "666224 of 1000000 trials accepted\n"
    text = script(settings, "python", Translator("en"))
    assert "u <= f(x) / (M * g(x))" in text
    assert len(text.splitlines()) < 30


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*CASES, *AWKWARD])
def test_numpy_makes_the_pages_draws(name, tmp_path):
    settings = settings_of((CASES | AWKWARD)[name])
    np.testing.assert_allclose(run_python(settings, tmp_path)["draws"], page_draws(settings), 1e-9)
    assert "may differ" not in (tmp_path / "script.py").read_text(encoding="utf-8")


def test_a_script_says_when_its_draws_are_wrong():
    texts = [script(settings_of({"M": M}), "python", Translator("en")) for M in ("1", "1.5")]
    assert ["do NOT follow f" in text for text in texts] == [True, False]


def test_typed_text_stays_out_of_a_script(tmp_path):
    settings = settings_of({"f": "x*(1-x) # raise SystemExit", "lo": "0", "hi": "1"})
    assert len(run_python(settings, tmp_path, "ja")["draws"]) == len(page_draws(settings))
    assert "SystemExit" not in (tmp_path / "script.py").read_text(encoding="utf-8")


def test_jinja_is_not_loaded_until_a_script_is_written():
    program = "import sys, rejection_lab.exports.files; assert 'jinja2' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_r_draws_from_every_family(tmp_path):
    def scene(family):
        values = [parameter.default * 1.5 - 0.25 for parameter in family.parameters]
        if family.discrete:
            values = [parameter.default for parameter in family.parameters]
        g = f"{family.name}({','.join(map(str, values))})"
        return settings_of({"f": "1/(1+(x-1)^2)", "g": g, "M": "4", "n": "20000"})

    scenes = [scene(family) for family in FAMILIES.values()]
    for draws, settings in zip(run_r(scenes, tmp_path), scenes, strict=True):
        assert len(draws) > 1000
        assert_alike(draws, settings)


def test_r_agrees_on_every_problem(tmp_path):
    scenes = [settings_of(values) for values in (CASES | AWKWARD).values()]
    for draws, settings in zip(run_r(scenes, tmp_path), scenes, strict=True):
        assert_alike(draws, settings)
    assert not re.search(r"\bnp\.|special\.", (tmp_path / "0.R").read_text(encoding="utf-8"))
