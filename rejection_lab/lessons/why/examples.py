"""The two pairs that the scenes can be shown on. Each f has area 1."""

import math
from dataclasses import dataclass

import numpy as np

from rejection_lab.figures.curves import Curves
from rejection_lab.figures.sketch import sketch
from rejection_lab.model.cache import shared
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.pair import Pair, solve
from sampler import Problem, Run

# The flowchart and the falling points show the same run, which the Lab can open.
TRIALS = 600


@dataclass(frozen=True)
class Example:
    """`reach` is where the histogram and the strip lie; `dx` is the width of a bin or the strip.

    `marks` are the t and the x of the proof through the CDF. `latex` states f, g and M.
    """

    pair: Pair
    view: tuple[float, float]
    reach: tuple[float, float]
    dx: float
    marks: tuple[float, float]
    latex: tuple[str, ...]

    @property
    def problem(self) -> Problem:
        return solve(self.pair)

    @property
    def curves(self) -> Curves:
        return _curves(self)

    def heights(self, x: float) -> tuple[float, float]:
        """f and the envelope at x."""
        problem, points = self.problem, np.array([x])
        assert problem.bound.log_M is not None
        logs = problem.target.log_f(points), problem.bound.log_M + problem.proposal.log_pdf(points)
        return math.exp(logs[0][0]), math.exp(logs[1][0])

    def run(self, seed: int, trials: int = TRIALS) -> Run:
        return self.problem.run(trials, seed)


@shared
def _curves(example: Example) -> Curves:
    return sketch(example.problem, example.view)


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
