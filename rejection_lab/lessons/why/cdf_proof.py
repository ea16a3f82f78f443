"""The proof as an exam wants it, through P(X <= x | accepted), a line at a time."""

from rejection_lab import ui
from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.why.examples import Example
from rejection_lab.lessons.why.figures.events import Event, events_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.slider_text import fill, picture_and_words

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
    ui.markdown(t("why.prose.cdf_lead"))
    picture, words = picture_and_words("cdf")
    figure, frames = cdf_frames(example, seed, t)
    with picture:
        label, description = t("why.cdf.slider"), t("why.cdf.figure")
        frame = show_frames(visit, "line", label, figure, frames, description, playable=True)
    for name, (formula, *_) in _LINES.items():
        with words, ui.box(f"proof-line-{name}", gap=None):
            ui.markdown(f"{t(f'why.cdf.{name}.reason')}\n\n$\\displaystyle {formula}$")
            ui.html(f'<p class="rl-note rl-line">{fill(frame, f"line-{name}")}</p>')
    ui.markdown(t("why.prose.cdf"))


@shared
def cdf_frames(example: Example, seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    problem, run, (at, cut) = example.problem, example.run(seed, _TRIALS), example.marks
    law, M = problem.target.law, problem.bound.M
    assert law is not None and M is not None
    F, left = float(law.cdf(cut)), run.accepted & (run.x <= cut)
    f, roof = example.heights(at)
    chances = {"one": f / roof, "left": F / M, "all": 1 / M, "given": F}
    seen = {"left": left.mean(), "all": run.rate, "given": left.sum() / run.samples.size}
    places = {"t": f"{at:g}".replace("-", "−"), "x": f"{cut:g}", "trials": f"{_TRIALS:,}"}
    checks = {
        name: t(
            f"why.cdf.{name}.check",
            chance=f"{chance:.3f}",
            seen=f"{seen.get(name, chance):.3f}",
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
        figures.append(events_figure(example, run.log_M, event, given, t.section("figure.names")))
    figure, frames = animated(figures, stops)
    return {**figure, "narrow": {"height": 17}}, frames
