"""The area, mean and variance from cells, and how much an error in each cell would move them.

The variance is summed about the mean in a second pass, so that it suffers no cancellation.
"""

import numpy as np

from sampler.arrays import Floats
from sampler.integrate.line.cells import FLOAT_REACH, Cells
from sampler.numerics.log_sums import log_sum


class Moments:
    """Totals over parts, each given by its edge and its triple of integrals (see `cells`).

    `order` is the highest moment that is wanted; `log_spread` is roughly ln of its integral.
    """

    def __init__(self, cells: Cells, order: int) -> None:
        self.order = order
        logs = cells["integral"]
        self.log_Z = float(log_sum(logs[:, 0]))
        self._centre = self.mean = self.variance = 0.0
        self.log_spread = np.inf
        if not order or not np.isfinite(self.log_Z):
            return
        shares = logs - self.log_Z
        heaviest = cells[shares[:, 0].argmax()]
        self._centre = float(heaviest["anchor"])
        if abs(heaviest["s0"]) < FLOAT_REACH:
            self._centre += float(heaviest["direction"] * np.exp(heaviest["s0"]))
        side, far = self._distance(cells)
        pulls = side * np.exp(far + shares[:, 0]) + cells["direction"] * np.exp(shares[:, 1])
        self.mean = self._centre + float(pulls.sum())
        rounding = float(pulls.sum()) - (self.mean - self._centre)
        if np.isfinite(self.mean):
            self._centre = self.mean
        side, far = self._distance(cells)
        crossed = 2 * side * cells["direction"] * np.exp(far + shares[:, 1])
        squares = np.exp(2 * far + shares[:, 0]) + crossed + np.exp(shares[:, 2])
        self.variance = float(squares.sum()) - rounding * rounding
        self.log_spread = float(log_sum(np.logaddexp(order * far + logs[:, 0], logs[:, order])))

    def log_share(self, cells: Cells, triples: Floats) -> Floats:
        """ln of each triple over the area or, if that is more, over the highest moment."""
        logs = triples[:, 0] - self.log_Z
        if self.order:
            far = self.order * self._distance(cells)[1]
            moment = np.logaddexp(far + triples[:, 0], triples[:, self.order])
            logs = np.fmax(logs, moment - self.log_spread)
        return np.where(triples[:, 0] == -np.inf, -np.inf, np.fmin(logs, np.inf))

    def share(self, cells: Cells, triples: Floats) -> Floats:
        return np.exp(self.log_share(cells, triples))

    def _distance(self, cells: Cells) -> tuple[Floats, Floats]:
        """The side of the centre that each cell's inner edge is on, and ln of how far."""
        gap = (cells["anchor"] - self._centre) + cells["direction"] * np.exp(cells["s0"])
        return np.sign(gap), np.where(np.isinf(gap), cells["s0"], np.log(np.abs(gap)))
