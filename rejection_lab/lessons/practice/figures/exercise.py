"""The pictures of exercises. Most show f under an envelope, with one number to move."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from rejection_lab.figures.cloud import cloud_figure, cloud_top, cloud_traces, rounded
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, INK, MUTED, REJECT, TARGET, WRONG
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.envelope import envelope_trace
from rejection_lab.figures.style import Figure, Trace, axis, bars, dots, figure, line
from rejection_lab.lessons.practice.exercises.on_a_pair import Trial
from sampler import Run
from sampler.arrays import Floats

# A figure, and for each position of its slider the traces that differ there.
Picture = tuple[Figure, list[dict[str, Trace]]]


def _without_points(names: Mapping[str, str]) -> dict[str, str]:
    return {**names, "accepted": "", "rejected": ""}


def envelope_picture(
    curves: Curves, run: Run, Ms: Sequence[float], names: Mapping[str, str]
) -> Picture:
    """Envelopes of several heights, with the part of f that each leaves out shaded."""
    top = cloud_top(curves, math.log(Ms[len(Ms) * 2 // 5]))
    base = cloud_figure(curves, run, names, 0, top=top)
    f = base["data"][2]["y"]
    shade = {"fill": "tonexty", "fillcolor": f"{WRONG}/0.35", "hoverinfo": "skip"}
    base["data"][:2] = [
        line(curves.x, f, WRONG, width=0, hoverinfo="skip"),
        line(curves.x, f, WRONG, names["uncovered"], width=0, **shade),
    ]
    roofs = (rounded(curves.envelope(math.log(M)), top) for M in Ms)
    return base, [{"0": {"y": np.minimum(roof, f)}, "3": {"y": roof}} for roof in roofs]


def cloud_picture(
    curves: Curves, runs: Sequence[tuple[Run, int]], names: Mapping[str, str]
) -> Picture:
    """The first trials of each run, under its own envelope. The last has the highest."""
    base = cloud_figure(curves, runs[-1][0], names, 0)
    clouds = (cloud_traces(curves, run, names, count) for run, count in runs)
    return base, [{"0": rejected, "1": kept, "3": roof} for rejected, kept, _, roof in clouds]


def trial_picture(
    curves: Curves, run: Run, trials: Sequence[Trial], names: Mapping[str, str], *, judged: bool
) -> Picture:
    """One x with several u: the point climbs the line from the axis to the envelope.

    Unless it is `judged`, nothing says on which side of f the point lies.
    """
    x, unit = trials[0].x, math.exp(-curves.log_unit)
    f, roof = trials[0].f * unit, trials[0].f / trials[0].chance * unit
    top = max(cloud_top(curves, run.log_M), 1.06 * roof)
    base = cloud_figure(curves, run, _without_points(names), 0, top=top)
    below, above = (f"{ACCEPT}/0.55", f"{REJECT}/0.7") if judged else (MUTED, MUTED)
    named = names if judged else _without_points(names)
    base["data"][:2] = [
        line([x, x], [0, f], below, named["accepted"], width=6 if judged else 1, legendrank=3),
        line([x, x], [f, roof], above, named["rejected"], width=3 if judged else 1, legendrank=4),
    ]
    base["data"].append(dots([], [], INK))
    colours = [(ACCEPT if trial.accepted else REJECT) if judged else INK for trial in trials]
    points = (
        dots([x], [trial.u * roof], colour, size=15)
        for trial, colour in zip(trials, colours, strict=True)
    )
    return base, [{"4": point} for point in points]


def family_picture(
    curves: Curves, run: Run, roofs: Sequence[Floats], names: Mapping[str, str]
) -> Picture:
    """f under envelopes of several shapes."""
    top = 1.5 * cloud_top(curves, run.log_M)
    base = cloud_figure(curves, run, _without_points(names), 0, top=top)
    return base, [{"3": {"y": rounded(roof, top)}} for roof in roofs]


def table_picture(
    x: Sequence[int], f: Floats, g: Floats, Ms: Sequence[float], names: Mapping[str, str]
) -> Picture:
    """Bars of f, under the steps of Mg."""
    steps = envelope_trace([x[0] - 0.5, *(k + 0.5 for k in x)], [], names["envelope"])
    steps["line"]["shape"] = "hv"
    top = 1.1 * max(f.max(), (f / g).max() * g.max())
    traces = [bars(list(x), f, f"{TARGET}/0.55", names["f"], width=0.5), steps]
    base = figure(traces, axis("x", dtick=1), axis(names["height"], (0, top), showgrid=False))
    return base, [{"1": {"y": M * np.append(g, g[-1])}} for M in Ms]


def inverse_picture(x: Floats, cdf: Floats, points: Sequence[tuple[float, float]]) -> Picture:
    """From each u across to the distribution function, and down to its x."""
    traces = [line(x, cdf, TARGET, "F"), line([], [], ENVELOPE, dash="dash"), dots([], [], ACCEPT)]
    base = figure(traces, axis("x", (x[0], x[-1])), axis("u", (0, 1.02)))
    return base, [
        {"1": {"x": [x[0], at, at], "y": [u, u, 0]}, "2": dots([at], [u], ACCEPT, size=11)}
        for u, at in points
    ]


def output_figure(curves: Curves, output: Floats, names: Mapping[str, str]) -> Figure:
    """f beside the density of what a program returns."""
    traces = [
        line(curves.x, output, WRONG, names["output"], fill="tozeroy", fillcolor=f"{WRONG}/0.2"),
        line(curves.x, curves.f, TARGET, names["f"], dash="dot"),
    ]
    return figure(
        traces, axis("x", curves.view, showgrid=False), axis(names["density"], rangemode="tozero")
    )
