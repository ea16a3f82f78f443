"""The examples in the reference page do what it says."""

import re
from pathlib import Path

import numpy as np
import pytest

from sampler import AmbiguousFormula, InputError, parse
from sampler.parsing import limits
from sampler.proposals import read_g

PAGE = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text("utf-8")
POINTS = np.array([-1, 0.3, 1, 2, 3, 7])


def table_rows(heading):
    """The rows of every table whose first column has this heading."""
    tables = re.findall(rf"(?m)^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", PAGE)
    lines = "".join(tables).splitlines()
    assert lines
    return [
        [cell.strip(" `").replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
        for line in lines
    ]


def values(text):
    return pytest.approx(parse(text)(POINTS), nan_ok=True)


@pytest.mark.parametrize("row", table_rows("Write"), ids=ascii)
def test_an_example_means_what_is_beside_it(row):
    assert parse(row[0])(POINTS) == values(row[1])


@pytest.mark.parametrize("row", table_rows("Refused"), ids=ascii)
def test_what_is_listed_as_refused_is(row):
    for text in row[1].split("`, `"):
        with pytest.raises(InputError):
            parse(f"y <- c(1, 2); sum(x*{text})" if text.startswith("y") else text)


@pytest.mark.parametrize("row", table_rows("Family, as (?:for g|a target)"), ids=ascii)
def test_the_spellings_of_a_family_agree(row):
    points = POINTS[POINTS % 1 == 0]
    for spelling in filter(None, row[1:]):
        assert parse(spelling)(points) == pytest.approx(parse(row[0])(points))


@pytest.mark.parametrize("row", table_rows("As g"), ids=ascii)
def test_a_proposal_is_what_is_beside_it(row):
    assert read_g(row[0]).text == row[1]


@pytest.mark.parametrize("row", table_rows("Text"), ids=ascii)
def test_a_question_offers_the_two_readings(row):
    with pytest.raises(AmbiguousFormula) as question:
        parse(row[0])
    assert [parse(text)(POINTS) for text in question.value.readings] == list(map(values, row[1:]))


def test_every_listed_function_is_known():
    for _, listed in table_rows("Kind"):
        for name in listed.split("` `"):
            arguments = "(x, 2, 0.5)" if name.count(",") == 2 else "(x, 2)"
            call = re.sub(r"\(.*", arguments, name) if "(" in name else f"{name}(x)"
            assert np.isfinite(parse(call)([0.5, 3])).any()


def test_the_limits_are_the_real_ones():
    assert [int(most.replace(",", "")) for _, most in table_rows("Limit on")] == [
        limits.MAX_LENGTH,
        limits.MAX_SYMBOLS,
        limits.MAX_STATEMENTS,
        limits.MAX_NESTING,
        limits.MAX_VALUES,
        limits.MAX_POINTS,
        limits.MAX_DIGITS,
        limits.MAX_OPERATIONS,
    ]
