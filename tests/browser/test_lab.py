import pytest
from playwright.sync_api import expect

import sampler
from tests.browser.lab_page import address, count, enter, expect_address, expect_value, pick
from tests.harness import settle

BETA = sampler.Problem("6x(1-x)", (0, 1), "uniform(0,1)")


def accepted(M=None, at=1000, problem=BETA, trials=1000, seed=4):
    return int(problem.run(trials, seed, M).accepted[:at].sum())


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_the_first_screen_is_complete_without_scrolling(visit, lang):
    page = visit("", locale={"en": "en-GB"}.get(lang, lang), reduced_motion="reduce")
    assert page.evaluate("document.documentElement.lang") == lang
    assert (count(page, "trials"), count(page, "accepted")) == (1000, accepted())
    expect_value(page, "verdict", "ok")
    expect(page.locator(".rl-field")).to_have_value("1.5")
    for part in (
        ".rl-main",
        ".rl-rate",
        ".rl-histogram",
        "[data-testid=lab-play]",
        "[data-testid=lab-m]",
    ):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_million_trials_count_as_the_textbook_script_does(visit):
    page = visit("?n=1000000&M=1.5")
    assert count(page, "accepted") == 666_224
    expect(page.locator(".rl-notes")).to_contain_text("all are counted")
    expect(page.locator(".rl-histogram")).to_contain_text("0.5003")
    expect(page.locator(".rl-histogram")).to_contain_text("0.0501")


def test_playing_and_stepping_reach_the_address_but_not_the_history(visit):
    page = visit("?at=250")
    history = page.evaluate("history.length")
    assert count(page, "accepted") == accepted(at=250)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".rl-steps")).to_contain_text(f"x = {BETA.run(1000, 4).x[250]:#.4g}")
    expect_address(page, at="251")
    page.keyboard.press("ArrowLeft")
    expect_value(page, "trials", 250)
    page.get_by_test_id("lab-play").click()
    expect_value(page, "trials", 1000)
    expect_address(page, at="1000")
    page.get_by_role("button", name="Restart").click()
    expect_value(page, "accepted", 0)
    assert page.evaluate("history.length") == history


def test_dragging_M_too_low_and_back(visit):
    page = visit()
    axes = page.locator(".rl-main .rl-axes").inner_html()
    box = page.get_by_test_id("lab-m").bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] / 2, middle)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 3, middle, steps=4)
    expect_value(page, "verdict", "M_too_small")
    M = page.locator(".rl-field").input_value()
    assert count(page, "accepted") == accepted(M)
    assert page.locator(".rl-main .rl-axes").inner_html() == axes
    page.mouse.up()
    expect_address(page, M=M)
    assert count(visit(page.url), "accepted") == accepted(M)
    page.get_by_role("button", name="Use the best M").click()
    expect_value(page, "verdict", "ok")
    expect_address(page, M="auto")


def test_a_typed_M_is_exact_and_a_new_f_drops_it(visit):
    page = visit("?f=20x(1-x)^3&lo=0&hi=1")
    enter(page, "M as a number", "-1")
    expect(page.get_by_test_id("input-error")).to_contain_text("greater than 0")
    expect(page.locator(".rl-field")).to_have_value("-1")
    enter(page, "M as a number", "135/64")
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    expect_value(page, "verdict", "ok")
    enter(page, "Formula for f", "xe^-x, x > 0")
    expect_address(page, M="auto", lo="0", hi="inf")
    expect_value(page, "verdict", "ok")
    problem = sampler.Problem("x*exp(-x)", (0, "inf"), address(page)["g"])
    expect_value(page, "accepted", accepted(problem=problem))


def test_a_slip_keeps_the_text_and_the_last_plot(visit):
    page = visit()
    enter(page, "Formula for f", "sqr(x)")
    expect(page.get_by_test_id("input-error")).to_contain_text("sqrt")
    expect(page.get_by_label("Formula for f")).to_have_value("sqr(x)")
    expect(page.locator(".rl-notice")).to_contain_text("Out of date")
    assert count(page, "accepted") == accepted()
    enter(page, "Formula for f", "3/4(1-x^2)")
    readings = page.locator("[class*=st-key-fix-f] button:visible")
    expect(readings).to_have_count(2)
    readings.first.click()
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    settle(page)
    assert address(page)["f"] != "3/4(1-x^2)"
    assert sampler.parse(address(page)["f"])(0.5) in (pytest.approx(0.5625), pytest.approx(1))


