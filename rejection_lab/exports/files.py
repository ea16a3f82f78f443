"""The files that a scene can be taken home as."""

from collections.abc import Iterator, Mapping

from rejection_lab.exports import tables
from rejection_lab.exports.page import saved_page
from rejection_lab.exports.scripts import script
from rejection_lab.model.i18n import Translator
from rejection_lab.model.names import identifier
from rejection_lab.model.settings import Settings
from rejection_lab.model.verdict import explain
from rejection_lab.player.payload import LAYERS, SPEEDS
from rejection_lab.ui.story import LONGEST

MEDIA_TYPES = {
    "draws.csv": "text/csv",
    "trials.csv": "text/csv",
    "sample.csv": "text/csv",
    "script.py": "text/plain",
    "script.R": "text/plain",
    "scene.html": "text/html",
}


def has_content(name: str, settings: Settings, t: Translator) -> bool:
    """The page can show any verdict, but draws need a run, and exact ones a valid M."""
    verdict = explain(settings.pair, t)
    if name == "sample.csv":
        return verdict["code"] == "ok"
    return name == "scene.html" or (verdict["runnable"] and settings.log_M is not None)


def file_parts(
    name: str, settings: Settings, values: Mapping[str, str], t: Translator
) -> Iterator[str]:
    variable = identifier(t.names.x) or "x"
    match name:
        case "draws.csv":
            return tables.draws_csv(settings, variable)
        case "trials.csv":
            return tables.trials_csv(settings, variable)
        case "sample.csv":
            count = values.get("count", "")
            return tables.sample_csv(settings, count, t("share.home.count"), variable)
        case "script.py" | "script.R":
            return iter([script(settings, "python" if name == "script.py" else "r", t)])
    layers = values["layers"].split(",") if "layers" in values else LAYERS
    speed = values["speed"] if values.get("speed") in SPEEDS else SPEEDS[0]
    words = {key: values.get(key, "")[:most] for key, most in LONGEST.items()}
    return saved_page(settings, t, layers, speed, plotly=None, **words)
