"""The tables of problems and formulas that several test modules read."""

import json
from pathlib import Path

from sampler import Target


def rows(name):
    return json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text("utf-8"))


def target_of(row):
    return Target(
        row["f"], row["support"], log=row.get("log", False), discrete=row["kind"] == "discrete"
    )
