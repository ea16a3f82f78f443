"""Inversion: each u goes across to the CDF, and down into the histogram."""

from dataclasses import dataclass

import numpy as np

from rejection_lab.figures.cloud import rounded
from rejection_lab.figures.colours import ENVELOPE, TARGET
from rejection_lab.figures.filling import Backdrop, Picture, filling_picture
from rejection_lab.figures.style import Trace, axis, dots, line
from sampler.arrays import Floats

_MOST_PATHS = 50


@dataclass(frozen=True)
class Inversions:
    """Each u, and the x at which the true CDF reaches it."""

    u: Floats
    x: Floats


def inverse_picture(back: Backdrop, draws: Inversions) -> Picture:
    colour, left = ENVELOPE, back.curves.view[0]
    x, u = back.across(draws.x), rounded(draws.u, 1)
    cdf = line(back.curves.x, rounded(back.law.cdf(back.curves.x), 1), TARGET, back.names["cdf"])
    cdf["line"]["shape"] = "hv" if back.discrete else "linear"

    def paths(part: slice) -> tuple[Floats, Floats]:
        """From each u across to the CDF and down to the axis."""
        zero = np.zeros_like(u[part])
        corners = [zero + left, x[part], x[part], zero + np.nan], [u[part], u[part], zero, zero]
        return np.ravel(corners[0], order="F"), np.ravel(corners[1], order="F")

    def moving(count: int) -> list[Trace]:
        latest = slice(count - 1, count)
        return [
            line(*paths(slice(max(count - _MOST_PATHS, 0), count)), f"{colour}/0.22", width=1),
            line(*paths(latest), colour, back.names["path"], width=3),
            dots([left, x[count - 1]], [u[count - 1], 0], colour, size=11, cliponaxis=False),
        ]

    upright = axis("u", (0, 1.03))
    return filling_picture(
        back, colour, [cdf], moving, lambda _: upright, lambda n: (draws.x[:n], None)
    )
