"""An f(x, y) that is a formula in x times one in y: two problems in one dimension."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.bound.verdicts import ok_at
from sampler.expr import tree
from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import ONE, ZERO, Add, Call, Const, Div, Mul, Neg, Node, Pow, X, Y
from sampler.integrate.plane.law import Law2D
from sampler.lazy import lazy
from sampler.numerics.balls import exact, precision
from sampler.plane.fitting import FARTHEST_END, POOR_RATE
from sampler.proposal import Distribution, Proposals, WrittenProposal
from sampler.proposals.suggest import flat_proposal, suggest_proposal
from sampler.target import Target
from sampler.verdict import Bound, Bound2D

# The part in x, with any constant, and the part in y.
_Parts = tuple[Node, Node]
# A flaw of one factor is a flaw of f only if the other is known to be positive somewhere.
_PRECEDENCE = ("unknown", "negative", "not_integrable", "support_not_covered", "no_finite_M", "ok")
# The share of a default g's draws that may round onto one of its ends.
_ROUNDED = 0.01


def separate(f: Node) -> _Parts | None:
    """Two formulas in x whose product is f when the second is taken at y."""
    parts = _factors(f)
    return parts and (parts[0], tree.substitute(parts[1], Y, X))


def _alone(node: Node, neutral: Node) -> _Parts | None:
    variables = {part for part in tree.walk(node) if isinstance(part, tree.Var)}
    return (node, neutral) if Y not in variables else None if X in variables else (neutral, node)


def _each(parts: _Parts | None, neutral: Node, change: Callable[[Node], Node]) -> _Parts | None:
    if parts is None:
        return None
    first, second = (part if part == neutral else change(part) for part in parts)
    return first, second


def _gathered(found: list[_Parts | None], neutral: Node, join: type[Add | Mul]) -> _Parts | None:
    if len(known := [parts for parts in found if parts]) < len(found):
        return None
    columns = (tuple(parts[axis] for parts in known if parts[axis] != neutral) for axis in (0, 1))
    first, second = (join(c) if len(c) > 1 else c[0] if c else neutral for c in columns)
    return first, second


def _factors(node: Node) -> _Parts | None:
    if parts := _alone(node, ONE):
        return parts
    match node:
        case Mul(factors):
            return _gathered([_factors(factor) for factor in factors], ONE, Mul)
        case Neg(operand) if parts := _factors(operand):
            return Neg(parts[0]), parts[1]
        case Div(top, bottom) if (over := _factors(top)) and (under := _factors(bottom)):
            first, second = (a if b == ONE else Div(a, b) for a, b in zip(over, under, strict=True))
            return first, second
        case Call("exp", (exponent,)) | Pow(Const("e"), exponent):
            parts = _terms(exponent)
            return parts and (tree.call("exp", parts[0]), tree.call("exp", parts[1]))
        case Call(name, (base,)) if FUNCTIONS[name].power and FUNCTIONS[name].never_negative:
            return _each(_factors(base), ONE, lambda part: tree.call(name, part))
        case Pow(base, exponent) if tree.is_constant(exponent):
            return _each(_factors(base), ONE, lambda part: Pow(part, exponent))
    return None


def _terms(node: Node) -> _Parts | None:
    if parts := _alone(node, ZERO):
        return parts
    if isinstance(node, Add):
        return _gathered([_terms(term) for term in node.terms], ZERO, Add)
    varying = [child for child in node.children if not tree.is_constant(child)]
    is_multiple = isinstance(node, Neg | Mul) or (
        isinstance(node, Div) and varying == [node.numerator]
    )
    if not is_multiple or len(varying) > 1:
        return None

    def multiple(part: Node) -> Node:
        return node.with_children(tuple(part if c is varying[0] else c for c in node.children))

    return _each(_terms(varying[0]), ZERO, multiple)


class Product:
    """Everything here is the answer of the engine for one variable, on each factor."""

    def __init__(self, factors: Sequence[Target]) -> None:
        self._factors = factors

    @property
    def is_decisive(self) -> bool:
        """False if one factor may make up for the sign of the other, or hide it behind a 0."""
        flaws = [factor.flaw for factor in self._factors]
        return not all(
            flaw and (flaw.verdict == "negative" or flaw.cause == "zero") for flaw in flaws
        )

    def is_drawable(self, _proposals: Proposals) -> bool:
        return all(factor.is_drawable for factor in self._factors)

    def log_f(self, x: ArrayLike, y: ArrayLike) -> Floats:
        return _product(self._factors[0].log_f(x), self._factors[1].log_f(y))

    def log_ratio(self, proposals: Proposals, points: Floats) -> Floats:
        return _product(*map(Target.log_ratio, self._factors, proposals, points))

    @lazy
    def flaw(self) -> Bound2D | None:
        flaws = [factor.flaw for factor in self._factors]
        return self._joined([flaw or Bound("ok") for flaw in flaws]) if any(flaws) else None

    def bound_under(self, proposals: Proposals) -> Bound2D:
        return self.flaw or self._joined(list(map(Target.bound_under, self._factors, proposals)))

    def _joined(self, bounds: list[Bound]) -> Bound2D:
        worst = min(bounds, key=lambda b: (_PRECEDENCE.index(b.verdict), b.cause != "zero"))
        if worst.verdict == "unknown" or worst.cause == "zero":
            return Bound2D.of(worst)
        x, y = (
            _place(factor, bound if bound is worst or worst.verdict == "ok" else Bound("ok"))
            for factor, bound in zip(self._factors, bounds, strict=True)
        )
        if worst.verdict != "ok":
            return Bound2D.of(worst, (x, y))
        lower = sum(bound.valid_from for bound in bounds)
        upper = sum(bound.log_M or 0.0 for bound in bounds)
        return replace(ok_at(lower, upper, (x, y)), proved=all(bound.proved for bound in bounds))

    @lazy
    def law(self) -> Law2D | None:
        if self.flaw or not (x := self._factors[0].law) or not (y := self._factors[1].law):
            return None
        mean, variance = (
            None if a is None or b is None else (a, b)
            for a, b in ((x.mean, y.mean), (x.variance, y.variance))
        )
        return Law2D(x.log_Z + y.log_Z, mean, variance)

    def marginal(self, axis: int, points: Floats) -> Floats:
        factor = self._factors[axis]
        return np.exp(factor.log_f(points) - (factor.law.log_Z if factor.law else math.nan))

    def suggest(self, given: Sequence[WrittenProposal | None]) -> Proposals:
        x, y = (g or _suggest(factor) for g, factor in zip(given, self._factors, strict=True))
        return x, y


def _product(first: Floats, second: Floats) -> Floats:
    """The sum of two logarithms, with 0 times a pole as 0."""
    with np.errstate(invalid="ignore"):
        total = first + second
    return np.where(np.isnan(total), -np.inf, total)


def _place(factor: Target, bound: Bound) -> float:
    """Where the verdict on a factor holds, or else some x at which the factor counts."""
    if bound.where is not None:
        return bound.where
    if factor.law and not bound.uncovered:
        return float(factor.law.quantile(0.5))
    missed = bound.uncovered[0] if bound.uncovered else (math.inf, math.inf)
    with precision():
        pieces = factor.piecewise.within(
            *(None if math.isinf(end) else exact(end) for end in missed)
        )
        return next(pieces, factor.piecewise.parts[0]).middle


def _suggest(factor: Target) -> Distribution:
    """The g from the support alone, unless that is no good box and a fitted one works."""
    box = flat_proposal(factor.side, FARTHEST_END)
    if box.family.name == "uniform":
        log_M = factor.bound_under(box).log_M
        if log_M is None or not factor.law or factor.law.log_Z - log_M > math.log(POOR_RATE) / 2:
            return box
    fitted = suggest_proposal(factor)
    rounds = np.isin(fitted.quantile([_ROUNDED, 1 - _ROUNDED]), fitted.support).any()
    works = factor.bound_under(fitted).verdict in ("ok", "unknown")
    return fitted if works and not rounds else box
