"""The shipped lecture as a deck: its file's size and build time, and how soon a press shows."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import duration, print_table
from tests.harness import HEADLESS_SHELL, LAPTOP, ROOT, Server, chromium

WALK = (ROOT / "tests" / "deck_walk.js").read_text(encoding="utf-8")
# Far quicker than anyone lectures.
PAUSE = "window.beforePress = () => new Promise((resolve) => setTimeout(resolve, 100)); 0"


def build(source: str, target: Path) -> list[str]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "rejection_lab", "deck", f"docs/{source}", "-o", str(target)]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return [source, f"{target.stat().st_size / 1e6:.1f} MB", duration(time.perf_counter() - start)]


def walk(browser, where: str, address: str) -> list[str]:
    page = browser.new_page(**LAPTOP)
    start = time.perf_counter()
    page.goto(address)
    page.wait_for_selector("[data-testid=deck-scene][data-value]")
    row = [where, duration(time.perf_counter() - start)]
    page.evaluate(PAUSE)
    presses = page.evaluate(WALK, "PageDown")[1:]
    page.close()
    for is_new in (True, False):
        times = [press["ms"] / 1000 for press in presses if press["isNew"] == is_new]
        row.append(f"{duration(statistics.median(times))}, {duration(max(times))} ({len(times)})")
    return row


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.html") for name in ("lecture.md", "lecture.ja.md")}
        built = [build(name, target) for name, target in files.items()]
        print_table(["Deck", "File (target 8 MB)", "Build (target 10 s)"], built)
        with Server() as app, chromium([HEADLESS_SHELL]) as browser:
            places = {
                "App": f"{app.url}present?deck=lecture-en",
                "File": files["lecture.md"].as_uri(),
            }
            rows = [walk(browser, *place) for place in places.items()]
    head = "Next scene (target 0.2 s): median, worst", "Next step: median, worst"
    print_table(["Where", "First scene", *head], rows)


if __name__ == "__main__":
    main()
