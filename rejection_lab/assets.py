"""The files that the browser loads, by their addresses within one folder."""

import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOSTS = {"streamlit", "site"}


def plotly_path() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def katex_path() -> Path:
    """Streamlit's copy of KaTeX, as an ES module. Importing Streamlit would take a second."""
    spec = find_spec("streamlit")
    assert spec and spec.submodule_search_locations
    return next(Path(spec.submodule_search_locations[0]).glob("static/static/js/katex.*.js"))


@cache
def own_files(host: str = "streamlit") -> dict[str, Path]:
    """The shared files and one host's. Style sheets come in the order in which they apply."""
    others = _HOSTS - {host}
    paths = (path for path in _PACKAGE.glob("static/*/*") if path.parent.name not in others)
    static = {f"{path.parent.name}/{path.name}": path for path in paths}
    lessons = {f"lessons/{path.parent.name}.css": path for path in _PACKAGE.glob("lessons/*/*.css")}
    return dict(sorted(static.items()) + sorted(lessons.items()))


def source(name: str) -> str:
    return own_files()[name].read_text(encoding="utf-8")


@cache
def fingerprint() -> str:
    """It changes with the files, so that browsers may keep them for good."""
    digest = hashlib.sha256(version("plotly").encode())
    for path in own_files().values():
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
