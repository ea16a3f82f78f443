"""What holds for every page."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rejection_lab.model.link import PAGES
from tests.browser.lab_page import expect_address, expect_value
from tests.harness import PHONE, ROOT, Server, settle

SIDEWAYS = """[document.documentElement, document.querySelector('[data-testid=stMain]')]
    .some((part) => part.scrollWidth > part.clientWidth)"""
FOLLOW = """(href) => {
    const anchor = Object.assign(document.createElement("a"), { href, className: "rl-go" });
    document.body.appendChild(anchor).click();
}"""


def expect_no_fault(page):
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)
    expect(page.locator(".katex-error")).to_have_count(0)


@pytest.mark.parametrize("name", PAGES[1:])
def test_each_lesson_opens_from_a_deep_link_in_both_languages(visit, name):
    japanese = visit(f"{name}?lang=ja", **PHONE)
    english = visit(f"{name}?lang=en&view=projector", color_scheme="dark")
    expect(english.get_by_test_id("stApp")).to_have_css("background-color", "rgb(246, 247, 249)")
    for page, in_japanese in ((japanese, True), (english, False)):
        expect_no_fault(page)
        title = page.get_by_role("heading", level=1).inner_text()
        assert bool(re.search("[ぁ-んァ-ン一-龥]", title)) == in_japanese
        assert not page.evaluate(SIDEWAYS)


@pytest.mark.hosts("app")
def test_a_deep_link_may_be_a_servers_first_request(visit):
    with Server() as cold:
        page = visit("why", on=cold)
        expect(page.get_by_role("heading", level=1)).to_contain_text("Why")
        expect_no_fault(page)
        assert "Traceback" not in cold.output()


def test_leaving_a_page_and_coming_back_loses_nothing(visit):
    page = visit("?M=1&at=77&lang=ja")
    page.get_by_role("link", name="しくみ").click()
    page.wait_for_url("**/why?*lang=ja*")
    expect(page.get_by_test_id("lab-play")).to_have_count(0)
    page.go_back()
    expect_value(page, "trials", 77)
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    page.get_by_role("link", name="ラボ", exact=True).click()
    expect_value(page, "verdict", "M_too_small")
    expect_address(page, M="1", at="77", lang="ja")


def test_every_link_of_the_lecture_plan_opens_its_scene(visit, server):
    plan = Path(ROOT, "docs", "lecture.md").read_text(encoding="utf-8")
    links = re.findall(r"\]\(http://localhost:8501/([^)\s]*)\)", plan)
    assert len(links) > 10
    page = visit()
    for link in links:
        # This spares loading the app for each link.
        page.evaluate(FOLLOW, server.url + link)
        settle(page)
        expect_no_fault(page)


def test_words_that_javascript_knows_are_bad_values_like_any_other(visit):
    page = visit("?lang=constructor&view=toString&valueOf=1")
    expect(page.get_by_test_id("input-error")).to_have_count(3)
    expect_value(page, "accepted", 674)
