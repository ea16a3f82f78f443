"""The licences of everything that a site bundles, as one plain-text file."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from email import message_from_string
from importlib import metadata

from rejection_lab.hosts.site import engine, suppliers

# For the parts whose archives carry no licence. Nothing else of it goes into a site.
STANDARD_TEXTS = suppliers.Archive(
    "the SPDX list of licences 6.12.0",
    "https://registry.npmjs.org/spdx-license-list/-/spdx-license-list-6.12.0.tgz",
    "54cc8d13086187333ca1457c8edaa06d9a412144f076aa7f7c1b59c4f3b0a1ef",
)
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)[^/]*$", re.IGNORECASE)
_SOURCE_LABELS = ("source", "repository", "homepage")
_RULE = "=" * 79
_OPENING = """\
Other people's software in this site

This site carries the programs and fonts below, each under its own licence. Files that the site
does not use are left out. The source of each is at the address given.

FLINT, GMP and MPFR are shared libraries (python_flint.libs/*.so) that are loaded as the site
starts. To use your own build of them, name your wheel of python-flint in
rejection_lab/hosts/site/suppliers.py and build the site again.

Python's own list of the code that it incorporates is at https://docs.python.org/3.14/license.html
and plotly.js ends with the notices of further libraries within it."""


@dataclass(frozen=True)
class Notice:
    title: str
    licence: str
    source: str
    owner: str = ""
    # Licence files by their names. With none, `licence` names one of the standard texts.
    texts: Mapping[str, str] = field(default_factory=dict)


_GITHUB = "https://github.com"
# What is compiled or packed into an archive, and which the archive's own metadata does not name.
# Pyodide's parts were read from its binary and its build files; check them again with a new one.
_WITHIN = {
    suppliers.PYODIDE: (
        Notice(
            "CPython 3.14.2 and its standard library",
            "Python-2.0.1",
            "https://www.python.org/downloads/source/",
            "2001 Python Software Foundation; All Rights Reserved",
        ),
        Notice(
            "Emscripten 5.0.3",
            "MIT",
            f"{_GITHUB}/emscripten-core/emscripten",
            "the Emscripten authors",
        ),
        Notice("musl", "MIT", "https://musl.libc.org/", "Rich Felker, et al."),
        Notice(
            "LLVM's run-time libraries (also with the LLVM exception)",
            "Apache-2.0",
            f"{_GITHUB}/llvm/llvm-project",
            "the LLVM contributors",
        ),
        Notice("MiniLZ4", "MIT", f"{_GITHUB}/pierrec/node-lz4", "Pierre Curto"),
        Notice("hiwire", "MPL-2.0", f"{_GITHUB}/pyodide/hiwire"),
        Notice(
            "error-stack-parser and stackframe",
            "MIT",
            f"{_GITHUB}/stacktracejs",
            "Eric Wendelin and other contributors",
        ),
        Notice(
            "libffi", "MIT", f"{_GITHUB}/libffi/libffi", "Anthony Green, Red Hat, Inc and others"
        ),
        Notice("zlib 1.3.1", "Zlib", "https://zlib.net/", "Jean-loup Gailly and Mark Adler"),
        Notice("bzip2 1.0.6", "bzip2-1.0.6", "https://sourceware.org/bzip2/", "Julian R Seward"),
        Notice("liblzma 5.2.2", "public domain", "https://tukaani.org/xz/"),
        Notice(
            "Zstandard 1.5.7",
            "BSD-3-Clause",
            f"{_GITHUB}/facebook/zstd",
            "Meta Platforms, Inc. and affiliates",
        ),
        Notice("SQLite 3.39.0", "public domain", "https://sqlite.org/"),
        Notice(
            "Expat 2.7.3",
            "MIT",
            f"{_GITHUB}/libexpat/libexpat",
            "Thai Open Source Software Center Ltd, Clark Cooper and the Expat maintainers",
        ),
        Notice(
            "mpdecimal 2.5.1", "BSD-2-Clause", "https://www.bytereef.org/mpdecimal/", "Stefan Krah"
        ),
        Notice(
            "HACL*",
            "MIT",
            f"{_GITHUB}/hacl-star/hacl-star",
            "INRIA, CMU, Microsoft Corporation and the HACL* contributors",
        ),
        Notice(
            "Unicode Character Database 16.0.0",
            "Unicode-3.0",
            "https://www.unicode.org/ucd/",
            "Unicode, Inc.",
        ),
    ),
    suppliers.PLOTLY: (Notice("D3", "BSD-3-Clause", f"{_GITHUB}/plotly/d3", "Michael Bostock"),),
    suppliers.KATEX: (
        Notice(
            "KaTeX's fonts",
            "OFL-1.1",
            f"{_GITHUB}/KaTeX/katex-fonts",
            "2009-2010 Design Science, Inc. and 2014-2018 Khan Academy, "
            "with each font's name as a Reserved Font Name",
        ),
    ),
}
# The wheel of python-flint keeps each library's licence in a folder named for it and its version.
_LIBRARY_FOLDER = re.compile(r"python-flint\.libs/(\w+)-([\d.]+)/")
_LIBRARY_SOURCES = {
    "flint": f"{_GITHUB}/flintlib/flint/releases",
    "gmp": "https://ftp.gnu.org/gnu/gmp/",
    "mpfr": "https://ftp.gnu.org/gnu/mpfr/",
}


def notices() -> str:
    """A list of what is bundled, then each thing's notice, then the standard texts."""
    every = list(bundled())
    contents = "\n".join(f"  {one.title}: {one.licence}" for one in every)
    wanted = sorted({one.licence for one in every if _needs_standard_text(one)})
    files = STANDARD_TEXTS.files()
    standard = (
        f"{_RULE}\nThe text of {name}\n{_RULE}\n\n"
        + json.loads(files[f"licenses/{name}.json"])["licenseText"].strip()
        for name in wanted
    )
    return "\n\n".join([_OPENING, contents, *map(_written, every), *standard]) + "\n"


def bundled() -> Iterator[Notice]:
    for archive in suppliers.ARCHIVES:
        yield from _of_archive(archive)
    distributions = metadata.packages_distributions()
    for package in engine.INSTALLED:
        yield _of_installed(metadata.distribution(distributions[package][0]))


def _of_archive(archive: suppliers.Archive) -> Iterator[Notice]:
    files = archive.files()
    texts = {name: data.decode() for name, data in files.items() if _LICENCE_FILE.search(name)}
    if "package.json" in files:
        yield _of_npm(archive.title, json.loads(files["package.json"]), texts)
    else:
        about = next(data for name, data in files.items() if name.endswith(".dist-info/METADATA"))
        yield from _of_wheel(about.decode(), texts)
    for part in _WITHIN.get(archive, ()):
        yield replace(part, title=f"{part.title}, within {archive.title}")


def _of_npm(title: str, package: Mapping[str, object], texts: Mapping[str, str]) -> Notice:
    repository = package["repository"]
    address = str(repository["url"] if isinstance(repository, dict) else repository)
    source = re.sub(r"^git\+|\.git$", "", address)
    if not title.endswith(version := str(package["version"])):
        title = f"{title} ({package['name']} {version})"
    return Notice(title, str(package["license"]), source, texts=texts)


def _of_wheel(about: str, texts: Mapping[str, str]) -> Iterator[Notice]:
    own: dict[str, str] = {}
    libraries: dict[tuple[str, str], dict[str, str]] = {}
    for path, text in texts.items():
        found = _LIBRARY_FOLDER.search(path)
        (libraries.setdefault((found[1], found[2]), {}) if found else own)[path] = text
    yield _of_python_package(about, own)
    for (name, version), its_texts in libraries.items():
        title = f"{name.upper()} {version}"
        yield Notice(title, "LGPL-3.0-or-later", _LIBRARY_SOURCES[name], texts=its_texts)


def _of_installed(distribution: metadata.Distribution) -> Notice:
    paths = [path for path in distribution.files or () if _LICENCE_FILE.search(path.name)]
    texts = {path.as_posix(): path.read_text("utf-8") for path in paths}
    if not texts:
        raise suppliers.BuildError(
            f"The site must carry the licence of {distribution.name}, which was installed "
            "without one. Install it again with pip."
        )
    return _of_python_package(distribution.read_text("METADATA") or "", texts)


def _of_python_package(about: str, texts: Mapping[str, str]) -> Notice:
    fields = message_from_string(about)
    classifiers = [one for one in fields.get_all("Classifier", []) if one.startswith("License")]
    licence = fields["License-Expression"] or classifiers[0].rpartition(":: ")[2]
    labelled = (entry.partition(", ") for entry in fields.get_all("Project-URL", []))
    addresses = {label.lower(): address for label, _, address in labelled}
    source = next(addresses[label] for label in _SOURCE_LABELS if label in addresses)
    return Notice(f"{fields['Name']} {fields['Version']}", licence, source, texts=texts)


def _needs_standard_text(notice: Notice) -> bool:
    return not notice.texts and notice.licence != "public domain"


def _written(notice: Notice) -> str:
    lines = [_RULE, notice.title, f"Licence: {notice.licence}", f"Source: {notice.source}"]
    if notice.owner:
        lines.append(f"Copyright (c) {notice.owner}")
    if _needs_standard_text(notice):
        lines.append(f'See "The text of {notice.licence}" at the end of this file.')
    files = (f"--- {name} ---\n\n{text.strip()}" for name, text in notice.texts.items())
    return "\n\n".join(["\n".join([*lines, _RULE]), *files])
