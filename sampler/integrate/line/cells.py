"""The cells that f is integrated on, and the quadrature rule within one.

A cell is a range of s = ln|x - anchor| on one side of an anchor, so that poles, tails and features
of any scale at an anchor are all smooth. The integrand in s is h = f(x) |x - anchor|.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

from sampler.arrays import Bools, Floats
from sampler.arrays import Indices as Indices
from sampler.numerics.intervals import Interval, outward

Cells: TypeAlias = NDArray[np.void]

COUNT = 17
# Lobatto nodes include a cell's edges, so that no jump can hide between the last node and an edge.
_TOP = legendre.Legendre.basis(COUNT - 1)
_ROOTS = np.concatenate([[-1.0], np.real(_TOP.deriv().roots()), [1.0]])
NODES: Floats = (_ROOTS + 1) / 2
WEIGHTS: Floats = 1 / (COUNT * (COUNT - 1) * _TOP(_ROOTS) ** 2)
TO_LEGENDRE: Floats = np.linalg.inv(legendre.legvander(_ROOTS, COUNT - 1)).T.astype(float)
TO_SLOPES: Floats = np.asarray(
    2 * legendre.legder(TO_LEGENDRE, axis=1) @ legendre.legvander(_ROOTS, COUNT - 2).T
)
# |s| up to which a float holds the distance from the anchor.
FLOAT_REACH = 690.0


class Mode(IntEnum):
    """How a cell's values were obtained."""

    FLOAT = 0
    PRECISE = 1  # in high precision or from a series, as floats were too rough
    AVERAGED = 2  # as the mean over oscillations too fast to follow
    REST = 3  # all that lies beyond an arm's last cell, so that s0 or s1 is infinite
    TERMS = 4  # a run of terms of a sum


# The triples are logs of integrals of (distance from the cell's inner edge)^k f, for k = 0, 1, 2.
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
        ("roof", float, 3),  # a bound on the integral
        ("room", float, 3),  # a bound on what the nodes cannot have seen
        ("series_error", float),  # ln of how far f can be from its series here
    ]
)
TRIPLES = ("integral", "error", "noise", "roof", "room")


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


def log_gap(high: Floats, low: Floats) -> Floats:
    """ln(exp(high) - exp(low)), and -inf unless high is above low."""
    return np.where(high > low, high + np.log(-np.expm1(low - high)), -np.inf)


def width(cells: Cells) -> Floats:
    """s1 - s0, but true to the rounded edges, which matters in a very narrow cell."""
    inner, plain = np.exp(cells["s0"]), cells["s1"] - cells["s0"]
    exact = np.log1p((np.exp(cells["s1"]) - inner) / inner)
    narrow: Bools = (plain < 1e-2) & (np.abs(cells["s0"]) < FLOAT_REACH)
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


def scaled(logs: Floats) -> tuple[Floats, Floats]:
    """exp(logs) over its largest along the last axis, and the log of that largest."""
    peak = logs.max(axis=-1)
    return np.exp(logs - np.where(np.isfinite(peak), peak, 0.0)[..., None]), peak


def log_sum(logs: Floats) -> Floats:
    """Along the last axis. SciPy's logsumexp takes ten times as long on arrays this small."""
    values, peak = scaled(logs)
    return np.asarray(np.log(values.sum(axis=-1)) + peak)


def integrate_nodes(cells: Cells, log_h: Floats) -> tuple[Floats, Floats]:
    """The triple of integrals for these node values, and the triple of their errors."""
    span = width(cells)[:, None]
    step = span * NODES
    reach = cells["s0"][:, None] + step + np.log(-np.expm1(-step))
    return lobatto(np.stack([log_h, log_h + reach, log_h + 2 * reach], axis=1), span)


def lobatto(logs: Floats, span: Floats) -> tuple[Floats, Floats]:
    """ln of the integral of exp(logs), given at the nodes along the last axis, and of its error."""
    values, peak = scaled(logs)
    flat = values.reshape(-1, COUNT)
    integral = (flat @ WEIGHTS).reshape(peak.shape)
    error = np.abs(flat @ TO_LEGENDRE[:, -3:]).sum(axis=-1).reshape(peak.shape) / 2
    # No splitting gets below the rounding of a large logarithm.
    rounding = np.minimum(1e-15 * np.abs(peak), 1e-5) * integral
    unit = peak + np.log(span)
    return np.log(integral) + unit, np.log(np.maximum(error - rounding, 0.0)) + unit


def groups(labels: Indices) -> Iterator[tuple[int, Indices]]:
    """Each distinct label, with the rows that have it."""
    order = np.argsort(labels, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else ():
        yield int(labels[rows[0]]), rows


def ranks(counts: Indices) -> tuple[Indices, Indices]:
    """For groups of these sizes laid end to end: each member's group, and its place in it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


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


def cut_at(cells: Cells, marks: Floats) -> tuple[Bools, Cells]:
    """Which cells have marks inside them, and their parts between the marks, not yet evaluated."""
    rows, u = locate(cells, marks)
    inside = (u > 1e-9) & (u < 1 - 1e-9)
    marked, parts = np.isin(np.arange(len(cells)), rows[inside]), [cells[:0]]
    for row in np.flatnonzero(marked):
        cell = cells[row]
        s = np.log(np.abs(marks[inside & (rows == row)] - cell["anchor"]))
        parts.append(between(cell, np.unique([cell["s0"], *s, cell["s1"]])))
    return marked, np.concatenate(parts)


def between(cell: np.void, rungs: Floats) -> Cells:
    """Cells on the same side of the same anchor as `cell`, from each of these s to the next."""
    cells = np.repeat(cell, max(len(rungs) - 1, 0))
    cells["s0"], cells["s1"] = rungs[:-1], rungs[1:]
    return cells


def series(coefficients: Floats, rows: Indices, u: Floats) -> Floats:
    """Legendre series, one a row of `coefficients`, at fractions u of their cells."""
    return np.asarray(legendre.legval(2 * u - 1, coefficients[rows].T, tensor=False))
