"""The Lab's first minute, and all that can be dragged in it."""

import math

import pytest
from playwright.sync_api import expect

import sampler
from tests.browser.lab_page import address, count, expect_address, expect_value, pick
from tests.harness import PHONE, settle

GAMMA = "?f=x^(a-1)e^(-x),a=3&lo=0&g=exponential(1/3)"


def centre(part):
    box = part.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def handle(page, key):
    return page.locator(f"[data-handle='{key}']")


def hold(page, part, across, down):
    x, y = centre(part)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=4)


def expect_pythons_count(page):
    settle(page)
    link = address(page)
    problem = sampler.Problem(link["f"], (link["lo"], link["hi"]), link["g"])
    expect_value(page, "accepted", problem.run(1000, 4, link["M"]).accepted.sum())
    return link


def test_the_bare_address_plays_until_any_input(visit):
    page = visit("")
    expect(page.get_by_role("heading", level=1)).to_have_text("Rejection sampling")
    expect(page.locator(".rl-drop").first).to_be_visible()
    assert 0 < count(page, "trials") < 1000
    page.get_by_label("Formula for f").click()
    expect_value(page, "trials", 1000)
    expect(page.locator(".rl-drop")).to_have_count(0)
    page.reload()
    settle(page)
    assert count(page, "trials") == 1000


def test_g_the_envelope_and_a_letter_are_dragged_and_undone(visit):
    page = visit(GAMMA)
    first = expect_pythons_count(page)
    hold(page, handle(page, "g.widen.0"), -150, 0)
    expect_value(page, "verdict", "no_finite_M")
    assert address(page) == first
    page.mouse.move(centre(handle(page, "g.widen.0"))[0] + 220, 400)
    expect_value(page, "verdict", "ok")
    page.mouse.up()
    wider = expect_pythons_count(page)
    rate = page.get_by_role("textbox", name="Rate parameter").input_value()
    assert wider["g"] == f"exponential({rate})" and float(rate) < 1 / 3

    hold(page, handle(page, "M"), 0, 60)
    page.mouse.up()
    expect_value(page, "verdict", "M_too_small")
    lower = expect_pythons_count(page)
    page.locator("[data-testid=lab-knob][data-name=a]").fill("4.5")
    expect_address(page, f="x^(a-1)e^(-x),a=4.5", g=wider["g"], M="auto")
    expect_pythons_count(page)

    page.keyboard.press("Control+z")
    expect_address(page, f=first["f"], M=lower["M"])
    page.get_by_role("button", name="Undo").dblclick()
    expect_address(page, g=first["g"], M="auto")
    page.keyboard.press("Control+Shift+z")
    expect_address(page, g=wider["g"])
    expect_pythons_count(page)


def test_a_drawn_curve_is_reshaped_by_mouse_and_by_keys_and_zoomed(visit):
    page = visit()
    page.get_by_role("button", name="Draw your own curve").click()
    x, y = centre(page.locator(".rl-main .rl-plot"))
    page.mouse.move(x - 200, y + 100)
    page.mouse.down()
    for step in range(1, 9):
        page.mouse.move(x - 200 + 50 * step, y + 100 - 150 * abs(math.sin(step * math.pi / 4)))
    page.mouse.up()
    drawn = expect_pythons_count(page)["f"]
    assert drawn.startswith("curve(")
    hold(page, handle(page, "point.1"), 0, 50)
    page.mouse.up()
    moved = expect_pythons_count(page)["f"]
    assert len(set(moved.split(",")) ^ set(drawn.split(","))) == 2
    handle(page, "point.2").press("Delete")
    assert expect_pythons_count(page)["f"].count(":") == drawn.count(":") - 1
    handle(page, "g.widen.0").press("ArrowLeft")
    expect_value(page, "verdict", "support_not_covered")

    page.get_by_role("button", name="Zoom in").click()
    settle(page)
    window = "document.querySelector('.rl-player').player.scene.window.join()"
    zoom = address(page)["zoom"]
    page.reload()
    settle(page)
    assert page.evaluate(window) == zoom
    page.get_by_role("button", name="Show the whole plot").click()
    expect_address(page, zoom=None)


@pytest.mark.hosts("app")
def test_a_slow_answer_builds_no_queue_and_greys_the_old_counts(visit):
    page, held = visit(GAMMA), []
    page.route("**/_lab/scene?*", lambda route: held.append(route))
    hold(page, handle(page, "g.widen.0"), 100, 0)
    expect(page.get_by_test_id("lab-verdict")).to_have_css("opacity", "0.35")
    assert len(held) == 1
    page.unroute_all(behavior="ignoreErrors")
    page.mouse.up()
    expect_pythons_count(page)
    expect(page.get_by_test_id("lab-verdict")).to_have_css("opacity", "1")


@pytest.mark.hosts("app")
def test_fingers_drag_pinch_and_still_scroll(visit):
    page = visit(GAMMA, **PHONE)
    screen = page.context.new_cdp_session(page)

    def swipe(*fingers):
        for step in range(7):
            points = [
                {"x": x + across * step / 6, "y": y + down * step / 6, "id": number}
                for number, (x, y, across, down) in enumerate(fingers)
            ]
            kind = "touchMove" if step else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe((*centre(handle(page, "M")), 0, 40))
    expect_value(page, "verdict", "M_too_small")
    swipe((*centre(handle(page, "g.widen.0")), 40, 0))
    link = expect_pythons_count(page)
    assert link["g"] != "exponential(1/3)"
    x, y = centre(page.locator(".rl-main .rl-plot"))
    swipe((x + 60, y - 50, -30, 0), (x + 100, y - 50, 30, 0))
    settle(page)
    zoomed = address(page)
    assert zoomed["zoom"] and zoomed["g"] == link["g"]
    swipe((x + 120, y - 70, 0, -120))
    settle(page)
    assert centre(page.locator(".rl-main .rl-plot"))[1] < y - 50
    assert address(page) == zoomed


def test_one_click_on_two_bumps_makes_the_rate_jump(visit):
    page = visit()
    pick(page, "Example", "Two bumps")
    page.get_by_role("button", name="Try a mixture").click()
    expect(page.get_by_test_id("lab-knob")).to_have_count(6)
    expect_pythons_count(page)
    assert count(page, "accepted") > 700
