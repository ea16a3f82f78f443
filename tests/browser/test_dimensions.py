import re

from playwright.sync_api import expect

from sampler import Problem2D
from tests.browser.lab_page import enter, expect_address


def test_the_disc_estimates_pi_from_the_engines_own_run(visit):
    page = visit("dimensions?seed=7")
    run = Problem2D("(x^2+y^2<=1)", ((-1, 1), (-1, 1))).run(100_000, seed=7)
    page.locator(".rl-range").first.press("End")
    caption = page.locator(".rl-figure-caption").first
    expect(caption).to_contain_text(f"π ≈ 4 × {run.accepted.sum():,}/100,000")
    expect_address(page, n="100000")


def test_a_typed_f_is_judged_and_the_box_follows_its_ends(visit):
    page = visit("dimensions")
    enter(page, "Formula for f(x, y)", "x y")
    expect(page.locator(".rl-warning")).to_contain_text("f is negative")
    enter(page, "Formula for f(x, y)", "x^2 y^2 +")
    expect(page.get_by_test_id("input-error")).to_have_count(1)
    enter(page, "Formula for f(x, y)", "x^2 y^2")
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    enter(page, "Highest x", "2")
    expect_address(page, xg="uniform(-1,2)")
    expect(page.locator(".rl-good").first).to_contain_text("M is 24 (proved)")


def test_a_thousand_dimensions_show_an_upper_limit_and_a_working_chain(visit):
    page = visit("dimensions?first=curse&d=17")
    expect(page.locator(".rl-figure-controls b").first).to_have_text("17")
    page.get_by_role("button", name="Play").first.click()
    expect(page.locator(".rl-good").first).to_contain_text(re.compile(r"In dimension [2-7]\d,"))
    page.get_by_role("button", name="Pause").click()
    page.locator(".rl-range").first.press("End")
    facts = page.get_by_test_id("curse-facts")
    expect(facts).to_contain_text("None of 200,000: below 1.5 × 10⁻⁵")
    expect(facts).to_contain_text("age of the universe")
    expect(page.locator(".rl-good").first).to_contain_text("In dimension 1000")
    page.get_by_role("link", name="Open one coordinate in the Lab").click()
    expect(page.get_by_test_id("lab-verdict")).to_have_attribute("data-value", "ok")
