"""The search for features that are too narrow for a cell's nodes to see."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.law import cells as rule
from sampler.law.cells import Cells, Indices, Mode
from sampler.law.tally import Tally

if TYPE_CHECKING:
    from sampler.target import Target

# The share of the area, or of a moment, that is worth a search.
WORTH = 1e-7
# A search that fans out to this many cells is following loose bounds, not a spike.
_CROWDED = 200
_MOST_SUSPECTS = 128
# Beyond this |s| the square of x leaves float range, and intervals say nothing.
_SQUARABLE = 340


def unchecked(cells: Cells) -> Indices:
    """The cells on which interval bounds have something new to say."""
    inner, outer = rule.edges(cells)
    fresh = (cells["crowd"] > 0) & (cells["mode"] == Mode.FLOAT)
    in_range = (np.abs(cells["s0"]) < _SQUARABLE) & (np.abs(outer - inner) > 1e-13 * np.abs(outer))
    # What cancels in floats makes intervals useless.
    cancels = cells["noise"][:, 0] > cells["integral"][:, 0] - 9
    return np.flatnonzero(fresh & in_range & ~cancels)


def hidden(target: Target, cells: Cells) -> tuple[Floats, Floats]:
    """The bound on ln f in each cell, and triples for the most that its nodes could have missed."""
    inner, outer = rule.edges(cells)
    bounds = target.shape.enclose(np.minimum(inner, outer), np.maximum(inner, outer))
    length = np.abs(outer - inner)
    bend = (bounds.slope_hi - bounds.slope_lo) * length
    most = bounds.hi[:, None] + np.log(length)[:, None] * np.arange(1, 4)
    monotone = (bounds.slope_lo >= 0) | (bounds.slope_hi <= 0)
    most[monotone], bend[monotone] = cells["integral"][monotone], np.fmin(bend[monotone], 3)
    # A bump of height h and width w bends ln f by h/w, and nodes see one of 1/80 of the cell.
    unseen = np.fmin(3e-4 * bend, -np.expm1(bounds.lo - bounds.hi))
    return bounds.hi, np.where(np.c_[unseen > 0], most + np.c_[np.log(unseen)], -np.inf)


def pursued(cells: Cells, roof: Floats, worry: Floats) -> tuple[Floats, Bools]:
    """Each cell's new `crowd`, 0 unless it is to be split again, and whether it has a spike."""
    suspect = worry > WORTH
    family = np.unique(cells["family"], return_inverse=True)[1]
    crowd = cells["crowd"] * np.minimum(np.bincount(family, suspect)[family], 8)
    # A loose bound falls as its cell is split, but one that rests on a spike stays.
    excess = roof - (cells["log_h"] - rule.log_distances(cells)).max(axis=1)
    stays = suspect & (cells["roof"] - roof < excess / 10) & (excess > 1e-3)
    stays &= np.bincount(family, stays)[family] <= 3
    suspect &= crowd < _CROWDED
    suspect[np.lexsort((-worry, np.where(suspect, crowd, np.inf)))[_MOST_SUSPECTS:]] = False
    return np.where(stays, 1.0, np.where(suspect, crowd, 0.0)), stays


def misjudged(target: Target, cells: Cells, marks: Floats, tally: Tally) -> Bools:
    """Whether f at each mark differs from what its cell's nodes imply, by enough to matter."""
    rows, u = rule.locate(cells, marks)
    cells = cells[rows]
    values, peak = rule.scaled(cells["log_h"])
    implied = rule.series(values @ rule.TO_LEGENDRE, np.arange(len(u)), u)
    expected = np.log(np.abs(implied)) + peak
    seen = target.log_program(marks) + np.log(np.abs(marks - cells["anchor"]))
    miss = np.maximum(seen, expected) + np.log(-np.expm1(-np.abs(seen - expected)))
    triples = np.c_[miss + np.log(rule.width(cells))] + np.c_[cells["s1"]] * np.arange(3)
    return (tally.share(cells, np.nan_to_num(triples, nan=-np.inf)) > WORTH) & (u > 0) & (u < 1)
