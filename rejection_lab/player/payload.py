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
from rejection_lab.player.formulas import formulas
from rejection_lab.player.stops import reference_log_M, slider_stops
from sampler import Problem
from sampler.arrays import Floats
from sampler.inputs import AUTO, read_log_M
from sampler.magnitude import from_log

LAYERS = ("f", "envelope", "points", "panels")
SPEEDS = ("auto", "0.5", "2", "10", "100", "1000", "10000", "100000")
_LONGEST_CAPTION = 70
_CHECKPOINTS = 240
# The quantile of g at which the envelope has its handle for M.
_GRIP_AT = 0.1


@shared
def curves(pair: Pair) -> Curves:
    return curves_of(solve(pair))


@shared
def close_up(pair: Pair, zoom: tuple[float, float] | None) -> bytes:
    """The curves again, over the range of x that the visitor has chosen."""
    problem = solve(pair)
    return encode({"closeUp": zoom and _lines(curves_of(problem, zoom), problem.target.discrete)})


def payload(settings: Settings, t: Translator, **state: Any) -> list[bytes]:
    """JSON objects to merge. `state` overrides how the player starts and what it shows."""
    run = {**settings.pair.link_values(), "n": str(settings.trials), "seed": str(settings.seed)}
    start = {
        "trialsAddress": f"_lab/trials?{to_query(run)}",
        "at": settings.at,
        "stage": settings.stage,
        "zoom": settings.zoom,
        "M": settings.M,
        "typedM": settings.M,
        "speed": SPEEDS[0],
        "speeds": SPEEDS,
        "layers": LAYERS,
        "allLayers": LAYERS,
        "view": "normal",
        "answer": 0,
        "lang": t.lang,
        "names": t.names._asdict(),
    }
    return [
        _plots(settings.pair, settings.trials),
        close_up(settings.pair, settings.zoom),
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
        "figures": {"rate": rate_panel(trials), "histogram": histogram_panel(limits, discrete)},
        "curves": _lines(shape, discrete),
        "grip": on_proposal(problem, float(problem.proposal.quantile(_GRIP_AT))),
        "bins": bins,
        "checkpoints": checkpoints,
        "narrowing": np.round(checkpoints**-0.5, 6),
        "law": law and {"mean": law.mean, "variance": law.variance, "logZ": law.log_Z},
        "normalised": law is not None and abs(law.log_Z) < 1e-6,
        "momentsKnown": law is not None and law.moments_known,
    }
    return encode(plots)


def on_proposal(problem: Problem, x: float) -> dict[str, float]:
    """A point on g, for a handle to sit on."""
    return {"x": x, "logG": float(_for_browser(problem.proposal.log_pdf([x]))[0])}


def _lines(shape: Curves, discrete: bool) -> dict[str, Any]:
    below = np.minimum(np.nan_to_num(shape.f), 0)
    return {
        "figure": main_plot(shape.view, discrete),
        "x": shape.plot_x,
        "logF": _for_browser(shape.log_f),
        "logG": _for_browser(shape.log_g),
        "below": below.astype("f4") if below.any() else None,
        "logPeakF": shape.log_peak_f,
        "logPeakG": shape.log_peak_g,
        "logUnit": shape.log_unit,
        "power": shape.power,
        "floor": max(float(below.min(initial=0)), -math.exp(shape.log_peak_f - shape.log_unit)),
    }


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
    name = t.names.in_prose("ln f(x)" if target.log else "f(x)")
    caption = t(
        "player.caption",
        f=f"{name} = {formula}",
        support=interval(*target.support),
        g=solve(pair).proposal.text,
    )
    words = {"text": t.section("player"), "caption": caption, "verdict": explain(pair, t)}
    return encode(words | {"formulas": formulas(solve(pair), t)})
