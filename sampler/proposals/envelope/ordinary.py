"""Whether a close envelope shows that floats can follow f. Each test is stricter than its
counterpart in `integrate/line/precision.py`, which decides wherever this says no.
"""

import math

import numpy as np

from sampler.numerics.balls import precision
from sampler.numerics.log_float import LogFloat
from sampler.proposals.envelope.steps import Envelope
from sampler.target import Target

# Only the trials above the squeeze rest on a float value of f.
_LEAST_SQUEEZED = 0.98
# ln of the largest share of the area on one float, or beyond this distance; and the largest ln Z.
_LOG_SHARE, _LOG_FAR, _LARGEST_LOG = math.log(1e-9), math.log(1e100), 1e6
# The quantiles at which floats are held against intervals, and how far apart those may be in ln f.
_TAILS = np.geomspace(1e-7, 1e-2, 8)
_CHANCES = np.concatenate([_TAILS, np.linspace(0.0213, 0.9771, 48), 1 - _TAILS])
_ROUNDING = 1e-9
_BULK = (_CHANCES > 1e-4) & (_CHANCES < 1 - 1e-4)


def floats_suffice(target: Target, envelope: Envelope) -> bool:
    if not (envelope.squeezed > _LEAST_SQUEEZED and abs(envelope.log_area) < _LARGEST_LOG):
        return False
    least, edges = envelope.log_area + _LOG_SHARE, np.abs(envelope.edges)
    with precision():
        farthest = np.maximum(edges[:-1], edges[1:])
        on_a_float = envelope.log_hat + np.log(np.spacing(np.minimum(farthest, 1e300)))
        far = envelope.log_areas[np.log(farthest) > _LOG_FAR]
    if max(on_a_float.max(), far.max(initial=-np.inf)) > least or not _ends_are_light(
        target, least
    ):
        return False
    x = envelope.quantile(_CHANCES)
    lo, hi, *_ = target.piecewise.enclose(x, x)
    values = target.density.log_f(x)
    with np.errstate(invalid="ignore"):
        is_exact = (np.maximum(hi, values) - np.minimum(lo, values) < _ROUNDING).all()
    # A step that leaves float range costs more, and the cost decides how fine an envelope is.
    return (
        bool(is_exact)
        and target.log_program.priced(LogFloat(x[_BULK]))[1] == target.log_program.cost
    )


def _ends_are_light(target: Target, least: float) -> bool:
    """The envelope stops at the largest float, so the series must bound what lies beyond."""
    tails = (end for end in target.piecewise.piece_ends if math.isinf(end.at))
    return all(tail.has_less_mass(_LOG_FAR, least) for tail in tails)
