"""All that an exam needs, on one printed page. Each fact links to its picture."""

from html import escape

from rejection_lab import ui
from rejection_lab.lessons.summary.facts import PARTS, picture_addresses
from rejection_lab.model.visit import Visit
from rejection_lab.ui.course import show_onward

KEYS: dict[str, str] = {}


def render(visit: Visit) -> None:
    t, addresses = visit.t, picture_addresses(visit)
    ui.title(t("summary.title"))
    if visit.view == "normal":
        button = f'<button class="rl-button" data-print>{escape(t("summary.print"))}</button>'
        ui.html(f'<div class="rl-printing"><span>{escape(t("summary.lead"))}</span>{button}</div>')
    with ui.box("summary"):
        for part in PARTS:
            ui.markdown(t(f"summary.prose.{part}", **addresses))
    if visit.view != "embed":
        show_onward(visit, "all")
