"""The verdict on f alone, and then on f under a proposal."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec

import numpy as np
from flint import arb

from sampler.formula.balls import Intractable, Number, float_bounds
from sampler.formula.numeric import evaluate
from sampler.magnitude import format_log
from sampler.proof.algebra import INFINITY, Expr, TooLong, limited, negate
from sampler.proof.ends import NOTHING, Approach
from sampler.proof.pieces import Piece
from sampler.proof.program import ball
from sampler.proof.search import NONZERO, POSITIVE, SUPREMUM, Search, search
from sampler.proof.shape import Shape, exact_ends
from sampler.verdict import Bound, Cause, Place

if TYPE_CHECKING:
    from sampler.proposal import Distribution
    from sampler.target import Target

P = ParamSpec("P")
# The widest gap between the largest ratio seen and the bound, for a proof and for an estimate.
_PROVED_GAP, _ESTIMATED_GAP = 9e-7, 1e-4
_TEXT_DIGITS = 7
_OUT_OF_BUDGET = Bound("unknown", cause="budget")


def find_flaw(target: Target) -> Bound | None:
    """Why f is no density, whatever g is; None if it is one."""
    try:
        with limited():
            return _negative(target.shape) or _not_integrable(target)
    except Intractable:
        return Bound("unknown", cause="precision")
    except (TooLong, RecursionError):
        return _OUT_OF_BUDGET


def find_bound(target: Target, proposal: Distribution) -> Bound:
    """The verdict on a target that has no flaw, under this proposal."""
    try:
        with limited():
            shape, (lo, hi) = target.shape, exact_ends(proposal.ends, proposal.discrete)
            if uncovered := _uncovered(shape, lo, hi):
                return uncovered
            found = shape.search_ratio(proposal.tree, lo, hi, SUPREMUM)
            if found.runaway:
                return _no_finite_M(shape, found.runaway)
            return _bounded(found, target.support)
    except Intractable:
        return Bound("unknown", cause="precision")
    except (TooLong, RecursionError):
        return _OUT_OF_BUDGET


def _undecided(found: Search) -> Bound:
    if found.work > found.goal.budget or found.stuck is None:
        return _OUT_OF_BUDGET
    return Bound("unknown", where=found.stuck, cause="precision")


def _negative(shape: Shape) -> Bound | None:
    doubt = None
    checks: list[tuple[Cause, Piece, Expr]] = [
        *(("undefined", piece, need) for piece in shape.parts for need in piece.domain),
        *(("negative", piece, piece.f) for piece in shape.parts),
    ]
    work = 0
    for cause, piece, value in checks:
        if piece.span.sign(value) == 1 or piece.span.sign(form := piece.span.sign_form(value)) == 1:
            continue
        if work > POSITIVE.budget:
            return _OUT_OF_BUDGET
        found = search([piece], _always(negate(form)), POSITIVE)
        if found.lower > 0:
            return Bound("negative", where=_plainest(found, 0), place="point", cause=cause)
        work += found.work
        if found.upper > found.bar:
            doubt = _undecided(found)
    return doubt


def _always(expression: Expr) -> Callable[[Piece], Expr]:
    return lambda _: expression


def _plainest(found: Search, above: float) -> float:
    """The shortest decimal near the best point at which the expression is still above a level."""
    assert found.best is not None
    piece, expression = found.best.piece, found.best.expression
    for text in ("0", *(f"{found.where:.{digits}g}" for digits in range(1, 13))):
        x = float(text)
        if piece.lo < x < piece.hi and ball(expression, {"x": arb(x)}) > above:
            return x
    return found.where


def _not_integrable(target: Target) -> Bound | None:
    shape = target.shape
    for piece in shape.parts:
        if piece.log_f is INFINITY:
            return Bound("negative", where=piece.middle, place="point", cause="undefined")
    survey = shape.survey
    if shape.discrete and (x := survey.stuck) is not None:
        if np.isnan(value := evaluate(target.tree, x)):
            return Bound("negative", where=x, place="point", cause="undefined")
        if np.isinf(value):
            return Bound("not_integrable", where=x, place="point", cause="pole")
    answers = [(end.at, end.integrable()) for piece in shape.pieces for end in piece.ends]
    for at, answer in answers:
        if answer is False:
            cause: Cause = "tail" if math.isinf(at) else "pole"
            return Bound("not_integrable", where=at, place=_place(at, target.support), cause=cause)
    if survey.upper <= NOTHING:
        return Bound("not_integrable", cause="zero")
    if survey.upper > survey.bar or survey.lower <= NOTHING or any(a is None for _, a in answers):
        return _undecided(survey)
    return None


def _place(at: float, support: tuple[float, float]) -> Place:
    return "infinity" if math.isinf(at) else "end" if at in support else "point"


def _uncovered(shape: Shape, lo: Number | None, hi: Number | None) -> Bound | None:
    step, missed, doubt = int(shape.discrete), [], None
    outside = [(None, lo - step)] if lo is not None else []
    for ends in outside + ([(hi + step, None)] if hi is not None else []):  # type: ignore[list-item]
        live = []
        for piece in shape.within(*ends):
            found = search([piece], lambda part: part.log_f, NONZERO)
            if found.lower > NOTHING:
                live.append(piece)
            elif found.upper > NOTHING:
                doubt = _undecided(found)
        missed += [(live[0].lo, live[-1].hi)] if live else []
    return Bound("support_not_covered", uncovered=tuple(missed)) if missed else doubt


def _no_finite_M(shape: Shape, runaway: Approach) -> Bound:
    at, side = runaway.at, runaway.side
    ends = [piece.ends[side > 0] for piece in shape.pieces]
    cause: Cause = "tail"
    if math.isfinite(at):
        is_pole = any(end.at == at and end.bounded is False for end in ends)
        cause = "pole" if is_pole else "g_vanishes"
    place = _place(at, (shape.pieces[0].lo, shape.pieces[-1].hi))
    return Bound("no_finite_M", where=at, place=place, cause=cause)


def _bounded(found: Search, support: tuple[float, float]) -> Bound:
    if found.best is None:
        return _undecided(found)
    lower, upper, where = found.lower, found.upper, found.where
    if not found.at_limit:
        value = ball(found.best.expression, {"x": arb(where)})
        lower = max(lower, float_bounds(value)[0])
        where = _plainest(found, lower - 1e-12 - 4 * math.ulp(lower))
    # Covers the rounding of a typed M and of its logarithm.
    slack = 1e-13 + 8 * math.ulp(lower)
    if upper - lower > _ESTIMATED_GAP + slack:
        return _undecided(found)
    proved = upper - lower <= _PROVED_GAP + slack
    log_M = upper if proved else lower + _PROVED_GAP
    flat = all(_is_level(front.expression, lower - slack) for front in found.fronts)
    return Bound(
        "ok",
        log_M,
        proved,
        where,
        "everywhere" if flat else _place(where, support),
        M_text=format_log(max(lower - slack / 2, log_M - 1e-7), _TEXT_DIGITS, ROUND_CEILING),
        valid_from=lower - slack,
    )


def _is_level(expression: Expr, level: float) -> bool:
    return expression.is_number and arb(expression.value) > level
