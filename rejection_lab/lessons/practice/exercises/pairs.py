"""Pairs of f and g that can be worked by hand, each with the steps of its solution."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import factorial
from typing import Literal

from rejection_lab.lessons.practice.exercises.exact import (
    Exact,
    Rational,
    exact,
    power,
    product,
    scaled,
)
from rejection_lab.lessons.practice.exercises.seeded_choice import SeededChoice
from sampler.expr import INF, ONE, PI, ZERO, Node, X, as_node, call, to_text

Outcome = Literal["works", "tail", "support", "point"]
Peak = Literal["turn", "twin", "rising", "falling"]

_HALF, _THIRD = Fraction(1, 2), Fraction(1, 3)
_ABS_X = call("abs", X)


@dataclass(frozen=True)
class Unnormalised:
    """A density up to its constant. `family` is its spelling as a proposal, if it can be one."""

    kernel: Node
    area: Exact
    ends: tuple[Node, Node]
    family: str = ""
    mode: Node = ZERO


@dataclass(frozen=True)
class Worked:
    """`quotient` is f's kernel over g's, and `where` is the x that decides the outcome.

    If g works, the quotient reaches `top` there, `slope` is the derivative of its logarithm (for
    x > 0, if the peak has a `twin` at -x), and `peak` says how the slope shows the maximum.
    f is `weight` times its kernel, or has area 1 without a weight.
    """

    target: Unnormalised
    proposal: Unnormalised
    quotient: Node
    where: Node
    top: Exact = exact()  # noqa: RUF009
    slope: Node = ZERO
    peak: Peak = "turn"
    outcome: Outcome = "works"
    weight: int | None = None

    @property
    def _constant(self) -> Exact:
        return exact() / self.target.area if self.weight is None else exact(self.weight)

    @property
    def f(self) -> Node:
        return self._constant.times(self.target.kernel)

    @property
    def g(self) -> Node:
        return (exact() / self.proposal.area).times(self.proposal.kernel)

    @property
    def ratio(self) -> Node:
        return (self._constant * self.proposal.area).times(self.quotient)

    @property
    def Z(self) -> Exact:
        return self._constant * self.target.area

    @property
    def M(self) -> Exact:
        return self._constant * self.proposal.area * self.top

    @property
    def g_parameter(self) -> Fraction:
        """The last number in the name of g, such as an exponential's rate."""
        return Fraction(re.split("[(,)]", self.proposal.family)[-2])

    @property
    def is_box(self) -> bool:
        return self.proposal.kernel == ONE

    def unnormalised(self, choice: SeededChoice) -> "Worked":
        """The same pair with a plain factor in front of f, and an area clearly other than 1."""
        area = float(self.target.area)
        weights = [weight for weight in (1, 1, 1, 2, 3, 5) if not 0.8 < weight * area < 1.25]
        return replace(self, weight=choice.pick(weights))


def _exp(power_of_e: Node) -> Node:
    return call("exp", power_of_e)


def _named(family: str, *values: Rational) -> str:
    return f"{family}({','.join(map(str, values))})"


def _uniform(lo: Node, hi: Node, width: Exact) -> Unnormalised:
    return Unnormalised(ONE, width, (lo, hi), f"uniform({to_text(lo)},{to_text(hi)})")


def _box(width: int) -> Unnormalised:
    return _uniform(ZERO, as_node(width), exact(width))


def _beta(a: int, b: int, width: int = 1) -> Unnormalised:
    """x^a (width - x)^b."""
    area = Fraction(width ** (a + b + 1) * factorial(a) * factorial(b), factorial(a + b + 1))
    kernel = product(power(X, a), power(width - X, b))
    family, mode = _named("beta", a + 1, b + 1), as_node(Fraction(a * width, a + b))
    return Unnormalised(kernel, exact(area), (ZERO, as_node(width)), family, mode)


def _gamma(a: int, rate: Rational) -> Unnormalised:
    """x^a exp(-rate x)."""
    kernel = product(power(X, a), _exp(-scaled(rate, X)))
    area = exact(factorial(a) / Fraction(rate) ** (a + 1))
    family = "" if a else _named("exponential", rate)
    return Unnormalised(kernel, area, (ZERO, INF), family, as_node(a / Fraction(rate)))


def _half_square(sd: Rational) -> Node:
    return scaled(_HALF / sd**2, X**2)


def _normal(sd: Rational) -> Unnormalised:
    area = exact(sd, root=2, pi=0.5)
    return Unnormalised(_exp(-_half_square(sd)), area, (-INF, INF), _named("normal", 0, sd))


