"""The Lab beside the usual way to write it, in a real browser."""

import sys
from dataclasses import dataclass
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.report import duration, print_table
from benchmarks.stopwatch import changes_a_second, time_change
from tests.harness import LAPTOP, Server, chromium, settle

USUAL_APP = [sys.executable, "-m", "streamlit", "run", "benchmarks/usual_app.py"]
LAB_DRAWN = "document.querySelector('.rl-player').dataset.drawn"
_USUAL_DRAWN = """((metas) => metas.length === 3 && new Set(metas).size === 1 && metas[0])(
    [...document.querySelectorAll('.js-plotly-plot')].map((plot) => plot._fullLayout?.meta))"""
NEW_TARGETS = (
    "x^2(1-x)^5",
    "sin(pi x)^2 + x",
    "exp(-8(x-0.4)^2)",
    "1/(1+9x^2)",
    "sqrt(x) exp(-3x)",
    "1 + cos(9x)",
    "x^3 + (x<0.3)",
    "2 - |3x-1|",
    "x^1.7(1-x)^2.2",
)


@dataclass(frozen=True)
class Figures:
    frames: float
    server_share: float
    move_M: float
    new_target: float


def _counter(name: str) -> str:
    return f"document.querySelector('[data-testid=lab-{name}]').dataset.value"


def _playing(page: Page, server: Server, state: str, seconds: float) -> tuple[float, float]:
    before = server.cpu_seconds()
    frames = changes_a_second(page, state, seconds)
    return frames, (server.cpu_seconds() - before) / seconds


def _press(page: Page, state: str, key: str) -> float:
    page.wait_for_timeout(700)
    return time_change(page, state, lambda: page.keyboard.press(key))


def _lab(browser: Browser, server: Server) -> Figures:
    page = browser.new_page(**LAPTOP)
    page.goto(f"{server.url}?n=100000&at=95000&speed=1000")
    settle(page)
    page.get_by_test_id("lab-play").click()
    playing = _playing(page, server, _counter("trials"), 4)
    page.keyboard.press("End")
    page.get_by_test_id("lab-m").focus()
    moves = [_press(page, _counter("accepted"), "ArrowRight") for _ in range(7)]
    page.goto(f"{server.url}?n=10000")
    settle(page)
    repaints = []
    for formula in NEW_TARGETS:
        page.get_by_label("Formula for f").fill(formula)
        repaints.append(_press(page, LAB_DRAWN, "Enter"))
    page.close()
    return Figures(*playing, median(moves), median(repaints))


def _usual(browser: Browser, server: Server) -> Figures:
    page = browser.new_page(**LAPTOP)
    page.set_default_timeout(30_000)

    def slide(link: str, label: str, times: int) -> float:
        page.goto(server.url + link)
        page.wait_for_function(_USUAL_DRAWN)
        page.get_by_role("group", name=label, exact=True).get_by_role("slider").focus()
        return median(_press(page, _USUAL_DRAWN, "ArrowRight") for _ in range(times))

    move_M, new_target = slide("?n=100000", "M", 5), slide("?n=10000", "a", len(NEW_TARGETS))
    page.goto(f"{server.url}?n=100000&play=1")
    page.wait_for_function(_USUAL_DRAWN)
    playing = _playing(page, server, _USUAL_DRAWN, 10)
    page.close()
    return Figures(*playing, move_M, new_target)


def _peak_memory(browser: Browser) -> float:
    with Server() as server:
        page = browser.new_page(**LAPTOP)
        page.goto(f"{server.url}?n=1000000")
        settle(page)
        page.close()
        return float(server.memory_mb("VmHWM"))


def main() -> None:
    with chromium() as browser:
        with Server(command=USUAL_APP) as server:
            usual = _usual(browser, server)
        with Server() as server:
            lab = _lab(browser, server)
        memory = _peak_memory(browser)

    def times(ours: float, theirs: float) -> list[str]:
        return [duration(theirs), duration(ours), f"{theirs / ours:.1f}x"]

    frames = [f"{usual.frames:.1f}", f"{lab.frames:.0f}", f"{lab.frames / usual.frames:.0f}x"]
    shares = [f"{usual.server_share:.0%}", f"{lab.server_share:.0%}", ""]
    rows = [
        ["Playing 100,000 trials, frames a second", *frames],
        ["Server CPU while playing", *shares],
        ["Moving M at 100,000 trials", *times(lab.move_M, usual.move_M)],
        ["New f to repaint, 10,000 trials", *times(lab.new_target, usual.new_target)],
        ["Peak server memory, one visitor, 1,000,000 trials", "", f"{memory:.0f} MB", ""],
    ]
    print_table(["", "Usual app", "Rejection Lab", "Ratio"], rows)


if __name__ == "__main__":
    main()
