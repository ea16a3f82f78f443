"""Tuning g's parameters: the best of a family, with its verdict, and M along one parameter.

The search starts from the fitted round parameters. The estimate of ln M is a maximum, with kinks
and with walls past which no M is finite, so it is minimised without derivatives, by differential
evolution (Storn and Price, 1997). `fitting` shares the estimate but cannot use this search: a link
that leaves g out depends on which point of its grid wins.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from sampler.arrays import Floats
from sampler.expr.tree import Node, as_node
from sampler.families import FAMILIES, Family, Parameter
from sampler.integrate.line.law import Law
from sampler.proposal import Distribution, if_allowed
from sampler.proposals.estimate import NO_M, Estimator, log_densities, log_ratios
from sampler.proposals.suggest import fitted
from sampler.target import Target
from sampler.verdict import Bound

# What to offer for proof, in order: the share of the way from the optimum back to the fitted
# values, and how much rounding a parameter may then add to ln M.
_RETREATS = ((0, 1e-4), (0, 0.03), (0.01, 1e-5), (0.1, 1e-4))
# With more degrees of freedom, a Student's t is a normal in all but name.
_MOST_DEGREES = 100
# The factor by which the search may move a positive parameter, and a chance, from its fitted value.
_WIDEST, _WIDEST_CHANCE = 2500, 50
# The population for each free parameter, and the most generations and restarts of a search.
_POPULATION, _MOST_GENERATIONS, _MOST_ROUNDS = 16, 70, 4
# A search ends when the scores differ by less than this, and the fine probes add as little.
_SETTLED = 1e-5
# The most proofs that one sweep may ask for.
_MOST_CHECKS = 8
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
    """Proposals that differ in one parameter's `values`, and each one's estimated ln M, or inf."""

    proposals: list[Distribution]
    values: Floats
    log_M: Floats

    def log_g(self, x: Floats) -> Floats:
        values = np.array([proposal.values for proposal in self.proposals]).T
        return log_densities(self.proposals[0].family, values, x)


class Tuner:
    """Tunes proposals for a target that has a law."""

    def __init__(self, target: Target, law: Law) -> None:
        self._target, self.log_Z, self._estimator = target, law.log_Z, Estimator(target, law)
        self.families = [one for one in FAMILIES.values() if one.discrete == target.discrete]

    def judge(self, proposal: Distribution, bound: Bound | None = None) -> Tuned:
        """The proposal with its verdict and its rate. Pass the verdict if it is at hand."""
        bound = bound or self._target.bound_under(proposal)
        log_rate = None if bound.log_M is None else min(self.log_Z - bound.log_M, 0.0)
        return Tuned(proposal, bound, log_rate)

    def best(self, family: Family) -> Tuned:
        """The parameters with the least M. If none has a finite M, typical ones and the reason."""
        start = fitted(self._target, family)
        values = self._search(start)
        if values is None:
            return self.judge(start)
        # The estimate cannot see a factor such as ln x in a tail, so be ready to step back.
        for share, loss in _RETREATS:
            proposal = self._rounded(family, values + share * (start.values - values), loss)
            tuned = proposal and self.judge(proposal)
            if tuned and tuned.log_rate is not None:
                return tuned
            if tuned and tuned.bound.verdict == "unknown":
                break
        return self.judge(start)

    def _search(self, start: Distribution) -> Floats | None:
        """The parameters with the least estimate of M, or None if it finds none that is finite."""
        family, estimator = start.family, self._estimator
        limits = np.array([self._limits(start, place) for place in range(len(start.values))])
        least, most = limits[:, :1], limits[:, 1:]
        logs = np.array([[p.domain not in _SIGNED] for p in family.parameters])
        whole = np.array([[p.domain in _WHOLE] for p in family.parameters])
        if not (np.isfinite(limits) & (least <= most) & (~logs | (least > 0))).all():
            return None
        origin = np.clip(np.array(start.values)[:, None], least, most)
        # A move from the origin is a difference, or for a positive parameter the log of a factor.
        with np.errstate(all="ignore"):
            lo, hi = (np.where(logs, np.log(end / origin), end - origin) for end in (least, most))

        def values_at(moves: Floats) -> Floats:
            values = np.where(logs, origin * np.exp(moves * logs), origin + moves)
            return np.asarray(np.clip(np.where(whole, np.round(values), values), least, most))

        def score(moves: Floats) -> Floats:
            return estimator.score(family, values_at(moves), probes)

        rng, size = np.random.default_rng(0), _POPULATION * max(int((hi > lo).sum()), 1)
        best, probes, reach = np.zeros_like(lo), estimator.coarse, 1.0
        for _ in range(_MOST_ROUNDS):
            # The best so far, and others at all scales around it.
            scales = reach * np.r_[0, np.geomspace(3e-3, 1, size - 1)]
            population = best + scales * (rng.uniform(lo, hi, (len(lo), size)) - best)
            best, lowest, settled = _evolve(score, population, lo, hi, rng)
            if lowest >= NO_M:
                return None
            ratios = log_ratios(family, values_at(best), estimator.fine)[0]
            if (missed := ratios.max() - lowest) < _SETTLED and settled:
                break
            # Again, with the fine probes that come closest to deciding M.
            probes = np.hstack([probes, estimator.fine[:, np.argsort(-ratios)[:240:2]]])
            reach = np.clip(10 * missed, 0.03, 1)
        return values_at(best)[:, 0]

    def _limits(self, start: Distribution, place: int) -> tuple[float, float]:
        """The least and the greatest value of a parameter that the search tries."""
        parameter, value = start.family.parameters[place], start.values[place]
        lo, hi, reach = self._estimator.lo, self._estimator.hi, self._reach(start, place)
        # A slanted side may do better by starting outside f's support; any other end only wastes.
        room = reach * (start.family.name == "triangular")
        by_role = {
            "lower": (lo - room, lo),
            "start": (lo, lo),
            "upper": (hi, hi + room),
            "mode": (lo, hi),
            "size": (max(hi, 1), 20 * max(hi, 1)),
            "df": (min(value / 30, 0.1), _MOST_DEGREES),
            "probability": (value / _WIDEST_CHANCE, 1 - (1 - value) / _WIDEST_CHANCE),
        }
        if parameter.domain == "real":
            return by_role.get(parameter.role, (value - reach, value + reach))
        return by_role.get(parameter.role, (value / _WIDEST, value * _WIDEST))

    def _reach(self, g: Distribution, place: int) -> float:
        """How far a location must move to take g across the bulk of f."""
        on_log_scale = g.family.parameters[place].role == "log_mean"
        return 4 * g.values[1] if on_log_scale else self._estimator.width

    def _rounded(self, family: Family, values: Floats, loss: float) -> Distribution | None:
        """The plainest numbers that do as well, such as 1/3 for 0.33334."""
        values, arguments = values.copy(), []
        for place, parameter in enumerate(family.parameters):
            unit = self._estimator.width if parameter.domain in _SIGNED else values[place]
            options = list(_plain_numbers(values[place], unit))
            options = [Fraction(values[place])] if parameter.domain in _WHOLE else options
            trial = np.repeat(values[:, None], len(options) + 1, axis=1)
            trial[place, 1:] = options
            own, *scores = self._estimator.score(family, trial, self._estimator.fine)
            good = (one for one, s in zip(options, scores, strict=True) if s <= own + loss)
            chosen = next(good, Fraction(repr(float(values[place]))))
            arguments.append(self._exact_end(parameter, values[place]) or _as_tree(chosen))
            values[place] = float(chosen)
        return if_allowed(family, arguments)

    def _exact_end(self, parameter: Parameter, value: float) -> Node | None:
        """An end of the support as it was typed, such as pi."""
        target, side = self._target, int(parameter.role == "upper")
        is_end = parameter.role in ("lower", "start", "upper") and not target.discrete
        return target.ends[side] if is_end and value == target.support[side] else None

    def sweep(self, base: Distribution, place: int) -> Sweep:
        """M along the parameter at this `place`, in round steps, with the others as in `base`."""
        lo, hi = self.range_of(base, place)
        step = round_step(base.family.parameters[place], hi - lo)
        options = {base.values[place]: base}
        for count in range(math.floor(lo / step), math.ceil(hi / step) + 1):
            if proposal := with_value(base, place, count * step):
                options.setdefault(proposal.values[place], proposal)
        values = np.array(sorted(options))
        score = self._along(base, place, values, self._estimator.fine)
        log_M = np.where(score < NO_M, np.maximum(score, 0) + self.log_Z, np.inf)
        sweep = Sweep([options[value] for value in values], values, log_M)
        self._confirm(sweep)
        return sweep

    def _confirm(self, sweep: Sweep) -> None:
        """Put the real verdict on both sides of each border of the values with no finite M."""
        finite = np.flatnonzero(np.isfinite(sweep.log_M))
        # The estimate cannot see a factor such as ln x, which may leave no value with a finite M.
        spots = (sweep.proposals[at] for at in (sweep.log_M.argmin(), *finite[:1], *finite[-1:]))
        if all(self._target.bound_under(g).verdict not in ("ok", "unknown") for g in spots):
            sweep.log_M[:] = math.inf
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
        # From -1 to 1, and densest near 0, because the valley may be of any width.
        steps = np.sinh(np.linspace(-7, 7, 141)) / np.sinh(7)
        if parameter.domain in _SIGNED:
            tried = value + 2 * self._reach(base, place) * steps
        else:
            tried = value * 30.0**steps
        tried = np.minimum(tried, (1 + value) / 2) if parameter.domain == "probability" else tried
        tried = np.round(tried) if parameter.domain in _WHOLE else tried
        score = self._along(base, place, tried, self._estimator.coarse)
        good = tried[score <= min(score.min() + _SWEEP_HEIGHT, NO_M - 1)]
        good = good if len(good) > 8 else tried[np.abs(steps) < 0.25]
        lo, hi = min(good.min(), value), max(good.max(), value)
        if parameter.role in ("df", "size"):
            # These valleys have no far side, since the family tends to a limit.
            hi = min(hi, max(4 * value, 10))
        # Take in the nearest values with no finite M, if they are not far off.
        walls = tried[(score >= NO_M) & (tried > 2 * lo - hi) & (tried < 2 * hi - lo)]
        lo, hi = max(walls[walls < lo], default=lo), min(walls[walls > hi], default=hi)
        margin = max((hi - lo) / 4, parameter.domain in _WHOLE, abs(value) * 1e-6)
        if parameter.domain in _SIGNED:
            return lo - margin, hi + margin
        most = 1 if parameter.domain == "probability" else math.inf
        return max(lo - margin, 0), min(hi + margin, most)

    def _along(self, base: Distribution, place: int, tried: Floats, probes: Floats) -> Floats:
        values = np.repeat(np.array(base.values)[:, None], len(tried), axis=1)
        values[place] = tried
        return self._estimator.score(base.family, values, probes)


def round_step(parameter: Parameter, length: float) -> Fraction:
    """1, 2 or 5 times a power of ten, to cover this length of a parameter's values."""
    power = Fraction(10) ** math.floor(math.log10(length / _SWEEP_STEPS))
    step = max(
        power * size for size in (1, 2, 5) if size == 1 or power * size * _SWEEP_STEPS <= length
    )
    return max(step, Fraction(1)) if parameter.domain in _WHOLE else step


