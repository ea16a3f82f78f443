"""The masses of f and g in narrow strips, from which the area of min(f, Mg) follows for any M."""

import numpy as np

from sampler.arrays import Floats
from sampler.numerics.cells import subdivide
from sampler.numerics.log_sums import log_sum
from sampler.proposal import Proposal
from sampler.target import Target

# The quantiles of g, from each end, at which the first strips are cut.
_TAILS = np.concatenate([np.geomspace(1e-15, 0.01, 110), np.linspace(0.0125, 0.5, 100)])
# Gauss's three-point rule.
_NODES, _LOG_WEIGHTS = 0.5 + np.sqrt(0.15) * np.c_[[-1, 0, 1]], np.log(np.c_[[5, 8, 5]] / 18)
# The relative error in the area that one strip may make.
_TOLERANCE = 2e-5
# A difference of CDFs below this has too few digits left.
_RESOLVED = 1e-6
# So many values, among waves too fast to follow, are a fair sample of their heights.
_FAIR_SAMPLE = 300
# The change of ln f/g across a strip counts up to the first, and as the second among such waves.
_MOST_BEND, _WAVY_BEND = 8, 100
# Limits on refinement. The work is in the units of `Target.cost`.
_MOST_STRIPS, _MOST_PARTS, _MOST_ROUNDS, _WORK = 16_000, 16, 10, 4e7


class _Masses:
    """One density on the strips: ln of each `mass`, its relative `doubt`, and an `upper` bound."""

    def __init__(self, logs: Floats, widths: Floats, shares: Floats | None, log_Z: float) -> None:
        logs = np.where(logs < np.inf, logs, 1e300 if shares is None else -np.inf)
        self.sampled = logs + _LOG_WEIGHTS + np.log(widths)
        self.mass = total = log_sum(self.sampled.T)
        self.doubt = np.minimum(np.nan_to_num(np.abs(logs[2] - logs[0])) / 8, 1) ** 2
        if shares is not None:
            self.mass = np.where(shares > _RESOLVED, np.log(shares) + log_Z, total)
            self.doubt[shares > _RESOLVED] = 0
        steep = np.fmax(self.mass, 2 * logs.max(axis=0) - logs[1] + np.log(widths))
        self.upper = np.where(self.doubt > 0.5, steep, self.mass)
        self.parts = self.mass + np.where(total > -np.inf, self.sampled - total, _LOG_WEIGHTS)


class OverlapStrips:
    """Strips between `edges`, each in three parts at `x`, in which f/g is taken to be constant."""

    def __init__(self, target: Target, proposal: Proposal, edges: Floats) -> None:
        law, discrete = target.law, target.discrete
        self.edges = edges = np.unique(np.floor(edges) + 0.5 if discrete else edges)
        self.widths = np.diff(edges)
        x = edges[:-1] + self.widths * _NODES
        self.x = np.round(x) + 0.0 if discrete else x
        log_f, log_g = target.log_f(self.x), proposal.log_pdf(self.x)
        # One whole number needs no CDF.
        wide = self.widths > discrete
        shares = np.diff(law.cdf(edges)) * wide if law else None
        self._f = _Masses(log_f, self.widths, shares, law.log_Z if law else 0.0)
        self._g = _Masses(log_g, self.widths, np.diff(proposal.cdf(edges)) * wide, 0.0)
        self._ratios = np.where(log_f == -np.inf, -np.inf, log_f - log_g)
        self._highest = np.fmax.reduce(self._ratios, axis=None) if law else np.inf
        self._wavy = np.zeros(len(wide), bool)
        if not target.formal_flaw and (waves := target.density.waves):
            self._wavy = wide & (np.abs(np.diff(waves.phases(edges), axis=0)).max(axis=1) > 1)

    def parts(self) -> tuple[Floats, Floats]:
        """ln of the masses of f and of g at each x."""
        log_F, sampled = self._f.parts.copy(), self._f.sampled[:, self._wavy]
        # Over many waves a mean height would hide the crests, so single values stand for those.
        if sampled.size > _FAIR_SAMPLE and np.isfinite(area := log_sum(sampled.ravel())):
            log_F[:, self._wavy] = sampled + log_sum(self._f.mass[self._wavy]) - area
        # Rounding must not lift f above an envelope that covers every value seen.
        return log_F, np.fmax(self._g.parts, log_F - self._highest)

    def errors(self, levels: Floats) -> Floats:
        """The largest relative error that each strip makes in the area, at these sorted ln M."""
        f, g = self._f, self._g
        least, most = self._ratios.min(axis=0), self._ratios.max(axis=0)
        bend = np.where(self._wavy, _WAVY_BEND, np.minimum(np.nan_to_num(most - least), _MOST_BEND))
        crossed = np.searchsorted(levels, least - bend) < np.searchsorted(levels, most + bend)
        doubts = [f.doubt * (least - bend <= levels[-1]), g.doubt * (most + bend >= levels[0])]
        # A strip counts for most at the M that is its own f/g.
        worst = np.clip(np.nan_to_num(f.mass - g.mass), levels[0], levels[-1])
        upper = np.minimum(f.upper, g.upper + worst) - log_areas(f.mass, g.mass, worst)
        share = np.nan_to_num(np.exp(np.minimum(upper, 0)))
        return np.asarray(share * np.max([*doubts, crossed * bend / 6], axis=0))


