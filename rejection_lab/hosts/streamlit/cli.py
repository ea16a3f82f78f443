"""The `rejection-lab` command."""

import argparse
import os
from pathlib import Path

from streamlit.web import cli

from rejection_lab.hosts.streamlit.addresses import EVERY_INTERFACE, PUBLIC_URL, public_url

_PACKAGE = Path(__file__).parents[2]


def app_path() -> Path:
    """The wheel carries app.py inside the package; a checkout has it at the top."""
    installed = _PACKAGE / "site" / "app.py"
    return installed if installed.exists() else _PACKAGE.parent / "app.py"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rejection-lab",
        description="Serve Rejection Lab, by default to this machine only.",
        epilog="Streamlit's options, such as --server.port=8600, are passed on to it.",
        allow_abbrev=False,
    )
    parser.add_argument("--lan", action="store_true", help="serve everyone on this network")
    parser.add_argument(
        "--public-url",
        metavar="URL",
        help=f"the address for links and QR codes behind a proxy (or set {PUBLIC_URL})",
    )
    return parser


def main() -> None:
    parser = _parser()
    own, passed_on = parser.parse_known_args()
    if own.public_url is not None:
        os.environ[PUBLIC_URL] = own.public_url
    try:
        public_url()
    except ValueError as error:
        parser.error(str(error))
    lan = [f"--server.address={EVERY_INTERFACE[0]}"] if own.lan else []
    cli.main(["run", str(app_path()), *lan, *passed_on], prog_name=parser.prog)
