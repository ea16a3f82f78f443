"""`show` in a real JupyterLab, and the example notebook after its export to HTML."""

import os
import re
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.harness import LAPTOP, ROOT, fetch, free_port

CELL = """import numpy as np, rejection_lab, sampler
problem = sampler.Problem(lambda x: 6 * x * (1 - x), (0, 1), "uniform(0,1)")
print("kept", len(problem.run(1000, seed=4).samples))
rejection_lab.show(problem, trials=1000, seed=4)"""


@pytest.fixture
def own_jupyter(tmp_path, monkeypatch):
    """None of the user's settings or kernels, and this checkout's code."""
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / ".jupyter"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@pytest.fixture
def jupyter_lab(own_jupyter, tmp_path):
    """The address of a notebook that holds CELL."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "show.ipynb")
    port, token = free_port(), secrets.token_hex()
    options = [f"--port={port}", "--ip=127.0.0.1", "--no-browser", "--allow-root", "--core-mode"]
    options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    options.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    command, env = [sys.executable, "-m", "jupyterlab", *options], {"JUPYTER_TOKEN": token}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | env) as process:
        try:
            while process.poll() is None and not _is_up(port):
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/lab/tree/show.ipynb?token={token}"
        finally:
            process.terminate()


def _is_up(port):
    try:
        return fetch(f"http://127.0.0.1:{port}/api")
    except OSError:
        return False


def opened(browser, address, faults):
    page = browser.new_page(**LAPTOP)
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.goto(address, timeout=90_000)
    return page, page.frame_locator("iframe[title='Rejection Lab']")


def assert_it_plays(player):
    """Python has no part in this."""
    trials = player.get_by_test_id("lab-trials")
    expect(trials).to_have_attribute("data-value", "1000")
    expect(player.locator(".rl-main .xtick").first).to_be_attached()
    player.get_by_test_id("lab-m").press("Home")
    expect(player.get_by_test_id("lab-verdict")).to_have_attribute("data-value", "M_too_small")
    player.get_by_test_id("lab-play").click()
    expect(trials).not_to_have_attribute("data-value", "1000")


def test_show_plays_in_jupyterlab(browser, jupyter_lab):
    faults = []
    page, player = opened(browser, jupyter_lab, faults)
    with page:
        expect(page.get_by_text(re.compile(r"\| Idle"))).to_be_visible()
        page.locator(".jp-Notebook .cm-content").first.press("Control+Enter")
        kept = page.locator(".jp-OutputArea-output", has_text="kept").inner_text().split()[1]
        expect(player.get_by_test_id("lab-accepted")).to_have_attribute("data-value", kept)
        assert_it_plays(player)
    assert [fault for fault in faults if "/static/lab/" not in fault] == []


@pytest.mark.filterwarnings("ignore:Your element with mimetype")
def test_the_example_runs_and_its_player_survives_export(browser, own_jupyter, tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "posterior.ipynb", 4)
    NotebookClient(notebook, timeout=120).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("text") or output.data.get("text/plain", "") for output in outputs]
    assert "verdict='ok'" in texts[0]
    assert "proved=True" in texts[0]
    assert texts[-1].startswith("http://localhost:8501/?")
    exported = tmp_path / "posterior.html"
    exported.write_text(HTMLExporter().from_notebook_node(notebook)[0], "utf-8")
    page, player = opened(browser, exported.as_uri(), [])
    with page:
        assert_it_plays(player)
