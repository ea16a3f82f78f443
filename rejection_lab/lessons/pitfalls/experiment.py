"""What every experiment offers the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from rejection_lab.figures.style import Figure
from rejection_lab.model.i18n import Translator

TRIALS = 10_000
POINTS_SHOWN = 500


@dataclass(frozen=True)
class Knob:
    """The one quantity that can be moved, and where it starts."""

    symbol: str
    values: tuple[float, ...]
    start: float


@dataclass(frozen=True)
class Side:
    """One sampler's column: its two pictures and its cells of the table, by row.

    `remark` says why the test of fit disagrees with the truth, if it does.
    """

    upper: Figure
    lower: Figure
    cells: Mapping[str, str]
    remark: str = ""


class Experiment(Protocol):
    @property
    def knob(self) -> Knob: ...

    def set_up(self, value: float, t: Translator) -> Figure:
        """What is about to be run, without giving the result away."""

    def run(self, value: float, seed: int, t: Translator) -> Sequence[Side]:
        """The right sampler and then the mistaken one, on the same random numbers."""

    def elsewhere(self, value: float, seed: int) -> tuple[str, Mapping[str, str]]:
        """The page on which to carry on with this example, and its link values."""