def test_proposal_parameters_are_checked_beside_their_field(visit):
    page = visit()
    pick(page, "Proposal g", "Normal")
    enter(page, "Std. deviation σ", "0")
    expect(page.get_by_test_id("input-error")).to_contain_text("sigma must be greater than 0")
    enter(page, "Std. deviation σ", "１／２")
    expect(page.get_by_test_id("input-error")).to_have_count(0)
    settle(page)
    expect_value(
        page, "accepted", accepted(problem=sampler.Problem("6x(1-x)", (0, 1), address(page)["g"]))
    )


def test_gallery_family_and_table(visit):
    page = visit()
    pick(page, "Example", "A far tail")
    expect_address(page, lo="5", g="shifted_exponential(5,5)")
    page.get_by_role("radio", name="Family").click()
    expect_address(page, lo="0", hi="1")
    page.get_by_role("slider", name="Shape α").fill("2.1")
    page.wait_for_function("decodeURIComponent(location.search).includes('2.1')")
    page.get_by_role("radio", name="Table").click()
    table = page.get_by_label("Weights")
    table.fill("face\tweight\n1\t1\n2\t3\n")
    table.press("Control+Enter")
    expect_address(page, lo="1", hi="2")
    expect(page.locator(".rl-histogram")).to_contain_text("true 1.750")


def test_a_bad_link_names_each_key_and_stays_text(visit):
    attack = "<img src=x onerror=window.hit=1>**bold** $\\color{red}x$"
    page = visit(
        f"?f=2x&lo=0&hi=1&g={attack}&n=200&seed=x&view=huge&{attack.replace('=', '')}=1&lang=ja"
    )
    messages = " ".join(page.get_by_test_id("input-error").all_inner_texts())
    assert all(key in messages for key in ("g の式：", "乱数シード", "view", "**bold**"))
    assert count(page, "trials") == 200
    assert page.evaluate("[window.hit, document.querySelector('img[src=x]')]") == [None, None]


def test_switching_language_loses_nothing(visit):
    page = visit("?g=beta(1,1)&M=2&at=40&n=300")
    page.get_by_label("Seed").fill("11")
    page.get_by_role("button", name="日本語").click()
    expect_address(page, lang="ja", seed="11", M="2", n="300", g="beta(1,1)")
    expect(page.get_by_label("乱数シード")).to_have_value("11")


def test_a_pair_with_no_M_can_be_run_anyway_or_repaired(visit):
    page = visit("?f=1/(1%2Bx^2)&g=normal(0,1)")
    expect_value(page, "verdict", "no_finite_M")
    assert count(page, "trials") == 0
    page.get_by_role("button", name="Run anyway").click()
    expect_value(page, "trials", 1000)
    page.get_by_role("button", name="Use g =").click()
    expect_value(page, "verdict", "ok")


def test_no_accepted_point_is_explained(visit):
    page = visit("?f=exp(-x^2/2)&lo=5&g=normal(0,1)")
    assert count(page, "accepted") == 0
    expect(page.locator(".rl-empty")).to_contain_text("Trials needed for one draw: about")
    expect(page.locator(".rl-notes")).to_contain_text("Outside the view")


def test_hovering_tells_a_points_numbers(visit):
    page = visit()
    page.locator(".rl-main .rl-plot").hover()
    expect(page.locator(".rl-tip")).to_contain_text("accept")


def test_diagnostics_blame_a_small_M_and_shade_the_excess(visit):
    dialog = visit("?M=1&show=diagnostics").get_by_role("dialog")
    expect(dialog).to_contain_text("M is too small: the smallest valid M is 1.5.")
    expect(dialog).not_to_contain_text("another seed")
    expect(dialog.locator(".legendtext", has_text="Above M")).to_be_visible()
