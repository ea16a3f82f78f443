"""One exercise: its fields, what each answer is told, its solution and its picture."""

from dataclasses import replace
from string import ascii_lowercase

from rejection_lab import ui
from rejection_lab.lessons.practice import wording
from rejection_lab.lessons.practice.attempts import verdict
from rejection_lab.lessons.practice.exercises import Question, mark
from rejection_lab.lessons.practice.exercises.proofs import Proof
from rejection_lab.lessons.practice.exercises.reading import order_so_far
from rejection_lab.lessons.practice.picture import has_picture, lab_values, show_picture, show_ratio
from rejection_lab.lessons.practice.place import ANSWER_KEYS, Place
from rejection_lab.lessons.practice.progress import STEP
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, field, pick, show_error, show_link, show_text
from rejection_lab.ui.slides import address_of, fitting, point_reached, points_of, slide
from rejection_lab.ui.story import tell
from sampler import InputError
from sampler.expr import Node

# A column of a slide has room for so many lines, besides the answer.
_LINES = 20


def show_question(visit: Visit, place: Place, *, is_last: bool) -> None:
    t, task = visit.t, place.exercise
    solved, verdicts = _progress(visit, place)
    question, picture = ui.columns([1, 1], gap="medium")
    with question, ui.box("practice-question", "xsmall"):
        ui.subheading(wording.heading(place, t))
        _show_task(visit, place)
        with ui.row("practice-steps", gap="xsmall"):
            back = replace(place, number=place.number - 1).link_values()
            button("back", t("practice.back"), back, disabled=place.number == 1)
            onward = replace(place, number=place.number + 1).link_values()
            onward = {"mode": "result"} if is_last else onward
            button("next", t("practice.next"), onward, primary=all(verdicts))
            label = t("practice.hide" if solved else "practice.show")
            button("solution", label, {"solution": "0" if solved else "1"})
        if solved:
            with ui.box("practice-worked", border=True):
                ui.markdown(wording.solution(task, t))
                show_ratio(visit, task)
    with picture, ui.box("practice-picture", "xsmall"):
        if has_picture(task):
            show_picture(visit, place, answered=solved or verdicts[-1] is not None)
        if values := lab_values(task):
            show_link(visit, t("shell.open_in_lab"), "lab", values)


def show_slide(visit: Visit, place: Place, places: list[Place]) -> None:
    """The question with its picture, and then with its solution, a point at a time."""
    t, task, index = visit.t, place.exercise, places.index(place)
    solved, verdicts = _progress(visit, place)
    afresh = dict.fromkeys((*ANSWER_KEYS, "at", "solution"))
    # In a frame it is a student who answers, and who needs the result to hand in.
    result = address_of(visit, afresh | {"mode": "result"}) if visit.view == "embed" else ""
    addresses = ["", *(address_of(visit, afresh | one.link_values()) for one in places), result]
    counted = f"{index + 1} / {len(places)}"
    with slide(visit, wording.heading(place, t), counted, addresses[index], addresses[index + 2]):
        points = points_of(wording.solution(task, t))
        reached = point_reached(visit, len(points)) or fitting(points, _LINES)
        stops = [{"solution": "1", "point": str(count + 1)} for count in range(len(points))]
        tell(visit, [{"solution": None, "point": None}, *stops], reached if solved else 0)
        # A long solution takes the picture's place.
        parts = (wording.part(task, part, t) for part in range(len(task.questions)))
        whole = [*filter(None, wording.statement(task, t).splitlines()), *parts, *points]
        is_long = solved and (fitting(whole, _LINES) < len(whole) or not has_picture(task))
        is_split = is_long or has_picture(task)
        columns = ui.columns([1, 1], gap="medium") if is_split else [ui.box()]
        with columns[0], ui.box("practice-question", "xsmall"):
            if solved:
                _show_answers(visit, place)
            else:
                _show_task(visit, place)
                button("solution", t("practice.show"), {"solution": "1"})
        if solved:
            with columns[is_long]:
                # The first points make way for the latest.
                shown = points[:reached]
                ui.markdown("\n\n".join(shown[-fitting(shown[::-1], _LINES) :]))
        if has_picture(task) and not is_long:
            with columns[1]:
                show_picture(visit, place, answered=solved or verdicts[-1] is not None)


