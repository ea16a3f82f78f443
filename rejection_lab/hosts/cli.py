"""The `rejection-lab` command."""

import argparse
import os
import shlex
import sys
from functools import partial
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


def _site(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="rejection-lab site",
        description="Write the whole app as plain files, which any file server can publish.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the site")
    folder = parser.parse_args(arguments).folder
    sys.path.insert(0, str(app_folder()))
    from rejection_lab.hosts.site.build import build
    from rejection_lab.hosts.site.suppliers import BuildError

    try:
        build(folder, partial(print, flush=True))
    except BuildError as error:
        sys.exit(str(error))
    trial = shlex.join(["python3", "-m", "http.server", "-b", "localhost", "-d", str(folder)])
    print(
        f"The site is in {folder}. To try it, run this and open http://localhost:8000/\n  {trial}"
    )


def main() -> None:
    match sys.argv[1:]:
        case ["site", *arguments]:
            _site(arguments)
        case arguments:
            _serve(arguments)
