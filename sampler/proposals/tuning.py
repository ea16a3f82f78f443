"""Choosing g's parameters: M along one of them, and the best of a family, with its verdict."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from sampler.arrays import Floats
from sampler.errors import InputError
from sampler.expr.tree import Node, as_node
from sampler.families import FAMILIES, Family, Parameter
from sampler.integrate.line.law import Law
from sampler.proposal import Distribution
from sampler.proposals.estimate import NO_M, Landscape, log_densities
from sampler.proposals.suggest import fitted
from sampler.target import Target
from sampler.verdict import Bound

# The share of the way back to the fitted values, and what rounding a parameter may add to ln M.
_RETREATS = ((0, 1e-4), (0, 0.03), (0.01, 1e-5), (0.1, 1e-4))
_MOST_DEGREES, _WIDEST = 100, 50
_POPULATION, _MOST_ROUNDS, _MOST_CHECKS = 12, 4, 8
_EVOLUTION: dict[str, Any] = {
    "maxiter": 70,
    "tol": 0,
    "atol": 2e-6,
    "recombination": 0.95,
    "vectorized": True,
    "updating": "deferred",
    "polish": False,
}
# A sweep covers the values whose M is within this factor of the least, in about so many steps.
_SWEEP_HEIGHT, _SWEEP_STEPS = math.log(4), 45
_WHOLE, _SIGNED = ("integer", "count"), ("real", "integer")


@dataclass(frozen=True)
class Tuned:
    """A proposal with its real verdict. `log_rate` is None unless that is `ok`."""

    proposal: Distribution
    bound: Bound
    log_rate: float | None


@dataclass(frozen=True)
class Sweep:
    """Proposals that differ in one parameter, and an estimate of ln M for each: inf if none."""

    proposals: list[Distribution]
    values: Floats
    log_M: Floats

    def log_g(self, x: Floats) -> Floats:
        values = np.array([proposal.values for proposal in self.proposals]).T
        return log_densities(self.proposals[0].family, values, x)


class Tuner:
    """Tunes proposals for a target that has a law."""

    def __init__(self, target: Target, law: Law) -> None:
        self._target, self.log_Z, self._land = target, law.log_Z, Landscape(target, law)
        self.families = [one for one in FAMILIES.values() if one.discrete == target.discrete]

    def judge(self, proposal: Distribution) -> Tuned:
        return self.rated(proposal, self._target.bound_under(proposal))

    def rated(self, proposal: Distribution, bound: Bound) -> Tuned:
        log_rate = None if bound.log_M is None else min(self.log_Z - bound.log_M, 0.0)
        return Tuned(proposal, bound, log_rate)

    def best(self, family: Family) -> Tuned:
        """The parameters with the least M. If none has a finite M, typical ones and the reason."""
        start = fitted(self._target, family)
        values = self._search(start)
        if values is not None and self._is_at_a_limit(start, values):
            further = _made(family, [as_node(Fraction(value)) for value in values])
            values = values if further is None else self._search(further)
        if values is None:
            return self.judge(start)
        # In a very narrow valley the search may not reach what fitting already found.
        both = np.array([start.values, values]).T
        values = both[:, self._land.score(family, both, self._land.fine).argmin()]
        # The estimate cannot see a factor such as ln x in a tail, so be ready to step back.
        for share, loss in _RETREATS:
            proposal = self._rounded(
                family, values + share * (np.array(start.values) - values), loss
            )
            tuned = proposal and self.judge(proposal)
            if tuned and tuned.log_rate is not None:
                return tuned
            if tuned and tuned.bound.verdict == "unknown":
                break
        return self.judge(start)

    def _search(self, start: Distribution) -> Floats | None:
        from scipy.optimize import Bounds, differential_evolution

        family, land = start.family, self._land
        limits = np.array([self._limits(start, place) for place in range(len(start.values))])
        if not np.isfinite(limits).all() or (limits[:, 0] > limits[:, 1]).any():
            return None
        logs = np.array([p.domain in ("positive", "probability") for p in family.parameters])
        if (limits[logs] <= 0).any():
            return None
        lo, hi = np.where(logs[:, None], np.log(np.abs(limits) + ~logs[:, None]), limits).T
        whole = np.array([[p.domain in _WHOLE] for p in family.parameters])

        def values_at(shares: Floats) -> Floats:
            places = lo[:, None] + (hi - lo)[:, None] * shares.reshape(len(lo), -1)
            values = np.where(logs[:, None], np.exp(places * logs[:, None]), places)
            values = np.where(whole, np.round(values), values)
            return np.asarray(np.clip(values, limits[:, :1], limits[:, 1:]))

        def score(shares: Floats, points: Floats, /) -> Any:
            return land.score(family, values_at(shares), points)

        rng, free = np.random.default_rng(0), int((hi > lo).sum())
        # Half of the first generation is near the middle, where the fitted values lie.
        crowd = rng.random((_POPULATION * max(free, 1), len(lo)))
        crowd[::2] = 0.5 + (crowd[::2] - 0.5) * np.geomspace(1e-3, 0.3, len(crowd) // 2)[:, None]
        points, options = land.coarse, {**_EVOLUTION, "seed": rng}
        for _ in range(_MOST_ROUNDS):
            found = differential_evolution(
                score, Bounds(np.zeros(len(lo)), 1), (points,), init=crowd, **options
            )
            if found.fun >= NO_M:
                return None
            ratios = land.ratios(family, values_at(found.x), land.fine)[0]
            missed = ratios.max() - found.fun
            if missed < 1e-5 and found.success:
                break
            # Again, with the points that come closest to deciding M.
            points = np.hstack([points, land.fine[:, np.argsort(-ratios)[:240:2]]])
            near = np.clip(missed, 2e-3, 0.1) * rng.standard_normal(crowd.shape)
            crowd = np.clip(found.x + near * (np.arange(len(crowd)) > 0)[:, None], 0, 1)
        return values_at(found.x)[:, 0]

    def _is_at_a_limit(self, start: Distribution, values: Floats) -> bool:
        """Whether the search may only have run out of room."""
        return any(
            parameter.domain == "positive"
            and parameter.role not in ("df", "start")
            and not 2 / _WIDEST < value / first < _WIDEST / 2
            for parameter, value, first in zip(
                start.family.parameters, values, start.values, strict=True
            )
        )

    def _limits(self, start: Distribution, place: int) -> tuple[float, float]:
        parameter, value, land = start.family.parameters[place], start.values[place], self._land
        # A slanted side may do better by starting outside f's support; any other end only wastes.
        room = land.width * (start.family.name == "triangular")
        reach = 4 * start.values[1] if parameter.role == "log_mean" else land.width
        return {
            "lower": (land.lo - room, land.lo),
            "start": (land.lo, land.lo),
            "upper": (land.hi, land.hi + room),
            "mode": (land.lo, land.hi),
            "size": (max(land.hi, 1), 20 * max(land.hi, 1)),
            "df": (min(value / 30, 0.1), _MOST_DEGREES),
            "probability": (value / _WIDEST, 1 - (1 - value) / _WIDEST),
        }.get(
            parameter.role,
            (value - reach, value + reach)
            if parameter.domain == "real"
            else (value / _WIDEST, value * _WIDEST),
        )

    def _rounded(self, family: Family, values: Floats, loss: float) -> Distribution | None:
        """The plainest numbers that do as well, such as 1/3 for 0.33334."""
        values, arguments = values.copy(), []
        for place, parameter in enumerate(family.parameters):
            unit = self._land.width if parameter.domain in _SIGNED else values[place]
            options = list(_plain_numbers(values[place], unit))
            options = [Fraction(values[place])] if parameter.domain in _WHOLE else options
            trial = np.repeat(values[:, None], len(options) + 1, axis=1)
            trial[place, 1:] = options
            own, *scores = self._land.score(family, trial, self._land.fine)
            good = (one for one, s in zip(options, scores, strict=True) if s <= own + loss)
            chosen = next(good, Fraction(repr(float(values[place]))))
            arguments.append(self._exact_end(parameter, values[place]) or _as_tree(chosen))
            values[place] = float(chosen)
        return _made(family, arguments)

    def _exact_end(self, parameter: Parameter, value: float) -> Node | None:
        """An end of the support as it was typed, such as pi."""
        target, side = self._target, int(parameter.role == "upper")
        is_end = parameter.role in ("lower", "start", "upper") and not target.discrete
        return target.ends[side] if is_end and value == target.support[side] else None

    def sweep(self, base: Distribution, place: int) -> Sweep:
        """M along one parameter, in round steps, with the others as in `base`."""
        lo, hi = self.range_of(base, place)
        step = round_step(base.family.parameters[place], hi - lo)
        options = {base.values[place]: base}
        for count in range(math.floor(lo / step), math.ceil(hi / step) + 1):
            if proposal := with_value(base, place, count * step):
                options.setdefault(proposal.values[place], proposal)
        values = np.array(sorted(options))
        score = self._along(base, place, values, self._land.fine)
        log_M = np.where(score < NO_M, np.maximum(score, 0) + self.log_Z, np.inf)
        sweep = Sweep([options[value] for value in values], values, log_M)
        self._confirm(sweep)
        return sweep

    def _confirm(self, sweep: Sweep) -> None:
        """Put the real verdict on both sides of each border of the values with no finite M."""
        checked: set[int] = set()
        while len(checked) < _MOST_CHECKS:
            borders = np.flatnonzero(np.diff(np.isfinite(sweep.log_M))).tolist()
            if not (unchecked := {index + side for index in borders for side in (0, 1)} - checked):
                return
            checked.add(index := min(unchecked))
            bound = self._target.bound_under(sweep.proposals[index])
            if bound.verdict == "unknown":
                return
            sweep.log_M[index] = math.inf if bound.log_M is None else bound.log_M

    def range_of(self, base: Distribution, place: int) -> tuple[float, float]:
        """Values of a parameter that show the valley of M, and a stretch past each of its sides."""
        parameter, value = base.family.parameters[place], base.values[place]
        steps = np.sinh(np.linspace(-7, 7, 141)) / np.sinh(7)
        if parameter.domain in _SIGNED:
            reach = 4 * base.values[1] if parameter.role == "log_mean" else self._land.width
            tried = value + 2 * reach * steps
        else:
            tried = value * 30.0**steps
        tried = np.minimum(tried, (1 + value) / 2) if parameter.domain == "probability" else tried
        tried = np.round(tried) if parameter.domain in _WHOLE else tried
        score = self._along(base, place, tried, self._land.coarse)
        good = tried[score <= min(score.min() + _SWEEP_HEIGHT, NO_M - 1)]
        good = good if len(good) > 8 else tried[np.abs(steps) < 0.25]
        lo, hi = min(good.min(), value), max(good.max(), value)
        if parameter.role in ("df", "size"):
            hi = min(hi, max(4 * value, 10))
        # Take in the nearest values with no finite M, if they are not far off.
        walls = tried[(score >= NO_M) & (tried > 2 * lo - hi) & (tried < 2 * hi - lo)]
        lo, hi = max(walls[walls < lo], default=lo), min(walls[walls > hi], default=hi)
        margin = max((hi - lo) / 4, parameter.domain in _WHOLE, abs(value) * 1e-6)
        if parameter.domain in _SIGNED:
            return lo - margin, hi + margin
        return max(lo - margin, 0), min(
            hi + margin, 1 if parameter.domain == "probability" else np.inf
        )

    def _along(self, base: Distribution, place: int, tried: Floats, points: Floats) -> Floats:
        values = np.repeat(np.array(base.values)[:, None], len(tried), axis=1)
        values[place] = tried
        return self._land.score(base.family, values, points)


def round_step(parameter: Parameter, length: float) -> Fraction:
    """1, 2 or 5 times a power of ten, to cover this length of a parameter's values."""
    power = Fraction(10) ** math.floor(math.log10(length / _SWEEP_STEPS))
    step = max(
        power * size for size in (1, 2, 5) if size == 1 or power * size * _SWEEP_STEPS <= length
    )
    return max(step, Fraction(1)) if parameter.domain in _WHOLE else step


