"""Envelopes that tighten themselves: tangents, the squeeze, and a staircase for any f."""

from rejection_lab import ui
from rejection_lab.lessons.adaptive import scenes
from rejection_lab.model.link import Changes
from rejection_lab.model.pair import formula_of
from rejection_lab.model.visit import Visit
from rejection_lab.ui.course import CHECK_KEYS, lesson
from rejection_lab.ui.problem_picker import follow_target

_FIRST = scenes.EXAMPLES["normal"]
KEYS = {
    "f": _FIRST.f,
    "lo": _FIRST.lo,
    "hi": _FIRST.hi,
    "discrete": "",
    "seed": "5",
    "at": "0",
    "steps": "0",
    **CHECK_KEYS,
}


def follow(_: Visit, edit: Changes) -> Changes:
    return follow_target(edit, {"at": None})


def render(visit: Visit) -> None:
    with lesson(visit, answers=("b", "a"), topic="works"):
        _show_scenes(visit)


def _show_scenes(visit: Visit) -> None:
    t = visit.t
    opening = ui.box()
    scene, as_typed, dented = scenes.pick_scenes(visit)
    if scene:
        with opening:
            scenes.show_lead(visit, scene, as_typed=as_typed)
            scenes.show_tightening(visit, scene, "at")
        ui.markdown(t("adaptive.prose.tangents"))
        scenes.show_lab_link(visit, scene)

        ui.heading(t("adaptive.squeeze_heading"))
        scenes.show_savings(visit, scene)

    ui.heading(t("adaptive.failure_heading"))
    if dented != scene:
        ui.markdown(t("adaptive.counterexample", f=formula_of(dented.pair.f).latex))
    scenes.show_failure(visit, dented)

    ui.heading(t("adaptive.steps_heading"))
    ui.markdown(t("adaptive.prose.steps"))
    if dented != scene:
        scenes.show_tightening(visit, dented, "steps")
    scenes.show_result(visit, dented)
