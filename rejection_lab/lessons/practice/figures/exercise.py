"""The picture of an exercise: f under an envelope, with M, u or the number of trials to move."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from rejection_lab.figures.cloud import cloud_figure, cloud_top, cloud_traces, rounded
from rejection_lab.figures.colours import ACCEPT, INK, REJECT, WRONG
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.style import Figure, Trace, dots, line
from rejection_lab.lessons.practice.exercises.questions import Trial
from sampler import Run

# A figure, and for each position of its slider the traces that differ there.
Picture = tuple[Figure, list[dict[str, Trace]]]


def envelope_picture(
    curves: Curves, run: Run, Ms: Sequence[float], names: Mapping[str, str]
) -> Picture:
    """Envelopes of several heights, with the part of f that each leaves out shaded."""
    top = cloud_top(curves, math.log(Ms[len(Ms) * 2 // 5]))
    figure = cloud_figure(curves, run, names, 0, top=top)
    f = figure["data"][3]["y"]
    shade = {"fill": "tonexty", "fillcolor": f"{WRONG}/0.35", "hoverinfo": "skip"}
    figure["data"][:2] = [
        line(curves.x, f, WRONG, width=0, hoverinfo="skip"),
        line(curves.x, f, WRONG, names["uncovered"], width=0, **shade),
    ]
    roofs = (rounded(curves.envelope(math.log(M)), top) for M in Ms)
    return figure, [{"0": {"y": np.minimum(roof, f)}, "2": {"y": roof}} for roof in roofs]


def cloud_picture(
    curves: Curves, runs: Sequence[tuple[Run, int]], names: Mapping[str, str]
) -> Picture:
    """The first trials of each run, under its own envelope. The last has the highest."""
    figure = cloud_figure(curves, runs[-1][0], names, 0)
    clouds = (cloud_traces(curves, run, names, count)[:3] for run, count in runs)
    return figure, [{str(place): trace for place, trace in enumerate(one)} for one in clouds]


def trial_picture(
    curves: Curves, run: Run, trials: Sequence[Trial], names: Mapping[str, str]
) -> Picture:
    """One x with several u: the point climbs the line from the axis to the envelope."""
    x, unit = trials[0].x, math.exp(-curves.log_unit)
    f, roof = trials[0].f * unit, trials[0].f / trials[0].chance * unit
    top = max(cloud_top(curves, run.log_M), 1.06 * roof)
    figure = cloud_figure(curves, run, {key: names[key] for key in ("f", "envelope")}, 0, top=top)
    figure["data"][:2] = [
        line([x, x], [0, f], f"{ACCEPT}/0.55", names["accepted"], width=6, legendrank=3),
        line([x, x], [f, roof], f"{REJECT}/0.7", names["rejected"], width=3, legendrank=4),
    ]
    figure["data"].append(dots([], [], INK))
    points = (
        dots([x], [trial.u * roof], ACCEPT if trial.accepted else REJECT, size=15)
        for trial in trials
    )
    return figure, [{"4": point} for point in points]
