"""What makes the lessons a course: each one's aims, its closing questions, and the way onward."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

from rejection_lab.model.link import LESSONS, PAGES
from rejection_lab.model.visit import Visit
from rejection_lab.ui import layout
from rejection_lab.ui.controls import pick, show_text

# Each holds the option chosen for one of the closing questions.
CHECK_KEYS = {"check1": "", "check2": ""}
OPTIONS = ("a", "b", "c")


@contextmanager
def lesson(visit: Visit, answers: tuple[str, str], topic: str) -> Iterator[None]:
    """Frames a lesson. `answers` are the right options, and `topic` is one of Practice's."""
    layout.title(visit.t(f"{visit.page}.title"))
    if visit.view == "normal":
        _show_aims(visit)
    yield
    if visit.view == "embed":
        return
    layout.heading(visit.t("course.check"))
    with layout.box("beside-checks"):
        columns = layout.columns([1] * len(CHECK_KEYS), gap="medium")
    for column, key, answer in zip(columns, CHECK_KEYS, answers, strict=True):
        with column:
            _show_question(visit, key, answer)
    show_onward(visit, topic)


def show_onward(visit: Visit, topic: str = "") -> None:
    """Links to the page before and the page after, as they were left, and to some exercises."""
    t, place = visit.t, PAGES.index(visit.page)

    def to_page(name: str, label: str, classes: str = "") -> str:
        words = escape(t(label, page=t(f"shell.pages.{name}")))
        address = escape(visit.address(name, {}))
        return (
            f'<a class="rl-button rl-go{classes}" href="{address}" data-page="{name}">{words}</a>'
        )

    links = [to_page(PAGES[place - 1], "course.back")] if visit.page != LESSONS[0] else []
    if topic:
        address = escape(visit.address("practice", {"topic": topic}))
        words = escape(t(f"{visit.page}.exercises"))
        links.append(f'<a class="rl-button rl-go" href="{address}">{words}</a>')
    links.append(to_page(PAGES[place + 1], "course.next", " rl-primary"))
    layout.html(f'<div class="rl-onward">{"".join(links)}</div>')


def _show_aims(visit: Visit) -> None:
    t = visit.t
    place = t("course.place", number=LESSONS.index(visit.page) + 1, count=len(LESSONS))
    aims = "".join(
        f"<span><b>{escape(t(f'course.{aim}'))}</b>{escape(t(f'{visit.page}.{aim}'))}</span>"
        for aim in ("needs", "gives")
    )
    layout.html(f'<div class="rl-aims"><b>{escape(place)}</b>{aims}</div>')


def _show_question(visit: Visit, key: str, answer: str) -> None:
    """Every option has its own reply, so that a wrong one teaches something too."""
    t, chosen = visit.t, visit.option(key, OPTIONS, "")
    words = t.section(f"{visit.page}.{key}")
    labels = {option: words[option] for option in OPTIONS}
    pick(key, f"**{words['question']}**", labels, chosen, "list", name=f"guess-{visit.page}-{key}")
    if chosen:
        verdict = "course.right" if chosen == answer else "course.wrong"
        reply = t(verdict, reason=words[f"{chosen}_reply"])
        show_text(reply, "good" if chosen == answer else "warning")
