"""A histogram of draws against the normalised f."""

import math
from collections.abc import Mapping

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import ACCEPT, TARGET
from rejection_lab.figures.curves import Curves, scaled
from rejection_lab.figures.style import Figure, Trace, axis, bars, density, figure, without_hover
from sampler.arrays import Draws, Floats

_MOST_STEMS = 60


def bin_edges(view: tuple[float, float], draws: float, *, discrete: bool = False) -> Floats:
    """More bins for more draws. Discrete bins hold equally many whole numbers."""
    lo, hi = view
    count = int(np.clip(2.8 * draws ** (1 / 3), 12, 80))
    if not discrete:
        return np.linspace(lo, hi, count + 1)
    values = math.floor(hi) - math.ceil(lo) + 1
    width = 1 if values <= _MOST_STEMS else math.ceil(values / count)
    return math.ceil(lo) - 0.5 + width * np.arange(math.ceil(values / width) + 1.0)


def histogram_bars(
    draws: Draws,
    edges: Floats,
    colour: str = ACCEPT,
    name: str = "",
    weights: Floats | None = None,
) -> Trace:
    """Heights are densities among all the draws, those outside the bins included."""
    counts = np.histogram(draws, edges, weights=weights)[0]
    total = draws.size if weights is None else weights.sum()
    widths = np.diff(edges)
    heights = counts / (total or 1) / widths
    middles = edges[:-1] + widths / 2
    return bars(middles, heights, f"{colour}/0.45", name, width=0.94 * widths[0], hoverinfo="skip")


def histogram_figure(
    curves: Curves,
    log_Z: float,
    draws: Draws,
    edges: Floats,
    names: Mapping[str, str],
    *,
    colour: str = ACCEPT,
    weights: Floats | None = None,
    discrete: bool = False,
    top: float | None = None,
) -> Figure:
    """`names` holds the legend's `draws` and `f`, and the axis titles `density` and `probability`.

    Pass one `top` to figures side by side.
    """
    columns = histogram_bars(draws, edges, colour, names.get("draws", ""), weights)
    peak = math.exp(curves.log_peak_f - log_Z)
    top = top or 1.1 * min(max(peak, columns["y"].max()), 2 * peak)
    heights = rounded(np.minimum(scaled(curves.log_f, curves.log_peak_f), 1e3) * peak, peak)
    curve = density(curves.x, heights, TARGET, names.get("f", ""), discrete=discrete)
    return figure(
        without_hover([columns, curve]),
        axis("x", curves.view, showgrid=False),
        axis(names.get("probability" if discrete else "density", ""), (0, top), showgrid=False),
    )
