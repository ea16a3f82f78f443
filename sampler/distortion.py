"""What is really sampled when M is too small: min(f, Mg), renormalised."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.law import curve_grid
from sampler.law.cells import log_sum, ranks
from sampler.proposal import Proposal
from sampler.target import Target

_TAILS = np.concatenate([np.geomspace(1e-15, 0.01, 110), np.linspace(0.0125, 0.5, 100)])
_TOLERANCE = 1e-5
# A difference of CDFs below this has too few digits left.
_RESOLVED = 1e-6
_MOST_STRIPS, _MOST_PARTS, _MOST_ROUNDS, _WORK = 16_000, 16, 10, 4e7


@dataclass(frozen=True)
class Distortion:
    """The law of the accepted draws. A figure that does not exist or is unknown is None."""

    rate: float
    mean: float | None
    variance: float | None
    total_variation: float | None
    _target: Target = field(repr=False)
    _proposal: Proposal = field(repr=False)
    _log_M: float = field(repr=False)
    _log_area: float = field(repr=False)

    def log_pdf(self, x: ArrayLike) -> Floats:
        logs = np.minimum(self._target.log_f(x), self._proposal.log_pdf(x) + self._log_M)
        return logs - self._log_area if self._log_area > -math.inf else np.full(logs.shape, -np.inf)


def acceptance_rates(target: Target, proposal: Proposal, log_Ms: ArrayLike) -> Floats:
    """The true rate, the area of min(f, Mg) over M, for each M."""
    levels = np.asarray(log_Ms, dtype=float)
    with np.errstate(all="ignore"):
        strips = _refined(target, proposal, levels)
        return np.minimum(np.exp(strips.log_areas(levels) - levels), 1.0)


def distort(target: Target, proposal: Proposal, log_M: float) -> Distortion:
    """What rejection sampling with this M draws from."""
    law = target.law
    with np.errstate(all="ignore"):
        strips = _refined(target, proposal, np.array([log_M]))
        logs = np.minimum(strips.log_F, strips.log_G + log_M)
        log_area = float(log_sum(logs))
        chances = np.exp(logs - log_area)
        mean = variance = distance = None
        if log_area > -math.inf:
            mean, variance = strips.moments(chances)
        if law and log_area > -math.inf:
            true = np.exp(strips.log_F - log_sum(strips.log_F))
            distance = float(np.abs(true - chances).sum() / 2)
            if (strips.log_F <= strips.log_G + log_M + 1e-6).all():
                mean, variance, distance = law.mean, law.variance, 0.0
    rate = math.exp(min(log_area - log_M, 0.0))
    return Distortion(rate, mean, variance, distance, target, proposal, log_M, log_area)


class _Strips:
    """The masses F and G of f and g between edges, where f/g is taken to be constant."""

    def __init__(self, target: Target, proposal: Proposal, edges: Floats) -> None:
        self.discrete = target.discrete
        self.edges = edges = np.unique(np.floor(edges) + 0.5 if self.discrete else edges)
        self.widths = np.diff(edges)
        x = edges[:-1] + self.widths * np.c_[[0.1127016653792583, 0.5, 0.8872983346207417]]
        self.x = np.round(x) + 0.0 if self.discrete else x
        log_f, log_g = target.log_f(self.x), proposal.log_pdf(self.x)
        law = target.law
        self.log_F, f_doubt = self._masses(
            log_f, law.cdf(edges) if law else None, law.log_Z if law else 0
        )
        self.log_G, g_doubt = self._masses(log_g, proposal.cdf(edges), 0.0)
        if len(target.waves):
            self._sample_waves(np.abs(np.diff(target.waves.phases(edges), axis=0)), log_f[1])
        self._ratios = np.where(log_f == -np.inf, -np.inf, log_f - log_g)
        self._doubts = np.minimum([f_doubt, g_doubt], 1.0)
        # The most that a strip could hold, for deciding whether it matters.
        self._roofs = [
            np.where(
                doubt > 0.5,
                np.fmax(mass, 2 * logs.max(axis=0) - logs[1] + np.log(self.widths)),
                mass,
            )
            for mass, logs, doubt in ((self.log_F, log_f, f_doubt), (self.log_G, log_g, g_doubt))
        ]

    def _masses(self, logs: Floats, cdf: Floats | None, log_Z: float) -> tuple[Floats, Floats]:
        """ln of each strip's mass, and its relative error."""
        logs = np.where(logs < np.inf, logs, 1e300 if cdf is None else -np.inf)
        masses = log_sum(logs.T + np.log([5 / 18, 8 / 18, 5 / 18])) + np.log(self.widths)
        doubt = np.nan_to_num(np.abs(logs[2] - logs[0]), posinf=8) ** 2 / (
            24 if self.discrete else 100
        )
        if cdf is None:
            return masses, doubt
        shares = np.diff(cdf)
        resolved = (shares > _RESOLVED) & ((self.widths > 1) | (not self.discrete))
        return np.where(resolved, np.log(shares) + log_Z, masses), np.where(resolved, 0.0, doubt)

    def _sample_waves(self, cycles: Floats, log_f: Floats) -> None:
        """Over many waves a strip's mean height would hide their crests, so take one value."""
        wavy = (cycles.max(axis=1) > 1) & (self.widths > self.discrete)
        sampled = log_f[wavy] + np.log(self.widths[wavy])
        if wavy.sum() > 100 and np.isfinite(area := log_sum(sampled)):
            self.log_F[wavy] = sampled + log_sum(self.log_F[wavy]) - area

    def errors(self, levels: Floats) -> Floats:
        """The largest relative error that each strip makes in the area, at these sorted ln M."""
        least, most = self._ratios.min(axis=0), self._ratios.max(axis=0)
        bend = np.minimum(np.nan_to_num(most - least), 8)
        crossed = np.searchsorted(levels, least - bend) < np.searchsorted(levels, most + bend)
        # A strip counts for most at the M that is its own f/g.
        worst = np.clip(np.nan_to_num(self.log_F - self.log_G), levels[0], levels[-1])
        roof = np.minimum(self._roofs[0], self._roofs[1] + worst)
        share = np.nan_to_num(np.exp(np.minimum(roof - self.log_areas(worst), 0)))
        counts = [least - bend <= levels[-1], most + bend >= levels[0]]
        doubt = (self._doubts * counts).max(axis=0)
        return np.asarray(share * np.maximum(doubt, crossed * bend / 6))

    def log_areas(self, log_Ms: Floats) -> Floats:
        """ln of the area of min(f, Mg): that of f where f/g is below M, and of Mg elsewhere."""
        ratios = np.nan_to_num(self.log_F - self.log_G, nan=-np.inf)
        order = np.argsort(ratios)
        below = np.logaddexp.accumulate(np.append(-np.inf, self.log_F[order]))
        above = np.logaddexp.accumulate(np.append(-np.inf, self.log_G[order][::-1]))[::-1]
        cut = np.searchsorted(ratios[order], log_Ms)
        return np.asarray(np.logaddexp(below[cut], above[cut] + log_Ms))

    def moments(self, chances: Floats) -> tuple[float | None, float | None]:
        """The mean and variance, unless the farthest strips still add to them."""
        held = chances > 0
        chances, widths = chances[held], self.widths[held]
        x = self.edges[:-1][held] + widths / 2
        before = np.cumsum(chances)
        offsets = x - x[np.searchsorted(before, 0.5)]
        farthest = (before < 1e-11) | (np.cumsum(chances[::-1])[::-1] < 1e-11)
        pulls = chances * offsets
        if not np.abs(pulls[farthest]).sum() <= 0.01 * np.abs(pulls).sum():
            return None, None
        squares = chances * ((offsets - pulls.sum()) ** 2 + (widths**2 - self.discrete) / 12)
        settled = squares[farthest].sum() <= 0.01 * squares.sum() < np.inf
        return float(x[0] - offsets[0] + pulls.sum()), float(squares.sum()) if settled else None


