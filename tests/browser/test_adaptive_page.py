import re

from playwright.sync_api import expect

from tests.harness import PHONE, settle


def rate(caption):
    return float(re.search(r"([\d.]+)%", caption.inner_text())[1])


def test_the_rate_rises_with_the_slider_and_the_link_follows(visit):
    page = visit("adaptive")
    caption = page.locator(".rl-figure-caption").first
    expect(caption).to_contain_text("Two tangents")
    first = rate(caption)
    page.locator(".rl-figure input[type=range]").first.fill("10")
    expect(caption).to_contain_text("new tangent")
    assert first < 90 < rate(caption)
    expect(page).to_have_url(re.compile(r"at=10\b"))


def test_a_typed_target_that_is_not_log_concave_gets_the_staircase(visit):
    page = visit("adaptive?lang=ja", **PHONE)
    field = page.get_by_label("f の式")
    field.fill("exp(-(x-2)^2)+exp(-(x-6)^2)")
    field.press("Enter")
    expect(page.locator(".rl-warning")).to_contain_text(re.compile(r"x = (3\.\d+|4[. ])"))
    settle(page)
    expect(page.locator(".rl-figure-caption").first).to_contain_text("階段")


def test_a_target_that_is_no_density_is_explained_and_kept(visit):
    page = visit("adaptive?f=sin(x)&lo=0&hi=7")
    expect(page.get_by_test_id("input-error")).to_contain_text("negative")
    expect(page.get_by_label("Formula for f")).to_have_value("sin(x)")
