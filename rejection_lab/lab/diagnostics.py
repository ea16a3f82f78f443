"""The Lab's diagnostics, in a dialog over the scene that they check."""

from dataclasses import dataclass, field

from rejection_lab import ui
from rejection_lab.figures.diagnostics import Labels, qq_figure, ratio_figure, waits_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.settings import Settings
from rejection_lab.model.verdict import describe, explain
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.player.stops import reference_log_M
from rejection_lab.ui.charts import show_figure
from rejection_lab.ui.controls import show_text
from sampler import Problem, Run
from sampler.magnitude import format_log
from sampler.sampling import diagnostics

_PARTS = ("ratio", "qq", "waits")


@dataclass
class _Findings:
    figures: dict[str, bytes] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    fit: str = ""
    fits: bool = False
    area: str = ""
    quantiles: str = ""


def show_diagnostics(visit: Visit, settings: Settings) -> None:
    if visit.option("show", ("diagnostics",), ""):
        with ui.dialog(visit.t("player.diagnostics"), {"show": None}):
            _show(_examine(settings, visit.t), visit.t)


def _show(findings: _Findings, t: Translator) -> None:
    show_text(findings.fit, "good" if findings.fits else "warning")
    for column, part in zip(ui.columns([1] * len(_PARTS)), _PARTS, strict=True):
        if part in findings.figures:
            with column:
                title = t(f"diagnostics.{part}.title").replace("*", r"\*")
                ui.markdown(f"**{title}**")
                show_figure(part, findings.figures[part], findings.notes[part], height=15)
                show_text(findings.notes[part])
    area, quantiles = ui.columns([1, 2])
    for column, part in ((area, "area"), (quantiles, "quantiles")):
        if text := getattr(findings, part):
            with column:
                ui.markdown(f"**{t(f'diagnostics.{part}.title')}**\n\n{text}")


@shared
def _examine(settings: Settings, t: Translator) -> _Findings:
    problem, shape, findings = settings.problem, curves(settings.pair), _Findings()
    log_M = settings.log_M

    def labels(part: str) -> Labels:
        return lambda key: t(f"diagnostics.{part}.{key}")

    if not explain(settings.pair, t)["runnable"]:
        return _Findings(fit=describe(problem, t))
    curve = diagnostics.ratio_curve(problem, *_ratio_range(problem, shape.view))
    level = reference_log_M(problem, shape) if log_M is None else log_M
    discrete, too_small = problem.target.discrete, _too_small(problem, level)
    ratio = ratio_figure(curve, level, discrete, labels("ratio"), too_small=too_small)
    findings.figures["ratio"] = encode(ratio)
    findings.notes["ratio"] = t("diagnostics.ratio.note")
    if log_M is None:
        findings.fit = describe(problem, t)
        return findings
    run, at = problem.run(settings.trials, settings.seed, settings.M), settings.at
    findings.fit, findings.fits = fit_in_words(problem, run, at, t)
    points, waits = diagnostics.qq_points(problem, run, at), diagnostics.waits(problem, run, at)
    if points.observed is not None and points.true is not None:
        findings.figures["qq"] = encode(qq_figure(points, labels("qq")))
        findings.notes["qq"] = t("diagnostics.qq.note")
    if waits.mean is not None:
        findings.figures["waits"] = encode(waits_figure(waits, labels("waits")))
        means = {"mean": f"{waits.mean:.4g}", "true": f"{waits.true_mean:.4g}"}
        findings.notes["waits"] = t("diagnostics.waits.note", **means)
        findings.quantiles = _quantile_table(diagnostics.quantiles(problem, run, at), shape.view, t)
    findings.area = _area(diagnostics.estimate_area(problem, run, at), t) if at else ""
    return findings


def _ratio_range(problem: Problem, view: tuple[float, float]) -> tuple[float, float]:
    """The plot's range, stretched to where f/g is largest if that is not far."""
    (lo, hi), where = view, problem.bound.where
    width = hi - lo
    if where is not None and lo - 10 * width < where < hi + 10 * width:
        return min(lo, where - width / 40), max(hi, where + width / 40)
    return view


def _too_small(problem: Problem, log_M: float) -> bool:
    return problem.bound.verdict != "unknown" and not problem.bound.allows(log_M)


def fit_in_words(problem: Problem, run: Run, at: int, t: Translator) -> tuple[str, bool]:
    """What to make of the draws, and whether all is well. The verdict on M outranks the test."""
    fit, bound = diagnostics.run_fit(problem, run, at), problem.bound
    p = "p < 0.0001" if (fit.p_value or 0) < diagnostics.MISFIT_P else f"p = {fit.p_value:.2g}"
    facts = {"draws": f"{fit.draws:,}", "test": t(f"diagnostics.fit.{fit.test}"), "p": p}
    result = t(f"diagnostics.fit.{fit.state}", **facts)
    if bound.allows(run.log_M):
        chance = t("diagnostics.fit.chance") if fit.state == "doubtful" else ""
        return result + chance, fit.state == "fits"
    if bound.verdict == "unknown":
        return t("diagnostics.fit.both", verdict=describe(problem, t), result=result), False
    if fit.state == "fits":
        result = t("diagnostics.fit.unnoticed", **facts)
    verdict = describe(problem, t)
    if bound.verdict == "ok":
        verdict = t("diagnostics.fit.too_small", smallest=bound.M_text)
    return t("diagnostics.fit.wrong", verdict=verdict, result=result), False


def _area(estimate: diagnostics.AreaEstimate, t: Translator) -> str:
    logs = {"Z": estimate.log_Z, "lo": estimate.log_lo, "hi": estimate.log_hi}
    sentences = [t("diagnostics.area.estimate", **{key: format_log(v) for key, v in logs.items()})]
    if estimate.true_log_Z is not None:
        sentences.append(t("diagnostics.area.true", Z=format_log(estimate.true_log_Z)))
    if not estimate.valid:
        sentences.append(t("diagnostics.area.too_low"))
    return " ".join(sentences)


def _quantile_table(table: diagnostics.Quantiles, view: tuple[float, float], t: Translator) -> str:
    # Far from 0, four digits would not tell the quantiles apart.
    digits = 3 + len(str(int(max(map(abs, view)) / (view[1] - view[0]))))
    rows = [
        ["", *(f"{chance:.0%}" for chance in table.chances)],
        ["---"] * (len(table.chances) + 1),
    ]
    for name, values in (("draws", table.observed), ("true", table.true)):
        if values is not None:
            cells = (f"{value:.{digits}g}" for value in values)
            rows.append([t(f"diagnostics.quantiles.{name}"), *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
