"""Sparse polynomials in x and y, with exact or ball coefficients."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from typing import TypeAlias, TypeVar

from sampler.numerics.balls import Number

C = TypeVar("C", Fraction, Number)
# The coefficient of x^i y^j, by (i, j).
Polynomial: TypeAlias = dict[tuple[int, int], C]


def _collected(terms: Iterable[tuple[tuple[int, int], C]]) -> Polynomial[C]:
    total: Polynomial[C] = {}
    for powers, size in terms:
        total[powers] = total[powers] + size if powers in total else size
    return total


def add(p: Polynomial[C], q: Polynomial[C]) -> Polynomial[C]:
    return _collected(chain(p.items(), q.items()))


def multiply(p: Polynomial[C], q: Polynomial[C]) -> Polynomial[C]:
    return _collected(((i + k, j + m), a * b) for (i, j), a in p.items() for (k, m), b in q.items())


def scale(p: Polynomial[C], factor: C) -> Polynomial[C]:
    return {powers: size * factor for powers, size in p.items()}


def degree(p: Polynomial[C]) -> int:
    """The highest total power that it lists, even with a coefficient of 0."""
    return max(map(sum, p), default=0)


def in_x(p: Polynomial[C], zero: C, top: int) -> list[C]:
    """The coefficients of 1, x, ..., x^top."""
    return [p.get((power, 0), zero) for power in range(top + 1)]


def complete_square(c: C, b: C, a: C) -> tuple[C, C]:
    """The centre and the level for which c + b u + a u² is a (u - centre)² + level."""
    centre = -b / (2 * a)
    return centre, c - a * centre * centre
