"""The ball in its cube: a cut through both, and the first two coordinates of the trials."""

import math
from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.cloud import marks, rounded
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, TARGET
from rejection_lab.figures.histogram import histogram_bars
from rejection_lab.figures.style import Figure, Trace, axis, figure, line
from sampler.methods import BallRun, coordinate_density

_EDGE = (-1.08, 1.08)


def _outlines(reach: float, names: Mapping[str, str]) -> list[Trace]:
    turn = np.linspace(0, 2 * math.pi, 73)
    corners = np.array([-1, 1, 1, -1, -1]) * reach, [-1, -1, 1, 1, -1]
    return [
        line(*corners, ENVELOPE, names.get("cube", ""), dash="dash", legendrank=2),
        line(np.cos(turn).round(4), np.sin(turn).round(4), TARGET, names["ball"], legendrank=1),
    ]


def section_figure(dimension: int, largest: int, names: Mapping[str, str]) -> Figure:
    """The plane through two opposite edges of the cube, whose corners are √d from the centre."""
    cube, ball = _outlines(math.sqrt(dimension - 1), names)
    traces = [
        {**cube, "fill": "toself", "fillcolor": f"{ENVELOPE}/0.1"},
        {**ball, "fill": "toself", "fillcolor": f"{ACCEPT}/0.2"},
    ]
    reach = 1.04 * math.sqrt(largest - 1)
    x = axis(names["diagonal"], (-reach, reach), showgrid=False, constrain="domain")
    y = axis("x₁", (-2, 2), showgrid=False, scaleanchor="x", constrain="domain")
    return figure(traces, x, y, hovermode=False)


def plane_figure(run: BallRun, count: int, names: Mapping[str, str]) -> Figure:
    points = marks(
        rounded(run.x[:count], 10), rounded(run.y[:count], 10), run.accepted[:count], names
    )
    square = {"showgrid": False, "constrain": "domain", "dtick": 1}
    return figure(
        [*points, *_outlines(1, {"ball": names["ball"]})],
        axis("x₁", _EDGE, **square),
        axis("x₂", _EDGE, scaleanchor="x", **square),
    )


def coordinate_figure(
    run: BallRun, dimension: int, colour: str, names: Mapping[str, str]
) -> Figure:
    """The first coordinate of the draws against its true density, or the word `nothing`."""
    x = np.linspace(-1, 1, 81)
    columns = histogram_bars(run.x[run.accepted], np.linspace(-1, 1, 21), colour)
    heights = coordinate_density(dimension, x).round(4)
    top = 1.3 * max(heights.max(), columns["y"].max())
    note = {"mode": "text", "text": ["" if run.accepted.any() else names["nothing"]]}
    traces = [
        columns,
        line(x.round(3), heights, TARGET),
        line([0], [0.9 * top], colour, textfont={"color": colour}) | note,
    ]
    return figure(
        traces, axis("x₁", _EDGE, showgrid=False), axis(names["density"], (0, top), showgrid=False)
    )
