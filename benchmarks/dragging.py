"""Dragging g, letters and points, on both hosts, alone and in a class. Linux only."""

import asyncio
import sys
import time
from itertools import count
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.lab import LAB_DRAWN
from benchmarks.report import duration, print_table
from benchmarks.stopwatch import changes_a_second
from benchmarks.visitor import Visitor
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.link import to_query
from tests.harness import LAPTOP, Server, Site, await_engine, chromium, settle

SECONDS = 2
DRAGGERS = 30
ON_G = {
    name: GALLERY[name].link_values()
    for name in ("normal_laplace", "gamma", "bumps", "mixture", "oscillating", "posterior")
}
# These were written after the tuning.
FRESH_G = [
    {"f": "exp(-x^4+3x^2)", "g": "student_t(5,0,1.5)"},
    {"f": "x^1.5/(exp(x)-1)", "lo": "0", "g": "gamma(1.2,0.5)"},
    {"f": "prod(dcauchy(c(-1.2,0.4,0.9,3.1), x))", "g": "cauchy(0.5,1.5)"},
]
LETTERS = [
    GALLERY["letter"].link_values(),
    {"f": "exp(-x^2/2)(1.2+sin(k x)), k=4", "g": "laplace(0,1.5)"},
    {"f": "exp(c cos(x)), -pi<x<pi, c=2", "g": "uniform(-pi,pi)"},
    {"f": "(1+x^2/n)^(-(n+1)/2), n=5", "g": "cauchy(0,1)"},
]
CURVE = {"f": "curve(0:0, 1:3, 2:5, 3:4, 4:1, 5:2, 6:4.5, 7:3, 8:2.5, 9:1, 10:0)", "g": "U(0,10)"}

# The mouse is held down for real, and then moved a little in each frame, to and fro.
_SWAY = """(part) => {
    const { x, y, width, height } = part.getBoundingClientRect();
    const value = Number(part.value), start = performance.now();
    window.swaying = true;
    const move = () => {
        const sway = Math.abs(((performance.now() - start) / 250 + 3) % 4 - 2) - 1;
        if (part.matches("input")) {
            part.value = value + 0.2 * sway * (part.max - part.min);
            part.dispatchEvent(new Event("input", { bubbles: true }));
        } else {
            const at = { clientX: x + width / 2 + 40 * sway, clientY: y + height / 2 + 40 * sway };
            const mouse = { pointerId: 1, pointerType: "mouse", bubbles: true };
            part.dispatchEvent(new PointerEvent("pointermove", { ...at, ...mouse }));
        }
        window.frames_ = (window.frames_ ?? 0) + 1;
        if (window.swaying) requestAnimationFrame(move);
    };
    move();
}"""
_COUNTER = "document.querySelector('[data-testid=lab-{}]').dataset.value"


def _open(page: Page, host: Server | Site, values: dict[str, str]) -> None:
    page.goto(f"{host.url}?{to_query({'n': '10000', **values})}")
    settle(page)
    if isinstance(host, Site):
        await_engine(page)


def _drag(page: Page, selector: str, state: str = LAB_DRAWN) -> tuple[float, float]:
    """How often a second `state` changes while this is dragged, and the frames a second."""
    part = page.locator(selector).first
    if "handle" in selector:
        part.hover()
        page.mouse.down()
    part.evaluate(_SWAY)
    page.wait_for_timeout(300)
    first, start = page.evaluate("frames_"), time.perf_counter()
    scenes = changes_a_second(page, state, SECONDS)
    frames = (page.evaluate("swaying = false, frames_") - first) / (time.perf_counter() - start)
    page.mouse.up()
    part.dispatch_event("change")
    return scenes, frames


def _alone(browser: Browser, host: Server | Site) -> list[str]:
    page, cells = browser.new_page(**LAPTOP), []
    for links, selector in (
        (ON_G.values(), "[data-handle='g.widen.0']"),
        (FRESH_G, "[data-handle='g.widen.0']"),
        (LETTERS, "[data-testid=lab-knob]"),
        ([CURVE], "[data-handle='point.4']"),
    ):
        rates = []
        for values in links:
            _open(page, host, values)
            rates.append(_drag(page, selector))
        scenes, frames = zip(*rates, strict=True)
        cells.append(f"{median(scenes):.0f} ({min(scenes):.0f}), at {median(frames):.0f} frames/s")
    _open(page, host, {"n": "1000000", "at": "950000", "speed": "10000"})
    page.get_by_test_id("lab-play").click()
    cells.append(f"{changes_a_second(page, _COUNTER.format('trials'), SECONDS):.0f} frames/s")
    page.keyboard.press("End")
    cells.append(f"{_drag(page, '[data-testid=lab-m]')[1]:.0f} frames/s")
    page.close()
    return cells


async def _in_class(server: Server) -> list[str]:
    """The p95 of opening a link and of a new f beside the draggers, and the server's memory."""
    links, scenes = [*ON_G.values(), *FRESH_G], count()

    def positions(values: dict[str, str]):
        for _ in count():
            edit = to_query({"g.widen.0": f"{4 + next(scenes) % 3000 / 1000:g}"})
            yield f"_lab/scene?{to_query({**values, 'n': '10000', 'edit': edit})}"

    drags = [
        asyncio.create_task(Visitor(server.url).fetch(positions(links[number % len(links)])))
        for number in range(DRAGGERS)
    ]
    waits, memory, start = [], [], time.perf_counter()
    for number in range(40):
        visitor = Visitor(server.url)
        for work in (visitor.open(f"seed={number}"), visitor.change({"f": f"x^{number}.5(1-x)"})):
            before = time.perf_counter()
            await work
            waits.append(time.perf_counter() - before)
        await visitor.leave()
        memory.append(server.memory_mb("VmRSS"))
    rate = next(scenes) / (time.perf_counter() - start) / DRAGGERS
    for drag in drags:
        assert drag.cancel(), drag.exception()
    held = ", ".join(f"{level:.0f}" for level in memory[9::10])
    return [duration(float(np.quantile(waits, 0.95))), f"{rate:.1f}", f"{held} MB"]


def main() -> None:
    hosts = {"Streamlit": Server, "Static site": Site}
    chosen = {name: host for name, host in hosts.items() if name in (sys.argv[1:] or hosts)}
    columns = []
    with chromium() as browser:
        for start in chosen.values():
            with start() as host:
                columns.append(_alone(browser, host))
    names = [f"g, in {len(ON_G)} examples", f"g, in {len(FRESH_G)} other problems"]
    names += [f"A letter, in {len(LETTERS)} formulas", "A point of a curve"]
    names += ["Playing 1,000,000 trials", "Moving M at 1,000,000 trials"]
    print_table(["", *chosen], zip(names, *columns, strict=True))
    with Server() as server:
        figures = asyncio.run(_in_class(server))
    print_table(["Others wait, p95", "Scenes a second for each", "Memory"], [figures])


if __name__ == "__main__":
    main()
