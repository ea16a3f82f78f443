"""The tables of problems and formulas that several test modules read."""

import json
from pathlib import Path


def rows(name):
    return json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text("utf-8"))
