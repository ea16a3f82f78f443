"""The axes and fixed curves of the player's three plots. All that moves is on a canvas."""

import math
from typing import Any

import numpy as np

from rejection_lab.figures.colours import TARGET
from rejection_lab.figures.curves import Curves, scaled
from rejection_lab.figures.style import Figure, axis, density, figure
from sampler.arrays import Floats
from sampler.integrate.line.law import Law

_FIXED: dict[str, Any] = {"automargin": False, "showgrid": False}


def _x_axis(limits: tuple[float, float], discrete: bool) -> dict[str, Any]:
    width, reach = limits[1] - limits[0], max(map(abs, limits))
    ticks: dict[str, Any] = {"tickangle": 0, "minexponent": 5}
    if discrete and width < 24:
        ticks["dtick"] = math.ceil(width / 12)
    if 1 < reach < 1e12 and reach > 100 * width:
        ticks |= {"exponentformat": "none", "nticks": 6}
    return axis("", limits, **_FIXED, **ticks)


def _curve(curves: Curves, heights: Floats, peak: float, discrete: bool) -> list[dict[str, Any]]:
    shown = heights != 0 if discrete else slice(None)
    # A pole is cut off far above the plot.
    rounded = np.clip(heights, -1e4 * peak, 1e4 * peak).astype(
        "f4" if 1e-25 < peak < 1e25 else "f8"
    )
    return [density(curves.plot_x[shown], rounded[shown], TARGET, discrete=discrete)]


def main_plot(curves: Curves, discrete: bool) -> Figure:
    peak = math.exp(curves.log_peak_f - curves.log_unit)
    traces = _curve(curves, curves.f, peak, discrete)
    return figure(traces, _x_axis(curves.view, discrete), axis(**_FIXED, nticks=7))


def rate_panel(trials: int) -> Figure:
    decades = [10**power for power in range(len(str(trials)))]
    labels = [
        f"{value:,}" if value < 10**4 else f"10<sup>{len(str(value)) - 1}</sup>"
        for value in decades
    ]
    x = axis(
        "", (1, max(trials, 2) * 1.15), type="log", tickvals=decades, ticktext=labels, **_FIXED
    )
    return figure([], x, axis(**_FIXED, nticks=4))


def histogram_panel(
    curves: Curves, law: Law | None, limits: tuple[float, float], discrete: bool
) -> Figure:
    traces = []
    if law is not None:
        peak = math.exp(curves.log_peak_f - law.log_Z)
        traces = _curve(curves, scaled(curves.log_f, curves.log_peak_f) * peak, peak, discrete)
    return figure(traces, {"nticks": 6, **_x_axis(limits, discrete)}, axis(**_FIXED, nticks=4))
