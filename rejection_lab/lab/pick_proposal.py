"""The controls for g: a family with labelled parameters, the automatic envelope, or typed text."""

from rejection_lab import ui
from rejection_lab.lab import drafts
from rejection_lab.lab.families import proposal_parts
from rejection_lab.lab.knobs import dock, offer_sliders
from rejection_lab.model.labels import family_label, parameter_label
from rejection_lab.model.settings import Errors, Settings
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import button, link_field, pick, show_message, show_text
from rejection_lab.ui.problem_picker import show_proposal_error
from sampler import AmbiguousFormula, InputError
from sampler.families import FAMILIES
from sampler.inputs import AUTO, is_auto
from sampler.parsing import parse_number


def pick_proposal(visit: Visit, settings: Settings | None, errors: Errors) -> None:
    t, family = visit.t, proposal_parts(visit)[0]
    typing = visit.drafts.get(drafts.TYPED_G) or not (family or is_auto(visit.link["g"]))
    labels = {name: family_label(t, name) for name in (*FAMILIES, AUTO, drafts.TYPED)}
    with ui.row(gap="xsmall", align="bottom", wrap=False):
        current = drafts.TYPED if typing else family.name if family else AUTO
        pick("g.family", t("lab.proposal"), labels, current)
        button("suggest", t("lab.suggest"), {"g": ""})
    with ui.box("proposal-input"):
        if typing:
            link_field(visit, "g", t("lab.typed_proposal"), placeholder=t("lab.typed_example"))
        elif not family:
            used = settings.problem.proposal.text if settings else AUTO
            show_text(t("lab.auto_note") if used == AUTO else t("lab.auto_fallback", g=used))
    dock("g", settings)
    with ui.box("proposal-errors"):
        if error := errors.get("g"):
            _show_error(visit, error)


def _show_error(visit: Visit, error: InputError) -> None:
    """A parameter that is no number is named by the label of its own field."""
    family, texts = proposal_parts(visit)
    parameters = zip(family.parameters if family else (), texts, strict=True)
    mistyped = [parameter_label(visit.t, one) for one, text in parameters if not _is_number(text)]
    if mistyped and not (error.suggestion or isinstance(error, AmbiguousFormula)):
        show_message(visit.t("shell.error", key=mistyped[0], message=visit.t("errors.link.number")))
    elif not offer_sliders(visit, "g", error):
        show_proposal_error(visit, "g", error)


def _is_number(text: str) -> bool:
    try:
        parse_number(text)
    except InputError:
        return False
    return True
