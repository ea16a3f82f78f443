"""The Lab from the back of a room: the clicker, the lecturer's own words, and a clip for slides."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.lab_page import address, count, enter, expect_address, expect_value
from tests.browser.share_dialog import download, open_share, shared_link
from tests.harness import settle

STATE = """(({ scene, playing }) => [scene.layers.size, playing || [scene.at, scene.stage]])(
    document.querySelector('.rl-player').player)"""
# Raised and lowered figures are smaller by design.
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll('.rl-player *')]
    .filter((part) => part.checkVisibility() && !part.closest('.katex *, tspan')
        && [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((part) => parseFloat(getComputedStyle(part).fontSize))) / innerHeight"""
OUTSIDE = """[...document.querySelectorAll('.rl-player :is(button, select, input, .rl-card)')]
    .filter((part) => part.getBoundingClientRect().right > innerWidth).length"""
LAST_FRAME = """async (source) => {
    const video = document.createElement("video");
    // "seeked" can come before the frame is there, and drawImage then draws nothing.
    const shown = () => new Promise((done) => video.requestVideoFrameCallback(done));
    video.src = URL.createObjectURL(await (await fetch(source)).blob());
    await shown();
    video.currentTime = 1e3;
    await Promise.all([shown(), new Promise((done) => video.addEventListener("seeked", done))]);
    const size = { width: video.videoWidth, height: video.videoHeight };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(video, 0, 0);
    return [video.currentTime, canvas.toDataURL().split(",")[1]];
}"""


def test_the_clicker_tells_the_story_whatever_has_the_focus_and_pageup_undoes_it(visit):
    page = visit("?layers=f,envelope&speed=2")
    page.get_by_role("button", name="Projector").click()
    expect_address(page, view="projector")
    for playing in ("Pause", "Play"):
        page.keyboard.press(" ")
        expect(page.get_by_test_id("lab-play")).to_have_attribute("aria-label", playing)
    page.keyboard.press("End")
    states = [page.evaluate(STATE)]
    for press in range(13):
        page.get_by_label(["Speed", "M as a number", "Envelope constant M"][press % 3]).focus()
        page.keyboard.press("PageDown")
        states.append(page.evaluate(STATE))
    stages = [[4, [stage // 3, stage % 3]] for stage in range(1, 10)]
    assert states[1:] == [[3, [1000, 0]], [4, [1000, 0]], *stages, [4, True], [4, [1000, 0]]]
    expect_address(page, view="projector", speed="2", M="auto")
    page.keyboard.press("PageUp")
    assert count(page, "trials") < 1000
    for wanted in states[-3::-1]:
        page.keyboard.press("PageUp")
        assert page.evaluate(STATE) == wanted


def test_a_link_from_inside_a_trial_opens_at_its_stage_and_share_warns_of_a_mistake(visit):
    page = visit("?at=5")
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    expect_address(page, at="5", stage="2")
    steps = page.locator(".rl-steps").inner_text()
    page.reload()
    settle(page)
    assert page.locator(".rl-steps").inner_text() == steps and "Trial 6" in steps
    enter(page, "Highest x", "one")
    open_share(page)
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("alert")).to_contain_text("has a mistake")
    dialog.get_by_label("Your heading").fill("Ours")
    assert "title=Ours" in shared_link(page)
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ours")
    assert address(page)["hi"] == "one"


@pytest.mark.hosts("app")
def test_own_words_hide_no_warning_and_every_screen_is_filled_legibly(visit):
    words = "title=<i>Bishop</i> $\\tilde p$&note=From $5 to $6&names=p~,q,k,z"
    page = visit(f"?{words}&M=1&view=projector&lang=ja")
    expect(page.locator(".rl-welcome")).to_contain_text("<i>Bishop</i>")
    expect(page.locator(".rl-welcome .katex")).to_have_count(1)
    expect_value(page, "verdict", "M_too_small")
    expect(page.get_by_test_id("lab-verdict")).to_contain_text("k = 1 は小さすぎる")
    expect(page.locator(".rl-steps")).to_contain_text("z = ")
    for width, height in ((1024, 768), (3840, 2160)):
        page.set_viewport_size({"width": width, "height": height})
        settle(page)
        assert page.evaluate(SMALLEST_TEXT) >= 1 / 40
        assert page.locator(".rl-player").evaluate("(all) => all.scrollHeight") == height
    page = visit("?view=embed")
    for width in (320, 500, 641, 660, 720, 800, 1000):
        page.set_viewport_size({"width": width, "height": 620})
        page.wait_for_function(f"{OUTSIDE} === 0")


@pytest.mark.hosts("app")
def test_the_clips_last_frame_has_the_runs_count(visit):
    page = visit("?at=990")

    def counts(png):
        """The line that says how many were accepted."""
        picture = Image.open(io.BytesIO(png)).convert("L").resize((1280, 720))
        return np.asarray(picture.crop((0, 50, 400, 90)), dtype=float)

    open_share(page)
    nearly = counts(download(page, "plots.png").read_bytes())
    clip = download(page, page.locator("[data-file^=clip]").get_attribute("data-file")).read_bytes()
    page.keyboard.press("Escape")
    page.keyboard.press("End")
    open_share(page)
    whole = counts(download(page, "plots.png").read_bytes())
    seconds, frame = page.evaluate(LAST_FRAME, f"data:;base64,{base64.b64encode(clip).decode()}")
    assert 9 < seconds < 15
    assert Image.open(io.BytesIO(frame := base64.b64decode(frame))).size == (1280, 720)
    assert 3 * ((counts(frame) - whole) ** 2).mean() < ((counts(frame) - nearly) ** 2).mean()
