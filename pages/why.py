"""Why rejection sampling works: the steps, the picture, the proof, the cost and an example."""

from rejection_lab import ui
from rejection_lab.lessons.why.cdf_proof import show_cdf_proof
from rejection_lab.lessons.why.examples import EXAMPLES, TRIALS, Example
from rejection_lab.lessons.why.geometry import show_geometry
from rejection_lab.lessons.why.own_pair import OWN, follow, pick_own
from rejection_lab.lessons.why.proof import show_proof
from rejection_lab.lessons.why.rate import show_rate
from rejection_lab.lessons.why.steps import show_steps
from rejection_lab.lessons.why.worked import show_worked
from rejection_lab.model.pair import PAIR_KEYS
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import choice, pick, seed_field, show_link
from rejection_lab.ui.course import COURSE_KEYS, Lesson, show_lesson
from rejection_lab.ui.slider_text import seed_row
from rejection_lab.ui.slides import is_slide, off_slide

__all__ = ["KEYS", "follow", "render"]

KEYS = {
    "scene": "all",
    "example": "beta",
    "step": "6.4",
    "drop": "2",
    "x": "0.3",
    "line": "4",
    "M": "1.5",
    "seed": "4",
    **dict.fromkeys(PAIR_KEYS, ""),
    **COURSE_KEYS,
}
_MOVING = {
    "steps": show_steps,
    "geometry": show_geometry,
    "proof": show_proof,
    "cdf": show_cdf_proof,
    "rate": show_rate,
}
# Only these can show the visitor's own pair.
_PROOFS = ("proof", "cdf")
_LESSON = Lesson(
    "scene",
    {
        "steps": {"step": "1.1"},
        "geometry": {"drop": "1"},
        "proof": {"line": "1", "x": None},
        "cdf": {"line": "1"},
        "rate": {"M": None},
        "worked": {"point": "1"},
    },
    "why.{}.title",
    answers=("c", "a"),
    topic="proof",
)


def render(visit: Visit) -> None:
    link = visit.link
    if link["f"].strip():
        # A link with a pair and no more is a link to the proof for it.
        link.update({"example": OWN, "scene": _PROOFS[0]} | link.values)
    show_lesson(visit, _LESSON, _show_scenes)


def _show_scenes(visit: Visit) -> None:
    t = visit.t
    with off_slide(visit):
        ui.markdown(t("why.prose.lead"))
        with (picker := ui.row("scene-picker", spread=True)):
            tabs = {name: t(f"why.{name}.tab") for name in ("all", *_LESSON.scenes)}
            # The strip's place on another example may lie outside the visitor's own f.
            also = dict.fromkeys(("check", "x") if visit.link["f"] else ("check",))
            scene = choice(visit, "scene", t("why.scene"), tabs, "pills", also)
    scene = "steps" if scene == "all" and is_slide(visit) else scene
    if scene != "worked":
        with picker:
            name = _pick_example(visit, scene)
        if example := pick_own(visit) if name == OWN else _state_example(visit, EXAMPLES[name]):
            _show_moving(visit, scene, example)
    if scene in ("all", "worked"):
        with off_slide(visit):
            ui.heading(t("why.worked.title"))
        show_worked(visit)


def _pick_example(visit: Visit, scene: str) -> str:
    t, usual = visit.t, KEYS["example"]
    offered = (*EXAMPLES, OWN) if scene in _PROOFS else EXAMPLES
    name = visit.option("example", (*EXAMPLES, OWN), usual)
    name = name if name in offered else usual
    titles = {one: t(f"why.examples.{one}") for one in offered}
    pick("example", t("lab.example"), titles, name, "pills", also={"x": None})
    return name


def _state_example(visit: Visit, example: Example) -> Example:
    formulas = visit.t("course.comma").join(f"${part}$" for part in example.latex)
    ui.markdown(visit.t("why.pictured", formulas=formulas))
    return example


def _show_moving(visit: Visit, scene: str, example: Example) -> None:
    scenes = ui.box()
    with off_slide(visit), seed_row():
        seed = seed_field(visit)
        run = {"n": str(TRIALS), "seed": str(seed)}
        show_link(visit, visit.t("shell.open_in_lab"), "lab", example.pair.link_values() | run)
    for name in _MOVING if scene == "all" else (scene,):
        with scenes:
            with off_slide(visit):
                ui.heading(visit.t(f"why.{name}.title"))
            _MOVING[name](visit, example, seed)
