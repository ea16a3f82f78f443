import re

from playwright.sync_api import expect

from rejection_lab.lessons.practice.exercises import exercise
from tests.browser.lab_page import enter, expect_address, expect_value
from tests.harness import PHONE, settle


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_progress(page, value):
    expect(page.get_by_test_id("practice-progress")).to_have_attribute("data-value", value)


def test_a_set_on_a_phone_from_its_question_to_the_marks_of_a_class(visit):
    page = visit("practice?topic=decide-proof&count=2", **PHONE)
    page.set_viewport_size({"width": 390, "height": 750})
    expect(page.locator(".rl-figure-controls b")).to_have_text(
        f"{exercise(1, 'decide-proof', 1).trial.u:.2f}"
    )
    enter(page, "Probability that this x is accepted", "約0.01")
    page.get_by_text("Rejected", exact=True).first.click()
    expect_progress(page, "1/2")
    expect(page.locator(".rl-good, .rl-warning").last).to_be_in_viewport(ratio=1)
    press(page, "Next")
    for letter in exercise(1, "decide-proof", 2).order:
        page.locator(f"[class*=st-key-line-{letter}] button").click()
    expect(page.locator(".rl-good")).to_be_in_viewport(ratio=1)
    press(page, "Next")
    page.get_by_label("Your name").fill("=山田")
    press(page, "Make the link")
    expect(page.get_by_test_id("practice-hand-in")).to_have_value(re.compile("work="))
    link = page.get_by_test_id("practice-hand-in").input_value()

    page.get_by_text("Clear your progress").click()
    press(page, "Clear this set")
    expect_progress(page, "0/2")
    page.goto(link)
    expect(page.get_by_test_id("practice-score")).to_have_attribute("data-value", "1/2")
    press(page, "Mark a class")
    page.get_by_label("Hand-in links").fill(f"{link}\n{link[:-20]}")
    press(page, "Mark the links")
    expect(page.get_by_test_id("input-error")).to_contain_text("Line 2")
    with page.expect_download() as saving:
        page.get_by_text("Download CSV").click()
    assert saving.value.suggested_filename == "practice-marks.csv"
    text = saving.value.path().read_text(encoding="utf-8")
    assert (text[0], '"\'=山田"' in text) == ("\ufeff", True)
    press(page, "日本語")
    expect(page.get_by_test_id("practice-class")).to_contain_text("1 回目で正解")
    page.wait_for_function("!location.search.includes('work=')")
    press(page, "問題に移動")
    page.goto(link.partition("?")[0] + "?topic=decide-proof&count=2")
    settle(page)
    expect_progress(page, "0/2")


def test_a_typed_answer_is_judged_explained_and_kept(visit):
    # f = 3x^2/8 on 0 to 2, in a box.
    page = visit("practice?topic=bound&set=1&q=5&count=6")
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


def test_options_that_the_arrow_keys_pass_over_are_not_answers(visit):
    page = visit("practice?topic=ideas&q=1")
    options = page.locator(".st-key-practice-answers [type=radio]")
    options.first.focus()
    for key in ("ArrowUp", "ArrowDown", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
        settle(page)
    expect(options.nth(2)).to_be_focused()
    expect_progress(page, "0/5")
    page.keyboard.press("Space")
    state = page.get_by_test_id("practice-progress").locator(".rl-sign")
    expect(state).to_have_attribute("data-state", "right")
