"""The worked example: Beta(2,2) in a box, with its script and its output beside the theory."""

import math
import re
from fractions import Fraction
from html import escape
from pathlib import Path

import numpy as np

from rejection_lab import ui
from rejection_lab.figures.histogram import histogram_figure
from rejection_lab.lessons.why.examples import EXAMPLES
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_figure
from rejection_lab.ui.controls import download, show_link
from rejection_lab.ui.slider_text import picture_and_words
from rejection_lab.ui.slides import is_slide, off_slide, point_reached, show_abridged

SCRIPT = Path(__file__).with_name("beta_script.py")
_BETA, _TRIALS, _SEED = EXAMPLES["beta"], 1_000_000, 4


def show_worked(visit: Visit) -> None:
    t, script = visit.t, SCRIPT.read_text(encoding="utf-8")
    accepted, results, histogram = worked_example(t)
    bound = _BETA.problem.bound
    ui.markdown(t("why.prose.worked", best=bound.M_text, where=f"{bound.where:g}"))
    # A slide shows the script, then its output, and then the histogram.
    reached = (point_reached(visit, 3) if is_slide(visit) else None) or 3
    left, right = picture_and_words("worked")
    with left:
        steps = re.sub(r"# \d$", r"<b>\g<0></b>", escape(script), flags=re.MULTILINE)
        ui.html(f'<pre class="rl-script" tabindex="0" data-testid="why-script">{steps}</pre>')
        with off_slide(visit), ui.row():
            download(t("why.worked.download"), "beta.py", script)
            run = {"n": str(_TRIALS), "seed": str(_SEED)}
            show_link(visit, t("why.worked.in_lab"), "lab", _BETA.pair.link_values() | run)
    with right:
        if reached > 1:
            ui.html(_table(results, t))
        if reached > 2:
            show_figure("worked", histogram, t("why.worked.figure"), 14)
    show_abridged(visit, t("why.prose.agreement", accepted=f"{accepted:,}"))


@shared
def worked_example(t: Translator) -> tuple[int, dict[str, tuple[float, float]], bytes]:
    """The number accepted, each figure as observed and in theory, and the histogram."""
    run, law = _BETA.problem.run(_TRIALS, _SEED), _BETA.problem.target.law
    assert law is not None and law.mean is not None and law.variance is not None
    draws = run.samples
    results = {
        "rate": (run.rate, math.exp(law.log_Z - run.log_M)),
        "mean": (float(draws.mean()), law.mean),
        "variance": (float(draws.var()), law.variance),
    }
    names = t.section("figure.names") | {"draws": t("why.worked.draws")}
    histogram = histogram_figure(_BETA.curves, law.log_Z, draws, np.linspace(0, 1, 41), names)
    return draws.size, results, encode(histogram)


def output_line(name: str, value: float) -> str:
    """As the script prints it."""
    return f"{name:9}{value:.4f}"


def _fraction(value: float) -> Fraction:
    return Fraction(value).limit_denominator(1000)


def _table(results: dict[str, tuple[float, float]], t: Translator) -> str:
    head = "".join(f"<th>{escape(t(f'why.worked.{name}'))}</th>" for name in ("output", "theory"))
    rows = "".join(
        f'<tr><td><code data-testid="why-output">{output_line(name, observed)}</code></td>'
        f"<td>{escape(t(f'why.worked.{name}'))} = {_fraction(true)} = {true:.4f}</td></tr>"
        for name, (observed, true) in results.items()
    )
    return f'<table class="rl-results"><tr>{head}</tr>{rows}</table>'
