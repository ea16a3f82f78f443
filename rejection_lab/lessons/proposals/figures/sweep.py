"""M against one parameter of g, beside the envelope that each value gives."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import ACCEPT, CARD, ENVELOPE, MUTED, REJECT, TARGET, WRONG
from rejection_lab.figures.curves import Curves, power_label, scaled
from rejection_lab.figures.envelope import envelope_trace
from rejection_lab.figures.style import (
    Figure,
    Trace,
    axis,
    density,
    dots,
    figure,
    line,
    without_hover,
)
from sampler.arrays import Floats
from sampler.proposals import Sweep

_ON_M: dict[str, Any] = {"xaxis": "x2", "yaxis": "y2"}
_BESIDE = {"x": ([0, 0.46], [0.56, 1]), "y": ([0, 1], [0, 1])}
_STACKED = {"x": ([0, 1], [0, 1]), "y": ([0.62, 1], [0, 0.46])}
_WASTE, _ROOF, _MARKER = "0", "4", "7"
_MOST_POINTS = 260
# The M axis reaches this many times the least M.
_M_HEADROOM = 4.4


class SweepPlot:
    """`names` holds the words of the legend, the axes and the notes."""

    def __init__(
        self, curves: Curves, sweep: Sweep, log_Z: float, names: Mapping[str, str], discrete: bool
    ) -> None:
        self._curves, self._sweep, self._log_Z = curves, sweep, log_Z
        self._names, self._discrete = names, discrete
        every = math.ceil(len(curves.x) / _MOST_POINTS)
        self._x = np.union1d(curves.x[::every], curves.x[[int(curves.f.argmax()), -1]])
        self._x = self._x if discrete else np.union1d(self._x, _beside_ends(sweep, curves))
        self._log_g = sweep.log_g(self._x)
        best = int(sweep.log_M.argmin())
        least = sweep.log_M[best] if np.isfinite(sweep.log_M[best]) else log_Z
        peak = math.exp(curves.log_peak_f - curves.log_unit)
        roof = scaled(self._log_g[best] + least, curves.log_unit).max()
        self._top = 1.7 * min(max(roof, peak), 3 * peak)
        power = math.floor(least / math.log(10))
        self._power = 0 if -3 <= power <= 3 else power
        self._M = scaled(sweep.log_M, self._power * math.log(10))
        self._M_top = _M_HEADROOM * math.exp(least - self._power * math.log(10))

    def base(self) -> Figure:
        curves, sweep, names = self._curves, self._sweep, self._names
        f = rounded(np.minimum(curves.f, 1e3 * self._top), self._top)
        shown = np.where(np.isfinite(sweep.log_M), np.minimum(self._M, 1e3 * self._M_top), np.nan)
        floor = math.exp(self._log_Z - self._power * math.log(10))
        filled: dict[str, Any] = {"width": 0, "fill": "tozeroy"}
        solid = (curves.x[:0], f[:0]) if self._discrete else (curves.x, f)
        traces = [
            line(self._x, [], ENVELOPE, fillcolor=f"{REJECT}/0.22", **filled),
            line(*solid, TARGET, fillcolor=CARD, **filled),
            line(*solid, TARGET, fillcolor=f"{ACCEPT}/0.25", **filled),
            {**density(curves.x, f, TARGET, names["f"], discrete=self._discrete), "legendrank": 1},
            envelope_trace(self._x, [], names["envelope"], discrete=self._discrete),
            line(sweep.values[[0, -1]], [floor] * 2, MUTED, width=1.2, dash="dot", **_ON_M),
            line(sweep.values, shown, ENVELOPE, **_ON_M),
            dots([], [], ENVELOPE, size=13, cliponaxis=False, **_ON_M),
        ]
        beside = self._axes(_BESIDE)
        plot = figure(
            without_hover(traces),
            beside.pop("xaxis"),
            beside.pop("yaxis"),
            **beside,
            **self._notes(floor),
        )
        return {**plot, "narrow": {**self._axes(_STACKED), "height": 30}}

    def changes(self, index: int) -> dict[str, Trace]:
        """What the traces of `base` become at one value. With no finite M, g itself is drawn."""
        value, log_M = self._sweep.values[index], self._sweep.log_M[index]
        valid = math.isfinite(log_M)
        heights = scaled(
            self._log_g[index] + (log_M if valid else self._log_Z), self._curves.log_unit
        )
        y = rounded(np.minimum(heights, 1e3 * self._top), self._top)
        colour = ENVELOPE if valid else WRONG
        style = envelope_trace([], [], discrete=self._discrete)["line"]
        style |= {} if valid else {"color": WRONG, "dash": "dot"}
        inside = valid and self._M[index] < self._M_top
        marker = {"color": colour, "size": 13, "symbol": "circle" if inside else "triangle-up"}
        roof = {"y": y, "line": style, "name": self._names["envelope" if valid else "g"]}
        height = self._M[index] if inside else 0.97 * self._M_top
        return {
            _WASTE: {"y": y if valid and not self._discrete else []},
            _ROOF: roof,
            _MARKER: {"x": [value], "y": [height], "marker": marker},
        }

    def _notes(self, floor: float) -> dict[str, Any]:
        """The stretches with no finite M, shaded and named, and the name of the floor."""
        values, bad = self._sweep.values, ~np.isfinite(self._sweep.log_M)
        edges = np.concatenate([values[:1], (values[1:] + values[:-1]) / 2, values[-1:]])
        turns = np.flatnonzero(np.diff(bad, prepend=False, append=False))
        stretches = edges[turns].reshape(-1, 2).tolist()
        where = {"xref": "x2", "yref": "y2"}
        shade = {**where, "type": "rect", "y0": 0, "y1": self._M_top, "line": {"width": 0}}
        shapes = [
            {**shade, "x0": lo, "x1": hi, "fillcolor": f"{WRONG}/0.16"} for lo, hi in stretches
        ]
        words = {**where, "showarrow": False}
        notes = [{**words, "x": values[0], "y": floor, "xanchor": "left", "yanchor": "top",
                  "text": self._names["floor"]}]  # fmt: skip
        for lo, hi in stretches:
            upright = hi - lo < 0.3 * (values[-1] - values[0])
            notes.append({**words, "x": (lo + hi) / 2, "y": 0.55 * self._M_top,
                          "text": self._names["no_M"], "textangle": -90 * bool(upright),
                          "font": {"color": WRONG}})  # fmt: skip
        return {"shapes": shapes, "annotations": notes}

    def _axes(self, domains: dict[str, Any]) -> dict[str, Any]:
        curves, (x, y) = self._curves, (domains["x"], domains["y"])
        height = self._names["height"] + power_label(curves.power)
        M = self._names["least_M"] + power_label(self._power)
        values = self._sweep.values
        return {
            "xaxis": axis("x", curves.view, domain=x[0], showgrid=False),
            "yaxis": axis(height, (0, self._top), domain=y[0], showgrid=False),
            "xaxis2": axis(
                self._names["parameter"], (values[0], values[-1]), domain=x[1], anchor="y2"
            ),
            "yaxis2": axis(M, (0, self._M_top), domain=y[1], anchor="x2"),
        }


def _beside_ends(sweep: Sweep, curves: Curves) -> Floats:
    """Points around where the middle g starts and stops, so that its jumps are upright."""
    lo, hi = curves.view
    ends = np.array(sweep.proposals[len(sweep.proposals) // 2].support)
    near: Floats = np.add.outer(ends, np.array([-1e-5, 0, 1e-5]) * (hi - lo)).ravel()
    return np.clip(near, lo, hi)
