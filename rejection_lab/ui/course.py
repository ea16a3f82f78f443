"""What makes the lessons a course: each one's aims, its closing questions, and the way onward."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from html import escape

from rejection_lab.model.link import LESSONS, PAGES, Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui import layout
from rejection_lab.ui.controls import pick, show_text
from rejection_lab.ui.slides import POINT_KEY, address_of, is_slide, slide
from rejection_lab.ui.story import tell

# Each holds the option chosen for one of the closing questions.
_CHECKS = ("check1", "check2")
# The keys of every lesson. `check` is the number of the question that a slide shows.
COURSE_KEYS = {**dict.fromkeys((*_CHECKS, "check"), ""), **POINT_KEY}
OPTIONS = ("a", "b", "c")


@dataclass(frozen=True)
class Lesson:
    """The link's `key` names one of the `scenes`, each of which has the edit that winds it back.

    `heading` is the catalogue's key for a scene's title, with a place for the scene's name.
    `answers` are the right options of the closing questions, and `topic` is one of Practice's.
    """

    key: str
    scenes: Mapping[str, Changes]
    heading: str
    answers: tuple[str, str]
    topic: str


def show_lesson(visit: Visit, lesson: Lesson, show_scenes: Callable[[Visit], None]) -> None:
    """The whole lesson, or else the one slide that the link names."""
    answers = dict(zip(_CHECKS, lesson.answers, strict=True))
    if is_slide(visit):
        _show_slide(visit, lesson, answers, show_scenes)
        return
    layout.title(visit.t(f"{visit.page}.title"))
    _show_aims(visit)
    show_scenes(visit)
    layout.heading(visit.t("course.check"))
    with layout.box("beside-checks"):
        columns = layout.columns([1] * len(answers), gap="medium")
    for column, (key, answer) in zip(columns, answers.items(), strict=True):
        with column:
            _show_question(visit, key, answer)
    show_onward(visit, lesson.topic)


def course_slide(
    visit: Visit, title: str, openings: Sequence[Changes], place: int
) -> AbstractContextManager[None]:
    """One of a page's slides, which these edits open. After the last comes the next page."""
    next_page = visit.address(PAGES[PAGES.index(visit.page) + 1], {})
    last = next_page if visit.view == "projector" else ""
    addresses = ["", *(address_of(visit, opening) for opening in openings), last]
    counted = f"{place + 1} / {len(openings)}"
    return slide(visit, title, counted, addresses[place], addresses[place + 2])


def _show_slide(
    visit: Visit, lesson: Lesson, answers: Mapping[str, str], show_scenes: Callable[[Visit], None]
) -> None:
    t, names = visit.t, list(lesson.scenes)
    openings: list[Changes] = [{lesson.key: name, **lesson.scenes[name]} for name in names]
    openings += [{"check": key[-1], key: None} for key in answers]
    if number := visit.option("check", ("1", "2"), ""):
        key = f"check{number}"
        with course_slide(visit, t("course.check"), openings, len(names) + int(number) - 1):
            with layout.box("large"):
                _show_question(visit, key, answers[key])
            is_answered = visit.option(key, OPTIONS, "") == answers[key]
            tell(visit, [{key: None}, {key: answers[key]}], int(is_answered))
        return
    # The scenes themselves report a bad name.
    name = visit.link[lesson.key].strip().lower()
    place = names.index(name) if name in names else 0
    with course_slide(visit, t(lesson.heading.format(names[place])), openings, place):
        show_scenes(visit)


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
