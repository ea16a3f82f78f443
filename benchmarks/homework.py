"""Marking a class: from the press of the button to a table of 500 links, on both hosts."""

import random
import time
from collections.abc import Iterator

from playwright.sync_api import Browser

from benchmarks.report import duration, print_table
from rejection_lab.lessons.practice.attempts import Attempt
from rejection_lab.lessons.practice.exercises import Question
from rejection_lab.lessons.practice.hand_in import Work, pack
from rejection_lab.lessons.practice.place import Place, set_around
from sampler.expr import Node, to_text
from tests.harness import LAPTOP, Server, Site, await_engine, chromium, settle

_STUDENTS = 500
# The topic, the number of questions, and whether each student has a set of their own.
_CLASSES = {
    "One set of 5": ("mixed", 5, False),
    "One set of 12, of every kind": ("all", 12, False),
    "500 different sets of 5": ("all", 5, True),
}


def _typed(question: Question, rng: random.Random) -> str:
    """Right more often than not, and seldom written just as another student wrote it."""
    right, is_right = question.answer, rng.random() < 0.6
    if isinstance(right, Node):
        return to_text(right) + ("" if is_right else f"/{rng.randint(2, 9)}")
    if isinstance(right, str):
        return right if is_right else rng.choice(question.options or [right[::-1]])
    value = right * (1 if is_right else rng.uniform(0.3, 3))
    return rng.choice((f"{value:.4g}", f"約{value:.3f}", f"{round(value * 1000)}/1000"))


def class_links(topic: str, count: int, own_sets: bool) -> str:
    rng, links = random.Random(1), []
    for student in range(_STUDENTS):
        start, attempts = Place(student if own_sets else 1, topic, 1), []
        for place in set_around(start, count):
            first, last = (
                tuple(_typed(one, rng) for one in place.exercise.questions) for _ in "12"
            )
            attempts.append(Attempt(first, last, rng.choice(("", "", "", "before", "after"))))
        work = Work(f"学生 {student + 1}", start, tuple(attempts))
        links.append(f"https://lab.example/practice?v=1&work={pack(work)}")
    return "\n".join(links)


def _times(browser: Browser, host: Server | Site) -> Iterator[str]:
    page = browser.new_page(**LAPTOP)
    page.goto(f"{host.url}practice?mode=class")
    settle(page)
    if isinstance(host, Site):
        await_engine(page)
    table, box = page.get_by_test_id("practice-class"), page.get_by_label("Hand-in links")
    for kind in _CLASSES.values():
        box.fill(class_links(*kind))
        start = time.perf_counter()
        page.locator("[class*=st-key-mark-class] button").click()
        table.wait_for()
        yield duration(time.perf_counter() - start)
        box.fill("")
        box.blur()
        table.wait_for(state="detached")
    page.close()


def main() -> None:
    with chromium() as browser, Server() as app, Site() as site:
        columns = [list(_times(browser, host)) for host in (app, site)]
    print_table(["500 links", "App", "Static site"], zip(_CLASSES, *columns, strict=True))


if __name__ == "__main__":
    main()
