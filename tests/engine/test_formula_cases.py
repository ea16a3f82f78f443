"""Formulas as people type them. The readings in the case files are model-labelled."""

import numpy as np
import pytest

from sampler import AmbiguousFormula, InputError, parse
from sampler.expr.printing import to_text
from sampler.parsing.fields import family_text, parse_family, parse_number
from sampler.parsing.pastes import read_table
from tests.case_files import rows

POINTS = np.array([0.13, 0.37, 0.81, 1, 2, 3])
READERS = {
    "f": lambda text: parse(text).text,
    "f2": lambda text: parse(text, variables=2).text,
    "number": lambda text: to_text(parse_number(text)),
    "g": lambda text: family_text(*parse_family(text)),
    "table": read_table,
}


def cases(name, keep):
    chosen = [row for row in rows(name) if keep(row)]
    return pytest.mark.parametrize("row", chosen, ids=[ascii(row["typed"])[:80] for row in chosen])


def refusal(read, text):
    with pytest.raises(InputError) as caught:
        read(text)
    return caught.value


@cases("formulas", lambda row: "values" in row)
def test_a_formula_gives_its_values_or_a_way_to_write_it(row):
    try:
        formula = parse(row["typed"])
    except InputError as error:
        assert row["expect"] == "read_or_refuse"
        if error.suggestion is None:
            assert parse(error.details["spelling"])
            return
        formula = parse(error.suggestion)
    x, expected = np.transpose(row["values"])
    assert formula(x) == pytest.approx(expected, rel=1e-9, abs=1e-14)
    if "support" in row:
        assert formula.support == tuple(map(float, row["support"]))


@cases("formulas", lambda row: "readings" in row)
def test_an_ambiguous_formula_offers_every_reading(row):
    offered = [parse(text)(POINTS) for text in refusal(parse, row["typed"]).readings]
    for reading in row["readings"]:
        expected = parse(reading)(POINTS)
        assert any(np.allclose(values[3:], expected[3:], equal_nan=True) for values in offered)


@cases("typed", lambda row: "values" in row)
def test_a_typed_formula_gives_the_values_worked_out_for_it(row):
    x, expected = np.transpose(row["values"])
    for text in row["typed"]:
        formula = parse(text)
        assert formula(x) == pytest.approx(expected, rel=1e-8), text
        assert parse(formula.text)(x) == pytest.approx(expected, rel=1e-8), text
        if "support" in row:
            assert formula.support == pytest.approx(tuple(map(float, row["support"]))), text


@cases("typed", lambda row: "readings" in row)
def test_a_typed_ambiguity_offers_the_values_worked_out_for_it(row):
    offered = [parse(text) for text in refusal(parse, row["typed"][0]).readings]
    for x, expected in map(np.transpose, row["readings"]):
        assert any(one(x) == pytest.approx(expected, rel=1e-8) for one in offered)


@pytest.mark.parametrize(
    ("pasted", "line"),
    [
        ("1\n2\n\n4", 3),
        ("weight\r\n1\r\n \r\n3\r\n4\r\n", 3),
        ('1\n2\n""\n4', 3),
        ("\t1\n\t2\n\t\n\t4", 3),
        ("1\n\n\n4", 2),
        ("weight\n\n2\n3", 2),
        ("weight\t\t2\t3\t4", 1),
        ("1\t2\t\t4", 1),
        ("Dice\n1,2,,4", 2),
    ],
)
def test_an_empty_cell_among_weights_is_refused_with_its_line(pasted, line):
    error = refusal(read_table, pasted)
    assert (error.code, error.details["line"]) == ("formula.table_gap", line)


@pytest.mark.parametrize(
    "pasted",
    [
        "Dice\n\n5\n6\n7",
        "5\n\n6\n\n7\n",
        "\n5\n6\n7\n\n\nTotal\t18",
        "1\t5\n2\t6\n\n3\t7",
        "a\t5\nb\t6\n\nc\t7",
    ],
)
def test_a_blank_row_that_moves_no_weight_is_passed_over(pasted):
    assert read_table(pasted) == "table(1: 5, 2: 6, 3: 7)"


@pytest.mark.parametrize(
    "typed", ["dexp(x)/pexp(2)", "e^{-x}u(x)", "2^-k, k∈ℕ", "=NORMSDIST(x)", "besselJ(x, 1)"]
)
def test_no_other_density_is_suggested(typed):
    assert refusal(parse, typed).suggestion is None


def test_no_problem_raises_a_question():
    for row in rows("problems"):
        formula = parse(row["f"], variables=2 if row["kind"] == "2d" else 1)
        assert parse(formula.text, variables=2).tree == formula.tree


@cases("spellings", lambda row: "reads" in row)
def test_a_spelling_is_read(row):
    read = READERS[row["field"]]
    assert read(row["typed"]) == row["reads"]
    assert read(row["reads"]) == row["reads"]
    if row["field"] == "f":
        formula = parse(row["typed"])
        assert [to_text(end) for end in formula.ends or ()] == row.get("support", [])
        assert formula.discrete == row.get("discrete", False)


@cases("spellings", lambda row: "asks" in row)
def test_a_spelling_is_asked_about_once(row):
    read = READERS[row["field"]]
    question = refusal(read, row["typed"])
    assert isinstance(question, AmbiguousFormula)
    assert question.readings == row["asks"]
    assert len({read(reading) for reading in question.readings}) == len(question.readings)


@cases("spellings", lambda row: "refused" in row)
def test_a_spelling_is_refused_with_its_cause_and_place(row):
    error = refusal(READERS[row["field"]], row["typed"])
    assert error.code == "formula." + row["refused"]
    assert (error.span and row["typed"][slice(*error.span)]) == row.get("at")
    assert error.suggestion == row.get("suggestion")


def test_the_place_of_an_error_is_in_the_text_as_typed():
    typed = "ｘ²＋½ｓｑｒ（ｘ）"
    error = refusal(parse, typed)
    assert "did you mean sqrt?" in str(error)
    assert typed[slice(*error.span)] == "ｓｑｒ"
    assert parse(error.suggestion).text == "x^2+1/2*sqrt(x)"


def test_a_reading_keeps_the_stated_range():
    readings = refusal(parse, "1/2x, 0 < x < 2").readings
    assert [parse(reading).support for reading in readings] == [(0, 2), (0, 2)]


def test_f_is_zero_outside_a_stated_range_even_when_given_as_a_logarithm():
    formula = parse("-x, x > 0")
    assert parse(to_text(formula.antilog))([-1, 1]) == pytest.approx([0, np.exp(-1)])
    assert formula([-1, 1]) == pytest.approx([0, -1])
