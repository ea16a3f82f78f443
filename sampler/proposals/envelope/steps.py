"""A piecewise constant envelope over f and a squeeze under it, and the proposal that they make.

The hat is the envelope before it is scaled to area 1. A trial under the squeeze is accepted without
evaluating f (Devroye, "Non-Uniform Random Variate Generation", 1986, chapters II and VIII).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Draws, Floats, Indices, reach
from sampler.inputs import AUTO
from sampler.lazy import lazy, without_lazy
from sampler.numerics.log_sums import log_total

# For this few uniforms, a binary search is quicker than building the guide table.
_FEW = 256


class GuideTable:
    """Turns uniforms into indices with given weights, through Chen and Asau's guide table."""

    def __init__(self, weights: Floats) -> None:
        running = np.concatenate(([0.0], np.cumsum(weights)))
        self.shares: Floats = running / running[-1]
        self._ends: Floats = self.shares[1:]
        self._size = 1 << min(16, len(weights).bit_length() + 3)

    @lazy
    def _guide(self) -> Indices:
        return self._ends.searchsorted(np.arange(self._size) / self._size, "right")

    def __call__(self, u: Floats) -> Indices:
        """For each u in [0, 1), the i with shares[i] <= u < shares[i + 1]."""
        if len(u) <= _FEW:
            return self._ends.searchsorted(u, "right")
        index: Indices = self._guide.take((u * self._size).astype(np.intp))
        (further,) = (u >= self._ends.take(index)).nonzero()
        index[further] = self._ends.searchsorted(u[further], "right")
        return index


@dataclass(eq=False)
class Envelope:
    """Step i runs from edges[i] to edges[i + 1], where log_squeeze[i] <= ln f <= log_hat[i].

    Beside a pole the hat is multiplied by (|x - pole| / width)^power, and `poles` maps that step
    to its pole and power. A discrete step holds the whole numbers below its upper edge.
    As a proposal, the envelope is scaled to area 1.
    """

    edges: Floats
    log_squeeze: Floats
    log_hat: Floats
    poles: dict[int, tuple[float, float]]
    discrete: bool
    proved: bool = True
    text: str = AUTO
    latex: str = rf"\mathrm{{{AUTO}}}"
    log_divisor: float = 0.0

    __getstate__ = without_lazy

    def __post_init__(self) -> None:
        used = self.log_hat > -np.inf
        ends = self.edges[[used.argmax(), len(used) - used[::-1].argmax()]] - [0, self.discrete]
        lo, hi = np.where(np.abs(ends) >= reach(self.discrete), np.copysign(np.inf, ends), ends)
        self.support, self.widths = (float(lo), float(hi)), np.diff(self.edges)
        self._anchors, self._powers = self.edges[:-1].copy(), np.zeros(len(self.widths))
        for step, (pole, power) in self.poles.items():
            self._anchors[step], self._powers[step] = pole, power

    def __repr__(self) -> str:
        return self.text

    @lazy
    def log_areas(self) -> Floats:
        return self.log_hat + np.log(self.widths) - np.log1p(self._powers)

    @lazy
    def log_area(self) -> float:
        """ln of the area under the hat, which is the M that goes with this proposal."""
        return log_total(self.log_areas)

    @lazy
    def squeezed(self) -> float:
        """The share of trials that fall under the squeeze, and so need no evaluation of f."""
        return float(np.exp(self.log_squeeze + np.log(self.widths) - self.log_area).sum())

    @lazy
    def choose(self) -> GuideTable:
        return GuideTable(np.exp(self.log_areas - self.log_area))

    def step_of(self, x: Floats) -> Indices:
        return np.clip(self.edges.searchsorted(x, "right") - 1, 0, len(self.widths) - 1)

    def place(self, step: Indices, share: Floats) -> Floats:
        """The x in each step that has this share of the step's area to its left."""
        lo, width = self.edges.take(step), self.widths.take(step)
        x = lo + width * share
        if self.discrete:
            return np.minimum(np.floor(x), lo + (width - 1))
        if self.poles:
            (bent,) = self._powers.take(step).nonzero()
            x[bent] = self._beside_pole(step[bent], share[bent])
        return x

    def _beside_pole(self, step: Indices, share: Floats) -> Floats:
        pole, width = self._anchors[step], self.widths[step]
        side = np.where(pole == self.edges[step], 1.0, -1.0)
        inner = np.where(side > 0, share, 1 - share)
        x = pole + side * width * inner ** (1 / (1 + self._powers[step]))
        # f is infinite at the pole, so the next float stands for all that would round onto it.
        return np.where(x == pole, np.nextafter(pole, side * np.inf), x)

    def log_hat_in(self, step: Indices, x: Floats) -> Floats:
        hat = self.log_hat.take(step)
        if self.poles:
            (bent,) = self._powers.take(step).nonzero()
            step = step[bent]
            with np.errstate(divide="ignore"):
                nearness = np.log(np.abs(x[bent] - self._anchors[step])) - np.log(self.widths[step])
            hat[bent] += self._powers[step] * nearness
        return hat

    def draw(self, rng: np.random.Generator, size: int) -> Draws:
        x = self.quantile(rng.random(size))
        return x.astype(np.int64) if self.discrete else x

    def log_pdf(self, x: ArrayLike) -> Floats:
        points = np.asarray(x, dtype=float).ravel()
        step = self.step_of(points)
        hat = self.log_hat_in(step, points)
        if not self.discrete:
            # Where f jumps, the edge itself may belong to either side.
            (shared,) = ((points == self.edges[step]) & (step > 0)).nonzero()
            before = self.log_hat_in(step[shared] - 1, points[shared])
            hat[shared] = np.maximum(hat[shared], before)
        inside = (points >= self.edges[0]) & (points <= self.edges[-1] - self.discrete)
        return np.where(inside, hat - self.log_area, -np.inf).reshape(np.shape(x))

    def cdf(self, x: ArrayLike) -> Floats:
        points = np.asarray(x, dtype=float)
        points = np.clip(np.floor(points) + 1 if self.discrete else points, *self.edges[[0, -1]])
        step, shares = self.step_of(points), self.choose.shares
        anchor = self._anchors[step]
        inner = (np.abs(points - anchor) / self.widths[step]) ** (1 + self._powers[step])
        share = np.where(anchor == self.edges[step], inner, 1 - inner)
        return np.asarray(shares[step] + share * (shares[step + 1] - shares[step]))

    def quantile(self, p: ArrayLike) -> Floats:
        u = np.clip(np.asarray(p, dtype=float).ravel(), 0, np.nextafter(1, 0))
        step, shares = self.choose(u), self.choose.shares
        below = shares.take(step)
        return self.place(step, (u - below) / (shares.take(step + 1) - below)).reshape(np.shape(p))
