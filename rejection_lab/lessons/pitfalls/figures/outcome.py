"""A sampler before it runs, and what it really drew."""

import math
from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, TARGET
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.histogram import histogram_figure
from rejection_lab.figures.sketch import outlines, region
from rejection_lab.figures.style import Figure, Trace, axis, figure, line
from rejection_lab.lessons.pitfalls.mistakes import Outcome
from sampler.arrays import Floats


def set_up_figure(curves: Curves, log_M: float, top: float, names: Mapping[str, str]) -> Figure:
    traces = [
        region(curves.x, curves.envelope(log_M), f"{ENVELOPE}/0.1"),
        region(curves.x, curves.f, f"{ACCEPT}/0.2"),
        *outlines(curves, log_M, names),
    ]
    x, y = axis("x", curves.view, showgrid=False), axis(names["height"], (0, top), showgrid=False)
    return figure(traces, x, y, hovermode=False)


def sampled_line(x: Floats, heights: Floats, colour: str, names: Mapping[str, str]) -> Trace:
    return line(x, heights, colour, names.get("sampled", ""), dash="dot", width=3.5)


def drawn_figure(
    curves: Curves, outcome: Outcome, edges: Floats, colour: str, names: Mapping[str, str]
) -> Figure:
    """The histogram of the draws, against f and against the density that they really follow."""
    log_Z = outcome.problem.log_Z
    assert log_Z is not None
    peak = math.exp(curves.log_peak_f - log_Z)
    picture = histogram_figure(curves, log_Z, outcome.run.samples, edges, names, colour=colour)
    sampled = rounded(np.exp(outcome.log_pdf(curves.x)), peak)
    picture["data"].append(sampled_line(curves.x, sampled, colour, names))
    return picture


def tails_figure(curves: Curves, outcome: Outcome, colour: str, names: Mapping[str, str]) -> Figure:
    """The two densities on a log axis, where a missing tail shows. f must have area 1."""
    traces = [
        line(curves.x, curves.f, TARGET, names["f"], legendrank=1),
        sampled_line(curves.x, np.exp(outcome.log_pdf(curves.x)), colour, names),
    ]
    y = axis(names["density"], (1e-8, 2), type="log", dtick=2)
    return figure(traces, axis("x", curves.view, showgrid=False), y)
