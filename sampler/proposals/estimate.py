"""A quick estimate of the smallest M for many parameters of one family at once.

It compares f and g at fixed points, and their powers in the tails and at poles. It proves nothing.
"""

import math
from collections.abc import Mapping
from functools import cache, reduce

import numpy as np
from scipy import special

from sampler.arrays import Floats
from sampler.expr.evaluation import RELATIONS, evaluate
from sampler.expr.functions import FUNCTIONS, primitive
from sampler.expr.tree import Add, Call, Compare, Div, Mul, Neg, Node, Pow, Var, Where, X
from sampler.families import FAMILIES, Family
from sampler.integrate.line.law import Law
from sampler.target import Target

# A score from here up means no finite M. It still falls towards parameters that have one.
NO_M = 1e6
_BULK, _THINNING, _PLAIN_COST = 1500, 10, 300
_NEAR, _FAR = np.geomspace(1e-2, 1e5, 800), np.geomspace(1e5, 1e12, 15)[1:]
_Values = Mapping[str, Floats]


class Landscape:
    """`lo` and `hi` are the ends of where f is positive, and `width` the size of its bulk."""

    def __init__(self, target: Target, law: Law) -> None:
        self._ends = [end for piece in target.shape.pieces for end in piece.ends]
        self.lo, self.hi = self._ends[0].at, self._ends[-1].at
        self.width = law.view[1] - law.view[0]
        self._target, self._log_Z = target, law.log_Z
        middle, ways = float(law.quantile(0.5)), np.array([[-1.0], [1.0]])
        inner = np.array([[self.lo], [self.hi]])
        landmarks = [law.peaks, np.asarray(target.shape.breaks)[:200], inner]
        spread = [
            law.quantile((np.arange(_BULK) + 0.5) / _BULK),
            np.linspace(*law.view, _BULK),
            law.grid(*law.view),
            middle + ways * self.width * _NEAR,
            inner - ways * self.width * _NEAR[::4] / 1e6,
        ]
        self.fine = self._points(*landmarks, *spread)
        self.coarse = self._points(*landmarks, *(part[..., ::_THINNING] for part in spread))
        self._far = self._points(middle + ways * self.width * _FAR)

    def _points(self, *parts: Floats) -> Floats:
        """Those of these x at which f is positive, stacked on ln f/Z there."""
        x = np.concatenate([np.ravel(part) for part in parts])
        inside = np.nextafter([self.lo, self.hi], [self.hi, self.lo])
        x = np.unique(np.round(x) if self._target.discrete else np.clip(x, *inside))
        x = x[np.abs(x) < 1e300]
        log_f = self._target.log_f(x)
        if self._target.cost < _PLAIN_COST and not self._target.discrete:
            # Where f falls to 0 at an end, rounding can leave it far too large beside a small g.
            near = np.minimum(x - self.lo, self.hi - x) < 1e-3 * self.width
            log_f[near] = self._target.shape.precise(x[near])
        return np.array([x, log_f - self._log_Z])[:, np.isfinite(log_f)]

    def ratios(self, family: Family, values: Floats, points: Floats) -> Floats:
        """ln f/(Z g), with a row for each column of `values`."""
        x, log_f = points
        # Far out, rounding must not decide between tails that are the same.
        return np.asarray(log_f - 1e-14 * np.abs(log_f) - log_densities(family, values, x))

    def score(self, family: Family, values: Floats, points: Floats) -> Floats:
        """ln M/Z for each column of parameter values, or else NO_M and up."""
        with np.errstate(all="ignore"):
            near, far = (
                self.ratios(family, values, where).max(axis=1, initial=-np.inf)
                for where in (points, self._far)
            )
            excess = np.maximum(far - near - 0.01, 0) + self._power_excess(family, values)
            score = np.where(excess > 0, NO_M + np.log1p(excess), np.maximum(near, far))
        return np.where(np.isfinite(score), np.minimum(score, 2 * NO_M), 2 * NO_M)

    def _power_excess(self, family: Family, values: Floats) -> Floats:
        """By how much f's powers beat g's, at the ends where f behaves like a power."""
        excess = np.zeros(values.shape[1])
        for index, end in enumerate(self._ends):
            outer = math.isinf(end.at)
            matters = outer or end.power < 0 or end.at in (self.lo, self.hi)
            if not (matters and math.isfinite(end.power)) or (self._target.discrete and not outer):
                continue
            way, origin = (-1) ** (index + outer), 0.0 if outer else end.at
            steps = [1e100, 1e120] if outer else np.array([1e-12, 1e-14]) * (abs(origin) or 1e-90)
            x = origin + way * np.asarray(steps)
            slope = np.diff(log_densities(family, values, x))[:, 0] / np.diff(
                np.log(abs(x - origin))
            )
            if not outer:
                # Where g is finite and positive at the end itself, it has no power there.
                slope[np.isfinite(log_densities(family, values, np.array([origin]))[:, 0])] = 0
            gain = (end.power - slope) * (1 if outer else -1)
            excess += np.where(np.isnan(gain), np.inf, np.maximum(gain - 1e-6, 0))
        return excess


def log_densities(family: Family, values: Floats, x: Floats) -> Floats:
    """ln g at each x, with a row for each column of `values`."""
    density, ends = _trees(family.name)
    known = {p.name: row[:, None] for p, row in zip(family.parameters, values, strict=True)}
    with np.errstate(all="ignore"):
        logs, (lo, hi) = _log(density, {**known, "x": x}), (_value(end, known) for end in ends)
    logs = np.where((x >= lo) & (x <= hi) & ~np.isnan(logs), logs, -np.inf)
    return np.broadcast_to(logs, (values.shape[1], len(x)))


@cache
def _trees(name: str) -> tuple[Node, tuple[Node, Node]]:
    family = FAMILIES[name]
    unknowns = [Var(parameter.name) for parameter in family.parameters]
    return primitive(family.density(X, *unknowns)), family.support(*unknowns)


def _log(node: Node, known: _Values) -> Floats:
    """ln|node|. A compiled formula knows only x and y, and here the parameters vary too."""
    match node:
        case Mul(factors):
            return reduce(np.add, (_log(factor, known) for factor in factors))
        case Div(top, bottom):
            return _log(top, known) - _log(bottom, known)
        case Add(terms) if any(isinstance(term, Call | Pow | Div) for term in terms):
            return reduce(np.logaddexp, (_log(term, known) for term in terms))
        case Pow(base, exponent):
            power = _value(exponent, known)
            return np.where(power == 0, 0.0, power * _log(base, known))
        case Call("exp", (exponent,)):
            return _value(exponent, known)
        case Call("gamma", (argument,)):
            return np.asarray(special.gammaln(_value(argument, known)))
        case Where(test, then, otherwise):
            return np.where(_value(test, known), _log(then, known), _log(otherwise, known))
    return np.asarray(np.log(np.abs(_value(node, known))))


def _value(node: Node, known: _Values) -> Floats:
    if isinstance(node, Var):
        return known[node.name]
    if not node.children:
        return _constant(node)
    parts = [_value(child, known) for child in node.children]
    if isinstance(node, Call):
        return FUNCTIONS[node.name].values(*parts)
    if isinstance(node, Compare):
        return np.asarray(RELATIONS[node.relation](*parts), dtype=float)
    if isinstance(node, Neg):
        return -parts[0]
    return reduce({Add: np.add, Mul: np.multiply, Div: np.divide, Pow: np.power}[type(node)], parts)


# Only the few numbers in the families' own densities come here.
_constant = cache(evaluate)
