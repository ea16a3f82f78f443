"""The sliders for the letters of a formula and the parameters of a family.

The player draws them, as it must keep up with them while they move. See `static/player/knobs.js`.
"""

import math
from collections.abc import Iterator
from typing import Any

from rejection_lab.lab import drafts
from rejection_lab.lab.families import power_below, proposal_parts, target_parts
from rejection_lab.lab.parts import parts_in
from rejection_lab.model.cache import shared
from rejection_lab.model.encoding import encode
from rejection_lab.model.i18n import PageError
from rejection_lab.model.labels import parameter_label
from rejection_lab.model.pair import formula_of
from rejection_lab.model.settings import Errors, Settings
from rejection_lab.model.visit import Visit
from rejection_lab.player.payload import curves
from rejection_lab.ui import box
from rejection_lab.ui.controls import as_code, button, show_error
from rejection_lab.ui.elements import View, add
from sampler import InputError
from sampler.families import Parameter
from sampler.parsing import free_letters, letters, with_letter

Knob = dict[str, Any]

_MOST_KNOBS = 12
_LEAST_STEPS = 100
# By custom these are a count and a probability.
_FIRST_VALUES = {"n": "10", "p": "0.5"}
_letters, _free_letters = shared(letters), shared(free_letters)


def dock(name: str, settings: Settings | None) -> None:
    """The place for the formula and the sliders of f or of g, which the player fills."""
    with box(f"of-{name}"):
        if settings:
            add(View(f"dock-{name}", "player/knobs.js", [encode({"name": name})]))


def offer_sliders(visit: Visit, key: str, error: InputError) -> bool:
    """If letters lack a value, the error with a button that gives each one, and so a slider."""
    if names := _free_letters(visit.link[key])[:_MOST_KNOBS]:
        listed = ", ".join(names)
        show_error(visit, key, PageError("link.no_value", span=error.span, names=listed))
        label = visit.t("lab.add_slider", names=", ".join(map(as_code, names)))
        text = _with_first_values(visit.link[key], tuple(names))
        button(f"slider-{key}", label, {key: text}, primary=True, wide=True)
    return bool(names)


@shared
def _with_first_values(text: str, names: tuple[str, ...]) -> str:
    """The values are alike, unless a density needs a below b."""
    alike = rising = text
    for place, name in enumerate(names, 1):
        alike = with_letter(alike, name, _FIRST_VALUES.get(name, "1"))
        rising = with_letter(rising, name, str(place))
    return rising if _is_readable(rising) and not _is_readable(alike) else alike


def _is_readable(f: str) -> bool:
    try:
        formula_of(f)
    except InputError:
        return False
    return True


def knobs(visit: Visit, settings: Settings, errors: Errors) -> dict[str, list[Knob]]:
    span = _span(settings)
    of_f = [] if "f" in errors else _of_letters(visit, "f") or _of_family(visit)
    of_g = _of_letters(visit, "g")
    # In the other views there is no room for these, and g has its handles.
    if not of_g and visit.view == "normal":
        of_g = list(_of_proposal(visit, settings, span))
    return {"f": of_f[:_MOST_KNOBS], "g": of_g[:_MOST_KNOBS]}


def _span(settings: Settings) -> tuple[float, float]:
    """Where f lies. Unlike the plot's range, it stays put while g moves."""
    law = settings.problem.target.law
    return law.view if law else curves(settings.pair).view


def _knob(key: str, name: str, label: str, value: float, least: float, most: float) -> Knob:
    """The range is widened to leave room on both sides of the value, and then rounded."""
    least = least if least < value else value - (most - least) / 2
    most = most if value < most else value + (value - least) / 2
    step = power_below((most - least) / _LEAST_STEPS)
    limits = {"least": math.floor(least / step) * step, "most": math.ceil(most / step) * step}
    return {"key": key, "name": name, "label": label, "value": value, "step": step, **limits}


def _whole(knob: Knob) -> Knob:
    limits = {"least": math.floor(knob["least"]), "most": math.ceil(knob["most"])}
    return knob if knob["step"] >= 1 else knob | limits | {"step": 1}


def _of_letters(visit: Visit, key: str) -> list[Knob]:
    made = []
    for name, value in list(_letters(visit.link[key]).items())[:_MOST_KNOBS]:
        size = 10 * power_below(abs(value) or 1)
        knob = _knob(f"{key}.letter.{name}", name, name, value, 0 if value > 0 else -size, size)
        is_count = key == "f" and value.is_integer() and _must_be_whole(visit.link[key], name)
        made.append(_whole(knob) if is_count else knob)
    return made


@shared
def _must_be_whole(f: str, name: str) -> bool:
    return not _is_readable(with_letter(f, name, str(_letters(f)[name] + 0.5)))


def _of_parameter(
    visit: Visit, key: str, parameter: Parameter, value: float, limits: tuple[float, float]
) -> Knob:
    knob = _knob(key, parameter.name, parameter_label(visit.t, parameter), value, *limits)
    if parameter.domain in ("integer", "count"):
        knob = _whole(knob)
    if parameter.domain == "probability":
        knob |= {"step": 0.01, "most": 0.99}
    if parameter.domain in ("positive", "probability", "count"):
        knob["least"] = max(knob["least"], knob["step"])
    return knob


def _of_family(visit: Visit) -> list[Knob]:
    family, values = target_parts(visit)
    if family is None or drafts.mode(visit) != "family":
        return []
    return [
        _of_parameter(visit, f"f.{family.name}.{place}", one, values[place], one.typical)
        for place, one in enumerate(family.parameters)
    ]


def _limits(parameter: Parameter, span: tuple[float, float]) -> tuple[float, float]:
    """The values that suit a target which lies in this span."""
    lo, hi = span
    if parameter.is_place:
        return lo - (hi - lo) / 2, hi + (hi - lo) / 2
    by_role = {"sd": hi - lo, "scale": hi - lo, "rate": 20 / (hi - lo)}
    return (0, by_role[parameter.role]) if parameter.role in by_role else parameter.typical


def _of_proposal(visit: Visit, settings: Settings, span: tuple[float, float]) -> Iterator[Knob]:
    """While a parameter is mistyped, its field has the text and its slider the last good value."""
    (family, texts), parts = proposal_parts(visit), parts_in(settings.problem.proposal)
    if family:
        values = parts[0].values if [part.family for part in parts] == [family] else None
        for place, one in enumerate(family.parameters):
            value, key = values[place] if values else one.default, f"g.slide.0.{place}"
            knob = _of_parameter(visit, key, one, value, _limits(one, span))
            yield knob | {"field": {"key": f"g.{family.name}.{place}", "text": texts[place]}}
    elif settings.pair.g == visit.link["g"] and len(parts) > 1:
        for number, part in enumerate(parts):
            chosen = zip(
                (*part.family.parameters, _WEIGHT), (*part.values, part.weight), strict=True
            )
            for place, (one, value) in enumerate(chosen):
                knob = _of_parameter(
                    visit, f"g.slide.{number}.{place}", one, value, _limits(one, span)
                )
                label = visit.t("lab.of_part", label=knob["label"], number=number + 1)
                yield knob | {"name": f"{one.name}{number + 1}", "label": label}


_WEIGHT = Parameter("w", "w", "weight", "probability", 0.5, (0, 1))
