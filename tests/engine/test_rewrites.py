"""Each named step of cleaning a pasted text has an example that depends on it."""

import pytest

from sampler import AmbiguousFormula, InputError, parse
from sampler.parsing import source, statements
from tests.case_files import rows

TABLES = [(source, "_UNICODE"), (source, "_LATEX"), (source, "_PLAIN"), (statements, "_REWRITES")]
EXAMPLES = rows("rewrites")


def outcome(text):
    try:
        return parse(text).text
    except AmbiguousFormula as question:
        return " or ".join(question.readings)
    except InputError as error:
        return error.code


def test_every_rewrite_has_one_example_in_order():
    names = [step.name for table in TABLES for step in getattr(*table)]
    assert names == list(dict.fromkeys(row["rewrite"] for row in EXAMPLES))


@pytest.mark.parametrize("row", EXAMPLES, ids=lambda row: row["rewrite"])
def test_an_example_reads_as_stated_only_with_its_rewrite(row, monkeypatch):
    assert outcome(row["typed"]) == row["reads"]
    for table in TABLES:
        monkeypatch.setattr(*table, [s for s in getattr(*table) if s.name != row["rewrite"]])
    assert outcome(row["typed"]) != row["reads"]
