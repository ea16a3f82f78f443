"""A run's trials as points under the envelope: dots where accepted, crosses where rejected."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from rejection_lab.figures.colours import ACCEPT, REJECT, TARGET
from rejection_lab.figures.curves import Curves, power_label, scaled
from rejection_lab.figures.envelope import envelope_trace
from rejection_lab.figures.style import (
    Figure,
    Trace,
    axis,
    density,
    dots,
    figure,
    jitter,
    without_hover,
)
from sampler import Problem, Run
from sampler.arrays import Bools, Floats

MOST_POINTS = 1200
# An envelope higher than this many peaks of f runs off the plot, so that f stays readable.
_TALLEST = 6


def rounded(values: ArrayLike, span: float) -> Floats:
    """To a fraction of a pixel on an axis of this length, which keeps the page light."""
    return np.round(np.asarray(values, dtype=float), 4 - math.floor(math.log10(span)))


def cloud_top(curves: Curves, log_M: float) -> float:
    """The height that shows both f and the envelope."""
    over = np.clip(log_M + curves.log_peak_g - curves.log_peak_f, 0, math.log(_TALLEST))
    return 1.06 * math.exp(curves.log_peak_f + over - curves.log_unit)


def plotted_log_M(problem: Problem) -> float:
    """The smallest valid ln M, or else one that wastes half the trials and still fails."""
    if problem.bound.log_M is not None:
        return problem.bound.log_M
    assert problem.log_Z is not None
    return problem.log_Z + math.log(2)


def point_heights(curves: Curves, run: Run, count: int = MOST_POINTS) -> Floats:
    """u M g(x) for the first trials."""
    return run.u[:count] * scaled(run.log_g[:count] + run.log_M, curves.log_unit)


def marks(x: Floats, y: Floats, kept: Bools, names: Mapping[str, str]) -> list[Trace]:
    """The rejected points and the accepted ones."""
    kinds = ((~kept, REJECT, "rejected", 4), (kept, ACCEPT, "accepted", 3))
    # An empty trace would lose its place in the legend.
    points = [(x[which], y[which]) if which.any() else ([np.nan],) * 2 for which, *_ in kinds]
    return [
        dots(across, up, colour, names.get(name, ""), legendrank=rank)
        for (across, up), (_, colour, name, rank) in zip(points, kinds, strict=True)
    ]


def cloud_traces(
    curves: Curves,
    run: Run,
    names: Mapping[str, str],
    count: int = MOST_POINTS,
    *,
    discrete: bool = False,
) -> list[Trace]:
    """Rejected points, accepted points, f and the envelope, for the first `count` trials.

    `names` holds the legend's `rejected`, `accepted`, `envelope` and `f`; any may be left out.
    """
    (lo, hi), top = curves.view, cloud_top(curves, run.log_M)
    x, kept = run.x[:count].astype(float), run.accepted[:count]
    if discrete:
        x += jitter(x.size, 0.5)
    x, y = rounded(x, hi - lo), rounded(point_heights(curves, run, count), top)
    envelope, f = (
        rounded(np.minimum(heights, 1e3 * top), top)
        for heights in (curves.envelope(run.log_M), curves.f)
    )
    across = rounded(curves.x, (hi - lo) / 10)
    traces = [
        *marks(x, y, kept, names),
        {**density(across, f, TARGET, names.get("f", ""), discrete=discrete), "legendrank": 1},
        envelope_trace(across, envelope, names.get("envelope", ""), discrete=discrete),
    ]
    return without_hover(traces)


def cloud_figure(
    curves: Curves,
    run: Run,
    names: Mapping[str, str],
    count: int = MOST_POINTS,
    *,
    discrete: bool = False,
    top: float | None = None,
) -> Figure:
    """`names` also holds the axis title `height`. Pass one `top` to figures side by side."""
    title = names.get("height", "") + power_label(curves.power)
    return figure(
        cloud_traces(curves, run, names, count, discrete=discrete),
        axis("x", curves.view, showgrid=False),
        axis(title, (0, top or cloud_top(curves, run.log_M)), showgrid=False),
    )
