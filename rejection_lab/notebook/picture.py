"""A run as an ordinary Plotly figure."""

import re
from functools import cache
from typing import Any

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from rejection_lab.assets import source
from rejection_lab.figures.cloud import cloud_figure
from rejection_lab.figures.curves import curves_of
from rejection_lab.notebook.scene import check_kind, translator
from sampler import Problem
from sampler.inputs import Seed

# From so many points, SVG is too slow to draw them.
_WEBGL_FROM = 20_000


@cache
def _colours() -> dict[str, str]:
    """The light theme's, which the style sheet gives first."""
    found = re.findall(r"--rl-(\w+): (#\w+);", source("core/base.css"))
    return {f"@{role}": colour for role, colour in reversed(found)}


def _coloured(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _coloured(value) for key, value in part.items()}
    if isinstance(part, list):
        return list(map(_coloured, part))
    if not (isinstance(part, str) and part.startswith("@")):
        return part
    role, _, opacity = part.partition("/")
    red, green, blue = hex_to_rgb(_colours()[role])
    return f"rgba({red}, {green}, {blue}, {opacity or 1})"


def figure(
    problem: Problem,
    trials: int = 1000,
    seed: Seed = 4,
    *,
    M: float | str | None = None,
    lang: str = "en",
) -> go.Figure:
    """The rejected trials, the accepted ones, f and the envelope, as four traces in that order.

    Args:
        problem: The target and the proposal.
        trials, seed, M: As for `Problem.run`.
        lang: "en" or "ja".
    """
    check_kind(problem)
    run, names = problem.run(trials, seed, M), translator(lang).section("figure.names")
    count, discrete = len(run.x), problem.target.discrete
    drawn = _coloured(cloud_figure(curves_of(problem), run, names, count, discrete=discrete))
    for trace in drawn["data"]:
        del trace["hoverinfo"]
    for points in drawn["data"][:2]:
        points["type"] = "scattergl" if count >= _WEBGL_FROM else "scatter"
    result = go.Figure(drawn).update_layout(template="plotly_white")
    return result.update_xaxes(fixedrange=False).update_yaxes(fixedrange=False)
