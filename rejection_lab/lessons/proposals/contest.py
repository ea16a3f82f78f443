"""Proposals against each other: two side by side, and the best of every family in order."""

import math
import re
from html import escape

from rejection_lab import ui
from rejection_lab.figures.cloud import cloud_figure, cloud_top, plotted_log_M
from rejection_lab.figures.curves import Curves
from rejection_lab.lessons.proposals.picker import pick_g, read_g, show_verdict
from rejection_lab.lessons.proposals.tuning_cache import Study, percent
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.labels import family_label
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_figure
from rejection_lab.ui.controls import button, show_link, show_text
from rejection_lab.ui.slides import is_slide, off_slide, point_reached, show_abridged
from rejection_lab.ui.story import tell
from sampler.magnitude import format_log
from sampler.proposal import Distribution, Proposal
from sampler.proposals import Tuned, ranked

_TRIALS, _SEED = 600, 4
_ON_A_SLIDE = 8


def rival_of(visit: Visit, study: Study, g: Proposal) -> Proposal:
    rivals = ("geometric", "poisson") if g.discrete else ("cauchy", "laplace")
    is_taken = isinstance(g, Distribution) and g.family.name == rivals[0]
    return read_g(visit, study, "g2", study.fitted(rivals[is_taken]))[0]


def show_pair(visit: Visit, study: Study, g: Proposal) -> None:
    t, rival = visit.t, rival_of(visit, study, g)
    show_abridged(visit, t("proposals.prose.pair"))
    top = max(cloud_top(*_drawn(study, one)) for one in (g, rival))
    # A slide shows one g, then both, and then both at their best.
    reached = point_reached(visit, 3) if is_slide(visit) else 2
    if reached == 3:
        g, rival = (_at_its_best(study, one) for one in (g, rival))
        show_text(t("proposals.both_best"))
    sides = (("left", "g", g), ("right", "g2", rival))[:reached]
    for column, (name, key, one) in zip(ui.columns([1, 1]), sides, strict=False):
        with column:
            pick_g(visit, study, name, key, one)
            show_cloud(visit, study, name, one, top)
            show_verdict(visit, study, one)
            with off_slide(visit):
                show_link(visit, t("shell.open_in_lab"), "lab", study.under(one).link_values())


def _at_its_best(study: Study, g: Proposal) -> Proposal:
    return study.best(g.family.name).proposal if isinstance(g, Distribution) else g


def show_cloud(
    visit: Visit, study: Study, name: str, g: Proposal, top: float | None = None
) -> None:
    show_figure(
        name, _cloud(study, g.text, top, visit.t), visit.t("proposals.cloud_description"), 19
    )


def _drawn(study: Study, g: Proposal) -> tuple[Curves, float]:
    return curves(study.under(g)), plotted_log_M(study.problem(g))


@shared
def _cloud(study: Study, text: str, top: float | None, t: Translator) -> bytes:
    g = study.read(text)
    problem, (shapes, log_M) = study.problem(g), _drawn(study, g)
    run = problem.run(_TRIALS, _SEED, format_log(log_M, 12))
    names = dict(t.section("figure.names"))
    if problem.bound.log_M is None:
        names["envelope"] = t("proposals.plot.stand_in", M=format_log(log_M, 3))
    return encode(cloud_figure(shapes, run, names, discrete=g.discrete, top=top))


def show_ranking(visit: Visit, study: Study, g: Proposal) -> None:
    t = visit.t
    is_ranked = visit.option("rank", ("0", "1"), "0") == "1"
    if is_slide(visit):
        tell(visit, [{"rank": None}, {"rank": "1"}], int(is_ranked))
    show_abridged(visit, t("proposals.prose.ranking"), *([] if is_ranked else [0, 1]))
    if not is_ranked:
        button("rank", t("proposals.rank"), {"rank": "1"}, primary=True)
        return
    results = []
    for family in study.tuner.families:
        ui.working(t("proposals.ranking", family=family_label(t, family.name)))
        results.append(study.best(family.name))
    heads = "".join(
        f"<th>{t(f'proposals.table.{name}')}</th>" for name in ("family", "g", "M", "rate")
    )
    works = [one for one in ranked(results) if one.log_rate is not None]
    works = works[:_ON_A_SLIDE] if is_slide(visit) else works
    rows = "".join(_row(visit, one, one.proposal.text == g.text) for one in works)
    table = f"<table><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>" if works else ""
    ui.html(f'<div class="rl-ranking" data-testid="ranking">{table}{_failures(t, results)}</div>')


def _row(visit: Visit, one: Tuned, in_use: bool) -> str:
    assert one.log_rate is not None and one.bound.log_M is not None
    link = {**visit.link.spelled_out(), "g": one.proposal.text, "at": ""}
    address = escape(visit.address("proposals", link))
    name = re.sub(r"[_(,]", r"\g<0><wbr>", escape(one.proposal.text))
    return (
        f'<tr aria-current="{str(in_use).lower()}">'
        f'<th scope="row">{family_label(visit.t, one.proposal.family.name)}</th>'
        f'<td><a class="rl-go" href="{address}">{name}</a></td>'
        f"<td>{format_log(one.bound.log_M, 4)}</td>"
        f'<td><span class="rl-meter" style="--share: {math.exp(one.log_rate):.1%}">'
        f"{percent(one.log_rate)}</span></td></tr>"
    )


def _failures(t: Translator, results: list[Tuned]) -> str:
    """The families that never work, gathered by the reason."""
    lines = []
    for verdict in ("no_finite_M", "support_not_covered", "unknown"):
        failed = [one.proposal.family.name for one in results if one.bound.verdict == verdict]
        if names := t("proposals.comma").join(family_label(t, name) for name in failed):
            lines.append(
                f'<p class="rl-note">{t(f"proposals.failed.{verdict}", families=names)}</p>'
            )
    return "".join(lines)
