"""Builds the static site: every file of it, by its path."""

from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

from rejection_lab import assets
from rejection_lab.decks.shelf import Offered, lectures
from rejection_lab.hosts.site import engine, folder, licences, ready, suppliers
from rejection_lab.hosts.site.deck import presenter, publishing
from rejection_lab.hosts.site.packing import Files, pack
from rejection_lab.hosts.site.templating import render
from rejection_lab.model.encoding import encode
from rejection_lab.model.link import ALL_PAGES, PRESENTER
from rejection_lab.ui.answer import MISSING
from rejection_lab.ui.browser_check import browser_check

_DIGEST_LENGTH = 12


def build(place: Path, say: Callable[[str], object], decks: Sequence[Offered] = ()) -> None:
    """`say` is told of each step. Raises `BuildError` if the site cannot be built."""
    say("Fetching what the site bundles, unless it is here already.")
    for archive in suppliers.ARCHIVES:
        archive.path()
    files = site_files(say, decks)
    say(f"Writing {len(files)} files, {sum(map(len, files.values())) / 1e6:.0f} MB in all.")
    try:
        folder.write(place, files)
    except OSError as error:
        raise suppliers.BuildError(f"The site could not be written: {error}") from error


def site_files(say: Callable[[str], object], decks: Sequence[Offered] = ()) -> Files:
    """Each file that a page names has its digest in its path, so that builds never mix."""
    packs: Files = {}

    def add_pack(files: Files, name: str = "scene") -> str:
        content = pack(files)
        packs[address := f"_lab/packs/{name}-{_digest(content)}.bin"] = content
        return address

    say("Packing Python for the browser.")
    python = [add_pack(files, name) for name, files in engine.packs().items()]
    say("Working out the opening scenes and the examples.")
    katex = suppliers.KATEX.files()
    plotly = suppliers.PLOTLY.files()["plotly-cartesian.min.js"]
    own = {name: path.read_bytes() for name, path in assets.own_files("site").items()}
    style = b"".join(map(own.pop, presenter.style_sheets()))
    first = {
        "index": add_pack({"index": ready.index(add_pack, decks), "style": style}, "index"),
        "plotly": add_pack({"code": plotly}, "plotly"),
        "katex": add_pack({"code": katex["dist/katex.min.js"]}, "katex"),
    }
    say("Working out the scenes of the decks.")
    shelf = add_pack({"index": publishing.index([*decks, *lectures()], plotly, add_pack)}, "decks")
    plan: dict[str, object] = {
        **first,
        "decks": shelf,
        "engine": [{"address": address, "size": len(packs[address])} for address in python],
        "bytecode": f"_lab/packs/bytecode-{_digest(''.join(python).encode())}.bin",
        "library": engine.LIBRARY,
        "abi": suppliers.ABI,
    }
    loose = _fonts(katex) | own
    root = f"_lab/assets/{_digest(b''.join(loose.values()))}/"
    pages = _pages(root, list(loose), plan)
    loose = {root + name: data for name, data in loose.items()}
    lists = {
        "version": _digest(b"".join(pages.values())),
        "shell": [*first.values(), shelf, *loose, *pages],
        "others": [*packs, plan["bytecode"]],
    }
    keeper = b"const BUILD = %b;\n%b" % (encode(lists), loose[f"{root}site/offline.js"])
    others = {"service-worker.js": keeper, "licences.txt": licences.notices().encode()}
    # Without this file, GitHub Pages leaves out a folder whose name starts with an underscore.
    return packs | loose | pages | others | {".nojekyll": b""}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:_DIGEST_LENGTH]


def _fonts(katex: Files) -> Files:
    """The typeface, and KaTeX's fonts with the style sheet that names them."""
    typeface = suppliers.TYPEFACE.files()
    fonts = {
        f"type/{script}-{slant}.woff2": typeface[f"files/source-sans-3-{script}-wght-{slant}.woff2"]
        for script, slant in (("latin", "normal"), ("latin", "italic"), ("greek", "normal"))
    }
    maths = {
        name.replace("dist/", "katex/"): data
        for name, data in katex.items()
        if name == "dist/katex.min.css" or (name.startswith("dist/") and name.endswith(".woff2"))
    }
    return fonts | maths


def _pages(root: str, loose: list[str], plan: dict[str, object]) -> Files:
    """Some servers answer `/why` with `why.html`, and others send it on to `why/index.html`."""
    names = (*ALL_PAGES, PRESENTER, MISSING)
    places = {"index.html": ("./", "")}
    for name in names:
        path = "" if name == "lab" else name
        places |= {f"{name}.html": ("./", path), f"{name}/index.html": ("../", path)}
    given: dict[str, object] = {"assets": root, "files": loose, "plan": plan}
    given["browser_check"] = browser_check()
    pages = {
        file: render("page.html", **given, base=up, path=path, presenting=path == PRESENTER)
        for file, (up, path) in places.items()
    }
    pages["404.html"] = render("404.html", pages=names, record=folder.RECORD)
    return {file: text.encode() for file, text in pages.items()}
