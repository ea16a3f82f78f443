"""A target and a proposal together: the engine's front door."""

from sampler.errors import InputError, in_field
from sampler.formula import Formula, parse_family
from sampler.inputs import read_log_M, read_seed, read_whole
from sampler.lazy import lazy
from sampler.proof import find_bound
from sampler.proposal import Distribution, Proposal
from sampler.rejection import MAX_TRIALS, Run, draw_trials, judge
from sampler.suggest import suggest_proposal
from sampler.target import End, Target
from sampler.verdict import Bound


def read_proposal(text: str) -> Distribution:
    with in_field("g"):
        return Distribution(*parse_family(text))


class Problem:
    """Sample f, which is 0 outside `support`, with proposals from g.

    Without g a suitable one is chosen. With `log=True` the formula is ln f. A discrete g makes the
    problem discrete. f may be a `Target`, to share what is known of it between proposals.
    """

    def __init__(
        self,
        f: str | Formula | Target,
        support: tuple[End, End] | None = None,
        g: str | Distribution | None = None,
        *,
        log: bool = False,
        discrete: bool | None = None,
    ) -> None:
        chosen = g if g is None or isinstance(g, Distribution) else read_proposal(g)
        if discrete is None and chosen is not None and chosen.discrete:
            discrete = True
        self.target = f if isinstance(f, Target) else Target(f, support, log=log, discrete=discrete)
        self.proposal: Proposal = chosen or suggest_proposal(self.target)
        if self.proposal.discrete != self.target.discrete:
            kind = "discrete" if self.target.discrete else "continuous"
            raise InputError(f"problem.needs_{kind}", field="g")

    @lazy
    def bound(self) -> Bound:
        """Whether a valid M exists, and the smallest one."""
        assert isinstance(self.proposal, Distribution)
        return self.target.flaw or find_bound(self.target, self.proposal)

    @property
    def log_Z(self) -> float | None:
        """ln of the area (or sum) of f; None if it has none or it cannot be computed reliably."""
        return None if (law := self.target.law) is None else law.log_Z

    @property
    def mean(self) -> float | None:
        return None if (law := self.target.law) is None else law.mean

    @property
    def variance(self) -> float | None:
        return None if (law := self.target.law) is None else law.variance

    def run(self, trials: int = 1000, seed: int | None = None, M: float | str | None = None) -> Run:
        """Make `trials` trials and keep them all. M may be too small, as that is a lesson."""
        count, stream = read_whole(trials, "trials", 1, MAX_TRIALS), read_seed(seed)
        log_M = self.bound.log_M if M is None or M == "auto" else read_log_M(M)
        if log_M is None:
            raise InputError("problem.no_M", field="M", verdict=self.bound.verdict)
        return judge(draw_trials(self.target, self.proposal, count, stream), log_M)
