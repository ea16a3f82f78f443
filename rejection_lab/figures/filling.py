"""A sampling method at work, above the histogram that its draws are filling."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.histogram import bin_edges, histogram_bars, histogram_figure
from rejection_lab.figures.style import Figure, Frame, Trace, axis, without_hover
from sampler.arrays import Draws, Floats
from sampler.integrate.line.law import Law

LENGTH = 1000
COUNTS = (*range(1, 13), 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, LENGTH)
# The counts at which a clicker stops.
STOPS = (1, 2, 3, 20, 100, LENGTH)
BARE: dict[str, Any] = {"showticklabels": False, "ticks": ""}
# Until this many draws the bars pile up towards f; scaled to area 1 they would leave the plot.
_FULL_PILE = 60

Picture = tuple[Figure, list[Frame]]


@dataclass(frozen=True)
class Backdrop:
    """What the pictures share. `names` holds the words of legends and axes."""

    curves: Curves
    law: Law
    discrete: bool
    names: Mapping[str, str]

    def across(self, x: Draws) -> Floats:
        lo, hi = self.curves.view
        return rounded(np.clip(x, lo - (hi - lo), hi + (hi - lo)), hi - lo)


def filling_picture(
    back: Backdrop,
    colour: str,
    fixed: list[Trace],
    moving: Callable[[int], list[Trace]],
    upright: Callable[[int], dict[str, object]],
    sample: Callable[[int], tuple[Draws, Floats | None]],
) -> Picture:
    """Two panels on one x axis. The functions take the number of evaluations or draws so far."""
    edges = bin_edges(back.law.view, LENGTH, discrete=back.discrete)
    below = histogram_figure(
        back.curves, back.law.log_Z, np.empty(0), edges, {}, discrete=back.discrete
    )
    layout, f = below["layout"], {**below["data"][1], "yaxis": "y2"}
    usual = 1.25 * layout["yaxis"]["range"][1]
    frames: list[Frame] = []
    for count in COUNTS:
        draws, weights = sample(count)
        pile = histogram_bars(draws, edges, colour, weights=weights)
        pile |= {"y": pile["y"] * min(len(draws) / _FULL_PILE, 1), "yaxis": "y2"}
        traces = without_hover([pile, *moving(count)])
        lower = axis(back.names["pile"], (0, max(usual, pile["y"].max())), **BARE)
        frames.append(
            {
                "value": count,
                "text": f"{count:,}",
                "traces": {str(place): trace for place, trace in enumerate(traces)},
                "layout": {
                    "yaxis": {**upright(count), "domain": [0.35, 1], "showgrid": False},
                    "yaxis2": {**lower, "domain": [0, 0.31], "showgrid": False},
                },
            }
        )
    layout["xaxis"] |= {"anchor": "y2"}
    layout |= frames[0]["layout"]
    data = [*frames[0]["traces"].values(), *without_hover(fixed), f]
    return {"data": data, "layout": layout}, frames
