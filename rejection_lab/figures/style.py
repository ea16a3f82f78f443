"""The look that all figures share.

Figures are plain dictionaries, as validating a `go.Figure` takes longer than the mathematics.
"""

from collections.abc import Iterable
from typing import Any, NotRequired, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from rejection_lab.figures.colours import GRID, INK, MUTED, REJECT
from sampler.arrays import Floats

Figure = dict[str, Any]
Trace = dict[str, Any]

# Multiples of the golden ratio fill an interval evenly, however many there are.
_GOLDEN = 0.618034


class Frame(TypedDict):
    """One position of a figure's slider: what replaces the base figure's properties there."""

    value: float
    text: str
    caption: NotRequired[str]
    traces: NotRequired[dict[str, Trace]]  # by the trace's index, as text
    layout: NotRequired[dict[str, Any]]
    fills: NotRequired[dict[str, str]]  # text for the page's elements with that `data-fill`


def axis(title: str = "", limits: tuple[float, float] | None = None, **more: Any) -> dict[str, Any]:
    """`limits` are in data units, on a log axis too."""
    if limits is not None:
        more["range"] = np.log10(limits).tolist() if more.get("type") == "log" else list(limits)
    return {
        "title": {"text": title, "standoff": 6},
        "fixedrange": True,
        "automargin": True,
        "zeroline": False,
        "showline": True,
        "linecolor": MUTED,
        "gridcolor": GRID,
        "ticks": "outside",
        "ticklen": 3,
        "tickcolor": MUTED,
        "exponentformat": "power",
        **more,
    }


def figure(traces: list[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Figure:
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"}
    margin = {"l": 8, "r": 12, "t": 8, "b": 8}
    base = {"xaxis": x, "yaxis": y, "legend": legend, "margin": margin, "hovermode": "closest"}
    return {"data": traces, "layout": {**base, **layout}}


def _trace(x: ArrayLike, y: ArrayLike, name: str, more: dict[str, Any]) -> Trace:
    return {"type": "scatter", "x": x, "y": y, "name": name, "showlegend": bool(name), **more}


def line(
    x: ArrayLike,
    y: ArrayLike,
    colour: str,
    name: str = "",
    *,
    width: float = 2.5,
    dash: str = "solid",
    **more: Any,
) -> Trace:
    style = {"color": colour, "width": width, "dash": dash}
    return _trace(x, y, name, {"mode": "lines", "line": style, **more})


def dots(
    x: ArrayLike, y: ArrayLike, colour: str, name: str = "", *, size: float = 5, **more: Any
) -> Trace:
    """Markers; rejected ones are crosses, so that they differ by more than colour."""
    marker: dict[str, Any] = {"color": colour, "size": size}
    if colour.startswith(REJECT):
        marker |= {"symbol": "x-thin", "line": {"color": colour, "width": 1.4}}
    return _trace(x, y, name, {"mode": "markers", "marker": marker, **more})


def ring(x: ArrayLike, y: ArrayLike, size: float, **more: Any) -> Trace:
    """Circles the point that the words are about."""
    marker = {"color": INK, "size": size, "symbol": "circle-open", "line": {"width": 2}}
    return dots(x, y, INK, marker=marker, **more)


def jitter(count: int, width: float) -> Floats:
    """Offsets that keep points with one coordinate apart."""
    return width * (np.arange(count) * _GOLDEN % 1 - 0.5)


def without_hover(traces: Iterable[Trace]) -> list[Trace]:
    return [{**trace, "hoverinfo": "skip"} for trace in traces]


def bars(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", **more: Any) -> Trace:
    return _trace(x, y, name, {"type": "bar", "marker": {"color": colour}, **more})


def density(x: ArrayLike, y: ArrayLike, colour: str, name: str = "", *, discrete: bool) -> Trace:
    """A curve, or stems for a discrete distribution."""
    if not discrete:
        return line(x, y, colour, name)
    heights = np.asarray(y, dtype=float)
    stems = {"array": heights * 0, "arrayminus": heights, "width": 0, "color": colour}
    size = float(np.clip(240 / max(heights.size, 1), 2, 8))
    # Hundreds of stems would merge into a block.
    stems |= {"thickness": size / 5, "visible": heights.size <= 120}
    return dots(x, y, colour, name, size=size, error_y=stems)
