"""The usual mistakes, each as an experiment: predict, run, compare."""

from rejection_lab import ui
from rejection_lab.lessons.pitfalls.catalogue import EXPERIMENTS
from rejection_lab.lessons.pitfalls.stages import AFRESH, show_experiment
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import choice
from rejection_lab.ui.course import COURSE_KEYS, Lesson, show_lesson
from rejection_lab.ui.slides import off_slide

KEYS = {"mistake": "small_m", "value": "", "guess": "", "run": "", "seed": "4", **COURSE_KEYS}
_LESSON = Lesson(
    "mistake",
    dict.fromkeys(EXPERIMENTS, AFRESH),
    "pitfalls.{}.title",
    answers=("b", "c"),
    topic="fault",
)


def render(visit: Visit) -> None:
    show_lesson(visit, _LESSON, _show_scenes)


def _show_scenes(visit: Visit) -> None:
    t = visit.t
    with off_slide(visit):
        ui.markdown(t("pitfalls.prose.lead"))
        with ui.box("scene-picker"):
            tabs = {name: t(f"pitfalls.{name}.tab") for name in EXPERIMENTS}
            name = choice(visit, "mistake", t("pitfalls.mistake"), tabs, "pills", also=AFRESH)
    show_experiment(visit, name)
