"""Chromium with features taken away stands in for Safari 16.4, and for browsers older still."""

import re

import pytest
from playwright.sync_api import expect

import sampler
from rejection_lab.assets import source
from rejection_lab.hosts.streamlit.assets import streamlit_files
from rejection_lab.model.i18n import Translator
from rejection_lab.ui.browser_check import SCRIPT
from tests.browser.lab_page import enter, expect_address, expect_value
from tests.browser.share_dialog import download, open_share
from tests.harness import settle

# By MDN's browser-compat-data, Safari gained each of these after 16.4. It runs in a worker too.
AS_SAFARI_16_4 = """
    const lacks = (owner, names) => names.split(" ").forEach((name) => delete owner?.[name]);
    lacks(self.CanvasRenderingContext2D?.prototype, "reset");
    lacks(OffscreenCanvasRenderingContext2D.prototype, "reset");
    lacks(Promise, "withResolvers try");
    lacks(Object, "groupBy");
    lacks(Map, "groupBy");
    lacks(URL, "canParse parse");
    lacks(URLSearchParams.prototype, "size");
    lacks(AbortSignal, "any");
    lacks(Response, "json");
    lacks(Response.prototype, "bytes");
    lacks(Blob.prototype, "bytes");
    lacks(Uint8Array, "fromBase64 fromHex");
    lacks(ArrayBuffer.prototype, "transfer");
    lacks(self.Element?.prototype, "checkVisibility setHTMLUnsafe moveBefore");
    lacks(self.HTMLElement?.prototype, "popover showPopover hidePopover togglePopover");
    lacks(Set.prototype, "union intersection difference isSubsetOf isSupersetOf isDisjointFrom");
    lacks(Iterator.prototype, "map filter find some every reduce forEach flatMap take toArray");
    lacks(ReadableStream.prototype, "values");
    delete ReadableStream.prototype[Symbol.asyncIterator];
    lacks(WebAssembly, "Suspending promising JSTag");
    lacks(self, "Iterator requestIdleCallback scheduler navigation");
    lacks(RegExp.prototype, "unicodeSets");
    const refusingV = (make) => (original, ...rest) => {
        if (rest.find(Array.isArray)[1]?.includes("v")) throw new SyntaxError("Invalid flags");
        return make(original, ...rest);
    };
    const traps = { apply: refusingV(Reflect.apply), construct: refusingV(Reflect.construct) };
    self.RegExp = new Proxy(RegExp, traps);
"""
WITHOUT_CSS = "{ const real = CSS.supports; CSS.supports = (...q) => !/%s/.test(q) && real(...q); }"
TOO_OLD = {
    "Safari 16.3": "delete window.DecompressionStream; delete window.OffscreenCanvas",
    "Chrome 110": WITHOUT_CSS % "color-mix",
    "Firefox 120": WITHOUT_CSS % ":has",
    "Internet Explorer": "delete window.DecompressionStream; delete window.CSS",
}
# `visit` takes a link with "://" in it as a whole address.
BLANK = "data:text/plain,://"
PIXELS = "document.querySelector('.rl-main canvas').toDataURL()"


def reopened(page, script, link=None):
    page.add_init_script(script)
    page.goto(link or page.url)
    return page


def expect_only_the_sentence(page, lang):
    assert page.inner_text("body").strip() == Translator(lang)("share.too_old")
    assert page.locator("script").count() == 1


