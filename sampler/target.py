"""A target f on its support: all that does not depend on the proposal."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Bools, Floats
from sampler.bound.line.periods import Waves
from sampler.bound.line.shape import Shape, exact_ends
from sampler.bound.line.terms import Terms
from sampler.bound.line.verdicts import find_bound, find_flaw
from sampler.errors import InputError, in_field
from sampler.expr.evaluation import FloatProgram, Signed, evaluate
from sampler.expr.log_form import stable_log
from sampler.expr.tree import INF, Node
from sampler.expr.whole_numbers import WholeForm, whole_form
from sampler.inputs import read_flag
from sampler.integrate.line.landmarks import centres
from sampler.integrate.line.law import Law, measure
from sampler.integrate.line.precision import Patches, beyond_floats, find_patches, outruns_floats
from sampler.integrate.line.total import Total, total
from sampler.lazy import lazy
from sampler.numerics.balls import nearest, precision
from sampler.numerics.log_float import LogFloat
from sampler.parsing.fields import parse_number
from sampler.parsing.reading import Formula, parse
from sampler.proposal import Distribution
from sampler.verdict import Bound

End = float | str | None

_FEW_GAPS = _KEPT_BOUNDS = 16
# The work of a value from a patch, in the units of `FloatProgram.cost`.
_PATCH_COST = 250


class Target:
    """f, which is 0 outside its support. With `log`, the formula is ln f.

    An end that is None comes from the formula, or else is infinite. `tree` and `ends` are exact;
    `support` holds the ends as floats, moved inwards to whole numbers for a discrete target.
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
        self.tree = self.formula.antilog if log else self.formula.tree
        self._form = whole_form(self.tree) if self.discrete else WholeForm(self.tree)
        self.tree = self._form.tree
        self.ends = _ends(support, self.formula.ends or (-INF, INF))
        self.support = _float_ends(self.ends, self.discrete)
        self._bounds: dict[str, Bound] = {}

    def log_f(self, x: ArrayLike) -> Floats:
        """ln f(x); -inf outside the support, and where f is negative or undefined."""
        points = np.asarray(x, dtype=float)
        logs = self.log_floats(points)
        if not (self.formal_flaw or self.terms.floats_suffice):
            inside = ~self._outside(points)
            logs[inside] = self.terms.decide(points[inside], logs[inside])
        if self._patches:
            with np.errstate(all="ignore"):
                self._patches.apply(points.reshape(-1), logs.reshape(-1))
        return logs

    def signed_log(self, x: ArrayLike) -> Signed:
        """The sign of f(x) and ln|f(x)|, which is NaN where f is undefined: to draw a flawed f."""
        points = np.asarray(x, dtype=float)
        if not self.formal_flaw:
            return np.ones(points.shape), self.log_f(points)
        sign, size = self._program.signed_log(points)
        return sign, np.where(self._outside(points), -np.inf, size)

    def log_floats(self, x: Floats) -> Floats:
        """ln f(x) as floats alone give it. At a gap such as 0/0 it is the value next to the gap."""
        if self.formal_flaw:
            sign, size = self.signed_log(x)
            return np.where((sign > 0) & ~np.isnan(size), size, -np.inf)
        logs = self.log_program(x)
        np.putmask(logs, self._outside(x), -np.inf)
        if (gaps := np.isnan(logs)).any():
            logs[gaps] = self._at_gaps(x[gaps])
        return logs

    def _at_gaps(self, x: Floats) -> Floats:
        places, back = np.unique(x, return_inverse=True)
        logs = self._program.signed_log(places)[1]
        if len(places) <= _FEW_GAPS:
            step = np.where(places < self.support[1], 1, -1) * 1e-20 * (np.abs(places) + 1e-10)
            ask = np.isnan(logs) & np.isfinite(places)
            logs[ask] = self.shape.precise(places[ask], step[ask])
        return np.where(np.isnan(logs), -np.inf, logs)[back]

    def _outside(self, x: Floats) -> Bools:
        return (x < self.span[0]) | (x > self.span[1])

    @lazy
    def span(self) -> tuple[float, float]:
        """The support, less any outer part where f is exactly 0 and floats might not agree."""
        if self.discrete or self.formal_flaw:
            return self.support
        return self.shape.pieces[0].lo, self.shape.pieces[-1].hi

    @lazy
    def flaw(self) -> Bound | None:
        """Why f is no density whatever g is (`negative`, `not_integrable`, `unknown`), or None."""
        if self.formal_flaw:
            return self.formal_flaw
        where = beyond_floats(self)
        return None if where is None else Bound("unknown", cause="precision", where=where)

    @lazy
    def is_drawable(self) -> bool:
        """Whether floats can hold the draws. A flawed f may still be run, to see what happens."""
        return bool(self.flaw) or not outruns_floats(self)

    def check_drawable(self) -> None:
        if not self.is_drawable:
            raise InputError("sample.beyond_floats", field="f")

    def bound_under(self, proposal: Distribution) -> Bound:
        """The verdict on f under g. The latest are kept, as choosing g needs them too."""
        bound = self.flaw or self._bounds.get(proposal.text) or find_bound(self, proposal)
        self._bounds = dict([*self._bounds.items(), (proposal.text, bound)][-_KEPT_BOUNDS:])
        return bound

    @lazy
    def law(self) -> Law | None:
        """The normalised f, or None if there is none or it cannot be computed reliably."""
        return measure(self)

    @lazy
    def shape(self) -> Shape:
        """What is proved about f: its pieces, their ends and bounds on it."""
        return Shape(self.tree, self.ends, self.discrete)

    @lazy
    def formal_flaw(self) -> Bound | None:
        """The flaw that f has in exact arithmetic, whatever floats make of it."""
        return find_flaw(self)

    @lazy
    def stable_tree(self) -> Node:
        """ln|f|, arranged for floats."""
        return stable_log(self.tree, self.support)

    @lazy
    def log_program(self) -> FloatProgram:
        return FloatProgram(self.stable_tree)

    @property
    def log_tree(self) -> Node | None:
        """A tree that is ln f on the support wherever it is finite; None if none will do."""
        is_plain = not (self.formal_flaw or self._patches) and self.terms.floats_suffice
        return self.stable_tree if is_plain else None

    def cost_at(self, x: Floats) -> float:
        """The work of one value of `log_f` among such x, in the units of `FloatProgram.cost`."""
        program = self._program if self.formal_flaw else self.log_program
        cost = program.priced(LogFloat(x))[1] + (_PATCH_COST if self._patches else 0)
        return cost + self.terms.cost_at(x, program.steps)

    @lazy
    def cost(self) -> float:
        """The work of one value of `log_f` where f has its mass."""
        return self.cost_at(self.law.quantile([1e-3, 0.5, 1 - 1e-3]) if self.law else np.zeros(1))

    @lazy
    def centres(self) -> Floats:
        return centres(self.stable_tree)

    @lazy
    def waves(self) -> Waves:
        return Waves([] if self.formal_flaw else self.shape.pieces)

    @lazy
    def poles(self) -> Floats:
        """The places where f is unbounded."""
        if self.formal_flaw:
            where = self.formal_flaw.where if self.formal_flaw.cause == "pole" else None
            return np.array([] if where is None else [where])
        ends = [end for piece in self.shape.pieces for end in piece.ends]
        return np.unique([end.at for end in ends if math.isfinite(end.at) and end.bounded is False])

    @lazy
    def moments(self) -> list[bool | None]:
        """Whether the mean and the variance are shown to be finite, or infinite; else None."""
        ends = [end for piece in self.shape.pieces for end in piece.ends if math.isinf(end.at)]
        answers = [{end.integrable(k) for end in ends} for k in (1, 2)]
        return [False if False in each else None if None in each else True for each in answers]

    @lazy
    def total(self) -> Total:
        """The integral or sum of an f that has no formal flaw."""
        return total(self, self.span, 2 if self.moments[1] else 1 if self.moments[0] else 0)

    @lazy
    def terms(self) -> Terms:
        return Terms(self._form, self.shape)

    @lazy
    def _program(self) -> FloatProgram:
        return FloatProgram(self.tree)

    @lazy
    def _patches(self) -> Patches | None:
        return None if self.formal_flaw else find_patches(self)


def _ends(support: tuple[End, End] | None, stated: tuple[Node, Node]) -> tuple[Node, Node]:
    if support is None:
        return stated
    if not isinstance(support, tuple | list | np.ndarray) or len(support) != 2:
        raise InputError("problem.support_pair", field="lo")
    with in_field("lo"):
        lo = stated[0] if support[0] is None else parse_number(support[0])
    with in_field("hi"):
        hi = stated[1] if support[1] is None else parse_number(support[1])
    return lo, hi


def _float_ends(ends: tuple[Node, Node], discrete: bool) -> tuple[float, float]:
    lo, hi = (float(evaluate(end)) for end in ends)
    shown = {"lo": f"{lo:g}", "hi": f"{hi:g}"}
    if lo > hi:
        raise InputError("problem.support_reversed", field="hi", lo=shown["lo"], hi=shown["hi"])
    if discrete:
        with precision():
            first, last = exact_ends(ends, discrete)
            lo, hi = (
                lo if first is None else nearest(first),
                hi if last is None else nearest(last),
            )
    if not (lo < hi or (discrete and lo == hi and math.isfinite(lo))):
        raise InputError("problem.support_empty", field="hi", lo=shown["lo"], hi=shown["hi"])
    return lo, hi
