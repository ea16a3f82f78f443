"""The files that the browser loads, by their addresses within one folder."""

import hashlib
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOSTS = {"streamlit", "site"}


def app_folder() -> Path:
    """Where app.py, pages/ and the lecture are: inside an installed package, or above it."""
    installed = _PACKAGE / "site"
    return installed if (installed / "app.py").exists() else _PACKAGE.parent


def plotly_path() -> Path:
    return Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def katex_path() -> Path:
    """Streamlit's copy of KaTeX, as an ES module."""
    return _of_streamlit("js/katex.*.js")


def fonts_path() -> Path:
    """Streamlit's style sheet for its typefaces and for KaTeX."""
    return _of_streamlit("css/index.*.css")


def _of_streamlit(pattern: str) -> Path:
    """Importing Streamlit would take a second."""
    spec = find_spec("streamlit")
    assert spec and spec.submodule_search_locations
    return next(Path(spec.submodule_search_locations[0], "static", "static").glob(pattern))


@cache
def own_files(host: str = "") -> dict[str, Path]:
    """The shared files and one host's, or all. Style sheets are in their order of effect."""
    others = _HOSTS - {host} if host else set()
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
