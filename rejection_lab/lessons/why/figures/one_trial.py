"""One trial at one of its stages, among the trials before it."""

import math
from collections.abc import Mapping
from typing import Any

from rejection_lab.figures.cloud import cloud_figure, point_heights
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, REJECT
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.sketch import label
from rejection_lab.figures.style import Figure, dots, line, ring
from sampler import Run

PROPOSE, DRAW_U, COMPARE, DECIDE = STAGES = (1, 2, 3, 4)


def trial_heights(run: Run, index: int) -> tuple[float, float]:
    """f and the envelope above a trial's x."""
    log_g = float(run.log_g[index])
    log_f = float(run.threshold[index]) + math.log(run.u[index]) + log_g
    return math.exp(log_f), math.exp(run.log_M + log_g)


def trial_figure(
    curves: Curves, run: Run, index: int, stage: int, names: Mapping[str, str]
) -> Figure:
    picture = cloud_figure(curves, run, names, index + (stage == DECIDE))
    for points in picture["data"][:2]:
        points["marker"]["size"] = 9
    x, y = round(float(run.x[index]), 4), round(float(point_heights(curves, run)[index]), 4)
    f, roof = (round(height, 4) for height in trial_heights(run, index))
    circle = ring([x], [y], 17, visible=stage >= DRAW_U, cliponaxis=False)
    foot = dots([x], [0], ENVELOPE, size=13, cliponaxis=False)
    foot["marker"]["symbol"] = "triangle-up"
    picture["data"] = [
        line([x, x], [0, roof], ENVELOPE, width=2, visible=stage < COMPARE),
        line([x, x], [0, f], f"{ACCEPT}/0.45", width=6, visible=stage >= COMPARE),
        line([x, x], [f, roof], f"{REJECT}/0.55", width=6, visible=stage >= COMPARE),
        *picture["data"],
        foot,
        circle,
    ]
    to_left = x > sum(curves.view) / 2
    beside: dict[str, Any] = {
        "xanchor": "right" if to_left else "left",
        "xshift": -16 if to_left else 16,
    }
    note = label(x, y, "u × Mg(x)", visible=stage >= DRAW_U, **beside)
    picture["layout"] |= {"annotations": [note], "hovermode": False}
    return picture
