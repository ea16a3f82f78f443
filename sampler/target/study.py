"""The study of any f: its values, its flaws and its law, and the verdict on it under a g."""

import math
import weakref
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Draws, Floats
from sampler.bound.line.log_density import LogDensity
from sampler.bound.line.verdicts import find_bound, find_flaw
from sampler.bound.verdicts import Latest, ok_bound
from sampler.errors import InputError, in_field
from sampler.expr.evaluation import FloatProgram, Signed
from sampler.expr.tree import ONE, ZERO, Compare, Node, X, as_node
from sampler.inputs import read_flag
from sampler.integrate.line.curve import curve_points, stem_points
from sampler.integrate.line.error_bounds import tightest
from sampler.integrate.line.law import Law
from sampler.integrate.line.precision import Patches, beyond_floats, find_patches, outruns_floats
from sampler.integrate.line.total import Total, total
from sampler.integrate.lobatto import ALLOWED
from sampler.lazy import lazy
from sampler.numerics.log_float import LogFloat
from sampler.parsing.limits import MAX_VALUES
from sampler.parsing.reading import Formula, abridged, parse
from sampler.parsing.values import bisected
from sampler.proposal import Distribution, Proposal, WrittenProposal
from sampler.support import End, read_support
from sampler.verdict import Bound

_KEPT_BOUNDS = 16
# Where g is 0: the terms of f that are tried one by one, the tolerance in ln f, and the most told.
_FEW_TERMS, _ROUGH, _MOST_MISSED = 1000, 1e290, 100
# The work of a value from a patch, in the units of `FloatProgram.cost`.
_PATCH_COST = 250
# The ratio of the two distances from an end at which powers are read off, and the least that shows.
_SPAN, _FAINT_POWER = 2.0**20, 1e-6


class _Filled(NamedTuple):
    """As much of g as the proof looks at."""

    tree: Node
    ends: tuple[Node, Node]
    discrete: bool


def _without_gaps(proposal: WrittenProposal) -> Node:
    """g with 1 in its gaps, where f is known to be 0, so that a search over terms meets no 0/0."""
    gaps = proposal.gaps
    if not (proposal.discrete and 0 < len(gaps) <= MAX_VALUES):
        return proposal.tree
    cuts = [Compare("<", X, as_node(int(x))) for lo, hi in gaps for x in (lo, hi + 1)]
    return proposal.tree + bisected([ZERO, *[ONE, ZERO] * len(gaps)], cuts)


def search_under(density: LogDensity, proposal: WrittenProposal) -> Bound:
    """The verdict for an f that has no flaw, and is 0 in the gaps of g."""
    filled = _Filled(_without_gaps(proposal), proposal.ends, proposal.discrete)
    return find_bound(density, cast(Distribution, filled))


