"""The areas that set the rate, a row of trials, and the waits against the geometric law."""

from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.colours import ACCEPT, CARD, ENVELOPE, INK, MUTED, REJECT
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.sketch import label, on_panel, outlines, region
from rejection_lab.figures.style import Figure, axis, bars, dots, figure
from sampler import Run
from sampler.sampling.diagnostics import Waits

ROW = 30
_LONGEST = 10


def waiting_figure(
    curves: Curves, run: Run, waits: Waits, top: float, names: Mapping[str, str]
) -> Figure:
    """`names` holds the areas `f` and `envelope`, and the words of the axes and the legend."""
    areas = [
        region(curves.x, curves.envelope(run.log_M), f"{REJECT}/0.25", curves.f),
        region(curves.x, curves.f, f"{ACCEPT}/0.35"),
        *outlines(curves, run.log_M, {}),
    ]
    place, kept = np.arange(ROW), run.accepted[:ROW]
    row = [
        dots(place[~kept], 0 * place[~kept], REJECT, size=7),
        dots(place[kept], 0 * place[kept], ACCEPT, size=9),
    ]
    counts = waits.first[:_LONGEST]
    law = [
        bars(counts, waits.observed[:_LONGEST].round(4), f"{ACCEPT}/0.45", names["observed"]),
        dots(counts, waits.expected[:_LONGEST].round(4), INK, names["law"], size=7),
    ]
    lower, plain, middle = [0, 0.8], {"showgrid": False}, sum(curves.view) / 2
    return figure(
        [*areas, *on_panel(law, 2), *on_panel(row, 3)],
        axis("x", curves.view, domain=[0, 0.3], nticks=4, **plain),
        axis(names["height"], (0, top), domain=lower, **plain),
        xaxis2=axis(
            names["wait"], (0.4, _LONGEST + 0.6), domain=[0.52, 1], anchor="y2", dtick=1, **plain
        )
        | {"tickangle": 0},
        yaxis2=axis(names["share"], (0, 0.72), domain=lower, anchor="x2", tickformat=".0%"),
        xaxis3=axis("", (-0.6, ROW - 0.4), anchor="y3", visible=False),
        yaxis3=axis("", (-1, 1), domain=[0.85, 0.94], anchor="x3", visible=False),
        annotations=[
            label(0, 1, names["row"], MUTED, xref="paper", yref="paper", xanchor="left"),
            label(
                middle,
                float(curves.envelope(run.log_M).max()),
                names["envelope"],
                ENVELOPE,
                yanchor="bottom",
            ),
            label(middle, 0, names["f"], yanchor="bottom"),
        ],
        legend={"x": 1, "xanchor": "right", "y": 0.78, "bgcolor": CARD},
        hovermode=False,
    )
