"""The opening scene: a slider on one parameter of g, with the envelope and M following it."""

import math

from rejection_lab.figures.style import Frame
from rejection_lab.lessons.proposals.contest import show_cloud
from rejection_lab.lessons.proposals.figures.sweep import SweepPlot
from rejection_lab.lessons.proposals.picker import pick_g, read_g, show_verdict
from rejection_lab.lessons.proposals.tuning_cache import Study, percent
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import Translator
from rejection_lab.model.labels import parameter_label
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_frames
from rejection_lab.ui.controls import pick, show_link
from rejection_lab.ui.slides import is_slide, off_slide, show_abridged, show_points
from sampler.expr import to_text
from sampler.magnitude import format_log
from sampler.proposal import Distribution, Proposal
from sampler.proposals import Sweep


def show_opening(visit: Visit, study: Study) -> Proposal:
    """Returns the g that is shown. Only a named family has a parameter for the slider."""
    t, g = visit.t, read_g(visit, study, "g", study.first_try)[0]
    if isinstance(g, Distribution):
        show_abridged(visit, t("proposals.lead"))
        return _show_valley(visit, study, g)
    show_abridged(
        visit, t("proposals.automatic" if study.is_last_resort(g) else "proposals.no_slider")
    )
    show_cloud(visit, study, "fixed", g)
    pick_g(visit, study, "tuned", "g", g)
    show_verdict(visit, study, g)
    with off_slide(visit):
        show_link(visit, t("shell.open_in_lab"), "lab", study.under(g).link_values())
    if is_slide(visit):
        show_points(visit, t("proposals.prose.valley"))
    return g


def _show_valley(visit: Visit, study: Study, base: Distribution) -> Distribution:
    """Returns the g that the slider stands at."""
    t, link = visit.t, visit.link
    place = _varied(visit, base)
    sweep = _sweep(study, base.text, place)
    # A link with no position, or a bad one, means the value that g itself has.
    link.defaults["at"] = repr(base.values[place])
    plot, frames = valley_frames(study, base.text, place, t)
    label = f"{parameter_label(t, base.family.parameters[place])} ="
    description, stops = t("proposals.valley_description"), _stops(sweep, frames)
    frame = show_frames(visit, "at", label, plot, frames, description, 19, stops=stops)
    g = sweep.proposals[frames.index(frame)]

    pick_g(visit, study, "tuned", "g", g)
    if len(parameters := {p.name: parameter_label(t, p) for p in g.family.parameters}) > 1:
        shown = g.family.parameters[place].name
        name = f"vary-{g.family.name}"
        with off_slide(visit):
            pick("vary", t("proposals.vary"), parameters, shown, "pills", {"g": g.text}, name)
    show_verdict(visit, study, g)
    return g


def _stops(sweep: Sweep, frames: list[Frame]) -> list[float]:
    """Far to each side of the best value, halfway back, and then the best."""
    best, last = int(sweep.log_M.argmin()), len(frames) - 1
    places = dict.fromkeys(place for place in (last, best // 4, 2 * best // 3) if place != best)
    return [frames[place]["value"] for place in (*places, best)]


def _varied(visit: Visit, g: Distribution) -> int:
    """The parameter named in the link, if this family has it; else the one that sets its tails."""
    parameters = g.family.parameters
    named = [place for place, one in enumerate(parameters) if one.name == visit.link["vary"]]
    sizes = [place for place, one in enumerate(parameters) if one.domain != "real"]
    return [*named, *sizes, 1][0]


@shared
def _sweep(study: Study, g: str, place: int) -> Sweep:
    base = study.read(g)
    assert isinstance(base, Distribution)
    return study.tuner.sweep(base, place)


@shared
def valley_frames(study: Study, g: str, place: int, t: Translator) -> tuple[bytes, list[Frame]]:
    base, sweep = study.read(g), _sweep(study, g, place)
    assert isinstance(base, Distribution)
    log_Z = study.tuner.log_Z
    names = t.section("figure.names") | t.section("proposals.plot")
    names["parameter"] = parameter_label(t, base.family.parameters[place])
    plot = SweepPlot(curves(study.under(base)), sweep, log_Z, names, base.discrete)
    figure, frames = encode(plot.base()), []
    for index, (proposal, log_M) in enumerate(zip(sweep.proposals, sweep.log_M, strict=True)):
        caption = t("proposals.caption.no_M")
        if math.isfinite(log_M):
            facts = {"M": format_log(log_M, 3), "trials": format_log(log_M - log_Z, 3)}
            caption = t("proposals.caption.valid", rate=percent(log_Z - log_M), **facts)
        value, text = proposal.values[place], to_text(proposal.arguments[place])
        frames.append(Frame(value=value, text=text, caption=caption, traces=plot.changes(index)))
    return figure, frames
