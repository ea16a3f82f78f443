"""The fields for f and its support, on the Lab and on every lesson that takes a typed f.

Only f and its switch decide whether f is discrete; a g of the other kind is an error.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

from rejection_lab.model.i18n import PageError
from rejection_lab.model.last_good import Reading
from rejection_lab.model.link import Changes
from rejection_lab.model.pair import (
    Pair,
    formula_of,
    is_discrete,
    read_guarded,
    solve,
    stated_support,
    working_g,
)
from rejection_lab.model.verdict import describe, interval
from rejection_lab.model.visit import Visit
from rejection_lab.ui import layout
from rejection_lab.ui.charts import show_typeset
from rejection_lab.ui.controls import button, link_field, show_error, show_text, switch
from rejection_lab.ui.elements import Choice, add
from rejection_lab.ui.slides import off_slide
from sampler import InputError
from sampler.magnitude import format_log
from sampler.proposal import Proposal
from sampler.proposals import FormulaProposal, Mixture

LESSON_KEYS = ("f", "lo", "hi", "discrete")
_OTHER_KIND = ("problem.needs_continuous", "problem.needs_discrete")


def pick_example(visit: Visit, examples: Mapping[str, Changes], chosen: str | None) -> None:
    """`examples` maps titles to the edits that open them."""
    label, placeholder = visit.t("lab.example"), visit.t("lab.choose_example")
    add(Choice("example", label, examples, chosen, placeholder=placeholder))


def support_fields(visit: Visit, width: int | None = None) -> None:
    for key in ("lo", "hi"):
        link_field(visit, key, visit.t(f"lab.{key}"), width=width)


def discrete_switch(visit: Visit) -> None:
    """A formula that is discrete by itself holds the switch on."""
    fixed = is_discrete({"f": visit.link["f"]})
    switch("discrete", visit.t("lab.discrete"), visit.link["discrete"] == "1", disabled=fixed)


def show_proposal(visit: Visit, name: str, g: Proposal, symbol: str = "g") -> None:
    """A mixture or a formula as it was read, and what it was divided by to give it area 1."""
    if not isinstance(g, Mixture | FormulaProposal):
        return
    relation = r"\propto" if g.log_divisor else "="
    show_typeset(name, f"{symbol} {relation} {g.latex}")
    if g.log_divisor:
        area, over = format_log(g.log_divisor, 4), interval(*g.support)
        key = "course.normalised_sum" if g.discrete else "course.normalised"
        show_text(visit.t(key, area=area, range=over))


def show_named(g: Proposal, name: str = "g", symbol: str = "g") -> None:
    """What g is, for a slide, which has no field for it."""
    show_typeset(f"named-{name}", rf"\textstyle {symbol}\colon\ {g.latex}")


def show_proposal_error(visit: Visit, key: str, error: InputError, name: str = "") -> None:
    """A bad g under `key`. One of the wrong kind gets a button for each repair that works."""
    show_error(visit, key, error, name)
    if error.code not in _OTHER_KIND:
        return
    t, link, name = visit.t, visit.link, name or key
    if g := working_g({**link.values, "g": ""}):
        label = t("verdict.repair.use", g=g.replace("*", r"\*"))
        button(f"fix-{name}-use", label, {key: g}, wide=True)
    other = "0" if link["discrete"] == "1" else "1"
    if working_g({**link.values, "g": link[key], "discrete": other}):
        label = t("verdict.repair.discrete" if other == "1" else "verdict.repair.continuous")
        button(f"fix-{name}-kind", label, {key: link[key], "discrete": other}, wide=True)


def follow_target(edit: Changes, also: Changes) -> Changes:
    """What an edit of a lesson's target brings with it: a stated range, and the changes `also`."""
    if edit.keys().isdisjoint(LESSON_KEYS):
        return {}
    return {**also, **stated_support(edit.get("f") or "")}


def lesson_target(visit: Visit, check: Callable[[Pair], object] = lambda _: None) -> Reading[Pair]:
    """The target of a lesson's link, with the g suggested for it. It is a density, and has a law.

    `check` raises an InputError for any other target that the lesson cannot use.
    """
    link = visit.link
    if "f" in link.values:
        # A link with an f but no ends means the formula's own range, as in the Lab.
        link.update({"lo": "", "hi": ""} | link.values)

    def read(values: Mapping[str, str]) -> Pair:
        problem = solve(pair := read_guarded(values))
        if problem.target.flaw and problem.target.flaw.verdict != "unknown":
            raise PageError("lesson.no_density", field="f", reason=describe(problem, visit.t))
        if problem.target.flaw or problem.target.law is None:
            raise PageError("lesson.no_area", field="f")
        check(pair)
        return pair

    reading = visit.read(LESSON_KEYS, read)
    if reading.value and not reading.error:
        link.update({key: getattr(reading.value, key) for key in ("f", "lo", "hi")})
    return reading


def pick_lesson_target(
    visit: Visit, examples: Mapping[str, Pair], check: Callable[[Pair], object] = lambda _: None
) -> Reading[Pair]:
    """One row of fields, and the target that they mean. `examples` maps titles to targets."""
    pair, error = lesson_target(visit, check)
    edits = {
        title: {key: getattr(one, key) for key in LESSON_KEYS} for title, one in examples.items()
    }
    titles = (title for title, one in examples.items() if pair and pair == replace(one, g=pair.g))
    with off_slide(visit), layout.row("lesson-target", "xsmall"):
        pick_example(visit, edits, None if error else next(titles, None))
        link_field(visit, "f", visit.t("lab.formula"))
        support_fields(visit, width=110)
        discrete_switch(visit)
    with layout.box("lesson-echo", "xsmall"):
        if error is None:
            show_typeset("f", f"f = {formula_of(visit.link['f']).latex}")
        else:
            show_target_error(visit, error, LESSON_KEYS, has_last=pair is not None)
    return Reading(pair, error)


def show_target_error(
    visit: Visit, error: InputError, keys: tuple[str, ...], *, has_last: bool
) -> None:
    """The error of one of these keys, and what the page shows meanwhile."""
    key = error.field if error.field in keys else "f"
    show_error(visit, key, error)
    show_text(visit.t("shell.last_target" if has_last else "shell.no_scene"))
