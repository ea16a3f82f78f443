"""The axes of the player's three plots. All that is inside them is on a canvas."""

import math
from typing import Any

from rejection_lab.figures.style import Figure, axis, figure

_FIXED: dict[str, Any] = {"automargin": False, "showgrid": False}


def _x_axis(limits: tuple[float, float], discrete: bool) -> dict[str, Any]:
    width, reach = limits[1] - limits[0], max(map(abs, limits))
    ticks: dict[str, Any] = {"tickangle": 0, "minexponent": 5}
    if discrete and width < 24:
        ticks["dtick"] = math.ceil(width / 12)
    if 1 < reach < 1e12 and reach > 100 * width:
        ticks |= {"exponentformat": "none", "nticks": 6}
    return axis("", limits, **_FIXED, **ticks)


def main_plot(limits: tuple[float, float], discrete: bool) -> Figure:
    return figure([], _x_axis(limits, discrete), axis(**_FIXED, nticks=7))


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


def histogram_panel(limits: tuple[float, float], discrete: bool) -> Figure:
    return figure([], {"nticks": 6, **_x_axis(limits, discrete)}, axis(**_FIXED, nticks=4))
