"""Light curves and shaded regions for the lessons' own smooth examples."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import INK, TARGET
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.envelope import envelope_trace
from rejection_lab.figures.style import Trace, line
from sampler import Problem

_POINTS = 121


def sketch(problem: Problem, view: tuple[float, float]) -> Curves:
    """f and g on a short even grid, in a view that stays put while the problem changes."""
    lo, hi = view
    ends = np.array([*problem.target.support, *problem.proposal.support])
    ends, nudge = ends[(ends > lo) & (ends < hi)], (hi - lo) / 5000
    x = np.concatenate([np.linspace(lo, hi, _POINTS), ends - nudge, ends, ends + nudge])
    x = np.unique(rounded(x, hi - lo))
    log_f, log_g = problem.target.log_f(x), problem.proposal.log_pdf(x)
    return Curves(view, x, np.exp(log_f), log_f, log_g, 0, float(log_f.max()), float(log_g.max()))


def outlines(curves: Curves, log_M: float, names: Mapping[str, str]) -> list[Trace]:
    """f and the envelope, with the legend's `envelope` and `f` if `names` has them."""
    peak = math.exp(curves.log_peak_f)
    roof = rounded(curves.envelope(log_M), peak)
    return [
        line(curves.x, rounded(curves.f, peak), TARGET, names.get("f", ""), legendrank=1),
        envelope_trace(curves.x, roof, names.get("envelope", "")),
    ]


def region(x: ArrayLike, top: ArrayLike, colour: str, bottom: ArrayLike = 0.0) -> Trace:
    """The area between two curves, shaded."""
    across = np.asarray(x, dtype=float)
    upper, lower = (
        np.broadcast_to(edge, across.shape) for edge in np.broadcast_arrays(top, bottom)
    )
    heights = rounded(np.append(upper, lower[::-1]), float(upper.max()) or 1.0)
    outline = rounded(np.append(across, across[::-1]), float(np.ptp(across)) / 10 or 1.0)
    return line(outline, heights, colour, width=0, fill="toself", fillcolor=colour)


def label(x: float, y: float, text: str, colour: str = INK, **more: Any) -> dict[str, Any]:
    """An annotation without an arrow."""
    return {"x": x, "y": y, "text": text, "showarrow": False, "font": {"color": colour}, **more}


def on_panel(traces: list[Trace], number: int) -> list[Trace]:
    """The traces, moved to the axes `xaxis2`, `yaxis2` and so on."""
    suffix = str(number) if number > 1 else ""
    return [{**trace, "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in traces]