def _laplace(scale: Rational) -> Unnormalised:
    kernel = _exp(-scaled(1 / Fraction(scale), _ABS_X))
    return Unnormalised(kernel, exact(2 * scale), (-INF, INF), _named("laplace", 0, scale))


def _cauchy(scale: int) -> Unnormalised:
    area = exact(Fraction(1, scale), pi=1)
    return Unnormalised(1 / (scale**2 + X**2), area, (-INF, INF), _named("cauchy", 0, scale))


def _beta_peak(target: Unnormalised, proposal: Unnormalised, a: int, b: int, width: int) -> Worked:
    peak = Fraction(a * width, a + b)
    top, slope = exact(peak**a * (width - peak) ** b), a / X - b / (width - X)
    return Worked(target, proposal, _beta(a, b, width).kernel, scaled(peak), top, slope)


def beta_in_box(a: int, b: int, width: int) -> Worked:
    return _beta_peak(_beta(a, b, width), _box(width), a, b, width)


def _hump(choice: SeededChoice) -> Worked:
    return beta_in_box(choice.pick((1, 2, 3)), choice.pick((1, 2, 3)), 1)


def _wide_hump(choice: SeededChoice) -> Worked:
    return beta_in_box(choice.pick((1, 2)), choice.pick((1, 2)), choice.pick((2, 3, 4)))


def _hump_under_ramp(choice: SeededChoice) -> Worked:
    a, b = choice.pick((2, 3, 4)), choice.pick((1, 2))
    return _beta_peak(_beta(a, b), _beta(1, 0), a - 1, b, 1)


def _ramp(choice: SeededChoice) -> Worked:
    a, width = choice.pick((1, 2, 3, 4)), choice.pick((2, 3, 4, 5))
    f = _beta(a, 0, width)
    return Worked(f, _box(width), f.kernel, as_node(width), exact(width**a), a / X, "rising")


def _arch(choice: SeededChoice) -> Worked:
    a, k = choice.pick((1, 2)), choice.pick((1, 2, 3))
    angle, width = scaled(k, X), exact(Fraction(1, k), pi=1)
    area = exact(Fraction(2, k)) if a == 1 else width / exact(2)
    f = Unnormalised(power(call("sin", angle), a), area, (ZERO, width.times()), mode=PI / (2 * k))
    slope = scaled(a * k, call("cos", angle) / call("sin", angle))
    return Worked(f, _uniform(*f.ends, width), f.kernel, f.mode, exact(), slope)


def _semicircle(choice: SeededChoice) -> Worked:
    radius = choice.pick((1, 2, 3, 4))
    inside, ends = radius**2 - X**2, (as_node(-radius), as_node(radius))
    f = Unnormalised(call("sqrt", inside), exact(_HALF * radius**2, pi=1), ends)
    box = _uniform(*ends, exact(2 * radius))
    return Worked(f, box, f.kernel, ZERO, exact(radius), -(X / inside))


def _gamma_under_exponential(choice: SeededChoice) -> Worked:
    a, rate = choice.pick((1, 2, 3)), choice.pick((1, 2, 3))
    return gamma_under_exponential(a, rate, rate * choice.pick((_HALF, 2 * _THIRD, Fraction(3, 4))))


def gamma_under_exponential(a: int, rate: int, gap: Fraction) -> Worked:
    """The rate of g is that of f less `gap`."""
    f, g, peak = _gamma(a, rate), _gamma(0, rate - gap), a / gap
    top = exact(peak**a, e=-a)
    return Worked(f, g, _gamma(a, gap).kernel, scaled(peak), top, a / X - scaled(gap))


def _slower_exponential(choice: SeededChoice) -> Worked:
    rate = choice.pick((3, 4, 5))
    gap = choice.pick(range(1, rate))
    f, g = _gamma(0, rate), _gamma(0, rate - gap)
    return Worked(f, g, _gamma(0, gap).kernel, ZERO, exact(), as_node(-gap), "falling")


def _normal_under_decay(choice: SeededChoice, *, half: bool) -> Worked:
    sd = choice.pick((1, 1, 2, 3))
    rate = choice.pick((Fraction(1), Fraction(1), _HALF, Fraction(2))) / sd
    return normal_under_decay(sd, rate, half=half)


def normal_under_decay(sd: int, rate: Fraction, *, half: bool) -> Worked:
    """A normal under a Laplace density, or its right half under an exponential one."""
    f, g = _normal(sd), _gamma(0, rate) if half else _laplace(1 / rate)
    if half:
        f = Unnormalised(f.kernel, f.area / exact(2), g.ends)
    quotient = _exp(scaled(rate, X if half else _ABS_X) - _half_square(sd))
    top, slope = exact(e=(rate * sd) ** 2 / 2), scaled(rate) - scaled(Fraction(1, sd**2), X)
    return Worked(f, g, quotient, scaled(rate * sd**2), top, slope, "turn" if half else "twin")


