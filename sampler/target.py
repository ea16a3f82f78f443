"""A target f on its support: all that does not depend on the proposal."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Bools, Floats
from sampler.errors import InputError, in_field
from sampler.formula import Formula, parse, parse_number
from sampler.formula.balls import nearest, precision
from sampler.formula.intervals import Interval
from sampler.formula.numeric import Program, Signed, evaluate
from sampler.formula.stable import stable_log
from sampler.formula.tree import INF, Node
from sampler.formula.whole import EXACT_UP_TO, whole_form
from sampler.formula.wide import Wide
from sampler.inputs import read_flag
from sampler.law import Law, measure
from sampler.law.landmarks import centres
from sampler.law.precision import Patches, beyond_floats, find_patches
from sampler.law.total import Total, total
from sampler.law.waves import Waves
from sampler.lazy import lazy
from sampler.proof import Shape, find_bound, find_flaw
from sampler.proof.ends import NOTHING
from sampler.proof.shape import exact_ends
from sampler.proposal import Distribution
from sampler.verdict import Bound

End = float | str | None

_FEW_GAPS = _KEPT_BOUNDS = 16
# In the units of `Program.cost`: a value from a patch, and one step in intervals or in Arb.
_PATCH_COST, _BOUND_COST = 250, 100
# Bounds on ln f that are this close have no step between them.
_SAME_SIDE = 1e-7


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
        self.tree = self.formula.antilog if log else self.formula.tree
        self._step_size: Node | None = None
        if self.discrete:
            self.tree, self._step_size = whole_form(self.tree)
        self.ends = _ends(support, self.formula.ends or (-INF, INF))
        self.support = _float_ends(self.ends, self.discrete)
        self._bounds: dict[str, Bound] = {}

    def log_f(self, x: ArrayLike) -> Floats:
        """ln f(x); -inf outside the support, and where f is negative or undefined."""
        points = np.asarray(x, dtype=float)
        logs = self.log_floats(points)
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
        if (inexact := self._inexact(x)).any():
            logs[inexact] = self._decided(x[inexact], logs[inexact])
        return logs

    def _inexact(self, x: Floats) -> Bools:
        """The whole numbers at which floats may decide a condition, `floor` or `mod` wrongly."""
        if self._step_sizes is None:
            return np.zeros(x.shape, bool)
        whole: Bools = (x == np.floor(x)) & ~self._outside(x)
        return whole & ~(self._step_sizes(x) < EXACT_UP_TO)

    def _decided(self, x: Floats, logs: Floats) -> Floats:
        """These values of ln f where intervals confirm them, and else those of high precision."""
        places, first, back = np.unique(x, return_index=True, return_inverse=True)
        logs, ties = logs[first], self._ties(places, logs[first])
        precise = self.shape.precise(places[ties])
        logs[ties] = np.where(np.isnan(precise), -np.inf, precise)
        return logs[back]

    def _ties(self, x: Floats, logs: Floats) -> Bools:
        lo, hi = self.shape.pieces[0].program({"x": Interval(x, x)})[0]
        with np.errstate(invalid="ignore"):
            close = np.maximum(hi, logs) - np.minimum(lo, logs) < _SAME_SIDE
        return ~close & (np.maximum(hi, logs) > NOTHING)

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
    def log_program(self) -> Program:
        return Program(self.stable_tree)

    @property
    def log_tree(self) -> Node | None:
        """A tree that is ln f on the support wherever it is finite; None if none will do."""
        is_plain = not (self.formal_flaw or self._patches or self._step_sizes)
        return self.stable_tree if is_plain else None

    def cost_at(self, x: Floats) -> float:
        """The work of one value of `log_f` among such x, in the units of `Program.cost`."""
        program = self._program if self.formal_flaw else self.log_program
        cost = program.priced(Wide(x))[1] + (_PATCH_COST if self._patches else 0)
        if self.formal_flaw or self._step_sizes is None:
            return cost
        bounded = bool(self._inexact(x).any())
        return cost + self._step_sizes.cost + bounded * _BOUND_COST * program.steps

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
    def _step_sizes(self) -> Program | None:
        return None if self._step_size is None else Program(self._step_size)

    @lazy
    def _program(self) -> Program:
        return Program(self.tree)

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
