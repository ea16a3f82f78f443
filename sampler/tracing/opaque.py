"""An f or a g that has values but no formula. Nothing can be proved of it."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Draws, Floats
from sampler.errors import InputError
from sampler.proposal import Proposal
from sampler.support import read_support
from sampler.target import Target
from sampler.tracing.targets import Density, is_discrete
from sampler.tracing.values import all_at_once, one_by_one
from sampler.verdict import Bound

# Values taken in one call, and how many of them are taken again singly to see that they agree.
_AT_ONCE, _SPOT_CHECKS = 2048, 3
# Where f is looked at beyond an end of g, as distances from that end.
_PROBES = np.geomspace(1e-6, 1e3, 400)
_END_ROUNDING = 1e-15


class OpaqueTarget(Target):
    """`reason` is the error that says why there is no formula."""

    flaw = formal_flaw = Bound("unknown")
    law = None
    is_drawable = True
    cost = 100.0

    def __init__(self, density: Density, reason: InputError) -> None:
        self._given, self.reason = density, reason
        self.log, self.discrete = density.log, bool(density.discrete)
        self.side = read_support(density.support, None, self.discrete)
        self.ends, self.support = self.side

    def __reduce__(self) -> tuple[Any, ...]:
        return OpaqueTarget, (self._given, self.reason)

    @property
    def text(self) -> str:
        function = self._given.function
        return f"<{getattr(function, '__name__', type(function).__name__)}>"

    @property
    def poles(self) -> Floats:
        return np.empty(0)

    def grid(self, lo: float, hi: float) -> Floats:
        return np.empty(0)

    def cost_at(self, x: Floats) -> float:
        return self.cost

    def log_f(self, x: ArrayLike) -> Floats:
        """Raises InputError where f is negative or undefined, as no proof has ruled that out."""
        points, (lo, hi) = np.asarray(x, dtype=float), self.support
        inside, logs = (points >= lo) & (points <= hi), np.full(points.shape, -np.inf)
        blocks = np.array_split(points[inside], 1 + points.size // (_AT_ONCE + 1))
        values = np.concatenate([self._values(block) for block in blocks])
        with np.errstate(all="ignore"):
            logs[inside] = values if self.log else np.log(values)
        if (flawed := np.isnan(logs[inside])).any():
            place, value = points[inside][flawed][0], values[flawed][0]
            raise InputError("function.not_a_weight", field="f", x=f"{place:g}", value=f"{value:g}")
        return logs

    def _values(self, x: Floats) -> Floats:
        function = self._given.function
        if len(x) > _SPOT_CHECKS and (values := all_at_once(function, x)) is not None:
            spots = np.linspace(0, len(x) - 1, _SPOT_CHECKS).astype(int)
            singly = one_by_one(function, x[spots], self.discrete)
            if np.allclose(values[spots], singly, rtol=1e-9, atol=0, equal_nan=True):
                return values
            if not self.discrete:
                raise InputError("function.not_pointwise", field="f")
        return one_by_one(function, x, self.discrete)


def check_cover(target: Target, proposal: Proposal) -> None:
    """No trial goes where g is 0, so no trial can show that f is not."""
    lo, hi = target.support
    for end, side, own in zip(target.support, (-1, 1), proposal.support, strict=True):
        if math.isfinite(end) and side * (end - own) > _END_ROUNDING * abs(end):
            raise InputError("function.wider_support", field="g", x=f"{end:g}")
    steps = np.unique(np.ceil(_PROBES)) if target.discrete else _PROBES
    x = np.concatenate([proposal.support[0] - steps, proposal.support[1] + steps])
    for a, b in getattr(proposal, "gaps", ()):
        within = np.linspace(a, b, len(_PROBES))
        x = np.append(x, np.round(within) if target.discrete else within[1:-1])
    for point in x[np.isfinite(x) & (x >= lo) & (x <= hi)].tolist():
        try:
            is_missed = target.log_f(point) > -np.inf
        except InputError:  # it has no value there, as an interpolator has none beyond its data
            continue
        if is_missed:
            raise InputError("function.not_covered", field="g", x=f"{point:g}")


class OpaqueProposal:
    """A SciPy distribution whose density cannot be followed, drawn from by its own method."""

    log_divisor = 0.0

    def __init__(self, law: Any, reason: InputError) -> None:
        self._law, self.reason, self.discrete = law, reason, is_discrete(law)
        self.text = self.latex = getattr(getattr(law, "dist", law), "name", None) or str(law)
        lo, hi = law.support()
        self.support = float(lo), float(hi)

    def __repr__(self) -> str:
        return self.text

    def draw(self, rng: np.random.Generator, size: int) -> Draws:
        law = self._law
        x = (
            law.rvs(size=size, random_state=rng)
            if hasattr(law, "rvs")
            else law.sample(size, rng=rng)
        )
        return np.asarray(x, dtype=np.int64 if self.discrete else float)

    def log_pdf(self, x: ArrayLike) -> Floats:
        return np.asarray((self._law.logpmf if self.discrete else self._law.logpdf)(x))

    def cdf(self, x: ArrayLike) -> Floats:
        return np.asarray(self._law.cdf(x))

    def quantile(self, p: ArrayLike) -> Floats:
        return np.asarray((self._law.ppf if hasattr(self._law, "ppf") else self._law.icdf)(p))
