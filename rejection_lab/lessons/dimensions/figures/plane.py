"""Trials in the plane over the contours of f, with a histogram of each coordinate at its side."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from rejection_lab.figures.cloud import marks, rounded
from rejection_lab.figures.colours import TARGET
from rejection_lab.figures.histogram import bin_edges, histogram_bars
from rejection_lab.figures.style import Figure, Trace, axis, figure, line, without_hover
from sampler import Problem2D, Run
from sampler.arrays import Floats

MOST_POINTS = 2000
_GRID, _CURVE = 100, 91
_MAIN, _SIDE = [0, 0.82], [0.84, 1]
_PLACES: tuple[dict[str, Any], ...] = ({"yaxis": "y2"}, {"xaxis": "x2"})


class PlanePlot:
    """`names` holds the legend's `accepted`, `rejected` and `f`."""

    def __init__(self, problem: Problem2D, names: Mapping[str, str]) -> None:
        self._names = names
        self._views = [_view(problem, side) for side in (0, 1)]
        self._binned = [
            (max(view[0], lo), min(view[1], hi))
            for view, (lo, hi) in zip(self._views, problem.target.support, strict=True)
        ]
        self._contours = self._contour(problem)
        self._curves, self._tops = [], []
        for side, (lo, hi) in enumerate(self._views):
            points = _points(problem, side, (lo, hi), _CURVE)
            heights = problem.marginal(side, points)
            known = heights[np.isfinite(heights)]
            self._tops.append(1.4 * max(known.max(initial=0), 1.5 / (hi - lo) * (not len(known))))
            curve = line(
                rounded(points, hi - lo), rounded(heights, self._tops[-1] or 1), TARGET, width=1.8
            )
            self._curves.append(_beside(curve, side))

    def trials(self, run: Run, shown: int) -> list[Trace]:
        """The rejected points, the accepted ones, and the two histograms, after so many trials."""
        count = min(shown, MOST_POINTS)
        x, y = (rounded(run.x[:count, k], 10 * (hi - lo)) for k, (lo, hi) in enumerate(self._views))
        points = marks(x, y, run.accepted[:count], self._names)
        for trace in points:
            trace["marker"]["size"] = 8 if count <= 100 else 6 if count <= 500 else 4
        points[0]["opacity"] = 1 if count <= 200 else 0.6
        draws = run.x[:shown][run.accepted[:shown]]
        bars = [
            _beside(histogram_bars(draws[:, side], bin_edges(binned, len(draws))), side)
            for side, binned in enumerate(self._binned)
        ]
        return [*points, *bars]

    def figure(self, trials: list[Trace]) -> Figure:
        """The figure whose first traces are `trials`, so that a frame can replace them."""
        (x0, x1), (y0, y1) = self._views
        plain = {"showgrid": False, "constrain": "domain"}
        # Equal scales, so that a disc is round, if the two ranges are alike.
        square = {"scaleanchor": "x"} if 0.9 < (x1 - x0) / (y1 - y0) < 1.1 else {}
        plot = figure(
            without_hover([*trials, *self._contours, *self._curves]),
            axis("x", (x0, x1), domain=_MAIN, constraintoward="right", **plain),
            axis("y", (y0, y1), domain=_MAIN, constraintoward="top", **plain, **square),
            yaxis2=axis("", (0, self._tops[0]), domain=_SIDE, visible=False),
            xaxis2=axis("", (0, self._tops[1]), domain=_SIDE, visible=False),
        )
        return {**plot, "narrow": {"height": 24}}

    def _contour(self, problem: Problem2D) -> list[Trace]:
        x, y = (_points(problem, side, view, _GRID) for side, view in enumerate(self._views))
        log_f = problem.target.log_f(x, y[:, None])
        if not (finite := log_f[np.isfinite(log_f)]).size:
            return []
        # A flat f has only its edge to show, and any other f five heights.
        levels = (
            {"start": 0.5, "end": 0.6, "size": 1}
            if np.ptp(finite) == 0
            else {"start": 0.03, "end": 1, "size": 0.2}
        )
        style = {"color": f"{TARGET}/0.75", "width": 1.4}
        return [
            {
                "type": "contour",
                "x": x,
                "y": y,
                "z": np.round(_edge_softened(problem, x, y, finite.max()), 3),
                "autocontour": False,
                "contours": {**levels, "coloring": "none"},
                "line": style,
                "name": self._names["f"],
                "legendrank": 1,
            }
        ]


def _edge_softened(problem: Problem2D, x: Floats, y: Floats, log_top: float) -> Floats:
    """The mean of f around each grid point, so that the contour of a jump is no staircase."""
    dx, dy = np.gradient(x), np.gradient(y)
    shifts = np.linspace(-0.7, 0.7, 5)
    logs = (problem.target.log_f(x + a * dx, (y + b * dy)[:, None]) for a in shifts for b in shifts)
    return np.asarray(np.mean([np.exp(np.minimum(log - log_top, 0)) for log in logs], axis=0))


def _beside(trace: Trace, side: int) -> Trace:
    """A trace along x goes above the plot, and one along y is turned and goes to its right."""
    turned = {"x": trace["y"], "y": trace["x"], "orientation": "h"} if side else {}
    return {**trace, **turned, **_PLACES[side]}


def _points(problem: Problem2D, side: int, view: tuple[float, float], count: int) -> Floats:
    """Even points, and more around the mean if f is much narrower than the view."""
    even = np.linspace(*view, count)
    if problem.mean is None or problem.variance is None:
        return even
    reach = 5 * math.sqrt(problem.variance[side])
    close = np.clip(problem.mean[side] + reach * np.linspace(-1, 1, 41), *view)
    return np.union1d(even, close) if 6 * reach < view[1] - view[0] else even


def _view(problem: Problem2D, side: int) -> tuple[float, float]:
    """The support where it ends, else the bulk of f and some of where g proposes."""
    support, proposal = problem.target.support[side], problem.proposals[side]
    bulk = proposal.quantile([0.1, 0.9]) if problem.variance else proposal.quantile([0.03, 0.97])
    if problem.mean and problem.variance:
        middle, reach = problem.mean[side], 3.8 * math.sqrt(problem.variance[side])
        near = np.clip(bulk, middle - 2 * reach, middle + 2 * reach)
        bulk = np.array([min(near[0], middle - reach), max(near[1], middle + reach)])
    lo, hi = (
        end if math.isfinite(end) else float(usual)
        for end, usual in zip(support, bulk, strict=True)
    )
    if not lo < hi:
        lo, hi = (
            (lo, lo + max(1, abs(lo))) if math.isfinite(support[0]) else (hi - max(1, abs(hi)), hi)
        )
    lo, hi = max(lo, -1e300), min(hi, 1e300)
    return lo - (hi - lo) / 40, hi + (hi - lo) / 40
