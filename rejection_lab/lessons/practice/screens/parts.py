"""Small pieces of HTML that several screens use."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from rejection_lab import ui
from rejection_lab.lessons.practice.attempts import Score, State
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import VERSION, Changes, page_address
from rejection_lab.model.visit import Visit
from rejection_lab.ui.elements import View, add


def edit_button(text: str, changes: Changes, classes: str = "rl-button") -> str:
    return f'<button class="{classes}" {makes(changes)}>{escape(text)}</button>'


def makes(changes: Changes) -> str:
    """The attribute of a button that makes this edit."""
    return f'data-edit="{escape(encode(changes).decode())}"'


def sign(state: State, t: Translator) -> str:
    words, symbol = escape(t(f"practice.state.{state}")), escape(t(f"practice.sign.{state}"))
    return f'<b class="rl-sign" data-state="{state}" role="img" aria-label="{words}">{symbol}</b>'


def state_in_words(state: State, t: Translator) -> str:
    symbol = escape(t(f"practice.sign.{state}"))
    mark = f'<b class="rl-sign" data-state="{state}" aria-hidden="true">{symbol}</b>'
    return f"<span>{mark} {escape(t(f'practice.state.{state}'))}</span>"


def show_table(name: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The cells are HTML."""
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    table = f'<table class="rl-results"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    ui.html(f'<div class="rl-marks" data-testid="practice-{name}">{table}</div>')


def show_link_box(visit: Visit, name: str, values: Mapping[str, str]) -> None:
    """A link to this page for someone else, with the words under `name` in the catalogue."""
    t = visit.t
    data = {
        "name": f"practice-{name.replace('_', '-')}",
        "address": page_address("practice", {"v": VERSION, **values}),
        "lang": t.lang,
        "answer": visit.number,
        "text": t.section("practice.copying") | t.section(f"practice.{name}"),
    }
    add(View(f"link-{name}", "practice/link_box.js", [encode(data)]))


def show_score(totals: Score, t: Translator) -> None:
    figures = "".join(
        f"<p><b>{number} / {totals.total}</b>{escape(t(f'practice.column.{name}'))}</p>"
        for name, number in (("at_once", totals.at_once), ("in_the_end", totals.in_the_end))
    )
    value = f"{totals.in_the_end}/{totals.total}"
    ui.html(
        f'<div class="rl-totals" data-testid="practice-score" data-value="{value}">{figures}</div>'
    )
