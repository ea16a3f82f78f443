"""Envelopes that tighten themselves: tangents, the squeeze, and a staircase for any f."""

from rejection_lab import ui
from rejection_lab.lessons.adaptive import scenes
from rejection_lab.model.link import Changes
from rejection_lab.model.pair import formula_of
from rejection_lab.model.visit import Visit
from rejection_lab.ui.course import COURSE_KEYS, Lesson, show_lesson
from rejection_lab.ui.elements import add
from rejection_lab.ui.problem_picker import follow_target
from rejection_lab.ui.sections import show_sections
from rejection_lab.ui.slides import is_slide

_FIRST = scenes.EXAMPLES["normal"]
KEYS = {
    "f": _FIRST.f,
    "lo": _FIRST.lo,
    "hi": _FIRST.hi,
    "discrete": "",
    "seed": "5",
    "at": "0",
    "steps": "0",
    "first": "tangents",
    **COURSE_KEYS,
}
_LESSON = Lesson(
    "first",
    {
        "tangents": {"at": None},
        "squeeze": {"point": "1"},
        "failure": {"point": "1"},
        "steps": {"steps": None},
        "result": {"point": "1"},
    },
    "adaptive.headings.{}",
    answers=("b", "a"),
    topic="works",
)


def follow(_: Visit, edit: Changes) -> Changes:
    return follow_target(edit, {"at": None})


def render(visit: Visit) -> None:
    show_lesson(visit, _LESSON, _show_scenes)


def _show_scenes(visit: Visit) -> None:
    t = visit.t
    with ui.Box() as picker:
        scene, as_typed, dented = scenes.pick_scenes(visit)

    def show_tangents() -> None:
        if is_slide(visit):
            add(picker)
        if scene:
            scenes.show_lead(visit, scene, as_typed=as_typed)
            scenes.show_tightening(visit, scene, "at")
        if is_slide(visit):
            return
        add(picker)
        if scene:
            ui.markdown(t("adaptive.prose.tangents"))
            scenes.show_lab_link(visit, scene)

    def show_squeeze() -> None:
        if is_slide(visit):
            add(picker)
        if scene:
            scenes.show_savings(visit, scene)

    def show_failure() -> None:
        if dented != scene:
            ui.markdown(t("adaptive.counterexample", f=formula_of(dented.pair.f).latex))
        scenes.show_failure(visit, dented)

    def show_steps() -> None:
        ui.markdown(t("adaptive.prose.steps"))
        if dented != scene or is_slide(visit):
            scenes.show_tightening(visit, dented, "steps")

    sections = {
        "tangents": show_tangents,
        "squeeze": show_squeeze,
        "failure": show_failure,
        "steps": show_steps,
        "result": lambda: scenes.show_result(visit, dented),
    }
    show_sections(visit, sections)
