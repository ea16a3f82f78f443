"""The envelope over the last floats before a pole, which no step can cover: C |x - pole|^power."""

import math
from dataclasses import dataclass

import numpy as np

from sampler.arrays import Floats
from sampler.proposals.envelope.bounds import BLUR
from sampler.proposals.envelope.cells import Cover, holds_pole
from sampler.target import Target

# The floats under one cap: few enough to check each of them.
_FLOATS = 1024
# Distances, in widths of the cap, at which the power is read off and then checked.
_PROBES = np.array([1.0, 32.0, 1024.0])
MOST_POLES = 200
# In poles times steps of ln f: the most that is checked in high precision.
_MOST_PROOF = 160


@dataclass(frozen=True)
class Cap:
    """From `pole` to `end`, ln f <= log_hat + power ln(|x - pole| / |end - pole|) at every float.

    The power also stands for f between the pole and the first float. `log_doubt` is ln of the area
    that this could misjudge, seeing how the power drifts. `proved` says that the hat was checked
    in high precision, and not only in floats.
    """

    pole: float
    end: float
    power: float
    log_hat: float
    log_doubt: float
    proved: bool


def find_poles(target: Target, cells: Cover) -> list[float]:
    """One float for each run of unbounded cells: a break of f if there is one, else the highest."""
    turns = np.flatnonzero(np.diff(holds_pole(cells), prepend=False, append=False))
    breaks = np.asarray(target.piecewise.breaks)
    poles = []
    for lo, hi in cells.edges[turns].reshape(-1, 2)[: MOST_POLES + 1]:
        known = breaks[(breaks >= lo) & (breaks <= hi)]
        points = known if len(known) else np.linspace(lo, hi, _FLOATS)
        poles.append(0.0 if lo <= 0 <= hi else float(points[target.log_f(points).argmax()]))
    return poles


def caps_at(target: Target, poles: list[float]) -> list[Cap]:
    """A cap for each side of a pole that lies in the support."""
    lo, hi = target.support
    sides = [(pole, _floats_beside(pole, end)) for pole in poles for end in (lo, hi) if end != pole]
    prove = len(poles) * target.log_program.steps <= _MOST_PROOF
    return [_cap(target, pole, x[(x >= lo) & (x <= hi)], prove) for pole, x in sides]


def _floats_beside(pole: float, toward: float) -> Floats:
    return pole + (math.nextafter(pole, toward) - pole) * np.arange(1.0, _FLOATS + 1)


def _cap(target: Target, pole: float, points: Floats, prove: bool) -> Cap:
    end = float(points[-1])
    with np.errstate(invalid="ignore"):
        probed = target.piecewise.precise(pole + (end - pole) * _PROBES)
        slopes = np.diff(probed) / np.diff(np.log(_PROBES))
    power, next_power = np.minimum(slopes, 0) if np.isfinite(slopes).all() else (0.0, 0.0)
    if power <= -1:
        return Cap(pole, end, float(power), math.inf, math.inf, proved=False)
    exact = _rigorous(target, points) if prove else np.full(len(points), np.nan)
    log_f = np.fmax(target.log_f(points), exact)
    log_hat = np.max(log_f - power * np.log((points - pole) / (end - pole)))
    drift = abs(next_power - power) / math.log(_PROBES[1]) / (1 + power) ** 3
    log_doubt = log_hat + math.log(abs(end - pole)) + math.log(drift) if drift else -math.inf
    return Cap(pole, end, float(power), float(log_hat), float(log_doubt), not np.isnan(exact).any())


def _rigorous(target: Target, points: Floats) -> Floats:
    """A close upper bound on ln f at each point, up to the envelope's margin; NaN if none."""
    lower, upper, *_ = target.piecewise.enclose(points, points)
    loose = ~(upper <= lower + BLUR)
    upper[loose] = target.piecewise.precise(points[loose])
    return upper
