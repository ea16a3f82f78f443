"""A target f on its support: all that does not depend on the proposal."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Floats
from sampler.errors import InputError, in_field
from sampler.formula import Formula, parse, parse_number
from sampler.formula.numeric import evaluate, evaluate_log
from sampler.formula.tree import INF, Node, call
from sampler.law import Law, measure
from sampler.lazy import lazy
from sampler.proof import find_flaw
from sampler.verdict import Bound

End = float | str | None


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
        self.log = log
        self.discrete = self.formula.discrete if discrete is None else discrete
        self.tree = call("exp", self.formula.tree) if log else self.formula.tree
        self.ends = _ends(support, self.formula.ends or (-INF, INF))
        self.support = _float_ends(self.ends, self.discrete)

    def log_f(self, x: ArrayLike) -> Floats:
        """ln f(x); -inf outside the support, and where f is negative or undefined."""
        points, (lo, hi) = np.asarray(x, dtype=float), self.support
        sign, size = evaluate_log(self.tree, points)
        usable = (points >= lo) & (points <= hi) & (sign > 0) & ~np.isnan(size)
        return np.where(usable, size, -np.inf)

    @lazy
    def flaw(self) -> Bound | None:
        """Why f is no density whatever g is (`negative`, `not_integrable`, `unknown`), or None."""
        return find_flaw(self)

    @lazy
    def law(self) -> Law | None:
        """The normalised f, or None if there is none or it cannot be computed reliably."""
        return measure(self)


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
        lo, hi = float(np.ceil(lo)), float(np.floor(hi))
    if not (lo < hi or (discrete and lo == hi and math.isfinite(lo))):
        raise InputError("problem.support_empty", field="hi", lo=shown["lo"], hi=shown["hi"])
    return lo, hi
