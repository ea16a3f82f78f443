"""ln f in one variable: its values in floats, beside what algebra and intervals show of it.

This is all that the proof and the integration are given of a target.
"""

import math

import numpy as np

from sampler.arrays import Bools, Floats
from sampler.bound.line.periods import Waves
from sampler.bound.line.piecewise import Piecewise
from sampler.bound.line.terms import Terms
from sampler.expr.evaluation import FloatProgram, evaluate
from sampler.expr.log_form import stable_log
from sampler.expr.tree import Add, Div, Mul, Neg, Node, Var
from sampler.expr.whole_numbers import WholeForm, whole_form
from sampler.lazy import lazy
from sampler.support import Support

# Up to this many points such as 0/0 are looked at in high precision, which is slow.
_FEW_GAPS = 16
# A linear part is evaluated at 0 and here: far enough that its slope keeps its digits.
_FAR = 2.0**300


class LogDensity:
    """f on its support. `span` and all that follows it need an f in which no flaw was found."""

    def __init__(self, tree: Node, support: Support, discrete: bool, allowance: int = 1) -> None:
        form = whole_form(tree) if discrete else WholeForm(tree)
        self.tree, self.support, self.discrete = form.tree, support.floats, discrete
        self.piecewise = Piecewise(self.tree, support.ends, discrete, allowance)
        self.terms = Terms(form, self.piecewise)

    @lazy
    def plain_program(self) -> FloatProgram:
        """f as it was written, with its sign."""
        return FloatProgram(self.tree)

    @lazy
    def log_tree(self) -> Node:
        """ln|f|, arranged for floats."""
        return stable_log(self.tree, self.support)

    @lazy
    def log_program(self) -> FloatProgram:
        return FloatProgram(self.log_tree)

    @lazy
    def centres(self) -> Floats:
        """Where a linear part such as (x - 3)/0.01 is 0: the likely places of narrow features."""
        return _linear_zeros(self.log_tree)

    def few_centres(self, most: int) -> Floats:
        """`centres`, or none if there are more than so many, which a likelihood shows at once."""
        found = _linear_zeros(self.log_tree, most)
        return found if len(found) <= most else found[:0]

    @lazy
    def span(self) -> tuple[float, float]:
        """The support, less any outer part where f is exactly 0 and floats might not agree."""
        return self.support if self.discrete else self.piecewise.extent

    @lazy
    def waves(self) -> Waves:
        return Waves(self.piecewise.pieces)

    @lazy
    def poles(self) -> Floats:
        ends = self.piecewise.piece_ends
        return np.unique([end.at for end in ends if math.isfinite(end.at) and end.bounded is False])

    @lazy
    def has_moments(self) -> list[bool | None]:
        """Whether the mean and the variance are shown to be finite, or infinite; else None."""
        tails = [end for end in self.piecewise.piece_ends if math.isinf(end.at)]
        answers = [{end.integrable(k) for end in tails} for k in (1, 2)]
        return [False if False in each else None if None in each else True for each in answers]

    def log_f(self, x: Floats) -> Floats:
        """`log_floats`, with each step of a discrete f decided exactly."""
        logs = self.log_floats(x)
        if not self.terms.floats_suffice:
            inside = ~self._outside(x)
            logs[inside] = self.terms.decide(x[inside], logs[inside])
        return logs

    def log_floats(self, x: Floats) -> Floats:
        """ln f(x) as floats alone give it. At a gap such as 0/0 it is the value next to the gap."""
        logs = self.log_program(x)
        np.putmask(logs, self._outside(x), -np.inf)
        if (gaps := np.isnan(logs)).any():
            logs[gaps] = self._at_gaps(x[gaps])
        return logs

    def _at_gaps(self, x: Floats) -> Floats:
        places, back = np.unique(x, return_inverse=True)
        logs = self.plain_program.signed_log(places)[1]
        if len(places) <= _FEW_GAPS:
            # A step into the support that is far less than one float.
            step = np.where(places < self.support[1], 1, -1) * 1e-20 * (np.abs(places) + 1e-10)
            ask = np.isnan(logs) & np.isfinite(places)
            logs[ask] = self.piecewise.precise(places[ask], step[ask])
        return np.where(np.isnan(logs), -np.inf, logs)[back]

    def _outside(self, x: Floats) -> Bools:
        return (x < self.span[0]) | (x > self.span[1])


def _linear_zeros(tree: Node, enough: float = math.inf) -> Floats:
    """The search stops once it has more than enough."""
    found: set[float] = set()

    def degree(node: Node) -> int:
        if len(found) > enough:
            return 2
        degrees = [degree(child) for child in node.children]
        if isinstance(node, Var):
            return 1
        if isinstance(node, Mul):
            own = sum(degrees)
        elif isinstance(node, Add | Neg) or (isinstance(node, Div) and not degrees[1]):
            own = max(degrees)
        else:
            own = 2 * any(degrees)
        if own == 1 and isinstance(node, Add):
            start, far = evaluate(node, [0.0, _FAR])
            if math.isfinite(zero := float(start / (start - far) * _FAR)):
                found.add(zero)
        return own

    with np.errstate(all="ignore"):
        degree(tree)
    return np.array(sorted(found))
