"""The controls that most scenes leave alone: the trials, the seed, ln f and whole numbers."""

from rejection_lab import ui
from rejection_lab.model.pair import YES
from rejection_lab.model.settings import KEYS, Errors
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import link_field, show_error, switch
from rejection_lab.ui.problem_picker import discrete_switch

_FIELDS, _SWITCHES = ("n", "seed"), ("log", "discrete")


def pick_more(visit: Visit, errors: Errors) -> None:
    link = visit.link
    is_used = any(link[key] != KEYS[key] for key in _FIELDS)
    if is_used or any(link[key] not in ("", "0") for key in _SWITCHES):
        # Noted, so that the fold does not shut under a visitor who sets a default again.
        visit.last["more"] = "used"
    with ui.fold("more", visit.t("lab.more"), open="more" in visit.last):
        with ui.row(gap="xsmall", wrap=False):
            for key in _FIELDS:
                link_field(visit, key, visit.t(f"lab.{key}"))
        with ui.row():
            switch("log", visit.t("lab.log"), link["log"].strip().lower() in YES)
            discrete_switch(visit)
    with ui.box("more-errors"):
        for key in (*_FIELDS, *_SWITCHES):
            if key in errors:
                show_error(visit, key, errors[key])
