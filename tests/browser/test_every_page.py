"""What holds for every page."""

import re

import pytest
from playwright.sync_api import expect

from rejection_lab.model.link import PAGES, to_query
from tests.browser.lab_page import expect_address, expect_value
from tests.harness import PHONE, Server, settle

SIDEWAYS = """[document.documentElement, document.querySelector('[data-testid=stMain]')]
    .some((part) => part.scrollWidth > part.clientWidth)"""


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


def test_words_that_javascript_knows_are_bad_values_like_any_other(visit):
    page = visit("?lang=constructor&view=toString&valueOf=1")
    expect(page.get_by_test_id("input-error")).to_have_count(3)
    expect_value(page, "accepted", 674)


def test_the_course_leads_on_and_the_menu_remembers_it(visit):
    page = visit("start", viewport={"width": 1221, "height": 700}, color_scheme="dark")
    page.get_by_text("x = 0.5", exact=True).click()
    expect(page.locator(".rl-good")).to_contain_text("Right.")
    expect_address(page, check1="b")
    page.get_by_role("link", name="Next: Why it works").click()
    expect(page.get_by_role("heading", name="Why rejection sampling works")).to_be_in_viewport()
    settle(page)
    page.goto(page.url.partition("why")[0] + "pitfalls?lang=ja")
    expect(page.locator("nav [data-visited]")).to_have_text(["はじめに", "しくみ", "落とし穴"])
    last, tools = (page.locator(one).last.bounding_box() for one in ("nav a", ".rl-tools"))
    assert last["x"] + last["width"] + 15 < tools["x"]
    # The main button of the dark theme is pale, so its words must be dark.
    expect(page.get_by_text("実験する")).to_have_css("color", "rgb(24, 31, 43)")


def test_a_long_formula_fits_a_phone(visit):
    f = "exp(-x^2)(9" + "".join(f"+sin({k}x)^2" for k in range(1, 7)) + ")"
    page = visit(f"adaptive?{to_query({'f': f})}", **PHONE)
    expect(page.locator(".rl-echo .katex")).to_contain_text("6x")
    echo = page.locator(".rl-echo").element_handle()
    page.wait_for_function("(echo) => echo.scrollWidth <= echo.clientWidth", arg=echo)


def test_the_summary_prints_on_one_sheet_and_its_facts_open_their_pictures(visit):
    page = visit("summary", color_scheme="dark")
    for last_word in ("Gelman and others", "Gelman ら"):
        if "ら" in last_word:
            page.get_by_role("button", name="日本語").click()
        expect(page.get_by_text(last_word)).to_be_visible()
        page.wait_for_function("document.querySelectorAll('.katex').length > 80")
        page.evaluate("document.fonts.ready.then(() => null)")
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1
    page.get_by_role("link", name="受理された乱数は f に従う").click()
    expect_address(page, scene="cdf")
    expect(page.get_by_role("heading", name="試験の答案に書く証明")).to_be_visible()
