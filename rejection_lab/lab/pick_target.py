"""The controls for f: a ready example, a typed formula, a named family or a table of weights."""

from rejection_lab import ui
from rejection_lab.lab import drafts
from rejection_lab.lab.families import step_of, target_parts
from rejection_lab.model.gallery import GALLERY
from rejection_lab.model.labels import family_label, parameter_label
from rejection_lab.model.pair import PAIR_KEYS, YES
from rejection_lab.model.settings import Errors, Settings
from rejection_lab.model.visit import Visit
from rejection_lab.ui import controls, problem_picker
from sampler.families import FAMILIES, Family

_MODES = ("formula", "family", "table")
_HELP_EXAMPLES = (
    "2x, 0 < x < 1",
    "xe^-x, x > 0",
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


def pick_target(visit: Visit, errors: Errors) -> None:
    mode, (family, values) = drafts.mode(visit), target_parts(visit)
    labels = {name: visit.t(f"lab.mode.{name}") for name in _MODES}
    controls.pick("mode", visit.t("lab.target"), labels, mode, "segments")
    with ui.box("target-input"):
        if mode == "family" and family:
            _family_sliders(visit, family, values)
        elif mode == "table":
            _table(visit)
        else:
            _formula(visit)
        if "f" in errors:
            controls.show_error(visit, "f", errors["f"])
        elif mode != "table" and visit.link["f"].strip():
            problem_picker.show_formula(visit)
    _support(visit, errors)


def _formula(visit: Visit) -> None:
    with ui.row(gap="xsmall", align="bottom", wrap=False):
        controls.link_field(visit, "f", visit.t("lab.formula"), show_label=False)
        with ui.popover("formula-examples", visit.t("lab.help"), 380):
            ui.markdown(visit.t("lab.formula_help"))
            controls.snippets("new f", _HELP_EXAMPLES)


def _family_sliders(visit: Visit, family: Family, values: list[float]) -> None:
    labels = {name: family_label(visit.t, name) for name in FAMILIES}
    controls.pick("f.family", visit.t("lab.family"), labels, family.name, show_label=False)
    for place, (parameter, value) in enumerate(zip(family.parameters, values, strict=True)):
        limits = min(parameter.typical[0], value), max(parameter.typical[1], value)
        label = parameter_label(visit.t, parameter)
        controls.slider(f"f.{family.name}.{place}", label, value, *limits, step_of(parameter))


def _table(visit: Visit) -> None:
    text, error = drafts.table(visit)
    controls.field("table", visit.t("lab.table"), text, kind="table")
    # Leaving the box is what applies it; the button only gives somewhere to go.
    controls.button("apply", visit.t("lab.apply"), {})
    if error is not None:
        controls.show_message(visit.t.error(error))


def _support(visit: Visit, errors: Errors) -> None:
    with ui.row(gap="xsmall", wrap=False):
        problem_picker.support_fields(visit)
    with ui.row():
        controls.switch("log", visit.t("lab.log"), visit.link["log"].strip().lower() in YES)
        problem_picker.discrete_switch(visit)
    with ui.box("support-errors"):
        for key in ("lo", "hi", "log", "discrete"):
            if key in errors:
                controls.show_error(visit, key, errors[key])
