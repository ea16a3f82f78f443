"""Exercises on a discrete target, given as a table."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import comb

from rejection_lab.lessons.practice.exercises.base import Exercise
from rejection_lab.lessons.practice.exercises.exact import exact
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.on_a_pair import ask_chance
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice
from rejection_lab.lessons.practice.exercises.written import full, short

# The probabilities of f are multiples of one part in this many.
_PARTS = 20


@dataclass(frozen=True)
class Table(Exercise):
    """`family` is the name of g, and `asked` the column whose x is proposed."""

    x: range
    f: tuple[Fraction, ...]
    g: tuple[Fraction, ...]
    family: str
    asked: int

    @property
    def ratios(self) -> list[Fraction]:
        return _ratios(self.f, self.g)

    def statement(self) -> list[str]:
        return ["given_table" if sum(self.f) == 1 else "given_weights", "table", "ask_discrete"]

    def solution(self) -> list[str]:
        return ["table_ratios", "table_chance"]

    def values(self) -> dict[str, str]:
        ratios, M = self.ratios, max(self.ratios)
        return {
            "columns": "c" * len(self.x),
            "x_row": " & ".join(map(str, self.x)),
            "f_row": " & ".join(short(exact(one)) for one in self.f),
            "g_row": _fractions(self.g),
            "ratio_row": " & ".join(short(exact(one)) for one in ratios),
            "where": str(self.x[ratios.index(M)]),
            "best_M": full(exact(M)),
            "given_M": short(exact(M)),
            "at_x": str(self.x[self.asked]),
            "at_ratio": short(exact(ratios[self.asked])),
            "chance": full(exact(ratios[self.asked] / M)),
        }


def _ratios(f: Iterable[Fraction], g: Iterable[Fraction]) -> list[Fraction]:
    return [above / below for above, below in zip(f, g, strict=True)]


def _fractions(numbers: Iterable[Fraction]) -> str:
    return " & ".join(map(str, numbers))


def table(choice: SeededChoice, *, is_uniform: bool, is_normalised: bool) -> Table:
    size = choice.pick((4, 5))
    if is_uniform:
        x, family = range(1, size + 1), f"discrete_uniform(1,{size})"
        g = (Fraction(1, size),) * size
    else:
        x, family = range(size), f"binomial({size - 1},1/2)"
        g = tuple(Fraction(comb(size - 1, k), 2 ** (size - 1)) for k in x)
    whole = _PARTS if is_normalised else choice.pick((12, 15, 18, 24))
    while True:
        cuts = sorted(choice.shuffled(range(1, whole))[: size - 1])
        weights = [right - left for left, right in pairwise([0, *cuts, whole])]
        f = tuple(Fraction(weight, whole if is_normalised else 1) for weight in weights)
        ratios = _ratios(f, g)
        # An f that is g itself would leave nothing to reject.
        if min(ratios) < (M := max(ratios)):
            break
    asked, mode = choice.pick([k for k in range(size) if ratios[k] < M]), f.index(max(f))
    mistakes = {"peak_of_f": max(f), "at_mode": ratios[mode], "inverse": 1 / M}
    mistakes |= {"normalised": M / sum(f), "place": Fraction(x[ratios.index(M)])}
    questions = (
        Question("M", float(M), mistakes={name: float(one) for name, one in mistakes.items()}),
        ask_chance(float(f[asked]), float(g[asked]), float(M), float(sum(f))),
    )
    return Table("discrete", questions, x, f, g, family, asked)
