"""An envelope and its squeeze, on ln f and beside it on f."""

import math
from typing import Any

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import ACCEPT, ENVELOPE, EXTRA, MUTED, REJECT, TARGET, WRONG
from rejection_lab.figures.curves import Curves, scaled
from rejection_lab.figures.envelope import envelope_trace
from rejection_lab.figures.style import Figure, Trace, axis, dots, figure, line, ring
from rejection_lab.lessons.adaptive.failure import Failure
from rejection_lab.model.i18n import Translator
from sampler.arrays import Floats
from sampler.methods import History, Hull, Tangents

_XY = tuple[Floats, Floats]

# How many traces come before those that change.
FIXED = 2
_BELOW_PEAK = 5.0
_HEADROOM = (1.15, 2.8)
_ON_F: dict[str, Any] = {"xaxis": "x2", "yaxis": "y2"}
_STACKED = {"x": ([0, 1], [0, 1]), "y": ([0.6, 1], [0, 0.43])}
_BESIDE = {"x": ([0, 0.46], [0.54, 1]), "y": ([0, 1], [0, 1])}


class HullPlot:
    """Draws hulls over one target. Values are rounded, as a page carries dozens of them."""

    def __init__(self, curves: Curves, t: Translator, tallest: Hull | None = None) -> None:
        self._curves, self._t = curves, t
        self._peak = math.exp(curves.log_peak_f - curves.log_unit)
        over = self._outline(tallest)[1].max() - curves.log_peak_f + 0.05 if tallest else 0
        self._log_headroom = float(np.clip(over, *np.log(_HEADROOM)))

    def base(self, over: list[Trace]) -> Figure:
        """f on both scales, with the traces `over` it, which a frame can replace."""
        target = self._both(
            self._curves.x, self._curves.log_f, TARGET, self._t("figure.names.f"), legendrank=1
        )
        beside = self._axes(_BESIDE)
        plot = figure([*target, *over], beside.pop("xaxis"), beside.pop("yaxis"), **beside)
        return {**plot, "narrow": {**self._axes(_STACKED), "height": 30}}

    def stage(self, history: History[Any], stage: int) -> list[Trace]:
        """The hull after so many evaluations, the one before it, and the trials so far."""
        hull, made = history.hulls[stage], history.trials_before(stage)
        x, log_y, accepted = history.x[:made], history.log_y[:made], history.accepted[:made]
        before = self._outline(history.hulls[max(stage - 1, 0)])[:2]
        grid, roof, floor = self._outline(hull)
        last = REJECT if made and not accepted[-1] else ACCEPT
        newest = self._points(x[-1:], log_y[-1:])
        touching = [self._touching(hull)] if isinstance(hull, Tangents) else []
        return [
            *self._both(*before, f"{MUTED}/0.6", width=1),
            *self._squeeze(grid, floor),
            *self._envelope(grid, roof),
            dots(*self._points(x[accepted], log_y[accepted])[1], ACCEPT, **_ON_F),
            dots(*self._points(x[~accepted], log_y[~accepted])[1], REJECT, size=8, **_ON_F),
            *touching,
            dots(*newest[0], last, size=9),
            ring(*newest[0], 20),
            ring(*newest[1], 20, **_ON_F),
        ]

    def failure(self, hull: Tangents, failure: Failure) -> Figure:
        """The tangents, with the area that they or their chords get wrong filled in."""
        t, x, log_f = self._t, self._curves.x, self._curves.log_f
        roof, floor = hull.lines(x).min(axis=0), hull.squeeze_at(x)

        def between(lower: Floats, upper: Floats, name: str) -> list[Trace]:
            outline = np.concatenate((np.maximum(lower, upper), lower[::-1]))
            fill = {"fill": "toself", "fillcolor": f"{WRONG}/0.35", "width": 0}
            return self._both(np.append(x, x[::-1]), outline, WRONG, t(name), **fill)

        wrong = {
            "cut": between(roof, log_f, "adaptive.lost"),
            "chord": [*between(log_f, floor, "adaptive.gained"), *self._squeeze(x, floor)],
            "unseen": [],
        }
        return self.base([*wrong[failure], *self._envelope(x, roof), self._touching(hull)])

    def _envelope(self, x: Floats, log_y: Floats) -> list[Trace]:
        logs, heights = self._points(x, log_y)
        name = self._t("adaptive.envelope")
        return [envelope_trace(*logs, fill="none"), envelope_trace(*heights, name, **_ON_F)]

    def _squeeze(self, x: Floats, log_y: Floats) -> list[Trace]:
        return self._both(x, log_y, EXTRA, self._t("adaptive.squeeze"), width=2, dash="dot")

    def _touching(self, hull: Tangents) -> Trace:
        return dots(*self._points(hull.points, hull.values)[0], ENVELOPE, size=9)

    def _outline(self, hull: Hull) -> tuple[Floats, Floats, Floats]:
        x = hull.outline(*self._curves.view)
        return x, hull.hat_at(x), hull.squeeze_at(x)

    def _points(self, x: Floats, log_y: Floats) -> tuple[_XY, _XY]:
        """The coordinates on ln f, then on f. Far-off values stop well outside the plot."""
        curves = self._curves
        log_y = np.clip(log_y, curves.log_peak_f - 1000, curves.log_peak_f + 1000)
        heights = np.minimum(scaled(log_y, curves.log_unit), 1000 * self._peak)
        x = rounded(x, curves.view[1] - curves.view[0])
        return (x, rounded(log_y, 10)), (x, rounded(heights, self._peak))

    def _both(
        self, x: Floats, log_y: Floats, colour: str, name: str = "", **style: Any
    ) -> list[Trace]:
        (x, logs), (_, heights) = self._points(x, log_y)
        return [line(x, logs, colour, name, **style), line(x, heights, colour, **style, **_ON_F)]

    def _axes(self, domains: dict[str, Any]) -> dict[str, Any]:
        curves = self._curves
        logs = (curves.log_peak_f - _BELOW_PEAK, curves.log_peak_f + self._log_headroom + 0.4)
        top = self._peak * math.exp(self._log_headroom)
        title = f"f / 10<sup>{curves.power}</sup>" if curves.power else "f"
        return {
            "xaxis": axis("x", curves.view, domain=domains["x"][0]),
            "yaxis": axis("ln f", logs, domain=domains["y"][0]),
            "xaxis2": axis("x", curves.view, domain=domains["x"][1], anchor="y2"),
            "yaxis2": axis(title, (0, top), domain=domains["y"][1], anchor="x2"),
        }
