"""The files of the Python that runs in the visitor's browser."""

import re
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from rejection_lab.hosts.site import suppliers
from rejection_lab.hosts.site.packing import Files

LIBRARY = "/lib/python3.14"
PACKAGES = f"{LIBRARY}/site-packages"
# These are plain Python, so the site gets the very versions that are installed here.
INSTALLED = (
    *("lark", "segno", "cachetools", "jinja2", "markupsafe"),
    *("markdown_it", "mdit_py_plugins", "mdurl"),
)
_OWN = ("sampler", "rejection_lab", "pages")
_UNUSED = re.compile(
    r"(^|/)(tests?|testing|f2py|__pycache__|hosts/streamlit|static/(streamlit|site))/|_tests\."
    r"|^(_pyrepl|multiprocessing|sqlite3|unittest|wsgiref|xmlrpc|rejection_lab/site)/"
    r"|^(sampler/tracing|rejection_lab/notebook)/"
    r"|^(pdb|pydoc|doctest|pickletools|mailbox)\.py|^encodings/(cp(?!437)|iso|mac|koi|euc)"
)


def packs() -> dict[str, Files]:
    """Groups of files that are downloaded as one, in the order in which start-up needs them.

    A path that starts with a slash is in Python's file system. The others are Pyodide itself.
    """
    pyodide = suppliers.PYODIDE.files()
    runtime = {
        name: pyodide[name] for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
    }
    standard = suppliers.unzip(BytesIO(pyodide["python_stdlib.zip"]))
    others = {name: data for package in INSTALLED for name, data in _on_disk(package).items()}
    own = {name: data for package in _OWN for name, data in _on_disk(package).items()}
    return {
        "python": runtime | _placed(LIBRARY, standard),
        "numpy": _placed(PACKAGES, _code(suppliers.NUMPY.files() | suppliers.MSGSPEC.files())),
        "flint": _placed(PACKAGES, _code(suppliers.FLINT.files())),
        "libraries": _placed(PACKAGES, _code(others, (".py", ".lark"))),
        "app": _placed(PACKAGES, own),
    }


def _on_disk(package: str) -> Files:
    spec = find_spec(package)
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    names = {path.relative_to(folder.parent).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in names.items() if not _UNUSED.search(name)}


def _code(files: Files, endings: tuple[str, ...] = (".py", ".so")) -> Files:
    return {name: data for name, data in files.items() if name.endswith(endings)}


def _placed(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items() if not _UNUSED.search(name)}
