"""Reads the Lab's link and shows the player for it."""

from rejection_lab.component import mount
from rejection_lab.controls import error_text
from rejection_lab.lab.pair import PAIR_KEYS
from rejection_lab.lab.settings import Errors, Settings, read_settings
from rejection_lab.player.payload import LAYERS, SPEEDS, payload
from rejection_lab.visit import Visit


def settle(visit: Visit) -> tuple[Settings, Errors]:
    """The settings to show. What the link left out is written into it; bad text stays there."""
    settings, errors = read_settings(visit.link.values, visit.memory.get("settings"))
    visit.memory["stale"] = "settings" in visit.memory
    visit.memory["settings"] = settings
    # While part of the pair is wrong, a stand-in must not be mistaken for the visitor's choice.
    doubtful = {*errors, *(PAIR_KEYS if errors.keys() & set(PAIR_KEYS) else ())}
    spelled = settings.link_values().items()
    blank = {
        key: text for key, text in spelled if key not in doubtful and not visit.link[key].strip()
    }
    visit.link.update(blank, quietly=True)
    return settings, errors


def show_player(visit: Visit, settings: Settings, errors: Errors) -> None:
    # The player has the field for M; the other keys have one only beside the normal view.
    with_field = {"M", *((*PAIR_KEYS, "n", "seed") if visit.view == "normal" else ())}
    for key in errors.keys() - with_field:
        visit.complaints.append(error_text(visit, key, errors[key]))
    wrong = ", ".join(key for key in errors if key not in ("M", "at"))
    notice = "player.out_of_date" if visit.memory["stale"] else "player.partly_applied"
    parts = payload(
        settings,
        visit.t,
        typedM=visit.link["M"],
        errorM="M" in errors and error_text(visit, "M", errors["M"])[:400],
        notice=wrong and visit.t(notice, keys=wrong),
        revision=visit.link.revision,
        view=visit.view,
        speed=visit.option("speed", SPEEDS, SPEEDS[0]),
        theme=visit.option("theme", ("light", "dark"), "light"),
        layers=_layers(visit),
    )
    mount("player.js", "player", *parts)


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
