"""The parts of the lesson on envelopes that tighten themselves."""

from dataclasses import dataclass, replace
from typing import Any

from rejection_lab import ui
from rejection_lab.figures.histogram import bin_edges, histogram_figure
from rejection_lab.figures.style import Frame
from rejection_lab.lessons.adaptive.failure import Failure, visible_failure
from rejection_lab.lessons.adaptive.figures.cost import cost_figure
from rejection_lab.lessons.adaptive.figures.hull import FIXED, HullPlot
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_figure, show_frames
from rejection_lab.ui.controls import seed_field, show_link, show_text
from rejection_lab.ui.problem_picker import pick_lesson_target
from rejection_lab.ui.slides import is_slide, off_slide, show_points
from sampler.methods import Adaptive, History

EXAMPLES = {
    "normal": Pair("exp(-x^2/2)", "-inf", "inf", "auto"),
    "gamma": Pair("x^2*exp(-x)", "0", "inf", "auto"),
    "beta": Pair("20x(1-x)^3", "0", "1", "auto"),
    "logistic": Pair("exp(-x^2/8)/(1+exp(-3x))^2", "-inf", "inf", "auto"),
    "bumps": Pair("exp(-(x+2)^2/2)+0.7exp(-(x-2)^2)", "-inf", "inf", "auto"),
    "ripples": Pair("exp(-x^2/2)*(2+sin(5x))", "-inf", "inf", "auto"),
    "heavy": Pair("(1+x^2/3)^(-2)", "-inf", "inf", "auto"),
}
_TRIALS = 2000
# Every one of the first evaluations is a frame; later ones change too little to be seen singly.
_STAGES = (*range(16), 18, 21, 25, 30, 40, 50, 65, 80, 100)
_STOPS = (0, 1, 2, 3, 6, 12)
_MOST_TRIALS_DRAWN = 800
_MOVING = ("x", "y", "marker")


@dataclass(frozen=True)
class Scene:
    pair: Pair
    seed: int

    @property
    def dent(self) -> float | None:
        return _method(self.pair).dent


def pick_scenes(visit: Visit) -> tuple[Scene | None, bool, Scene]:
    """The last good scene, whether it is the one typed, and a scene on which tangents fail."""
    titles = {visit.t(f"adaptive.examples.{name}"): pair for name, pair in EXAMPLES.items()}
    wide, narrow = (ui.box(), ui.box()) if is_slide(visit) else ui.columns([7, 1])
    with narrow, off_slide(visit):
        seed = seed_field(visit)

    def scene(pair: Pair) -> Scene:
        return Scene(replace(pair, g="auto"), seed)

    with wide:
        pair, error = pick_lesson_target(visit, titles, lambda one: _histories(scene(one)))
        if visit.link["discrete"] == "1":
            target = {key: visit.link[key] for key in ("f", "lo", "hi", "discrete")}
            show_link(visit, visit.t("adaptive.discrete"), "lab", {**target, "g": "auto"})
    own = None if pair is None else scene(pair)
    return own, not error, own if own and own.dent is not None else scene(EXAMPLES["bumps"])


def show_tightening(visit: Visit, scene: Scene, key: str) -> None:
    t = visit.t
    figure, frames = tightening(scene, t)
    label, description = t("adaptive.slider"), t("adaptive.hull_description")
    stops = sorted({*_STOPS, frames[-1]["value"]})
    show_frames(visit, key, label, figure, frames, description, 24, playable=True, stops=stops)


def show_lead(visit: Visit, scene: Scene, *, as_typed: bool) -> None:
    if not as_typed:
        show_text(visit.t("adaptive.lead_stale"))
    elif scene.dent is None:
        ui.markdown(visit.t("adaptive.lead"))
    else:
        show_text(visit.t("adaptive.lead_dented", where=_method(scene.pair).dent_text), "warning")


def show_lab_link(visit: Visit, scene: Scene) -> None:
    show_link(visit, visit.t("shell.open_in_lab"), "lab", scene.pair.link_values())


def show_savings(visit: Visit, scene: Scene) -> None:
    t = visit.t
    figure, facts = _savings(scene, t)
    words, picture = ui.columns([2, 3], gap="medium")
    with words:
        show_points(visit, t("adaptive.prose.squeeze", **facts))
    with picture:
        show_figure("cost", figure, t("adaptive.cost_description"), 17)


