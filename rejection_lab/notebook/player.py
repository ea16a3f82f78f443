"""The Lab's player in a cell's output: the offline page, in a frame of its own."""

from dataclasses import dataclass, field
from html import escape

from rejection_lab.exports.page import saved_page
from rejection_lab.notebook.scene import settings_of, translator
from rejection_lab.notebook.small_plotly import small_plotly
from rejection_lab.player.payload import LAYERS, SPEEDS
from sampler import Problem
from sampler.inputs import Seed, read_whole


@dataclass(frozen=True)
class Player:
    """`page` is a whole HTML document, which needs no kernel, server or network."""

    page: str = field(repr=False)
    height: int = field(repr=False)
    about: str

    def _repr_html_(self) -> str:
        size = f"width: 100%; height: {self.height}px; border: 0"
        return (
            f'<iframe title="Rejection Lab" style="{size}" srcdoc="{escape(self.page)}"></iframe>'
        )


def show(
    problem: Problem,
    trials: int = 1000,
    seed: Seed = 4,
    *,
    M: float | str | None = None,
    lang: str = "en",
    height: int = 620,
) -> Player:
    """The player for one run. End a cell with it, or pass it to `display`.

    Args:
        problem: The target and the proposal.
        trials, seed, M: As for `Problem.run`. M is where the slider starts.
        lang: "en" or "ja".
        height: In pixels.
    """
    t, pixels = translator(lang), read_whole(height, "height", 200, 4000)
    settings = settings_of(problem, trials, seed, M)
    parts = saved_page(settings, t, LAYERS, SPEEDS[0], plotly=small_plotly())
    return Player("".join(parts), pixels, f"{settings.trials:,} trials of {problem!r}")
