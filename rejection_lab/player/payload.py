"""The player's data, in parts that are each computed and encoded once for all visitors."""

import math
from typing import Any

import numpy as np

from rejection_lab.figures.curves import Curves, curves_of
from rejection_lab.figures.histogram import bin_edges
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.link import to_query
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.settings import Settings
from rejection_lab.model.verdict import explain, interval
from rejection_lab.player.axes import histogram_panel, main_plot, rate_panel
from rejection_lab.player.stops import reference_log_M, slider_stops
from sampler import Problem
from sampler.arrays import Floats
from sampler.inputs import AUTO, read_log_M
from sampler.magnitude import from_log

LAYERS = ("f", "envelope", "points", "panels")
SPEEDS = ("auto", "0.5", "2", "10", "100", "1000", "10000", "100000")
_LONGEST_CAPTION = 70
_CHECKPOINTS = 240


@shared
def curves(pair: Pair) -> Curves:
    return curves_of(solve(pair))


def payload(settings: Settings, t: Translator, **state: Any) -> list[bytes]:
    """JSON objects to merge. `state` overrides how the player starts and what it shows."""
    run = {**settings.pair.link_values(), "n": str(settings.trials), "seed": str(settings.seed)}
    start = {
        "trialsAddress": f"_lab/trials?{to_query(run)}",
        "at": settings.at,
        "M": settings.M,
        "typedM": settings.M,
        "speed": SPEEDS[0],
        "speeds": SPEEDS,
        "layers": LAYERS,
        "allLayers": LAYERS,
        "view": "normal",
        "answer": 0,
        "lang": t.lang,
    }
    return [
        _plots(settings.pair, settings.trials),
        _stops(settings.pair, settings.M),
        _words(settings.pair, t),
        encode(start | state),
    ]


@shared
def _plots(pair: Pair, trials: int) -> bytes:
    problem, shape = solve(pair), curves(pair)
    law, discrete = problem.target.law, problem.target.discrete
    bins = _bins(problem, shape, trials)
    span = bins["width"] * bins["count"]
    limits = (bins["start"] - span / 50, bins["start"] + span * 1.02)
    checkpoints = np.unique(np.geomspace(1, trials, _CHECKPOINTS).round()).astype(int)
    plots = {
        "trials": trials,
        "discrete": discrete,
        "figures": {
            "main": main_plot(shape, discrete),
            "rate": rate_panel(trials),
            "histogram": histogram_panel(shape, law, limits, discrete),
        },
        "curves": {
            "x": shape.plot_x,
            "logF": _for_browser(shape.log_f),
            "logG": _for_browser(shape.log_g),
            "logPeakF": shape.log_peak_f,
            "logPeakG": shape.log_peak_g,
            "logUnit": shape.log_unit,
            "power": shape.power,
            "floor": max(
                float(np.nanmin([0, *shape.f])), -math.exp(shape.log_peak_f - shape.log_unit)
            ),
        },
        "bins": bins,
        "checkpoints": checkpoints,
        "narrowing": np.round(checkpoints**-0.5, 6),
        "law": law and {"mean": law.mean, "variance": law.variance},
        "normalised": law is not None and abs(law.log_Z) < 1e-6,
        "momentsKnown": law is not None and law.moments_known,
    }
    return encode(plots)


def _for_browser(logs: Floats) -> Floats:
    """JSON has no infinities."""
    return logs.clip(-1e18, 1e18).round(5)


def _bins(problem: Problem, shape: Curves, trials: int) -> dict[str, Any]:
    law, log_M = problem.target.law, problem.bound.log_M
    view = shape.view if law is None else law.view
    rate = 0.5 if law is None or log_M is None else math.exp(min(law.log_Z - log_M, 0))
    edges = bin_edges(view, trials * rate, discrete=problem.target.discrete)
    start, count = edges[0], edges.size - 1
    width = (edges[-1] - start) / count
    peak = 4 / (width * count)
    if law is not None:
        # A needle's own height would flatten every bar.
        tallest_bar = np.diff(law.cdf(edges)).max() / width
        peak = min(from_log(shape.log_peak_f - law.log_Z), 2 * tallest_bar)
    return {"start": start, "width": width, "count": count, "peak": peak}


@shared
def _stops(pair: Pair, M: str) -> bytes:
    problem = solve(pair)
    typed = None if M == AUTO else (read_log_M(M), M)
    return encode({"stops": slider_stops(problem, reference_log_M(problem, curves(pair)), typed)})


@shared
def _words(pair: Pair, t: Translator) -> bytes:
    target = solve(pair).target
    formula = min(pair.f.strip(), target.formula.text, key=len)
    if len(formula) > _LONGEST_CAPTION:
        formula = f"{formula[:_LONGEST_CAPTION]}…"
    name = "ln f(x)" if target.log else "f(x)"
    caption = t(
        "player.caption",
        f=f"{name} = {formula}",
        support=interval(*target.support),
        g=solve(pair).proposal.text,
    )
    return encode({"text": t.section("player"), "caption": caption, "verdict": explain(pair, t)})
