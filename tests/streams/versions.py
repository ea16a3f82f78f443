"""Checks the fingerprints under the oldest NumPy that requirements.txt allows.

tests/wasm checks them under the newest. The download is kept for next time.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
CACHE = ROOT / ".numpy_cache"


def install(folder, requirement):
    if not (folder / "numpy").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:"]
        subprocess.run([*pip, "--no-deps", f"--target={folder}", requirement], check=True)


def check(version):
    """The engine's own trials and counts."""
    install(folder := CACHE / f"{version}-{sys.implementation.cache_tag}", f"numpy=={version}")
    code = f"""import numpy, pytest
assert numpy.__version__ == {version!r}, numpy.__version__
raise SystemExit(pytest.main(["-q", {str(HERE)!r}]))"""
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, check=True)


def main():
    requirements = (ROOT / "requirements.txt").read_text("utf-8")
    oldest = re.search(r"^numpy>=(.+),", requirements, re.MULTILINE)[1]
    print(f"NumPy {oldest}", flush=True)
    check(oldest)


if __name__ == "__main__":
    main()