def log_areas(log_F: Floats, log_G: Floats, log_Ms: Floats) -> Floats:
    """ln of the area of min(f, Mg): that of f where f/g is below M, and of Mg elsewhere."""
    log_F, log_G = log_F.ravel(), log_G.ravel()
    ratios = np.nan_to_num(log_F - log_G, nan=-np.inf)
    order = np.argsort(ratios)
    below = np.logaddexp.accumulate(np.append(-np.inf, log_F[order]))
    above = np.logaddexp.accumulate(np.append(-np.inf, log_G[order][::-1]))[::-1]
    cut = np.searchsorted(ratios[order], log_Ms)
    return np.asarray(np.logaddexp(below[cut], above[cut] + log_Ms))


def fine_strips(target: Target, proposal: Proposal, log_Ms: Floats) -> OverlapStrips:
    """Strips that are fine enough for each of these M."""
    levels = np.sort(log_Ms, axis=None)
    strips, work = OverlapStrips(target, proposal, _first_edges(target, proposal)), 0.0
    for _ in range(_MOST_ROUNDS):
        parts = np.sqrt(strips.errors(levels) / _TOLERANCE)
        parts[strips.widths <= (1 if target.discrete else 64 * np.spacing(np.abs(strips.x[1])))] = 0
        counts = np.ceil(np.clip(parts, 1, _MOST_PARTS)).astype(np.intp)
        spare = min(_MOST_STRIPS, (_WORK - work) / 3 / target.cost) - len(counts)
        if counts.max() <= 2 or spare < len(counts) / 10:
            break
        if (added := (counts - 1).sum()) > spare / 2:
            counts = 1 + np.round((counts - 1) * (spare / 2 / added)).astype(np.intp)
        work += 3 * int(counts.sum()) * target.cost
        strips = OverlapStrips(target, proposal, subdivide(strips.edges, counts))
    return strips


def _first_edges(target: Target, proposal: Proposal) -> Floats:
    of_g = proposal.quantile(np.concatenate([_TAILS, 1 - _TAILS]))
    if target.law:
        table = target.law.table
        step = len(table.lo) // (_MOST_STRIPS // 3) + 1
        of_f = np.append(table.lo[::step], table.hi[-1])
    else:
        of_f = target.grid(*proposal.quantile([1e-3, 1 - 1e-3]).tolist())
    ends = np.concatenate([target.support, proposal.support, target.poles])
    # A draw can round onto a pole, so that the pole alone has mass.
    beside = [ends - 1] if target.discrete else np.nextafter(ends, [[-np.inf], [np.inf]])
    edges = np.concatenate([of_g, of_f, of_f[:1] - target.discrete, ends, *beside])
    return np.asarray(edges[np.abs(edges) <= 1e300])
