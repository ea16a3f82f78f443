"""Checks the fingerprints under the oldest and the newest NumPy that requirements.txt allows.

The newest may need a newer Python than this one, so it is run in WebAssembly, which takes only
Node.js and also tries 32-bit integers and another maths library. Downloads are kept for next time.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from sampler.proposal import read_proposal
from sampler.sampling import frozen
from tests.case_files import rows

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
CACHE = ROOT / ".numpy_cache"
# The wheel's tags must be those of this Pyodide.
PYODIDE = "pyodide@314.0.8"
WASM_TAGS = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")


def install(folder, requirement, *options):
    if not (folder / "numpy").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:"]
        subprocess.run([*pip, "--no-deps", f"--target={folder}", *options, requirement], check=True)


def check_here(version):
    """The engine's own trials and counts."""
    install(folder := CACHE / f"{version}-{sys.implementation.cache_tag}", f"numpy=={version}")
    code = f"""import numpy, pytest
assert numpy.__version__ == {version!r}, numpy.__version__
raise SystemExit(pytest.main(["-q", {str(HERE)!r}]))"""
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, check=True)


def check_in_wasm(version):
    """The trials of the exported scripts' lines, as the engine itself needs SciPy."""
    install(
        folder := CACHE / f"{version}-wasm",
        f"numpy=={version}",
        "--ignore-requires-python",
        *WASM_TAGS,
    )
    npm = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--no-save"]
    subprocess.run([*npm, f"--prefix={folder}", PYODIDE], check=True)
    wanted = {code_of(row["g"]): row["fingerprint"] for row in rows("fingerprints")}
    code = f"""{(HERE / "fingerprint.py").read_text("utf-8")}
assert np.__version__ == {version!r}, np.__version__
changed = [line for line, wanted in {wanted!r}.items() if of_code(line) != wanted]
print({len(wanted)} - len(changed), "passed,", len(changed), "failed")
assert not changed, changed"""
    subprocess.run(["node", HERE / "wasm.mjs", folder], input=code, text=True, check=True)


def code_of(text):
    g = read_proposal(text)
    values = (int(value) if g.discrete and value.is_integer() else value for value in g.values)
    names = (parameter.name for parameter in g.family.parameters)
    return frozen.python_template(g).format(**dict(zip(names, values, strict=True)))


def main():
    requirements = (ROOT / "requirements.txt").read_text("utf-8")
    oldest, newest = re.search(r"^numpy>=(.+),<=(.+)$", requirements, re.MULTILINE).groups()
    for check, version in ((check_here, oldest), (check_in_wasm, newest)):
        print(f"NumPy {version}", flush=True)
        check(version)


if __name__ == "__main__":
    main()
