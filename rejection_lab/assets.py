"""The files that the browser loads: ours, Plotly's and Streamlit's, each compressed once."""

import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

STATIC = Path(__file__).parent / "static"
PLOTLY = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
STREAMLIT = Path(str(files("streamlit"))) / "static"
ICON = (STATIC / "icon.svg").read_text(encoding="utf-8")


@cache
def own_files() -> dict[str, Path]:
    return {"plotly.js": PLOTLY, **{path.name: path for path in sorted(STATIC.iterdir())}}


@cache
def streamlit_files() -> dict[str, Path]:
    folder = STREAMLIT / "static"
    return {path.relative_to(folder).as_posix(): path for path in folder.glob("*/*")}


@cache
def asset_folder() -> str:
    """A relative address that changes with the files, so browsers may keep them for good."""
    digest = hashlib.sha256(version("plotly").encode())
    for path in sorted(STATIC.iterdir()):
        digest.update(path.read_bytes())
    return f"_lab/assets/{digest.hexdigest()[:12]}/"


@cache
def front_page() -> str:
    """Streamlit's page, made to fetch our files at once and not after its first run."""
    folder = asset_folder()
    tags = [f'<link id="rl-assets" rel="icon" href="{folder}icon.svg">']
    tags.append(f'<link rel="preload" as="script" href="{folder}plotly.js">')
    # Streamlit fetches its icon font ahead of use, and no page here uses it.
    tags.append("<script>document.fonts.load = async () => [];</script>")
    for path in sorted(STATIC.glob("*.*s")):
        relation = "stylesheet" if path.suffix == ".css" else "modulepreload"
        tags.append(f'<link rel="{relation}" href="{folder}{path.name}">')
    page = (STREAMLIT / "index.html").read_text(encoding="utf-8")
    page = page.replace("<title>Streamlit</title>", "<title>Rejection Lab</title>")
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
