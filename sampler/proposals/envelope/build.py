"""The envelope that builds itself, and the verdict that goes with it."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from sampler.arrays import Floats
from sampler.bound.verdicts import text_of_M
from sampler.proposals.envelope.cells import Cover, cover, recut
from sampler.proposals.envelope.ordinary import floats_suffice
from sampler.proposals.envelope.poles import MOST_POLES, Cap, caps_at, find_poles
from sampler.proposals.envelope.steps import Envelope
from sampler.target import Target
from sampler.verdict import Bound

# The share of the envelope's area that may lie above the squeeze.
SLACK = 0.01
# The work budget is counted in cells, not seconds, so that everyone gets the same envelope.
_FEWEST_CELLS, _MOST_CELLS = 2000, 150_000
# In cells times `Target.cost`, so that a long formula gets fewer.
_MOST_WORK = 3e7
# The share of f's area beside a pole that floats may fail to resolve.
_LOG_DOUBT = math.log(1e-6)
# An envelope with less of its area under the squeeze is not shown to accept enough.
_LEAST_SQUEEZED = 1e-3
# Room for the rounding in a float evaluation of ln f.
_MARGIN = 1e-9
# ln of the least share of the area for which a step is searched for the highest f/g.
_LOG_REAL_SHARE = -20
_built_first: WeakKeyDictionary[Target, Envelope] = WeakKeyDictionary()


def build_envelope(
    target: Target, slack: float = SLACK, most_cells: int = _MOST_CELLS
) -> Envelope | None:
    """An envelope over f with a squeeze under it, or None if f is flawed or too hard to bound."""
    if target.flaw or not target.is_drawable:
        return None
    if (slack, most_cells) == (SLACK, _MOST_CELLS) and target in _built_first:
        return _built_first[target]
    cells = cover(target, slack, min(most_cells, _affordable(target.cost)))
    poles = [] if target.discrete else find_poles(target, cells)
    if len(poles) > MOST_POLES:
        return None
    caps = caps_at(target, poles)
    envelope = _capped(target, cells, caps)
    if envelope is None or not (
        np.isfinite(envelope.log_hat.max()) and envelope.squeezed > _LEAST_SQUEEZED
    ):
        return None
    log_Z = envelope.log_area + math.log(envelope.squeezed)
    return None if any(cap.log_doubt > log_Z + _LOG_DOUBT for cap in caps) else envelope


def _affordable(cost: float) -> int:
    return _FEWEST_CELLS + int(_MOST_WORK / cost)


def envelope_first(target: Target) -> Envelope | None:
    """The same envelope, built before f is integrated; None unless that is plainly safe.

    Drawing needs the integration only to learn if floats can follow f. A close envelope shows that
    for an ordinary f, in a quarter of the time, and the target then takes its word.
    """
    if target.discrete or target.formal_flaw or len(target.poles) or target.piecewise.slivers:
        return None
    cells = cover(target, SLACK, min(_MOST_CELLS, _affordable(target.log_program.cost)))
    if not np.isfinite(cells.upper.max()):
        return None
    envelope = _capped(target, cells, [])
    if envelope is None or not floats_suffice(target, envelope):
        return None
    target.trust_floats()
    _built_first[target] = envelope
    return envelope


def _capped(target: Target, cells: Cover, caps: list[Cap]) -> Envelope | None:
    if not caps:
        squeeze, hat = cells.lower - _MARGIN, cells.upper + _MARGIN
        return Envelope(cells.edges, squeeze, hat, {}, target.discrete)
    spans = np.sort([(cap.pole, cap.end) for cap in caps])
    if (spans[1:, 0] < spans[:-1, 1]).any() or any(cap.power <= -1 for cap in caps):
        return None
    cells = recut(target, cells, np.union1d(cells.edges, spans))
    kept = np.ones(len(cells.edges), dtype=bool)
    for lo, hi in spans:
        kept[(cells.edges > lo) & (cells.edges < hi)] = False
    edges, squeeze, hat = cells.edges[kept], cells.lower[kept[:-1]], cells.upper[kept[:-1]]
    steps = edges.searchsorted(spans[:, 0])
    squeeze[steps], hat[steps] = -np.inf, [cap.log_hat for cap in caps]
    poles = {int(step): (cap.pole, cap.power) for step, cap in zip(steps, caps, strict=True)}
    proved = all(cap.proved for cap in caps)
    return Envelope(edges, squeeze - _MARGIN, hat + _MARGIN, poles, discrete=False, proved=proved)


def envelope_bound(target: Target, envelope: Envelope) -> Bound:
    """M is the envelope's area, and `where` is the place at which f comes closest to the hat."""
    points = _corners(envelope)
    ratios = np.nan_to_num(target.log_ratio(envelope, points), nan=-np.inf, posinf=-np.inf)
    closest = ratios.argmax()
    return Bound(
        "ok",
        envelope.log_area,
        proved=envelope.proved,
        where=float(points[closest]),
        place="point",
        M_text=text_of_M(envelope.log_area),
        valid_from=min(float(ratios[closest]), envelope.log_area),
    )


def _corners(envelope: Envelope) -> Floats:
    """Both ends of each step that holds a real share of the area, from just inside."""
    (steps,) = (envelope.log_areas > envelope.log_area + _LOG_REAL_SHARE).nonzero()
    lo, hi = envelope.edges[steps], envelope.edges[steps + 1]
    if envelope.discrete:
        return np.concatenate((lo, hi - 1))
    return np.concatenate((np.nextafter(lo, hi), np.nextafter(hi, lo)))
