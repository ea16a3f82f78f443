"""Reads the Lab's link and shows the player for it."""

from rejection_lab import ui
from rejection_lab.lab import drafts
from rejection_lab.lab.handles import handles
from rejection_lab.lab.knobs import knobs
from rejection_lab.model.pair import PAIR_KEYS, TARGET_KEYS
from rejection_lab.model.settings import Errors, Settings, read_settings
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import LAYERS, SPEEDS, payload
from rejection_lab.ui.controls import error_text, show_text
from rejection_lab.ui.elements import View, add
from rejection_lab.ui.story import own_words


def settle(visit: Visit) -> tuple[Settings | None, Errors]:
    """The settings to show; None if the target is wrong and there is no earlier one.

    What the link left out is written into it; bad text stays there.
    """
    settings, errors = read_settings(visit.link.values, visit.last)
    wrong = next((key for key in errors if key in TARGET_KEYS), None)
    if wrong and "f" not in visit.last:
        # Any other fault in the pair was found with a stand-in, and may be the stand-in's.
        return None, {key: errors[key] for key in errors if key == wrong or key not in PAIR_KEYS}
    # While the target is wrong, a stand-in must not be mistaken for the visitor's choice.
    doubtful = {*errors, *(PAIR_KEYS if wrong else ())}
    spelled = settings.link_values().items()
    blank = {
        key: text for key, text in spelled if key not in doubtful and not visit.link[key].strip()
    }
    visit.link.update(blank)
    return settings, errors


def show_player(visit: Visit, settings: Settings | None, errors: Errors) -> None:
    # The player has the field for M; the other keys have one only beside the normal view.
    with_field = {*PAIR_KEYS, "n", "seed", "names"} if visit.view == "normal" else set()
    with_field |= {"M"} if settings else set()
    visit.labels |= {key: _label(visit, key) for key in with_field}
    visit.complaints += [
        error_text(visit, key, errors[key]) for key in errors if key not in with_field
    ]
    if settings:
        add(View("player", "player/player.js", player_data(visit, settings, errors)))
        return
    with ui.box("no-scene"):
        show_text(visit.t("lab.no_scene"))


def player_data(visit: Visit, settings: Settings, errors: Errors) -> list[bytes]:
    return payload(
        settings,
        visit.t,
        typedM=visit.link["M"],
        errorM="M" in errors and error_text(visit, "M", errors["M"])[:400],
        notice=_notice(visit, settings, errors),
        answer=visit.number,
        view=visit.view,
        speed=visit.option("speed", SPEEDS, SPEEDS[0]),
        theme=visit.option("theme", ("light", "dark"), "light"),
        layers=_layers(visit),
        knobs=knobs(visit, settings, errors),
        handles=handles(settings, errors, visit.t),
        **own_words(visit),
        course=visit.address("start", {}),
    )


def _label(visit: Visit, key: str) -> str:
    name = {"f": "target", "g": "proposal"}.get(key, key)
    return key if key == "M" else visit.t(f"lab.{name}")


def _notice(visit: Visit, settings: Settings, errors: Errors) -> str:
    wrong = [key for key in errors if key not in ("M", "at", "stage", "zoom", "names")]
    # A key that has been wrong since the link was opened has no earlier value, only a stand-in.
    if any(key in visit.last for key in wrong) or drafts.table(visit)[1]:
        return visit.t("player.out_of_date")
    used = (f"{_label(visit, key)} = {settings.link_values()[key]}" for key in wrong)
    return visit.t("player.partly_applied", used=", ".join(used)) if wrong else ""


def _layers(visit: Visit) -> list[str]:
    text = visit.link["layers"]
    names = [name.strip() for name in text.lower().split(",")]
    if text and set(names) <= {*LAYERS, "none"}:
        return names
    if text:
        options = ", ".join((*LAYERS, "none"))
        visit.complaints.append(
            visit.t("shell.bad_option", key="layers", value=text, options=options)
        )
    return list(LAYERS)
