"""Curves through points, and the letters that a formula gives values to."""

import numpy as np
import pytest

from sampler import InputError, Problem, Target, parse
from sampler.parsing import (
    MAX_POINTS,
    as_curve,
    curve_text,
    free_letters,
    letters,
    read_curve,
    read_table,
    with_letter,
)

CURVE = "curve(0: 0, 0.5: 2, 3: 1)"


@pytest.mark.parametrize("count", [2, 7, MAX_POINTS])
def test_a_curve_is_its_straight_lines_with_a_proved_M(count):
    rng = np.random.default_rng(count)
    x, y = np.sort(rng.uniform(-3, 5, count)), rng.random(count).round(1) * 3
    text = curve_text(zip(x, y, strict=True))
    assert as_curve(text) == as_curve(parse(text).text) == list(zip(x, y, strict=True))
    grid = np.append(np.linspace(-4, 6, 500), x)
    assert parse(text)(grid) == pytest.approx(np.interp(grid, x, y, 0, 0), abs=1e-12)
    problem = Problem(text, g="uniform(-3,5)")
    assert problem.target.support == (x[0], x[-1])
    assert problem.bound.proved
    assert problem.bound.log_M == pytest.approx(np.log(8 * y.max()), abs=1e-6)
    assert np.exp(problem.log_Z) == pytest.approx(np.diff(x) @ (y[1:] + y[:-1]) / 2)
    assert len(parse(text).latex) < 200


@pytest.mark.parametrize(
    "g", ["normal(5,3)", "U(1,9)", "gamma(3,1)", "N(3,2^2)+cauchy(7,1)", "U(0,4)+U(4.5,10)", "1+x"]
)
def test_the_short_cuts_for_a_curve_agree_with_the_study_of_any_formula(g):
    rng = np.random.default_rng(len(g))
    text = curve_text(zip(np.linspace(0, 10, 21), rng.integers(0, 4, 21) / 3, strict=True))
    quick, usual = Problem(text, g=g), Problem(Target(text), g=g)
    assert type(quick.target) is not Target
    for name in ("verdict", "proved", "M_text", "uncovered"):
        assert getattr(quick.bound, name) == getattr(usual.bound, name)
    assert (quick.log_Z, quick.mean, quick.variance) == pytest.approx(
        (usual.log_Z, usual.mean, usual.variance)
    )
    x = quick.target.grid(-1, 11)
    assert quick.target.law.cdf(x) == pytest.approx(usual.target.law.cdf(x), abs=1e-8)
    assert quick.target.log_f(x) == pytest.approx(usual.target.log_f(x))


def test_a_curve_can_be_part_of_a_formula():
    formula = parse(f"t^2 {CURVE} + 1")
    assert formula([-1, 0.5, 3]) == pytest.approx([1, 1.5, 10])
    assert parse(formula.text).tree == formula.tree
    assert as_curve(formula.text) is None


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("curve(0: 1)", "curve_short"),
        ("curve(1: 1, 0: 2)", "curve_order"),
        ("curve(0: 1, 0: 2)", "curve_order"),
        ("curve(0: 1, inf: 2)", "curve_number"),
        ("curve(0: x, 1: 2)", "curve_number"),
        ("curve(dnorm(x), -3, 3)", "arguments"),
        (curve_text((i, 1) for i in range(MAX_POINTS + 1)), "too_many_points"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_curve_is_refused_with_its_cause(text, code):
    with pytest.raises(InputError) as caught:
        parse(text)
    assert caught.value.code == f"formula.{code}"


@pytest.mark.parametrize(
    "pasted",
    [
        "0\t0\n0.5\t2\n3\t1",
        "\ufeffx,density\r\n0,0\r\n0.5,2\r\n3,1\r\n",
        "x;y\n0;0\n0,5;2\n3;1",
        "3 1\n0.5 2\n0 0",
        "x,density,note\n0,0,start\n0.5,2,peak\n3,1,end",
        "y,x\n0,0\n2,0.5\n1,3",
        "density\tx\n0\t0\n2\t0.5\n1\t3",
        '"","x","y"\n"1",0,0\n"2",0.5,2\n"3",3,1',
        "| x | f |\n|---|---|\n| 0 | 0 |\n| 0.5 | 2 |\n| 3 | 1 |",
    ],
)
def test_pasted_columns_are_a_curve_wherever_they_are_pasted(pasted):
    assert read_curve(pasted) == read_table(pasted) == parse(pasted).text == CURVE


@pytest.mark.parametrize("pasted", ["0\t0 0.5\t2 3\t1", "x,density 0,0 0.5,2 3,1"])
def test_a_paste_that_lost_its_line_breaks_is_still_a_curve(pasted):
    assert read_curve(pasted) == parse(pasted).text == CURVE


def test_an_x_whose_comma_may_be_either_mark_is_asked_about():
    with pytest.raises(InputError, match="two ways"):
        read_curve("1,250\t1\n2,500\t3")


def test_whole_values_are_a_table_unless_they_are_said_to_be_a_curve():
    rows = "0\t1\n1\t3\n2\t2"
    assert read_table(rows) == "table(0: 1, 1: 3, 2: 2)"
    assert read_curve(rows) == read_table("x\t密度\n" + rows) == "curve(0: 1, 1: 3, 2: 2)"


@pytest.mark.parametrize(
    "template",
    [
        "x^(a-1) e^(-x), a = #",
        "a<-#;x^a",
        "f <- function(x, a=#) x^(a-1)",
        "b, a = 3, #\nx**a*b",
        "x^a*(b+x) (b=3, a=#)",
        "ｘ＾ａ，ａ＝#",
        r"$x^a,\quad a=#$",
    ],
)
def test_only_the_value_of_a_letter_changes(template):
    text = template.replace("#", "3")
    assert letters(text)["a"] == 3
    changed = with_letter(text, "a", "-0.25")
    assert changed == template.replace("#", "-0.25")
    assert letters(changed) == letters(text) | {"a": -0.25}


@pytest.mark.parametrize(
    ("text", "free"),
    [
        ("a x^b", ["a", "b"]),
        (r"e^{-\lambda x}", ["λ"]),
        ("x^(shape-1)*exp(-rate*x) # gamma", ["shape", "rate"]),
        ("def f(x):\n  return a*x**2", ["a"]),
        ("a*x, x = 1, 2, ..., 6", ["a"]),
        ("x^2", []),
        ("x*y", []),
        ("sinn(x)", []),
        ("a*(x", []),
    ],
)
def test_letters_without_a_value_can_be_given_one(text, free):
    assert free_letters(text) == free
    for name in free:
        text = with_letter(text, name, "2")
    assert letters(text) == dict.fromkeys(free, 2)
    assert not free or parse(text)


def test_letters_are_typeset_as_letters():
    assert parse("x^(a-1), 0<x<b, a=-2, b=1").latex == r"x^{a-1},\quad 0<x<b,\quad a=-2,\ b=1"