def _refined(target: Target, proposal: Proposal, log_Ms: Floats) -> _Strips:
    """Strips that are fine enough for each of these M."""
    levels = np.sort(log_Ms, axis=None)
    strips, work = _Strips(target, proposal, _first_edges(target, proposal)), 0.0
    for _ in range(_MOST_ROUNDS):
        parts = np.sqrt(strips.errors(levels) / _TOLERANCE)
        parts[strips.widths <= (1 if target.discrete else 64 * np.spacing(np.abs(strips.x[1])))] = 0
        counts = np.ceil(np.clip(parts, 1, _MOST_PARTS)).astype(np.intp)
        room = min(_MOST_STRIPS, (_WORK - work) / 3 / target.cost) - len(counts)
        if counts.max() <= 2 or room < len(counts) / 10:
            break
        if (added := (counts - 1).sum()) > room / 2:
            counts = 1 + np.round((counts - 1) * (room / 2 / added)).astype(np.intp)
        work += 3 * counts.sum() * target.cost
        strip, place = ranks(counts)
        edges = strips.edges[strip] + strips.widths[strip] * (place / counts[strip])
        strips = _Strips(target, proposal, np.append(edges, strips.edges[-1]))
    return strips


def _first_edges(target: Target, proposal: Proposal) -> Floats:
    of_g = proposal.quantile(np.concatenate([_TAILS, 1 - _TAILS]))
    if target.law:
        table = target.law.table
        step = len(table.lo) // (_MOST_STRIPS // 3) + 1
        of_f = np.append(table.lo[::step], table.hi[-1])
    else:
        of_f = curve_grid(target, *proposal.quantile([1e-3, 1 - 1e-3]).tolist())
    ends = np.concatenate([target.support, proposal.support, target.poles])
    # A draw can round onto a pole, so that the pole alone has mass.
    beside = (
        (ends - 1,)
        if target.discrete
        else (np.nextafter(ends, -np.inf), np.nextafter(ends, np.inf))
    )
    edges = np.concatenate([of_g, of_f, of_f[:1] - target.discrete, ends, *beside])
    return edges[np.abs(edges) <= 1e300]
