"""The four methods after equal work: what their draws are worth, and where their estimates fall."""

from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.colours import INK
from rejection_lab.figures.style import Figure, axis, bars, dots, figure, jitter, line
from rejection_lab.lessons.compare.comparison import METHODS, Comparison
from rejection_lab.lessons.compare.figures.methods import COLOURS


def worth_figure(comparison: Comparison, budget: int, names: Mapping[str, str]) -> Figure:
    """A solid bar for the effective sample size, on a pale one for the number of draws."""
    traces = []
    for row, method in enumerate(METHODS):
        result, colour = comparison.results[method], COLOURS[method]
        for length, shade in ((result.draws, f"{colour}/0.2"), (result.effective, colour)):
            traces.append(bars([length], [row], shade, orientation="h", width=0.6, hoverinfo="x"))
    across = axis(names["worth"], (0, budget), hoverformat=",.0f", tickformat=",")
    return figure(traces, across, _rows(names), barmode="overlay")


def error_figure(comparison: Comparison, names: Mapping[str, str]) -> Figure:
    """One dot for each run's estimate, around the true value."""
    traces = [line([0, 0], [-1, len(METHODS)], INK, width=1.5, hoverinfo="skip")]
    reach = 0.0
    for row, method in enumerate(METHODS):
        errors = comparison.results[method].errors
        spread = row + jitter(len(errors), 0.56)
        traces.append(dots(errors, spread.round(2), f"{COLOURS[method]}/0.6", hoverinfo="x"))
        reach = max(reach, np.abs(errors).max(initial=0))
    reach = 1.05 * reach or 1.0
    return figure(traces, axis(names["error"], (-reach, reach), nticks=6), _rows(names))


def _rows(names: Mapping[str, str]) -> dict[str, object]:
    ticks = {"tickvals": list(range(len(METHODS))), "ticktext": [names[one] for one in METHODS]}
    return axis("", (len(METHODS) - 0.5, -0.5), showgrid=False, **ticks)
