"""The files that the browser loads: ours, Plotly's and Streamlit's, each compressed once."""

import gzip
import mimetypes
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from rejection_lab.assets import fingerprint, katex_path, own_files, plotly_path, source
from rejection_lab.ui.browser_check import SCRIPT, browser_check

STREAMLIT = Path(str(files("streamlit"))) / "static"
ICON = source("core/icon.svg")
_BACKPORTS = "streamlit/backports.js"


@cache
def served_files() -> dict[str, Path]:
    return {"core/plotly.js": plotly_path(), **own_files()}


@cache
def streamlit_files() -> dict[str, Path]:
    folder = STREAMLIT / "static"
    return {path.relative_to(folder).as_posix(): path for path in folder.glob("*/*")}


@cache
def front_page() -> str:
    """Streamlit's page, made to fetch our files at once and not after its first run."""
    folder = f"_lab/assets/{fingerprint()}/"
    tags = [f'<link id="rl-assets" rel="icon" href="{folder}core/icon.svg">']
    tags.append(f'<link rel="preload" as="script" href="{folder}core/plotly.js">')
    tags.append(f'<link id="rl-katex" rel="modulepreload" href="static/js/{katex_path().name}">')
    # Streamlit fetches its icon font ahead of use, and no page here uses it.
    tags.append("<script>document.fonts.load = async () => [];</script>")
    for name, path in own_files("streamlit").items():
        if name in (SCRIPT, _BACKPORTS) or (name.startswith("deck/") and path.suffix == ".js"):
            continue
        if relation := {".css": "stylesheet", ".js": "modulepreload"}.get(path.suffix):
            tags.append(f'<link rel="{relation}" href="{folder}{name}">')
    first = f"{browser_check()}<script>{source(_BACKPORTS)}</script>"
    page = (STREAMLIT / "index.html").read_text(encoding="utf-8")
    page = page.replace("<title>Streamlit</title>", f"<title>Rejection Lab</title>{first}")
    return page.replace("</head>", "\n".join([*tags, "</head>"]))


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)


def file_response(request: Request, path: Path | None) -> Response:
    if path is None:
        return Response(status_code=404)
    kind = "text/javascript" if path.suffix == ".js" else mimetypes.guess_type(path)[0]
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(path.read_bytes(), headers=headers, media_type=kind)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(path), headers=headers, media_type=kind)
