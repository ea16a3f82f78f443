"""Each sampling method at work, above the histogram that its draws are filling."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rejection_lab.figures.cloud import cloud_top, cloud_traces, point_heights, rounded
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, EXTRA, MUTED, REJECT, TARGET, WRONG
from rejection_lab.figures.curves import Curves, power_label, readable_power
from rejection_lab.figures.histogram import bin_edges, histogram_bars, histogram_figure
from rejection_lab.figures.style import (
    Figure,
    Frame,
    Trace,
    axis,
    density,
    dots,
    line,
    ring,
    without_hover,
)
from rejection_lab.lessons.compare.demonstration import LENGTH, Inversions, Walk, Weighted
from sampler import Run
from sampler.arrays import Draws, Floats
from sampler.integrate.line.law import Law

COLOURS = {"inverse": ENVELOPE, "rejection": ACCEPT, "importance": EXTRA, "metropolis": WRONG}
COUNTS = (*range(1, 13), 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, LENGTH)
# Until this many draws the bars pile up towards f; scaled to area 1 they would leave the plot.
_FULL_PILE = 60
_MOST_PATHS = 50
_MOST_CROSSES = 200
_RING = 14
_BARE: dict[str, Any] = {"showticklabels": False, "ticks": ""}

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


def inverse_picture(back: Backdrop, draws: Inversions) -> Picture:
    colour, left = COLOURS["inverse"], back.curves.view[0]
    x, u = back.across(draws.x), rounded(draws.u, 1)
    cdf = line(back.curves.x, rounded(back.law.cdf(back.curves.x), 1), TARGET, back.names["cdf"])
    cdf["line"]["shape"] = "hv" if back.discrete else "linear"

    def paths(part: slice) -> tuple[Floats, Floats]:
        """From each u across to the CDF and down to the axis."""
        zero = np.zeros_like(u[part])
        corners = [zero + left, x[part], x[part], zero + np.nan], [u[part], u[part], zero, zero]
        return np.ravel(corners[0], order="F"), np.ravel(corners[1], order="F")

    def moving(count: int) -> list[Trace]:
        latest = slice(count - 1, count)
        return [
            line(*paths(slice(max(count - _MOST_PATHS, 0), count)), f"{colour}/0.22", width=1),
            line(*paths(latest), colour, back.names["path"], width=3),
            dots([left, x[count - 1]], [u[count - 1], 0], colour, size=11, cliponaxis=False),
        ]

    upright = axis("u", (0, 1.03))
    return _staged(back, colour, [cdf], moving, lambda _: upright, lambda n: (draws.x[:n], None))


def rejection_picture(back: Backdrop, run: Run) -> Picture:
    x, heights = back.across(run.x), point_heights(back.curves, run)

    def cloud(count: int) -> list[Trace]:
        return cloud_traces(back.curves, run, back.names, count, discrete=back.discrete)

    def moving(count: int) -> list[Trace]:
        return [*cloud(count)[:2], ring([x[count - 1]], [heights[count - 1]], _RING)]

    def kept(count: int) -> tuple[Draws, None]:
        return run.x[:count][run.accepted[:count]], None

    upright = axis("u M g(x)", (0, cloud_top(back.curves, run.log_M)), **_BARE)
    return _staged(back, COLOURS["rejection"], cloud(1)[2:], moving, lambda _: upright, kept)


def importance_picture(back: Backdrop, draws: Weighted) -> Picture:
    colour, curves = COLOURS["importance"], back.curves
    # The weights are Z on average.
    log_top = max(draws.log_ratio.max(), back.law.log_Z)
    power = readable_power(log_top)
    log_unit = power * math.log(10)
    top = 1.08 * math.exp(log_top - log_unit)
    x, weights = back.across(draws.x), rounded(np.exp(draws.log_ratio - log_unit), top)
    with np.errstate(all="ignore"):
        ratio = rounded(np.exp(curves.log_f - curves.log_g - log_unit), top)
    curve = line(curves.x, ratio, MUTED, back.names["ratio"], width=1.5, dash="dot")

    def moving(count: int) -> list[Trace]:
        stems = density(x[:count], weights[:count], colour, back.names["stems"], discrete=True)
        # Many stems stay visible, and their shade shows where g proposes most.
        stems["marker"]["size"] = max(stems["marker"]["size"], 4)
        shade = f"{colour}/{min(count**-0.5 * 4, 1):.2f}"
        stems["error_y"] |= {"thickness": 1.2, "color": shade, "visible": True}
        return [stems, ring([x[count - 1]], [weights[count - 1]], _RING)]

    upright = axis(back.names["weight"] + power_label(power), (0, top))
    return _staged(
        back, colour, [curve], moving, lambda _: upright, lambda n: (draws.x[:n], draws.weights[:n])
    )


def metropolis_picture(back: Backdrop, walk: Walk) -> Picture:
    colour, x, proposed = COLOURS["metropolis"], back.across(walk.x), back.across(walk.proposed)

    def moving(count: int) -> list[Trace]:
        few = count <= _MOST_CROSSES
        refused = np.flatnonzero(~walk.accepted[: count if few else 0])
        steps = np.arange(count + 1)
        trace = line(x[: count + 1], steps, colour, back.names["chain"], width=2 if few else 1)
        return [
            dots(proposed[refused], refused + 1, REJECT, back.names["refused"], size=7),
            {**trace, "mode": "lines+markers" if count <= _MOST_PATHS else "lines"},
            ring([x[count]], [count], _RING),
        ]

    def downwards(count: int) -> dict[str, object]:
        last = max(count, 12)
        return axis(back.names["step"], (1.04 * last, -0.04 * last))

    return _staged(back, colour, [], moving, downwards, lambda n: (walk.x[1 : n + 1], None))


def _staged(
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
        lower = axis(back.names["pile"], (0, max(usual, pile["y"].max())), **_BARE)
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
