"""What goes wrong with tangents on an f that is not log-concave, as far as a plot shows it."""

from typing import Literal

import numpy as np

from rejection_lab.figures.curves import Curves, scaled
from sampler.methods import Tangents

Failure = Literal["cut", "chord", "unseen"]

# The share of f's peak that is a few pixels high.
_VISIBLE = 0.02


def visible_failure(curves: Curves, hull: Tangents) -> Failure:
    """A tangent that passes below f, or else a chord that passes above it, as over a gap."""
    f, roof, floor = (
        scaled(logs, curves.log_peak_f)
        for logs in (curves.log_f, hull.lines(curves.x).min(axis=0), hull.squeeze_at(curves.x))
    )
    if np.nanmax(f - roof) > _VISIBLE:
        return "cut"
    return "chord" if np.nanmax(floor - f) > _VISIBLE else "unseen"
