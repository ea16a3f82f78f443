"""Making a deck, presenting it, and taking it away as one file."""

import json
import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rejection_lab.decks.files import read_deck
from rejection_lab.decks.shelf import lectures
from rejection_lab.hosts.site.deck.commands import write_file
from rejection_lab.model.i18n import catalogue
from tests.harness import ROOT, settle

WALK = (ROOT / "tests" / "deck_walk.js").read_text(encoding="utf-8").rstrip(";\n")
SMALL, LARGE = {"width": 1024, "height": 768}, {"width": 1920, "height": 1080}
PROOF = catalogue("en")["why.cdf.title"]
HOSTILE = '<img src=x onerror="alert(1)"></script> $x^2$'


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def expect_scene(page, number):
    expect(page.get_by_test_id("deck-scene")).to_have_attribute("data-value", str(number))


def headings(page):
    return page.locator(".rl-deck-heading").evaluate_all("all => all.map((box) => box.value)")


def downloaded(page, name, path):
    with page.expect_download() as coming:
        click(page, name)
    coming.value.save_as(path)
    return path


def test_a_deck_is_made_kept_saved_and_presented_from_a_file(visit, server, tmp_path):
    page = visit("?f=2x&lo=0&hi=1&n=50&at=0&title=Mine")
    click(page, "Add to deck")
    expect(page.locator(".rl-toast")).to_contain_text("scene 1")
    page.goto(f"{server.url}why?scene=cdf&line=1")
    settle(page)
    page.get_by_role("button", name="Add to deck").dblclick()
    page.get_by_role("link", name="Open the deck").click()
    expect(page.get_by_label("Heading of scene 2")).to_have_value(PROOF)
    page.get_by_label("Caption of scene 1").fill(HOSTILE)
    click(page, "Move scene 2 up")
    click(page, "Remove scene 2")
    assert headings(page) == [PROOF]
    page.reload()
    click(page, "Undo")
    assert headings(page) == [PROOF, "Mine"]

    saved = downloaded(page, "Save as Markdown", tmp_path / "deck.md")
    first, second = read_deck(saved.read_bytes()).scenes
    assert ("scene=cdf" in first.link, second.caption) == (True, HOSTILE)
    saved.write_bytes(saved.read_bytes().replace(b"## Mine", b"## Lost\r\n## Mine"))
    page.locator("[type=file]").set_input_files(saved)
    expect(page.get_by_test_id("input-error")).to_contain_text("Scene 2, “Lost”: There is no link")
    file = downloaded(page, "Export as one HTML file", tmp_path / "deck.html")

    click(page, "Present")
    away = visit(file.as_uri(), wait=False, offline=True)
    for shown in (page, away):
        expect_scene(shown, 1)
        shown.get_by_test_id("deck-scene").click()
        click(shown, "Lost")
        expect(shown.get_by_test_id("input-error")).to_contain_text("no link")
        # Presses that are made while a scene is on its way still count.
        for _ in range(4):
            shown.keyboard.press("PageDown")
        expect(shown.get_by_test_id("lab-trials")).to_have_attribute("data-value", "1")
        expect_scene(shown, 3)
        expect(shown.locator("#rl-body")).to_contain_text(HOSTILE.removesuffix(" $x^2$"))
    page.wait_for_url("**#3")
    page.reload()
    expect_scene(page, 3)
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("deck-row")).to_have_count(3)


@pytest.mark.hosts("app", "slow_app", "site")
def test_the_scene_is_added_however_soon_its_page_is_left(visit):
    page = visit("?f=x^3&lo=0&hi=1")
    page.locator(".rl-deck-pair").evaluate("(pair) => [...pair.children].map((one) => one.click())")
    expect(page.get_by_label("Heading of scene 1")).to_have_value("Lab: x^3")
    link = page.locator(".rl-deck-words > a")
    expect(link).to_have_attribute("href", re.compile("f=x%5E3&lo=0&hi=1"))


def test_a_stored_deck_of_format_1_has_working_controls_and_its_file_says_why_not(
    visit, server, tmp_path
):
    page = visit(server.BLANK, wait=False)
    stored = json.loads((ROOT / "tests/cases/storage-format-1.json").read_text())["localStorage"]
    entry = [f"rejection-lab {urlsplit(server.url).path} deck", stored["rejection-lab / deck"]]
    page.evaluate("([key, entry]) => localStorage.setItem(key, JSON.stringify(entry))", entry)
    page.goto(f"{server.url}deck")
    file = downloaded(page, "Export as one HTML file", tmp_path / "deck.html")
    click(page, "Present")
    away = visit(file.as_uri(), wait=False, offline=True)
    for shown in (page, away):
        expect_scene(shown, 1)
        shown.get_by_role("radio", name="They follow g.").click()
    expect(away.locator(".rl-toast")).to_contain_text("needs the app")
    expect(away.get_by_role("radio", name="They follow g.")).not_to_be_checked()
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.locator("#rl-body .rl-warning").first).to_be_visible()
    # A slider stays where it is put, unless the words beside it would then be wrong.
    for number, stays in ((2, True), (3, False)):
        away.evaluate(f"location.hash = {number}")
        expect_scene(away, number)
        slider = away.get_by_role("slider")
        start = int(slider.input_value())
        slider.press("ArrowRight")
        away.wait_for_timeout(500)
        expect(slider).to_have_value(str(start + stays))
        expect(away.locator(".rl-toast")).to_be_visible(visible=not stays)


@pytest.mark.hosts("site")
def test_a_ready_made_deck_needs_no_python(visit, server):
    page = visit(server.BLANK, wait=False, locale="ja")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}present?deck=lecture-ja#2")
    expect_scene(page, 2)
    page.keyboard.press("PageUp")
    expect_scene(page, 1)
    expect(page.locator("#rl-body")).to_contain_text(lectures()[1].deck.scenes[0].heading)
    assert not page.workers and not [url for url in asked if "packs/python" in url]


@pytest.mark.hosts("app")
@pytest.mark.parametrize(("lang", "name"), [("en", "lecture.md"), ("ja", "lecture.ja.md")])
def test_the_clicker_goes_through_the_whole_lecture(visit, tmp_path, lang, name):
    """Forward on a small screen and back on a large one, in the app and the file at once."""
    app = visit(f"deck?lang={lang}", reduced_motion="reduce")
    app.locator(".rl-deck-shelf button").last.click()
    app.locator(".rl-deck-tools button").first.click()
    expect_scene(app, 1)
    write_file(ROOT / "docs" / name, file := tmp_path / "deck.html", None, pytest.fail)
    assert file.stat().st_size < 8e6
    away = visit(file.as_uri(), wait=False, offline=True, reduced_motion="reduce")
    scenes = read_deck((ROOT / "docs" / name).read_bytes()).scenes
    count = len(scenes)
    faults, lengths = set(), set()
    for key, size in (("PageDown", SMALL), ("PageUp", LARGE)):
        for page in (app, away):
            page.set_viewport_size(size)
            page.evaluate(f"key => {{ window.walking = ({WALK})(key) }}", key)
        for page in (app, away):
            presses = page.evaluate("walking")
            assert {press["scene"] for press in presses} == set(range(1, count + 1))
            lengths.add(len(presses))
            for press in presses:
                wrong = press["cut"] + ["no change"] * (not press["changed"])
                caption = max(scenes[press["scene"] - 1].caption.split("$")[::2], key=len)
                wrong += ["no caption"] * (caption.strip() not in press["words"])
                faults |= {(press["scene"], size["width"], fault) for fault in wrong}
    assert sorted(faults) == []
    assert len(lengths) == 1 and lengths.pop() > 3 * count