def test_the_lab_works_with_only_what_safari_16_4_has(visit, server):
    def cut_down(route):
        route.fulfill(response=(usual := route.fetch()), body=f"{{{AS_SAFARI_16_4}}}{usual.text()}")

    # A service worker would answer before the route could.
    page = visit(BLANK, wait=False, service_workers="block")
    page.route("**/site/worker.js", cut_down)
    settle(reopened(page, AS_SAFARI_16_4, f"{server.url}?at=300"))
    assert page.evaluate("'reset' in CanvasRenderingContext2D.prototype") is False
    before = page.evaluate(PIXELS)
    page.keyboard.press("End")
    expect_value(page, "trials", 1000)
    page.wait_for_function(f"(before) => {PIXELS} !== before", arg=before)
    enter(page, "Formula for f", "x^2(1-x)")
    expect_address(page, f="x^2(1-x)")
    page.get_by_label("Formula for f", exact=True).blur()
    page.keyboard.press("End")
    run = sampler.Problem("x^2(1-x)", (0, 1), "uniform(0,1)").run(1000, 4)
    expect_value(page, "accepted", run.accepted.sum())
    assert not any(worker.evaluate("'withResolvers' in Promise") for worker in page.workers)
    open_share(page)
    expect(page.locator(".rl-qr img")).to_be_visible()
    assert download(page, "plots.png").read_bytes().startswith(b"\x89PNG")


def test_a_lesson_opens_with_only_what_safari_16_4_has(visit, server):
    page = reopened(visit(BLANK, wait=False), AS_SAFARI_16_4, f"{server.url}why?lang=ja")
    settle(page)
    expect(page.locator(".katex").first).to_be_visible()


def test_streamlits_patterns_match_the_same_without_the_flag_v(browser):
    bundles = (path for name, path in streamlit_files().items() if name.startswith("js/index."))
    code = "".join(path.read_text("utf-8") for path in bundles)
    calls = re.findall(r"RegExp\(`(?:(?!\$\{)[^`])*`,`[a-z]*v[a-z]*`\)", code)
    assert any("--" in call for call in calls)
    sample = "Café e\u0301 ^`¨ =\u0338 a-b – c—d it's [3] %2f #?& 棄却"
    matches = f"(text) => [{','.join(calls)}].map((pattern) => text.replace(pattern, '<$&>'))"
    with browser.new_context() as context:
        page = context.new_page()
        expected = page.evaluate(matches, sample)
        page.evaluate(f"() => {{ {AS_SAFARI_16_4} {source('streamlit/backports.js')} }}")
        assert page.evaluate(matches, sample) == expected


@pytest.mark.hosts("app")
def test_each_frame_starts_from_a_clean_canvas(visit):
    page = visit("?at=0")
    empty = page.evaluate(PIXELS)
    page.keyboard.press("End")
    page.wait_for_function(f"(empty) => {PIXELS} !== empty", arg=empty)
    page.keyboard.press("Home")
    page.wait_for_function(f"(empty) => {PIXELS} === empty", arg=empty)


@pytest.mark.parametrize("name", TOO_OLD)
def test_an_older_browser_gets_one_sentence(visit, server, name):
    page = visit(BLANK, wait=False)
    expect_only_the_sentence(reopened(page, TOO_OLD[name], server.url), "en")


@pytest.mark.parametrize(
    ("link", "locale", "lang"),
    [
        ("why?lang=ja", "en-GB", "ja"),
        ("", "ja-JP", "ja"),
        ("?lang=en", "ja", "en"),
        ("", "fr", "en"),
    ],
)
def test_the_sentence_is_in_the_visitors_language(visit, server, link, locale, lang):
    page = visit(BLANK, wait=False, locale=locale)
    expect_only_the_sentence(reopened(page, TOO_OLD["Safari 16.3"], server.url + link), lang)


def test_the_offline_page_plays_in_safari_16_4_and_has_the_sentence_too(visit, tmp_path):
    page = visit("?at=300")
    open_share(page)
    saved = download(page, "scene.html").rename(tmp_path / "scene.html")
    expect_value(reopened(page, AS_SAFARI_16_4, saved.as_uri()), "trials", 300)
    page.wait_for_function("document.querySelector('.rl-player').dataset.drawn")
    expect_only_the_sentence(reopened(page, TOO_OLD["Safari 16.3"]), "en")


def test_the_check_has_no_syntax_that_came_after_es5():
    code = re.sub(r'/\*.*?\*/|//[^\n]*|"[^"\n]*"', "_", source(SCRIPT), flags=re.DOTALL)
    assert not re.findall(r"=>|`|\?[.?]|\.\.\.|,\s*\)|\b(?:let|const|class|import|of)\b", code)
