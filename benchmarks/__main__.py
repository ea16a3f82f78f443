"""Runs every benchmark, each in a process of its own."""

import subprocess
import sys

PAGES = ("lab", "dragging", "features", "site", "classroom", "homework", "decks")
ENGINE = ("sampling", "functions", "families", "verdicts", "parsing")

for name in (*PAGES, *ENGINE):
    print(f"## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
