import doctest
from pathlib import Path


def test_the_examples_in_the_manual_run_as_shown():
    manual = Path(__file__).parents[2] / "docs" / "python.md"
    result = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert result.attempted > 10 and result.failed == 0
