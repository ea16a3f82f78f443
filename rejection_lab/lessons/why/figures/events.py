"""A conditional probability as one region of the picture within another."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from rejection_lab.figures.cloud import cloud_top
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, MUTED
from rejection_lab.figures.sketch import label, outlines, region
from rejection_lab.figures.style import Figure, Trace, axis, figure, line
from rejection_lab.lessons.why.examples import Example

Event = Literal["all", "accepted", "accepted_left", "at_t", "accepted_at_t"]


def events_figure(
    example: Example, log_M: float, event: Event, given: Event, names: Mapping[str, str]
) -> Figure:
    """`event` is green, and the rest of `given` is blue."""
    curves, (at, cut) = example.curves, example.marks
    roof, top = curves.envelope(log_M), 1.1 * cloud_top(curves, log_M)
    column = at + np.array([-0.005, 0.005]) * np.ptp(curves.view)
    spans = {
        "all": (curves.x, roof),
        "accepted": (curves.x, curves.f),
        "accepted_left": (np.append(curves.x[curves.x < cut], cut), curves.f),
        "at_t": (column, roof),
        "accepted_at_t": (column, curves.f),
    }

    def shaded(which: Event, colour: str) -> Trace:
        x, heights = spans[which]
        return region(x, np.interp(x, curves.x, heights), colour)

    name, place = ("t", at) if given == "at_t" else ("x", cut)
    traces = [
        shaded(given, f"{ENVELOPE}/0.25"),
        shaded(event, f"{ACCEPT}/0.7"),
        line([place] * 2, [0, 0.93 * top], MUTED, width=1.2, dash="dot"),
        *outlines(curves, log_M, names),
    ]
    return figure(
        traces,
        axis("X", curves.view, showgrid=False),
        axis(names["height"], (0, top), showgrid=False),
        annotations=[label(place, 0.93 * top, f"X = {name}", yanchor="bottom")],
        hovermode=False,
    )