def show_failure(visit: Visit, scene: Scene) -> None:
    t = visit.t
    failure, figure = _failure(scene.pair, t)
    what = t(f"adaptive.prose.{failure}", where=_method(scene.pair).dent_text)
    show_points(visit, f"{what}\n\n{t('adaptive.prose.failure')}")
    show_figure("failure", figure, t("adaptive.failure_description"), 19)


def show_result(visit: Visit, scene: Scene) -> None:
    t = visit.t
    figure, facts = _result(scene, t)
    words, picture = ui.columns([2, 3], gap="medium")
    with words:
        show_points(visit, t("adaptive.prose.result", **facts))
        with off_slide(visit):
            show_lab_link(visit, scene)
    with picture:
        show_figure("draws", figure, t("adaptive.draws_description"), 17)


@shared
def _method(pair: Pair) -> Adaptive:
    return Adaptive(solve(pair).target)


@shared
def _histories(scene: Scene) -> dict[str, History[Any]]:
    """Each method that works on the target, the better one first."""
    method = _method(scene.pair)
    steps: dict[str, History[Any]] = {"steps": method.with_steps(_TRIALS, scene.seed)}
    if method.dent is not None:
        return steps
    return {"tangents": method.with_tangents(_TRIALS, scene.seed), **steps}


@shared
def tightening(scene: Scene, t: Translator) -> tuple[bytes, list[Frame]]:
    kind, history = next(iter(_histories(scene).items()))
    plot = HullPlot(curves(scene.pair), t, history.hulls[0])
    frames: list[Frame] = []
    for stage in _STAGES:
        if stage >= len(history.hulls) or history.trials_before(stage) > _MOST_TRIALS_DRAWN:
            break
        moving = (
            {name: trace[name] for name in _MOVING if name in trace}
            for trace in plot.stage(history, stage)
        )
        frames.append(
            {
                "value": stage,
                "text": str(stage),
                "caption": _caption(history, stage, kind, t),
                "traces": {str(index): trace for index, trace in enumerate(moving, start=FIXED)},
            }
        )
    return encode(plot.base(plot.stage(history, 0))), frames


def _caption(history: History[Any], stage: int, kind: str, t: Translator) -> str:
    made = history.trials_before(stage)
    event = "start" if stage == 0 else "accepted" if history.accepted[made - 1] else "rejected"
    rate = t("adaptive.rate", rate=f"{history.rates[stage]:.1%}")
    return rate + t(f"adaptive.{kind}_caption.{event}", trial=made)


@shared
def _savings(scene: Scene, t: Translator) -> tuple[bytes, dict[str, str]]:
    histories = _histories(scene)
    best = next(iter(histories.values()))
    facts = {
        "trials": f"{_TRIALS:,}",
        "evaluations": f"{best.evaluated.sum():,}",
        # Rounded down, as any work at all is less than a saving of 100%.
        "saved": f"{(~best.evaluated).sum() * 1000 // _TRIALS / 1000:.1%}",
    }
    return encode(cost_figure(histories, t)), facts


@shared
def _failure(pair: Pair, t: Translator) -> tuple[Failure, bytes]:
    shape, hull = curves(pair), _method(pair).broken_hull()
    failure = visible_failure(shape, hull)
    return failure, encode(HullPlot(shape, t).failure(hull, failure))


@shared
def _result(scene: Scene, t: Translator) -> tuple[bytes, dict[str, str]]:
    history, method = _histories(scene)["steps"], _method(scene.pair)
    facts = {
        "trials": f"{_TRIALS:,}",
        "draws": f"{len(history.samples):,}",
        "first": f"{history.rates[0]:.1%}",
        "last": f"{history.rates[-1]:.1%}",
        "auto": f"{method.rate(solve(scene.pair).bound.log_M or 0.0):.1%}",
    }
    shape, draws = curves(scene.pair), history.samples
    edges = bin_edges(shape.view, len(draws))
    names = t.section("figure.names") | {"draws": t("adaptive.draws"), "f": t("adaptive.rescaled")}
    return encode(histogram_figure(shape, method.log_Z, draws, edges, names)), facts
