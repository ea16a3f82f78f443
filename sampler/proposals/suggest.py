"""The g that a problem gets when none is given.

Families are fitted from the plainest up, and the first that is proved to have a finite M and a
decent rate is taken. Links that leave g out rely on this choice staying the same.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

from sampler.expr.tree import ONE, ZERO, Node, as_node
from sampler.families import FAMILIES, Family
from sampler.proposal import Distribution, Proposal, allowed
from sampler.proposals.envelope import build_envelope
from sampler.proposals.fitting import Fit, Fitter
from sampler.support import Support
from sampler.target import Target

# The plainest first: a picture teaches more with a simple g than with the very best one.
_CONTINUOUS = (
    "uniform",
    "exponential",
    "shifted_exponential",
    "laplace",
    "normal",
    "cauchy",
    "gamma",
    "beta",
    "pareto",
    "student_t",
    "weibull",
    "lognormal",
)
_DISCRETE = ("discrete_uniform", "geometric", "poisson", "binomial")
# At this rate, a plain family is taken without a look at the others.
_DECENT = math.log(0.4)
# Below this rate, a run of the usual thousand trials would likely give no draw.
_USELESS = math.log(1e-3)
# Proofs are the slow part of a suggestion.
_MOST_PROOFS = 3
# The gain in ln rate that is worth one step down the list of families.
_PLAINNESS = 0.02


def default_proposal(target: Target) -> Proposal:
    """The suggested family if it works, or else the automatic envelope if there is one."""
    family = suggest_proposal(target)
    log_M = target.bound_under(family).log_M
    if log_M is not None and not (target.law and target.law.log_Z - log_M < _USELESS):
        return family
    return build_envelope(target) or family


def suggest_proposal(target: Target) -> Distribution:
    """A g with round parameters, and with a finite M and a decent rate if any family has."""
    if not target.law:
        return _blind(target)
    tried: list[Fit] = []
    proved: list[tuple[float, Distribution]] = []
    for fit in _candidates(target, Fitter(target, target.law)):
        tried.append(fit)
        if not fit.covers or len(tried) > _MOST_PROOFS:
            break
        bound = target.bound_under(fit.proposal)
        if bound.log_M is not None:
            proved.append((bound.log_M, fit.proposal))
            # If the proved rate is far below the estimate, another family may do better.
            if target.law.log_Z - bound.log_M > fit.log_rate - 1:
                break
        elif bound.verdict == "unknown":
            proved.append((math.inf, fit.proposal))
            if bound.cause == "budget":
                break
    if proved:
        return min(proved, key=lambda pair: pair[0])[1]
    return tried[0].proposal if tried else _blind(target)


def fitted(target: Target, family: Family) -> Distribution:
    """Round parameters of this family that suit f, though perhaps with no finite M."""
    fit = Fitter(target, target.law).fit(family) if target.law else None
    if fit:
        return fit.proposal
    if (blind := _blind(target)).family is family:
        return blind
    return Distribution(family, [_decimal(parameter.default) for parameter in family.parameters])


def widened(target: Target, proposal: Proposal) -> Distribution:
    """A g that covers f: of the same family if that can, else the suggestion."""
    if isinstance(proposal, Distribution) and target.law:
        fit = Fitter(target, target.law).fit(proposal.family)
        if fit and fit.covers and target.bound_under(fit.proposal).verdict == "ok":
            return fit.proposal
    return suggest_proposal(target)


def _candidates(target: Target, fitter: Fitter) -> Iterator[Fit]:
    """Those with a decent rate in order of plainness, then the others from the best down."""
    others = []
    for name in _DISCRETE if target.discrete else _CONTINUOUS:
        if fit := fitter.fit(FAMILIES[name]):
            if fit.covers and fit.log_rate + _bonus(fit) > _DECENT:
                yield fit
            else:
                others.append(fit)

    def merit(fit: Fit) -> tuple[bool, bool, float]:
        lo, hi = fit.proposal.support
        rate = (fit.log_rate + _bonus(fit) if fit.covers else 0) - _PLAINNESS * others.index(fit)
        return fit.covers, lo <= fitter.lo and hi >= fitter.hi, rate

    yield from sorted(others, key=merit, reverse=True)


def _bonus(fit: Fit) -> float:
    """A box is the textbook's picture, and worth half the rate."""
    return math.log(2) * fit.proposal.family.name.endswith("uniform")


def flat_proposal(side: Support, farthest: float = math.inf) -> Distribution:
    """A g from the support alone: uniform, or else a Cauchy on an end that is within `farthest`."""
    pairs = zip(side.ends, side.floats, strict=True)
    start = next((end for end, at in pairs if abs(at) < farthest), ZERO)
    return next(allowed(("uniform", side.ends), ("cauchy", (start, ONE)), ("cauchy", (ZERO, ONE))))


def _blind(target: Target) -> Distribution:
    """A g for an f that cannot be measured."""
    if not target.discrete:
        return flat_proposal(target.side)
    lo, hi = target.support
    start = next((end for end in (lo, hi) if math.isfinite(end)), 0.0)
    box = (lo, hi) if math.isfinite(hi - lo) else (start - 20, start + 20)
    options = [("discrete_uniform", [*map(_decimal, box)]), ("geometric", [_decimal(0.1)])]
    return next(allowed(*(options[::-1] if lo >= 0 and hi == math.inf else options)))


def _decimal(value: float) -> Node:
    return as_node(Fraction(repr(value)))
