"""A whole class at once, on loopback, beside the usual way to write this app. Linux only."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.lab import USUAL_APP
from benchmarks.report import duration, print_table
from benchmarks.visitor import Visitor
from rejection_lab.model.link import to_query
from tests.harness import LAPTOP, Server, chromium, settle

CLASS = 100
VISITS = 2000
LINK = to_query({"f": "20x(1-x)^3", "lo": "0", "hi": "1", "g": "uniform(0,1)", "seed": "7"})

_DATA = ",".join(f"{value:.3f}" for value in np.random.default_rng(1).standard_cauchy(400))
# Each strains another part: the search for M, the integrals, the parser and the trials.
HARD = (
    {"f": "exp(-x^2/2)*(1.01+sin(900x^3)*cos(700x))", "g": "cauchy(0,1)"},
    {"f": "|sin(1/x)|*(2+tan(sin(50x)))", "lo": "0", "hi": "3"},
    {"f": "+".join(f"exp(-{k}(x-{k})^2)*(2+sin({k}x))" for k in range(1, 151)), "n": "1000000"},
    {"f": "*".join(f"(1+(x-({value}))^2)^-1" for value in _DATA.split(",")), "g": "auto"},
    {"f": "gamma(2+sin(40x))*erfc(cos(9x^2))*i0(x)*exp(-x^2)", "n": "1000000"},
)


@dataclass(frozen=True)
class App:
    """`new_seed` and `new_f` give the change made by the visitor with some number."""

    command: list[str] | None
    wait: Callable[[Page], object]
    new_seed: Callable[[int], dict[str, str | float]]
    new_f: Callable[[int], dict[str, str | float]]


def _shapes(number: int) -> tuple[float, float]:
    return (21 + number % 10) / 10, (31 + number // 10) / 10


LAB = App(
    None,
    settle,
    lambda number: {"seed": str(100 + number)},
    lambda number: {"f": "x^{}(1-x)^{}".format(*_shapes(number))},
)
USUAL = App(
    # Streamlit's default, which this project's own configuration turns off.
    [*USUAL_APP, "--runner.postScriptGC=true"],
    lambda page: page.wait_for_function("document.querySelectorAll('.js-plotly-plot').length == 3"),
    lambda number: {"Seed": 100 + number},
    lambda number: dict(zip("ab", _shapes(number), strict=True)),
)
TUNED = replace(USUAL, command=[*USUAL_APP, "--runner.postScriptGC=false"])


async def _timed(work: Awaitable[None]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def _p95(works: Iterable[Awaitable[None]]) -> float:
    return float(np.quantile(await asyncio.gather(*map(_timed, works)), 0.95))


def _downloads(browser: Browser, server: Server, app: App) -> tuple[list[float], list[str]]:
    """The megabytes of a first and a second visit, and the files that the first one fetched."""
    page = browser.new_page(**LAPTOP)
    sizes: list[float] = []
    addresses: set[str] = set()
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.on("websocket", lambda ws: ws.on("framereceived", lambda frame: sizes.append(len(frame))))
    page.on("request", lambda request: addresses.add(request.url.removeprefix(server.url)))
    totals = []
    for _ in range(2):
        page.goto(server.url)
        app.wait(page)
        page.wait_for_timeout(1000)
        totals.append(sum(sizes) / 1e6)
        sizes.clear()
    page.close()
    return totals, sorted(path for path in addresses if path.startswith(("static", "_lab/assets")))


async def lecture(url: str, app: App, files: list[str], size: int = CLASS) -> list[float]:
    """The p95 of opening a link, of two changes, and of opening it with empty browser caches."""
    room, newcomers = ([Visitor(url) for _ in range(size)] for _ in range(2))
    waits = [await _p95(visitor.open(LINK) for visitor in room)]
    for change in (app.new_seed, app.new_f):
        waits.append(await _p95(each.change(change(number)) for number, each in enumerate(room)))
    waits.append(await _p95(visitor.open(LINK, files) for visitor in newcomers))
    await asyncio.gather(*(visitor.leave() for visitor in room + newcomers))
    return waits


async def _visit(url: str, query: str) -> None:
    visitor = Visitor(url)
    await visitor.open(query)
    await visitor.leave()


async def memory(server: Server, visits: int = VISITS) -> list[float]:
    """The megabytes held after each quarter of the visits, which come four at a time."""

    def problem(number: int) -> str:
        a, b = 1 + number % 37 / 10, 1 + number / 100
        forms = (f"x^{a:g}(1-x)^{b:g}", f"exp(-{a:g}x)(2+sin({b:g}x))", f"1/({a:g}+x^{b:g})")
        trials = 1_000_000 if number % 20 == 0 else 10 ** (3 + number % 2)
        return to_query({"f": forms[number % 3], "lo": "0", "hi": "1", "n": str(trials)})

    async def come(numbers: Iterable[int]) -> None:
        for number in numbers:
            await _visit(server.url, problem(number))

    levels = []
    for start in range(0, visits, visits // 4):
        numbers = iter(range(start, start + visits // 4))
        await asyncio.gather(*(come(numbers) for _ in range(4)))
        levels.append(server.memory_mb())
    return levels


async def beside_hard(url: str, hard: dict[str, str]) -> tuple[float, float]:
    """A hard formula's wait, and the p95 of ten others who each type a new f every 2 s."""
    others = [Visitor(url) for _ in range(10)]
    for visitor in others:
        await visitor.open(LINK)
    struggle = asyncio.create_task(_timed(_visit(url, to_query(hard))))
    waits = []

    async def keep_typing(place: int, visitor: Visitor) -> None:
        await asyncio.sleep(0.2 * place)
        while not struggle.done():
            pause = asyncio.create_task(asyncio.sleep(2))
            waits.append(await _timed(visitor.change(LAB.new_f(next(_unseen)))))
            await pause

    await asyncio.gather(*(keep_typing(*pair) for pair in enumerate(others)))
    await asyncio.gather(*(visitor.leave() for visitor in others))
    return await struggle, float(np.quantile(waits, 0.95))


