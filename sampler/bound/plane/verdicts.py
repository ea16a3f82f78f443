"""The verdict on any f(x, y) alone, and then on f under a product of two proposals."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sampler.algebra import canonical
from sampler.algebra.canonical import Expr
from sampler.algebra.convert import Converter
from sampler.algebra.ends import NOTHING
from sampler.arrays import Floats
from sampler.bound import stopping
from sampler.bound.plane.boxes import Ends, region_of
from sampler.bound.plane.density import Density
from sampler.bound.plane.forms import Case, cases, joined, swapped, tightened
from sampler.bound.plane.poles import curve_is_integrable
from sampler.bound.plane.supremum import Supremum
from sampler.bound.plane.surface import Surface
from sampler.bound.verdicts import budgeted, is_settled, ok_at
from sampler.numerics.balls import exact
from sampler.numerics.intervals import Interval
from sampler.proposal import Proposals
from sampler.support import exact_ends
from sampler.verdict import OUT_OF_BUDGET, ZERO_THROUGHOUT, Bound, Bound2D, Cause, Pair

# A box costs more than a cell, and there are more of them.
_SUPREMUM = replace(stopping.SUPREMUM, budget=3 * stopping.BUDGET)
_POSITIVE = replace(stopping.POSITIVE, budget=stopping.BUDGET // 2)
_NONZERO = replace(stopping.NONZERO, survey=False)
# Floats are held against intervals at this many quantiles of g, and may be off by this share.
_CHECKED, _FLOAT_ERROR = 400, 1e-6
# The R2 low-discrepancy sequence, which fills a square evenly and avoids round numbers.
_LATTICE = np.array([[0.7548776662466927], [0.5698402909980532]])


@budgeted
def find_bound(density: Density, proposals: Proposals) -> Bound:
    """The verdict on an f that is nowhere negative, whatever its volume."""
    return _uncovered(density, proposals) or _ratio(density, proposals)


def _plain(where: Pair | Floats, density: Density) -> Pair:
    """Without the last digits, which only tell how the boxes were cut."""
    digits = 11 - math.floor(math.log10(density.region.unit))
    return round(float(where[0]), digits) + 0.0, round(float(where[1]), digits) + 0.0


@budgeted
def sign_flaw(density: Density) -> Bound | None:
    """The verdict if f is negative or undefined somewhere, or may be."""
    checks: list[tuple[Cause, Expr]] = [("undefined", need) for need in density.domain]
    doubt, work = None, 0.0
    for cause, value in [*checks, ("negative", density.expression)]:
        if not (doubtful := list(_maybe_negative(density, value))):
            continue
        if work > _POSITIVE.budget:
            return OUT_OF_BUDGET
        # The formula as typed may show its sign on a box where the rearranged form does not.
        as_typed = canonical.where(canonical.negate(value), canonical.INFINITY, canonical.ZERO)
        found = Supremum(Surface(joined(doubtful), doubtful, [as_typed]), density.ends, _POSITIVE)
        if found.lower > 0 or found.divergence:
            where = found.where if found.lower > 0 else found.divergence or found.where
            return Bound2D("negative", where=_plain(where, density), cause=cause)
        work += found.work
        if found.upper > _POSITIVE.cutoff(0, _POSITIVE.budget):
            doubt = OUT_OF_BUDGET
    return doubt


def _maybe_negative(density: Density, value: Expr) -> Iterator[Case]:
    """The cases whose sign is not plain, each as what is positive where it is negative."""
    if density.rectangle.sign(value) == 1:
        return
    for case in cases(value):
        size, rest = canonical.content(density.rectangle.sign_form(tightened(case.body)))
        sign, unknown = (1 if size > 0 else -1), []
        for base, _ in rest.factors:
            if known := case.sign(base) or density.rectangle.sign(base):
                sign *= known
            else:
                unknown.append(base)
        if size and (unknown or sign < 0):
            yield Case(case.signs, canonical.multiply(canonical.number(-sign), *unknown))


@budgeted
def volume_flaw(density: Density) -> Bound | None:
    """For an f that is nowhere negative: the verdict if its volume is 0 or infinite, or may be."""
    survey = density.survey
    if survey.divergence:
        cause: Cause = "pole" if np.isfinite(survey.divergence).all() else "tail"
        return Bound2D("not_integrable", where=_plain(survey.divergence, density), cause=cause)
    if survey.upper <= NOTHING:
        return ZERO_THROUGHOUT
    is_finite: bool | None = survey.upper < stopping.SURVEY_LIMIT
    if survey.stuck is not None:
        is_finite = curve_is_integrable(density, survey.stuck)
        if is_finite is False:
            return Bound2D("not_integrable", where=_plain(survey.stuck, density), cause="pole")
    return None if is_finite and survey.lower > NOTHING else OUT_OF_BUDGET


def _uncovered(density: Density, proposals: Proposals) -> Bound | None:
    doubt = None
    for axis, proposal in enumerate(proposals):
        support, (lo, hi) = np.array(proposal.support), density.ends[axis]
        # Boxes cannot tell a boundary that touches an end of g from one that just crosses it.
        margin = np.minimum(4 * density.region.grain(support), 1e-9 * np.diff(support))
        below, above = (support + margin * [-1, 1]).tolist()
        first, last = density.sides[axis].floats
        strips: list[Ends] = [(lo, exact(min(below, last)))] if below > first else []
        strips += [(exact(max(above, first)), hi)] if above < last else []
        inner = ((a + 1e-9 * (b - a), b - 1e-9 * (b - a)) for a, b in proposal.gaps)
        holes = ((max(a, first), min(b, last)) for a, b in inner)
        strips += [(exact(a), exact(b)) for a, b in holes if -math.inf < a < b < math.inf]
        for strip in strips:
            ends = [strip, density.ends[1]] if axis == 0 else [density.ends[0], strip]
            found = Supremum(density.surface, ends, _NONZERO)
            if found.lower > NOTHING:
                return Bound2D("support_not_covered", where=_plain(found.where, density))
            if found.upper > NOTHING:
                doubt = OUT_OF_BUDGET
    return doubt


def _ratio(density: Density, proposals: Proposals) -> Bound:
    across, up = (Converter()(proposal.tree) for proposal in proposals)
    g = density.rectangle.restrict(canonical.multiply(across, swapped(up)))
    surface = density.log_surface(canonical.multiply(density.expression, canonical.power(g, -1)))
    ends = [_shared_ends(density, axis, proposals) for axis in (0, 1)]
    if region_of(ends).is_empty:
        return OUT_OF_BUDGET
    found = Supremum(surface, ends, _SUPREMUM)
    if found.divergence:
        where = _plain(found.divergence, density)
        return Bound2D("no_finite_M", where=where, cause=_cause(density, found.divergence))
    highest = found.lower if found.lower > NOTHING else None
    if highest is None or not is_settled(found.lower, found.upper):
        is_spent = found.work > _SUPREMUM.budget or found.upper == math.inf
        return Bound2D("unknown", cause="budget" if is_spent else "precision", highest=highest)
    if not _floats_agree(density, proposals, surface, found):
        return Bound2D("unknown", cause="precision", highest=highest)
    return ok_at(found.lower, found.upper, _plain(found.where, density))


def _shared_ends(density: Density, axis: int, proposals: Proposals) -> Ends:
    own, theirs = density.sides[axis].floats, proposals[axis].support
    (lo, hi), (start, stop) = density.ends[axis], exact_ends(proposals[axis].ends)
    return start if theirs[0] > own[0] else lo, stop if theirs[1] < own[1] else hi


def _cause(density: Density, where: Pair) -> Cause:
    if not np.isfinite(where).all():
        return "tail"
    point, region = np.array(where)[:, None], density.region
    around = Interval(*(region.clip(point + side * region.grain(point)) for side in (-1, 1)))
    return "pole" if density.surface.is_unbounded(around) else "g_vanishes"


def _floats_agree(density: Density, proposals: Proposals, ratio: Surface, found: Supremum) -> bool:
    """Whether floats are fine enough for g, and give the ratio that was proved to be bounded."""
    chances = (_LATTICE * np.arange(1, _CHECKED + 1)) % 1
    points = np.array([g.quantile(p) for g, p in zip(proposals, chances, strict=True)])
    lower, median, upper = np.quantile(points, [0.25, 0.5, 0.75], axis=1)
    if (np.spacing(np.abs(median)) > _FLOAT_ERROR * (upper - lower)).any():
        return False
    log_g = proposals[0].log_pdf(points[0]) + proposals[1].log_pdf(points[1])
    floats = density.log_size(*points) - log_g
    inside = (density.region.clip(points) == points).all(axis=0) & np.isfinite(log_g)
    if not inside.any():
        return True
    points = points[:, inside]
    lo, hi = ratio.enclose(Interval(points, points))[0]
    seen, least, most = (np.exp(logs - found.lower) for logs in (floats[inside], lo, hi))
    error = np.maximum(most - seen, seen - least).sum()
    return bool(error <= _FLOAT_ERROR * max(least.sum(), _FLOAT_ERROR))
