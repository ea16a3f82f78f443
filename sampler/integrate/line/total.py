"""The integral of a continuous f, or the sum of a discrete one.

A sum goes term by term where f changes quickly. Elsewhere it is an integral between half-integers,
whose error the Euler–Maclaurin formula estimates.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from sampler.arrays import Bools, Floats, Indices, reach
from sampler.bound.line.log_density import LogDensity
from sampler.integrate.line import cells as rule
from sampler.integrate.line import initial_mesh
from sampler.integrate.line.averaging import FAST
from sampler.integrate.line.cells import Cells, Mode
from sampler.integrate.line.initial_mesh import Range
from sampler.integrate.line.integrand import PRECISE_POINT, rounding_noise
from sampler.integrate.line.quadrature import BUDGET, Integral, Quadrature
from sampler.numerics.cells import ranks
from sampler.numerics.intervals import LARGEST
from sampler.numerics.log_sums import log_sum

# Terms added one by one on each side of a place where f may change quickly.
_MARGIN = 2048
# A stretch shorter than this is not worth an integral.
_SHORTEST_GAP = 256
_MOST_TERMS, _MOST_PASSES = 2**21, 6
# Terms evaluated at a time, and terms gathered into one cell.
_BLOCK, _RUN = 32_768, 256
# A term costs its value and its bounds, which take about this many times as long as the value.
_TERM_COST = 5
# Rounding that moves the sum by less than this share does not matter.
_CLOSE = 1e-7


@dataclass(frozen=True)
class Total:
    """An integral, and for a discrete f the terms in it that were added one by one.

    `redone` has the whole numbers at which floats were too rough, above ln f there.
    """

    integral: Integral
    whole: Floats = field(default_factory=lambda: np.empty(0))
    log_terms: Floats = field(default_factory=lambda: np.empty(0))
    redone: Floats = field(default_factory=lambda: np.empty((2, 0)))


def total(density: LogDensity, span: Range, order: int, budget: float = BUDGET) -> Total:
    """The integral or the sum of f over the span, with moments up to `order`."""
    budget *= density.piecewise.allowance
    with np.errstate(all="ignore"):
        if density.discrete:
            return _add_up(density, span, order, budget)
        cells = initial_mesh.first_cells(density, span, budget)
        return Total(Quadrature(density, cells, _slivers(density, span), budget).integrate(order))


def _slivers(density: LogDensity, span: Range) -> Cells:
    """The stretches that no float enters. All that they may hold is unseen."""
    found = [(at, area) for at, area in density.piecewise.slivers if span[0] <= at <= span[1]]
    cells = rule.blank(len(found))
    cells["anchor"], cells["error_bound"][:, 0] = np.reshape(found, (-1, 2)).T
    cells["mode"], cells["upper"] = Mode.REST, cells["error_bound"]
    return cells


def _add_up(density: LogDensity, span: Range, order: int, budget: float) -> Total:
    """Terms are added in windows, which grow until the stretches between them are shown smooth."""
    lo, hi = span
    most = min(_MOST_TERMS, budget / (_TERM_COST * density.log_program.cost))
    margin = min(max(_MARGIN, 10 * FAST * density.waves.whole_period), most // 4)
    centres = np.concatenate([span, [0.0], density.piecewise.breaks, density.centres])
    centres = centres[np.isfinite(centres)]
    windows = [span] if hi - lo < 8 * _MARGIN else [(c - margin, c + margin) for c in centres]
    if _size(_merged(windows, span)) > most:
        windows = [(end - margin, end + margin) for end in span if np.isfinite(end)]
    for _ in range(_MOST_PASSES):
        windows = _merged(windows, span)
        x = np.concatenate([np.empty(0), *(np.arange(a, b + 1) for a, b in windows)])
        log_terms, noise, redone = _terms(density, x)
        bounds = np.reshape([lo - 1, *np.ravel(windows), hi + 1], (-1, 2))
        gaps = [(a + 0.5, b - 0.5) for a, b in bounds.tolist() if b - a > 1]
        live = log_terms > -np.inf
        settled = np.concatenate([_lumps(x[live], log_terms[live]), _doubts(x, noise)])
        cells = initial_mesh.gap_cells(gaps, margin)
        integral = Quadrature(density, cells, settled, budget).integrate(order)
        budget -= integral.work + len(x) * density.log_program.cost
        rough = [span] if integral.unsettled and hi - lo < most else integral.unsettled
        wider = _merged([*windows, *((a - margin, b + margin) for a, b in rough)], span)
        if not _size(windows) < _size(wider) <= most or budget < 0:
            break
        windows = wider
    return Total(integral, x[live], log_terms[live], np.array([x[redone], log_terms[redone]]))


def _size(windows: list[Range]) -> float:
    return sum(b - a + 1 for a, b in windows)


def _merged(windows: Iterable[Range], span: Range) -> list[Range]:
    merged: list[Range] = []
    for start, stop in sorted(windows):
        a, b = max(float(np.floor(start)), span[0]), min(float(np.ceil(stop)), span[1])
        if a > b or max(abs(a), abs(b)) > reach(discrete=True):
            continue
        if merged and a <= merged[-1][1] + _SHORTEST_GAP:
            merged[-1] = (merged[-1][0], max(b, merged[-1][1]))
        else:
            merged.append((a, b))
    return merged


def _terms(density: LogDensity, x: Floats) -> tuple[Floats, Floats, Bools]:
    """ln of each term, ln of how far it may be off, and whether floats were too rough for it."""
    blocks = np.array_split(x, len(x) // _BLOCK + 1)
    floats = np.concatenate([density.log_floats(block) for block in blocks])
    lo, hi = np.concatenate([density.terms.bounds(block) for block in blocks], axis=1)
    logs = np.where(floats > hi + _CLOSE, hi, floats)
    noise = rounding_noise(logs, lo, hi)
    doubtful = _doubtful(x, logs, noise)
    picked = doubtful[: int(BUDGET / 2 / (PRECISE_POINT * (density.log_program.steps + 1)))]
    precise = density.piecewise.precise(x[picked])
    known = precise < np.inf
    logs[picked[known]], noise[picked[known]] = precise[known], -np.inf
    return logs, noise, (logs != floats) & ~(np.abs(logs - floats) < _CLOSE)


def _doubtful(x: Floats, logs: Floats, noise: Floats) -> Indices:
    """The terms whose noise must go for the rest not to matter, the worst first."""
    if not len(x):
        return np.empty(0, np.intp)
    # The variance may rest on terms far from the highest one.
    weights = np.array([0 * x, 2 * np.log(np.abs(x - x[logs.argmax()]))])
    shares = np.fmax.reduce(noise + weights - log_sum(logs + weights)[:, None])
    order = np.flatnonzero(shares > np.log(_CLOSE / len(x)))
    order = order[np.argsort(shares[order], kind="stable")]
    return order[np.cumsum(np.exp(shares[order])) > _CLOSE][::-1]


def _doubts(x: Floats, noise: Floats) -> Cells:
    """Cells for the terms whose rounding was not worth mending, or could not be mended."""
    cells = _lumps(x[noise > -np.inf], np.minimum(noise[noise > -np.inf], LARGEST))
    cells["noise"] = cells["integral"]
    cells["integral"] = -np.inf
    return cells


def _lumps(x: Floats, log_terms: Floats) -> Cells:
    """The terms in runs, each run as a settled cell with its moments about its first term."""
    starts = np.flatnonzero(np.diff(np.floor(x / _RUN), prepend=-np.inf))
    lumps = rule.blank(len(starts))
    if not len(starts):
        return lumps
    run = ranks(np.diff(starts, append=len(x)))[0]
    peak = np.maximum.reduceat(log_terms, starts)
    weights, steps = np.exp(log_terms - peak[run]), x - x[starts][run]
    # About its own mean, a run's variance suffers no cancellation.
    centre = np.round(np.bincount(run, weights * steps) / np.bincount(run, weights))
    steps -= centre[run]
    sums = np.stack([np.bincount(run, weights * steps**k) for k in range(3)], axis=1)
    lumps["integral"] = np.log(np.abs(sums)) + peak[:, None]
    lumps["anchor"], lumps["direction"] = x[starts] + centre, np.where(sums[:, 1] < 0, -1, 1)
    lumps["upper"] = lumps["integral"]
    return lumps
