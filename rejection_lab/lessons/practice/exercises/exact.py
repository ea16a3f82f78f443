"""The constants of textbook answers, such as 135/64 and sqrt(2e/pi), kept in lowest terms."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from sampler.expr import ONE, PI, Call, Div, E, Mul, Node, as_node, call, walk

Rational = int | Fraction
# Whatever is under a root in an exercise has only small prime factors.
_PRIMES = (2, 3, 5, 7, 11, 13)


@dataclass(frozen=True)
class Exact:
    """The positive number sqrt(square * pi^pi * e^e)."""

    square: Fraction
    pi: int = 0
    e: Fraction = Fraction(0)

    def __mul__(self, other: Exact) -> Exact:
        return Exact(self.square * other.square, self.pi + other.pi, self.e + other.e)

    def __truediv__(self, other: Exact) -> Exact:
        return Exact(self.square / other.square, self.pi - other.pi, self.e - other.e)

    def __float__(self) -> float:
        return math.sqrt(self.square * math.pi**self.pi * math.exp(self.e))

    def times(self, factor: Node = ONE) -> Node:
        """This number times a formula, written as a textbook would."""
        outside, inside = self.square, Fraction(1)
        for prime in _PRIMES:
            if _is_odd_power(prime, outside.numerator):
                outside, inside = outside / prime, inside * prime
            elif _is_odd_power(prime, outside.denominator):
                outside, inside = outside * prime, inside / prime
        whole = Fraction(math.isqrt(outside.numerator), math.isqrt(outside.denominator))
        pi_inside = int(math.fmod(self.pi, 2))
        e_inside = self.e if abs(self.e) == 1 and (inside != 1 or pi_inside) else 0
        above, below = _sides(whole, (self.pi - pi_inside) // 2, (self.e - e_inside) / 2)
        over, under = _sides(inside, pi_inside, e_inside)
        radicand = _quotient(product(*over), product(*under))
        if product(*over) == ONE and radicand != ONE:
            below.append(call("sqrt", product(*under)))
        elif isinstance(radicand, Div):
            factor = product(call("sqrt", radicand), factor)
        elif radicand != ONE:
            above.append(call("sqrt", radicand))
        # An exponential, or a fraction under a root, reads better after the fraction than on it.
        tall = (part for part in walk(factor) if isinstance(part, Call))
        if isinstance(radicand, Div) or any(part.name == "exp" for part in tall):
            return product(_quotient(product(*above), product(*below)), factor)
        top, bottom = factor.children if isinstance(factor, Div) else (factor, ONE)
        return _quotient(product(*above, top), product(*below, bottom))


def exact(value: Rational = 1, *, root: Rational = 1, pi: float = 0, e: Rational = 0) -> Exact:
    """value * sqrt(root) * pi^pi * e^e, where `pi` is a multiple of a half."""
    return Exact(Fraction(value**2 * root), round(2 * pi), Fraction(2 * e))


def scaled(value: Rational, factor: Node = ONE) -> Node:
    """A positive fraction times a formula."""
    return exact(value).times(factor)


def power(base: Node, exponent: Rational) -> Node:
    return ONE if exponent == 0 else base if exponent == 1 else base ** scaled(exponent)


def product(*factors: Node) -> Node:
    """A flat product without factors of 1."""
    flat = [part for one in factors for part in (one.factors if isinstance(one, Mul) else [one])]
    kept = tuple(part for part in flat if part != ONE)
    return Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE


def _quotient(top: Node, bottom: Node) -> Node:
    return top if bottom == ONE else top / bottom


def _sides(number: Fraction, pi: int, e: Rational) -> tuple[list[Node], list[Node]]:
    """The factors above and below the line."""
    above, below = [as_node(number.numerator)], [as_node(number.denominator)]
    for base, exponent in ((PI, Fraction(pi)), (E, Fraction(e))):
        if exponent:
            (above if exponent > 0 else below).append(power(base, abs(exponent)))
    return above, below


def _is_odd_power(prime: int, number: int) -> bool:
    return number % prime == 0 and not _is_odd_power(prime, number // prime)
