"""A wheel and a git install each serve the Lab from another folder, and a wheel builds the site."""

import asyncio
import json
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from benchmarks.visitor import Visitor
from rejection_lab.hosts.site.folder import RECORD
from tests.harness import ROOT, Server, Site, built_site, fetch
from tests.tools import CLI, tool


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A new repository of the working tree, so that changes not yet committed are tested too."""
    folder, git = tmp_path_factory.mktemp("repository"), tool("git", "git")
    scratch = shutil.ignore_patterns(".git", ".venv", "node_modules", "__pycache__", ".*_cache")
    shutil.copytree(ROOT, folder, ignore=scratch, dirs_exist_ok=True)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run(git, *command, cwd=folder)
    return folder


def install(source, folder):
    """Into a new environment that borrows our dependencies, but not our copy of the project."""
    venv.create(folder, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    # Python does not follow the .pth files of a borrowed folder, and one of those is ours.
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    python = shutil.which("python", path=paths["scripts"])
    quick = (
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--no-compile",
        "--ignore-installed",
    )
    run(python, "-m", "pip", "install", *quick, source, cwd=folder)
    where = "import rejection_lab, sampler; print(rejection_lab.__file__, sampler.__file__)"
    assert run(python, "-c", where, cwd=folder).count(str(folder)) == 2
    return shutil.which("rejection-lab", path=paths["scripts"])


def contents(folder):
    return json.loads((folder / RECORD).read_text())


async def use_the_lab(url):
    visitor = Visitor(url)
    await visitor.open("lang=ja")
    await visitor.change({"n": "2000"})
    await visitor.leave()


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_install_serves_the_lab_on_loopback_only(kind, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if kind == "wheel":
        # Without --wheel it is built from the source archive, which is thus tested too.
        run(sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, repository)
        source = next(tmp_path.glob("*.whl"))
    command = install(source, tmp_path / "environment")
    with Server("--server.baseUrlPath", "x", command=[command], cwd=tmp_path, base="x/") as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        listening = [tuple(each.laddr) for each in sockets if each.status == psutil.CONN_LISTEN]
        assert listening == [("127.0.0.1", server.port)]
        # After any browser test, Playwright's event loop has the main thread.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, use_the_lab(server.url)).result()
        assert b"<title>Rejection Lab</title>" in fetch(f"{server.url}why")
        assert b"importmap" in fetch(f"{server.url}_lab/export/scene.html")
        assert "Traceback" not in server.output()
    if kind == "wheel":
        assert "site FOLDER" in run(command, "--help", cwd=tmp_path)
        run(command, "site", "out", cwd=tmp_path)
        assert contents(tmp_path / "out") == contents(built_site() / Site.SUB_PATH)


def test_a_bad_public_address_is_refused_before_the_server_starts():
    command = [*CLI, "--public-url", "example.edu/lab"]
    done = subprocess.run(
        command, capture_output=True, text=True, check=False, cwd=ROOT, timeout=120
    )
    assert done.returncode == 2
    assert "must be like https://example.edu/lab/" in done.stderr
