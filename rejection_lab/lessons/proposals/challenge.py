"""The challenge: tune g by hand, and see how close that comes to the best of its family."""

import math
from fractions import Fraction

from rejection_lab import ui
from rejection_lab.lessons.proposals.contest import show_cloud
from rejection_lab.lessons.proposals.hint import hint
from rejection_lab.lessons.proposals.tuning_cache import EXAMPLES, Study, percent
from rejection_lab.model.i18n import PageError
from rejection_lab.model.labels import family_label, parameter_label
from rejection_lab.model.link import Changes
from rejection_lab.model.pair import formula_of, read_pair
from rejection_lab.model.verdict import describe
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui.charts import show_typeset
from rejection_lab.ui.controls import button, choice, show_error, show_text, slider
from rejection_lab.ui.slider_text import picture_and_words
from rejection_lab.ui.slides import is_slide, off_slide
from rejection_lab.ui.story import tell
from sampler import InputError
from sampler.proposal import Distribution
from sampler.proposals import Tuned, round_step

OWN = "own"
_ROUNDS = {"half_normal": "exponential(2.5)", "bumps": "normal(-2,4)", "beta": "cauchy(0.7,0.5)"}
# The least share of the best rate that earns each remark.
_REMARKS = (("perfect", 0.995), ("close", 0.9), ("far", 0))


def round_of(visit: Visit) -> str:
    return visit.option("round", (*_ROUNDS, OWN), visit.link.defaults["round"])


def challenge_of(visit: Visit, own: Study) -> tuple[Study, Distribution]:
    """The round's target and the g that it starts from."""
    if (name := round_of(visit)) == OWN:
        return own, own.mistuned
    study = Study(read_pair({**EXAMPLES[name].link_values(), "g": ""}))
    return study, _of_a_family(study, _ROUNDS[name])


def read_try(
    visit: Visit, study: Study, start: Distribution
) -> tuple[Distribution, InputError | None]:
    """The visitor's g: `start` if there is none, and the last good one if it is bad."""
    visit.link.update({"try": visit.link["try"].strip() or start.text})
    g, error = visit.read(["try"], lambda values: _of_a_family(study, values["try"]))
    return g or start, error


def _of_a_family(study: Study, text: str) -> Distribution:
    if not isinstance(g := study.read(text), Distribution):
        raise PageError("lesson.needs_family", field="g")
    return g


def show_challenge(visit: Visit, own: Study) -> None:
    t = visit.t
    options = {name: t(f"proposals.challenge.round.{name}") for name in (*_ROUNDS, OWN)}
    fresh = {"try": None, "reveal": None}
    with off_slide(visit):
        ui.markdown(t("proposals.prose.challenge"))
        choice(visit, "round", t("proposals.challenge.pick"), options, "pills", fresh)
    study, start = challenge_of(visit, own)
    g, error = read_try(visit, study, start)
    start = start if g.family is start.family else study.fitted(g.family.name)
    picture, words = picture_and_words("challenge")
    with picture:
        show_cloud(visit, study, "challenge", g)
    with words:
        show_typeset("challenge", f"f = {formula_of(study.pair.f).latex}")
        show_text(t("proposals.challenge.family", family=family_label(t, g.family.name)))
        if error:
            show_error(visit, "try", error)
        for place in range(len(g.values)):
            _slider(visit, study, start, g, place)
        _score(visit, study, g)
    if is_slide(visit):
        _tell_answer(visit, g, study.best(g.family.name))


def _tell_answer(visit: Visit, g: Distribution, best: Tuned) -> None:
    """The best g is named, and then tried."""
    is_named, text = visit.link["reveal"].strip() == "1", best.proposal.text
    stops: list[Changes] = [{"try": None, "reveal": None}, {"reveal": "1"}, {"try": text}]
    place = 0 if not is_named else 2 if g.text == text else 1
    tell(visit, *((stops, place) if best.log_rate is not None else ([], -1)))


def _slider(visit: Visit, study: Study, start: Distribution, g: Distribution, place: int) -> None:
    parameter, value = g.family.parameters[place], g.values[place]
    best = study.best(g.family.name).proposal
    ends = [*study.tuner.range_of(best, place), start.values[place], value]
    step = round_step(parameter, (max(ends) - min(ends)) / 3)
    lo, hi = math.floor(min(ends) / step) * step, math.ceil(max(ends) / step) * step
    lo = lo if parameter.domain in ("real", "integer") else min(max(lo, step), Fraction(value))
    label = parameter_label(visit.t, parameter)
    slider(f"try.{place}", label, value, float(lo), float(hi), float(step))


def _score(visit: Visit, study: Study, g: Distribution) -> None:
    t, log_rate, best = visit.t, study.log_rate(g), study.best(g.family.name)
    if log_rate is None or best.log_rate is None:
        show_text(describe(study.problem(g), t), "warning")
    else:
        share = math.exp(min(log_rate - best.log_rate, 0))
        remark = next(name for name, least in _REMARKS if share >= least)
        score = t("proposals.challenge.score", score=math.floor(100 * share + 0.5))
        style = f'style="--share: {share:.1%}" data-testid="challenge-score"'
        ui.html(f'<span class="rl-meter rl-score" {style}>{score}</span>')
        advice = hint(curves(study.under(g)), study.problem(g).bound, t) if remark == "far" else ""
        show_text(t(f"proposals.challenge.{remark}", rate=percent(log_rate), hint=advice))
    if best.log_rate is None:
        return
    if visit.option("reveal", ("0", "1"), "0") == "1":
        facts = {"g": best.proposal.text, "rate": percent(best.log_rate)}
        show_text(t("proposals.challenge.answer", **facts), "good")
    else:
        button("reveal", t("proposals.challenge.reveal"), {"reveal": "1"})
