"""The hull of Gilks and Wild (1992): tangents above a concave ln f, and chords below it."""

from dataclasses import dataclass

import numpy as np

from sampler.algebra.ends import NOTHING
from sampler.arrays import Floats
from sampler.lazy import lazy
from sampler.numerics.log_sums import log_total
from sampler.proposals.envelope import Envelope
from sampler.target import Target

# How far ln f must rise above a tangent to rule out rounding.
_TOLERANCE = 1e-9
# No number of draws would ever reach a step with this share of the area.
_LOG_UNREACHED = -200
# A dent between these quantiles is preferred, because a plot of f shows it.
_CENTRE = (0.02, 0.98)
_OUTLINE_POINTS = 100


@dataclass(frozen=True)
class Tangents:
    """ln f has these `values` and `slopes` at the sorted `points`."""

    target: Target
    support: tuple[float, float]
    points: Floats
    values: Floats
    slopes: Floats

    @classmethod
    def at(cls, target: Target, support: tuple[float, float], points: Floats) -> "Tangents":
        """The tangents at those of the points that have one."""
        points = np.unique(points)
        bounds, values = target.piecewise.enclose(points, points), target.log_f(points)
        with np.errstate(invalid="ignore"):
            slopes = bounds.slope_lo / 2 + bounds.slope_hi / 2
        usable = np.isfinite(slopes) & np.isfinite(values)
        return cls(target, support, points[usable], values[usable], slopes[usable])

    def refined(self, x: float) -> "Tangents":
        return self.at(self.target, self.support, np.append(self.points, x))

    def lines(self, x: Floats) -> Floats:
        """Every tangent at every x, one row a tangent."""
        return self.values[:, None] + self.slopes[:, None] * (x - self.points[:, None])

    @lazy
    def edges(self) -> Floats:
        """Where one tangent hands over to the next, between the ends of the support."""
        gaps = np.diff(self.points)
        with np.errstate(all="ignore"):
            reach = (np.diff(self.values) - self.slopes[1:] * gaps) / -np.diff(self.slopes)
        crossings = self.points[:-1] + np.clip(np.nan_to_num(reach), 0, gaps)
        return np.concatenate(([self.support[0]], crossings, [self.support[1]]))

    def hat_at(self, x: Floats) -> Floats:
        piece = self.edges[1:-1].searchsorted(x)
        hat = self.values[piece] + self.slopes[piece] * (x - self.points[piece])
        return np.where((x < self.support[0]) | (x > self.support[1]), -np.inf, hat)

    def outline(self, lo: float, hi: float) -> Floats:
        smooth = np.concatenate((np.linspace(lo, hi, _OUTLINE_POINTS), self.edges, self.points))
        x = with_both_sides(smooth, np.array([*self.support, *self.points[[0, -1]]]))
        return x.compress((x >= lo) & (x <= hi))

    def squeeze_at(self, x: Floats) -> Floats:
        return np.interp(x, self.points, self.values, left=-np.inf, right=-np.inf)

    @lazy
    def _high_ends(self) -> Floats:
        return np.where(self.slopes > 0, self.edges[1:], self.edges[:-1])

    @lazy
    def _log_areas(self) -> Floats:
        top = self.values + self.slopes * (self._high_ends - self.points)
        widths, steepness = np.diff(self.edges), np.abs(self.slopes)
        with np.errstate(all="ignore"):
            spans = np.where(steepness > 0, -np.expm1(-steepness * widths) / steepness, widths)
            return top + np.log(spans)

    @property
    def log_area(self) -> float:
        return log_total(self._log_areas)

    def propose(self, which: Floats, across: Floats) -> Floats:
        shares = np.cumsum(np.exp(self._log_areas - self.log_area))
        piece = shares[:-1].searchsorted(which * shares[-1], "right")
        slope, width = self.slopes[piece], np.diff(self.edges)[piece]
        with np.errstate(all="ignore"):
            inward = np.log1p(across * np.expm1(-np.abs(slope) * width)) / slope
            x: Floats = self._high_ends[piece] + np.where(slope == 0, across * width, inward)
        return x


def with_both_sides(x: Floats, jumps: Floats) -> Floats:
    """x with the floats on either side of each jump, so that a line through them draws it."""
    return np.union1d(x, np.nextafter(jumps, [[-np.inf], [np.inf]]))


def first_tangents(target: Target, fine: Envelope) -> Tangents:
    """Two tangents, far enough out that the hull falls away towards each infinite end."""
    outward = np.array([1, 0.1, 1e-3, 1e-6, 1e-12])
    left, right = (
        Tangents.at(target, fine.support, fine.quantile(shares))
        for shares in (0.02 * outward, 1 - 0.1 * outward)
    )
    rising = left.points[(left.slopes > 0) | np.isfinite(fine.support[0])]
    falling = right.points[(right.slopes < 0) | np.isfinite(fine.support[1])]
    return Tangents.at(target, fine.support, np.concatenate((rising[-1:], falling[:1])))


def find_dent(target: Target, fine: Envelope) -> float | None:
    """An x that shows ln f not to be concave, or None if no step of `fine` shows one.

    Gilks and Wild check only the points that they happen to visit, by which time wrong draws may
    be out. The steps of the envelope leave no spike unvisited.
    """
    x = (fine.edges[:-1, None] + fine.widths[:, None] * [0.001, 0.999]).ravel()
    log_areas = np.repeat(fine.log_areas, 2)
    bounds = target.piecewise.enclose(x, x)
    alive = (bounds.lo > -np.inf) & (log_areas > fine.log_area + _LOG_UNREACHED)
    within = np.maximum.accumulate(alive) & np.maximum.accumulate(alive[::-1])[::-1]
    if (gap := within[::2] & (fine.log_hat <= NOTHING) & (bounds.hi[::2] == -np.inf)).any():
        widest = (fine.widths * gap).argmax()
        return float(fine.edges[widest] + fine.widths[widest] / 2)
    x, lo, hi = x[alive], bounds.lo[alive], bounds.hi[alive]
    slopes = bounds.slope_lo[alive], bounds.slope_hi[alive]
    central = (x > fine.quantile(_CENTRE[0])) & (x < fine.quantile(_CENTRE[1]))
    # Rounding can hide a gentle bend between neighbours, so farther points are compared too.
    for stride in (1, 16, 256):
        rise = np.zeros(len(x))
        for shift, slope in zip((-stride, stride), slopes, strict=True):
            other = np.clip(np.arange(len(x)) + shift, 0, len(x) - 1)
            with np.errstate(all="ignore"):
                climb = slope * (x[other] - x)
                rounding = _TOLERANCE * (1 + np.abs(hi) + np.abs(climb))
                rise = np.fmax(rise, lo[other] - (hi + climb) - rounding)
        if (rise * central > 0).any():
            return float(x[np.where(central, rise, 0).argmax()])
        if (rise > 0).any():
            return float(x[np.where(rise > 0, hi, -np.inf).argmax()])
    return None
