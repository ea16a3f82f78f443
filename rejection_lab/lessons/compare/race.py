"""All four methods with equal work: the controls, the two figures and the tables."""

from collections.abc import Iterable

from rejection_lab import ui
from rejection_lab.figures.cloud import rounded
from rejection_lab.lessons.compare import comparison
from rejection_lab.lessons.compare.comparison import (
    MARGIN,
    METHODS,
    RUNS,
    SET_UP_SHARE,
    Comparison,
    Quantity,
)
from rejection_lab.lessons.compare.figures.race import error_figure, worth_figure
from rejection_lab.model.cache import shared
from rejection_lab.model.i18n import Translator
from rejection_lab.model.pair import Pair, solve
from rejection_lab.model.visit import Visit
from rejection_lab.ui.charts import show_figure
from rejection_lab.ui.controls import choice, show_text
from rejection_lab.ui.slides import is_slide, show_abridged
from rejection_lab.ui.story import tell
from sampler.inputs import is_auto
from sampler.magnitude import format_log

BUDGETS = (300, 1000, 3000, 10_000)
_HEIGHT = 13
# An error in the CDF that shows in a histogram.
_COARSE = 0.02
# A chain that seems worth this many times its real effective size has missed a part of f.
_DECEIVING = 3


def show_race(visit: Visit, pair: Pair, seed: int) -> None:
    t, target = visit.t, solve(pair).target
    with ui.row(gap="medium"):
        sizes = {str(size): f"{size:,}" for size in BUDGETS}
        wanted = int(choice(visit, "budget", t("compare.budget"), sizes, "pills"))
        kinds = {name: t(f"compare.quantity.{name}") for name in ("mean", "tail")}
        kind = choice(visit, "estimate", t("compare.quantity.label"), kinds, "pills")
    if is_slide(visit):
        tell(visit, [{"budget": size} for size in sizes], BUDGETS.index(wanted))
    most = min(wanted, comparison.largest_budget(target))
    budget = max((size for size in BUDGETS if size <= most), default=BUDGETS[0])
    if budget < wanted:
        show_text(t("compare.too_costly", budget=f"{budget:,}"), "warning")
    if (quantity := _quantity(visit, pair, kind)) is None:
        return
    ui.working(t("compare.running", runs=RUNS))
    outcome = _compared(pair, quantity, budget, seed)

    names = t.section("compare.name") | t.section("compare.axis")
    left, right = ui.columns([1, 1], gap="medium")
    with left:
        figure = worth_figure(outcome, budget, names)
        show_figure("worth", figure, t("compare.description.worth"), _HEIGHT)
        show_abridged(visit, _figures_table(outcome, t))
    with right:
        figure = error_figure(outcome, names)
        show_figure("errors", figure, t("compare.description.errors"), _HEIGHT)
        show_abridged(visit, _exactness_table(outcome, solve(pair).bound.verdict, t))
    warnings = list(_warnings(outcome, pair, t))
    # A slide has room for the table or for warnings.
    if is_slide(visit) and not warnings:
        ui.markdown(_figures_table(outcome, t))
    for warning in warnings:
        show_text(warning, "warning")


def show_counting(t: Translator) -> None:
    shares = {"share": f"{SET_UP_SHARE:.0%}", "margin": f"{MARGIN:.0%}"}
    ui.markdown(t("compare.prose.counting", runs=RUNS, **shares))


@shared
def _compared(pair: Pair, quantity: Quantity, budget: int, seed: int) -> Comparison:
    return comparison.compare(solve(pair), quantity, budget, seed)


def _quantity(visit: Visit, pair: Pair, kind: str) -> Quantity | None:
    """What to estimate, announced with its true value."""
    t, target = visit.t, solve(pair).target
    assert target.law is not None
    mean = comparison.mean_of(target.law) if kind == "mean" else None
    quantity = mean or comparison.tail_of(target.law, discrete=target.discrete)
    if quantity is None:
        show_text(t("compare.one_value"), "warning")
    elif quantity.threshold is None:
        show_text(t("compare.truth.mean", truth=_mean_text(pair), runs=RUNS))
    else:
        values = {"threshold": f"{quantity.threshold + 0.0:.15g}", "truth": f"{quantity.truth:.4g}"}
        instead = t("compare.truth.instead") if kind == "mean" else ""
        show_text(instead + t("compare.truth.tail", runs=RUNS, **values))
    return quantity


def _mean_text(pair: Pair) -> str:
    """To the digits that matter beside the spread, so that a mean of 1e-17 reads as 0."""
    problem = solve(pair)
    assert problem.mean is not None and problem.variance is not None
    return f"{float(rounded(problem.mean, problem.variance**0.5 * 10)) + 0.0:.15g}"


def _table(t: Translator, columns: Iterable[str], align: str, rows: list[list[str]]) -> str:
    heads = [t(f"compare.column.{name}") for name in columns]
    named = ([t(f"compare.name.{method}"), *row] for method, row in zip(METHODS, rows, strict=True))
    lines = [["", *heads], [":--", *(align for _ in heads)], *named]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _size(effective: float) -> str:
    return f"{effective:,.{0 if effective >= 10 else 1}f}"


def _figures_table(outcome: Comparison, t: Translator) -> str:
    rows = [
        [
            f"{result.set_up:,}",
            f"{result.draws:,.0f}",
            _size(result.effective),
            "–" if result.error is None else f"{result.error:#.2g}".rstrip("."),
        ]
        for result in map(outcome.results.__getitem__, METHODS)
    ]
    return _table(t, ("set_up", "draws", "effective", "error"), "--:", rows)


def _exactness_table(outcome: Comparison, verdict: str, t: Translator) -> str:
    inverse = "no_table" if outcome.table_error is None else "table"
    rejection = {"ok": "missed", "unknown": "unknown"}.get(verdict, "no_M")
    exact = [
        t(f"compare.exact.{inverse}", error=f"{outcome.table_error or 0:.1g}"),
        t(f"compare.exact.{'yes' if outcome.M_is_valid else rejection}"),
        t(f"compare.exact.{'uncovered' if verdict == 'support_not_covered' else 'weighted'}"),
        t("compare.exact.limit"),
    ]
    independent = [t(f"compare.{'no' if one == 'metropolis' else 'yes'}") for one in METHODS]
    rows = [list(row) for row in zip(exact, independent, strict=True)]
    return _table(t, ("exact", "independent"), ":--", rows)


def _warnings(outcome: Comparison, pair: Pair, t: Translator) -> Iterable[str]:
    if is_auto(solve(pair).proposal.text):
        yield t("compare.auto")
    if (outcome.table_error or 0) > _COARSE:
        yield t("compare.coarse", error=f"{outcome.table_error:.2g}")
    bound, pooled = solve(pair).bound, outcome.results["metropolis"].effective
    if bound.verdict == "ok" and not outcome.M_is_valid:
        yield t("compare.missed", found=format_log(outcome.log_M), M=bound.M_text)
    if bound.verdict in ("no_finite_M", "support_not_covered"):
        yield t("compare.futile")
    if outcome.seeming > _DECEIVING * pooled:
        yield t("compare.apart", alone=_size(outcome.seeming), pooled=_size(pooled), runs=RUNS)
    for method, result in outcome.results.items():
        if failed := RUNS - len(result.errors):
            yield t("compare.failed", method=t(f"compare.name.{method}"), failed=failed, runs=RUNS)
