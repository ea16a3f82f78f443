import subprocess
from urllib.parse import parse_qsl, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from rejection_lab.model.link import to_query
from tests.browser.lab_page import count, expect_value
from tests.browser.share_dialog import download, open_share, pasted, shared_link
from tests.harness import PHONE, Server
from tests.tools import CLI, tool


def scan(page, folder):
    """What a QR reader sees on the screen."""
    page.locator(".rl-qr img").wait_for()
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

    course = visit(server.BLANK, wait=False)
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
    expect(page.locator(".rl-share input").first).to_have_value(link)


def first_part(page):
    return page.locator(".rl-share .rl-dialog-head + *")


@pytest.mark.hosts("app")
def test_on_localhost_the_ways_that_work_for_others_come_first(visit):
    page = visit("?at=300")
    open_share(page)
    ways = first_part(page)
    expect(ways.locator("dt")).to_have_text(
        ["Send a file", "Publish a site", "Share in the classroom"]
    )
    commands = ["rejection-lab site FOLDER", "--public-url ADDRESS", "rejection-lab --lan"]
    expect(ways.locator("code")).to_have_text([*commands, "make lan"])
    assert "<title>Rejection Lab" in download(page, "scene.html").read_text()
    expect(ways).to_contain_text("Saved rejection-scene.html")
    expect(page.get_by_role("textbox", name="for this computer only")).to_be_visible()
    assert page.locator(".rl-share").evaluate("(box) => box.scrollHeight <= box.clientHeight")


@pytest.mark.hosts("site")
def test_a_site_on_localhost_says_that_it_must_be_published(visit):
    page = visit()
    open_share(page)
    expect(first_part(page)).to_contain_text("must be published before")
    expect(first_part(page).locator("dt")).to_have_text(["Send a file", "Publish a site"])
    expect(first_part(page).locator("code")).to_have_count(0)


@pytest.mark.hosts("app")
@pytest.mark.parametrize("sees_the_room", [True, False])
def test_only_a_server_that_sees_the_room_says_that_there_is_no_network(visit, sees_the_room):
    def reply(route):
        facts = route.fetch().json() | {"servesRoom": True}
        unseen = () if sees_the_room else ("room", "servesRoom")
        route.fulfill(json={key: value for key, value in facts.items() if key not in unseen})

    page = visit("why")
    page.route("**/_lab/sharing?*", reply)
    open_share(page)
    said = first_part(page).inner_text()
    assert "--public-url" in said and "--lan" not in said
    assert ("network" in said) == sees_the_room


@pytest.mark.hosts("site")
def test_a_laptop_hands_out_links_to_the_site_that_outlast_it(visit, server, tmp_path):
    with Server(f"--public-url={server.url}", command=CLI) as laptop:
        page = visit("?f=x^2(1-x)&lo=0&hi=1&at=700", on=laptop)
        open_share(page)
        expect(page.locator("[data-share=note]")).to_contain_text(f"public address, {server.url}")
        expect(page.locator("[data-share=local]")).to_have_count(0)
        assert f'src="{server.url}?' in page.locator("[data-share=iframe]").input_value()
        link, accepted = scan(page, tmp_path), count(page, "accepted")
        assert link == shared_link(page) and link.startswith(f"{server.url}?")
        page.close()
    expect_value(visit(link), "accepted", accepted)


def test_a_slow_or_failed_qr_code_says_so_and_can_be_asked_for_again(visit):
    page = visit()
    page.evaluate("""async () => {
        const assets = document.getElementById("rl-assets").href;
        const routes = await import(new URL("routes.js", assets));
        const usual = routes.fetchRoute;
        routes.answerRoutes((address) => {
            if (!address.startsWith("_lab/qr") || window.fail) return usual(address);
            return new Promise((reply) => {
                window.fail = () => reply(new Response("", { status: 500 }));
            });
        });
    }""")
    open_share(page)
    code = page.locator(".rl-share-code")
    expect(code.get_by_role("status")).to_have_text("Making the QR code…")
    page.evaluate("fail()")
    expect(code.get_by_role("alert")).to_contain_text("could not be made")
    code.get_by_role("button", name="Try again").click()
    page.wait_for_function("document.querySelector('.rl-qr img')?.naturalWidth")
    assert code.locator("img").get_attribute("src").startswith("blob:")


@pytest.mark.hosts("app")
def test_the_link_shows_while_python_is_slow_and_the_rest_follows(visit):
    page, held = visit(), []
    page.route("**/_lab/sharing?*", lambda route: held.append(route))
    page.locator("[data-tool=share]").click()
    expect(page.locator(".rl-share progress")).to_be_visible()
    link = page.locator(".rl-share input").input_value()
    held[0].continue_()
    assert shared_link(page) == link
    expect(page.locator(".rl-share")).to_have_count(1)
