"""f and g as a family with parameters, to and from their text in the link."""

from collections.abc import Sequence
from contextlib import suppress

from rejection_lab.lab import drafts
from rejection_lab.model.pair import TARGET_KEYS, Pair, target_of
from rejection_lab.model.visit import Visit
from sampler import InputError
from sampler.expr import evaluate, to_text
from sampler.families import FAMILIES, Family, Parameter
from sampler.parsing import family_formula, parse_family, parse_number
from sampler.proposals import fitted


def family_text(family: Family, values: Sequence[float] | None = None) -> str:
    numbers = values or [parameter.default for parameter in family.parameters]
    return family_formula(family, [f"{value:.10g}" for value in numbers])


def step_of(parameter: Parameter) -> float:
    return {"integer": 1.0, "count": 1.0, "probability": 0.01}.get(parameter.domain, 0.1)


def target_parts(visit: Visit) -> tuple[Family | None, list[float]]:
    family, trees = drafts.family_of(visit.link["f"]) or (None, ())
    return family, [float(evaluate(tree)) for tree in trees]


def moved_parameter(visit: Visit, name: str, place: int, value: float) -> str | None:
    """f with one slider moved, which pushes its neighbours along so that a < b always holds."""
    family, values = target_parts(visit)
    if family is None or family.name != name:
        return None
    values[place], step = value, step_of(family.parameters[place])
    for index, other in enumerate(values if family.ordered else ()):
        values[index] = (min if index < place else max)(other, value + step * (index - place))
    return family_text(family, values)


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
