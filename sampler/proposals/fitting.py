"""Round parameters that make one family a good proposal for a target, by a grid search.

The grid of short decimals is laid around f's quartiles, and the point with the least estimated M
wins. A link that leaves g out gets its g from here, so the grids and the probes must not change.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal
from fractions import Fraction
from itertools import product

import numpy as np

from sampler.expr.evaluation import evaluate
from sampler.expr.tree import Node, as_node
from sampler.families import Family
from sampler.integrate.line.law import Law
from sampler.proposal import LARGEST_PARAMETER, Distribution, if_allowed
from sampler.proposals.estimate import MOST_BREAKS, log_ratios, probes_at
from sampler.target import Target

# The options for each parameter. Of nearly equal fractions the shortest wins; trees count alike.
_Grid = tuple[Sequence[Node | Fraction], ...]

_ROUND = ("1", "1.2", "1.5", "2", "2.5", "3", "4", "5", "6", "8")
# The probes: the quantiles at these chances from each side, and multiples of the spread far out.
_CHANCES = np.concatenate([np.geomspace(1e-3, 0.02, 8), np.linspace(0.03, 0.5, 40)])
_FAR = np.geomspace(0.3, 1e12, 70)
# The relative error allowed for in ln f, and the gain in ln M that is worth one more digit.
_ROUNDING, _DIGIT_COST = 1e-13, 0.02
# A Weibull's ln x has an interquartile range of this over its shape; a lognormal's, this many σ.
_WEIBULL_RANGE, _NORMAL_RANGE = 1.57, 1.35
# A rate this far below that on the bulk alone shows that a tail or a pole of f wins.
_OUTGROWN = math.log(200)


@dataclass(frozen=True)
class Fit:
    """`log_rate` is an estimate; `covers` is false if g plainly has no finite M."""

    proposal: Distribution
    log_rate: float
    covers: bool


class Fitter:
    """Fits any family to one target. `lo` and `hi` are the ends of where f is positive."""

    def __init__(self, target: Target, law: Law) -> None:
        self._target, self._law = target, law
        pieces = target.piecewise.pieces
        self.lo, self.hi = law.extent
        self._ends = pieces[0].ends[0], pieces[-1].ends[1]
        # No parameter may be larger than this, and it keeps the arithmetic below in range.
        lower, self._median, upper, first, last = np.clip(
            [*law.quantile([0.25, 0.5, 0.75]), *law.view], -LARGEST_PARAMETER, LARGEST_PARAMETER
        ).tolist()
        least = 0.5 if target.discrete else max(1 / LARGEST_PARAMETER, 1e-15 * abs(self._median))
        # Half the interquartile range, the same on a log scale, and the width of the plot.
        self._spread = max((upper - lower) / 2, (last - first) * 1e-3, least)
        self._log_spread = math.log1p(min((upper - lower) / lower, 1e300)) if lower > 0 else 1.0
        self._reach = max(last - first, 2 * self._spread)
        bulk = np.concatenate([law.quantile(_CHANCES), law.quantile(1 - _CHANCES), law.peaks])
        far = [self._median + way * self._spread * _FAR for way in (-1, 1)]
        far += [end + way * self._reach / _FAR for end, way in ((self.lo, 1), (self.hi, -1))]
        far.append(np.asarray(target.piecewise.breaks)[:MOST_BREAKS])
        x = np.concatenate([bulk, *far])
        x = np.round(x) if target.discrete else x
        log_pdf, count = target.log_f(x) - law.log_Z, len(bulk)
        self._probes = probes_at(x, log_pdf, _ROUNDING)
        self._in_bulk = slice(probes_at(x[:count], log_pdf[:count], _ROUNDING).shape[1])

    def fit(self, family: Family) -> Fit | None:
        """The best g of the family, one that covers f if any does; None if no grid suits."""
        with np.errstate(all="ignore"):
            fits = [self._best(family, grid) for grid in self._grids(family.name) if all(grid)]
        return max(filter(None, fits), key=lambda fit: (fit.covers, fit.log_rate), default=None)

    def _best(self, family: Family, grid: _Grid) -> Fit | None:
        axes = [np.array([_value_and_digits(one) for one in options]).T for options in grid]
        values, digits = (
            np.reshape(np.meshgrid(*rows, indexing="ij"), (len(grid), -1))
            for rows in zip(*axes, strict=True)
        )
        # Probes outside g's support are passed over here, and the supports are compared below.
        ratios = log_ratios(family, values, self._probes, outside=math.inf)
        whole, bulk = ratios.max(axis=1), ratios[:, self._in_bulk].max(axis=1, initial=-np.inf)
        covers = bool(whole.min() < bulk.min() + _OUTGROWN)
        log_Ms = whole if covers else bulk
        best = int((log_Ms + _DIGIT_COST * digits.sum(axis=0)).argmin())
        proposal = if_allowed(family, [*map(as_node, list(product(*grid))[best])])
        if proposal is None or not np.isfinite(log_Ms[best]):
            return None
        covers &= proposal.support[0] <= self.lo and proposal.support[1] >= self.hi
        return Fit(proposal, -float(log_Ms[best]), covers and self._matches_ends(proposal))

    def _matches_ends(self, proposal: Distribution) -> bool:
        """Whether g has f's poles and as heavy a tail, which probes are too near to tell."""
        name = proposal.family.name
        poles = {"beta": {0, 1}, "gamma": {0}, "weibull": {0}}.get(name, set())
        index = 1 if name == "cauchy" else proposal.values[0]
        heavy = name in ("cauchy", "student_t", "pareto") and index <= self._tail_index
        stretched = name in ("cauchy", "student_t", "pareto", "weibull", "lognormal")
        slow = any(math.isinf(end.at) and end.rate == 0 for end in self._ends)
        tails_fit = heavy or (self._tail_index == math.inf and (stretched or not slow))
        return tails_fit and set(self._target.poles.tolist()) <= poles

    @property
    def _tail_index(self) -> float:
        """The a for which f's heavier tail is like |x|^(-a-1)."""
        powers = [end.power for end in self._ends if math.isinf(end.at) and end.power < -1]
        return -max(powers, default=-math.inf) - 1 + 1e-12

    def _grids(self, name: str) -> Iterator[_Grid]:
        """The grids to search: one for each shape, since the other options depend on it."""
        # With no mean, the quartiles may lie far beyond the peak's own width.
        narrowest = self._spread / (2 if self._law.mean is not None else 1000)
        scales = _round_numbers(narrowest, self._reach)
        first, last = self._end(0), self._end(1)
        size = max(self._median, self._spread)
        match name:
            case "uniform" | "discrete_uniform":
                yield [first], [last]
            case "triangular":
                for mode in (first, *self._locations(), last):
                    yield [first], [mode], [last]
            case "normal" | "laplace" | "logistic" | "cauchy":
                yield self._locations(), scales
                yield from self._spike_grids()
            case "student_t":
                for df in self._indices():
                    yield [df], self._locations(), scales
            case "exponential":
                yield (_round_numbers(0.5 / (size + self._reach), 3 / size),)
            case "shifted_exponential":
                gap = max(self._median - float(evaluate(first)), self._spread)
                yield _round_numbers(0.5 / (gap + self._reach), 3 / gap), [first]
            case "gamma":
                for shape in self._shapes(0, (size / self._spread) ** 2 / 2):
                    rate = max(float(shape), 0.3) / size
                    least = min(rate / 3, 0.1 / self._reach) if shape <= 1 else rate / 2
                    yield [shape], _round_numbers(least, 2 * rate, shape > 8)
            case "weibull":
                for shape in self._shapes(0, _WEIBULL_RANGE / max(self._log_spread, 1e-9)):
                    yield [shape], _round_numbers(size / 2, 2 * size + self._reach)
            case "beta":
                margin = min(max(self._spread, 1e-9), 0.5)
                middle = min(max(self._median, margin), 1 - margin)
                weight = middle * (1 - middle) / self._spread**2 / 2
                for a in self._shapes(0, weight * middle):
                    b = float(a) * (1 - middle) / middle
                    near = _round_numbers(b / 2, 2 * b, a > 8) if self._ends[1].bounded else []
                    yield [a], [*self._shapes(1, weight * (1 - middle)), *near]
            case "lognormal":
                sigma = max(self._log_spread / _NORMAL_RANGE, 1e-15)
                mu = _rounded(math.log(self._median if self._median > 0 else size), sigma / 5)
                yield [mu], _round_numbers(sigma / 2, 4 * sigma)
            case "pareto" if self.lo > 0:
                alpha = 1 / math.log1p(max(self._median - self.lo, self._spread) / self.lo)
                alphas = [a for a in _round_numbers(alpha / 10, 2 * alpha) if a <= self._tail_index]
                yield [*alphas, *self._indices()], [first]
            case "geometric":
                chances = _round_numbers(0.3 / (1 + size + self._reach), min(3 / (1 + size), 0.9))
                yield (chances,)
            case "poisson":
                yield (self._means(),)
            case "binomial" if (n := float(evaluate(last))) >= 1:
                chances = [_rounded(mean / n, self._spread / n / 10) for mean in self._means()]
                yield [as_node(math.ceil(n))], [p for p in chances if 0 < p < 1]

    def _spike_grids(self) -> Iterator[_Grid]:
        """A narrow g on f's tallest peak, if that towers over the bulk."""
        peak = self._law.peaks[:1]
        for x, log_f in zip(peak.tolist(), self._target.log_f(peak).tolist(), strict=True):
            if 3 < (tallness := log_f - self._law.log_Z + math.log(self._spread)) < 100:
                width = self._spread * math.exp(-tallness)
                yield [_rounded(x, width / 3)], _round_numbers(width / 3, self._spread)

    def _means(self) -> list[Fraction]:
        middle = self._median if self._law.mean is None else self._law.mean
        means = {_rounded(middle + k * self._spread / 3, self._spread / 3) for k in range(-3, 13)}
        return sorted(mean for mean in means if mean > 0)

    def _locations(self) -> list[Node]:
        places = (self._median, sum(self._law.view) / 2, *self._law.peaks[:1])
        return [*map(as_node, dict.fromkeys(_rounded(x, self._spread / 2) for x in places))]

    def _indices(self) -> list[Fraction]:
        """Tail indices no lighter than f's; the smaller leaves room for a factor such as ln x."""
        return _just_under(min(self._tail_index, 4.0))

    def _shapes(self, side: int, matching: float) -> list[Fraction]:
        """Shapes k for g ~ distance^(k-1) at an end: f's pole, or else up to the matching one."""
        end = self._ends[side]
        if end.bounded is False and end.at == side:
            return _just_under(end.power + 1 + 1e-12 if -1 < end.power < 0 else 0.8)
        matching = min(max(matching, 1e-3), 1e9)
        wanted = (_rounded(matching * share, matching * share / 5) for share in (0.2, 0.6, 1.0))
        return sorted({Fraction(1), Fraction(2), *wanted})

    def _end(self, side: int) -> Node:
        """An end of f's extent, as typed or rounded outwards; the view's if that is infinite."""
        end = (self.lo, self.hi)[side]
        if end == self._target.support[side] and math.isfinite(end) and not self._target.discrete:
            return self._target.ends[side]
        rounding = (ROUND_FLOOR, ROUND_CEILING)[side]
        unit = self._spread / 20 if math.isfinite(end) else self._reach / 5
        end = end if math.isfinite(end) else self._law.view[side]
        return as_node(_rounded(end, 1 if self._target.discrete else unit, rounding))