def _wider_normal(choice: SeededChoice) -> Worked:
    sd = choice.pick((1, 2))
    wider = sd * choice.pick((3 * _HALF, Fraction(2), Fraction(3)))
    gap = Fraction(1, sd**2) - 1 / wider**2
    quotient = _exp(-scaled(gap / 2, X**2))
    return Worked(_normal(sd), _normal(wider), quotient, ZERO, exact(), -scaled(gap, X))


def _normal_under_cauchy(choice: SeededChoice) -> Worked:
    return normal_under_cauchy(*choice.pick(((1, 1), (1, 1), (2, 1), (2, 2), (3, 3))))


def normal_under_cauchy(sd: int, scale: int) -> Worked:
    f, bowl, square = _normal(sd), scale**2 + X**2, 2 * sd**2 - scale**2
    top = exact(2 * sd**2, e=-Fraction(square, 2 * sd**2))
    slope = 2 * X / bowl - scaled(Fraction(1, sd**2), X)
    peak = exact(root=square).times()
    return Worked(f, _cauchy(scale), bowl * f.kernel, peak, top, slope, "twin")


def _narrower_normal(choice: SeededChoice) -> Worked:
    sd = choice.pick((2, 3, 4))
    quotient = _exp(scaled(_HALF / (sd - 1) ** 2 - _HALF / sd**2, X**2))
    return Worked(_normal(sd), _normal(sd - 1), quotient, INF, outcome="tail")


def _same_decay(choice: SeededChoice) -> Worked:
    a, rate = choice.pick((1, 2)), choice.pick((_HALF, Fraction(1), Fraction(2)))
    return Worked(_gamma(a, rate), _gamma(0, rate), power(X, a), INF, outcome="tail")


def _heavy_under_normal(choice: SeededChoice) -> Worked:
    sd = choice.pick((1, 2, 3))
    laplace = _laplace(1), _exp(_half_square(sd) - _ABS_X)
    f, quotient = choice.pick((laplace, (_cauchy(1), _exp(_half_square(sd)) / (1 + X**2))))
    return Worked(f, _normal(sd), quotient, INF, outcome="tail")


def _short_box(choice: SeededChoice) -> Worked:
    f, width = _gamma(choice.pick((0, 1, 2)), 1), choice.pick((4, 5, 6, 8))
    return Worked(f, _box(width), f.kernel, as_node(width + 1), outcome="support")


def _one_sided(choice: SeededChoice) -> Worked:
    rate = choice.pick((1, 2, 3))
    return Worked(_laplace(Fraction(1, rate)), _gamma(0, rate), ONE, -ONE, outcome="support")


def _pole_in_box(choice: SeededChoice) -> Worked:
    width = choice.pick((1, 4, 9))
    f = Unnormalised(1 / call("sqrt", X), exact(2, root=width), (ZERO, as_node(width)))
    return Worked(f, _box(width), f.kernel, ZERO, outcome="point")


def _vanishing_proposal(choice: SeededChoice) -> Worked:
    a, b = choice.pick((1, 2)), choice.pick((1, 2))
    return Worked(_beta(a, b), _beta(a + 1, b), 1 / X, ZERO, outcome="point")


Maker = Callable[[SeededChoice], Worked]

WORKING: tuple[Maker, ...] = (
    _hump,
    _wide_hump,
    _hump_under_ramp,
    _ramp,
    _arch,
    _semicircle,
    _gamma_under_exponential,
    _slower_exponential,
    lambda choice: _normal_under_decay(choice, half=True),
    lambda choice: _normal_under_decay(choice, half=False),
    _wider_normal,
    _normal_under_cauchy,
)
# Those whose g is an exponential density.
UNDER_EXPONENTIAL: tuple[Maker, ...] = (
    _gamma_under_exponential,
    lambda choice: _normal_under_decay(choice, half=True),
)
# Those whose g a short program can draw from in one call.
PROGRAMMABLE: tuple[Maker, ...] = (*UNDER_EXPONENTIAL, _wider_normal, _hump, _wide_hump)
# For the question whether g works. Those that do are near relatives of those that fail, so that
# looks give nothing away.
DOUBTFUL: tuple[Maker, ...] = (
    _hump_under_ramp,
    _gamma_under_exponential,
    _wider_normal,
    _normal_under_cauchy,
    _narrower_normal,
    _same_decay,
    _heavy_under_normal,
    _short_box,
    _one_sided,
    _pole_in_box,
    _vanishing_proposal,
)
