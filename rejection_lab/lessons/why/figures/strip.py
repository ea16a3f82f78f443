"""The regions of the proof: under the envelope, under f, and a strip through both."""

from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.cloud import cloud_top
from rejection_lab.figures.colours import ACCEPT, ENVELOPE
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.sketch import label, outlines, region
from rejection_lab.figures.style import Figure, axis, figure


def strip_figure(
    curves: Curves, log_M: float, ends: tuple[float, float], names: Mapping[str, str]
) -> Figure:
    roof = curves.envelope(log_M)
    x = np.union1d(ends, curves.x[(curves.x > ends[0]) & (curves.x < ends[1])])
    top = cloud_top(curves, log_M)
    f_here, roof_here = np.interp(x, curves.x, curves.f), np.interp(x, curves.x, roof)
    traces = [
        region(curves.x, roof, f"{ENVELOPE}/0.12", curves.f),
        region(curves.x, curves.f, f"{ACCEPT}/0.22"),
        region(x, roof_here, f"{ENVELOPE}/0.45", f_here),
        region(x, f_here, ACCEPT),
        *outlines(curves, log_M, names),
    ]
    width = label(sum(ends) / 2, min(float(roof_here.max()), top), "dx", yanchor="bottom")
    return figure(
        traces,
        axis("x", curves.view, showgrid=False),
        axis(names["height"], (0, 1.08 * top), showgrid=False),
        annotations=[width],
        hovermode=False,
    )
