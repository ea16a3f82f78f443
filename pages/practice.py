"""Questions on the three ideas, then exercises without end."""

from rejection_lab import ui
from rejection_lab.lessons.practice.answers import ask
from rejection_lab.lessons.practice.exercises import exercise
from rejection_lab.lessons.practice.exercises.marking import TOLERANCE
from rejection_lab.lessons.practice.picture import lab_values, show_picture, show_ratio
from rejection_lab.lessons.practice.place import Place, follow, pick_place, show_steps
from rejection_lab.lessons.practice.wording import solution, statement
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, show_link

__all__ = ["KEYS", "follow", "render"]

KEYS = {
    "topic": "ideas",
    "set": "1",
    "q": "1",
    "answer": "",
    "answer2": "",
    "solution": "0",
    "at": "0",
}


def render(visit: Visit) -> None:
    t = visit.t
    ui.title(t("practice.title"))
    if visit.view != "projector":
        ui.markdown(t("practice.lead"))
    place = pick_place(visit)
    task = exercise(place.seed, place.topic, place.number)
    solved = visit.option("solution", ("0", "1"), "0") == "1"

    picture, question = ui.columns([1, 1], gap="medium")
    with picture, ui.box("practice-picture"):
        show_picture(visit, place, task)
    with question, ui.box("practice-question"):
        ui.subheading(t(f"practice.heading.{task.kind}", number=place.number))
        ui.markdown(statement(task, t))
        done = ask(visit, place, task)
        with ui.row(gap="xsmall"):
            label = t("practice.hide" if solved else "practice.show")
            button("solution", label, {"solution": "0" if solved else "1"})
            show_steps(visit, place, done=done)
            show_link(visit, t("shell.open_in_lab"), "lab", lab_values(task))
        if solved:
            with ui.box("practice-worked", border=True):
                ui.markdown(solution(task, t))
                show_ratio(visit, task)

    ui.heading(t("practice.heading.answering"))
    ui.markdown(t("practice.prose.answering", tolerance=f"{TOLERANCE:.1%}"))
    ui.heading(t("practice.heading.class"))
    ui.markdown(t("practice.prose.class"))
    start = Place(place.seed, place.topic, 1)
    show_link(visit, t("practice.class_link"), "practice", start.link_values())
