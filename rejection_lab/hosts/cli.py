"""The `rejection-lab` command."""

import argparse
import os
import shlex
import sys
from functools import partial
from pathlib import Path

from rejection_lab.assets import app_folder


def _serve(arguments: list[str]) -> None:
    from rejection_lab.hosts.streamlit import addresses, startup

    parser = argparse.ArgumentParser(
        prog="rejection-lab",
        usage="%(prog)s [--lan] [--public-url URL]\n"
        "       %(prog)s site FOLDER [--deck FILE.md]...\n"
        "       %(prog)s deck FILE.md -o FILE.html",
        description="Serve Rejection Lab, by default to this machine only. "
        "With `site`, write it into FOLDER as plain files that need no server of ours. "
        "With `deck`, write a deck of scenes as one file that needs no server or network.",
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
    parser.add_argument(
        "--deck",
        type=Path,
        action="append",
        default=[],
        metavar="FILE.md",
        help="publish this deck on the site's /deck, with its scenes ready-made; may be repeated",
    )
    given = parser.parse_args(arguments)
    folder = given.folder
    sys.path.insert(0, str(app_folder()))
    from rejection_lab.hosts.site.build import build
    from rejection_lab.hosts.site.deck.commands import published
    from rejection_lab.hosts.site.suppliers import BuildError

    try:
        build(folder, partial(print, flush=True), published(given.deck, _warn))
    except BuildError as error:
        sys.exit(str(error))
    trial = shlex.join(["python3", "-m", "http.server", "-b", "localhost", "-d", str(folder)])
    print(
        f"The site is in {folder}. To try it, run this and open http://localhost:8000/\n  {trial}"
    )


def _deck(arguments: list[str]) -> None:
    from rejection_lab.model.i18n import LANGUAGES

    parser = argparse.ArgumentParser(
        prog="rejection-lab deck",
        description="Write a deck as one HTML file, which needs no server or network.",
    )
    parser.add_argument("deck", type=Path, metavar="FILE.md", help="the deck")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE.html", help="by default, beside the deck"
    )
    parser.add_argument(
        "--lang",
        choices=LANGUAGES,
        help="the language of the scenes whose links name none; by default, that of the captions",
    )
    given = parser.parse_args(arguments)
    sys.path.insert(0, str(app_folder()))
    from rejection_lab.hosts.site.deck.commands import write_file
    from rejection_lab.hosts.site.suppliers import BuildError

    try:
        print(write_file(given.deck, given.output, given.lang, _warn))
    except BuildError as error:
        sys.exit(str(error))


def _warn(text: str) -> None:
    print(text, file=sys.stderr)


def main() -> None:
    match sys.argv[1:]:
        case ["site", *arguments]:
            _site(arguments)
        case ["deck", *arguments]:
            _deck(arguments)
        case arguments:
            _serve(arguments)
