from playwright.sync_api import expect

from tests.browser.lab_page import enter, expect_address, expect_value
from tests.harness import PHONE


def test_the_ideas_lead_on_to_the_exercises(visit):
    page = visit("practice?q=3")
    page.get_by_text("Nothing changes").click()
    expect(page.locator(".rl-warning")).to_contain_text("count the accepted points")
    page.get_by_text("The rate halves, and the draws still follow").click()
    expect(page.locator(".rl-good")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect_address(page, topic="mixed", q="1", answer=None)
    expect(page.get_by_role("heading", name="1. Find M")).to_be_visible()


def test_a_typed_answer_is_judged_explained_and_kept(visit):
    # f = 3x^2/8 on 0 to 2, in a box.
    page = visit("practice?topic=bound&set=1&q=5")
    enter(page, "Smallest M", "3/2")
    expect(page.locator(".rl-warning")).to_contain_text("height of the box")
    enter(page, "Smallest M", "3/")
    expect(page.get_by_test_id("input-error")).to_be_visible()
    page.get_by_label("Smallest M").fill("sqrt(9)")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".rl-good")).to_contain_text("Right: 3")
    page.get_by_role("button", name="Next").click()
    expect_address(page, q="6")
    expect(page.get_by_label("Smallest M")).to_have_value("")
    page.get_by_role("button", name="Back").click()
    expect(page.get_by_label("Smallest M")).to_have_value("sqrt(9)")
    page.get_by_role("button", name="Show the solution").click()
    expect(page.get_by_text("largest at the right end")).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)
    page.get_by_role("link", name="Open in the Lab").click()
    expect_value(page, "verdict", "ok")


def test_one_link_gives_the_same_exercise_in_either_language(visit):
    link = "practice?topic=unnormalised&set=2027&q=7"
    pages = visit(f"{link}&lang=en"), visit(f"{link}&lang=ja", **PHONE)
    formulas = [page.locator("annotation", has_text="(x) =") for page in pages]
    for shown in formulas:
        expect(shown).to_have_count(2)
    assert formulas[0].all_text_contents() == formulas[1].all_text_contents()


def test_the_repair_of_a_decimal_comma_keeps_the_percent_sign(visit):
    page = visit("practice?topic=bound&set=1&q=5")
    enter(page, "Smallest M", "300,0%")
    page.get_by_role("button", name="300.0%").click()
    expect(page.locator(".rl-good")).to_contain_text("Right: 3")
