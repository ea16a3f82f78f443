"""Exercises that minimise M over the parameter of g."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from rejection_lab.lessons.practice.exercises import pairs
from rejection_lab.lessons.practice.exercises.exact import Exact, exact, power, product, scaled
from rejection_lab.lessons.practice.exercises.marking import Question
from rejection_lab.lessons.practice.exercises.on_a_pair import OnPair, ask_M
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice
from sampler.arrays import Floats
from sampler.expr import Node, X, call, to_latex


@dataclass(frozen=True)
class Family:
    """The proposals g for one f, of which `best` has the best.

    X stands for the parameter in `peak`, the x at which f/g is largest, in `M`, its value there,
    and in `slope`, the derivative of ln M. `shape` gives g at a parameter and an x. `g`, `limits`
    and `x_slope`, the derivative of ln(f/g) for x > 0, are LaTeX.
    """

    best: pairs.Worked
    parameter: Fraction
    letter: str
    g: str
    limits: str
    x_slope: str
    peak: Node
    M: Node
    slope: Node
    shape: Callable[[float, Floats], Floats]


@dataclass(frozen=True)
class Tuning(OnPair):
    family: Family = field(kw_only=True)

    def statement(self) -> list[str]:
        return ["given_family", "f", "g_family", *["ask_tune"] * (self.kind == "tune")]

    def steps_to(self, asked: str) -> list[str]:
        if asked == "parameter":
            return ["peak_twin" if self.pair.peak == "twin" else "peak_turn", "minimise"]
        return ["best_bound"] if asked == "M" else super().steps_to(asked)

    def values(self) -> dict[str, str]:
        family = self.family
        formulas = {"peak": family.peak, "M_of": family.M, "M_slope": family.slope}
        formulas["parameter"] = scaled(family.parameter)
        written = {name: to_latex(formula, family.letter) for name, formula in formulas.items()}
        written |= {"letter": family.letter, "g_of_x": family.g, "limits": family.limits}
        return super().values() | written | {"x_slope": family.x_slope}


def _decay(rate: float, x: Floats) -> Floats:
    return np.where(x >= 0, rate * np.exp(-rate * np.abs(x)), 0)


def _gamma(choice: SeededChoice) -> Family:
    a, rate = choice.pick((1, 2, 3)), choice.pick((1, 2, 3, 4))
    best = pairs.gamma_under_exponential(a, rate, Fraction(a * rate, a + 1))
    gap, constant = rate - X, exact(a**a, e=-a) / best.target.area
    return Family(
        best,
        Fraction(rate, a + 1),
        "λ",
        g="λ e^{-λx}",
        limits=f"0 < λ < {rate}",
        x_slope=f"{to_latex(a / X)} - ({rate} - λ)",
        peak=a / gap,
        M=constant.times(1 / product(X, power(gap, a))),
        slope=a / gap - 1 / X,
        shape=_decay,
    )


def _normal_under_decay(choice: SeededChoice, *, half: bool) -> Family:
    sd = choice.pick((1, 2, 3, 4))
    constant = exact(Fraction(1, sd), root=2, pi=-0.5)
    return Family(
        pairs.normal_under_decay(sd, Fraction(1, sd), half=half),
        Fraction(1, sd),
        "λ",
        g="λ e^{-λx}" if half else r"\frac λ 2 e^{-λ|x|}",
        limits="λ > 0",
        x_slope=f"λ - {to_latex(scaled(Fraction(1, sd**2), X))}",
        peak=scaled(sd**2, X),
        M=_times(constant, call("exp", scaled(Fraction(sd**2, 2), X**2)) / X),
        slope=scaled(sd**2, X) - 1 / X,
        shape=_decay if half else lambda rate, x: _decay(rate, np.abs(x)) / 2,
    )


def _normal_under_cauchy(choice: SeededChoice) -> Family:
    sd = choice.pick((1, 2, 3, 4))
    half_square, straight = scaled(Fraction(1, 2 * sd**2), X**2), scaled(Fraction(1, sd**2), X)
    return Family(
        pairs.normal_under_cauchy(sd, sd),
        Fraction(sd),
        "s",
        g=r"\frac s {\pi (s^2 + x^2)}",
        limits=f"0 < s < {to_latex(exact(sd, root=2).times())}",
        x_slope=rf"\frac{{2x}}{{s^2 + x^2}} - {to_latex(straight)}",
        peak=call("sqrt", 2 * sd**2 - X**2),
        M=_times(exact(sd, root=2, pi=0.5), call("exp", half_square - 1) / X),
        slope=straight - 1 / X,
        shape=lambda scale, x: scale / (np.pi * (scale**2 + x**2)),
    )


def _times(constant: Exact, formula: Node) -> Node:
    return product(constant.times(), formula)


FAMILIES: tuple[Callable[[SeededChoice], Family], ...] = (
    _gamma,
    _gamma,
    lambda choice: _normal_under_decay(choice, half=True),
    lambda choice: _normal_under_decay(choice, half=False),
    _normal_under_cauchy,
)


def tune(family: Family) -> Tuning:
    pair, best = family.best, float(family.parameter)
    parameter = Question("parameter", best, mistakes={"is_M": float(pair.M), "inverse": 1 / best})
    # The other mistakes in finding M are made before g is known.
    M = replace(ask_M(pair), mistakes={"inverse": 1 / float(pair.M), "parameter": best})
    return Tuning("tune", (parameter, M), pair, pair.M, family=family)
