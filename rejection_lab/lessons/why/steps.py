"""The three steps as a flowchart that follows a trial."""

from html import escape

from rejection_lab import ui
from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.why.examples import Example
from rejection_lab.lessons.why.figures.one_trial import DECIDE, STAGES, trial_figure, trial_heights
from rejection_lab.lessons.why.quotients import by_hand
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.slider_text import fill, picture_and_words
from rejection_lab.ui.slides import show_abridged
from sampler import Run

_FOLLOWED = 20


def show_steps(visit: Visit, example: Example, seed: int) -> None:
    t = visit.t
    picture, words = picture_and_words("steps")
    figure, frames = _frames(example, seed, t)
    with picture:
        label, description = t("why.steps.slider"), t("why.steps.figure")
        stops = _stops(example.run(seed))
        frame = show_frames(
            visit, "step", label, figure, frames, description, 22, playable=True, stops=stops
        )
    with words:
        ui.html(_flowchart(frame, t))
    show_abridged(visit, t("why.prose.steps"))


def _stops(run: Run) -> list[float]:
    """Each stage of the first trial, and of the first one that ends the other way."""
    other = int((run.accepted[:_FOLLOWED] != run.accepted[0]).argmax()) or 1
    return [float(f"{index + 1}.{stage}") for index in (0, other) for stage in STAGES]


@shared
def _frames(example: Example, seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    run, curves, names = example.run(seed), example.curves, t.section("figure.names")
    places = [(index, stage) for index in range(_FOLLOWED) for stage in STAGES]
    figure, frames = animated(
        [trial_figure(curves, run, index, stage, names) for index, stage in places],
        [_stop(run, index, stage, t) for index, stage in places],
    )
    return {**figure, "narrow": {"height": 19}}, frames


def _stop(run: Run, index: int, stage: int, t: Translator) -> Frame:
    """Stage 3 of trial 6 has the value 6.3."""
    (f, roof), accepted = trial_heights(run, index), bool(run.accepted[index])
    so_far = t("why.steps.so_far", count=(run.accepted[: index + 1] == accepted).sum())
    # In a close contest, the digits shown must be enough to decide it.
    places = next((n for n in range(3, 9) if round(run.u[index], n) != round(f / roof, n)), 9)
    u, (over, under, ratio) = f"{run.u[index]:.{places}f}", by_hand(f, roof, places)
    lines = {
        "step-x": f"x = {run.x[index]:.3f}".replace("-", "−"),
        "step-u": f"u = {u}",
        "step-test": f"{u} ≤ {over} / {under} = {ratio} ?",
    }
    fills = {name: text if at < stage else "" for at, (name, text) in enumerate(lines.items())}
    for name, taken in (("step-accept", accepted), ("step-reject", not accepted)):
        fills[name] = so_far if stage == DECIDE and taken else ""
    return {"value": float(f"{index + 1}.{stage}"), "text": str(index + 1), "fills": fills}


def _flowchart(frame: Frame, t: Translator) -> str:
    def box(name: str) -> str:
        words = escape(t(f"why.steps.{name}"))
        return (
            f'<div class="rl-node rl-node-{name}"><b>{words}</b>{fill(frame, f"step-{name}")}</div>'
        )

    def arrow(word: str = "") -> str:
        return f'<div class="rl-arrow">{word and escape(t(f"why.steps.{word}"))}</div>'

    fork = f"{arrow('yes')}{arrow('no')}{box('accept')}{box('reject')}"
    return (
        f'<div class="rl-flow">{box("x")}{arrow()}{box("u")}{arrow()}{box("test")}'
        f'<div class="rl-fork">{fork}</div>'
        f'<div class="rl-again"><span>{escape(t("why.steps.again"))}</span></div></div>'
    )
