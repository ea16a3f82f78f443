"""The cells that f is integrated on, as rows of one structured array.

An anchor is a point at which f may have a feature, and an arm is one side of it. A cell is a range
of s = ln|x - anchor| on one arm, so that poles, tails and features of any scale at an anchor are
all smooth. The integrand in s is h = f(x) |x - anchor|. A triple holds the logarithms of the
integrals of (distance from the cell's inner edge)^k f, for k = 0, 1 and 2.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sampler.arrays import Bools, Floats, Indices
from sampler.integrate.lobatto import COUNT, NODES, WEIGHTS, error_estimate
from sampler.numerics.cells import ranks
from sampler.numerics.intervals import Interval, outward
from sampler.numerics.log_sums import scaled

Cells: TypeAlias = NDArray[np.void]

# |s| up to which a float holds the distance from the anchor.
FLOAT_REACH = 690.0
# The relative error of a logarithm that has been rounded to a float a few times.
LOG_ROUNDING = 1e-15
# The largest share of a cell's error that is put down to such rounding.
_MOST_ROUNDING = 1e-5
# Under this width in s, the rounding of a cell's edges shows in its integral.
_NARROW = 1e-2


class Mode(IntEnum):
    """How a cell's values were obtained."""

    FLOAT = 0
    PRECISE = 1  # in high precision or from a series, as floats were too rough
    AVERAGED = 2  # as the mean over oscillations too fast to follow
    REST = 3  # all that lies beyond an arm's last cell, so that s0 or s1 is infinite
    TERMS = 4  # a run of terms of a sum


CELL = np.dtype(
    [
        ("anchor", float),
        ("direction", float),
        ("s0", float),
        ("s1", float),
        ("mode", np.intp),
        ("piece", np.intp),  # its index among the pieces of f
        ("log_h", float, COUNT),
        ("integral", float, 3),
        ("error", float, 3),  # of the rule, as the nodes suggest
        ("noise", float, 3),  # how far the values at the nodes may be off
        ("upper", float, 3),  # an upper bound on the integral
        ("error_bound", float, 3),  # a bound on what the nodes cannot have seen
        ("series_error", float),  # ln of how far f can be from its series here
    ]
)
TRIPLES = ("integral", "error", "noise", "upper", "error_bound")


def blank(count: int) -> Cells:
    """Cells that hold nothing, for certain."""
    cells = np.zeros(count, CELL)
    for name in (*TRIPLES, "log_h"):
        cells[name] = -np.inf
    cells["mode"], cells["s0"], cells["s1"] = Mode.TERMS, -np.inf, -np.inf
    return cells


def edges(cells: Cells) -> tuple[Floats, Floats]:
    """Each cell's inner and outer edge in x."""
    anchor, direction = cells["anchor"], cells["direction"]
    return anchor + direction * np.exp(cells["s0"]), anchor + direction * np.exp(cells["s1"])


def hull(cells: Cells) -> Interval:
    """Floats between which each cell lies, whatever the rounding of its anchor and edges."""
    return around(cells["anchor"], *np.sort(edges(cells), axis=0))


def around(anchor: Floats, lo: Floats, hi: Floats) -> Interval:
    """Bounds on places that were computed as the anchor plus an offset."""
    slip = np.spacing(np.abs(anchor))
    return outward(lo - slip, hi + slip, margin=0)


def log_length(cells: Cells) -> Floats:
    """ln of each cell's length in x."""
    return np.asarray(cells["s1"] + np.log(-np.expm1(-width(cells))))


def spread(log_area: Floats, log_reach: Floats) -> Floats:
    """Triples that bound such an area, lying anywhere within this reach of the inner edge."""
    triples = log_area[..., None] + log_reach[..., None] * np.arange(3)
    triples[..., 0] = log_area
    return np.where(log_area[..., None] == -np.inf, -np.inf, np.fmin(triples, np.inf))


def width(cells: Cells) -> Floats:
    """s1 - s0, but true to the rounded edges, which matters in a very narrow cell."""
    inner, plain = np.exp(cells["s0"]), cells["s1"] - cells["s0"]
    exact = np.log1p((np.exp(cells["s1"]) - inner) / inner)
    narrow: Bools = (plain < _NARROW) & (np.abs(cells["s0"]) < FLOAT_REACH)
    return np.asarray(np.where(narrow, exact, plain))


def places(cells: Cells, u: Floats = NODES) -> Floats:
    """The x at fractions u of each cell, a row for each."""
    return np.asarray(cells["anchor"][:, None] + offsets(cells, u))


def offsets(cells: Cells, u: Floats = NODES) -> Floats:
    step, s0 = width(cells)[:, None] * u, cells["s0"][:, None]
    distance = np.where(step < 1, np.exp(s0) * np.exp(step), np.exp(s0 + step))
    return np.asarray(cells["direction"][:, None] * distance)


def log_distances(cells: Cells) -> Floats:
    return np.asarray(cells["s0"][:, None] + width(cells)[:, None] * NODES)


def integrate_nodes(cells: Cells, log_h: Floats) -> tuple[Floats, Floats]:
    """The triple of integrals for these node values, and the triple of their errors."""
    span = width(cells)[:, None]
    step = span * NODES
    reach = cells["s0"][:, None] + step + np.log(-np.expm1(-step))
    return log_integral(np.stack([log_h, log_h + reach, log_h + 2 * reach], axis=1), span)


def log_integral(logs: Floats, span: Floats) -> tuple[Floats, Floats]:
    """ln of the integral of exp(logs), given at the nodes along the last axis, and of its error."""
    values, peak = scaled(logs)
    flat = values.reshape(-1, COUNT)
    integral = (flat @ WEIGHTS).reshape(peak.shape)
    error = error_estimate(flat).reshape(peak.shape)
    # No splitting gets below the rounding of a large logarithm.
    rounding = np.minimum(LOG_ROUNDING * np.abs(peak), _MOST_ROUNDING) * integral
    unit = peak + np.log(span)
    return np.log(integral) + unit, np.log(np.maximum(error - rounding, 0.0)) + unit


def groups(labels: Indices) -> Iterator[tuple[int, Indices]]:
    """Each distinct label, with the rows that have it."""
    order = np.argsort(labels, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else ():
        yield int(labels[rows[0]]), rows


def split(cells: Cells, parts: Indices) -> Cells:
    """Each cell cut into its number of equal parts, not yet evaluated."""
    parent, place = ranks(parts)
    children, count = cells[parent], parts[parent]
    s0, s1 = children["s0"].copy(), children["s1"].copy()
    children["s0"] = s0 + (s1 - s0) * (place / count)
    children["s1"] = np.where(place + 1 == count, s1, s0 + (s1 - s0) * ((place + 1) / count))
    return children


def locate(cells: Cells, x: Floats) -> tuple[Indices, Floats]:
    """The cell that holds each x and how far into it x lies: outside 0 to 1 if none does."""
    lo, hi = np.sort(edges(cells), axis=0)
    order = np.lexsort((hi, lo))
    rows = order[np.searchsorted(lo[order], x, side="right") - 1]
    distance = cells["direction"][rows] * (x - cells["anchor"][rows])
    return rows, np.log(distance / np.exp(cells["s0"][rows])) / width(cells)[rows]
