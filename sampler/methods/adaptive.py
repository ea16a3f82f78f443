"""Adaptive rejection sampling: each evaluation of f is also used to tighten the envelope.

The envelope is either the tangents of Gilks and Wild (1992), which need a concave ln f, or a
staircase from interval bounds, which does not.
"""

import math
from copy import copy
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

from sampler.arrays import Bools, Floats, Indices
from sampler.errors import InputError
from sampler.inputs import read_seed, read_whole
from sampler.lazy import lazy
from sampler.methods.tangents import Tangents, find_dent, first_tangents, with_both_sides
from sampler.proposals.envelope import Envelope, build_envelope
from sampler.proposals.envelope.coarse import even_cuts, merge
from sampler.target import Target

MAX_TRIALS = 20_000
# Fine enough that no step can hide a spike with a millionth of the area.
_SLACK, _MOST_CELLS = 2e-3, 12_000
# Trials are tried so many at a time, and those after one that changes the hull are made again.
_LOOK_AHEAD = 256
# A step is drawn if it is wider than 1/_PIXELS of the plot, its jump in ln f is at least this
# large, and it is at most _DEPTH below the top.
_PIXELS, _VISIBLE_JUMP, _DEPTH = 100, 0.005, 6


class Hull(Protocol):
    """An envelope and a squeeze, both as logarithms."""

    @property
    def log_area(self) -> float: ...
    def hat_at(self, x: Floats) -> Floats: ...
    def squeeze_at(self, x: Floats) -> Floats: ...
    def propose(self, which: Floats, across: Floats) -> Floats:
        """Draws under the envelope, from uniforms that pick a piece and a place across it."""

    def refined(self, x: float) -> Self:
        """The hull after f has been evaluated at x."""

    def outline(self, lo: float, hi: float) -> Floats:
        """Enough x between lo and hi to draw it with straight lines."""


H = TypeVar("H", bound=Hull)


@dataclass(frozen=True)
class Staircase:
    """The steps of `fine`, merged so that only the `kept` edges remain."""

    fine: Envelope
    kept: Bools

    @lazy
    def envelope(self) -> Envelope:
        return merge(self.fine, self.kept)

    @property
    def log_area(self) -> float:
        return self.envelope.log_area

    def hat_at(self, x: Floats) -> Floats:
        return self.envelope.log_pdf(x) + self.log_area

    def squeeze_at(self, x: Floats) -> Floats:
        squeeze = self.envelope.log_squeeze[self.envelope.step_of(x)]
        return np.where((x < self.fine.edges[0]) | (x > self.fine.edges[-1]), -np.inf, squeeze)

    def propose(self, which: Floats, across: Floats) -> Floats:
        return self.envelope.place(self.envelope.choose(which), across)

    def refined(self, x: float) -> "Staircase":
        kept = self.kept.copy()
        step = int(self.fine.step_of(np.array(x)))
        kept[step + kept[step]] = True
        return Staircase(self.fine, kept)

    def outline(self, lo: float, hi: float) -> Floats:
        edges = self.envelope.edges[1:-1]
        hat, squeeze = self.envelope.log_hat, self.envelope.log_squeeze
        # The fine steps in a tail are too small to see, so a smooth curve stands in for them.
        with np.errstate(invalid="ignore"):
            jumps = np.fmax(np.abs(np.diff(hat)), np.abs(np.diff(squeeze)))
        wide = self.envelope.widths > (hi - lo) / _PIXELS
        seen = (wide[1:] | wide[:-1]) & (jumps > _VISIBLE_JUMP) & (edges > lo) & (edges < hi)
        seen &= np.maximum(hat[1:], hat[:-1]) > self.hat_at(np.linspace(lo, hi)).max() - _DEPTH
        ends = np.clip(self.fine.support, lo, hi)
        return with_both_sides(np.linspace(lo, hi), np.append(edges[seen], ends))


