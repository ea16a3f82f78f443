"""Programs and rights that only some tests need."""

import os
import shutil
import sys

import pytest

# The `rejection-lab` command of this checkout.
CLI = [sys.executable, "-m", "rejection_lab"]


def unavailable(reason):
    """Skip the test and say why. With REQUIRE_TOOLS set, as in CI, fail instead."""
    (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(reason)


def tool(name, package):
    """The path of a program that Debian has in `package`."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or unavailable(f"NOT TESTED: needs {name} (Debian package {package})")
