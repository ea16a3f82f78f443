"""The static site beside the Streamlit app, with and without a slow line and processor."""

from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, Playwright, sync_playwright

from benchmarks.lab import LAB_DRAWN, NEW_TARGETS
from benchmarks.report import duration, print_table
from benchmarks.stopwatch import changes_a_second, time_change
from benchmarks.throttles import Line, slowed, tabs
from rejection_lab.model.link import to_query
from tests.harness import LAPTOP, Server, Site, await_engine, find_browser, settle

# Megabits a second, and how many times slower the browser runs.
CONDITIONS = {"": (None, 1), ", slow": (10, 4)}
_PICTURE = "document.querySelector('.rl-player[data-drawn]') && performance.now() / 1000"
_TRIALS = "document.querySelector('[data-testid=lab-trials]').dataset.value"
# Only a link that needs the engine has this many trials, so a second engine is loaded from nothing.
_LOAD_AGAIN = """async () => {
    for (const name of await caches.keys()) await caches.delete(name);
    const assets = document.getElementById("rl-assets").href;
    const { Engine } = await import(new URL("../site/engine.js", assets));
    new Engine(JSON.parse(document.getElementById("rl-plan").textContent), () => {}).start();
}"""


@contextmanager
def _newcomer(playwright: Playwright, line: Line, blank: str, slower: int) -> Iterator[Page]:
    """A tab with an empty cache on disk. It starts on the host's origin, to keep its process."""
    with TemporaryDirectory() as profile:
        context = playwright.chromium.launch_persistent_context(
            profile, executable_path=find_browser(playwright), args=["--disable-quic"], **LAPTOP
        )
        context.set_default_timeout(180_000)
        page = context.pages[0]
        page.goto(line.url + blank)
        page.wait_for_timeout(1000)
        with slowed(slower):
            yield page
        context.close()


def _open(page: Page, line: Line, query: str) -> tuple[float, float]:
    """The seconds and the megabytes until the first picture."""
    before = line.bytes
    page.goto(line.url + query, wait_until="commit")
    seconds = page.wait_for_function(_PICTURE).json_value()
    return seconds, (line.bytes - before) / 1e6


def _link(f: str) -> str:
    return "?" + to_query({"f": f, "lo": "0", "hi": "1", "n": "10000"})


def _typed(page: Page, f: str) -> float:
    page.get_by_label("Formula for f").fill(f)
    page.wait_for_timeout(300)
    return time_change(page, LAB_DRAWN, lambda: page.keyboard.press("Enter"))


def _memory(page: Page, line: Line) -> str:
    """A new tab's own memory, and that with the browser's shared code."""
    fresh = page.context.new_page()
    page.close()
    _open(fresh, line, "?n=1000000")
    fresh.wait_for_timeout(2000)
    used = max((tab.memory_full_info() for tab in tabs()), key=lambda memory: memory.rss)
    return f"{used.uss / 1e6:.0f} MB ({used.rss / 1e6:.0f})"


def _column(
    playwright: Playwright, host: Server | Site, megabits: float | None, slower: int
) -> list[str]:
    line, is_site = Line(host.url, megabits), isinstance(host, Site)
    firsts = []
    for _ in range(1 if megabits else 3):
        with _newcomer(playwright, line, host.BLANK, slower) as page:
            firsts.append(_open(page, line, ""))
    with _newcomer(playwright, line, host.BLANK, slower) as page:
        cold = _open(page, line, _link("x^2 exp(-3x) (2 + sin(7x))"))
        await_engine(page) if is_site else settle(page)
        page.goto(line.url + host.BLANK)
        again = _open(page, line, _link("sqrt(x) (1.2 + cos(5x))"))
        await_engine(page) if is_site else settle(page)
        typed = median(_typed(page, f) for f in NEW_TARGETS)
        _open(page, line, "?n=100000&at=90000&speed=1000")
        if is_site:
            await_engine(page)
            page.evaluate(_LOAD_AGAIN)
        page.get_by_test_id("lab-play").click()
        frames = changes_a_second(page, _TRIALS, 4)
        memory = _memory(page, line)
    line.shutdown()
    visits = (sorted(firsts)[len(firsts) // 2], cold, again)
    return [
        *(f"{duration(seconds)}, {megabytes:.2f} MB" for seconds, megabytes in visits),
        *(duration(typed), f"{frames:.0f}", memory),
    ]


def main() -> None:
    columns = {}
    with sync_playwright() as playwright, Server() as app, Site() as site:
        for name, condition in CONDITIONS.items():
            for title, host in (("Streamlit", app), ("Static site", site)):
                columns[title + name] = _column(playwright, host, *condition)
    labels = (
        "First picture, empty cache",
        "A link to a new f, empty cache",
        "The same, second visit",
        "A new f once loaded, 10,000 trials",
        "Playing 100,000 trials, frames a second",
        "The tab's memory at 1,000,000 trials",
    )
    print_table(["", *columns], map(list, zip(labels, *columns.values(), strict=True)))


if __name__ == "__main__":
    main()
