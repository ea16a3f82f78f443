"""Bounds on the quadrature error of a cell: on what its nodes cannot have seen.

The least of three is taken. They come from the range of f, from the range of its slope, and from
the size of an analytic f around the cell (Petras, "Self-validating integration and approximation
of piecewise analytic functions", 2002). In a tail or at a pole, the series of f gives a fourth.
"""

import numpy as np

from sampler.algebra.asymptotes import Asymptote
from sampler.algebra.ends import NOTHING
from sampler.arrays import Floats
from sampler.bound.line.pieces import Piece
from sampler.integrate.line import cells as rule
from sampler.integrate.line.cells import Cells
from sampler.integrate.lobatto import COUNT, NODES
from sampler.numerics.cells import centres
from sampler.numerics.intervals import LARGEST, Interval, absolute, clip
from sampler.numerics.log_sums import log_gap

# The rule is exact for polynomials of this degree.
_DEGREE = 2 * COUNT - 3
# How far off the line the bounds reach, in half-widths of the cell. Each is half of the last.
REACHES = 1.6 / np.c_[[1, 2, 4]]
# The rule's error for a function whose slope varies by 1 over the unit interval.
_SLOPE_ERROR = float(np.sum(np.diff(NODES) ** 2)) / 8
# Allows for rounding in the difference of two radii.
_RADIUS_ROUNDING = 1e-14
# The most that a neighbourhood passes its cell in s, and that s or ln f change in a gentle one.
_WIDEST, _GENTLE = 2.0, 2.0


def log_gain(reach: Floats) -> Floats:
    """ln of a bound on |h| over the rule's error, from Bernstein's ellipse of this half-height."""
    rho = reach + np.hypot(reach, 1)
    return np.asarray(np.maximum(_DEGREE * np.log(rho) + np.log((rho - 1) / 4), 0.0))


class Ellipses:
    """Bernstein ellipses around cells: in rows, the `radii` in x and the `gain` of each."""

    def __init__(self, cells: Cells) -> None:
        self.box, span = rule.hull(cells), rule.width(cells)
        growth = np.expm1(np.minimum(REACHES[0] * span / 2, _WIDEST)) * REACHES / REACHES[0]
        self.radii = np.exp(cells["s1"]) * growth
        self.gain = log_gain(2 * np.log1p(growth) / span)
        self._log_area = cells["s1"] + np.log1p(growth) + np.log(span) - self.gain
        self._log_reach = np.logaddexp(rule.log_length(cells), np.log(self.radii))

    def error_bound(self, log_bound: Floats) -> Floats:
        """The triples of the rule's error, given ln of a bound on |f| in each neighbourhood."""
        return np.asarray(rule.spread(log_bound + self._log_area, self._log_reach).min(axis=0))


def bound_cells(cells: Cells, piece: Piece) -> tuple[Floats, Floats]:
    """The triples `upper` and `error_bound` for cells of one piece, from intervals."""
    around, length = Ellipses(cells), rule.log_length(cells)
    values, (slope,) = _range(piece, around.box)
    # The two extra rows give pure majorants, at the widest radius and at half of it.
    radii = np.concatenate([around.radii, around.radii[:2]])
    gain = np.concatenate([around.gain, np.full((2, len(cells)), np.inf)])
    region, grown = piece.growth({"x": around.box}, {"x": radii}, gain)
    *moves, whole, half = region.radius
    # Terms of ln f may cancel in its slope. That slope then replaces the majorant's first-order
    # part, which is what halving the radius only halves.
    bend = 2 * np.abs(whole - 2 * half) + _RADIUS_ROUNDING * whole
    by_slope = absolute(slope).hi * around.radii + bend * (REACHES / REACHES[0]) ** 2
    grown = np.fmin(grown[: len(moves)], values.hi + np.fmin(moves, by_slope))
    grown[:, values.hi == -np.inf] = -np.inf

    kink = np.log(_SLOPE_ERROR * (slope.hi - slope.lo)) + length
    # Seen from s, even a straight ln f is bent, and only the nodes of a narrow cell follow it.
    is_gentle = (absolute(slope).hi * np.exp(length) < _GENTLE) & (rule.width(cells) < _GENTLE)
    unseen = np.fmin(log_gap(values.hi, values.lo), np.where(is_gentle, values.hi + kink, np.inf))
    error_bound = np.minimum(rule.spread(unseen + length, length), around.error_bound(grown))
    return rule.spread(values.hi + length, length), error_bound


def _range(piece: Piece, box: Interval) -> tuple[Interval, list[Interval]]:
    values, _, slopes = piece.encloser({"x": box}, {"x": centres(box)})
    return vanished(values), slopes


def vanished(logs: Interval) -> Interval:
    """Bounds on ln f, with -inf where they stand for ln 0."""
    return Interval(*(np.where(end > NOTHING, end, -np.inf) for end in logs))


def bound_rest(cells: Cells, piece: Piece) -> tuple[Floats, Floats, Floats]:
    """The triples `integral`, `upper` and `error_bound` for all beyond the last cells."""
    values = _range(piece, clip(rule.hull(cells), -LARGEST, LARGEST))[0]
    inwards, length = cells["s1"] < np.inf, cells["s1"]
    moments = -np.log([1, 2, 3])
    integral = rule.spread(np.where(inwards, values.lo + length, -np.inf), length) + moments
    upper = rule.spread(np.where(inwards, values.hi + length, np.inf), length)
    unseen = np.where(inwards, log_gap(values.hi, values.lo) + length, np.inf)
    return integral, upper, rule.spread(unseen, length)


def depths(cells: Cells, end: Asymptote) -> tuple[Floats, Floats]:
    """The least and the greatest depth of each cell towards an end."""
    ends = end.depth(cells["anchor"], cells["direction"], np.array([cells["s0"], cells["s1"]]))
    first, last = np.sort(np.where(np.isnan(ends), -np.inf, ends), axis=0)
    return first, last


def apply_series(cells: Cells, end: Asymptote) -> None:
    """Tighten the bounds of cells in the end's piece."""
    first, last = depths(cells, end)
    upper = end.log_mass(first, last)
    for name in ("upper", "error_bound"):
        cells[name] = np.fmin(cells[name], upper)
    cells["series_error"] = np.fmin(cells["series_error"], end.log_error(first))


def tightest(cells: Cells) -> Floats:
    """The triples of `error_bound`, or of the error of a series if that is less."""
    by_series = cells["integral"] + cells["series_error"][:, None] + np.log(2)
    usable = cells["series_error"][:, None] < -1
    return np.where(usable, np.fmin(cells["error_bound"], by_series), cells["error_bound"])
