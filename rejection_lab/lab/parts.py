"""g as weighted parts, each a family with numbers that a slider or a handle can change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rejection_lab.lab.families import pushed
from rejection_lab.model.pair import read_pair, solve
from sampler import InputError
from sampler.expr import to_text
from sampler.families import Family
from sampler.proposal import Distribution, Proposal
from sampler.proposals import Mixture, mixture_text


@dataclass(frozen=True)
class Part:
    """`spellings` has the text of each first value, so that an untouched `pi/2` stays exact."""

    weight: float
    family: Family
    values: Sequence[float]
    spellings: Mapping[float, str]

    @property
    def text(self) -> str:
        numbers = (self.spellings.get(value, f"{value + 0.0:.12g}") for value in self.values)
        return f"{self.family.name}({','.join(numbers)})"


def parts_in(g: Proposal) -> list[Part]:
    """A g that is neither a family nor a mixture of families has none."""
    weighted = [(1.0, g)] if isinstance(g, Distribution) else []
    if isinstance(g, Mixture):
        weighted = list(zip(map(float, g.shares), g.components, strict=True))
    return [
        Part(
            weight,
            one.family,
            one.values,
            dict(zip(one.values, map(to_text, one.arguments), strict=True)),
        )
        for weight, one in weighted
    ]


def parts_of(values: Mapping[str, str]) -> list[Part]:
    """The parts of a link's g, if it can be read."""
    try:
        return parts_in(solve(read_pair(values)).proposal)
    except InputError:
        return []


def text_of(parts: Sequence[Part]) -> str:
    if len(parts) == 1:
        return parts[0].text
    return mixture_text([round(part.weight, 4) for part in parts], [part.text for part in parts])


def slid(parts: Sequence[Part], number: int, place: int, value: float) -> str:
    """g with one parameter of one part changed. The place after its last is its weight."""
    part = parts[number]
    if place < len(part.values):
        part = replace(part, values=pushed(part.family, part.values, place, value))
    else:
        rest, even = 1 - part.weight, 1 / (len(parts) - 1)
        shares = (other.weight / rest if rest else even for other in parts)
        parts = [replace(one, weight=(1 - value) * next(shares)) for one in parts]
        part = replace(part, weight=value)
    return text_of([*parts[:number], part, *parts[number + 1 :]])