def with_value(base: Distribution, place: int, value: Fraction) -> Distribution | None:
    """`base` with one parameter changed, if the family allows that value."""
    arguments = [*base.arguments[:place], _as_tree(value), *base.arguments[place + 1 :]]
    return if_allowed(base.family, arguments)


def ranked(results: list[Tuned]) -> list[Tuned]:
    """From the highest rate down, and last those with no finite M."""
    return sorted(
        results, key=lambda one: math.inf if one.log_rate is None else -round(one.log_rate, 6)
    )


def _evolve(
    score: Callable[[Floats], Floats],
    population: Floats,
    lo: Floats,
    hi: Floats,
    rng: np.random.Generator,
) -> tuple[Floats, float, bool]:
    """The lowest point found between the limits, its score, and whether the population settled.

    Each member, a column, gives way to a lower trial: one of the best quarter, plus a random share
    of the difference between two others. Without crossover, this follows a slanted valley well.
    """
    scores, size = score(population), population.shape[1]
    for _ in range(_MOST_GENERATIONS):
        if np.ptp(scores) < _SETTLED:
            break
        gaps = population[:, rng.permutation(size)] - population[:, rng.permutation(size)]
        leaders = population[:, scores.argsort()[rng.integers(size // 4, size=size)]]
        trials = np.clip(leaders + rng.uniform(0.5, 1, size) * gaps, lo, hi)
        new = score(trials)
        population, scores = np.where(new <= scores, trials, population), np.minimum(new, scores)
    return population[:, [scores.argmin()]], float(scores.min()), bool(np.ptp(scores) < _SETTLED)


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
