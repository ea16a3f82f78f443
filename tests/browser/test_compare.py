from playwright.sync_api import expect

from tests.browser.lab_page import enter, expect_address, expect_value, pick
from tests.harness import settle


def test_each_method_has_a_picture_that_steps_and_keeps_its_place(visit):
    page = visit("compare?n=3")
    caption = page.locator(".rl-figure-caption").first
    expect(caption).to_contain_text("so that is draw 3")
    page.keyboard.press("ArrowRight")
    expect_address(page, n="4")
    for name, words in [
        ("Rejection", "of 4."),
        ("Importance", "is kept with weight"),
        ("Metropolis", "the chain proposes"),
    ]:
        page.get_by_text(name, exact=True).first.click()
        expect(caption).to_contain_text(words)
    expect_address(page, method="metropolis", n="4", g="uniform(0,1)")


def test_the_race_follows_the_target_and_the_budget(visit):
    page = visit("compare?method=all")
    expect(page.get_by_text("estimates the mean, which is 0.5,")).to_be_visible()
    # A menu closes when the page scrolls, so scroll before opening it.
    page.get_by_role("link", name="Open in the Lab").scroll_into_view_if_needed()
    settle(page)
    pick(page, "Example", "Cauchy, which has no mean")
    expect(page.get_by_text("Each method estimates P(X > 3.1)")).to_be_visible()
    page.get_by_text("300", exact=True).first.click()
    expect_address(page, budget="300", g="cauchy(0,2)")
    row = page.locator("table").first.get_by_role("row", name="Metropolis")
    expect(row.get_by_role("cell").nth(1)).to_have_text("30")
    expect(row.get_by_role("cell").nth(2)).to_have_text("270")
    page.get_by_role("link", name="Open in the Lab").click()
    expect_address(page, f="1/(1+x^2)", g="cauchy(0,2)")
    expect_value(page, "verdict", "ok")


def test_bad_input_is_explained_beside_its_field_and_the_page_stays(visit):
    page = visit("compare")
    enter(page, "Formula for f", "6x(1-")
    expect(page.get_by_test_id("input-error")).to_be_visible()
    expect(page.get_by_label("Formula for f")).to_have_value("6x(1-")
    enter(page, "Formula for f", "x-0.5")
    expect(page.get_by_text("f is negative at")).to_be_visible()
    expect(page.get_by_text("f is negative at")).to_be_in_viewport()
    expect(page.locator(".rl-figure")).to_have_count(3)
    enter(page, "Formula for f", "x")
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    enter(page, "Proposal g", "uniform(0,0.5)")
    expect(page.get_by_text("g never proposes")).to_be_in_viewport()
    expect(page.locator(".rl-figure")).to_have_count(3)


def test_chains_on_a_cut_support_are_as_good_as_they_should_be(visit):
    page = visit("compare?method=all&f=exp(-x^2/2)&lo=1&hi=2&g=normal(0,1)")
    row = page.locator("table").first.get_by_role("row", name="Metropolis")
    assert 0.01 < float(row.get_by_role("cell").last.inner_text()) < 0.035


def test_the_weight_in_the_caption_is_f_over_g(visit):
    page = visit("compare?method=importance&f=70&lo=0&hi=1&g=uniform(0,1)")
    expect(page.locator(".rl-figure-caption").first).to_contain_text("with weight 70.")
