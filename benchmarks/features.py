"""Every feature through each interface that users call, on a small and a large input."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

import sampler
from benchmarks.lab import LAB_DRAWN
from benchmarks.report import duration, print_table
from benchmarks.stopwatch import time_change
from rejection_lab.model.link import to_query
from tests.harness import LAPTOP, Server, chromium, fetch, settle

Row = list[str]
_REPEATS = 3
_fresh = count(1)

# For each page, the key of a control that makes Python compute, and values not seen before.
_CONTROLS = {
    "": ("seed", ("11", "12", "13")),
    "start": ("seed", ("11", "12", "13")),
    "why": ("seed", ("11", "12", "13")),
    "pitfalls": ("seed", ("11", "12", "13")),
    "proposals": ("f", ("exp(-x^2/3)", "exp(-x^4)", "exp(-x^2)/(1+x)")),
    "adaptive": ("f", ("exp(-x^2/3)", "exp(-x^4)", "exp(-cosh(x))")),
    "dimensions": ("f", ("2-x^2-y^2", "1+x*y", "exp(x-y^2)")),
    "compare": ("f", ("x^2(1-x)", "1+sin(7x)", "exp(-3x)")),
    "summary": ("lang", ("ja", "en", "ja")),
    "practice": ("q", ("2", "3", "4")),
}
_FIRST_PLOT = """() => document.querySelector(
    '.rl-figure-plot svg, .rl-main .rl-axes svg, .st-key-summary .katex')
    && performance.now() / 1000"""
_ANSWER = """async ([page, changes]) => {
    const assets = document.getElementById("rl-assets").href;
    const link = await import(new URL("link.js", assets));
    const frame = () => new Promise(requestAnimationFrame);
    const start = performance.now();
    if (page === null) link.edit(changes);
    else link.go(new URL(page, location.href), true);
    await link.answered(30000);
    const busy = () => [...document.querySelectorAll(".rl-figure")].some((one) =>
            one.view.drawing && one.getBoundingClientRect().top < innerHeight)
        || [...document.querySelectorAll(".rl-player")].some((one) =>
            one.dataset.drawn !== one.player.latest.trialsAddress.slice(0, 2000));
    do await frame(); while (busy());
    await frame();
    return (performance.now() - start) / 1000;
}"""


def _seconds(work: Callable[[], object], repeats: int = _REPEATS) -> str:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return duration(median(times))


def _small_formula() -> str:
    return f"x^{1 + next(_fresh) / 7:.3f} exp(-x^2) (2 + cos(3x))"


def _large_formula() -> str:
    data = np.random.default_rng(next(_fresh)).normal(1, 1, 1000).round(3)
    return f"prod(dnorm(c({','.join(map(str, data))}), x, 1)) * dexp(x)"


def _open(page: Page, address: str) -> float:
    page.goto(address, wait_until="commit")
    seconds = float(page.wait_for_function(_FIRST_PLOT).json_value())
    settle(page)
    return seconds


def _start_up(browser: Browser) -> Iterator[Row]:
    page, start = browser.new_page(**LAPTOP), time.perf_counter()
    with Server() as server:
        listening = time.perf_counter() - start
        yield ["Command to first plot", duration(listening + _open(page, server.url))]
        first_visit = _open(browser.new_page(**LAPTOP), server.url)
        yield ["First visit to a warm server", duration(first_visit)]
    command = [sys.executable, "-c", "import sampler"]
    yield ["`import sampler`", _seconds(lambda: subprocess.run(command, check=True))]
    for context in browser.contexts:
        context.close()


def _pages(page: Page, server: Server) -> Iterator[Row]:
    for name, (key, values) in _CONTROLS.items():
        loads = [_open(page, server.url + name) for _ in range(_REPEATS + 1)][1:]
        answers = [page.evaluate(_ANSWER, [None, {key: value}]) for value in values]
        page.evaluate(_ANSWER, ["./" if name else "./practice", {}])
        by_menu = page.evaluate(_ANSWER, [f"./{name}", {}])
        times = (median(loads), by_menu, median(answers))
        yield [f"/{name}", *map(duration, times), f"`{key}`"]


def _lab(page: Page, server: Server) -> Iterator[Row]:
    def typed(formula: str) -> float:
        page.get_by_label("Formula for f").fill(formula)
        return time_change(page, LAB_DRAWN, lambda: page.keyboard.press("Enter"))

    def picture(kind: str) -> None:
        with page.expect_download():
            page.get_by_role("dialog").get_by_role("button", name=kind).first.click()

    columns = []
    for trials, formula in ((1000, _small_formula), (1_000_000, _large_formula)):
        link = to_query({"f": formula(), "lo": "0", "n": str(trials)})
        column = {"Open a new link": duration(_open(page, f"{server.url}?{link}"))}
        column["Type a new f"] = duration(median(typed(formula()) for _ in range(_REPEATS)))
        link = page.evaluate("location.search")
        for name in ("draws.csv", "trials.csv", "script.py", "script.R", "scene.html"):
            column[name] = _seconds(lambda: fetch(f"{server.url}_lab/export/{name}{link}"), 1)  # noqa: B023
        sample = f"{server.url}_lab/export/sample.csv{link}&count={trials}"
        column["sample.csv"] = _seconds(lambda: fetch(sample), 1)  # noqa: B023
        page.get_by_role("button", name="Share").click()
        for kind in ("PNG", "SVG"):
            column[kind] = _seconds(lambda: picture(kind))  # noqa: B023
        page.keyboard.press("Escape")
        column["Diagnostics"] = duration(page.evaluate(_ANSWER, [None, {"show": "diagnostics"}]))
        columns.append(column)
    return ([name, *(column[name] for column in columns)] for name in columns[0])


def _python(formula: Callable[[], str], size: int, surface: str) -> dict[str, str]:
    def problem(g: str | None = None) -> sampler.Problem:
        return sampler.Problem(formula(), (0, "inf"), g)

    def plane() -> sampler.Problem2D:
        return sampler.Problem2D(surface, ((-1, 1), (-1, 1)), ("uniform(-1,1)", "uniform(-1,1)"))

    built, parsed, x = problem(), sampler.parse(formula()), np.linspace(0, 2, size)
    return {
        "`parse`": _seconds(lambda: sampler.parse(formula())),
        "`formula(x)`": _seconds(lambda: parsed(x)),
        "`Problem(…).bound`": _seconds(lambda: problem("exponential(1)").bound),
        "`Problem(…).mean`": _seconds(lambda: problem("exponential(1)").mean),
        "`Problem` with g suggested": _seconds(lambda: problem().bound),
        '`Problem` with `g="auto"`': _seconds(lambda: problem("auto").bound),
        "`run`": _seconds(lambda: built.run(size, seed=1)),
        "`sample`": _seconds(lambda: built.sample(size, seed=1)),
        "`Problem2D(…).bound`": _seconds(lambda: plane().bound),
        "`Problem2D(…).run`": _seconds(lambda: plane().run(size, seed=1)),
    }


def main() -> None:
    sizes = ["Small: 1,000 trials, a short f", "Large: 1,000,000 trials, 1,000 data values"]
    with chromium() as browser:
        print_table(["Start-up", "Time"], _start_up(browser))
        with Server() as server:
            page = browser.new_page(**LAPTOP)
            head = ["Page", "By link", "By the menu", "A control's answer", "Control"]
            print_table(head, _pages(page, server))
            print_table(["In the Lab", *sizes], _lab(page, server))
    small = _python(_small_formula, 1000, "2-x^2-y^2")
    large = _python(_large_formula, 1_000_000, "(2+sin(9x*y))*(x^2+y^4<=1)")
    print_table(["In Python", *sizes], ([name, small[name], large[name]] for name in small))


if __name__ == "__main__":
    main()
