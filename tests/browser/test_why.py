import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.lab_page import count, expect_address
from tests.harness import settle


def filled(page, name):
    return page.locator(f'[data-fill="{name}"]').first


def test_the_flowchart_follows_a_trial_under_the_clicker(visit):
    page = visit("why?scene=steps&step=1.1")
    expect(filled(page, "step-x")).to_have_text("x = 0.943")
    expect(filled(page, "step-u")).to_be_empty()
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    expect(filled(page, "step-test")).to_contain_text("0.074 ≤ 0.322 / 1.500 = 0.215")
    expect_address(page, step="1.4")
    expect(filled(page, "step-accept")).to_have_text("1 so far")
    expect(filled(page, "step-reject")).to_be_empty()
    page.get_by_role("link", name="Open in the Lab").click()
    expect(page.get_by_test_id("lab-trials")).to_have_attribute("data-value", "600")
    settle(page)
    assert count(page, "accepted") == 395


def test_the_points_fall_into_the_histogram(visit):
    page = visit("why?scene=geometry&drop=1")
    plot = "document.querySelector('.rl-figure-plot')"
    page.wait_for_function(f"{plot}.data[3].y.every((y) => y >= 0)")
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.get_by_role("button", name="Play").click()
    expect_address(page, drop="7")
    page.wait_for_function(f"{plot}.data[3].y.filter((y) => y < 0).length === 395")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.locator(".rl-range").fill("0")
    page.wait_for_function(f"{plot}.data[3].y.every((y) => y >= 0) && !{plot}._transitioning")
    assert not errors


def test_the_exam_proof_appears_a_line_at_a_time(visit):
    page = visit("why?scene=cdf&line=1")
    second = page.get_by_text("Integrate over all t up to x")
    expect(second).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(second).to_be_visible()
    expect(page.get_by_text("Let x go to infinity")).to_be_hidden()
    expect_address(page, line="2")


def test_the_strip_moves_the_numbers_of_the_proof(visit):
    page = visit("why?scene=proof&lang=ja")
    page.locator(".rl-range").fill("38")
    expect(filled(page, "proof-given")).to_have_text("0.0749")
    expect(filled(page, "proof-joint")).to_have_text("0.0499")
    expect_address(page, x="0.5")
    page.get_by_text("正規分布（g はラプラス分布）").click()
    expect(filled(page, "proof-rate")).to_have_text("0.7602")
    expect(page.locator(".katex-error")).to_have_count(0)


def test_the_script_on_the_page_prints_the_output_on_the_page(visit):
    page = visit("why?scene=worked")
    script = page.get_by_test_id("why-script").text_content()
    printed = subprocess.check_output([sys.executable, "-"], input=script, text=True)
    assert printed.splitlines() == page.get_by_test_id("why-output").all_text_contents()


def test_bad_link_values_are_named_and_the_page_still_shows(visit):
    page = visit("why?scene=nowhere&x=7&seed=-1")
    expect(page.get_by_test_id("input-error")).to_have_count(3)
    expect(page.locator(".rl-figure")).to_have_count(6)
