"""What only the static site has: ready-made scenes, the engine's download, and no network."""

import shutil
import threading
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

import sampler
from rejection_lab import assets
from rejection_lab.hosts.site.build import build
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import PAGES, to_query
from rejection_lab.model.settings import read_settings
from tests.browser.lab_page import count, enter, expect_address, expect_value, pick, unfolded
from tests.browser.share_dialog import open_share
from tests.harness import QuietFiles, Site, await_engine, built_site, settle

pytestmark = pytest.mark.hosts("site")
F = "Formula for f"
KEPT_BUILDS = r"""async () => {
    const kept = await (await caches.open((await caches.keys())[0])).keys();
    return [...new Set(kept.map(({url}) => url.match(/assets\/(\w+)/)?.[1]))].filter(Boolean);
}"""


def accepted(f, seed=4):
    return sampler.Problem(f, (0, 1), "uniform(0,1)").run(1000, seed).accepted.sum()


def notice(page):
    return page.locator(".rl-engine")


class Unreliable(QuietFiles):
    """It sends half of FLINT, and waits for `go_on`. Then it sends the rest, unless `cuts`."""

    def copyfile(self, source, onward):
        if "flint" in self.path:
            onward.write(source.read(3_000_000))
            self.go_on.wait(120)
            if self.cuts:
                return
        super().copyfile(source, onward)


@pytest.fixture
def unreliable():
    handler = type("Own", (Unreliable,), {"go_on": threading.Event(), "cuts": False})
    with Site(handler=handler) as site:
        yield site, handler
        handler.cuts = True
        handler.go_on.set()


def test_every_page_and_example_shows_and_plays_before_python_has_loaded(visit, unreliable):
    page = visit("?utm_source=mail", on=unreliable[0])
    for name, pair in reversed(GALLERY.items()):
        pick(page, "Example", Translator("en")(f"gallery.{name}.title"))
        settings, _ = read_settings(pair.link_values())
        expect_address(page, f=pair.f, g=pair.g)
        expect_value(page, "verdict", settings.problem.bound.verdict)
        if settings.log_M is not None:
            assert count(page, "accepted") == settings.problem.run(1000, 4).accepted.sum()
    page.reload()
    expect(page.get_by_label(F)).to_have_value(pair.f)
    page.get_by_role("button", name="日本語").click()
    for name in (*PAGES[1:], "lab"):
        expect_address(page, lang="ja")
        page.locator(f"nav a[data-page={name}]").click()
        expect(page).to_have_title(f"{Translator('ja')(f'shell.pages.{name}')} · Rejection Lab")
    page.keyboard.press("p")
    expect_address(page, view="projector", f=pair.f)
    page.get_by_test_id("lab-play").click()
    page.wait_for_function("document.querySelector('[data-testid=lab-trials]').dataset.value < 999")
    expect(page.locator("[data-engine=loading]")).to_be_attached()
    expect(notice(page)).to_be_hidden()


def test_input_made_while_the_engine_loads_is_applied_in_order(visit, unreliable):
    site, server = unreliable
    page = visit(on=site)
    enter(page, F, "x^2")
    enter(page, "Seed", "9")
    enter(page, F, "x^3")
    expect(notice(page)).to_contain_text(" MB")
    page.wait_for_function("document.querySelector('progress').value > 0.6")
    assert notice(page).locator("progress").evaluate("(bar) => bar.value") < 0.9
    unfolded(page, "Trials").fill("77")
    server.go_on.set()
    expect_value(page, "accepted", accepted("x^3", seed=9))
    expect(page.get_by_label("Trials", exact=True)).to_have_value("77")
    expect(notice(page)).to_be_hidden()


def test_a_cut_download_gives_a_message_and_a_retry(visit, unreliable):
    site, server = unreliable
    server.cuts = True
    server.go_on.set()
    page = visit("?f=x^4&lo=0&hi=1&g=uniform(0,1)&lang=ja", on=site, wait=False)
    expect(page.get_by_role("alert")).to_contain_text("ダウンロードできませんでした")
    expect(page.get_by_role("navigation")).to_be_visible()
    server.cuts = False
    page.get_by_role("button", name="もう一度試す").click()
    expect_value(page, "accepted", accepted("x^4"))
    expect(notice(page)).to_be_hidden()


