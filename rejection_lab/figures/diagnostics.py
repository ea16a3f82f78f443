"""The plots that check a run: f/g against M, the Q-Q plot and the waiting times."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rejection_lab.figures.colours import ACCEPT, ENVELOPE, MUTED, TARGET, WRONG
from rejection_lab.figures.curves import power_label, readable_power
from rejection_lab.figures.style import Figure, Trace, axis, bars, dots, figure, line
from sampler.arrays import Floats
from sampler.sampling.diagnostics import Quantiles, RatioCurve, Waits

Labels = Callable[[str], str]
_DECADES_BELOW, _DECADES_ABOVE = 3, 6


def ratio_figure(
    curve: RatioCurve, log_M: float, discrete: bool, label: Labels, *, too_small: bool = False
) -> Figure:
    power = readable_power(log_M)
    level = log_M / math.log(10) - power
    decades = curve.log_ratio / math.log(10) - power
    seen = decades[np.isfinite(decades)]
    highest = min(seen.max(initial=level), level + _DECADES_ABOVE)
    # Over many decades a small excess would be too thin to see.
    depth = min(0.3 + highest - level, _DECADES_BELOW) if too_small else _DECADES_BELOW
    lowest = max(seen.min(initial=level), level - depth)
    heights = np.where(decades == -np.inf, np.nan, 10 ** np.clip(decades, lowest - 9, highest + 9))
    ends = [curve.x[0], curve.x[-1]]
    traces = [
        (dots if discrete else line)(curve.x, heights, TARGET, "f/g"),
        line(ends, [10**level] * 2, ENVELOPE, "M", dash="dash"),
    ]
    if too_small and (heights > 10**level).any():
        traces.append(_excess(curve.x, heights, 10**level, label("excess"), discrete))
    title = label("log_scale") + power_label(power)
    limits = (10 ** (lowest - 0.15), 10 ** (highest + 0.25))
    ticks = {"dtick": "D2" if highest - lowest < 2 else 1, "minorloglabels": "complete"}
    ticks["exponentformat"] = "none" if highest - lowest < 2 else "power"
    return figure(traces, axis("x"), axis(title, limits, type="log", **ticks))


def _excess(x: Floats, heights: Floats, M: float, name: str, discrete: bool) -> Trace:
    """The part of f/g that lies above M."""
    if discrete:
        above = heights > M
        stems = np.stack([heights[above], np.full(above.sum(), M), np.full(above.sum(), np.nan)])
        return line(x[above].repeat(3), stems.T.ravel(), f"{WRONG}/0.6", name, width=5)
    outline = np.r_[x, x[-1], x[0]], np.r_[np.fmax(heights, M), M, M]
    return line(*outline, WRONG, name, width=0, fill="toself", fillcolor=f"{WRONG}/0.35")


def qq_figure(points: Quantiles, label: Labels) -> Figure:
    assert points.true is not None and points.observed is not None
    ends = [points.true[0], points.true[-1]]
    traces = [line(ends, ends, MUTED, width=1.5), dots(points.true, points.observed, ACCEPT)]
    return figure(traces, axis(label("true")), axis(label("draws")))


def waits_figure(waits: Waits, label: Labels) -> Figure:
    middles = waits.first + (waits.width - 1) / 2
    traces = [
        bars(middles, waits.observed, f"{ACCEPT}/0.55", label("observed")),
        dots(middles, waits.expected, TARGET, label("geometric"), size=7),
    ]
    whole: dict[str, Any] = {"dtick": 1} if middles[-1] < 12 else {}
    return figure(traces, axis(label("trials"), **whole), axis(label("share")))
