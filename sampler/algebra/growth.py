"""Bounds on |f| in a complex neighbourhood of real cells.

A function that is analytic and bounded there cannot hide a feature between a rule's nodes.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from sampler.algebra.canonical import UNIT, Expr, combine, subtract
from sampler.algebra.compiled import Box, IntervalProgram
from sampler.arrays import Floats
from sampler.numerics.balls import Number, nearest, whole
from sampler.numerics.complex_bounds import Neighbourhood

# From each watched part's region and the `gain`: ln of a bound on the exponential of one part.
_Rule = Callable[[list[Neighbourhood], Floats], Floats]
# A likelihood has too many factors to follow one by one, and each of them varies little.
_MOST_FACTORS = 8
# A factor that touches 0 seems to pass it by this share of its size.
_ROUNDING = 1e-14


class Growth:
    """ln f as an expression of the named variables. Make it inside `balls.precision()`.

    f is followed through its sums and products, since it may be analytic where ln f is not.
    Unless f `has_kinks`, no factor is an absolute value, though its logarithm looks like one.
    """

    def __init__(
        self, log_f: Expr, names: Sequence[str] = ("x",), *, has_kinks: bool = True
    ) -> None:
        self._has_kinks = has_kinks
        self._watched: dict[Expr, int] = {}
        self._rule = self._compile(log_f)
        self._program = IntervalProgram(list(self._watched), names)
        self.size, self.steps = self._program.size, self._program.steps + len(self._watched) // 4

    def __call__(
        self, box: Box, radii: Mapping[str, Floats], gain: Floats
    ) -> tuple[Neighbourhood, Floats]:
        """ln f itself, and ln of a bound on |f| within each row of radii of the box.

        `gain` is ln of the factor by which the caller's error is below that bound. A term that is
        not analytic counts as its real bound times this factor, so it enters the error in full.
        """
        regions = self._program.regions(box, radii, gain)
        return regions[0], self._rule(regions, gain)

    def _watch(self, part: Expr) -> int:
        return self._watched.setdefault(part, len(self._watched))

    def _compile(self, part: Expr) -> _Rule:
        own, inner = self._watch(part), self._by_parts(part)

        def bound(regions: list[Neighbourhood], gain: Floats) -> Floats:
            plain = regions[own].hi + np.fmin(regions[own].radius, gain)
            return np.fmin(plain, inner(regions, gain)) if inner else plain

        return bound

    def _by_parts(self, part: Expr) -> _Rule | None:
        if part.op in ("log_sum", "log_gap"):
            first, second = map(self._compile, part.args)
            kinks = self._kinks(subtract(*part.args)) if part.op == "log_gap" else lambda _: 0.0
            return lambda *known: np.logaddexp(first(*known), second(*known)) + kinks(known[0])
        if part.op == "where":
            return self._branches(self._watch(part.args[0]), *map(self._compile, part.args[1:]))
        factors = [
            (term, weight)
            for term, weight in part.terms
            if term.op in ("log", "log_sum", "log_gap", "where") and (whole(weight) or 0) > 0
        ]
        if not 0 < len(factors) <= _MOST_FACTORS:
            return None
        rest = combine([(part, UNIT), *((term, -weight) for term, weight in factors)])
        rules = [self._compile(rest), *(self._factor(*factor) for factor in factors)]
        return lambda *known: np.sum([rule(*known) for rule in rules], axis=0)

    def _kinks(self, inside: Expr) -> Callable[[list[Neighbourhood]], Floats | float]:
        """inf where this may change sign, so that its absolute value has a kink; else 0."""
        if not self._has_kinks:
            return lambda _: 0.0
        index = self._watch(inside)

        def kinks(regions: list[Neighbourhood]) -> Floats:
            lo, hi, _ = region = regions[index]
            return np.where(np.minimum(-lo, hi) <= _ROUNDING * np.fmin(region.most, 1), 0.0, np.inf)

        return kinks

    @staticmethod
    def _branches(test: int, then: _Rule, otherwise: _Rule) -> _Rule:
        def bound(regions: list[Neighbourhood], gain: Floats) -> Floats:
            second = np.where(regions[test].hi <= 0, otherwise(regions, gain), np.inf)
            return np.where(regions[test].lo > 0, then(regions, gain), second)

        return bound

    def _factor(self, term: Expr, weight: Number) -> _Rule:
        power = nearest(weight)
        if term.op != "log":
            inner = self._compile(term)
            return lambda *known: power * inner(*known)
        index = self._watch(term.args[0])
        kinks = self._kinks(term.args[0]) if power % 2 else lambda _: 0.0

        def bound(regions: list[Neighbourhood], gain: Floats) -> Floats:
            base = regions[index]
            grown = power * np.log(base.most + base.radius) + kinks(regions)
            return np.fmin(grown, power * np.log(base.most) + gain)

        return bound
