"""A hint for the challenge, read from the same envelope that the picture shows."""

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.curves import Curves
from rejection_lab.model.i18n import Translator
from sampler import Bound


def thickest_waste(curves: Curves, log_M: float) -> float:
    """The x at which the envelope is highest above f, and so most trials are rejected."""
    return float(curves.x[np.nanargmax(curves.envelope(log_M) - curves.f)])


def hint(curves: Curves, bound: Bound, t: Translator) -> str:
    """Where g has too much weight, and where it has too little."""
    assert bound.log_M is not None
    lo, hi = curves.view

    def place(x: float) -> str:
        return f"{float(rounded(x, 300 * (hi - lo))) + 0.0:.12g}".replace("-", "−")

    waste = place(thickest_waste(curves, bound.log_M))
    if bound.where is not None and lo <= bound.where <= hi:
        return t("proposals.challenge.hint", waste=waste, touch=place(bound.where))
    return t("proposals.challenge.hint_tail", waste=waste)
