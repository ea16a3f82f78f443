"""Each sampling method at work, above the histogram that its draws are filling."""

import math

import numpy as np

from rejection_lab.figures.cloud import cloud_top, cloud_traces, point_heights, rounded
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, EXTRA, MUTED, REJECT, WRONG
from rejection_lab.figures.curves import power_label, readable_power
from rejection_lab.figures.filling import BARE, Backdrop, Picture, filling_picture
from rejection_lab.figures.style import (
    Trace,
    axis,
    density,
    dots,
    line,
    ring,
)
from rejection_lab.lessons.compare.demonstration import Walk, Weighted
from sampler import Run
from sampler.arrays import Draws

COLOURS = {"inverse": ENVELOPE, "rejection": ACCEPT, "importance": EXTRA, "metropolis": WRONG}
_MOST_MARKERS = 50
_MOST_CROSSES = 200
_RING = 14


def rejection_picture(back: Backdrop, run: Run) -> Picture:
    x, heights = back.across(run.x), point_heights(back.curves, run)

    def cloud(count: int) -> list[Trace]:
        return cloud_traces(back.curves, run, back.names, count, discrete=back.discrete)

    def moving(count: int) -> list[Trace]:
        return [*cloud(count)[:2], ring([x[count - 1]], [heights[count - 1]], _RING)]

    def kept(count: int) -> tuple[Draws, None]:
        return run.x[:count][run.accepted[:count]], None

    upright = axis("u M g(x)", (0, cloud_top(back.curves, run.log_M)), **BARE)
    return filling_picture(
        back, COLOURS["rejection"], cloud(1)[2:], moving, lambda _: upright, kept
    )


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
    return filling_picture(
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
            {**trace, "mode": "lines+markers" if count <= _MOST_MARKERS else "lines"},
            ring([x[count]], [count], _RING),
        ]

    def downwards(count: int) -> dict[str, object]:
        last = max(count, 12)
        return axis(back.names["step"], (1.04 * last, -0.04 * last))

    return filling_picture(back, colour, [], moving, downwards, lambda n: (walk.x[1 : n + 1], None))
