"""An experiment in one dimension: its pictures and its table."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rejection_lab.figures.cloud import cloud_figure
from rejection_lab.figures.colours import ACCEPT, WRONG
from rejection_lab.figures.curves import Curves
from rejection_lab.figures.histogram import bin_edges
from rejection_lab.figures.sketch import sketch
from rejection_lab.figures.style import Figure
from rejection_lab.lessons.pitfalls.experiment import POINTS_SHOWN, TRIALS, Knob, Side
from rejection_lab.lessons.pitfalls.figures.outcome import drawn_figure, set_up_figure, tails_figure
from rejection_lab.lessons.pitfalls.mistakes import Outcome
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve
from sampler import Problem
from sampler.magnitude import format_log
from sampler.sampling.diagnostics import estimate_area

Samplers = Callable[[Problem, float | None, int], tuple[Outcome, Outcome]]

_DISTANCE_PLACES = 5
# The test objects when the largest gap between two CDFs exceeds this, over the root of the count.
_KOLMOGOROV_1_PERCENT = 1.628


@dataclass(frozen=True)
class OnALine:
    """`setting` gives the pair and M (None for the smallest) at a value of the knob.

    `samplers` takes that problem, M and a seed. `rows` are those of the table, in order, and the
    row `tail` is the chance of the range `tail`.
    """

    knob: Knob
    setting: Callable[[float], tuple[Pair, float | None]]
    samplers: Samplers
    rows: tuple[str, ...]
    view: tuple[float, float] = (-0.05, 1.05)
    binned: tuple[float, float] = (0, 1)
    tail: Callable[[float], tuple[float, float]] | None = None
    log_scale: bool = False

    def set_up(self, value: float, t: Translator) -> Figure:
        top = max(_top(*self._envelope(one)) for one in self.knob.values)
        return set_up_figure(*self._envelope(value), top, t.section("figure.names"))

    def run(self, value: float, seed: int, t: Translator) -> list[Side]:
        pair, M = self.setting(value)
        outcomes = self.samplers(solve(pair), M, seed)
        shapes = [sketch(outcome.problem, self.view) for outcome in outcomes]
        top = max(_top(shape, one.run.log_M) for shape, one in zip(shapes, outcomes, strict=True))
        edges = bin_edges(self.binned, min(outcomes[0].run.samples.size, 1300))
        legend = {**t.section("figure.names"), "accepted": t("pitfalls.legend.kept")}
        sides = []
        for shape, outcome, colour in zip(shapes, outcomes, (ACCEPT, WRONG), strict=True):
            names = legend | ({"sampled": t("pitfalls.legend.sampled")} if colour == WRONG else {})
            if self.log_scale:
                upper = tails_figure(shape, outcome, colour, names)
            else:
                shown = POINTS_SHOWN * outcome.run.x.size // outcomes[0].run.x.size
                upper = cloud_figure(shape, outcome.run, names, shown, top=top)
            lower = drawn_figure(shape, outcome, edges, colour, names)
            remark = _remark_on_fit(outcome, t) if "fit" in self.rows else ""
            sides.append(Side(upper, lower, self._cells(outcome, value, t), remark))
        return sides

    def elsewhere(self, value: float, seed: int) -> tuple[str, Mapping[str, str]]:
        pair, M = self.setting(value)
        run = {"M": "auto" if M is None else f"{M:g}", "n": str(TRIALS), "seed": str(seed)}
        return "lab", pair.link_values() | run

    def _envelope(self, value: float) -> tuple[Curves, float]:
        pair, M = self.setting(value)
        problem = solve(pair)
        log_M = problem.bound.log_M if M is None else math.log(M)
        assert log_M is not None
        return sketch(problem, self.view), log_M

    def _cells(self, outcome: Outcome, value: float, t: Translator) -> dict[str, str]:
        problem, run = outcome.problem, outcome.run
        cells: dict[str, Callable[[], str]] = {
            "M": lambda: format_log(run.log_M),
            "g": lambda: problem.proposal.text,
            "trials": lambda: f"{run.x.size:,}",
            "kept": lambda: f"{run.samples.size:,}",
            "rate": lambda: f"{run.rate:.4f} ({outcome.rate:.4f})",
            "variance": lambda: f"{run.samples.var():.4f} ({outcome.variance:.4f})",
            "mean": lambda: f"{run.samples.mean():.6f}",
            "area": lambda: _estimated_area(outcome),
            "tail": lambda: _tail(outcome, self.tail, value),
            "distance": lambda: f"{round(outcome.distance, _DISTANCE_PLACES):.4g}",
            "fit": lambda: t(f"pitfalls.fit.{outcome.fit}"),
        }
        return {row: cells[row]() for row in self.rows}


def _top(curves: Curves, log_M: float) -> float:
    return 1.06 * math.exp(max(curves.log_peak_f, log_M + curves.log_peak_g))


def _remark_on_fit(outcome: Outcome, t: Translator) -> str:
    """A test can miss a small fault, and can raise a false alarm."""
    is_exact, draws = round(outcome.distance, _DISTANCE_PLACES) == 0, outcome.run.samples.size
    if is_exact:
        return t("pitfalls.false_alarm") if outcome.fit in ("doubtful", "misfit") else ""
    if outcome.fit != "fits":
        return ""
    sizes = {"gap": outcome.cdf_gap, "noticed": _KOLMOGOROV_1_PERCENT / math.sqrt(draws)}
    texts = {name: format_log(math.log(size), 2) for name, size in sizes.items()}
    key = "pitfalls.unnoticed" if sizes["gap"] < sizes["noticed"] else "pitfalls.lucky"
    return t(key, draws=f"{draws:,}", **texts)


def _estimated_area(outcome: Outcome) -> str:
    area = estimate_area(outcome.problem, outcome.run)
    assert area.true_log_Z is not None
    return f"{format_log(area.log_Z)} ({format_log(area.true_log_Z)})"


def _tail(
    outcome: Outcome, tail: Callable[[float], tuple[float, float]] | None, value: float
) -> str:
    assert tail is not None
    chance = outcome.chance_between(*tail(value))
    return f"{format_log(math.log(100 * chance), 2) if chance else 0}%"
