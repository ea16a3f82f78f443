"""An f(x, y) that does not come apart into a formula in x and one in y."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.bound.plane import verdicts
from sampler.bound.plane.density import Density
from sampler.bound.verdicts import Latest, ok_at
from sampler.integrate.plane.enclosure import PointMasses
from sampler.integrate.plane.law import Law2D, marginal, measure
from sampler.lazy import lazy
from sampler.plane.fitting import FARTHEST_END, fitted_pairs
from sampler.proposal import Proposals, WrittenProposal
from sampler.proposals.suggest import flat_proposal
from sampler.verdict import Bound, Bound2D

_KEPT_BOUNDS = 4
# The share of g that may lie beyond float range.
_TRACE = 1e-15


class Joint:
    """The counterpart of `Product`, by branch and bound and quadrature in the plane."""

    def __init__(self, density: Density) -> None:
        self._density = density
        self._bounds = Latest(partial(verdicts.find_bound, density), _KEPT_BOUNDS)

    def log_f(self, x: ArrayLike, y: ArrayLike) -> Floats:
        density = self._density
        return density.log_positive_part(x, y) if self._sign_flaw else density.log_size(x, y)

    def log_ratio(self, proposals: Proposals, points: Floats) -> Floats:
        # A draw that rounded onto an end of g, where there may be a pole, is judged just inside.
        ends = np.array([proposal.support for proposal in proposals])
        x, y = np.clip(points, *np.nextafter(ends, ends[:, ::-1]).T[..., None])
        with np.errstate(invalid="ignore"):
            ratio = self.log_f(x, y) - (proposals[0].log_pdf(x) + proposals[1].log_pdf(y))
        return np.where(np.isnan(ratio), -np.inf, ratio)

    def is_drawable(self, proposals: Proposals) -> bool:
        """f lies under Mg, so floats hold its draws if they hold all but a trace of g's."""
        return all(np.isfinite(g.quantile([_TRACE, 1 - _TRACE])).all() for g in proposals)

    @lazy
    def _sign_flaw(self) -> Bound | None:
        return verdicts.sign_flaw(self._density)

    @lazy
    def flaw(self) -> Bound2D | None:
        found = self._sign_flaw or verdicts.volume_flaw(self._density)
        return Bound2D.of(found) if found else None

    def bound_under(self, proposals: Proposals) -> Bound2D:
        bound = Bound2D.of(self._sign_flaw or self._bounds(proposals))
        if (
            bound.log_M is not None
            and bound.where
            and (error := sum(g.log_error for g in proposals))
        ):
            # M is to hold for g as it would be with its exact area.
            return ok_at(bound.valid_from - error, bound.log_M + error, bound.where)
        # Under a finite M the volume is finite too, so it needs no study of its own.
        if bound.verdict == "ok" or not self.flaw:
            return bound
        return bound if self.flaw.verdict == bound.verdict else self.flaw

    @lazy
    def _measured(self) -> tuple[Law2D, PointMasses] | None:
        found = self.flaw or measure(self._density)
        return None if isinstance(found, Bound) else found

    @property
    def law(self) -> Law2D | None:
        return self._measured and self._measured[0]

    def marginal(self, axis: int, points: Floats) -> Floats:
        return marginal(self._density, self.law.log_Z if self.law else np.nan, axis, points)

    def suggest(self, given: Sequence[WrittenProposal | None]) -> Proposals:
        sides = self._density.sides
        x, y = (
            g or flat_proposal(side, FARTHEST_END) for g, side in zip(given, sides, strict=True)
        )
        if not self._measured:
            return x, y
        law, mass = self._measured
        for pair in fitted_pairs(lambda *at: self.log_f(*at) - law.log_Z, mass, sides, given):
            bound = self.bound_under(pair)
            if bound.cause not in ("tail", "budget"):
                break
        # No fit is of any help against a pole.
        return (x, y) if bound.cause == "pole" else pair
