"""The shipped nginx configuration, in front of two processes; a restart; and nginx for the site."""

import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

import pytest
from playwright.sync_api import expect

from tests.browser.lab_page import count, enter, expect_address, expect_value
from tests.browser.share_dialog import download, open_share, shared_link
from tests.harness import ROOT, Server, Site, built_site, fetch, free_port, settle
from tests.tools import CLI, tool

pytestmark = pytest.mark.hosts("app")
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def shipped(folder, port, apps):
    """deploy/nginx.conf with only its ports and its cache folder changed."""
    site = (ROOT / "deploy" / "nginx.conf").read_text(encoding="utf-8")
    changes = {
        "listen 80;": f"listen 127.0.0.1:{port};",
        ":8501 ": f":{apps[0].port} ",
        ":8502 ": f":{apps[1].port} ",
        "/var/lib/nginx": str(folder),
    }
    for old, new in changes.items():
        assert old in site
        site = site.replace(old, new)
    return site


@contextmanager
def nginx(folder, port, site):
    """Runs nginx with this text in its `http` block."""
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in _TEMPORARY)
    log = f"log_format served '$uri $upstream_addr'; access_log {folder}/access.log served;"
    # As root, the workers must stay root to reach pytest's private folder.
    main = f"daemon off; user root; pid {folder}/pid; events {{}} http {{ {paths} {log}\n{site} }}"
    (folder / "nginx.conf").write_text(main, encoding="utf-8")
    options = ["-c", folder / "nginx.conf", "-e", folder / "error.log"]
    with subprocess.Popen([tool("nginx", "nginx-light"), *options]) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            assert process.poll() is None, (folder / "error.log").read_text()
            yield
        finally:
            process.terminate()


@pytest.fixture
def department(tmp_path):
    """The site's address, and its two processes."""
    tool("nginx", "nginx-light")
    port = free_port()
    options = ("--server.baseUrlPath=lab", f"--public-url=http://localhost:{port}/lab")
    with ExitStack() as stack:
        apps = [stack.enter_context(Server(*options, command=CLI, base="lab/")) for _ in range(2)]
        stack.enter_context(nginx(tmp_path, port, shipped(tmp_path, port, apps)))
        yield f"http://127.0.0.1:{port}/lab", apps
        assert not any("Traceback" in app.output() for app in apps)


def served_by(folder, path):
    lines = (line.split(maxsplit=1) for line in (folder / "access.log").read_text().splitlines())
    return [upstream for uri, upstream in lines if uri == path]


def test_nginx_serves_two_processes_under_a_sub_path(visit, department, tmp_path):
    site, apps = department
    page, other = visit(f"{site}?M=1.5&n=1000000"), visit(f"{site}/why?lang=ja")
    expect_value(page, "accepted", 666_224)
    other.locator("nav a[data-page=lab]").click()
    expect(other.get_by_test_id("lab-play")).to_have_attribute("aria-label", "一時停止")
    other.keyboard.press("End")
    expect_value(other, "accepted", 674)
    assert other.url.startswith(f"{site}/?")

    enter(page, "Trials", "2000")
    expect_address(page, n="2000")
    open_share(page)
    assert shared_link(page).startswith(site.replace("127.0.0.1", "localhost") + "/?v=1&f=")
    for _ in range(2):
        assert len(download(page, "draws.csv").read_text().split()) == 1 + count(page, "accepted")
    assert len(set(served_by(tmp_path, "/lab/_lab/export/draws.csv"))) == 2
    assert len(fetch(f"{site}/_lab/trials?n=5&f=6x(1-x{'%20' * 29_000})&lo=0&hi=1")) == 5 * 24

    # Each page has its websocket on a process of its own, so one of them must now move.
    apps[0].__exit__()
    for visitor, label in ((page, "Trials"), (other, "試行回数")):
        visitor.keyboard.press("Escape")
        visitor.wait_for_timeout(500)
        expect(visitor.locator("html")).not_to_have_attribute("data-offline", "")
        settle(visitor)
        enter(visitor, label, "1000")
        expect_value(visitor, "accepted", 674)


def test_an_open_page_comes_back_with_its_scene_after_a_restart(visit):
    server = Server()
    with server:
        page = visit("?lang=ja&seed=9", on=server)
        enter(page, "試行回数", "5000")
        expect_address(page, n="5000")
        page.get_by_test_id("lab-m").press("ArrowLeft")
        expect_address(page, M="1.48")
    expect(page.locator(".rl-offline")).to_be_visible()
    page.get_by_test_id("lab-m").press("ArrowLeft")
    page.get_by_test_id("lab-m").blur()
    page.keyboard.press("ArrowLeft")
    expect_value(page, "trials", 4999)
    accepted = count(page, "accepted")
    with server:
        expect(page.locator(".rl-offline")).to_be_hidden(timeout=90_000)
        expect_address(page, n="5000", seed="9", at="4999", M="1.46", lang="ja")
        assert (count(page, "trials"), count(page, "accepted")) == (4999, accepted)
        expect(page.get_by_label("試行回数", exact=True)).to_have_value("5000")
        enter(page, "試行回数", "300")
        expect_address(page, n="300", seed="9", M="1.46")
        expect_value(page, "trials", 300)


@pytest.mark.hosts("site")
def test_nginx_as_it_comes_serves_the_static_site(visit, tmp_path):
    port = free_port()
    files = f"server {{ listen 127.0.0.1:{port}; root {built_site()}; }}"
    with nginx(tmp_path, port, f"include /etc/nginx/mime.types; {files}"):
        page = visit(f"http://127.0.0.1:{port}/{Site.SUB_PATH}/pitfalls?lang=ja")
        page.locator("nav a[data-page=lab]").click()
        enter(page, "試行回数", "1000000")
        expect_value(page, "accepted", 666_224)
