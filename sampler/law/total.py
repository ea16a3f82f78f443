"""The total of f. A sum goes term by term where f changes quickly, and as an integral elsewhere."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from sampler.arrays import Floats
from sampler.law import cells as rule
from sampler.law.cells import CELL, Cells, Mode
from sampler.law.ladder import Span
from sampler.law.quadrature import BUDGET, Integral, integrate

if TYPE_CHECKING:
    from sampler.target import Target

_MARGIN = 2048
_WAVY_MARGIN = 32_768
_MOST_TERMS = 2**21
# By Euler–Maclaurin, an integral misses a sum by a 24th of the slope at its ends.
_STEEP = 1e-6
_BLOCK = 32_768


@dataclass(frozen=True)
class Total:
    """An integral, and for a discrete target the terms in it that were added one by one.

    `redone` says that floats were too rough for those terms.
    """

    integral: Integral
    whole: Floats = field(default_factory=lambda: np.empty(0))
    log_terms: Floats = field(default_factory=lambda: np.empty(0))
    redone: bool = False


def total(target: Target, span: Span, order: int, budget: float = BUDGET) -> Total | None:
    """The integral or the sum of f over the span, with moments up to `order`."""
    if target.discrete:
        return _add_up(target, span, order, budget)
    return Total(integrate(target, [span], order, budget=budget))


def _add_up(target: Target, span: Span, order: int, budget: float) -> Total | None:
    """The sum of f over the whole numbers of the span, or None if it takes too many terms."""
    lo, hi = span
    most = min(_MOST_TERMS, budget / (4 * target.log_program.cost))
    margin = min(_WAVY_MARGIN if len(target.waves) else _MARGIN, most // 16)
    centres = np.concatenate([span, [0.0], target.shape.breaks, target.centres])
    centres = centres[np.isfinite(centres)]
    windows = [span] if hi - lo < 8 * margin else [(c - margin, c + margin) for c in centres]
    if len(target.waves) and hi - lo < most:
        windows = [span]
    for _ in range(4):
        windows = _merged(windows, span)
        if sum(b - a + 1 for a, b in windows) > most:
            break
        x = np.concatenate([np.empty(0), *(np.arange(a, b + 1) for a, b in windows)])
        floats = np.concatenate([*map(target.log_floats, np.array_split(x, len(x) // _BLOCK + 1))])
        log_terms = _checked(target, x, floats)
        if log_terms is None:
            break
        redone = log_terms is not floats
        x, log_terms = x[log_terms > -np.inf], log_terms[log_terms > -np.inf]
        bounds = np.reshape([lo - 1, *np.ravel(windows), hi + 1], (-1, 2))
        gaps = [(a + 0.5, b - 0.5) for a, b in bounds.tolist() if b - a > 1]
        integral = integrate(target, gaps, order, _lumps(x, log_terms), budget)
        budget -= integral.work
        if not (steep := _steep(integral)):
            return Total(integral, x, log_terms, redone)
        windows += [(a - margin, b + margin) for a, b in steep]
    return None


def _merged(windows: Iterable[Span], span: Span) -> list[Span]:
    merged: list[Span] = []
    for start, stop in sorted(windows):
        a, b = max(float(np.floor(start)), span[0]), min(float(np.ceil(stop)), span[1])
        if a > b or max(abs(a), abs(b)) > 2**52:
            continue
        if merged and a <= merged[-1][1] + 16:
            merged[-1] = (merged[-1][0], max(b, merged[-1][1]))
        else:
            merged.append((a, b))
    return merged


def _checked(target: Target, x: Floats, logs: Floats) -> Floats | None:
    """These values of ln f, or better ones if rounding spoiled them; None if that is too slow."""
    if not np.isfinite(peak := logs.max(initial=-np.inf)):
        return logs if peak < 0 else None
    with np.errstate(all="ignore"):
        mass = np.cumsum(rule.scaled(logs)[0])
        picked = np.searchsorted(mass, mass[-1] * np.array([0.02, 0.3, 0.5, 0.7, 0.98]))
        gap = np.abs(logs[picked] - target.shape.precise(x[picked]))
        if not (gap > 1e-7 + 1e-14 * np.abs(logs[picked])).any():
            return logs
    heavy = logs > peak - 40
    if heavy.sum() * target.log_program.steps * 3000 > BUDGET:
        return None
    logs = logs.copy()
    logs[heavy] = target.shape.precise(x[heavy])
    return None if np.isnan(logs).any() else logs


def _lumps(x: Floats, log_terms: Floats) -> Cells:
    """The terms in runs, each run as a settled cell with its moments about its first term."""
    starts = np.flatnonzero(np.diff(np.floor(x / 256), prepend=-np.inf))
    lumps = np.zeros(len(starts), CELL)
    if not len(starts):
        return lumps
    run = rule.ranks(np.diff(starts, append=len(x)))[0]
    peak = np.maximum.reduceat(log_terms, starts)
    weights, steps = np.exp(log_terms - peak[run]), x - x[starts][run]
    # About its own mean, a run's variance suffers no cancellation.
    centre = np.round(np.bincount(run, weights * steps) / np.bincount(run, weights))
    steps -= centre[run]
    sums = np.stack([np.bincount(run, weights * steps**k) for k in range(3)], axis=1)
    with np.errstate(divide="ignore"):
        lumps["integral"] = np.log(np.abs(sums)) + peak[:, None]
    lumps["anchor"], lumps["direction"] = x[starts] + centre, np.where(sums[:, 1] < 0, -1, 1)
    lumps["s0"] = lumps["error"] = lumps["noise"] = -np.inf
    lumps["mode"] = Mode.TERMS
    return lumps


def _steep(integral: Integral) -> list[Span]:
    """The stretches where f changes too quickly for an integral to stand for its sum."""
    cells = integral.cells[integral.cells["mode"] < Mode.REST]
    with np.errstate(all="ignore"):
        x = rule.places(cells)
        chance = np.exp(cells["log_h"] - rule.log_distances(cells) - integral.tally.log_Z)
        slope = np.abs(np.diff(chance)) / np.maximum(np.abs(np.diff(x)), 1.0)
    rows, columns = np.nonzero(slope > _STEEP)
    ends = np.sort([x[rows, columns], x[rows, columns + 1]], axis=0)
    return [(a, b) for a, b in ends.T.tolist()]
