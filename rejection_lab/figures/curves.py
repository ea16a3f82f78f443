"""f and g along the x range that makes a readable plot, in units that a float can hold."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sampler import Problem
from sampler.arrays import Floats

_LN10 = math.log(10)
_EVEN_POINTS = 400
# Past this, a logarithm has too few digits left to place a curve.
_LARGEST_LOG = 1e14


@dataclass(frozen=True)
class Curves:
    """Heights are in units of 10^`power`; `f` is signed, to show where it is negative.

    The peaks are the heights that a plot should reach, which at a pole is not the largest.
    """

    view: tuple[float, float]
    x: Floats
    f: Floats
    log_f: Floats
    log_g: Floats
    power: int
    log_peak_f: float
    log_peak_g: float

    @property
    def log_unit(self) -> float:
        return self.power * _LN10

    @property
    def plot_x(self) -> NDArray[np.floating]:
        """x with no more digits than the plot can show."""
        width, reach = self.view[1] - self.view[0], max(map(abs, self.view))
        return self.x.astype(np.float32) if 1e-30 < reach < min(100 * width, 1e30) else self.x

    def envelope(self, log_M: float) -> Floats:
        return scaled(self.log_g + log_M, self.log_unit)


def scaled(log_values: Floats, log_unit: float) -> Floats:
    """exp(log_values) in the unit; a pole becomes a height far above any plot."""
    return np.exp(np.minimum(log_values - log_unit, 60))


def readable_power(log_value: float) -> int:
    """The power of ten to plot a value in; 0 if it reads well as it is."""
    power = math.floor(log_value / _LN10)
    return 0 if -3 <= power <= 3 else power


def power_label(power: int) -> str:
    """What an axis title ends in when its values are in this power of ten."""
    return f" (×10<sup>{power}</sup>)" if power else ""


def curves_of(problem: Problem, view: tuple[float, float] | None = None) -> Curves:
    target, proposal = problem.target, problem.proposal
    view = view or _view(problem)
    grid = target.grid(*view)
    even = np.linspace(*view, _EVEN_POINTS)
    ends = np.array([*target.support, *proposal.support])
    if target.discrete:
        extra = np.round(even)
    else:
        extra = np.concatenate(
            [even, ends, np.nextafter(ends, np.inf), np.nextafter(ends, -np.inf)]
        )
    x = np.union1d(grid, extra[(extra >= view[0]) & (extra <= view[1])])
    log_f, log_g = target.log_f(x), proposal.log_pdf(x)
    sign, log_size = np.ones_like(x), log_f
    if target.flaw is not None and target.flaw.cause == "negative":
        sign, log_size = target.signed_log(x)
        log_size[(x < target.support[0]) | (x > target.support[1])] = -np.inf
    log_peak_f = _log_peak(x, log_size, even, has_pole=len(target.poles) > 0)
    power = readable_power(log_peak_f)
    f = sign * scaled(log_size, power * _LN10)
    return Curves(view, x, f, log_f, log_g, power, log_peak_f, _log_peak(x, log_g, even))


def _view(problem: Problem) -> tuple[float, float]:
    """f's own range, widened a little towards where g proposes."""
    target, proposal = problem.target, problem.proposal
    bulk = [float(end) for end in proposal.quantile([0.005, 0.995])]
    bulk = [
        edge if math.isfinite(edge) else end
        for edge, end in zip(proposal.support, bulk, strict=True)
    ]
    if target.law is not None:
        lo, hi = target.law.view
    else:
        lo, hi = _view_without_law(problem)
    width = hi - lo
    reach = width * (1 if all(map(math.isfinite, proposal.support)) else 0.25)
    lo = min(lo, bulk[0] if bulk[0] > lo - reach else lo - width / 8)
    hi = max(hi, bulk[1] if bulk[1] < hi + reach else hi + width / 8)
    margin = max((hi - lo) * 0.025, 0.6 if target.discrete else 0)
    return lo - margin, hi + margin


def _view_without_law(problem: Problem) -> tuple[float, float]:
    """The support, cut to g's own scale where it is infinite, with the flaw if that is near."""
    (lo, hi), where = problem.target.support, problem.bound.where
    marks = np.clip(problem.proposal.quantile([0.05, 0.25, 0.5, 0.75, 0.95]), -1e150, 1e150)
    # The narrowest gap, as a heavy tail makes the others astronomical.
    width = 10 * max(float(np.diff(marks).min()), 1.0 if problem.target.discrete else 0.0) or 1.0
    if math.isinf(lo) and math.isinf(hi):
        lo, hi = marks[2] - width / 2, marks[2] + width / 2
    lo, hi = (hi - width if math.isinf(lo) else lo), (lo + width if math.isinf(hi) else hi)
    if where is not None and abs(where - lo) < 5 * (hi - lo):
        return min(lo, where), max(hi, where)
    return lo, hi


def _log_peak(x: Floats, log_y: Floats, even: Floats, *, has_pole: bool = False) -> float:
    finite = np.isfinite(log_y)
    if not finite.any():
        return 0.0
    highest = float(np.clip(log_y[finite].max(), -_LARGEST_LOG, _LARGEST_LOG))
    if not (has_pole or (log_y == np.inf).any()):
        return highest
    evenly = np.interp(even, x[finite], log_y[finite], left=-np.inf, right=-np.inf)
    usual = np.quantile(evenly[np.isfinite(evenly)], 0.96) if np.isfinite(evenly).any() else highest
    return min(highest, max(float(usual) + math.log(2), -_LARGEST_LOG))