_unseen = count(CLASS)


def main() -> None:
    results = []
    for app in (USUAL, TUNED, LAB):
        with Server(command=app.command) as server:
            with chromium() as browser:
                megabytes, files = _downloads(browser, server, app)
            results.append([*asyncio.run(lecture(server.url, app, files)), *megabytes])
    labels = (
        f"{CLASS} visitors open one link together, p95",
        f"{CLASS} visitors each change the seed together, p95",
        f"{CLASS} visitors each choose a different f together, p95",
        f"{CLASS} visitors open one link with empty browser caches, p95",
        "Download on a first visit",
        "Download on a second visit",
    )
    spellings = [duration] * 4 + ["{:.2f} MB".format] * 2
    rows = [
        [label, spell(usual), spell(tuned), spell(lab), f"{usual / lab:.1f}x"]
        for label, spell, usual, tuned, lab in zip(labels, spellings, *results, strict=True)
    ]
    with Server() as server:
        levels = ", ".join(f"{level:.0f}" for level in asyncio.run(memory(server)))
        label = f"Memory after each quarter of {VISITS:,} different problems"
        rows.append([label, "", "", f"{levels} MB (peak {server.memory_mb('VmHWM'):.0f})", ""])
        own, others = zip(
            *(asyncio.run(beside_hard(server.url, hard)) for hard in HARD), strict=True
        )
    label = (
        f"Others' p95 beside the worst of {len(HARD)} hard formulas (up to {duration(max(own))})"
    )
    rows.append([label, "", "", duration(max(others)), ""])
    print_table(
        ["", "Usual app", "Usual app, postScriptGC off", "Rejection Lab", "Ratio to usual"], rows
    )


if __name__ == "__main__":
    main()
