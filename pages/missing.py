"""What an address that is no page of ours shows."""

from rejection_lab import ui
from rejection_lab.model.visit import Visit

KEYS: dict[str, str] = {}


def render(visit: Visit) -> None:
    ui.title(visit.t("shell.pages.missing"))
    ui.markdown(visit.t("shell.missing"))
