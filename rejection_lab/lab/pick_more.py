"""The controls that most scenes leave alone: trials, seed, ln f, whole numbers and symbols."""

from rejection_lab import ui
from rejection_lab.model.names import BOOKS
from rejection_lab.model.pair import YES
from rejection_lab.model.settings import KEYS, Errors
from rejection_lab.model.visit import Visit
from rejection_lab.ui.controls import link_field, pick, show_error, switch
from rejection_lab.ui.problem_picker import discrete_switch

_FIELDS, _SWITCHES = ("n", "seed"), ("log", "discrete")


def pick_more(visit: Visit, errors: Errors) -> None:
    link = visit.link
    is_used = any(link[key] != KEYS[key] for key in (*_FIELDS, "names"))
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
        _pick_names(visit)
    with ui.box("more-errors"):
        for key in (*_FIELDS, *_SWITCHES, "names"):
            if key in errors:
                show_error(visit, key, errors[key])


def _pick_names(visit: Visit) -> None:
    t = visit.t
    books = {names.text: t(f"lab.books.{book}") for book, names in BOOKS.items()}
    link_field(visit, "names", t("lab.names"), placeholder=t.names.text)
    pick("names", t("lab.book"), books, t.names.text, name="book", placeholder="–")
