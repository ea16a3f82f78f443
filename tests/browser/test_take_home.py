import runpy
import shutil
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import sampler
from rejection_lab.model.link import to_query
from tests.browser.lab_page import count, enter, expect_value
from tests.browser.share_dialog import download, open_share
from tests.harness import PHONE, Site

SVG = "{http://www.w3.org/2000/svg}"
FIRST = sampler.Problem("6x(1-x)", (0, 1), "uniform(0,1)")


def open_saved(visit, page, folder, **options):
    saved = shutil.copy(download(page, "scene.html"), folder / "scene.html")
    offline = visit(saved.as_uri(), wait=False, offline=True, **options)
    expect(offline.locator(".rl-player[data-drawn]")).to_be_visible()
    return offline


def test_files_hold_the_scene_on_show_and_are_built_only_on_click(visit):
    page = visit("?at=400")
    asked = []
    page.on("request", lambda request: "/export/" in request.url and asked.append(request))
    enter(page, "Formula for f", "6x(1-")
    expect(page.get_by_test_id("input-error")).to_be_visible()
    page.get_by_test_id("lab-m").press("ArrowLeft")
    open_share(page)
    expect(page.locator(".rl-share-home")).to_contain_text("draws are wrong")
    assert not asked

    run, shown = FIRST.run(1000, 4, "1.48"), count(page, "trials")
    draws = np.loadtxt(download(page, "draws.csv"), skiprows=1)
    assert (len(draws), shown) == (count(page, "accepted"), 400)
    assert runpy.run_path(download(page, "script.py"))["draws"].tolist() == draws.tolist()
    assert "M <- 1.48" in download(page, "script.R").read_text()
    page.locator(".rl-share-prefix input").uncheck()
    trials = np.loadtxt(download(page, "trials.csv"), skiprows=1, delimiter=",")
    assert trials[:, 4].tolist() == run.accepted.tolist()


def test_a_chosen_number_of_draws_or_a_refusal(visit, server):
    page = visit("?lang=ja&M=1")
    open_share(page)
    field = page.get_by_label("乱数の個数")
    field.fill("2e7")
    field.press("Enter")
    most = "1,000,000" if isinstance(server, Site) else "10,000,000"
    expect(page.locator(".rl-share [data-testid=input-error]")).to_contain_text(most)
    expect(field).to_have_value("2e7")
    field.fill("５０００")
    draws = np.loadtxt(download(page, "sample.csv"), skiprows=1)
    assert draws.tolist() == FIRST.sample(5000, seed=4).tolist()
    expect(page.locator(".rl-share [data-testid=input-error]")).to_have_count(0)


def test_pictures_hold_every_point_in_light_colours(visit):
    page = visit("?at=700", color_scheme="dark")
    open_share(page)
    picture = ElementTree.parse(download(page, "plots.svg"))
    marks = [dot.get("{http://www.w3.org/1999/xlink}href") for dot in picture.iter(f"{SVG}use")]
    assert (len(marks), marks.count("#main-1")) == (700, count(page, "accepted"))
    words = {"".join(text.itertext()) for text in picture.iter(f"{SVG}text")}
    assert {"Target f", "Envelope Mg", "Accepted", "Rejected", "Accepted draws", "0.4"} <= words
    assert "f(x)=6x(1−x)" in "".join(text.text or "" for text in picture.iter(f"{SVG}text"))

    page.get_by_label("Plots in the picture").select_option("main")
    pixels = np.asarray(Image.open(download(page, "plots.png")).convert("RGB")).astype(int)
    assert pixels.shape == (1440, 2560, 3)
    assert pixels[0, 0].tolist() == [255, 255, 255]
    red, green, _ = np.moveaxis(pixels, 2, 0)
    assert min((green > red + 60).sum(), (red > green + 60).sum()) > 20_000


def test_the_saved_page_plays_steps_and_drags_M_with_no_network(visit, tmp_path):
    page = visit("?n=50000&at=250&M=1.6&lang=ja&speed=100000")
    open_share(page)
    offline = open_saved(visit, page, tmp_path, **PHONE)
    expect_value(offline, "accepted", count(page, "accepted"))
    expect(offline.locator(".rl-main .rl-axes svg").first).to_be_visible()
    assert offline.evaluate("document.documentElement.scrollWidth") == 390
    offline.locator("[data-testid=lab-play] + button").click()
    expect_value(offline, "trials", 251)
    offline.get_by_test_id("lab-play").click()
    expect_value(offline, "trials", 50000)
    offline.get_by_test_id("lab-m").press("Home")
    expect_value(offline, "verdict", "M_too_small")
    M = offline.get_by_test_id("lab-m").get_attribute("aria-valuetext")
    expect_value(offline, "accepted", FIRST.run(50000, 4, M).accepted.sum())


def test_a_strangers_text_stays_text(visit, tmp_path):
    text = "</script><img src=x onerror=alert(1)><!--<script>"
    link = {"f": f"x # {text}", "lo": "0", "hi": "1", "M": f"2 # {text}", "title": text}
    page = visit("?" + to_query(link))
    open_share(page)
    offline = open_saved(visit, page, tmp_path)
    expect_value(offline, "accepted", count(page, "accepted"))
    assert offline.locator("img").count() == 0
    assert text not in (tmp_path / "scene.html").read_text(encoding="utf-8")

    expect(offline.get_by_role("heading")).to_have_text(text)
    heading = ElementTree.parse(download(page, "plots.svg")).find(f".//{SVG}text")
    assert heading.text.split() == text.split()
