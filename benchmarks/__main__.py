"""Runs every benchmark, each in a process of its own."""

import subprocess
import sys

for name in ("lab", "features", "site", "classroom", "sampling", "verdicts", "parsing"):
    print(f"## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
