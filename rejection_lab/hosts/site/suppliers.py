"""The archives that a site bundles, each at a pinned version, fetched once and kept."""

import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import pooch

# The variable that names another folder for the downloads.
CACHE = "REJECTION_LAB_CACHE"
_NPM = "https://registry.npmjs.org"
_PYPI = "https://files.pythonhosted.org/packages"
# A wheel's tags must be those of this Pyodide.
ABI = "2026_0"
_TAGS = f"cp314-cp314-pyemscripten_{ABI}_wasm32.whl"


class BuildError(Exception):
    """The site cannot be built, for a reason that its message gives in plain words."""


@dataclass(frozen=True)
class Archive:
    title: str
    url: str
    sha256: str

    def path(self) -> Path:
        name = self.url.rpartition("/")[2]
        store = pooch.create(
            pooch.os_cache("rejection-lab"),
            base_url="",
            registry={name: self.sha256},
            urls={name: self.url},
            env=CACHE,
        )
        try:
            return Path(store.fetch(name, progressbar=True))
        except (OSError, ValueError) as error:
            raise BuildError(
                f"The site needs {self.title}, which could not be fetched from\n  {self.url}\n"
                f"Check the connection and try again, or put that file into\n  {store.abspath}\n"
                f"The cause was: {error}"
            ) from error

    def files(self) -> dict[str, bytes]:
        """Each file by its path, less the folder that npm wraps a package in."""
        if self.url.endswith(".whl"):
            return unzip(self.path())
        with tarfile.open(self.path()) as package:
            return {
                member.name.partition("/")[2]: content.read()
                for member in package
                if (content := package.extractfile(member))
            }


def unzip(source: Path | BinaryIO) -> dict[str, bytes]:
    with zipfile.ZipFile(source) as archive:
        return {one.filename: archive.read(one) for one in archive.infolist() if not one.is_dir()}


PYODIDE = Archive(
    "Pyodide 314.0.8",
    f"{_NPM}/pyodide/-/pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
NUMPY = Archive(
    "NumPy 2.6.0",
    f"{_PYPI}/03/bb/0b255999cbec85fd50dbfcbc231f2a4c2ad074e5684621e172ecb3740c42"
    f"/numpy-2.6.0-{_TAGS}",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
FLINT = Archive(
    "python-flint 0.9.0",
    f"{_PYPI}/2f/6b/660e6982354b07080fc23459b0e30e02b84076dc7876c48de07e30e1da4b"
    f"/python_flint-0.9.0-{_TAGS}",
    "b31f5c00e0e36040ab58d00b3025156e20869b990d776e4bf90f870b1ee11ad3",
)
MSGSPEC = Archive(
    "msgspec 0.23.0",
    f"{_PYPI}/fa/33/67509d508c2ba46e7ddf00237259e4164dcebabc4650930bc432ccf57946"
    f"/msgspec-0.23.0-{_TAGS}",
    "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831",
)
# A third of the size of the whole of Plotly, and it has every kind of trace that a page uses.
PLOTLY = Archive(
    "plotly.js 4.1.1",
    f"{_NPM}/plotly.js-cartesian-dist-min/-/plotly.js-cartesian-dist-min-4.1.1.tgz",
    "c5f9a84666b97e571a04de689e09319869e60900e265c89eac2f71d0b5a0de88",
)
KATEX = Archive(
    "KaTeX 0.19.6",
    f"{_NPM}/katex/-/katex-0.19.6.tgz",
    "cf348da4fc30d70ef79a2f0a4def02c734c7fce26b0b401f995ec0f31a02b771",
)
TYPEFACE = Archive(
    "Source Sans 3",
    f"{_NPM}/@fontsource-variable/source-sans-3/-/source-sans-3-5.3.2.tgz",
    "da1a5c9149222b5b58abdaf30866bcb4ef821bacf8d4302037b6e088f3300a19",
)
ARCHIVES = (PYODIDE, NUMPY, FLINT, MSGSPEC, PLOTLY, KATEX, TYPEFACE)
