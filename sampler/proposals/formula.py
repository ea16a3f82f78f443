"""A proposal with any density: normalised numerically, and drawn from through its own envelope."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Draws, Floats
from sampler.errors import InputError, in_field
from sampler.expr.code import literal
from sampler.expr.constant_folding import number
from sampler.expr.printing import to_text
from sampler.expr.ranges import LINE, Range, reach
from sampler.expr.tree import ONE, Node, call
from sampler.lazy import lazy
from sampler.parsing.reading import Formula
from sampler.proposals.envelope import build_envelope
from sampler.target import Target
from sampler.verdict import Bound

# A looser envelope than `auto` has is quicker to build, and shorter in an exported script.
_SLACK = 0.1
# An area within its error of a fraction with so small a denominator is taken to be that fraction.
_PLAIN_DENOMINATOR, _ROUNDING = 1000, 1e-12
# Any other area is cut to so many digits, as machines differ in the last ones.
_DIGITS = 12
_LARGEST_PLAIN_LOG = 200
# A discrete g is searched for whole numbers that it skips, this far on each side of its median.
_SEARCHED = 10_000
# f changes more often than g, and studying g takes as long as studying f.
_KEPT = 8


class FormulaProposal:
    """g is the formula of `shape` divided by its area. Draws are kept from under `envelope`."""

    def __init__(self, formula: Formula, discrete: bool) -> None:
        self.shape = shape = _studied(formula, discrete)
        self.text, self.latex, self.discrete = formula.text, formula.latex, discrete
        self.ends, self.support = shape.ends, shape.support
        law, envelope = shape.law, build_envelope(shape, _SLACK)
        if law is None or envelope is None:
            raise InputError("proposal.too_hard")
        self._law, self.envelope = law, envelope
        area, self.log_divisor = _area(law.log_Z)
        self.tree = shape.tree if area == ONE else shape.tree / area
        self.log_error = shape.area_error + abs(self.log_divisor - law.log_Z)

    def __reduce__(self) -> tuple[object, ...]:
        return FormulaProposal, (self.shape.formula, self.discrete)

    def __repr__(self) -> str:
        return self.text

    @lazy
    def gaps(self) -> list[tuple[float, float]]:
        lo, hi = self.support
        if not self.discrete:
            pieces = self.shape.piecewise.pieces
            edges = [lo, *(end for piece in pieces for end in (piece.lo, piece.hi)), hi]
            return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]
        middle = float(self.quantile(0.5))
        x = np.arange(max(lo, middle - _SEARCHED), min(hi, middle + _SEARCHED) + 1)
        turns = np.flatnonzero(np.diff(self.log_pdf(x) == -np.inf, prepend=False, append=False))
        return list(zip(x[turns[::2]].tolist(), x[turns[1::2] - 1].tolist(), strict=True))

    def draw(self, rng: np.random.Generator, size: int) -> Draws:
        """A rejected draw is replaced where it stands, so that a small change of g moves few."""
        envelope, x, waiting = self.envelope, np.empty(size), np.arange(size)
        while len(waiting):
            x[waiting] = tried = envelope.quantile(rng.random(len(waiting)))
            log_hat = envelope.log_pdf(tried) + envelope.log_area
            with np.errstate(all="ignore"):
                kept = np.log(rng.random(len(waiting))) <= self.shape.log_f(tried) - log_hat
            waiting = waiting[~kept]
        return x.astype(np.int64) if self.discrete else x

    def log_pdf(self, x: ArrayLike) -> Floats:
        return np.asarray(self.shape.log_f(x) - self.log_divisor)

    def cdf(self, x: ArrayLike) -> Floats:
        return self._law.cdf(x)

    def quantile(self, p: ArrayLike) -> Floats:
        return self._law.quantile(p)


def formula_proposal(formula: Formula, ends: tuple[Node, Node], discrete: bool) -> FormulaProposal:
    """The formula as g, on the range that it states. `ends` and `discrete` are those of f."""
    with in_field("g"):
        if formula.ends is not None:
            return _remembered(formula, formula.discrete or discrete)
        own = reach(formula.tree)
        return on_first_range(
            partial(on_range, formula, discrete), None if own.floats == LINE.floats else own, ends
        )


def on_range(formula: Formula, discrete: bool, ends: tuple[Node, Node]) -> FormulaProposal:
    lo, hi = map(to_text, ends)
    stated = replace(formula, ends=ends, text=f"{formula.text}, {lo}<=x<={hi}")
    return _remembered(stated, formula.discrete or discrete)


def on_first_range(
    make: Callable[[tuple[Node, Node]], FormulaProposal], own: Range | None, ends: tuple[Node, Node]
) -> FormulaProposal:
    """g on the range that its conditions allow. If it is no density there, f's ends close that."""
    if own is None or not own.floats[0] <= own.floats[1]:
        return make(ends)
    try:
        return make((own.lo, own.hi))
    except InputError:
        lo, hi = map(math.isfinite, own.floats)
        return make((own.lo if lo else ends[0], own.hi if hi else ends[1]))


_remembered = lru_cache(_KEPT)(FormulaProposal)


def _studied(formula: Formula, discrete: bool) -> Target:
    """g is put to all the tests that f is, but it is g that the messages blame."""
    try:
        shape = Target(formula, discrete=discrete)
    except InputError as error:
        is_empty = error.code.startswith("problem.support")
        raise InputError("proposal.zero" if is_empty else "proposal.mixed_kinds") from None
    if shape.flaw:
        raise _blame(shape.flaw, shape.support)
    return shape


def _blame(flaw: Bound, support: tuple[float, float]) -> InputError:
    if flaw.verdict == "unknown":
        return InputError("proposal.too_hard")
    x, lo, hi = (f"{value + 0.0:g}".replace("inf", "∞") for value in (flaw.where or 0, *support))
    return InputError(f"proposal.{flaw.cause}", x=x, lo=lo, hi=hi)


def _area(log_area: float) -> tuple[Node, float]:
    """A short exact number that is all but the area, and its logarithm."""
    if abs(log_area) > _LARGEST_PLAIN_LOG:
        return call("exp", literal(log_area)), log_area
    area = math.exp(log_area)
    plain = Fraction(area).limit_denominator(_PLAIN_DENOMINATOR)
    if not math.isclose(plain, area, rel_tol=_ROUNDING):
        plain = Fraction(f"{area:.{_DIGITS}g}")
    return number(plain), math.log(plain)
