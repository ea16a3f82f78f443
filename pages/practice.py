"""Questions on the three ideas, then exercises without end."""

import streamlit as st

from rejection_lab.lessons.practice.answers import ask
from rejection_lab.lessons.practice.exercises import exercise
from rejection_lab.lessons.practice.exercises.marking import TOLERANCE
from rejection_lab.lessons.practice.picture import lab_values, show_picture, show_ratio
from rejection_lab.lessons.practice.place import Place, pick_place, show_steps
from rejection_lab.lessons.practice.wording import solution, statement
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import link_button, show_link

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
    st.title(t("practice.title"), anchor=False)
    if visit.view != "projector":
        st.markdown(t("practice.lead"))
    place = pick_place(visit)
    task = exercise(place.seed, place.topic, place.number)
    solved = visit.option("solution", ("0", "1"), "0") == "1"

    picture, question = st.columns(2, gap="medium")
    with picture, st.container(key="practice-picture"):
        show_picture(visit, place, task)
    with question, st.container(key="practice-question"):
        st.subheader(t(f"practice.heading.{task.kind}", number=place.number), anchor=False)
        st.markdown(statement(task, t))
        done = ask(visit, task)
        with st.container(horizontal=True, gap="xsmall"):
            label = t("practice.hide" if solved else "practice.show")
            link_button(visit, "solution", label, {"solution": "0" if solved else "1"})
            show_steps(visit, place, done=done)
            show_link(visit, t("shell.open_in_lab"), "lab", lab_values(task))
        if solved:
            with st.container(border=True, key="practice-worked"):
                st.markdown(solution(task, t))
                show_ratio(visit, task)

    st.header(t("practice.heading.answering"), anchor=False)
    st.markdown(t("practice.prose.answering", tolerance=f"{TOLERANCE:.1%}"))
    st.header(t("practice.heading.class"), anchor=False)
    st.markdown(t("practice.prose.class"))
    start = Place(place.seed, place.topic, 1)
    show_link(visit, t("practice.class_link"), "practice", start.link_values())
