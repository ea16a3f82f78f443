from playwright.sync_api import expect

from rejection_lab.lessons.pitfalls.catalogue import EXPERIMENTS
from tests.browser.lab_page import expect_address
from tests.harness import PHONE


def test_predict_run_and_share(visit):
    page = visit("pitfalls")
    expect(page.locator(".rl-results")).to_have_count(0)
    page.get_by_text("They still follow f, and fewer are rejected.").click()
    page.get_by_role("button", name="Run the experiment").click()
    distance = '[data-fill="wrong-distance"]'
    expect(page.locator(distance)).to_have_text("0.07287")
    expect(page.locator(".rl-remark")).to_be_hidden()
    page.locator(".rl-range").fill("4")
    expect(page.locator(".rl-remark")).to_contain_text("yet it passes the test")
    page.locator(".rl-range").fill("0")
    expect(page.locator(distance)).not_to_have_text("0.07287")
    expect_address(page, mistake="small_m", guess="a", run="1", value="0.5")
    shared = visit(page.url)
    expect(shared.locator(".rl-warning").first).to_contain_text("with its top cut off")
    expect(shared.locator(distance)).to_have_text(page.locator(distance).inner_text())


def test_every_mistake_runs_in_turn_on_a_phone(visit):
    page = visit("pitfalls?lang=ja", **PHONE)
    for number, name in enumerate(EXPERIMENTS):
        if number:
            page.get_by_role("button", name="次の落とし穴へ").click()
        page.get_by_role("button", name="実験する").click()
        expect_address(page, mistake=name, run="1")
        expect(page.locator('[data-fill="right-distance"]')).to_have_text("0")
        assert "{" not in page.locator(".st-key-beside-experiment").inner_text()
    expect(page.get_by_test_id("input-error")).to_have_count(0)


def test_bad_link_values_are_named_and_the_experiment_still_runs(visit):
    page = visit("pitfalls?mistake=large_m&run=1&guess=z&value=1&seed=x")
    expect(page.get_by_test_id("input-error")).to_have_count(3)
    expect(page.locator('[data-fill="wrong-M"]')).to_have_text("7.5")
