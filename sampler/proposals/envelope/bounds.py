"""Bounds on ln f over cells, helped out where intervals of floats overflow or cancel."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from sampler.arrays import Floats
from sampler.expr.tree import ONE, X, call
from sampler.numerics import special
from sampler.target import Target

# Rounding may leave the bounds on ln f this far apart before high precision is used.
BLUR = 1e-3
# How far a power bound may lie above ln f. It covers so little mass that it can be loose.
_TOLERANCE = 1.0
# The powers of a power bound: over a light tail, and over one that falls no faster than 1/x.
_STEEPEST, _SLOWEST = -8.0, -1.25
# A power bound starts where |x| f is this share of its largest, or this share of the mass is left.
_LOG_FAINT, _TAIL_SHARE = math.log(1e-9), 2e-3
# Each power bound takes a search, and each precise value a call of Arb.
_MOST_POWER_BOUNDS, _MOST_PRECISE = 16, 4000


@dataclass(frozen=True)
class PowerBound:
    """From lo to hi, ln f <= log_height + power ln|x|, and the power is not positive."""

    lo: float
    hi: float
    log_height: float
    power: float

    def over(self, lo: Floats, hi: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            height = self.log_height + special.xlogy(self.power, np.minimum(np.abs(lo), np.abs(hi)))
        return np.where((lo >= self.lo) & (hi <= self.hi), height, np.inf)


def enclose(target: Target, lo: Floats, hi: Floats, blur: float = BLUR) -> tuple[Floats, Floats]:
    """The lower and upper bounds. A discrete cell stops short of `hi`.

    Rounding may leave them `blur` further apart than the slope of ln f calls for.
    """
    hi = hi - target.discrete
    lower, upper, slope_lo, slope_hi = target.piecewise.enclose(lo, hi)
    with np.errstate(all="ignore"):
        centre = lo / 2 + hi / 2
        sway = np.maximum(-slope_lo, slope_hi) * np.maximum(centre - lo, hi - centre)
        if target.discrete:
            sway = np.where(lo == hi, 0, np.inf)
        (blurred,) = ((sway < 10) & (upper - lower > 4 * sway + blur)).nonzero()
    if len(blurred):
        # The gap is rounding, not slope, so high precision at the centre closes it.
        blurred = blurred[:_MOST_PRECISE]
        values = target.piecewise.precise(centre[blurred])
        lower[blurred] = np.fmax(lower[blurred], values - sway[blurred])
        upper[blurred] = np.fmin(upper[blurred], values + sway[blurred])
    return lower, upper


def power_bounds(target: Target, edges: Floats, upper: Floats) -> list[PowerBound]:
    """Bounds from the series of f, at each end where the first cell's own bound is useless."""
    weights = target.piecewise.enclose(edges, edges).lo + np.log(
        np.maximum(np.abs(edges), math.ulp(0))
    )
    faint = weights[np.isfinite(weights)].max(initial=-np.inf) + _LOG_FAINT
    bounds = []
    for piece in target.piecewise.pieces:
        for end, side, other in zip(piece.ends, (-1, 1), (piece.hi, piece.lo), strict=True):
            cell = np.clip(edges.searchsorted(end.at) - (side > 0), 0, len(upper) - 1)
            if math.isinf(end.at) and upper[cell] + math.log(edges[cell + 1] - edges[cell]) > faint:
                outward = np.sort(side * edges)
                heavy = (side * edges)[weights > faint].max(initial=max(1, side * other))
                start = side * outward[min(outward.searchsorted(heavy, "right"), len(edges) - 2)]
                power = max(_STEEPEST, _heavier(end.power)) if end.power < -1 else _SLOWEST
                bounds.append(_power_bound(target, (float(start), end.at), power))
                # A power tail may cancel in intervals long before it is faint.
                if math.isfinite(end.power) and target.law:
                    nearer = float(target.law.quantile(0.5 + side * (0.5 - _TAIL_SHARE)))
                    if max(0, side * other) < side * nearer < side * start:
                        bounds.append(_power_bound(target, (nearer, end.at), power))
            elif math.isfinite(end.at) and upper[cell] == np.inf and (end.bounded or end.at == 0):
                inner = end.at - side * min(1, abs(other - end.at) / 2)
                power = 0 if end.bounded else _heavier(min(0, end.power))
                bounds.append(_power_bound(target, (inner, end.at), power))
            if len(bounds) >= _MOST_POWER_BOUNDS:
                return bounds
    return bounds


def _heavier(power: float) -> float:
    """A little nearer to -1, as f may have a logarithm beside its power."""
    return 0.9 * power - 0.1


def _power_bound(target: Target, span: tuple[float, float], power: float) -> PowerBound:
    lo, hi = sorted(span)
    exact = Fraction(power).limit_denominator(1000)
    shape = call("abs", X) ** exact if exact else ONE
    return PowerBound(lo, hi, target.piecewise.supremum(shape, lo, hi, _TOLERANCE), float(exact))
