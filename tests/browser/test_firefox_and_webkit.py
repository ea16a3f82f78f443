"""One visit to the Lab and a lesson, with a real pointer and real keys, in two more browsers."""

import re

import pytest

import sampler
from tests.browser.drivers import firefox, wait_until, webkit

FORMULA = """[...document.querySelectorAll("textarea")].find(
    (box) => (box.ariaLabel ?? box.labels[0]?.textContent) === "Formula for f")"""
SLIDER = "document.querySelector('.rl-figure input[type=range]')"
IS_ANSWERED = """(async () => {
    const link = await import(new URL("link.js", document.getElementById("rl-assets").href));
    const { scene, latest } = document.querySelector(".rl-player").player;
    return link.isCurrent() && link.address().href === location.href && scene?.data === latest;
})()"""
CAPTION = "document.querySelector('.rl-figure-caption')?.innerText"
# WebDriver's code for that key.
ENTER = "\ue007"
WATCH_FOR_FAULTS = """void (
    window.faults = [],
    addEventListener("error", (event) => faults.push(event.message)),
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)))
)"""
SOLID_PIXELS = """((canvas) => canvas.getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height).data
    .filter((value, index) => index % 4 === 3 && value > 250).length
)(document.querySelector(".rl-main canvas"))"""


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def part(name):
    return f"document.querySelector('[data-testid=lab-{name}]')"


def in_link(key):
    return f"new URLSearchParams(location.search).get('{key}')"


def until(tab, expression):
    return wait_until(lambda: tab.evaluate(expression), expression)


def press(tab, element, *places):
    """Press at the first place, pass the others, and let go. Each is a share of its width."""
    until(tab, f"{element}?.clientWidth")
    tab.evaluate(f"{element}.scrollIntoView({{block: 'nearest'}})")
    box = tab.evaluate(f"{element}.getBoundingClientRect()")
    y = round(box["y"] + box["height"] / 2)
    first, *rest = (
        {"type": "pointerMove", "x": round(box["x"] + place * box["width"]), "y": y}
        for place in places
    )
    down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    tab.perform({"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]})


def drag(tab, slider, to):
    """From where its handle is."""
    start = tab.evaluate(f"(({{value, min, max}}) => (value - min) / (max - min))({slider})")
    start = min(max(start, 0.01), 0.99)
    press(tab, slider, start, (start + to) / 2, to)


def type_keys(tab, text):
    strokes = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
    tab.perform({"type": "key", "id": "keyboard", "actions": strokes})


def expect_cpythons_count(tab, f):
    until(tab, IS_ANSWERED)
    trials, M = int(tab.evaluate(f"{part('trials')}.dataset.value")), tab.evaluate(in_link("M"))
    run = sampler.Problem(f, (0, 1), "uniform(0,1)").run(1000, 4, M)
    assert trials == 1000
    assert int(tab.evaluate(f"{part('accepted')}.dataset.value")) == run.accepted.sum()
    assert tab.evaluate(SOLID_PIXELS) > run.accepted.sum()


def test_the_lab_and_a_lesson_work(tab, server):
    tab.open(f"{server.url}?at=900&lang=en")
    tab.evaluate(WATCH_FOR_FAULTS)
    until(tab, "document.querySelector('.rl-player')?.dataset.drawn")
    assert tab.evaluate(f"{part('trials')}.dataset.value") == "900"
    press(tab, part("play"), 0.5)
    until(tab, f"{part('trials')}.dataset.value === '1000'")
    expect_cpythons_count(tab, "6x(1-x)")

    drag(tab, part("m"), 0.2)
    until(tab, f"{in_link('M')} !== 'auto'")
    assert tab.evaluate(f"{part('verdict')}.dataset.value") == "M_too_small"
    expect_cpythons_count(tab, "6x(1-x)")

    # No example has this f, so on the site only the engine in the worker can answer.
    f = "x^2(1-x)+sin(7x)^2"
    press(tab, FORMULA, 0.9)
    tab.evaluate(f"{FORMULA}.select()")
    type_keys(tab, f + ENTER)
    until(tab, f"{in_link('f')} === '{f}'")
    expect_cpythons_count(tab, f)

    press(tab, "document.querySelector('nav a[data-page=adaptive]')", 0.5)
    first = until(tab, f"{CAPTION}?.includes('Two tangents') && {CAPTION}")
    until(tab, "document.querySelector('.rl-figure-plot svg .trace') !== null")
    drag(tab, SLIDER, 0.9)
    until(tab, f"{in_link('at')} === {SLIDER}.value")
    rates = [float(re.search(r"([\d.]+)%", said)[1]) for said in (first, tab.evaluate(CAPTION))]
    assert rates[0] < 90 < rates[1]
    assert tab.evaluate("faults") == []
