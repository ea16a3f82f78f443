"""What a page shows is about the f that was typed: no stand-in, and no change of kind by g."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import sampler
from tests.browser.lab_page import (
    address,
    count,
    enter,
    expect_address,
    expect_value,
    pick,
    unfolded,
)
from tests.harness import settle

POISSON = "exp(-3) 3^x/x!"
PLOTS = ".rl-player, .rl-figure"


def error(page):
    return page.get_by_test_id("input-error").first


def switch(page):
    return unfolded(page, "Whole numbers only")


def reload_to_no_scene(page, key):
    page.reload()
    expect(page.get_by_text("There is nothing to show")).to_be_visible()
    expect(page.get_by_test_id("input-error")).to_have_count(1)
    # The adaptive lesson's second half is about an example of its own, and says so.
    expect(page.locator(".st-key-frames-at" if "adaptive" in page.url else PLOTS)).to_have_count(0)


def await_key(page, key, text):
    script = "([key, text]) => new URL(location).searchParams.get(key) === text"
    page.wait_for_function(script, arg=[key, text])


@pytest.mark.parametrize(
    ("path", "label", "key", "bad", "good"),
    [
        ("", "Formula for f", "f", "exp(-x^2", "exp(-x^2)"),
        ("", "Formula for f", "f", "", "exp(-x^2)"),
        ("", "Lowest x", "lo", "abc", "-1"),
        ("compare", "Formula for f", "f", "exp(-x^2", "exp(-x^2)"),
        ("proposals", "Highest x", "hi", "abc", "3"),
        ("adaptive", "Formula for f", "f", "exp(-x^2", "exp(-x^2)"),
    ],
)
def test_a_bad_target_and_a_reload_leave_only_the_error(visit, path, label, key, bad, good):
    page = visit(f"{path}?f=exp(-x^2/2)")
    enter(page, label, bad)
    await_key(page, key, bad)
    reload_to_no_scene(page, key)
    expect(page.get_by_label(label, exact=True)).to_have_value(bad)
    enter(page, label, good)
    expect_address(page, **{key: good})
    expect(page.get_by_test_id("input-error")).to_have_count(0)


@pytest.mark.parametrize(
    ("link", "key"),
    [
        ("?f=exp(-x^2&view=projector", "f"),
        ("?f=x%2B&lo=2&g=poisson(3)&view=embed", "f"),
        ("?f=-x^2&log=maybe", "log"),
        ("?f=exp(-x)&lo=0&discrete=maybe", "discrete"),
        ("adaptive?f=x&lo=-1&hi=1", "f"),
    ],
)
def test_a_link_with_a_bad_target_shows_no_other(visit, link, key):
    reload_to_no_scene(visit(link, wait=False), key)


@pytest.mark.parametrize("path", ["", "compare", "proposals"])
def test_the_stand_in_for_a_bad_g_is_named(visit, path):
    page = visit(f"{path}?f=2x&lo=0&hi=1&g=normall(0,1)")
    expect(error(page)).to_contain_text("g:")
    expect(page.get_by_text("g = uniform(0,1)").filter(visible=True).first).to_be_visible()


def test_a_discrete_g_leaves_a_continuous_f_alone(visit):
    page = visit()
    before = count(page, "accepted")
    pick(page, "Proposal g", "Poisson")
    expect(error(page)).to_contain_text("This target is continuous")
    expect(switch(page)).not_to_be_checked()
    # On whole numbers this f is 0, so that would be no repair.
    expect(page.get_by_role("button", name="make f discrete")).to_have_count(0)
    settle(page)
    page.reload()
    page.get_by_role("button", name="Use g = uniform(0,1)").click()
    expect_address(page, g="uniform(0,1)", discrete=None)
    assert count(page, "accepted") == before


def test_a_link_may_leave_the_kind_to_g_but_a_later_g_cannot_change_it(visit):
    page = visit(f"?f={POISSON}&lo=0&g=geometric(0.25)")
    problem = sampler.Problem(POISSON, (0, "inf"), "geometric(0.25)")
    assert count(page, "accepted") == problem.run(1000, 4).accepted.sum()
    pick(page, "Proposal g", "Exponential")
    expect(error(page)).to_contain_text("This target is discrete")
    expect(switch(page)).to_be_checked()
    page.get_by_role("button", name="make f continuous").click()
    expect_address(page, discrete=None)
    assert address(page)["g"].startswith("exponential")
    expect(page.locator(".rl-histogram")).to_contain_text("true 3.059")


@pytest.mark.parametrize("path", ["compare", "proposals"])
def test_lessons_have_the_switch_and_g_does_not_move_it(visit, path):
    page = visit(f"{path}?f={POISSON}&lo=0&hi=inf")
    page.get_by_label("Proposal g", exact=True).first.fill("geometric(0.25)")
    page.keyboard.press("Enter")
    expect(error(page)).to_contain_text("This target is continuous")
    page.get_by_role("button", name="make f discrete").first.click()
    expect_address(page, discrete="1", g="geometric(0.25)")
    expect(switch(page)).to_be_checked()
    page.get_by_text("Whole numbers only").click()
    expect_address(page, discrete=None)
    page.get_by_text("Whole numbers only").click()
    expect_address(page, discrete="1")
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    if path == "compare":
        expect(page.get_by_text("the mean, which is 3,")).to_be_visible()
    page.get_by_role("link", name="Open in the Lab").first.click()
    expect(page.locator(".rl-histogram")).to_contain_text("true 3.000")


def test_the_adaptive_lesson_sends_a_discrete_f_to_the_lab(visit):
    page = visit(f"adaptive?f={POISSON}&lo=0&hi=inf")
    page.get_by_text("Whole numbers only").click()
    expect(error(page)).to_contain_text("needs a continuous target")
    page.get_by_role("link", name="Sample this discrete f in the Lab").click()
    expect(page.locator(".rl-histogram")).to_contain_text("true 3.000")


def test_a_target_that_no_family_suits_gets_the_automatic_envelope(visit):
    """tests/web/test_course.py has more such targets."""
    f, support = "6/(pi^2*x^2)", "lo=1&hi=inf&discrete=1"
    typed = visit(f"?f=exp(-abs(x)/9)&{support}")
    enter(typed, "Formula for f", f)
    for page in (typed, visit(f"?f={quote(f)}&{support}")):
        expect_address(page, g="auto")
        expect_value(page, "verdict", "ok")
        assert count(page, "accepted") > 800
    for path in ("compare", "proposals"):
        page = visit(f"{path}?f={quote(f)}&{support}")
        expect(page.get_by_text("the automatic envelope").first).to_be_visible()
        expect(page.get_by_test_id("input-error")).to_have_count(0)
        expect(page.get_by_text("No M works")).to_have_count(0)
