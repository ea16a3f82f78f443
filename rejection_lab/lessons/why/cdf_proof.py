"""The proof as an exam wants it, through P(X <= x | accepted), a line at a time."""

import math

from rejection_lab import ui
from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.why.examples import Example, as_text
from rejection_lab.lessons.why.figures.events import Event, events_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.slider_text import fill, picture_and_words
from rejection_lab.ui.slides import is_slide, show_abridged

_TRIALS = 100_000
# Each line's formula, the event whose probability it finds, and the event that it is given.
_LINES: dict[str, tuple[str, Event, Event]] = {
    "one": (
        r"P(A \mid X = t) = P\left(U \le \frac{f(t)}{M g(t)}\right) = \frac{f(t)}{M g(t)}",
        "accepted_at_t",
        "at_t",
    ),
    "left": (
        r"P(X \le x,\ A) = \int_{-\infty}^{x} \frac{f(t)}{M g(t)}\, g(t)\, dt = \frac{F(x)}{M}",
        "accepted_left",
        "all",
    ),
    "all": (r"P(A) = \frac{F(\infty)}{M} = \frac{1}{M}", "accepted", "all"),
    "given": (
        r"P(X \le x \mid A) = \frac{P(X \le x,\ A)}{P(A)} = \frac{F(x) / M}{1 / M} = F(x)",
        "accepted_left",
        "accepted",
    ),
}


def show_cdf_proof(visit: Visit, example: Example, seed: int) -> None:
    t = visit.t
    show_abridged(visit, t("why.prose.cdf_lead"))
    picture, words = picture_and_words("cdf")
    figure, frames = cdf_frames(example, seed, t)
    with picture:
        if is_slide(visit):
            ui.markdown(t("why.cdf.events"))
        label, description = t("why.cdf.slider"), t("why.cdf.figure")
        frame = show_frames(
            visit, "line", label, figure, frames, description, playable=True, stops=(1, 2, 3, 4)
        )
    for name, (formula, *_) in _LINES.items():
        with words, ui.box(f"proof-line-{name}", gap=None):
            ui.markdown(f"{t(f'why.cdf.{name}.reason')}\n\n$\\displaystyle {formula}$")
            ui.html(f'<p class="rl-note rl-line">{fill(frame, f"line-{name}")}</p>')
    show_abridged(visit, t("why.prose.cdf"))


def _chance(value: float) -> str:
    return f"{value:.3f}" if value >= 0.01 else f"{value:.2g}"


@shared
def cdf_frames(example: Example, seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    run, (at, cut) = example.run(seed, _TRIALS), example.marks
    law, M = example.problem.target.law, math.exp(example.log_M)
    assert law is not None
    F, left = float(law.cdf(cut)), run.accepted & (run.x <= cut)
    f, roof = example.heights(at)
    chances = {"one": f / roof, "left": F / M, "all": 1 / M, "given": F}
    seen = {"left": left.mean(), "all": run.rate, "given": left.sum() / max(run.samples.size, 1)}
    places = {"t": as_text(at), "x": as_text(cut), "trials": f"{run.x.size:,}"}
    checks = {
        name: t(
            f"why.cdf.{name}.check",
            chance=_chance(chance),
            seen=_chance(seen.get(name, chance)),
            **places,
        )
        for name, chance in chances.items()
    }
    figures, stops = [], list[Frame]()
    for number, (name, (_, event, given)) in enumerate(_LINES.items(), start=1):
        # A line with nothing filled in is hidden, so the lines appear under the clicker.
        fills = {
            f"line-{line}": check if place < number else ""
            for place, (line, check) in enumerate(checks.items())
        }
        caption = t(f"why.cdf.{name}.caption")
        stops.append({"value": number, "text": str(number), "caption": caption, "fills": fills})
        figures.append(
            events_figure(example, example.log_M, event, given, t.section("figure.names"))
        )
    figure, frames = animated(figures, stops)
    return {**figure, "narrow": {"height": 17}}, frames
