"""The pairs that the scenes can be shown on. f and M are divided by the area of f."""

import math
from dataclasses import dataclass

import numpy as np

from rejection_lab.figures.curves import Curves
from rejection_lab.figures.sketch import sketch
from rejection_lab.model.cache import shared
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.pair import Pair, solve
from rejection_lab.player.payload import curves
from sampler import InputError, Problem, Run

# The flowchart and the falling points show the same run, which the Lab can open.
TRIALS = 600
# A pole is cut off at this many peaks of f, which is above any picture.
_LOG_CEILING = math.log(10)


@dataclass(frozen=True)
class Example:
    """`reach` is where the histogram and the strip lie; `dx` is the width of a bin or the strip.

    `marks` are the t and the x of the proof through the CDF. `latex` states f, g and M,
    for a pair that is the lesson's own.
    """

    pair: Pair
    view: tuple[float, float]
    reach: tuple[float, float]
    dx: float
    marks: tuple[float, float]
    latex: tuple[str, ...] = ()

    @property
    def problem(self) -> Problem:
        return solve(self.pair)

    @property
    def log_Z(self) -> float:
        log_Z = self.problem.log_Z
        assert log_Z is not None
        # An area that is 1 but for rounding must leave M as it is.
        return log_Z if abs(log_Z) > 1e-7 else 0.0

    @property
    def log_M(self) -> float:
        log_M = self.problem.bound.log_M
        assert log_M is not None
        return log_M - self.log_Z

    @property
    def curves(self) -> Curves:
        return _curves(self)

    def heights(self, x: float) -> tuple[float, float]:
        """f and the envelope at x."""
        problem, points = self.problem, np.array([x])
        log_f, log_g = problem.target.log_f(points)[0], problem.proposal.log_pdf(points)[0]
        return math.exp(log_f - self.log_Z), math.exp(self.log_M + log_g)

    def run(self, seed: int, trials: int = TRIALS) -> Run:
        """With fewer trials, if f is so slow to compute that the engine refuses this many."""
        try:
            return self.problem.run(trials, seed)
        except InputError:
            if trials <= TRIALS:
                raise
            return self.run(seed, trials // 10)


@shared
def _curves(example: Example) -> Curves:
    if example.latex:
        return sketch(example.problem, example.view)
    problem, shape = example.problem, curves(example.pair)
    x = at = shape.x
    if problem.target.discrete:
        # As bars of width 1, so that an area is a sum.
        x, at = np.add.outer(x, [-0.499, 0.499]).ravel(), x.repeat(2)
    log_f, log_g = problem.target.log_f(at) - example.log_Z, problem.proposal.log_pdf(at)
    log_peak = shape.log_peak_f - example.log_Z
    log_f = np.minimum(np.nan_to_num(log_f, nan=-np.inf), log_peak + _LOG_CEILING)
    log_g = np.minimum(log_g, log_peak + _LOG_CEILING - example.log_M)
    return Curves(shape.view, x, np.exp(log_f), log_f, log_g, 0, log_peak, shape.log_peak_g)


def as_text(x: float) -> str:
    return f"{x:.12g}".replace("-", "−")


EXAMPLES = {
    "beta": Example(
        GALLERY["beta"],
        view=(-0.04, 1.04),
        reach=(0, 1),
        dx=0.05,
        marks=(0.2, 0.6),
        latex=("f(x) = 6x(1 - x)", "g(x) = 1", "M = 1.5"),
    ),
    "normal": Example(
        GALLERY["normal_laplace"],
        view=(-4.5, 4.5),
        reach=(-4, 4),
        dx=0.4,
        marks=(-0.2, 0.5),
        latex=(r"f(x) = e^{-x^2/2} / \sqrt{2\pi}", "g(x) = e^{-|x|} / 2", r"M = \sqrt{2e / \pi}"),
    ),
}
