"""Projector, embed and phone views, and use without a mouse, sight or a network."""

import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageColor
from playwright.sync_api import expect

from tests.browser.lab_page import count, expect_address, expect_value
from tests.harness import PHONE, Server, settle

CLIPPED = """[...document.querySelectorAll('.rl-counters, .rl-step, .rl-row, .rl-player')]
    .filter((part) => part.scrollWidth > part.clientWidth + 1
        || part.matches('.rl-player') && part.scrollHeight > part.clientHeight + 1)
    .map((part) => part.className)"""
CANVAS_FITS = """[...document.querySelectorAll('.rl-plot')].every((plot) =>
    Math.abs(plot.querySelector('canvas').height - plot.clientHeight * devicePixelRatio) < 2
    && Math.abs(plot.querySelector('svg').getAttribute('height') - plot.clientHeight) < 2)"""


def test_the_projector_fills_each_screen_sharply_after_a_resize(visit):
    page = visit("?n=1000000&M=1.2&lang=ja", device_scale_factor=2, color_scheme="dark")
    page.keyboard.press("p")
    expect_address(page, view="projector", M="1.2")
    player = page.locator(".rl-player")
    expect(player).to_have_css("background-color", "rgb(246, 247, 249)")
    for width, height in ((1024, 768), (1920, 1080)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(CANVAS_FITS)
        assert player.bounding_box() == {"x": 0, "y": 0, "width": width, "height": height}
        assert page.evaluate(CLIPPED) == []
    page.keyboard.press("Escape")
    expect(page.get_by_label("f の式")).to_be_visible()


def test_a_clicker_steps_through_the_stages_in_words(visit):
    page = visit("?view=projector&at=0")
    spoken = page.locator(".rl-spoken")
    for words, trials in (("x = 0.9431", 0), ("u = ", 0), ("reject", 1)):
        page.keyboard.press("PageDown")
        expect(spoken).to_contain_text(words)
        assert count(page, "trials") == trials
    page.keyboard.press("PageUp")
    expect_value(page, "trials", 0)
    page.keyboard.press(" ")
    expect(page.get_by_test_id("lab-play")).to_have_attribute("aria-label", "Pause")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("PageDown")


def test_layers_come_one_by_one_and_stay_in_the_link(visit):
    page = visit("?view=projector&layers=none")
    ink = "(canvas) => canvas.getContext('2d').getImageData(0, 0, 1400, 900).data.some(Boolean)"
    assert not page.locator(".rl-main canvas").evaluate(ink)
    expect(page.locator(".rl-rate")).to_be_hidden()
    page.keyboard.press("1")
    page.keyboard.press("4")
    expect_address(page, layers="f,panels")
    assert page.locator(".rl-main canvas").evaluate(ink)
    expect(page.locator(".rl-rate")).to_be_visible()


@pytest.mark.hosts("app")
def test_the_player_goes_on_without_its_server(visit):
    with Server() as server:
        page = visit("?view=projector&at=10&speed=1000", on=server)
    expect(page.locator(".rl-offline")).to_be_visible()
    # Long enough for Streamlit to raise its own dialog.
    page.wait_for_timeout(9000)
    page.get_by_role("button", name="Step forward").click()
    expect_value(page, "trials", 11)
    page.get_by_test_id("lab-m").press("ArrowLeft")
    expect_value(page, "verdict", "M_too_small")
    page.get_by_test_id("lab-play").click()
    expect_value(page, "trials", 1000)


def test_an_embedded_lab_fits_its_frame(visit):
    page = visit("?view=embed", viewport={"width": 800, "height": 500})
    expect(page.get_by_test_id("lab-m")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("navigation")).to_be_hidden()
    assert page.evaluate(CLIPPED) == []


def test_a_phone_can_tap_a_point_and_play(visit):
    page = visit("?lang=ja&n=1000000&at=999990&speed=100", reduced_motion="reduce", **PHONE)
    assert page.evaluate(CLIPPED) == []
    for control in ("lab-play", "lab-m"):
        expect(page.get_by_test_id(control)).to_be_in_viewport(ratio=1)
    page.locator(".rl-main .rl-plot").tap()
    expect(page.locator(".rl-tip > div")).to_be_in_viewport(ratio=1)
    page.get_by_test_id("lab-play").tap()
    expect_value(page, "accepted", 666_224)


@pytest.mark.parametrize("lang", ["en", "ja"])
def test_nothing_moves_under_the_finger_when_M_becomes_too_small(visit, lang):
    page = visit(f"?lang={lang}", **PHONE)
    slider = page.get_by_test_id("lab-m")
    before = slider.bounding_box()
    slider.press("ArrowLeft")
    expect_value(page, "verdict", "M_too_small")
    assert slider.bounding_box() == before


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_and_grey_tells_the_points_apart(visit, scheme):
    page = visit("?M=1&zoom=x", color_scheme=scheme)
    ours = {"include": [".rl-player", ".rl-header", ".rl-error"]}
    found = Axe().run(page, context=ours).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] != "minor"] == []
    shown = Image.open(io.BytesIO(page.locator(".rl-main .rl-plot").screenshot())).convert("RGB")
    inked = [colour for _, colour in shown.getcolors(10**6)]
    greys = []
    for role in ("accept", "reject"):
        colour = page.evaluate(f"getComputedStyle(document.body).getPropertyValue('--rl-{role}')")
        wanted = ImageColor.getrgb(colour)
        assert any(max(abs(a - b) for a, b in zip(wanted, one, strict=True)) < 25 for one in inked)
        greys.append(ImageColor.getcolor(colour, "L"))
    assert abs(greys[0] - greys[1]) > 60


def test_the_keyboard_reaches_every_control_with_a_visible_focus(visit):
    page = visit()
    reached = {}
    for _ in range(44):
        page.keyboard.press("Tab")
        name, outline = page.evaluate(
            "(e => [e.ariaLabel ?? e.textContent, getComputedStyle(e).outlineStyle])"
            "(document.activeElement)"
        )
        reached[name] = outline
    for name in ("Practice", "Share", "Play", "Envelope constant M", "Diagnostics"):
        assert reached[name] == "solid"
    page.get_by_role("button", name="Diagnostics").press("Enter")
    settle(page)
    expect(page.get_by_role("dialog")).to_contain_text("Kolmogorov–Smirnov")
    expect(page.locator(".rl-figure-plot")).to_have_count(3)
    page.keyboard.press("Escape")
    page.wait_for_function("!location.search.includes('show')")
