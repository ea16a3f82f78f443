"""The verdict on f(x, y) alone, and then on f under a product of two proposals."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import ROUND_CEILING
from functools import partial, wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar

import numpy as np

from sampler.arrays import Floats
from sampler.formula.balls import Intractable, precision
from sampler.magnitude import format_log
from sampler.plane.boxes import FAR, NAMES, REACH, Pair, Region
from sampler.plane.forms import Case, cases, swapped, tightened
from sampler.plane.growth import is_pole, mass_diverges, open_sides, trend
from sampler.plane.law import area_settles, pole_is_integrable
from sampler.plane.search import Goal, Search
from sampler.plane.surface import Surface
from sampler.proof import algebra
from sampler.proof.algebra import Expr
from sampler.proof.convert import Converter
from sampler.proof.ends import NOTHING
from sampler.proof.program import Program
from sampler.proposal import Distribution
from sampler.verdict import Bound, Cause

if TYPE_CHECKING:
    from sampler.plane.target import Target2D

P = ParamSpec("P")
T = TypeVar("T")
Proposals = tuple[Distribution, Distribution]

_SUPREMUM = Goal(5e-7, 1e-14, 1.5e8)
_POSITIVE = Goal(0, 0, 2e7, floor=1e-290, enough=0)
_NONZERO = Goal(0, 0, 2e7, enough=NOTHING)
# Where f touches 0 along a curve, bounds close in on 0 but never reach it.
_TOUCHING = 1e-6
# The widest gap between the largest ratio seen and the bound, for a proof and for an estimate.
_PROVED_GAP, _ESTIMATED_GAP = 9e-7, 1e-4


@dataclass(frozen=True)
class Bound2D(Bound):
    """A verdict whose `where` is a point (x, y): with `support_not_covered`, one that g misses."""

    where: Pair | None = None  # type: ignore[assignment]


_OUT_OF_BUDGET = Bound2D("unknown", cause="budget")


def _or_unknown(decide: Callable[P, T]) -> Callable[P, T | Bound2D]:
    @wraps(decide)
    def deciding(*args: P.args, **kwargs: P.kwargs) -> T | Bound2D:
        try:
            with precision():
                return decide(*args, **kwargs)
        except Intractable:
            return Bound2D("unknown", cause="precision")
        except RecursionError:
            return _OUT_OF_BUDGET

    return deciding


def _point(where: Floats, region: Region) -> Pair:
    """Without the last digits, which only tell how the boxes were cut."""
    digits = 11 - math.floor(math.log10(region.unit))
    x, y = (
        math.copysign(math.inf, v) if abs(v) > FAR else round(v, digits) for v in where.tolist()
    )
    return x + 0.0, y + 0.0


@_or_unknown
def sign_flaw(target: Target2D) -> Bound2D | None:
    checks: list[tuple[Cause, Expr]] = [("undefined", need) for need in target.domain]
    doubt, work = None, 0.0
    for cause, value in [*checks, ("negative", target.expression)]:
        if not (doubtful := list(_maybe_negative(target, value))):
            continue
        if work > _POSITIVE.budget:
            return _OUT_OF_BUDGET
        # The formula as typed may show its sign on a box where the rearranged form does not.
        as_typed = algebra.where(algebra.negate(value), algebra.INFINITY, algebra.ZERO)
        surface = Surface(doubtful, [as_typed])
        found = Search(surface, target.region, _POSITIVE)
        if found.lower > 0:
            return Bound2D("negative", where=_point(found.where, target.region), cause=cause)
        work += found.work
        if found.upper > _TOUCHING or not (
            surface.tame or (found.stuck["upper"] < _TOUCHING).all()
        ):
            doubt = _OUT_OF_BUDGET
    return doubt


def _maybe_negative(target: Target2D, value: Expr) -> Iterator[Case]:
    """The cases whose sign is not plain, each as what is positive where it is negative."""
    if target.rectangle.sign(value) == 1:
        return
    for case in cases(value):
        size, rest = algebra.content(target.rectangle.sign_form(tightened(case.body)))
        sign, unknown = (1 if size > 0 else -1), []
        for base, _ in rest.factors:
            if known := case.sign(base) or target.rectangle.sign(base):
                sign *= known
            else:
                unknown.append(base)
        if size and (unknown or sign < 0):
            yield Case(case.signs, algebra.multiply(algebra.number(-sign), *unknown))


@_or_unknown
def area_flaw(target: Target2D) -> Bound2D | None:
    """For an f that is nowhere negative: the verdict if its area is 0 or infinite, or may be."""
    peak, region, sides = target.peak, target.region, list(open_sides(target.region))
    if peak.finished and peak.upper <= NOTHING and not len(peak.stuck):
        return Bound2D("not_integrable", cause="zero")
    if sides and target.surface.tame:
        log_f = Program([tightened(target.rectangle.log(target.expression))], NAMES)
        for axis, direction in (side for side in sides if mass_diverges(log_f, region, side)):
            where = np.where(np.arange(2) == axis, direction * math.inf, 0.0)
            return Bound2D("not_integrable", where=_point(where, region), cause="tail")
    if peak.lower <= NOTHING or peak.is_far or peak.hides_a_spike:
        return _OUT_OF_BUDGET
    if peak.pole is None:
        bounded = not sides and peak.upper < math.inf and not len(peak.stuck)
        return None if bounded or area_settles(target) else _OUT_OF_BUDGET
    finite = pole_is_integrable(target, peak.pole)
    if finite is False:
        return Bound2D("not_integrable", where=_point(peak.pole, region), cause="pole")
    return None if finite else _OUT_OF_BUDGET


def log_proposal(proposals: Proposals, points: Floats) -> Floats:
    """ln g at an array of x stacked on one of y."""
    return proposals[0].log_pdf(points[0]) + proposals[1].log_pdf(points[1])


def log_ratio(target: Target2D, points: Floats, log_g: Floats) -> Floats:
    """ln f - ln g, and -inf where f is 0."""
    with np.errstate(invalid="ignore"):
        ratio = target.log_f(*points) - log_g
    return np.where(np.isnan(ratio), -np.inf, ratio)


def find_bound(target: Target2D, proposals: Proposals) -> Bound2D:
    if flaw := target.sign_flaw:
        return flaw
    bound = _uncovered(target, proposals) or _supremum(target, proposals)
    # Under a finite M the area is finite too, so it needs no study of its own.
    return bound if bound.verdict == "ok" else target.flaw or bound


@_or_unknown
def _uncovered(target: Target2D, proposals: Proposals) -> Bound2D | None:
    region, doubt = target.region, None
    for axis, proposal in enumerate(proposals):
        lo, hi = np.array(proposal.support) + region.grain(np.array(proposal.support)) * [-4, 4]
        for outside in (region.along(axis, -math.inf, lo), region.along(axis, hi, math.inf)):
            if outside.is_empty:
                continue
            found = Search(target.surface, outside, _NONZERO)
            if found.lower > NOTHING:
                return Bound2D("support_not_covered", where=_point(found.where, region))
            if not found.finished or len(found.stuck):
                doubt = _OUT_OF_BUDGET
    return doubt


@_or_unknown
def _supremum(target: Target2D, proposals: Proposals) -> Bound2D:
    across, up = (Converter()(proposal.tree) for proposal in proposals)
    g = target.rectangle.restrict(algebra.multiply(across, swapped(up)))
    surface = target.log_surface(algebra.multiply(target.expression, algebra.power(g, -1)))
    lo, hi = np.array([proposal.support for proposal in proposals]).T
    region = target.region.within(np.nextafter(lo, -np.inf), np.nextafter(hi, np.inf))
    if region.is_empty:
        return _OUT_OF_BUDGET
    has_pole = partial(
        is_pole, lambda at: log_ratio(target, at, log_proposal(proposals, at)), region
    )
    found = Search(surface, region, _SUPREMUM, has_pole)
    if found.pole is not None:
        own = is_pole(lambda points: target.log_f(*points), region, found.pole)
        cause: Cause = "pole" if own else "g_vanishes"
        return Bound2D("no_finite_M", where=_point(found.pole, region), cause=cause)
    doubts = np.stack([found.stuck["lo"], found.stuck["hi"]])
    if found.is_far or len(found.stuck) or not found.finished:
        for side in open_sides(region):
            way, where = trend(surface, region, side)
            if way > 0:
                return Bound2D("no_finite_M", where=_point(where, region), cause="tail")
            if way < 0:
                doubts = doubts[:, (side.direction * doubts[..., side.axis]).max(axis=0) <= REACH]
    gap = found.upper - found.lower
    if found.lower <= NOTHING or gap > _ESTIMATED_GAP or (np.abs(doubts) > REACH).any():
        return _OUT_OF_BUDGET
    if found.hides_a_spike or (found.is_far and gap > _PROVED_GAP):
        return Bound2D("unknown", cause="precision")
    # Covers the rounding of a typed M and of its logarithm.
    valid_from = found.lower - 1e-13 - 8 * math.ulp(found.lower)
    return Bound2D(
        "ok",
        found.lower + min(max(gap, 0), _PROVED_GAP),
        proved=gap <= _PROVED_GAP and not len(found.stuck),
        where=_point(found.where, region),
        place="infinity" if found.is_far else "point",
        M_text=format_log((valid_from + found.lower) / 2, 6, ROUND_CEILING),
        valid_from=valid_from,
    )
