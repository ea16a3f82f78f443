"""A lesson in projector and embed view: it fits, it can be read, and a clicker is enough."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.harness import settle

HALL = {"viewport": {"width": 1024, "height": 768}}
# What is cut off, too small or under the header's buttons.
FAULTS = """() => {
    const slide = document.querySelector('.st-key-slide'), faults = [];
    const over = slide.scrollHeight - slide.clientHeight;
    if (over > 1) faults.push(`${over} px too tall`);
    const isProjected = document.documentElement.dataset.view === 'projector';
    const tools = document.querySelector('.rl-tools').getBoundingClientRect();
    const texts = document.createTreeWalker(document.getElementById('root'), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, holder = text.parentElement, range = new Range();
        range.selectNode(text);
        const box = range.getBoundingClientRect(), name = text.data.trim().slice(0, 30);
        const isSeen = box.width > 1 && holder.checkVisibility({visibilityProperty: true});
        if (!name || !isSeen || holder.closest('.katex-mathml, .rl-spoken, .rl-working')) continue;
        const size = parseFloat(getComputedStyle(holder).fontSize);
        const isRaised = holder.closest('.mtight, .vlist-s, tspan[dy]');
        if (isProjected && size < innerHeight / 40 && !isRaised) faults.push(`small: ${name}`);
        const frame = holder.closest('.rl-figure-plot, [data-testid=stColumn]') ?? slide;
        const {left, right} = frame.getBoundingClientRect();
        if (box.left < left - 2 || box.right > right + 2) faults.push(`cut off: ${name}`);
        if (slide.contains(holder) && box.right > tools.left && box.top < tools.bottom - 2)
            faults.push(`under the buttons: ${name}`);
    }
    return faults.slice(0, 5);
}"""
OPEN = """async (address) => {
    const link = await import(new URL('link.js', document.getElementById('rl-assets').href));
    link.go(new URL(address, location.href), false);
}"""
OWN_WORDS = {
    "en": "title=A title of one line&note=" + "A note that goes on for two lines. " * 6,
    "ja": "title=一行の見出し&note=" + "二行にわたる説明の文です。" * 7,
}
FULLEST = (
    "start?first=inverting",
    "why?scene=cdf",
    "why?scene=rate",
    "why?scene=worked",
    "pitfalls?mistake=small_support&run=1&value=0.98",
    "proposals?first=challenge",
    "dimensions?first=curse",
    "compare?method=metropolis",
    "practice?topic=exam&q=4&solution=1",
)


def query(page):
    return {key: texts[0] for key, texts in parse_qs(urlsplit(page.url).query).items()}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


# The tests of decks fit the same slides with the site's markup.
@pytest.mark.hosts("app")
@pytest.mark.parametrize(
    ("view", "width", "height", "lang"),
    [("projector", 1024, 768, "ja"), ("embed", 320, 620, "en")],
)
def test_the_fullest_slides_fit(visit, view, width, height, lang):
    page = visit(f"why?view={view}&lang={lang}")
    page.set_viewport_size({"width": width, "height": height})
    for address in FULLEST if view == "projector" else FULLEST[1::3]:
        page.evaluate(OPEN, f"{address}&{OWN_WORDS[lang] * (view == 'projector')}")
        settle(page)
        assert page.evaluate(FAULTS) == [], address


def test_a_clicker_goes_on_to_the_next_scene_and_back_even_in_haste(visit):
    page = visit("why?scene=cdf&view=projector&title=Mine")
    opening = query(page)
    press(page, "PageDown")
    assert query(page)["line"] == "1"
    assert page.locator("[class*=st-key-proof-line-]:visible").count() == 1
    press(page, *["PageDown"] * 5)
    assert (query(page)["scene"], query(page)["M"]) == ("rate", "2")
    assert page.get_by_role("heading").inner_text() == "How many trials does one draw take?"
    press(page, *["PageUp"] * 6)
    assert query(page) == opening
    page.keyboard.press("Escape")
    press(page)
    press(page, "PageDown")
    assert query(page)["line"] == "4"
