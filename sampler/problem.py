"""A target and a proposal together: the engine's front door."""

import unicodedata
from collections.abc import Iterator

import numpy as np

from sampler.arrays import Draws
from sampler.errors import InputError, in_field
from sampler.inputs import read_log_M, read_seed, read_whole
from sampler.lazy import lazy
from sampler.parsing.fields import parse_family
from sampler.parsing.reading import Formula
from sampler.proposal import Distribution, Proposal
from sampler.proposals.envelope import AUTO, Envelope, build_envelope, envelope_bound
from sampler.proposals.suggest import default_proposal, suggest_proposal
from sampler.sampling.bulk import streams
from sampler.sampling.bulk.batches import DrawSource
from sampler.sampling.bulk.plan import MAX_DRAWS, Planner
from sampler.sampling.runs import MAX_TRIALS, Run, draw_trials, judge
from sampler.target import End, Target
from sampler.verdict import Bound


def is_auto(value: object) -> bool:
    """Whether this is the word `auto`, in any case or width."""
    return isinstance(value, str) and unicodedata.normalize("NFKC", value).strip().lower() == AUTO


def read_proposal(text: str) -> Distribution:
    with in_field("g"):
        return Distribution(*parse_family(text))


def log_M_to_run(bound: Bound, M: float | str | None) -> float:
    """ln of the M that was given, however small, or else of the smallest valid one."""
    log_M = bound.log_M if M is None or is_auto(M) else read_log_M(M)
    if log_M is None:
        raise InputError("problem.no_M", field="M", verdict=bound.verdict)
    return log_M


def log_M_to_sample(bound: Bound) -> float:
    if bound.log_M is None:
        raise InputError("sample.not_ok", field="g", verdict=bound.verdict)
    return bound.log_M


class Problem:
    """Sample f, which is 0 outside `support`, with proposals from g.

    `g="auto"` builds an envelope close to f, and without g a suitable family is chosen. Each
    stands in for the other where it cannot work. With `log=True` the formula is ln f. A discrete
    g makes the problem discrete. f may be a `Target`, to share what is known of it.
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
        chosen: Proposal | None = None
        if g is not None and not is_auto(g):
            chosen = g if isinstance(g, Distribution) else read_proposal(g)
        if discrete is None and chosen is not None and chosen.discrete:
            discrete = True
        self.target = f if isinstance(f, Target) else Target(f, support, log=log, discrete=discrete)
        if is_auto(g):
            chosen = build_envelope(self.target) or suggest_proposal(self.target)
        self.proposal: Proposal = chosen or default_proposal(self.target)
        if self.proposal.discrete != self.target.discrete:
            kind = "discrete" if self.target.discrete else "continuous"
            raise InputError(f"problem.needs_{kind}", field="g")

    @lazy
    def bound(self) -> Bound:
        """Whether a valid M exists, and the smallest one."""
        if isinstance(self.proposal, Envelope):
            return envelope_bound(self.target, self.proposal)
        assert isinstance(self.proposal, Distribution)
        return self.target.bound_under(self.proposal)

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
        log_M = log_M_to_run(self.bound, M)
        self.target.check_drawable()
        return judge(draw_trials(self.target, self.proposal, count, stream), log_M)

    def sample(
        self,
        count: int,
        seed: int | None = None,
        *,
        threads: int | None = None,
        progress: streams.Progress | None = None,
    ) -> Draws:
        """Exact, independent draws from f. The number of threads does not change them.

        `progress` is called on this thread with the share done; raising from it stops the work.
        """
        workers = None if threads is None else read_whole(threads, "threads", 1, 4096)
        stream, (size, source) = read_seed(seed), self._plan(count)
        draws: Draws = np.empty(size, self._dtype)
        streams.draw(source, draws, stream, workers, progress)
        return draws

    def sample_chunks(self, count: int, seed: int | None = None) -> Iterator[Draws]:
        """The draws of `sample`, a few megabytes at a time."""
        stream, (size, source) = read_seed(seed), self._plan(count)
        return streams.chunks(source, size, stream, self._dtype)

    def sample_seconds(self, count: int) -> float:
        """Roughly how long `sample` takes on one thread, the same figure on every machine."""
        size, source = self._plan(count)
        return size * source.cost * 1e-9

    @property
    def _dtype(self) -> type:
        return np.int64 if self.target.discrete else np.float64

    def _plan(self, count: int) -> tuple[int, DrawSource]:
        size = read_whole(count, "count", 0, MAX_DRAWS)
        return size, self._planner.source(size)

    @lazy
    def _planner(self) -> Planner:
        log_M = log_M_to_sample(self.bound)
        self.target.check_drawable()
        return Planner(self.target, self.proposal, log_M)
