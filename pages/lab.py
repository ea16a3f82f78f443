"""The Lab: pick f, g and M, and watch the sampling."""

from rejection_lab import ui
from rejection_lab.lab.diagnostics import show_diagnostics
from rejection_lab.lab.edits import follow
from rejection_lab.lab.pick_more import pick_more
from rejection_lab.lab.pick_proposal import pick_proposal
from rejection_lab.lab.pick_target import pick_example, pick_target
from rejection_lab.lab.stage import settle, show_player
from rejection_lab.model.settings import KEYS
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import show_link

__all__ = ["KEYS", "follow", "render"]


def render(visit: Visit) -> None:
    settings, errors = settle(visit)
    show_player(visit, settings, errors)
    if visit.view == "normal":
        with ui.box("controls", gap="xsmall"):
            pick_example(visit, settings, errors)
            pick_target(visit, settings, errors)
            pick_proposal(visit, settings, errors)
            pick_more(visit, errors)
            if settings:
                own = {"scene": "proof", "example": "own", **settings.pair.link_values()}
                show_link(visit, visit.t("lab.proof"), "why", own)
        if settings:
            show_diagnostics(visit, settings)
