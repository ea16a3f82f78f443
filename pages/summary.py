"""All that an exam needs, on one printed page. Each fact links to its picture."""

from html import escape

from rejection_lab import ui
from rejection_lab.lessons.summary.facts import PARTS, picture_addresses
from rejection_lab.model.visit import Visit
from rejection_lab.ui.course import course_slide, show_onward
from rejection_lab.ui.slides import POINT_KEY, is_slide, show_large_points

# The last part is a single line, which on a slide goes with the method.
_SLIDES = PARTS[:-1]
KEYS = {"first": _SLIDES[0], **POINT_KEY}


def render(visit: Visit) -> None:
    t, addresses = visit.t, picture_addresses(visit)
    parts = {part: t(f"summary.prose.{part}", **addresses) for part in PARTS}
    if is_slide(visit):
        _show_slide(visit, parts)
        return
    ui.title(t("summary.title"))
    button = f'<button class="rl-button" data-print>{escape(t("summary.print"))}</button>'
    ui.html(f'<div class="rl-printing"><span>{escape(t("summary.lead"))}</span>{button}</div>')
    with ui.box("summary"):
        for prose in parts.values():
            ui.markdown(prose)
    show_onward(visit, "all")


def _show_slide(visit: Visit, parts: dict[str, str]) -> None:
    name = visit.option("first", _SLIDES, _SLIDES[0])
    heading, _, facts = parts[name].removeprefix("## ").partition("\n\n")
    if name == "method":
        facts += "\n\n" + parts[PARTS[-1]].partition("\n\n")[2]
    openings = [{"first": one, "point": "1"} for one in _SLIDES]
    with course_slide(visit, heading, openings, _SLIDES.index(name)):
        show_large_points(visit, facts)
