"""A test that takes `visit` or `server` runs against both hosts, unless `hosts` names others."""

import os
import sys
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from tests.browser.regulars import Regulars
from tests.harness import HEADLESS_SHELL, LAPTOP, PHONE, Server, Site, chromium, settle

# Generous, because these tests check what happens and never how fast.
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 60_000))
expect.set_options(timeout=PATIENCE_MS / 2)
USUAL = {**LAPTOP, "locale": "en-GB"}
# Under a driver, V8 would compile each function again for its line numbers. Short-lived pages
# gain from optimising only their busiest code, and not from collecting their garbage often. The
# next page in the tab can use their bytecode.
QUICKER = [
    "--js-flags=--no-enable-lazy-source-positions --no-maglev --invocation-count-for-turbofan=30000"
    " --min-semi-space-size=32 --no-flush-bytecode"
]


def pytest_generate_tests(metafunc):
    if "server" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("hosts")
        metafunc.parametrize("server", mark.args if mark else ["app", "site"], indirect=True)


@pytest.fixture
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def app():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def slow_app():
    slow = [sys.executable, "-m", "tests.browser.slow_server", "run", "app.py"]
    with Server(command=slow) as running:
        yield running


@pytest.fixture(scope="session")
def site():
    with Site() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium([HEADLESS_SHELL], QUICKER) as launched:
        yield launched


@pytest.fixture(scope="session")
def regulars(browser, tmp_path_factory):
    with closing(Regulars(browser, tmp_path_factory)) as known:
        yield known


@pytest.fixture
def visit(browser, regulars, server):
    """Opens a link such as `why?lang=ja`. Any exception or outside request fails the test."""
    opened, logged = ExitStack(), len(server.output())
    regulars.faults.clear()

    def open_link(
        link="?v=1",
        on=server,
        wait=True,
        color_scheme="light",
        reduced_motion="no-preference",
        **options,
    ):
        options = USUAL | options
        address = link if "://" in link else on.url + link
        sized = {"viewport": options["viewport"]}
        if address.startswith(server.url) and options in (USUAL | sized, USUAL | PHONE | sized):
            page = opened.enter_context(regulars.tab(server, options))
        else:
            page = regulars.watch(opened.enter_context(browser.new_context(**options)).new_page())
        page.emulate_media(color_scheme=color_scheme, reduced_motion=reduced_motion)
        page.set_default_timeout(PATIENCE_MS)
        page.goto(address)
        if wait:
            settle(page)
        return page

    with opened:
        yield open_link
    assert not regulars.faults
    assert "Traceback" not in server.output()[logged:]
