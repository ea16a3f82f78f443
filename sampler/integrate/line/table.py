"""The CDF as a table of narrow strips, in each of which the density is a straight line.

The Legendre series of each cell is integrated exactly, and strips are split until they match it.
A strip's tilt runs from -1 to 1 as its density goes from falling to 0 to rising from 0.
"""

import numpy as np
from numpy.polynomial import legendre

from sampler.arrays import Floats
from sampler.integrate.line import cells as rule
from sampler.integrate.line.cells import Cells, Mode
from sampler.integrate.lobatto import TO_LEGENDRE, legendre_series
from sampler.numerics.cells import ranks
from sampler.numerics.log_sums import scaled

# The error in the CDF that one strip may make. It is loosened past so many cells.
_TOLERANCE, _MANY_CELLS = 2e-9, 500
# Shares of the mass: a cell under the first is left out, and a strip under the second may be wide.
_NEGLIGIBLE, _FAINT = 1e-18, 1e-16
# The x that stands for infinity, and the s below which a distance underflows to 0.
_LARGEST, _LOG_SMALLEST = 1e300, -746
# Under this width in s, a strip is as good as linear in x.
_LINEAR = 1e-6
_MOST_ROUNDS, _MOST_PARTS = 8, 32
# Points looked up at a time, so that their arrays stay small.
_BLOCK = 65_536


class Table:
    """Strips in order. A whole number of a discrete target is the strip of width 1 around it."""

    def __init__(self, cells: Cells, log_Z: float, whole: Floats, log_terms: Floats) -> None:
        with np.errstate(all="ignore"):
            chances = np.exp(log_terms - log_Z)
            kept = np.exp(cells["integral"][:, 0] - log_Z) > _NEGLIGIBLE
            rest = cells[kept & (cells["mode"] == Mode.REST)]
            at = np.where(rest["s1"] == np.inf, rest["direction"] * np.inf, rest["anchor"])
            strips = np.concatenate(
                [
                    _strips(cells[kept & (cells["mode"] < Mode.REST)], log_Z),
                    [at, at, np.exp(rest["integral"][:, 0] - log_Z), np.zeros(len(at))],
                    [whole - 0.5, whole + 0.5, chances, np.zeros(len(whole))],
                ],
                axis=1,
            )
        strips = strips[:, strips[2] > _NEGLIGIBLE / 1000]
        strips[:2] = np.nan_to_num(strips[:2], posinf=_LARGEST, neginf=-_LARGEST)
        self.lo, self.hi, self.mass, self._tilt = strips[:, np.lexsort((strips[1], strips[0]))]
        self.mass /= self.mass.sum()
        with np.errstate(all="ignore"):
            self.heights = self.mass / (self.hi - self.lo)
        # What lies beyond the last cell is a lump at infinity, which is nothing to look at.
        self.heights[(self.lo == _LARGEST) | (self.hi == -_LARGEST)] = 0
        self._below = np.cumsum(self.mass) - self.mass

    def cdf(self, x: Floats) -> Floats:
        return np.concatenate([self._cdf(block) for block in _blocks(x)]).reshape(x.shape)

    def quantile(self, p: Floats) -> Floats:
        return np.concatenate([self._quantile(block) for block in _blocks(p)]).reshape(p.shape)

    def _cdf(self, x: Floats) -> Floats:
        row = np.maximum(np.searchsorted(self.lo, x, side="right") - 1, 0)
        lo, hi = self.lo[row], self.hi[row]
        with np.errstate(all="ignore"):
            u = np.where(x >= hi, 1.0, np.maximum((x - lo) / (hi - lo), 0.0))
        part = u * (1 + self._tilt[row] * (u - 1))
        return np.asarray(np.clip(self._below[row] + self.mass[row] * part, 0.0, 1.0))

    def _quantile(self, p: Floats) -> Floats:
        row = np.maximum(np.searchsorted(self._below, p) - 1, 0)
        part, tilt = np.clip((p - self._below[row]) / self.mass[row], 0.0, 1.0), self._tilt[row]
        root = np.sqrt(np.maximum((1 - tilt) ** 2 + 4 * tilt * part, 0.0))
        u = np.minimum(2 * part / np.maximum(1 - tilt + root, 1e-300), 1.0)
        return np.asarray(self.lo[row] + (self.hi[row] - self.lo[row]) * u)


def _blocks(values: Floats) -> list[Floats]:
    return np.array_split(values.ravel(), values.size // _BLOCK + 1)


def _strips(cells: Cells, log_Z: float) -> Floats:
    """Rows of lower edges, upper edges, masses and tilts."""
    values = scaled(cells["log_h"])[0]
    areas = legendre.legint(values @ TO_LEGENDRE, lbnd=-1, axis=1).astype(float)
    areas *= (np.exp(cells["integral"][:, 0] - log_Z) / areas.sum(axis=1))[:, None]
    span, inner = rule.width(cells), cells["s0"]
    rows, u0, u1 = np.arange(len(cells)), np.zeros(len(cells)), np.ones(len(cells))
    # Many cells mean fast oscillation, where each cell's own error is all that can add up.
    tolerance = _TOLERANCE * max(1.0, len(cells) / _MANY_CELLS) ** 1.5
    done = [np.empty((4, 0))]
    for remaining in reversed(range(_MOST_ROUNDS)):
        if not len(rows):
            break
        # The points at a quarter, a half and three quarters of each strip in x.
        step = span[rows] * (u1 - u0)
        quarters = 1 + np.log(np.exp(-step) - np.expm1(-step) * np.c_[[0.25, 0.5, 0.75]]) / step
        quarters = np.where(step < _LINEAR, np.c_[[0.25, 0.5, 0.75]], quarters)
        shares = np.vstack([u0, u0 + (u1 - u0) * quarters, u1])
        start, *middle, stop = legendre_series(areas, rows, shares)
        mass = np.maximum(stop - start, 0.0)
        tilt = np.clip(np.nan_to_num(2 - 4 * (middle[1] - start) / mass), -1, 1)
        error = sum(
            np.abs(seen - start - mass * u * (1 + tilt * (u - 1)))
            for seen, u in zip(middle, (0.25, 0.5, 0.75), strict=True)
        )
        # Strips stay narrow in s, so that far quantiles are in the right place too.
        parts = np.maximum(np.cbrt(error / tolerance), np.where(mass > _FAINT, step, 0) / 2)
        s = inner[rows] + span[rows] * u0
        parts[(s > rule.FLOAT_REACH) | (s + step < _LOG_SMALLEST)] = 1
        most = _MOST_PARTS if remaining else 1
        parts = np.ceil(np.clip(np.nan_to_num(parts), 1, most)).astype(np.intp)
        fine = parts == 1
        chosen = cells[rows[fine]]
        ends = rule.places(chosen, np.stack([u0[fine], u1[fine]], axis=1))
        done.append(np.stack([*np.sort(ends).T, mass[fine], tilt[fine] * chosen["direction"]]))
        parent, place = ranks(np.where(fine, 0, parts))
        length = (u1 - u0)[parent] / parts[parent]
        rows, u0, u1 = rows[parent], u0[parent] + length * place, u0[parent] + length * (place + 1)
    return np.concatenate(done, axis=1)
