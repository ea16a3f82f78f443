"""Nothing goes into a site without its licence."""

import re
from importlib.metadata import packages_distributions

import pytest

from rejection_lab.hosts.site import engine, licences, suppliers

OURS = {"sampler", "rejection_lab", "pages"}


@pytest.fixture(scope="module")
def text():
    return licences.notices()


@pytest.fixture(scope="module")
def sections(text):
    """What the file says under each heading."""
    parts = re.split(r"^={79}\n(.+)\n((?:.+\n)*?)={79}\n", text, flags=re.MULTILINE)[1:]
    return {parts[at]: parts[at + 1] + parts[at + 2] for at in range(0, len(parts), 3)}


def is_named(name, sections):
    wanted = name.lower().replace("_", "-")
    return any(title.lower().startswith(f"{wanted} ") for title in sections)


def test_every_archive_has_a_notice(sections):
    archives = [one for one in vars(suppliers).values() if isinstance(one, suppliers.Archive)]
    assert archives
    for archive in archives:
        assert any(title.lower().startswith(archive.title.lower()) for title in sections), archive


def test_every_package_and_shared_library_in_the_engine_has_a_notice(sections):
    paths = [path for pack in engine.packs().values() for path in pack]
    inside = [path.split("/site-packages/")[1] for path in paths if "/site-packages/" in path]
    packages = {path.split("/")[0] for path in inside if path.endswith(".py")} - OURS
    libraries = {found[1] for path in inside if (found := re.search(r"/lib(\w+)\.so$", path))}
    assert {"numpy", "lark"} <= packages and "gmp" in libraries
    distributions = packages_distributions()
    # A package that only the site uses is not installed here.
    names = {distributions.get(package, [package])[0] for package in packages} | libraries
    assert not [name for name in names if not is_named(name, sections)]


def test_each_notice_has_a_source_and_the_full_text_of_its_licence(sections):
    for notice in licences.bundled():
        said = sections[notice.title]
        assert "Source: https://" in said, notice.title
        if notice.licence != "public domain":
            terms = said if notice.texts else sections[f"The text of {notice.licence}"]
            assert re.search(r"as.is", terms, re.IGNORECASE) and len(terms) > 800, notice.title
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in sections["GMP 6.3.0"]
    assert "Mozilla Public License Version 2.0" in sections["The text of MPL-2.0"]


def test_the_versions_given_for_pyodides_parts_are_those_in_its_binary(sections):
    binary = suppliers.PYODIDE.files()["pyodide.asm.wasm"]
    parts = [title.partition(", within Pyodide") for title in sections]
    versions = [v for name, within, _ in parts if within for v in re.findall(r"\d+\.[\d.]+", name)]
    assert len(versions) > 5
    assert not [version for version in versions if version.encode() not in binary]
