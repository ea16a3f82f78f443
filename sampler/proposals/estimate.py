"""A quick estimate of ln M for many parameters of one family at once.

The estimate is the largest ln f/(Z g) at a fixed set of probe points. It guides the choice of g
and proves nothing. Throughout, `values` has a row for each parameter and a column for each g.
"""

import math
from functools import cache

import numpy as np

from sampler.arrays import Floats
from sampler.expr.evaluation import FloatProgram
from sampler.expr.log_form import stable_log
from sampler.expr.tree import Var, X, call
from sampler.families import FAMILIES, Family
from sampler.integrate.line.law import Law
from sampler.numerics.log_float import LogFloat
from sampler.target import Target

# A score from here up means no finite M. It still falls towards parameters that have one.
NO_M = 1e6
# Probes across the bulk, and the one in so many of all probes that the coarse set keeps.
_BULK, _THINNING = 1500, 10
# The breaks of f that are probed, since a table may have thousands.
MOST_BREAKS = 200
# Distances from the median, in widths of the bulk. M is infinite if the ratio still rises far out.
_NEAR, _FAR = np.geomspace(1e-2, 1e5, 800), np.geomspace(1e5, 1e12, 15)[1:]
# The relative error of ln f, a rise of the ratio and a difference of powers that count as none.
_ROUNDING, _FAINT_RISE, _FAINT_POWER = 1e-14, 0.01, 1e-6
# The largest `Target.cost` at which f is worth evaluating in ball arithmetic near its ends.
_CHEAP = 300


@cache
def _programs(name: str) -> list[FloatProgram]:
    """A family's ln g arranged for floats, its ln g as written, and the ends of its support."""
    family = FAMILIES[name]
    parameters = [Var(parameter.name) for parameter in family.parameters]
    density = family.density(X, *parameters)
    logs = stable_log(density, (-math.inf, math.inf)), call("log", density)
    return [FloatProgram(tree, (X, *parameters)) for tree in (*logs, *family.support(*parameters))]


def log_densities(family: Family, values: Floats, x: Floats, outside: float = -math.inf) -> Floats:
    """ln g at each x, a row for each g. It is `outside` off g's support and where undefined."""
    stable, written, lo, hi = _programs(family.name)
    inputs = [LogFloat(x), *map(LogFloat, values[..., None])]
    logs = stable.run(*inputs).value + np.zeros((values.shape[1], len(x)))
    inside = (x >= lo.run(*inputs).value) & (x <= hi.run(*inputs).value)
    # The stable form turns 0^0, at an end of the support, into 0 * ln 0.
    if (gaps := (np.isnan(logs) & inside).any(axis=0)).any():
        logs[:, gaps] = np.fmax(logs[:, gaps], written.run(LogFloat(x[gaps]), *inputs[1:]).value)
    return np.where(inside & ~np.isnan(logs), logs, outside)


def probes_at(x: Floats, log_pdf: Floats, rounding: float) -> Floats:
    """The x at which f is positive, stacked on ln f/Z there.

    That is lowered by its relative `rounding`, which must not decide between equal tails.
    """
    x, log_pdf = np.array([x, log_pdf])[:, np.isfinite(x) & np.isfinite(log_pdf)]
    return np.array([x, log_pdf - rounding * np.abs(log_pdf)])


def log_ratios(
    family: Family, values: Floats, probes: Floats, outside: float = -math.inf
) -> Floats:
    """ln f/(Z g) at each probe, a row for each g. `outside` is as in `log_densities`."""
    return np.asarray(probes[1] - log_densities(family, values, probes[0], outside))


class Estimator:
    """Estimates that are close enough to tune by, from the `fine` probes or the `coarse` ones.

    `lo` and `hi` are the ends of where f is positive, and `width` is the size of its bulk.
    """

    def __init__(self, target: Target, law: Law) -> None:
        ends = target.piecewise.piece_ends
        self.lo, self.hi = ends[0].at, ends[-1].at
        self.width = law.view[1] - law.view[0]
        self._target, self._log_Z = target, law.log_Z
        median, ways = float(law.quantile(0.5)), np.array([[-1.0], [1.0]])
        edges = np.array([[self.lo], [self.hi]])
        landmarks = [law.peaks, np.asarray(target.piecewise.breaks)[:MOST_BREAKS], edges]
        spread = [
            law.quantile((np.arange(_BULK) + 0.5) / _BULK),
            np.linspace(*law.view, _BULK),
            law.grid(*law.view),
            median + ways * self.width * _NEAR,
            edges - ways * self.width * _NEAR[::4] / 1e6,
        ]
        self.fine = self._probes(*landmarks, *spread)
        self.coarse = self._probes(*landmarks, *(part[..., ::_THINNING] for part in spread))
        self._far = self._probes(median + ways * self.width * _FAR)
        # Each end at which f is like a power: that power, the place, and the way into f's piece.
        self._powers = [
            (end.power, end.at, (-1) ** index)
            for index, end in enumerate(ends)
            if math.isfinite(end.power)
            and (end.power < 0 or end.at in (self.lo, self.hi))
            and (math.isinf(end.at) or not target.discrete)
        ]

    def _probes(self, *parts: Floats) -> Floats:
        x = np.concatenate([np.ravel(part) for part in parts])
        # Beside an end at 0, the very next float would send the evaluator down its slow path.
        margins = self.width * np.array([1e-290, -1e-290])
        inside = np.nextafter([self.lo, self.hi], [self.hi, self.lo]) + margins
        x = np.unique(np.round(x) if self._target.discrete else np.clip(x, *inside))
        x = x[np.abs(x) < 1e300]
        log_f = self._target.log_f(x)
        if self._target.cost < _CHEAP and not self._target.discrete:
            # Where f falls to 0 at an end, rounding can leave it far too large beside a small g.
            near = np.minimum(x - self.lo, self.hi - x) < 1e-3 * self.width
            log_f[near] = self._target.piecewise.precise(x[near])
        return probes_at(x, log_f - self._log_Z, _ROUNDING)

    def score(self, family: Family, values: Floats, probes: Floats) -> Floats:
        """ln M/Z for each g, or else NO_M and up."""
        with np.errstate(all="ignore"):
            near, far = (
                log_ratios(family, values, some).max(axis=1, initial=-np.inf)
                for some in (probes, self._far)
            )
            excess = np.maximum(far - near - _FAINT_RISE, 0)
            excess += sum(_power_excess(family, values, *end) for end in self._powers)
            score = np.where(excess > 0, NO_M + np.log1p(excess), np.maximum(near, far))
        return np.where(np.isfinite(score), np.minimum(score, 2 * NO_M), 2 * NO_M)


def _power_excess(family: Family, values: Floats, power: float, end: float, inward: int) -> Floats:
    """By how much f's power at an end beats g's, which is read off two points that approach it."""
    if math.isinf(end):
        x = -inward * np.array([1e100, 1e120])
        gain = power - np.diff(log_densities(family, values, x))[:, 0] / np.diff(np.log(abs(x)))
    else:
        x = end + inward * np.array([1e-12, 1e-14, 0]) * (abs(end) or 1e-90)
        first, second, at_end = log_densities(family, values, x).T
        # Where g is finite and positive at the end itself, it has no power there.
        slope = np.where(np.isfinite(at_end), 0, second - first) / np.diff(np.log(abs(x - end)))[0]
        gain = slope - power
    return np.where(np.isnan(gain), np.inf, np.maximum(gain - _FAINT_POWER, 0))
