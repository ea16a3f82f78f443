"""A target in two dimensions and a product of two proposals, together."""

import math

import numpy as np
from numpy.typing import ArrayLike

from sampler.arrays import Draws, Floats
from sampler.bound.plane.boxes import NAMES
from sampler.errors import InputError
from sampler.inputs import Count, Seed, is_auto, read_seed, read_shape, read_whole
from sampler.lazy import lazy
from sampler.parsing.reading import Formula, abridged
from sampler.plane.target import Support2D, Target2D, on_axis
from sampler.problem import BaseProblem
from sampler.proposal import Proposals, WrittenProposal
from sampler.proposals.formula import formula_proposal
from sampler.proposals.reading import read_g
from sampler.sampling import frozen
from sampler.sampling.runs import BLOCK, MAX_TRIALS, RUN_WORK, Trials, judge, trials_at
from sampler.support import Support
from sampler.verdict import Bound2D, Pair

MAX_DRAWS = 50_000_000
# In the units of `Target2D.cost`: about a minute for a sample, and the upkeep of one trial.
_SAMPLE_WORK, _TRIAL_COST = 6e10, 80
# Counted as already drawn when the rate is judged, so that an unlucky start is not refused.
_SPARE_DRAWS = 20

_Factor = str | WrittenProposal | None


def _read_factor(name: str, g: _Factor, side: Support) -> WrittenProposal | None:
    if g is None or is_auto(g):
        return None
    with on_axis(name):
        proposal = g if isinstance(g, WrittenProposal) else read_g(g)
        if proposal.discrete:
            raise InputError("problem.needs_continuous", field="g")
        if isinstance(proposal, Formula):
            return formula_proposal(proposal, side.ends, discrete=False)
    return proposal


class Problem2D(BaseProblem[Pair]):
    """Sample f(x, y), which is 0 outside `support`, with x and y proposed independently from g.

    Args:
        f: A formula in x and y, or a `Target2D`, which then brings its own support.
        support: The two ends for x, then the two for y. An end that is None is infinite.
        g: A continuous proposal for x and one for y. One that is None is fitted to f: on a
            bounded side it is uniform, unless that accepts little.
    """

    def __init__(
        self,
        f: str | Formula | Target2D,
        support: Support2D | None = None,
        g: tuple[_Factor, _Factor] | None = None,
    ) -> None:
        if isinstance(f, Target2D) and support is not None:
            raise InputError("plane.support_twice", field="support")
        self.target: Target2D = f if isinstance(f, Target2D) else Target2D(f, support)
        self.most_trials = min(MAX_TRIALS, int(RUN_WORK / self.target.cost))
        factors = (None, None) if g is None else g
        if not isinstance(factors, tuple | list) or len(factors) != 2:
            raise InputError("plane.g_pair", field="g")
        x, y = map(_read_factor, NAMES, factors, self.target.sides)
        self.proposals: Proposals = (x, y) if x and y else self.target.form.suggest((x, y))

    def __repr__(self) -> str:
        sides = ", ".join(f"({lo:g}, {hi:g})" for lo, hi in self.target.support)
        g = tuple(abridged(factor.text) for factor in self.proposals)
        return f"Problem2D(f={abridged(self.target.formula.text)!r}, support=({sides}), g={g})"

    @lazy
    def bound(self) -> Bound2D:
        """Whether a valid M exists, and the smallest one."""
        return self.target.form.bound_under(self.proposals)

    def marginal(self, axis: int, points: ArrayLike) -> Floats:
        """The density of x (axis 0) or of y (axis 1); NaN where it is not known."""
        side, places = read_whole(axis, "axis", 0, 1), np.asarray(points)
        if places.dtype.kind not in "iuf":
            raise TypeError("points must be numbers")
        if self.log_Z is None or not places.size:
            return np.full(places.shape, np.nan)
        return self.target.form.marginal(side, places.astype(float).ravel()).reshape(places.shape)

    def sample(self, count: Count, seed: Seed = None) -> Floats:
        """Exact, independent draws from f, as an array with a row (x, y) a draw."""
        shape, stream = read_shape(count, MAX_DRAWS), read_seed(seed)
        size, log_M = math.prod(shape), self._valid_log_M()
        self.check_drawable()
        most = _SAMPLE_WORK / (self.target.cost + _TRIAL_COST)
        refusal = InputError("plane.hopeless", field="g", count=f"{size:,}", most=f"{most:.1g}")
        if size and self.log_Z is not None and math.log(size / most) > self.log_Z - log_M:
            raise refusal
        rng, draws = np.random.default_rng(stream), np.empty((size, 2))
        done = trials = 0
        while done < size:
            # Where Z is not known, the rate so far tells when to give up.
            if trials * size > 2 * most * (done + _SPARE_DRAWS):
                raise refusal
            kept = judge(self._draw(rng, BLOCK), log_M).samples[: size - done]
            draws[done : done + len(kept)] = kept
            done, trials = done + len(kept), trials + BLOCK
        return draws.reshape(*shape, 2)

    def check_drawable(self) -> None:
        if not self.target.form.is_drawable(self.proposals):
            raise InputError("sample.beyond_floats", field="f")

    def _trials(self, count: int, seed: Seed) -> Trials:
        self.check_drawable()
        return self._draw(np.random.default_rng(seed), count)

    def _draw(self, rng: np.random.Generator, count: int) -> Trials:
        points = np.array([frozen.draw(g, rng, count) for g in self.proposals], dtype=float)
        return trials_at(points.T, rng, self._logs)

    def _logs(self, rows: Draws) -> tuple[Floats, Floats]:
        points = np.asarray(rows, dtype=float).T
        log_g = np.add(*(g.log_pdf(x) for g, x in zip(self.proposals, points, strict=True)))
        return log_g, self.target.form.log_ratio(self.proposals, points)
