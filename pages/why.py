"""Why rejection sampling works: the steps, the picture, the proof, the cost and an example."""

from rejection_lab import ui
from rejection_lab.lessons.why.cdf_proof import show_cdf_proof
from rejection_lab.lessons.why.examples import EXAMPLES, TRIALS, Example
from rejection_lab.lessons.why.geometry import show_geometry
from rejection_lab.lessons.why.proof import show_proof
from rejection_lab.lessons.why.rate import show_rate
from rejection_lab.lessons.why.steps import show_steps
from rejection_lab.lessons.why.worked import show_worked
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import choice, seed_field, show_link
from rejection_lab.ui.course import CHECK_KEYS, lesson
from rejection_lab.ui.slider_text import seed_row

KEYS = {
    "scene": "all",
    "example": "beta",
    "step": "6.4",
    "drop": "2",
    "x": "0.3",
    "line": "4",
    "M": "1.5",
    "seed": "4",
    **CHECK_KEYS,
}
_MOVING = {
    "steps": show_steps,
    "geometry": show_geometry,
    "proof": show_proof,
    "cdf": show_cdf_proof,
    "rate": show_rate,
}


def render(visit: Visit) -> None:
    with lesson(visit, answers=("c", "a"), topic="proof"):
        _show_scenes(visit)


def _show_scenes(visit: Visit) -> None:
    t = visit.t
    if visit.view == "normal":
        ui.markdown(t("why.prose.lead"))
    picker = ui.row("scene-picker", spread=True)
    with picker:
        tabs = {name: t(f"why.{name}.tab") for name in ("all", *_MOVING, "worked")}
        scene = choice(visit, "scene", t("why.scene"), tabs, "pills")
    if scene != "worked":
        with picker:
            titles = {name: t(f"why.examples.{name}") for name in EXAMPLES}
            name = choice(visit, "example", t("lab.example"), titles, "pills", also={"x": None})
        formulas = t("course.comma").join(f"${part}$" for part in EXAMPLES[name].latex)
        ui.markdown(t("why.pictured", formulas=formulas))
        _show_moving(visit, scene, EXAMPLES[name])
    if scene in ("all", "worked"):
        ui.heading(t("why.worked.title"))
        show_worked(visit)


def _show_moving(visit: Visit, scene: str, example: Example) -> None:
    scenes = ui.box()
    with seed_row():
        seed = seed_field(visit)
        run = {"n": str(TRIALS), "seed": str(seed)}
        show_link(visit, visit.t("shell.open_in_lab"), "lab", example.pair.link_values() | run)
    for name in _MOVING if scene == "all" else (scene,):
        with scenes:
            ui.heading(visit.t(f"why.{name}.title"))
            _MOVING[name](visit, example, seed)
