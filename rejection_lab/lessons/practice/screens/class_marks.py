"""The lecturer's page: a box for a class's links, and the marks that they come to."""

from html import escape
from typing import get_args

from rejection_lab import ui
from rejection_lab.lessons.practice import wording
from rejection_lab.lessons.practice.attempts import State, score
from rejection_lab.lessons.practice.class_csv import class_csv
from rejection_lab.lessons.practice.classwork import Problem, Row, mark_class, most_missed
from rejection_lab.lessons.practice.hand_in import pack
from rejection_lab.lessons.practice.progress import LINKS
from rejection_lab.lessons.practice.screens.parts import (
    edit_button,
    show_table,
    sign,
    state_in_words,
)
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, download, field, show_message, show_text
from sampler import InputError

_MOST_MISSED, _MOST_PROBLEMS, _EXCERPT = 5, 200, 70


def show_class(visit: Visit) -> None:
    t, pasted = visit.t, visit.drafts.get(LINKS, "")
    ui.title(t("practice.mode.class"))
    ui.markdown(t("practice.prose.class"))
    show_text(t("practice.not_for_exams"))
    field(LINKS, t("practice.class.links"), pasted, kind="table")
    with (buttons := ui.row(gap="xsmall")):
        button("mark-class", t("practice.class.mark"), {}, primary=True)
        button("leave", t("practice.leave"), {"mode": None})
    if not pasted.strip():
        return
    ui.working(t("practice.class.working"))
    try:
        marked = mark_class(pasted)
    except InputError as error:
        show_message(t.error(error))
        return
    if marked.problems:
        _show_problems(marked.problems, t)
    if not marked.rows:
        show_message(t("practice.class.none"))
        return
    with buttons:
        download(t("practice.class.download"), "practice-marks.csv", class_csv(marked.rows, t))
    sets_differ = len({row.work.start for row in marked.rows}) > 1
    _show_most_missed(visit, marked.rows, sets_differ)
    _show_students(marked.rows, t, sets_differ)


def _show_problems(problems: list[Problem], t: Translator) -> None:
    def told(one: Problem) -> str:
        text = " ".join(one.text.split())
        excerpt = text[:_EXCERPT] + "…" * (len(text) > _EXCERPT)
        return t(f"practice.problem.{one.cause}", line=one.line, earlier=one.earlier, text=excerpt)

    # Among pasted mails, the lines without a link would crowd out the rest.
    ranked = sorted(problems, key=lambda one: one.cause == "no_link")
    lines = [told(one) for one in ranked[:_MOST_PROBLEMS]]
    if len(problems) > _MOST_PROBLEMS:
        lines.append(t("practice.problem.more", count=len(problems) - _MOST_PROBLEMS))
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    ui.html(f'<ul class="rl-error rl-problems" role="alert" data-testid="input-error">{items}</ul>')


def _show_most_missed(visit: Visit, rows: list[Row], sets_differ: bool) -> None:
    t = visit.t
    ui.heading(t("practice.class.missed"))
    if not (missed := most_missed(rows)[:_MOST_MISSED]):
        show_text(t("practice.class.none_missed"), "good")
        return
    cells = []
    for one in missed:
        name = wording.heading(one.place, t)
        name += f" ({wording.set_name(one.place, t)})" * sets_differ
        # A tab of its own leaves the marks where they are.
        address = escape(visit.address("practice", one.place.link_values()))
        link = f'<a href="{address}" target="_blank">{escape(name)}</a>'
        cells.append([link, f"{one.missed} / {one.asked}", f"{one.missed / one.asked:.0%}"])
    headings = [t(f"practice.column.{name}") for name in ("question", "missed", "share")]
    show_table("missed", headings, cells)


def _show_students(rows: list[Row], t: Translator, sets_differ: bool) -> None:
    ui.heading(t("practice.class.students", count=len(rows)))
    if not sets_differ:
        show_text(wording.set_name(rows[0].work.start, t))
    legend = "".join(state_in_words(state, t) for state in reversed(get_args(State)))
    ui.html(f'<p class="rl-note rl-signs">{legend}</p>')

    def cells(row: Row) -> list[str]:
        totals, work = score(row.results), row.work
        return [
            str(row.line),
            edit_button(work.name or "?", {"work": pack(work)}, "rl-plain"),
            *[escape(wording.set_name(work.start, t))] * sets_differ,
            f"{totals.at_once} / {totals.total}",
            f"{totals.in_the_end} / {totals.total}",
            str(totals.opened),
            "".join(sign(result.state, t) for result in row.results),
        ]

    names = ["line", "name", *["set"] * sets_differ, "at_once", "in_the_end", "opened", "each"]
    show_table("class", [t(f"practice.column.{name}") for name in names], map(cells, rows))
