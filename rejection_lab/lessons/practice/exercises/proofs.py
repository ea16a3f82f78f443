"""Exercises that put the lines of a proof in order."""

from dataclasses import dataclass

from rejection_lab.lessons.practice.exercises.base import Exercise
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice

LETTERS = "ABCDE"
# Each proof is one chain of equalities in which a line rewrites the one before, so one order fits.
# `text/` has its left side and the reason for each line.
PROOFS = {
    "cdf": (
        r"P(X \le x,\ \mathrm{acc}) \,/\, P(\mathrm{acc})",
        r"\int_{-\infty}^x P(\mathrm{acc} \mid X = t)\, g(t)\,dt \,/\, P(\mathrm{acc})",
        r"\int_{-\infty}^x \frac{f(t)}{M g(t)}\, g(t)\,dt \,/\, P(\mathrm{acc})",
        r"\frac 1 M F(x) \,/\, P(\mathrm{acc})",
        "F(x)",
    ),
    "rate": (
        r"\int P(\mathrm{acc} \mid X = t)\, g(t)\,dt",
        r"\int P\big(U \le \frac{f(t)}{M g(t)}\big)\, g(t)\,dt",
        r"\int \frac{f(t)}{M g(t)}\, g(t)\,dt",
        r"\frac 1 M \int f(t)\,dt",
        "Z / M",
    ),
    "mass": (
        r"P(X = k,\ \mathrm{acc}) \,/\, P(\mathrm{acc})",
        r"P(\mathrm{acc} \mid X = k)\, g(k) \,/\, P(\mathrm{acc})",
        r"\frac{f(k)}{M g(k)}\, g(k) \,/\, P(\mathrm{acc})",
        r"\frac 1 M f(k) \,/\, P(\mathrm{acc})",
        "f(k)",
    ),
    "inverse": (
        r"P\big(F^{-1}(U) \le x\big)",
        r"P\big(F(F^{-1}(U)) \le F(x)\big)",
        r"P\big(U \le F(x)\big)",
        r"\int_0^{F(x)} 1\,du",
        "F(x)",
    ),
    "mean": (
        r"\sum_{n \ge 1} n\, P(N = n)",
        r"\sum_{n \ge 1} n\, (1 - p)^{n-1}\, p",
        r"p \,/\, \big(1 - (1 - p)\big)^2",
        "1 / p",
        "M",
    ),
}


@dataclass(frozen=True)
class Proof(Exercise):
    """`order` has the letter of each line, from the first line to the last."""

    name: str
    order: str

    @property
    def lines(self) -> dict[str, str]:
        """As Markdown, by letter, in the order in which they are shown."""
        lines = sorted(zip(self.order, PROOFS[self.name], strict=True))
        return {letter: f"$= {line}$" for letter, line in lines}

    def lettered(self, letter: str) -> str:
        return f"**{letter}**&emsp;{self.lines[letter]}"

    def statement(self) -> list[str]:
        return [f"prove_{self.name}"]

    def solution(self) -> list[str]:
        return [f"proof_{self.name}"]

    def values(self) -> dict[str, str]:
        return {
            f"line_{number}": self.lettered(letter) for number, letter in enumerate(self.order, 1)
        }


def proof(name: str, choice: SeededChoice) -> Proof:
    while (order := "".join(choice.shuffled(LETTERS))) == LETTERS:
        pass
    return Proof("proof", (Question("order", order),), name, order)
