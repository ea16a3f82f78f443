"""The target on the page, and the cached answers about proposals for it."""

import math
from dataclasses import dataclass, replace

from rejection_lab.model.cache import shared
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.pair import Pair, solve
from sampler import Problem
from sampler.families import FAMILIES
from sampler.inputs import is_auto
from sampler.magnitude import format_log
from sampler.proposal import Distribution, Proposal
from sampler.proposals import Tuned, Tuner, fitted, suggest_proposal

# Each g is a fair first try that leaves something to gain.
EXAMPLES = {
    "gamma": replace(GALLERY["gamma"], g="exponential(0.6)"),
    "half_normal": Pair("sqrt(2/pi) exp(-x^2/2)", "0", "inf", "exponential(2)"),
    "normal": replace(GALLERY["normal_laplace"], g="laplace(0,2)"),
    "beta": replace(GALLERY["skewed"], g="normal(0.3,0.4)"),
    "bumps": replace(GALLERY["bumps"], g="normal(0,4)"),
    "tail": replace(GALLERY["tail"], g="shifted_exponential(2,5)"),
    "heavy": Pair("(1+x^2/3)^-2", "-inf", "inf", "student_t(1,0,1)"),
    "poisson": Pair("Poisson(3)", "0", "inf", "geometric(0.4)", discrete="1"),
}
# A sweep only estimates M, so this many of its proposals may be given the real verdict.
_MOST_CHECKS = 5


@dataclass(frozen=True)
class Study:
    """A target that has a law. `pair` holds its suggested g, which is `auto` if no family suits.

    Studies of one pair are equal, so all visitors share their cached answers.
    """

    pair: Pair

    @property
    @shared
    def tuner(self) -> Tuner:
        target = solve(self.pair).target
        assert target.law is not None
        return Tuner(target, target.law)

    def under(self, g: Proposal) -> Pair:
        return replace(self.pair, g=g.text)

    def problem(self, g: Proposal) -> Problem:
        return solve(self.under(g))

    @shared
    def best(self, family: str) -> Tuned:
        return self.tuner.best(FAMILIES[family])

    @shared
    def fitted(self, family: str) -> Distribution:
        return fitted(solve(self.pair).target, FAMILIES[family])

    @shared
    def read(self, text: str) -> Proposal:
        """A typed g, which must be of the same kind as f."""
        return Problem(solve(self.pair).target, g=text).proposal

    def is_last_resort(self, g: Proposal) -> bool:
        """Whether g is the automatic envelope because no family suits, so that it has no rival."""
        return is_auto(g.text) and is_auto(self.pair.g)

    def log_rate(self, g: Proposal) -> float | None:
        """ln of the acceptance rate at the smallest valid M, if there is one."""
        log_M = self.problem(g).bound.log_M
        return None if log_M is None else min(self.tuner.log_Z - log_M, 0.0)

    @property
    @shared
    def first_try(self) -> Proposal:
        """The example's own g if f is an example's, and else the suggested one."""
        texts = (one.g for one in EXAMPLES.values() if replace(one, g=self.pair.g) == self.pair)
        return self.read(next(texts, self.pair.g))

    @property
    @shared
    def mistuned(self) -> Distribution:
        """A valid g of a suitable family, with about half the acceptance rate of its best."""
        g = self.first_try
        g = g if isinstance(g, Distribution) else suggest_proposal(solve(self.pair).target)
        best = self.best(g.family.name)
        if best.bound.log_M is None:
            return g
        wanted, options = best.bound.log_M + math.log(2), list[tuple[float, Distribution]]()
        for place in range(len(g.values)):
            sweep = self.tuner.sweep(best.proposal, place)
            options += zip(abs(sweep.log_M - wanted).tolist(), sweep.proposals, strict=True)
        nearest = sorted(options, key=lambda option: option[0])[:_MOST_CHECKS]
        return next((one for _, one in nearest if self.log_rate(one) is not None), g)


def percent(log_share: float) -> str:
    share = math.exp(log_share)
    return f"{share:.1%}" if share > 0.01 else f"{format_log(log_share + math.log(100), 2)}%"
