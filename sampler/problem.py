"""A target and a proposal together: the engine's front door."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, Protocol

import numpy as np

from sampler.arrays import Draws
from sampler.errors import InputError
from sampler.inputs import is_auto, read_log_M, read_seed, read_whole
from sampler.integrate.summary import Point, Summary
from sampler.lazy import lazy
from sampler.parsing.reading import Formula
from sampler.proposal import Proposal, WrittenProposal
from sampler.proposals.envelope import Envelope, build_envelope, envelope_bound
from sampler.proposals.formula import formula_proposal
from sampler.proposals.reading import read_g
from sampler.proposals.suggest import default_proposal, suggest_proposal
from sampler.sampling.bulk import streams
from sampler.sampling.bulk.batches import DrawSource
from sampler.sampling.bulk.plan import MAX_DRAWS, Planner
from sampler.sampling.runs import MAX_TRIALS, Run, Trials, draw_trials, judge
from sampler.support import End
from sampler.target import Target, make_target
from sampler.verdict import Bound


class _Measured(Protocol[Point]):
    @property
    def law(self) -> Summary[Point] | None: ...


class BaseProblem(ABC, Generic[Point]):
    """What is alike in one dimension and in two."""

    target: _Measured[Point]
    # A limit on `trials`. A formula that is slow to evaluate may be refused below it.
    most_trials = MAX_TRIALS

    @property
    @abstractmethod
    def bound(self) -> Bound: ...

    @abstractmethod
    def _trials(self, count: int, seed: int | None) -> Trials: ...

    @property
    def log_Z(self) -> float | None:
        """ln of the integral (or sum) of f; None if it has none or that cannot be computed."""
        return law.log_Z if (law := self.target.law) else None

    @property
    def mean(self) -> Point | None:
        return law.mean if (law := self.target.law) else None

    @property
    def variance(self) -> Point | None:
        return law.variance if (law := self.target.law) else None

    def run(self, trials: int = 1000, seed: int | None = None, M: float | str | None = None) -> Run:
        """Make some trials and keep them all: every x is drawn, then any y, then every u.

        Args:
            trials: How many, up to 1,000,000; fewer for a formula that is slow to evaluate.
            seed: For `np.random.default_rng`. Without one, each run differs.
            M: The envelope constant, as a number or as text such as "135/64". By default it is
                the smallest valid one. It may be too small, and then the draws are wrong.

        Raises:
            InputError: For a bad argument, or if M is left out and the verdict is not `ok`.
        """
        count, stream = read_whole(trials, "trials", 1, self.most_trials), read_seed(seed)
        bound = self.bound
        log_M = bound.log_M if M is None or is_auto(M) else read_log_M(M)
        if log_M is None:
            raise InputError("problem.no_M", field="M", verdict=bound.verdict)
        return judge(self._trials(count, stream), log_M)

    def _valid_log_M(self) -> float:
        if self.bound.log_M is None:
            raise InputError("sample.not_ok", field="g", verdict=self.bound.verdict)
        return self.bound.log_M


class Problem(BaseProblem[float]):
    """Sample f, which is 0 outside `support`, with proposals from g.

    Args:
        f: A formula in x, which need not be normalised; or a `Target`, which then brings its
            own support, `log` and `discrete`.
        support: Two ends, as numbers or text. One that is None is the end that the formula
            states, or else is infinite.
        g: A family such as "normal(0,2)", a mixture of families, a call such as "rnorm(n, 0, 2)",
            or any density formula, which is normalised on its stated range or else on `support`.
            "auto" is an envelope built close to f, and by default a suitable family is chosen.
            Each of these two stands in for the other where that cannot work.
        log: Whether the formula is ln f.
        discrete: Whether f is a weight on whole numbers. By default g or the formula decides.

    Raises:
        InputError: If an argument cannot be read. A pair that cannot work is no error: see `bound`.
    """

    target: Target
    # The target alone, to share among several problems.
    make_target = staticmethod(make_target)

    def __init__(
        self,
        f: str | Formula | Target,
        support: tuple[End, End] | None = None,
        g: str | Formula | WrittenProposal | None = None,
        *,
        log: bool = False,
        discrete: bool | None = None,
    ) -> None:
        chosen: Proposal | Formula | None = None
        if g is not None and not is_auto(g):
            chosen = g if isinstance(g, Formula | WrittenProposal) else read_g(g)
        if discrete is None and chosen is not None and chosen.discrete:
            discrete = True
        self.target = (
            f if isinstance(f, Target) else make_target(f, support, log=log, discrete=discrete)
        )
        self._dtype: type = np.int64 if self.target.discrete else np.float64
        if isinstance(chosen, Formula):
            chosen = formula_proposal(chosen, self.target.ends, self.target.discrete)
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
        assert isinstance(self.proposal, WrittenProposal)
        return self.target.bound_under(self.proposal)

    def _trials(self, count: int, seed: int | None) -> Trials:
        self.target.check_drawable()
        return draw_trials(self.target, self.proposal, count, seed)

    def sample(
        self,
        count: int,
        seed: int | None = None,
        *,
        threads: int | None = None,
        progress: streams.OnProgress | None = None,
    ) -> Draws:
        """Exact, independent draws from f: floats, or integers if f is discrete.

        Args:
            count: How many, up to 200,000,000.
            seed: The same problem, count and seed give the same draws.
            threads: The most threads to use, which does not change the draws. By default there
                is one a core, up to 4.
            progress: Called on this thread with the share done. Raising from it stops the work.

        Raises:
            InputError: Unless the verdict is `ok`, or if g accepts too little to finish in time.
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

    def _plan(self, count: int) -> tuple[int, DrawSource]:
        size = read_whole(count, "count", 0, MAX_DRAWS)
        return size, self._planner.source(size)

    @lazy
    def _planner(self) -> Planner:
        log_M = self._valid_log_M()
        self.target.check_drawable()
        return Planner(self.target, self.proposal, log_M)
