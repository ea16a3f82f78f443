"""Loads the compiled libraries in the browser, in the way that takes least time.

Each compiled module makes Pyodide look through every symbol that is loaded so far. FLINT has
thousands, so it comes last, and with only the modules that the engine needs: 12 of about 40.
"""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec

# What the engine imports from `flint`, and the module that defines each.
FLINT_NAMES = {"ctx": "pyflint"} | {
    name: f"types.{name}" for name in ("fmpq", "fmpq_poly", "arb", "acb")
}
# Pyodide's `os` lacks this name.
_RTLD_GLOBAL = 256


def load() -> None:
    import_module("numpy.random")
    import_module("msgspec")
    spec = find_spec("flint")
    assert spec
    # The package is made but not run, as its `__init__` would import everything.
    flint = sys.modules["flint"] = module_from_spec(spec)
    usual = sys.getdlopenflags()
    # With FLINT's symbols shared among them, the modules link a third sooner.
    sys.setdlopenflags(usual | _RTLD_GLOBAL)
    for name, module in FLINT_NAMES.items():
        setattr(flint, name, getattr(import_module(f"flint.{module}"), name))
    sys.setdlopenflags(usual)
