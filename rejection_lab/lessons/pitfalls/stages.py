"""An experiment's two stages: predict, and then see right and wrong side by side."""

from html import escape

from rejection_lab import ui
from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.pitfalls.catalogue import ANSWERS, EXPERIMENTS, facts
from rejection_lab.lessons.pitfalls.experiment import POINTS_SHOWN, TRIALS, Knob
from rejection_lab.lessons.pitfalls.figures.side_by_side import side_by_side
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import Changes
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.controls import button, pick, seed_field, show_link, show_text
from rejection_lab.ui.slider_text import fill, picture_and_words, seed_row
from rejection_lab.ui.slides import is_slide, off_slide, show_abridged
from rejection_lab.ui.story import tell

AFRESH = dict.fromkeys(("value", "guess", "run", "check"))
_GUESSES = ("a", "b", "c")
# A slide has no room for the result and its reason at once.
_STAGES = ("0", "1", "why")
_SIDES = ("right", "wrong")


def show_experiment(visit: Visit, name: str) -> None:
    t, experiment = visit.t, EXPERIMENTS[name]
    guess, stage = visit.option("guess", _GUESSES, ""), visit.option("run", _STAGES, "0")
    ran = stage != "0"
    picture, words = picture_and_words("experiment")
    with off_slide(visit), (below := seed_row()):
        seed = seed_field(visit)
    # Each experiment has a default of its own for the one key.
    visit.link.defaults["value"] = f"{experiment.knob.start:g}"
    figure, frames = _result(name, seed, t) if ran else _set_up(name, t)
    with picture:
        label = f"{experiment.knob.symbol} ="
        description = t("pitfalls.result_figure" if ran else "pitfalls.set_up_figure")
        frame = show_frames(visit, "value", label, figure, frames, description, 28 if ran else 24)
    with words:
        with off_slide(visit):
            ui.heading(t(f"pitfalls.{name}.title"))
        if stage == "why" and is_slide(visit):
            _show_answer(name, guess, t)
            ui.markdown(t(f"pitfalls.prose.{name}_why", **facts()))
        elif ran:
            _show_findings(visit, name, guess, frame)
        else:
            _show_question(visit, name, guess)
    with below:
        page, values = experiment.elsewhere(frame["value"], seed)
        show_link(visit, t(f"pitfalls.open_{page}"), page, values)
    if is_slide(visit):
        _tell_stages(visit, experiment.knob, stage, frame["value"])
    elif ran:
        show_text(t("pitfalls.reading", trials=f"{TRIALS:,}", shown=POINTS_SHOWN))


def _tell_stages(visit: Visit, knob: Knob, stage: str, value: float) -> None:
    """The question, the result, the knob at each of its ends, and the reason."""
    ends = [end for end in (knob.values[0], knob.values[-1]) if end != knob.start]
    turned: list[Changes] = [{"run": "1", "value": f"{end:g}"} for end in ends]
    stops: list[Changes] = [
        {"run": None, "value": None},
        {"run": "1"},
        *turned,
        {"run": "why", "value": None},
    ]
    result = 2 + ends.index(value) if value in ends else 1
    tell(visit, stops, {"0": 0, "1": result, "why": len(stops) - 1}[stage])


def _show_question(visit: Visit, name: str, guess: str) -> None:
    t = visit.t
    ui.markdown(t(f"pitfalls.prose.{name}", **facts()))
    question = f"**{t(f'pitfalls.{name}.question', **facts())}**"
    labels = {letter: t(f"pitfalls.{name}.{letter}", **facts()) for letter in _GUESSES}
    pick("guess", question, labels, guess, "list", name=f"guess-{name}")
    button("run", t("pitfalls.run"), {"run": "1"}, primary=True)


def _show_findings(visit: Visit, name: str, guess: str, frame: Frame) -> None:
    t, names = visit.t, list(EXPERIMENTS)
    _show_answer(name, guess, t)
    remark = f'<p class="rl-warning rl-remark">{fill(frame, "remark")}</p>'
    ui.html(_table(name, frame, t) + remark)
    show_abridged(visit, t(f"pitfalls.prose.{name}_why", **facts()))
    with off_slide(visit), ui.row():
        if name != names[-1]:
            changes = {**AFRESH, "mistake": names[names.index(name) + 1]}
            button("next", t("pitfalls.next"), changes, primary=True)
        button("again", t("pitfalls.again"), {"guess": None, "run": None})


def _show_answer(name: str, guess: str, t: Translator) -> None:
    answer = t(f"pitfalls.{name}.{ANSWERS[name]}")
    if guess and guess != ANSWERS[name]:
        guessed = t(f"pitfalls.{name}.{guess}", **facts())
        show_text(t("pitfalls.answer.wrong", guess=guessed, answer=answer), "warning")
    else:
        show_text(t(f"pitfalls.answer.{'right' if guess else 'plain'}", answer=answer), "good")


@shared
def _set_up(name: str, t: Translator) -> tuple[Figure, list[Frame]]:
    experiment = EXPERIMENTS[name]
    values = experiment.knob.values
    figure, frames = animated(
        [experiment.set_up(value, t) for value in values],
        [{"value": value, "text": f"{value:g}"} for value in values],
    )
    return {**figure, "narrow": {"height": 18}}, frames


@shared
def _result(name: str, seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    experiment, figures, stops = EXPERIMENTS[name], [], list[Frame]()
    for value in experiment.knob.values:
        sides = experiment.run(value, seed, t)
        pictures = [[side.upper for side in sides], [side.lower for side in sides]]
        figures.append(side_by_side(pictures, _titles(name, t)))
        fills = {
            f"{column}-{row}": text
            for column, side in zip(_SIDES, sides, strict=True)
            for row, text in side.cells.items()
        }
        fills["remark"] = " ".join(dict.fromkeys(side.remark for side in sides)).strip()
        stops.append({"value": value, "text": f"{value:g}", "fills": fills})
    return animated(figures, stops)


def _titles(name: str, t: Translator) -> list[str]:
    return [t(f"pitfalls.{name}.{side}") for side in _SIDES]


def _table(name: str, frame: Frame, t: Translator) -> str:
    labels = t.section("pitfalls.rows") | t.section(f"pitfalls.{name}.rows")
    head = "".join(f'<th scope="col">{escape(title)}</th>' for title in _titles(name, t))
    rows = [key.removeprefix("right-") for key in frame["fills"] if key.startswith("right-")]
    body = "".join(
        f'<tr><th scope="row">{escape(labels[row])}</th>'
        + "".join(f"<td>{fill(frame, f'{side}-{row}')}</td>" for side in _SIDES)
        + "</tr>"
        for row in rows
    )
    return f'<table class="rl-results rl-sides"><tr><td></td>{head}</tr>{body}</table>'
