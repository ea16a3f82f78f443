"""What a search in one variable has found so far, shared by all of its pieces."""

import math
from dataclasses import dataclass

from sampler.algebra.canonical import Expr
from sampler.algebra.ends import Approach
from sampler.bound.line.pieces import Piece
from sampler.bound.stopping import StoppingRule


@dataclass(frozen=True)
class Peak:
    """A value that an expression reaches at `where`, or approaches there if `is_limit`."""

    value: float
    where: float
    piece: Piece
    expression: Expr
    is_limit: bool = False


@dataclass
class Progress:
    """The highest `peak` so far, and at the finish an `upper` bound on all values.

    `divergence` is an end at which the expression is shown to be unbounded, and `stuck` a place
    where floats allow no bound.
    """

    rule: StoppingRule
    peak: Peak | None = None
    upper: float = math.inf
    divergence: Approach | None = None
    stuck: float | None = None
    work: int = 0

    @property
    def lower(self) -> float:
        return self.peak.value if self.peak else -math.inf

    @property
    def cutoff(self) -> float:
        """Cells that stay under this need no more work."""
        return self.rule.cutoff(self.lower, self.work)

    @property
    def is_spent(self) -> bool:
        return self.work > self.rule.budget

    @property
    def is_over(self) -> bool:
        return bool(self.divergence) or self.lower > self.rule.enough or self.is_spent

    def offer(self, peak: Peak) -> None:
        if peak.value > max(self.lower, self.rule.floor):
            self.peak = peak
