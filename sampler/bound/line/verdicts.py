"""The verdict in one variable: on f alone, and then on f under a proposal. See docs/proof.md."""

import math

import numpy as np
from flint import arb

from sampler.algebra.canonical import INFINITY, Expr, negate
from sampler.algebra.compiled import ball
from sampler.algebra.ends import NOTHING, Approach
from sampler.bound.line.log_density import LogDensity
from sampler.bound.line.pieces import Piece
from sampler.bound.line.piecewise import Piecewise
from sampler.bound.line.progress import Peak
from sampler.bound.line.search import Search
from sampler.bound.stopping import NONZERO, POSITIVE, SUPREMUM, SURVEY_LIMIT
from sampler.bound.verdicts import budgeted, is_settled, ok_bound, place_of, rounding_slack
from sampler.expr.evaluation import evaluate_log
from sampler.numerics.balls import Number, float_bounds
from sampler.numerics.budget import grant
from sampler.proposal import Distribution
from sampler.support import exact_ends
from sampler.verdict import OUT_OF_BUDGET, ZERO_THROUGHOUT, Bound, Cause, Place


@budgeted
def find_flaw(density: LogDensity) -> Bound | None:
    """Why f is no density, whatever g is; None if it is one."""
    grant(density.piecewise.allowance)
    return _negative(density.piecewise) or _not_integrable(density)


@budgeted
def find_bound(density: LogDensity, proposal: Distribution) -> Bound:
    """The verdict on a target that has no flaw, under this proposal."""
    piecewise, (lo, hi) = density.piecewise, exact_ends(proposal.ends, proposal.discrete)
    grant(piecewise.allowance)
    if uncovered := _uncovered(piecewise, lo, hi):
        return uncovered
    found = piecewise.search_ratio(proposal.tree, lo, hi, SUPREMUM)
    if found.divergence:
        return _no_finite_M(piecewise, found.divergence)
    return _bounded(found, density.support)


def _undecided(found: Search) -> Bound:
    if found.is_spent or found.stuck is None:
        return OUT_OF_BUDGET
    return Bound("unknown", where=found.stuck, cause="precision")


def _negative(piecewise: Piecewise) -> Bound | None:
    doubt = None
    checks: list[tuple[Cause, Piece, Expr]] = [
        *(("undefined", piece, need) for piece in piecewise.parts for need in piece.domain),
        *(("negative", piece, piece.f) for piece in piecewise.parts),
    ]
    work = 0
    for cause, piece, value in checks:
        if piece.span.sign(value) == 1 or piece.span.sign(form := piece.span.sign_form(value)) == 1:
            continue
        if work > POSITIVE.budget * piecewise.allowance:
            return OUT_OF_BUDGET
        found = Search([piece], negate(form), POSITIVE)
        if found.peak:
            return Bound("negative", where=_plainest(found.peak, 0), place="point", cause=cause)
        work += found.work
        if found.upper > found.cutoff:
            doubt = _undecided(found)
    return doubt


def _plainest(peak: Peak, above: float) -> float:
    """The shortest decimal near the peak at which the expression is still above a level."""
    near = (float(f"{peak.where:.{digits}g}") for digits in range(1, 13))
    for x in dict.fromkeys((0.0, *near) if abs(peak.where) < 1e-3 else near):
        if peak.piece.lo < x < peak.piece.hi and ball(peak.expression, {"x": arb(x)}) > above:
            return x
    return peak.where


def _not_integrable(density: LogDensity) -> Bound | None:
    piecewise = density.piecewise
    for piece in piecewise.parts:
        if piece.log_f is INFINITY:
            return Bound("negative", where=piece.middle, place="point", cause="undefined")
    survey = piecewise.survey
    if piecewise.discrete and (bad := _bad_term(density)):
        return bad
    answers = [(end.at, end.integrable()) for end in piecewise.piece_ends]
    for at, answer in sorted(answers, key=lambda pair: abs(pair[0])):
        if answer is False:
            cause: Cause = "tail" if math.isinf(at) else "pole"
            place = place_of(at, density.support)
            return Bound("not_integrable", where=at, place=place, cause=cause)
    if survey.upper <= NOTHING:
        return ZERO_THROUGHOUT
    is_known = survey.upper <= survey.cutoff and NOTHING < survey.lower < SURVEY_LIMIT
    return None if is_known and all(answer for _, answer in answers) else _undecided(survey)


def _bad_term(density: LogDensity) -> Bound | None:
    """A whole x at which a discrete f is infinite or undefined."""
    piecewise, survey = density.piecewise, density.piecewise.survey
    suspects = (*piecewise.breaks, survey.stuck, survey.peak.where if survey.peak else None)
    points = np.array([x for x in suspects if x is not None and x.is_integer()])
    for x, size in zip(points.tolist(), evaluate_log(density.tree, points)[1], strict=True):
        if math.isnan(size):
            return Bound("negative", where=x, place="point", cause="undefined")
        if size == math.inf:
            return Bound("not_integrable", where=x, place="point", cause="pole")
    return None


def _uncovered(piecewise: Piecewise, lo: Number | None, hi: Number | None) -> Bound | None:
    step, missed, doubt = int(piecewise.discrete), [], None
    below = [] if lo is None else list(piecewise.within(None, lo - step))
    above = [] if hi is None else list(piecewise.within(hi + step, None))
    for pieces in (below, above):
        live = []
        for piece in pieces:
            found = Search([piece], lambda part: part.log_f, NONZERO)
            if found.lower > NOTHING:
                live.append(piece)
            elif found.upper > NOTHING:
                doubt = _undecided(found)
        missed += [(live[0].lo, live[-1].hi)] if live else []
    return Bound("support_not_covered", uncovered=tuple(missed)) if missed else doubt


def _no_finite_M(piecewise: Piecewise, divergence: Approach) -> Bound:
    at, side = divergence.at, divergence.side
    ends = [piece.ends[side > 0] for piece in piecewise.pieces]
    cause: Cause = "tail"
    if math.isfinite(at):
        is_pole = any(end.at == at and end.bounded is False for end in ends)
        cause = "pole" if is_pole else "g_vanishes"
    place = place_of(at, piecewise.extent)
    return Bound("no_finite_M", where=at, place=place, cause=cause)


def _bounded(found: Search, support: tuple[float, float]) -> Bound:
    if (peak := found.peak) is None:
        return _undecided(found)
    lower, where = peak.value, peak.where
    if not peak.is_limit:
        lower = max(lower, float_bounds(ball(peak.expression, {"x": arb(where)}))[0])
        where = _plainest(peak, lower - 1e-12 - 4 * math.ulp(lower))
    if not is_settled(lower, found.upper):
        return _undecided(found)
    is_flat = all(_is_level(part.piece, part.expression, lower) for part in found.active)
    place: Place = "everywhere" if is_flat else place_of(where, support)
    return ok_bound(lower, found.upper, where, place)


def _is_level(piece: Piece, expression: Expr, level: float) -> bool:
    """Whether it has this value throughout. If it is analytic, two arbitrary points tell."""
    if expression.is_number:
        return bool(arb(expression.value) > level - rounding_slack(level))
    if piece.span.discrete or not expression.is_analytic:
        return False
    step = min(piece.hi - piece.lo, 1) / math.e
    first, second = (ball(expression, {"x": arb(piece.middle + k * step)}) for k in (-1, 0.7))
    return bool(first > level - 1e-9) and first.overlaps(second)
