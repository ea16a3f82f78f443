"""Exercises that invert a distribution function in closed form."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from rejection_lab.lessons.practice.exercises.base import Exercise
from rejection_lab.lessons.practice.exercises.exact import Rational, exact, power, scaled
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.on_a_pair import at
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice
from rejection_lab.lessons.practice.exercises.written import decimal, equals, support
from sampler.expr import INF, ONE, PI, ZERO, Node, X, as_node, call, to_latex


@dataclass(frozen=True)
class Law:
    """`quantile` writes the inverse of `cdf` at a formula."""

    density: Node
    ends: tuple[Node, Node]
    cdf: Node
    quantile: Callable[[Node], Node]

    def values(self) -> dict[str, str]:
        return {"cdf_of_x": to_latex(self.cdf), "inverse": to_latex(self.quantile(X), "u")}

    def ask_value(self, name: str, u: float) -> Question:
        inverse = self.quantile(X)
        mistakes = {"mirrored": at(inverse, 1 - u), "cdf": at(self.cdf, u)}
        return Question(name, at(inverse, u), mistakes=mistakes)


@dataclass(frozen=True)
class Inversion(Exercise):
    law: Law
    u: float

    def statement(self) -> list[str]:
        return ["given_density", "f", "ask_invert"]

    def solution(self) -> list[str]:
        return ["cdf", "inverse", "value"]

    def values(self) -> dict[str, str]:
        law = self.law
        return law.values() | {
            "f_of_x": to_latex(law.density),
            "f_range": support(law.ends),
            "lower": to_latex(law.ends[0]),
            "at_u": decimal(self.u),
            "is_x": equals(at(law.quantile(X), self.u)),
        }


def _root(degree: int, radicand: Node) -> Node:
    return call("sqrt", radicand) if degree == 2 else power(radicand, Fraction(1, degree))


def exponential(rate: Rational) -> Law:
    tail = call("exp", -scaled(rate, X))
    mean = 1 / Fraction(rate)
    return Law(
        scaled(rate, tail), (ZERO, INF), 1 - tail, lambda u: -scaled(mean, call("log", 1 - u))
    )


def _exponential(choice: SeededChoice) -> Law:
    return exponential(Fraction(choice.pick(("1/3", "1/2", "2", "3", "4"))))


def _power(choice: SeededChoice) -> Law:
    a, width = choice.pick((2, 3, 4)), choice.pick((1, 2, 3))
    density, cdf = scaled(Fraction(a, width**a), power(X, a - 1)), Fraction(1, width**a)
    ends = ZERO, as_node(width)
    return Law(density, ends, scaled(cdf, X**a), lambda u: scaled(width, _root(a, u)))


def _falling(choice: SeededChoice) -> Law:
    a = choice.pick((2, 3, 4))
    density = scaled(a, power(1 - X, a - 1))
    return Law(density, (ZERO, ONE), 1 - (1 - X) ** a, lambda u: 1 - _root(a, 1 - u))


def _pareto(choice: SeededChoice) -> Law:
    a, least = choice.pick((1, 2, 3)), choice.pick((1, 2, 3))
    density, cdf = a * least**a / X ** (a + 1), 1 - least**a / power(X, a)
    return Law(density, (as_node(least), INF), cdf, lambda u: least / _root(a, 1 - u))


def _logistic(choice: SeededChoice) -> Law:
    rate = choice.pick((Fraction(1), Fraction(1, 2), Fraction(2)))
    tail = call("exp", -scaled(rate, X))
    density, cdf = scaled(rate, tail / (1 + tail) ** 2), 1 / (1 + tail)
    return Law(density, (-INF, INF), cdf, lambda u: scaled(1 / rate, call("log", u / (1 - u))))


def _weibull(choice: SeededChoice) -> Law:
    a, rate = choice.pick((2, 2, 3)), choice.pick((Fraction(1), Fraction(1, 2), Fraction(2)))
    tail = call("exp", -scaled(rate, X**a))
    density = scaled(a * rate, power(X, a - 1) * tail)
    return Law(
        density, (ZERO, INF), 1 - tail, lambda u: _root(a, -scaled(1 / rate, call("log", 1 - u)))
    )


def _cauchy(choice: SeededChoice) -> Law:
    scale, half = choice.pick((1, 2, 3)), scaled(Fraction(1, 2))
    density = exact(scale, pi=-1).times(1 / (scale**2 + X**2))
    cdf = half + call("atan", scaled(Fraction(1, scale), X)) / PI
    return Law(density, (-INF, INF), cdf, lambda u: scaled(scale, call("tan", PI * (u - half))))


LAWS = (_exponential, _power, _falling, _pareto, _logistic, _weibull, _cauchy)


def invert(law: Law, choice: SeededChoice) -> Inversion:
    u = choice.pick((0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9))
    wrong = {"mirrored": law.quantile(1 - X), "cdf": law.cdf, "reciprocal": 1 / law.cdf}
    formula = Question("inverse", law.quantile(X), wrong_formulas=wrong)
    return Inversion("invert", (formula, law.ask_value("value", u)), law, u)
