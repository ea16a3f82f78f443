"""f and g as a family with parameters, to and from their text in the link."""

import math
from collections.abc import Sequence
from contextlib import suppress

from rejection_lab.lab import drafts
from rejection_lab.model.pair import TARGET_KEYS, Pair, target_of
from rejection_lab.model.visit import Visit
from sampler import InputError
from sampler.expr import evaluate, to_text
from sampler.families import FAMILIES, Family
from sampler.parsing import family_formula, parse_family, parse_number
from sampler.proposals import fitted


def family_text(family: Family, values: Sequence[float] | None = None) -> str:
    numbers = values or [parameter.default for parameter in family.parameters]
    return family_formula(family, [f"{value:.10g}" for value in numbers])


def pushed(family: Family, values: Sequence[float], place: int, value: float) -> list[float]:
    """The parameters with one slid, which pushes its neighbours along so that a < b holds."""
    moved = [*values[:place], value, *values[place + 1 :]]
    if not family.ordered:
        return moved
    gap = 1.0 if family.discrete else power_below((values[-1] - values[0]) / 10)
    return [
        (min if index < place else max)(other, value + gap * (index - place))
        for index, other in enumerate(moved)
    ]


def power_below(size: float) -> float:
    """The largest power of ten that is at most this size."""
    return float(10.0 ** math.floor(math.log10(size) + 1e-9))


def target_parts(visit: Visit) -> tuple[Family | None, list[float]]:
    family, trees = drafts.family_of(visit.link["f"]) or (None, ())
    return family, [float(evaluate(tree)) for tree in trees]


def moved_parameter(visit: Visit, name: str, place: int, value: float) -> str | None:
    """f with one slider moved."""
    family, values = target_parts(visit)
    if family is None or family.name != name:
        return None
    return family_text(family, pushed(family, values, place, value))


def proposal_parts(visit: Visit) -> tuple[Family | None, list[str]]:
    """The family of g and its parameters as typed, even where they cannot be read."""
    g = visit.link["g"]
    if visit.drafts.get(drafts.PARTS_G) == g:
        return FAMILIES[g.partition("(")[0]], visit.drafts[drafts.G_PARTS].split("\n")
    try:
        family, arguments = parse_family(g)
    except InputError:
        return None, []
    return family, [to_text(argument) for argument in arguments]


def typed_parameter(visit: Visit, name: str, place: int, text: str) -> str | None:
    """g with one parameter typed."""
    family, texts = proposal_parts(visit)
    if family is None or family.name != name:
        return None
    texts[place] = text
    g = f"{name}({','.join(map(_argument, texts))})"
    visit.drafts |= {drafts.PARTS_G: g, drafts.G_PARTS: "\n".join(texts)}
    return g


def _argument(text: str) -> str:
    try:
        return to_text(parse_number(text))
    except InputError:
        # In brackets, a stray comma cannot pass for the start of the next parameter.
        return f"({text})"


def first_guess(visit: Visit, name: str) -> str:
    """The family fitted to f, read as of the family's kind; failing that, its usual parameters."""
    family, values = FAMILIES[name], {key: visit.link[key] for key in TARGET_KEYS}
    with suppress(InputError):
        target = target_of(Pair(**values | {"discrete": str(int(family.discrete))}))
        if target.discrete == family.discrete:
            return fitted(target, family).text
    return f"{name}({','.join(f'{one.default:g}' for one in family.parameters)})"