@pytest.mark.parametrize("file", ["plotly-*", "index-*", "patch.js"])
def test_a_page_whose_first_files_fail_says_so(visit, server, file):
    page = visit(server.BLANK, wait=False, service_workers="block")
    page.route(f"**/{file}", lambda route: route.abort())
    page.goto(f"{server.url}?v=1")
    expect(page.get_by_text("This page could not be downloaded")).to_be_visible()
    page.unroute_all()
    page.get_by_role("button", name="Try again").first.click()
    expect_value(page, "accepted", 674)


def test_a_hard_formula_leaves_the_page_alive(visit):
    # With any option, the page has a worker of its own.
    page = visit(service_workers="allow")
    await_engine(page)
    data = ",".join(f"{(7 * index) % 100 / 99:.3f}{index}" for index in range(1000))
    enter(page, F, f"mean(dcauchy(x, c({data}), 0.05))")
    page.wait_for_selector("[data-engine=busy]", state="attached")
    page.get_by_test_id("lab-m").press("ArrowLeft")
    assert page.get_by_test_id("lab-verdict").get_attribute("data-value") == "M_too_small"
    assert page.locator("[data-engine=busy]").count() == 1


def test_the_lower_limit_on_draws_is_named(visit):
    page = visit()
    open_share(page)
    expect(page.locator(".rl-share-home")).to_contain_text("at most 1,000,000")
    enter(page, "Number of draws", "2e6")
    expect(page.get_by_test_id("input-error")).to_contain_text("1,000,000")


def test_one_visit_serves_offline_and_a_newer_build_replaces_it(visit, tmp_path, monkeypatch):
    shutil.copytree(built_site(), tmp_path / "www")
    link = "?" + to_query({"f": "x^5", "lo": "0", "hi": "1", "g": "uniform(0,1)"})
    with (site := Site(tmp_path / "www")):
        page = visit(on=site)
        await_engine(page)
    page.goto(site.url + link)
    expect_value(page, "accepted", accepted("x^5"))
    page.goto(f"{site.url}pitfalls")
    expect(page.locator(".rl-figure-plot svg").first).to_be_visible()

    (mark := tmp_path / "mark.css").write_text("body { --build: newer; }")
    # The style goes into a pack, and the other file changes the folder of loose files.
    own, added = assets.own_files, {"site/mark.css": mark, "site/mark.txt": mark}
    monkeypatch.setattr(assets, "own_files", lambda *host: own(*host) | added)
    build(tmp_path / "www" / Site.SUB_PATH, len)
    with site:
        page.goto(site.url)
        expect(page.locator("body")).to_have_css("--build", "newer")
        await_engine(page)
        (current,) = (tmp_path / "www" / Site.SUB_PATH / "_lab/assets").iterdir()
        deadline = time.monotonic() + 60
        while page.evaluate(KEPT_BUILDS) != [current.name]:
            assert time.monotonic() < deadline, "The older build is still kept"
            page.wait_for_timeout(100)
    page.goto(site.url + link)
    expect(page.locator("body")).to_have_css("--build", "newer")
    expect_value(page, "accepted", accepted("x^5"))


class LikeGitHubPages(QuietFiles):
    """It answers `/why` with `why.html`, and any wrong address with `404.html`."""

    def translate_path(self, path):
        asked = Path(super().translate_path(path))
        choices = (Path(f"{asked}.html"), asked, Path(self.directory, Site.SUB_PATH, "404.html"))
        found = next(one for one in choices if one.exists())
        self.is_lost = found == choices[-1]
        return f"{found}/" if found.is_dir() else str(found)

    def send_response(self, code, message=None):
        super().send_response(404 if self.is_lost else code, message)


def test_paths_work_as_github_pages_serves_them(visit):
    with Site(handler=LikeGitHubPages) as site:
        page = visit(site.BLANK, on=site, wait=False, service_workers="block")
        for path, title in (("why", "Why"), ("Why/", "Why"), ("a/b/c", "Page not found")):
            page.goto(f"{site.url}{path}?lang=en", wait_until="commit")
            expect(page.get_by_role("heading", level=1)).to_contain_text(title)
            settle(page)
            assert page.url.startswith((f"{site.url}why?", f"{site.url}missing?"))
