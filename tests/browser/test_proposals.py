from playwright.sync_api import expect

from tests.browser.lab_page import enter, expect_address, pick
from tests.harness import settle


def test_the_slider_reaches_no_finite_M_and_the_search_comes_back(visit):
    page = visit("proposals")
    page.locator(".rl-range").first.press("End")
    expect(page.locator(".rl-figure-caption").first).to_contain_text("No finite M")
    expect(page.locator(".rl-warning").first).to_contain_text("heavier tail")
    page.get_by_role("button", name="Find the best parameters").first.click()
    expect_address(page, g="exponential(1/3)")
    expect(page.locator(".rl-good").first).to_contain_text("54.7%")
    expect(page.locator(".rl-figure-controls b").first).to_have_text("1/3")


def test_a_ranked_g_goes_onto_the_slider(visit):
    page = visit("proposals?f=exp(-x^2/2)&g=laplace(0,2)")
    page.get_by_role("button", name="Rank all families").click()
    ranking = page.get_by_test_id("ranking")
    expect(ranking.locator("tbody tr").first).to_contain_text("normal(0,1)")
    ranking.get_by_role("link", name="cauchy").click()
    expect_address(page, g="cauchy(0,1)", at="1.0")
    expect(page.locator(".rl-good").first).to_contain_text("65.8%")


def test_the_challenge_scores_a_try(visit):
    page = visit("proposals?try=exponential(1)&lang=ja")
    expect(page.get_by_test_id("challenge-score")).to_contain_text("100 点（")
    page.locator(".st-key-beside-challenge").get_by_role("slider").press("End")
    expect(page.get_by_test_id("challenge-score")).not_to_contain_text("100 点（")
    page.get_by_role("button", name="答えを見る").click()
    expect(page.get_by_text("最良は exponential(1)")).to_be_visible()


def test_bad_input_stays_and_is_explained(visit):
    page = visit("proposals?g=normal(0,-1)&at=soon")
    expect(page.get_by_test_id("input-error").filter(has_text="greater than 0")).not_to_have_count(
        0
    )
    expect(page.get_by_test_id("input-error").filter(has_text="soon")).to_have_count(1)
    expect(page.get_by_label("Proposal g").first).to_have_value("normal(0,-1)")
    pick(page, "Example", "Poisson(3)")
    expect_address(page, g="geometric(0.4)")
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    enter(page, "Formula for f", "1/x")
    expect(page.get_by_test_id("input-error")).to_contain_text("cannot be a density")
    enter(page, "Formula for f", "exp(-x)")
    settle(page)
    expect(page.locator(".rl-good").first).to_contain_text("accepts")