def with_value(base: Distribution, place: int, value: Fraction) -> Distribution | None:
    """`base` with one parameter changed, if the family allows that value."""
    return _made(
        base.family, [*base.arguments[:place], _as_tree(value), *base.arguments[place + 1 :]]
    )


def ranked(results: list[Tuned]) -> list[Tuned]:
    """From the highest rate down, and last those with no finite M."""
    return sorted(
        results, key=lambda one: math.inf if one.log_rate is None else -round(one.log_rate, 6)
    )


def _made(family: Family, arguments: list[Node]) -> Distribution | None:
    try:
        return Distribution(family, arguments)
    except InputError:
        return None


def _plain_numbers(value: float, unit: float) -> Iterator[Fraction]:
    """Numbers near the value, the shortest first. The first are as coarse as `unit`."""
    exact, first = Fraction(value), math.floor(math.log10(unit))
    for power in range(first, first - 8, -1):
        step = Fraction(10) ** power
        below = math.floor(exact / step) * step
        yield from sorted((below, below + step), key=lambda number: abs(number - exact))
        if power == first and 0.05 < value < 1 and abs(round(1 / value) * value - 1) < 2e-3:
            yield Fraction(1, round(1 / value))


def _as_tree(value: Fraction) -> Node:
    """A decimal if it has one, and else a quotient."""
    ends = 10**400 % value.denominator == 0
    return as_node(value) if ends else as_node(value.numerator) / value.denominator