def _progress(visit: Visit, place: Place) -> tuple[bool, list[bool | None]]:
    """Whether the solution is open, and the verdict on each part."""
    saved = {key: visit.saved.get(place.slot(key)) for key in ANSWER_KEYS}
    visit.link.update({key: visit.link[key] or text for key, text in saved.items()})
    solved = visit.option("solution", ("0", "1"), "0") == "1"
    answers = (visit.link[key] for key in ANSWER_KEYS)
    return solved, [*map(verdict, place.exercise.questions, answers)]


def _show_task(visit: Visit, place: Place) -> None:
    t, task = visit.t, place.exercise
    ui.markdown(wording.statement(task, t))
    with ui.box("practice-answers", "xsmall"):
        if isinstance(task, Proof):
            _show_lines(visit, place, task)
        for index, (key, asked) in enumerate(zip(ANSWER_KEYS, task.questions, strict=False)):
            if sentence := wording.part(task, index, t):
                ui.markdown(sentence)
            # An exam's fields would not fit in a projector's large type.
            if not (sentence and visit.view == "projector"):
                _ask(visit, key, place.slot(key), asked)


def _show_answers(visit: Visit, place: Place) -> None:
    t, task = visit.t, place.exercise
    ui.markdown(wording.statement(task, t))
    if isinstance(task, Proof):
        ui.markdown("\n\n".join(map(task.lettered, task.lines)))
    answers = []
    for index, asked in enumerate(task.questions):
        answer = wording.right_answer(asked, t)
        if sentence := wording.part(task, index, t):
            ui.markdown(sentence)
            answers.append(f"({ascii_lowercase[index]})\N{NBSP}{answer}")
        else:
            label = wording.label(asked, t) if task.questions[1:] else t("practice.the_answer")
            answers.append(t("practice.labelled", label=label, answer=answer))
    show_text("\N{EM SPACE}".join(answers), "good")


def _show_lines(visit: Visit, place: Place, task: Proof) -> None:
    """A press adds a line's letter to the answer, or takes the answer back to before that line."""
    order = order_so_far(visit.link[ANSWER_KEYS[0]])
    with ui.box("practice-lines", None):
        for letter in task.lines:
            edit = {f"{place.slot(ANSWER_KEYS[0])}/{STEP}": letter}
            button(
                f"line-{letter}", task.lettered(letter), edit, primary=letter in order, wide=True
            )


def _ask(visit: Visit, key: str, slot: str, question: Question) -> None:
    t, text = visit.t, visit.link[key]
    label = visit.labels[key] = wording.label(question, t)
    if question.options:
        labels = wording.options(question, t)
        is_pair = len(labels) == 2
        pick(slot, label, labels, text, "row" if is_pair else "list", show_label=is_pair)
    else:
        with ui.row(gap="xsmall", align="bottom"):
            field(slot, label, text, placeholder=t(f"practice.placeholder.{_form(question)}"))
            # A click takes the focus from the field, which is what sends its text.
            button(f"check-{key}", t("practice.check"), {})
    if not text.strip():
        return
    try:
        given = mark(question, text)
    except InputError as error:
        if error.code == "answer.unfinished":
            show_text(t.error(error))
        else:
            show_error(visit, key, error, edited=slot)
        return
    show_text(wording.feedback(question, given, t), "good" if given.right else "warning")


def _form(question: Question) -> str:
    if isinstance(question.answer, Node):
        return "formula"
    return "order" if isinstance(question.answer, str) else "number"
