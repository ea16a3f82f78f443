import os

import pytest
from playwright.sync_api import expect

from tests.harness import LAPTOP, Server, chromium, settle

# Generous, because these tests check what happens and never how fast.
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", 60_000))
expect.set_options(timeout=PATIENCE_MS / 2)


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, server):
    """Opens a link such as `why?lang=ja`. Any exception or outside request fails the test."""
    contexts, faults = [], []
    logged = len(server.output())

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:")):
            faults.append(f"outside request: {request.url}")

    def open_link(link="", on=server, wait=True, **options):
        contexts.append(browser.new_context(**{**LAPTOP, "locale": "en-GB", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", check_request)
        page.goto(link if "://" in link else on.url + link)
        if wait:
            settle(page)
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults
    assert "Traceback" not in server.output()[logged:]
