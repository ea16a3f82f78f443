"""The `rejection-lab` command."""

import sys
from pathlib import Path

from streamlit.web import cli

_PACKAGE = Path(__file__).parent


def app_path() -> Path:
    """The wheel carries app.py inside the package; a checkout has it at the top."""
    installed = _PACKAGE / "site" / "app.py"
    return installed if installed.exists() else _PACKAGE.parent / "app.py"


def main() -> None:
    cli.main(["run", str(app_path()), *sys.argv[1:]], prog_name="rejection-lab")
