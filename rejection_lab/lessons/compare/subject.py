"""The one target, and the one proposal, that all four methods are given."""

from dataclasses import replace

from rejection_lab import ui
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.pair import Pair, read_pair, solve
from rejection_lab.model.verdict import describe
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import link_field, seed_field, show_link, show_text
from rejection_lab.ui.problem_picker import pick_lesson_target, show_proposal, show_proposal_error
from rejection_lab.ui.slides import is_slide, off_slide
from sampler import InputError

_FROM_GALLERY = ("beta", "normal_laplace", "gamma", "bumps", "oscillating", "tail", "pole")
_OWN = {
    "islands": Pair("exp(-8(x+4)^2) + exp(-8(x-4)^2)", "-inf", "inf", "normal(0,4)"),
    "cauchy": Pair("1/(1+x^2)", "-inf", "inf", "cauchy(0,2)"),
    "poisson": Pair("poisson(3)", "0", "inf", "geometric(0.25)", discrete="1"),
}


def pick_subject(visit: Visit) -> tuple[Pair, int] | None:
    """The chosen f, g and seed. An empty g becomes the example's own, or else a suitable one."""
    t, link = visit.t, visit.link
    examples = {t(f"gallery.{name}.title"): GALLERY[name] for name in _FROM_GALLERY}
    examples |= {t(f"compare.example.{name}"): pair for name, pair in _OWN.items()}
    left, right = (ui.box(), ui.box()) if is_slide(visit) else ui.columns([7, 3], gap="xsmall")
    with left:
        pair = pick_lesson_target(visit, examples).value
    if pair is None:
        return None
    pair = next((one for one in examples.values() if replace(one, g=pair.g) == pair), pair)
    if not link["g"].strip():
        link.update({"g": pair.g})
    with right, off_slide(visit):
        row = ui.row("compare-proposal", gap="xsmall")
        with row, ui.box():
            link_field(visit, "g", t("lab.proposal"))
        with row, ui.box(width=95):
            seed = seed_field(visit)
        pair = _with_typed_g(visit, pair)
        if solve(pair).bound.verdict != "ok":
            show_text(t("compare.no_M", verdict=describe(solve(pair), t)), "warning")
        show_link(visit, t("shell.open_in_lab"), "lab", {**pair.link_values(), "seed": str(seed)})
    return pair, seed


def _with_typed_g(visit: Visit, pair: Pair) -> Pair:
    """A g that cannot be used gets a message, and the pair keeps the one it has."""
    typed = replace(pair, g=visit.link["g"], discrete=pair.discrete or "0")
    try:
        typed = read_pair(typed.link_values())
    except InputError as error:
        show_proposal_error(visit, "g", error)
        show_text(visit.t("shell.stand_in", g=pair.g))
        return pair
    show_proposal(visit, "g", solve(typed).proposal)
    return typed
