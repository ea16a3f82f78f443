"""The two pairs that the scenes can be shown on. Each f has area 1."""

from dataclasses import dataclass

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
    """`reach` is where the histogram and the strip lie; `dx` is the width of a bin or the strip."""

    pair: Pair
    view: tuple[float, float]
    reach: tuple[float, float]
    dx: float

    @property
    def problem(self) -> Problem:
        return solve(self.pair)

    @property
    def curves(self) -> Curves:
        return _curves(self)

    def run(self, seed: int, trials: int = TRIALS) -> Run:
        return self.problem.run(trials, seed)


@shared
def _curves(example: Example) -> Curves:
    return sketch(example.problem, example.view)


EXAMPLES = {
    "beta": Example(GALLERY["beta"], view=(-0.04, 1.04), reach=(0, 1), dx=0.05),
    "normal": Example(GALLERY["normal_laplace"], view=(-4.5, 4.5), reach=(-4, 4), dx=0.4),
}
