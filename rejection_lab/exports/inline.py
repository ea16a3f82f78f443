"""Packs what a page loads into the page itself, so that it runs from a file with no request."""

import gzip
import json
import posixpath
import re
from base64 import b64encode

from rejection_lab.assets import katex_path, source
from rejection_lab.ui.browser_check import browser_check

_IMPORT = re.compile(r'(?:(?<=from ")|(?<=import "))\.[./\w-]+\.js(?=")')


def page_parts(plotly: bytes, *modules: str) -> dict[str, str]:
    """What every such page has. Its import map names KaTeX, these modules and all they import."""
    katex = data_address("text/javascript", katex_path().read_bytes())
    return {
        "browser_check": browser_check(),
        "icon": data_address("image/svg+xml", source("core/icon.svg").encode()),
        "modules": json.dumps({"imports": {**_modules(*modules), "katex": katex}}),
        "plotly": data_address("application/gzip", gzip.compress(plotly, 6, mtime=0)),
    }


def _modules(*first: str) -> dict[str, str]:
    """A data address has no folder, so the paths of imports are spelled out."""
    modules: dict[str, str] = {}

    def pack(name: str) -> str:
        if name not in modules:
            modules[name] = ""
            folder = posixpath.dirname(name)
            code = _IMPORT.sub(
                lambda path: pack(posixpath.normpath(f"{folder}/{path[0]}")), source(name)
            )
            modules[name] = data_address("text/javascript", code.encode())
        return name

    for name in first:
        pack(name)
    return modules


def data_address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
