"""The controls for f: a ready example, a typed formula, a named family or a table of weights."""

from rejection_lab import ui
from rejection_lab.lab import drafts
from rejection_lab.lab.families import target_parts
from rejection_lab.lab.knobs import dock, offer_sliders
from rejection_lab.model.gallery import GALLERY, SEQUELS
from rejection_lab.model.labels import family_label
from rejection_lab.model.pair import PAIR_KEYS
from rejection_lab.model.settings import Errors, Settings
from rejection_lab.model.visit import Visit
from rejection_lab.ui import controls, problem_picker
from sampler.families import FAMILIES, Family

_MODES = ("formula", "family", "table")
_HELP_EXAMPLES = (
    "2x, 0 < x < 1",
    "x^(a-1) e^(-x), x > 0, a = 3",
    "0.3*dnorm(x,-2,1) + 0.7*dnorm(x,2,0.5)",
    r"\frac{1}{2}e^{-|x|}",
    "np.maximum(0, 1 - np.abs(x))",
    "prod(dpois(c(3,1,4), x)) * dexp(x)",
)


def pick_example(visit: Visit, settings: Settings | None, errors: Errors) -> None:
    shown = None if errors.keys() & set(PAIR_KEYS) else settings and settings.pair
    current = next((name for name, pair in GALLERY.items() if pair == shown), None)
    edits = {visit.t(f"gallery.{name}.title"): {"example": name} for name in GALLERY}
    problem_picker.pick_example(visit, edits, current and visit.t(f"gallery.{current}.title"))
    # Always one element, so that the fields below keep their place and their focus.
    with ui.box("example-line"):
        if current is not None:
            controls.show_text(visit.t(f"gallery.{current}.line"))
        if current in SEQUELS:
            label = visit.t(f"gallery.{current}.sequel")
            controls.button("sequel", label, {"example": SEQUELS[current]}, wide=True)


def pick_target(visit: Visit, settings: Settings | None, errors: Errors) -> None:
    mode, family = drafts.mode(visit), target_parts(visit)[0]
    labels = {name: visit.t(f"lab.mode.{name}") for name in _MODES}
    controls.pick("mode", visit.t("lab.target"), labels, mode, "segments")
    with ui.box("target-input"):
        if mode == "family" and family:
            _family(visit, family)
        elif mode == "table":
            _table(visit)
        else:
            _formula(visit)
        if "f" in errors:
            visit.labels["f"] = visit.t("lab.target")
            if not offer_sliders(visit, "f", errors["f"]):
                controls.show_error(visit, "f", errors["f"])
    dock("f", settings)
    _support(visit, errors)


def _formula(visit: Visit) -> None:
    with ui.row(gap="xsmall", align="bottom", wrap=False):
        controls.link_field(visit, "f", visit.t("lab.formula"), show_label=False)
        with ui.popover("formula-examples", visit.t("lab.help"), 380):
            ui.markdown(visit.t("lab.formula_help"))
            controls.snippets("new f", _HELP_EXAMPLES)


def _family(visit: Visit, family: Family) -> None:
    labels = {name: family_label(visit.t, name) for name in FAMILIES}
    controls.pick("f.family", visit.t("lab.family"), labels, family.name, show_label=False)


def _table(visit: Visit) -> None:
    text, error = drafts.table(visit)
    controls.field("table", visit.t("lab.table"), text, kind="table")
    with ui.row(gap="xsmall"):
        # Leaving the box is what applies it; the button only gives somewhere to go.
        controls.button("apply", visit.t("lab.apply"), {})
        controls.button("join", visit.t("lab.join"), {"joined table": "1"}, disabled=bool(error))
    if error is not None:
        controls.show_message(visit.t.error(error))


def _support(visit: Visit, errors: Errors) -> None:
    with ui.row(gap="xsmall", wrap=False):
        problem_picker.support_fields(visit)
    with ui.box("support-errors"):
        for key in ("lo", "hi"):
            if key in errors:
                controls.show_error(visit, key, errors[key])
