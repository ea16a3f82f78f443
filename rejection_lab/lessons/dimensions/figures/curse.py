"""The acceptance rate against the dimension, and the trace of a chain in one dimension."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, EXTRA, MUTED, WRONG
from rejection_lab.figures.style import Figure, axis, dots, figure, line, ring, without_hover
from rejection_lab.lessons.dimensions.growth import MOST_DIMENSIONS, ChainTrace, RadialPair, Tally

_LN10 = math.log(10)
_LEAST_DECADES, _MOST_TICKS, _TRACE_POINTS = 6, 7, 700
_TICK_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
MARKER = "3"


def rate_figure(scene: RadialPair, tallies: Sequence[Tally], names: Mapping[str, str]) -> Figure:
    """Rates leave float range, so the axis holds their exponents and is labelled as a log axis."""
    every = np.unique(np.round(np.geomspace(1, MOST_DIMENSIONS, 200))).astype(int)
    seen, empty = ([one for one in tallies if bool(one.accepted) == kind] for kind in (True, False))
    traces = [
        line(every, [scene.log_rate(d) / _LN10 for d in every], ENVELOPE, names["theory"]),
        dots(
            [one.dimension for one in seen],
            np.log10([one.rate for one in seen]),
            ACCEPT,
            names["simulated"],
            size=7,
        ),
        dots(
            [one.dimension for one in empty],
            np.log10([one.upper_limit for one in empty]),
            WRONG,
            names["none"],
            marker={"symbol": "triangle-down", "size": 8, "color": WRONG},
        ),
        ring([], [], 18, cliponaxis=False),
    ]
    ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
    across = axis(names["dimension"], (0.9, 1.15 * MOST_DIMENSIONS), type="log", tickvals=ticks)
    return figure(without_hover(traces), across, {})


def rate_changes(scene: RadialPair, dimension: int, title: str) -> dict[str, Any]:
    """The marker at one dimension, and an axis that is deep enough to show it."""
    exponent = scene.log_rate(dimension) / _LN10
    depth = max(_LEAST_DECADES, -1.12 * exponent)
    step = next(step for step in _TICK_STEPS if depth / step <= _MOST_TICKS)
    powers = range(0, -math.ceil(depth) - 1, -step)
    labels = [f"10<sup>−{-power}</sup>" if power else "1" for power in powers]
    up = axis(title, (-depth, 0.05 * depth), tickvals=list(powers), ticktext=labels)
    return {"traces": {MARKER: {"x": [dimension], "y": [exponent]}}, "layout": {"yaxis": up}}


def walk_figure(walk: ChainTrace, spread: float, names: Mapping[str, str]) -> Figure:
    """The first coordinate, over a band of two standard deviations that should hold most."""
    steps = np.arange(0, len(walk.x), math.ceil(len(walk.x) / _TRACE_POINTS))
    band = line(
        [0, len(walk.x), len(walk.x), 0],
        2 * spread * np.array([1, 1, -1, -1]),
        MUTED,
        names["band"],
        width=0,
        fill="toself",
        fillcolor=f"{ACCEPT}/0.13",
    )
    trace = line(
        steps, rounded(walk.x[steps], spread), EXTRA, names["chain"], width=1.3, legendrank=1
    )
    return figure(
        without_hover([band, trace]),
        axis(names["step"], (0, len(walk.x)), showgrid=False, exponentformat="none"),
        axis(names["coordinate"], (-4 * spread, 4 * spread), showgrid=False),
    )
