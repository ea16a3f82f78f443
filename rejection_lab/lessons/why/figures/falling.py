"""Uniform points under the envelope; those under f fall into a histogram below."""

from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.cloud import cloud_top, point_heights, rounded
from rejection_lab.figures.colours import ACCEPT, MUTED, REJECT, TARGET
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.histogram import histogram_bars
from rejection_lab.figures.sketch import label, outlines
from rejection_lab.figures.style import Figure, axis, dots, figure, line
from rejection_lab.lessons.why.areas import piled_heights
from sampler import Run
from sampler.arrays import Floats

# Each stage, with the share of the accepted points that has fallen by then.
FALLEN = {"scatter": 0, "sort": 0, "discard": 0, "drop": 1 / 3, "pile": 2 / 3, "rest": 1, "bars": 1}


def falling_figure(
    curves: Curves, run: Run, edges: Floats, stage: str, names: Mapping[str, str]
) -> Figure:
    """For a normalised f. The histogram lies on the same axes, so that points can fall into it."""
    top, kept, sorted_out = cloud_top(curves, run.log_M), run.accepted, stage != "scatter"
    draws = run.samples.astype(float)
    columns = histogram_bars(draws, edges, ACCEPT)
    floor = -1.1 * max(top, float(columns["y"].max()))
    x, y = rounded(run.x, float(np.ptp(curves.view))), point_heights(curves, run, kept.size)
    fallen = np.arange(draws.size) < FALLEN[stage] * draws.size
    resting = np.where(fallen, floor + piled_heights(draws, edges), y[kept])
    rejected = x[~kept], rounded(y[~kept], top)
    traces = [
        {**columns, "base": floor, "opacity": int(stage == "bars")},
        line(curves.view, [0, 0], MUTED, width=1),
        dots(*rejected, REJECT, opacity=int(stage == "sort")),
        dots(
            x[kept],
            rounded(resting, top),
            ACCEPT if sorted_out else MUTED,
            opacity=0.3 if stage == "bars" else 1,
        ),
        # Plotly cannot animate a cross into a dot, so the two fade into each other.
        dots(*rejected, MUTED, opacity=int(not sorted_out)),
        *outlines(curves, run.log_M, names),
        line(curves.x, rounded(curves.f + floor, top), TARGET, opacity=int(stage == "bars")),
    ]
    ticks = [tick for tick in (0, 0.5, 1, 1.5) if tick < top]
    return figure(
        traces,
        axis("x", curves.view, showgrid=False),
        axis(names["height"], (floor, top), showgrid=False, tickvals=ticks),
        annotations=[label(curves.view[0], -0.1 * top, names["below"], MUTED, xanchor="left")],
        hovermode=False,
        transition={"duration": 450, "easing": "quad-in"},
    )
