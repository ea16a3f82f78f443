"""The proof in three lines, each a ratio of two regions of the picture."""

from html import escape

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.frames import animated
from rejection_lab.figures.style import Figure, Frame
from rejection_lab.lessons.why.areas import Strip, strips
from rejection_lab.lessons.why.examples import Example, as_text
from rejection_lab.lessons.why.figures.strip import strip_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.controls import link_number
from rejection_lab.ui.slider_text import fill, picture_and_words
from rejection_lab.ui.slides import is_slide, show_abridged
from rejection_lab.ui.story import tell

_TRIALS = 100_000
# Each line's formula, and the regions whose ratio it is. The event A is "accepted".
_LINES = {
    "joint": (
        r"P(X \in dx,\ A) = g(x)\,dx \cdot \frac{f(x)}{M g(x)} = \frac{f(x)\,dx}{M}",
        ("strip", "envelope"),
    ),
    "rate": (r"P(A) = \int \frac{f(x)}{M}\,dx = \frac{1}{M}", ("f", "envelope")),
    "given": (r"P(X \in dx \mid A) = \frac{f(x)\,dx / M}{1 / M} = f(x)\,dx", ("strip", "f")),
}


def show_proof(visit: Visit, example: Example, seed: int) -> None:
    t = visit.t
    picture, words = picture_and_words("proof")
    figure, frames = _frames(example, seed, t)
    places = [frame["value"] for frame in frames]
    if not example.latex:
        visit.link.defaults["x"] = repr(min(places, key=lambda x: abs(x - example.marks[0])))
    with picture:
        frame = show_frames(
            visit, "x", t("why.proof.slider"), figure, frames, t("why.proof.figure")
        )
    accepted = rf"\text{{{t('why.proof.accepted')}}}"
    reached = _tell_lines(visit, places) if is_slide(visit) else len(_LINES)
    for line, (formula, regions) in list(_LINES.items())[:reached]:
        with words, ui.box(f"proof-{line}", gap=None):
            maths = formula.replace("A", accepted)
            ui.markdown(f"{t(f'why.proof.{line}')}\n\n$\\displaystyle {maths}$")
            areas = " ÷ ".join(_area(frame, region, t) for region in regions)
            ui.html(f'<p class="rl-areas">{areas} = <b>{fill(frame, f"proof-{line}")}</b></p>')
    show_abridged(visit, t("why.prose.proof"))


def _tell_lines(visit: Visit, places: list[float]) -> int:
    """The lines come one by one, and then the strip moves. Returns how many have come."""
    last = len(_LINES)
    others = (places[len(places) * share // 8] for share in (4, 6))
    moved = dict.fromkeys(repr(x) for x in others if x != float(visit.link.defaults["x"]))
    lines = [{"line": str(line), "x": None} for line in range(1, last + 1)]
    tell(visit, [*lines, *({"line": str(last), "x": x} for x in moved)])
    return round(link_number(visit, "line", 1, last + 1))


def _area(frame: Frame, region: str, t: Translator) -> str:
    name = escape(t(f"why.proof.region.{region}"))
    size = fill(frame, f"area-{region}")
    return f'<span class="rl-area rl-area-{region}"><small>{name}</small>{size}</span>'


@shared
def _frames(example: Example, seed: int, t: Translator) -> tuple[Figure, list[Frame]]:
    figure, pictures = _pictures(example, t)
    middles, half = np.array([frame["value"] for frame in pictures]), example.dx / 2
    run = example.run(seed, _TRIALS)
    areas = strips(example.problem, run, middles - half, middles + half, example.log_Z)
    pairs = zip(pictures, areas, strict=True)
    return figure, [_told(frame, strip, run.x.size, t) for frame, strip in pairs]


@shared
def _pictures(example: Example, t: Translator) -> tuple[Figure, list[Frame]]:
    """The strip in each place, which no seed changes."""
    half, (lo, hi) = example.dx / 2, example.reach
    # A strip holds whole bars of a discrete f.
    stride = example.dx if example.problem.target.discrete else example.dx / 4
    middles = rounded(np.arange(lo + half, hi - half + stride / 2, stride), example.dx) + 0.0
    log_M, names = example.log_M, t.section("figure.names")
    figure, frames = animated(
        [strip_figure(example.curves, log_M, (x - half, x + half), names) for x in middles],
        [{"value": float(x), "text": as_text(x)} for x in middles],
    )
    return {**figure, "narrow": {"height": 19}}, frames


def _short(size: float) -> float:
    return round(size, 4) or float(f"{size:.2g}")


def _told(picture: Frame, strip: Strip, trials: int, t: Translator) -> Frame:
    sizes = {"strip": strip.under_f, "f": strip.all_under_f, "envelope": strip.all_under_envelope}
    # The rounded areas are divided, so that each line can be checked on a calculator.
    sizes = {region: _short(float(size)) for region, size in sizes.items()}
    fills = {f"area-{region}": f"{size:g}" for region, size in sizes.items()}
    for line, (_, (top, bottom)) in _LINES.items():
        fills[f"proof-{line}"] = f"{_short(sizes[top] / sizes[bottom]):g}"
    caption = t(
        "why.proof.caption",
        proposed=f"{strip.proposed:.2%}",
        passed=f"{strip.accepted_if_proposed:.1%}",
        theory=f"{strip.among_accepted:.2%}",
        observed=f"{strip.observed:.2%}",
        trials=f"{trials:,}",
    )
    return {**picture, "caption": caption, "fills": fills}