class Target:
    """f, which is 0 outside its support. Share one among problems, to study f only once.

    Args:
        f: A formula in x. It need not be normalised.
        support: Two ends, as numbers or text. One that is None is the end that the formula
            states, or else is infinite.
        log: Whether the formula is ln f.
        discrete: Whether f is a weight on whole numbers. By default the formula decides.

    Attributes:
        tree, ends: f and the ends of its support, exactly.
        support: The ends as floats, moved inwards to whole numbers for a discrete target.
        side: `ends` and `support` together.
    """

    def __init__(
        self,
        f: str | Formula,
        support: tuple[End, End] | None = None,
        *,
        log: bool = False,
        discrete: bool | None = None,
    ) -> None:
        with in_field("f"):
            self.formula = f if isinstance(f, Formula) else parse(f)
        self.log = read_flag(log, "log")
        self.discrete = (
            self.formula.discrete if discrete is None else read_flag(discrete, "discrete")
        )
        with in_field("f"):
            self.formula.check_kind(discrete=self.discrete, log=self.log)
        tree = self.formula.antilog if log else self.formula.tree
        self._asked = support
        self.side = read_support(support, self.formula.ends, self.discrete)
        self.ends, self.support = self.side
        self.density = LogDensity(tree, self.side, self.discrete, self.formula.allowance)
        self.tree, self.piecewise = self.density.tree, self.density.piecewise
        # A weak reference, so that a target is freed as soon as it leaves a cache.
        self._bounds = Latest(partial(Target._find_bound, weakref.proxy(self)), _KEPT_BOUNDS)

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the formula travels: a function that it was traced from need not be picklable."""
        return partial(Target, log=self.log, discrete=self.discrete), (self.formula, self._asked)

    def __repr__(self) -> str:
        return f"Target({self.summary})"

    @property
    def text(self) -> str:
        return self.formula.text

    @property
    def summary(self) -> str:
        """The arguments that make it, for a repr."""
        flags = "".join(f", {name}=True" for name in ("log", "discrete") if getattr(self, name))
        lo, hi = self.support
        return f"f={abridged(self.text)!r}, support=({lo:g}, {hi:g}){flags}"

    def log_f(self, x: ArrayLike) -> Floats:
        """ln f(x); -inf outside the support, and where f is negative or undefined."""
        if self.formal_flaw:
            sign, size = self.signed_log(x)
            return np.where((sign > 0) & ~np.isnan(size), size, -np.inf)
        points = np.asarray(x, dtype=float)
        logs = self.density.log_f(points)
        if self._patches:
            with np.errstate(all="ignore"):
                self._patches.apply(points.reshape(-1), logs.reshape(-1))
        return logs

    def signed_log(self, x: ArrayLike) -> Signed:
        """The sign of f(x) and ln|f(x)|, which is NaN where f is undefined: to draw a flawed f."""
        points, (lo, hi) = np.asarray(x, dtype=float), self.support
        if not self.formal_flaw:
            return np.ones(points.shape), self.log_f(points)
        sign, size = self.density.plain_program.signed_log(points)
        return sign, np.where((points < lo) | (points > hi), -np.inf, size)

    def log_ratio(self, proposal: Proposal, x: Draws, log_g: Floats | None = None) -> Floats:
        """ln f(x) - ln g(x), and -inf where f is 0. Pass `log_g` if it is at hand."""
        log_f, log_g = self.log_f(x), proposal.log_pdf(x) if log_g is None else log_g
        with np.errstate(invalid="ignore"):
            ratio = np.where(log_f == -np.inf, -np.inf, log_f - log_g)
            for end, other in (proposal.support, proposal.support[::-1]):
                if not proposal.discrete and (on_end := x == end).any():
                    unclear = on_end & (~np.isfinite(log_g) | (log_f == np.inf))
                    ratio[unclear] = self._log_ratio_at_end(proposal, end, other)
            # A draw can also round onto a pole that f and g share inside g's support.
            if (on_pole := (log_f == np.inf) & np.isnan(ratio)).any():
                sides = np.nextafter(x[on_pole], [[-np.inf], [np.inf]])
                of_f, of_g = self.log_f(sides), proposal.log_pdf(sides)
                ratio[on_pole] = of_f.max(axis=0) - of_g.max(axis=0)
        return ratio

    def _log_ratio_at_end(self, proposal: Proposal, end: float, other: float) -> float:
        """ln of f's mass over g's among all x that round onto an end of g, which may be a pole.

        Each density is taken to be a power of the distance from the end, or of x in a tail.
        """
        nearest = float(np.nextafter(end, other))
        finite = math.isfinite(end)
        x = [nearest, end + (nearest - end) * _SPAN if finite else nearest / _SPAN]
        log_f, log_g = self.log_f(x), proposal.log_pdf(x)
        if log_f[0] == -np.inf:
            return -math.inf
        powers = np.diff([log_f, log_g])[:, 0] / math.log(_SPAN)
        of_f, of_g = (powers + (1 if finite else -1)).tolist()
        if finite and of_g < _FAINT_POWER and of_f > 0:
            # Too slight a power to read off two values, but then nearly all of g is on the end.
            share = abs(float(np.diff(proposal.cdf([end, nearest]))[0]))
            return float(log_f[0] + np.log(abs(nearest - end)) - np.log(of_f * share))
        shapes = math.log(of_g / of_f) if 0 < of_f < math.inf and 0 < of_g < math.inf else 0.0
        return float(log_f[0] - log_g[0]) + shapes

    def grid(self, lo: float, hi: float) -> Floats:
        """Sorted x from lo to hi that show f's spikes, jumps and poles, even if f is flawed."""
        with np.errstate(all="ignore"):
            if self.discrete:
                quantile = self.law.quantile if self.law else None
                return stem_points(max(lo, self.support[0]), min(hi, self.support[1]), quantile)
            cells = None if self.formal_flaw else self._total.integral.followed
            return curve_points(self.density, self.signed_log, self.poles, cells, lo, hi)

    @lazy
    def formal_flaw(self) -> Bound | None:
        """The flaw that f has in exact arithmetic, whatever floats make of it."""
        return find_flaw(self.density)

    @lazy
    def flaw(self) -> Bound | None:
        """Why f is no density whatever g is (`negative`, `not_integrable`, `unknown`), or None."""
        if self.formal_flaw:
            return self.formal_flaw
        where = beyond_floats(self.density, self._total.integral)
        return None if where is None else Bound("unknown", cause="precision", where=where)

    @lazy
    def is_drawable(self) -> bool:
        """Whether floats can hold the draws. A flawed f may still be run, to see what happens."""
        return bool(self.flaw) or not outruns_floats(self.density, self._total.integral)

    def trust_floats(self) -> None:
        """Take it as shown that plain floats follow f, so that drawing needs no integration."""
        known = {"flaw": None, "is_drawable": True, "_patches": None, "cost": self.log_program.cost}
        for name, value in known.items():
            vars(self).setdefault(name, value)

    def check_drawable(self) -> None:
        if not self.is_drawable:
            raise InputError("sample.beyond_floats", field="f")

    def bound_under(self, proposal: WrittenProposal) -> Bound:
        """The verdict on f under g."""
        return self.flaw or self._bounds(proposal)

    def _find_bound(self, proposal: WrittenProposal) -> Bound:
        if missed := self._weighty(proposal.gaps):
            (lo, hi), step = proposal.support, int(self.discrete)
            outside = [(-math.inf, lo - step), (hi + step, math.inf)]
            missed += self._weighty([(a, b) for a, b in outside if a < b])
            return Bound("support_not_covered", uncovered=tuple(sorted(missed)))
        bound = self._search(proposal)
        if bound.log_M is None or not (error := proposal.log_error):
            return bound
        # M is to hold for g as it would be with its exact area.
        return ok_bound(bound.valid_from - error, bound.log_M + error, bound.where, bound.place)

    def _search(self, proposal: WrittenProposal) -> Bound:
        return search_under(self.density, proposal)

    def _weighty(self, stretches: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
        """Those on which f is not 0, each cut to the range of f."""
        (first, last), found = self.density.span, []
        for start, stop in stretches:
            lo, hi = max(start, first), min(stop, last)
            if self.discrete and hi - lo < _FEW_TERMS:
                is_positive = lo <= hi and self.log_f(np.arange(lo, hi + 1)).max() > -np.inf
            else:
                is_positive = lo < hi and self.piecewise.supremum(ONE, lo, hi, _ROUGH) > -math.inf
            if is_positive:
                found.append((lo, hi))
            if len(found) == _MOST_MISSED:
                break
        return found

    @property
    def area_error(self) -> float:
        """The share by which the area of f may be off, by the quadrature's own account."""
        cells = self._total.integral.cells
        errors = np.logaddexp(np.minimum(cells["error"], cells["upper"]), cells["noise"])
        with np.errstate(all="ignore"):
            errors = np.logaddexp(errors, tightest(cells))[:, 0]
        return min(float(np.exp(errors - self._total.integral.moments.log_Z).sum()), ALLOWED)

    @lazy
    def law(self) -> Law | None:
        """The normalised f, or None if there is none or it cannot be computed reliably."""
        if self.flaw or self._total.integral.order < 0:
            return None
        return Law(self.density, self._total, self.grid)

    @property
    def poles(self) -> Floats:
        """The places where f is unbounded."""
        if flaw := self.formal_flaw:
            return np.array([flaw.where] if flaw.cause == "pole" else [])
        return self.density.poles

    @property
    def log_program(self) -> FloatProgram:
        return self.density.log_program

    @property
    def log_tree(self) -> Node | None:
        """A tree that is ln f on the support wherever it is finite; None if none will do."""
        is_plain = not (self.formal_flaw or self._patches) and self.density.terms.floats_suffice
        return self.density.log_tree if is_plain else None

    def cost_at(self, x: Floats) -> float:
        """The work of one value of `log_f` among such x, in the units of `FloatProgram.cost`."""
        program = self.density.plain_program if self.formal_flaw else self.log_program
        cost = program.priced(LogFloat(x))[1] + (_PATCH_COST if self._patches else 0)
        return cost + self.density.terms.cost_at(x, program.steps)

    @lazy
    def cost(self) -> float:
        """The work of one value of `log_f` where f has its mass."""
        return self.cost_at(self.law.quantile([1e-3, 0.5, 1 - 1e-3]) if self.law else np.zeros(1))

    @lazy
    def _total(self) -> Total:
        has_mean, has_variance = self.density.has_moments
        order = 2 if has_variance else 1 if has_mean else 0
        return total(self.density, self.density.span, order)

    @lazy
    def _patches(self) -> Patches | None:
        return None if self.formal_flaw else find_patches(self.density, self._total)
