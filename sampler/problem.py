"""A target and a proposal together: the engine's front door."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Generic, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Bools, Draws, Floats
from sampler.errors import InputError
from sampler.inputs import Count, Seed, is_auto, read_log_M, read_seed, read_shape, read_whole
from sampler.integrate.line import far_tails
from sampler.integrate.line.law import Law
from sampler.integrate.summary import Point, Summary
from sampler.lazy import lazy, without_lazy
from sampler.parsing.reading import Formula, abridged
from sampler.proposal import Proposal, WrittenProposal
from sampler.proposals.envelope import Envelope, build_envelope, envelope_bound
from sampler.proposals.formula import formula_proposal
from sampler.proposals.reading import read_g
from sampler.proposals.suggest import default_proposal, suggest_proposal
from sampler.sampling.bulk import streams
from sampler.sampling.bulk.batches import DrawSource
from sampler.sampling.bulk.checked import Checked, breach, check_envelope
from sampler.sampling.bulk.plan import MAX_DRAWS, Planner
from sampler.sampling.runs import MAX_TRIALS, Run, Trials, draw_trials, judge
from sampler.support import End
from sampler.target import Target, make_target
from sampler.verdict import OUT_OF_BUDGET, Bound


class _SciPyDistribution(Protocol):
    def support(self) -> Any: ...


PythonDensity = Callable[[Any], Any] | _SciPyDistribution


class _Measured(Protocol[Point]):
    @property
    def law(self) -> Summary[Point] | None: ...


class BaseProblem(ABC, Generic[Point]):
    """What is alike in one dimension and in two."""

    target: _Measured[Point]
    # A limit on `trials`. A formula that is slow to evaluate may be refused below it.
    most_trials = MAX_TRIALS
    __getstate__ = without_lazy

    @property
    @abstractmethod
    def bound(self) -> Bound: ...

    @abstractmethod
    def _trials(self, count: int, seed: Seed) -> Trials: ...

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

    def run(self, trials: int = 1000, seed: Seed = None, M: float | str | None = None) -> Run:
        """Make some trials and keep them all: every x is drawn, then any y, then every u.

        Args:
            trials: How many, up to 1,000,000; fewer for a formula that is slow to evaluate.
            seed: A whole number, a `Generator` or a `SeedSequence`. Without one, each run differs.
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
        f: A formula in x, a function of x or a SciPy distribution; it need not be normalised. Or a
            `Target`, which then brings its own support, `log` and `discrete`.
        support: Two ends, as numbers or text. One that is None is the end that the formula
            states, or else is infinite.
        g: A family such as "normal(0,2)", a mixture of families, a call such as "rnorm(n, 0, 2)",
            or any density formula, which is normalised on its stated range or else on `support`.
            A function of x or a SciPy distribution is read likewise.
            "auto" is an envelope built close to f, and by default a suitable family is chosen.
            Each of these two stands in for the other where that cannot work.
        log: Whether the formula is ln f.
        discrete: Whether f is a weight on whole numbers. By default g or the formula decides.
        M: What `run` and `sample` take if they are given none. A function that cannot be traced
            needs one, and then every trial is checked against it.

    Raises:
        InputError: If an argument cannot be read. A pair that cannot work is no error: see `bound`.
    """

    target: Target
    # The target alone, to share among several problems.
    make_target = staticmethod(make_target)

    def __init__(
        self,
        f: str | Formula | Target | PythonDensity,
        support: tuple[End, End] | None = None,
        g: str | Formula | WrittenProposal | PythonDensity | None = None,
        *,
        log: bool = False,
        discrete: bool | None = None,
        M: float | str | None = None,
    ) -> None:
        self.M = None if is_auto(M) else M
        if self.M is not None:
            read_log_M(self.M)
        own_g: Any = None if is_auto(g) else read_g(g) if isinstance(g, str) else g
        is_python = not isinstance(own_g, Formula | WrittenProposal | None)
        if discrete is None and own_g is not None:
            discrete = (_tracing().is_discrete_g(own_g) if is_python else own_g.discrete) or None
        if isinstance(f, str | Formula):
            f = make_target(f, support, log=log, discrete=discrete)
        elif not isinstance(f, Target):
            given = {"has_g": own_g is not None, "has_M": self.M is not None}
            f = _tracing().read_f(f, support, log=log, discrete=discrete, **given)
        self.target = target = cast(Target, f)
        if is_python:
            own_g = _tracing().read_python_g(own_g, target)
        elif isinstance(own_g, Formula):
            own_g = formula_proposal(own_g, target.ends, target.discrete)
        elif is_auto(g):
            own_g = build_envelope(target) or suggest_proposal(target)
        self._given: Proposal | None = own_g
        if self._given and self._given.discrete != target.discrete:
            kind = "discrete" if target.discrete else "continuous"
            raise InputError(f"problem.needs_{kind}", field="g")

    def __repr__(self) -> str:
        g = self._given or vars(self).get("proposal")
        return f"Problem({self.target.summary}" + (f", g={abridged(g.text)!r})" if g else ")")

    @lazy
    def proposal(self) -> Proposal:
        """g. Choosing one takes longer than a million draws, so that waits until it is needed."""
        return self._given or default_proposal(self.target)

    @property
    def obstacle(self) -> InputError | None:
        """Why f or g has no formula, if one has none. Nothing is then proved."""
        return getattr(self.target, "reason", None) or getattr(self._given, "reason", None)

    @lazy
    def bound(self) -> Bound:
        """Whether a valid M exists, and the smallest one."""
        if self.obstacle:
            return self.target.flaw or Bound("unknown")
        if isinstance(self.proposal, Envelope):
            return envelope_bound(self.target, self.proposal)
        assert isinstance(self.proposal, WrittenProposal)
        return self.target.bound_under(self.proposal)

    def pdf(self, x: ArrayLike) -> Floats:
        """f(x) divided by its area; for a discrete f, P(X = x)."""
        with np.errstate(over="ignore"):
            return np.exp(self.logpdf(x))

    def logpdf(self, x: ArrayLike) -> Floats:
        log_Z, points = self._law.log_Z, np.asarray(x, dtype=float)
        counts = np.isfinite(points) & ((points == np.floor(points)) | (not self.target.discrete))
        logs = np.where(np.isnan(points), np.nan, -np.inf)
        logs[counts] = self.target.log_f(points[counts]) - log_Z
        return logs[()]

    def cdf(self, x: ArrayLike) -> Floats:
        """P(X <= x)."""
        law, points = self._law, np.asarray(x, dtype=float)
        return _where(~np.isnan(points), partial(far_tails.cdf, self.target.density, law), points)

    def quantile(self, p: ArrayLike) -> Floats:
        """The x at which the CDF reaches p; NaN unless p is from 0 to 1.

        If the CDF stays at exactly p across a gap in f, it may be either end of that gap.
        """
        law, chances = self._law, np.asarray(p, dtype=float)
        inner = _where(
            (chances > 0) & (chances < 1),
            partial(far_tails.quantile, self.target.density, law),
            chances,
        )
        return np.select([chances == 0, chances == 1], law.extent, inner)[()]

    @property
    def _law(self) -> Law:
        if (law := self.target.law) is None:
            verdict = (self.target.flaw or OUT_OF_BUDGET).verdict
            raise self.obstacle or InputError("function.no_law", field="f", verdict=verdict)
        return law

    def run(self, trials: int = 1000, seed: Seed = None, M: float | str | None = None) -> Run:
        M = self.M if M is None else M
        if not self.obstacle:
            return super().run(trials, seed, M)
        log_M = self._unproved_log_M(M)
        run = super().run(trials, seed, M)
        check_envelope(run.x, run.threshold + np.log(run.u), log_M)
        return run

    run.__doc__ = BaseProblem.run.__doc__

    def _trials(self, count: int, seed: Seed) -> Trials:
        self.target.check_drawable()
        return draw_trials(self.target, self.proposal, count, seed)

    def sample(
        self,
        count: Count,
        seed: Seed = None,
        *,
        M: float | str | None = None,
        threads: int | None = None,
        progress: streams.OnProgress | None = None,
    ) -> Draws:
        """Exact, independent draws from f: floats, or integers if f is discrete.

        Args:
            count: How many, up to 200,000,000; or the shape of the array.
            seed: A whole number, a `Generator` or a `SeedSequence`. The same problem, count and
                seed give the same draws.
            M: Needed only where none can be proved. Every trial is then checked against it.
            threads: The most threads to use, which does not change the draws. By default there
                is one a core, up to 4.
            progress: Called on this thread with the share done. Raising from it stops the work.

        Raises:
            InputError: Unless the verdict is `ok`, or if g accepts too little to finish in time.
            EnvelopeBreach: If M is given, and is seen to be too small.
        """
        workers = None if threads is None else read_whole(threads, "threads", 1, 4096)
        stream, shape = read_seed(seed), read_shape(count, MAX_DRAWS)
        source = self._source(size := math.prod(shape), M)
        draws: Draws = np.empty(size, self._dtype)
        # A caller's own function need not be safe on several threads.
        streams.draw(source, draws, stream, 1 if self.obstacle else workers, progress)
        return draws.reshape(shape)

    def sample_chunks(self, count: int, seed: Seed = None) -> Iterator[Draws]:
        """The draws of `sample`, a few megabytes at a time."""
        stream, size = read_seed(seed), read_whole(count, "count", 0, MAX_DRAWS)
        return streams.chunks(self._source(size), size, stream, self._dtype)

    def sample_seconds(self, count: int) -> float:
        """Roughly how long `sample` takes on one thread, the same figure on every machine."""
        size = read_whole(count, "count", 0, MAX_DRAWS)
        return size * self._source(size).cost * 1e-9

    @property
    def _dtype(self) -> type:
        return np.int64 if self.target.discrete else np.float64

    def _source(self, size: int, M: float | str | None = None) -> DrawSource:
        M = self.M if M is None else None if is_auto(M) else M
        if M is None and not self._given and (strips := self._planner.whatever_g(size)):
            return strips
        if self.obstacle or (M is not None and self._given and self.bound == OUT_OF_BUDGET):
            return Checked(self.target, self.proposal, self._unproved_log_M(M))
        log_M = self._valid_log_M()
        if M is not None and not self.bound.allows(claimed := read_log_M(M)):
            raise breach(self.bound.where or 0.0, log_M, claimed)
        self.target.check_drawable()
        return self._planner.source(size, self.proposal, log_M)

    def _unproved_log_M(self, M: float | str | None) -> float:
        if M is None or is_auto(M):
            raise self.obstacle or InputError("problem.no_M", field="M", verdict="unknown")
        if self.bound.verdict != "unknown":
            self._valid_log_M()
        _tracing().check_cover(self.target, self.proposal)
        return read_log_M(M)

    @lazy
    def _planner(self) -> Planner:
        return Planner(self.target)


def _where(holds: Bools, function: Callable[[Floats], Floats], points: Floats) -> Floats:
    """The function where a condition holds and NaN elsewhere; a number, for a number."""
    values = np.full(points.shape, np.nan)
    values[holds] = function(points[holds])
    return values[()]


def _tracing() -> Any:
    """Loaded on first use, since text never needs it and the static site leaves it out."""
    from sampler.tracing import reading

    return reading
