"""The experiment on dimension: a ball in its cube, beside the disc in its square."""

from collections.abc import Mapping
from dataclasses import dataclass

from rejection_lab.figures.colours import ACCEPT, WRONG
from rejection_lab.figures.style import Figure
from rejection_lab.lessons.pitfalls.experiment import POINTS_SHOWN, TRIALS, Knob, Side
from rejection_lab.lessons.pitfalls.figures import ball_in_cube
from rejection_lab.model.i18n import Translator
from sampler.magnitude import format_log
from sampler.methods import log_ball_rate, run_ball


@dataclass(frozen=True)
class InACube:
    knob: Knob

    def set_up(self, value: float, t: Translator) -> Figure:
        names = t.section("pitfalls.dimension")
        return ball_in_cube.section_figure(int(value), int(max(self.knob.values)), names)

    def run(self, value: float, seed: int, t: Translator) -> list[Side]:
        return [_side(2, seed, ACCEPT, t), _side(int(value), seed, WRONG, t)]

    def elsewhere(self, value: float, seed: int) -> tuple[str, Mapping[str, str]]:
        return "dimensions", {
            "first": "curse",
            "scene": "ball",
            "d": f"{value:g}",
            "seed": str(seed),
        }


def _side(dimension: int, seed: int, colour: str, t: Translator) -> Side:
    run, log_rate = run_ball(dimension, TRIALS, seed), log_ball_rate(dimension)
    names = t.section("figure.names") | t.section("pitfalls.dimension")
    cells = {
        "kept": f"{run.accepted.sum():,}",
        "rate": f"{run.accepted.mean():.4f} ({format_log(log_rate, 3)})",
        "wait": f"{float(format_log(-log_rate, 3)):,.10g}",
        # The cube holds the whole ball, so the draws are exact.
        "distance": "0",
    }
    return Side(
        ball_in_cube.plane_figure(run, POINTS_SHOWN, names),
        ball_in_cube.coordinate_figure(run, dimension, colour, names),
        cells,
    )
