"""The target on the page, and the cached answers about proposals for it."""

import math
from dataclasses import dataclass, replace

from rejection_lab.model.cache import shared
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.pair import Pair, solve
from sampler import InputError, Problem
from sampler.families import FAMILIES
from sampler.inputs import is_auto
from sampler.magnitude import format_log
from sampler.proposal import Distribution, Proposal, read_proposal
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

    def judge(self, g: Distribution) -> Tuned:
        return self.tuner.judge(g, self.problem(g).bound)

    @shared
    def best(self, family: str) -> Tuned:
        return self.tuner.best(FAMILIES[family])

    @shared
    def fitted(self, family: str) -> Distribution:
        return fitted(solve(self.pair).target, FAMILIES[family])

    def read(self, text: str) -> Distribution:
        """A typed g, which must be of the same kind as f."""
        g, discrete = read_proposal(text), solve(self.pair).target.discrete
        if g.discrete != discrete:
            raise InputError(f"problem.needs_{'discrete' if discrete else 'continuous'}", field="g")
        return g

    @property
    @shared
    def first_try(self) -> Distribution:
        """The example's own g if f is an example's, and else the suggested family."""
        texts = (one.g for one in EXAMPLES.values() if replace(one, g=self.pair.g) == self.pair)
        text = next(texts, self.pair.g)
        return suggest_proposal(solve(self.pair).target) if is_auto(text) else read_proposal(text)


def percent(log_share: float) -> str:
    share = math.exp(log_share)
    return f"{share:.1%}" if share > 0.01 else f"{format_log(log_share + math.log(100), 2)}%"
