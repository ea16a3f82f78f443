"""The controls for the number of trials and the seed."""

from rejection_lab import ui
from rejection_lab.model.settings import Errors
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import link_field, show_error

_KEYS = ("n", "seed")


def pick_run(visit: Visit, errors: Errors) -> None:
    with ui.row(gap="xsmall", wrap=False):
        for key in _KEYS:
            link_field(visit, key, visit.t(f"lab.{key}"))
    for key in _KEYS:
        if key in errors:
            show_error(visit, key, errors[key])