@dataclass(frozen=True)
class History(Generic[H]):
    """Every trial, and the hull at every stage. Trial i was made under hulls[stage[i]].

    A trial that the squeeze did not accept was `evaluated`, and ended its stage.
    `rates` holds each hull's chance of accepting.
    """

    x: Floats
    log_y: Floats
    accepted: Bools
    evaluated: Bools
    hulls: tuple[H, ...]
    rates: Floats

    @property
    def stage(self) -> Indices:
        return np.cumsum(self.evaluated) - self.evaluated

    def trials_before(self, stage: int) -> int:
        return int(self.stage.searchsorted(stage))

    @property
    def samples(self) -> Floats:
        return self.x[self.accepted]


class Adaptive:
    """The two adaptive samplers for one continuous target."""

    def __init__(self, target: Target) -> None:
        if target.discrete:
            raise InputError("sample.adaptive_discrete", field="f")
        if target.flaw:
            raise InputError("sample.no_density", field="f", verdict=target.flaw.verdict)
        fine = build_envelope(target, _SLACK, _MOST_CELLS)
        if fine is None or target.law is None:
            raise InputError("sample.no_envelope", field="f")
        self.target, self.fine, self.log_Z = target, fine, target.law.log_Z

    @lazy
    def dent(self) -> float | None:
        """An x at which ln f is not concave, so that tangents fail; None if they work."""
        return find_dent(self.target, self.fine)

    @property
    def dent_text(self) -> str:
        """The dent, with enough digits to find it on a plot of f."""
        if self.dent is None:
            return ""
        spread = float(np.ptp(self.fine.quantile([0.05, 0.95])))
        return f"{self.dent:.{3 + int(math.log10(1 + abs(self.dent) / spread))}g}"

    @lazy
    def start(self) -> Tangents:
        return first_tangents(self.target, self.fine)

    def rate(self, log_area: float) -> float:
        """The chance of accepting under an envelope of this area."""
        return math.exp(min(0.0, self.log_Z - log_area))

    def broken_hull(self) -> Tangents:
        """The first tangents and one at the dent, to show how they fail."""
        return self.start if self.dent is None else self.start.refined(self.dent)

    def with_tangents(self, trials: int, seed: int | None = None) -> History[Tangents]:
        """So many trials under tangents. An f with a `dent` raises InputError."""
        if self.dent is not None:
            raise InputError("sample.not_log_concave", field="f", where=self.dent_text)
        if self.fine.squeezed < 1 - 2 * _SLACK:
            raise InputError("sample.no_envelope", field="f")
        return self._adapt(self.start, trials, seed)

    def with_steps(
        self, trials: int, seed: int | None = None, pieces: int = 3
    ) -> History[Staircase]:
        """So many trials under a staircase that starts with `pieces` steps."""
        cuts = even_cuts(self.fine, read_whole(pieces, "pieces", 1, 1000))
        return self._adapt(Staircase(self.fine, cuts), trials, seed)

    def _adapt(self, hull: H, trials: int, seed: int | None) -> History[H]:
        count = read_whole(trials, "trials", 1, MAX_TRIALS)
        which, across, up = np.random.default_rng(read_seed(seed)).random((count, 3)).T
        x, log_y, evaluated = np.empty(count), np.empty(count), np.zeros(count, dtype=bool)
        hulls, areas, done = [hull], [hull.log_area], 0
        while done < count:
            ahead = slice(done, done + _LOOK_AHEAD)
            x[ahead] = hull.propose(which[ahead], across[ahead])
            log_y[ahead] = np.log1p(-up[ahead]) + hull.hat_at(x[ahead])
            unsure = log_y[ahead] > hull.squeeze_at(x[ahead])
            if not unsure.any():
                done += _LOOK_AHEAD
                continue
            done += int(unsure.argmax())
            evaluated[done] = True
            hull = hull.refined(float(x[done]))
            # Copied before it is used, so that the record holds none of its working arrays.
            hulls.append(copy(hull))
            areas.append(hull.log_area)
            done += 1
        accepted = ~evaluated
        accepted[evaluated] = log_y[evaluated] <= self.target.log_f(x[evaluated])
        rates = np.array([self.rate(area) for area in areas])
        return History(x, log_y, accepted, evaluated, tuple(hulls), rates)
