"""A histogram of simulated totals, with those beyond a limit in a colour of their own."""

from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import ACCEPT, EXTRA, MUTED, TARGET
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.histogram import histogram_bars
from rejection_lab.figures.style import Figure, axis, figure, line
from sampler.arrays import Floats

VIEW = (0, 12)
_EDGES = np.linspace(*VIEW, 25)
_LEAST_TOP = 0.36


def totals_figure(curves: Curves, totals: Floats, limit: float, names: Mapping[str, str]) -> Figure:
    """`names` holds the legend's `short`, `long` and `f`, and the titles `hours` and `density`."""
    beyond = _EDGES[:-1] >= limit
    traces = []
    for name, colour, part in (("short", ACCEPT, ~beyond), ("long", EXTRA, beyond)):
        columns = histogram_bars(totals, _EDGES, colour, names[name])
        traces.append({**columns, "x": columns["x"][part], "y": columns["y"][part].round(4)})
    top = max(_LEAST_TOP, 1.05 * max(columns["y"].max() for columns in traces))
    traces += [
        line([limit, limit], [0, top], MUTED, width=1.2, dash="dot"),
        line(curves.x, rounded(curves.f, top), TARGET, names["f"]),
    ]
    x = axis(names["hours"], VIEW, showgrid=False, dtick=1, tickangle=0)
    y = axis(names["density"], (0, top), showgrid=False)
    return figure(traces, x, y, hovermode=False, barmode="overlay")