def _value_and_digits(option: Node | Fraction) -> tuple[float, int]:
    if isinstance(option, Node):
        return float(evaluate(option)), 0
    return float(option), len(f"{float(option):e}".split("e")[0].strip("0"))


def _rounded(value: float, unit: float, rounding: str = ROUND_HALF_EVEN) -> Fraction:
    """To the power of ten that is at most `unit`."""
    step = Fraction(10) ** math.floor(math.log10(unit))
    count = Decimal(f"{value:.15g}").scaleb(-math.floor(math.log10(unit)))
    return int(count.to_integral_value(rounding)) * step


def _just_under(limit: float) -> list[Fraction]:
    """Two short decimals: one that is nearly the limit, and one well below it."""
    return [
        _rounded(value, value / parts, ROUND_FLOOR)
        for value, parts in ((limit, 10), (0.8 * limit, 2))
    ]


def _round_numbers(least: float, most: float, finely: bool = False) -> list[Fraction]:
    """Short decimals in a range, 10 to a decade, or about 100 if `finely`."""
    if not 1e-300 < least <= most < 1e300:
        return []
    if finely:
        return sorted({_rounded(value, value / 30) for value in np.geomspace(least, most, 60)})
    decades = range(math.floor(math.log10(least)), math.floor(math.log10(most)) + 1)
    numbers = (Fraction(digits) * Fraction(10) ** power for power in decades for digits in _ROUND)
    return [number for number in numbers if least <= number <= most][:120]
