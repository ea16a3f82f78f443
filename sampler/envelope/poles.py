"""Roofs shaped as |x - pole|^power over the last floats before a pole, which no step can cover."""

import math
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Floats
from sampler.envelope.cells import Cells, holds_pole
from sampler.target import Target

_FLOATS = 1024
# Distances, in widths of the cap, at which the power is read off and then checked.
_PROBES = np.array([1.0, 32.0, 1024.0])
MOST_POLES = 200


@dataclass(frozen=True)
class Cap:
    """From `pole` to `end`, ln f <= log_roof + power ln(|x - pole| / |end - pole|) at every float.

    The power also stands for f between the pole and the first float. `log_doubt` is ln of the area
    that this could misjudge, seeing how the power drifts.
    """

    pole: float
    end: float
    power: float
    log_roof: float
    log_doubt: float


def find_poles(target: Target, cells: Cells) -> list[float]:
    """One float for each run of unbounded cells: a break of f if there is one, else the highest."""
    turns = np.flatnonzero(np.diff(holds_pole(cells), prepend=False, append=False))
    breaks = np.asarray(target.shape.breaks)
    poles = []
    for lo, hi in cells.edges[turns].reshape(-1, 2)[: MOST_POLES + 1]:
        known = breaks[(breaks >= lo) & (breaks <= hi)]
        points = known if len(known) else np.linspace(lo, hi, _FLOATS)
        poles.append(0.0 if lo <= 0 <= hi else float(points[target.log_f(points).argmax()]))
    return poles


def caps_at(target: Target, pole: float) -> list[Cap]:
    """A cap for each side of the pole that lies in the support."""
    lo, hi = target.support
    sides = [_floats_beside(pole, end) for end in (lo, hi) if end != pole]
    return [_cap(target, pole, points[(points >= lo) & (points <= hi)]) for points in sides]


def _floats_beside(pole: float, toward: float) -> Floats:
    return pole + (math.nextafter(pole, toward) - pole) * np.arange(1.0, _FLOATS + 1)


def _cap(target: Target, pole: float, points: Floats) -> Cap:
    end = float(points[-1])
    with np.errstate(invalid="ignore"):
        slopes = np.diff(target.log_f(pole + (end - pole) * _PROBES)) / np.diff(np.log(_PROBES))
    power, next_power = np.minimum(slopes, 0) if np.isfinite(slopes).all() else (0.0, 0.0)
    log_roof = np.max(target.log_f(points) - power * np.log((points - pole) / (end - pole)))
    if power <= -1:
        return Cap(pole, end, float(power), math.inf, math.inf)
    drift = abs(next_power - power) / math.log(_PROBES[1]) / (1 + power) ** 3
    log_doubt = log_roof + math.log(abs(end - pole)) + math.log(drift) if drift else -math.inf
    return Cap(pole, end, float(power), float(log_roof), float(log_doubt))
