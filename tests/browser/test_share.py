import subprocess
from urllib.parse import parse_qsl, urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rejection_lab.model.link import to_query
from tests.browser.lab_page import count, expect_value
from tests.browser.share_dialog import open_share, pasted, shared_link
from tests.harness import PHONE
from tests.tools import tool


def scan(page, folder):
    """What a QR reader sees on the screen."""
    page.wait_for_function("[...document.images].every((image) => image.complete)")
    page.screenshot(path=folder / "screen.png")
    command = [tool("zbarimg", "zbar-tools"), "--quiet", "--raw", "--nodbus", folder / "screen.png"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def test_the_link_is_to_the_trial_on_show_and_not_to_the_projector(visit):
    page = visit("?f=x*(1-x)*(1%2Bx)&lo=0&hi=1&view=projector&theme=dark&at=40&speed=100&n=1e5")
    page.keyboard.press("[")
    page.get_by_test_id("lab-play").click()
    page.wait_for_function("document.querySelector('[data-testid=lab-trials]').dataset.value > 60")
    open_share(page)
    link = shared_link(page)
    values = dict(parse_qsl(urlsplit(link).query))
    assert values.keys() == {"v", "f", "lo", "hi", "g", "M", "n", "seed", "at", "speed"}
    assert int(values["at"]) == count(page, "trials")
    expect(page.locator("[data-share=local]")).to_contain_text("rejection-lab --lan")
    expect_value(visit(link, **PHONE), "accepted", count(page, "accepted"))


def test_the_dialog_is_accessible_and_its_qr_code_scans_there_and_full_screen(visit, tmp_path):
    page = visit("?lang=ja&M=1&at=9", color_scheme="dark")
    open_share(page)
    assert scan(page, tmp_path) == shared_link(page)
    assert not Axe().run(page, context=".rl-share").response["violations"]
    page.locator(".rl-qr").click()
    assert page.locator(".rl-qr-screen img").bounding_box()["height"] > 0.85 * 768
    assert scan(page, tmp_path) == shared_link(page)


def test_copying_works_without_the_clipboard_api_and_the_iframe_plays(visit, server):
    page = visit("?at=300")
    page.evaluate("delete Navigator.prototype.clipboard")
    open_share(page)
    snippet = page.locator("[data-share=iframe]").input_value()
    page.get_by_role("button", name="Copy").last.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert pasted(page) == snippet

    course = visit(f"{server.url}_stcore/health", wait=False)
    course.set_content(snippet)
    frame = course.frame_locator("iframe")
    expect(frame.get_by_test_id("lab-trials")).to_have_attribute("data-value", "300")
    expect(frame.locator(".rl-player")).to_have_attribute("data-view", "embed")


def test_a_link_too_long_for_a_qr_code_is_still_copied(visit):
    page = visit("?" + to_query({"f": f"x(1-x{' ' * 3000})", "lo": "0", "hi": "1"}), **PHONE)
    open_share(page)
    expect(page.locator(".rl-share-code")).to_contain_text("too long for a QR code")
    assert page.locator(".rl-share").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    link = shared_link(page)
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert pasted(page) == link


def test_a_lesson_is_shared_without_downloads_and_even_offline(visit, server):
    page = visit("why?lang=ja")
    open_share(page)
    link = shared_link(page)
    assert link.startswith(f"{server.url}why?")
    assert page.locator("[data-file]").count() == 0
    page.keyboard.press("Escape")
    page.context.set_offline(True)
    open_share(page)
    expect(page.locator(".rl-share input")).to_have_value(link)
