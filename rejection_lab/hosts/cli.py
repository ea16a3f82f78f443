"""The `rejection-lab` command."""

import argparse
import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def app_folder() -> Path:
    """The wheel carries app.py and pages/ inside the package; a checkout has them at the top."""
    installed = _PACKAGE / "site"
    return installed if (installed / "app.py").exists() else _PACKAGE.parent


def _serve(arguments: list[str]) -> None:
    from rejection_lab.hosts.streamlit import addresses, startup

    parser = argparse.ArgumentParser(
        prog="rejection-lab",
        usage="%(prog)s [--lan] [--public-url URL]\n       %(prog)s site FOLDER",
        description="Serve Rejection Lab, by default to this machine only. "
        "With `site`, write it into FOLDER as plain files that need no server of ours.",
        epilog="Streamlit's options, such as --server.port=8600, are passed on to it.",
        allow_abbrev=False,
    )
    parser.add_argument("--lan", action="store_true", help="serve everyone on this network")
    parser.add_argument(
        "--public-url",
        metavar="URL",
        help="the address that links and QR codes carry: that of a proxy, or of a static site "
        f"(or set {addresses.PUBLIC_URL})",
    )
    own, passed_on = parser.parse_known_args(arguments)
    if own.public_url is not None:
        os.environ[addresses.PUBLIC_URL] = own.public_url
    try:
        addresses.public_url()
    except ValueError as error:
        parser.error(str(error))
    lan = [f"--server.address={addresses.EVERY_INTERFACE[0]}"] if own.lan else []
    startup.run(app_folder() / "app.py", [*lan, *passed_on], parser.prog)


def main() -> None:
    _serve(sys.argv[1:])
