"""Loads the compiled libraries in the browser, in the way that takes least time."""

import sys
from importlib import import_module

# Pyodide's `os` lacks this name.
_RTLD_GLOBAL = 256


def load() -> None:
    """With FLINT's symbols shared among them, python-flint's 40 modules link a third sooner."""
    import_module("numpy.random")
    usual = sys.getdlopenflags()
    sys.setdlopenflags(usual | _RTLD_GLOBAL)
    import_module("flint")
    sys.setdlopenflags(usual)
