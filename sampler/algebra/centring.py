"""Polynomials written about the mean of their roots, where plain powers of x would cancel."""

from flint import fmpq, fmpq_poly

from sampler.algebra.canonical import UNIT, Expr, X, combine, number, power, subtract
from sampler.numerics.balls import whole

_HIGHEST_DEGREE = 16
# The new coefficients must be this much smaller than the terms that cancel.
_WORTH = 10_000


def recentre(total: Expr) -> Expr:
    """x^4 - 4000 x^3 + ... as (x - 1000)^4 + ..., among any other terms."""
    powers = {
        degree: (term, weight)
        for term, weight in total.terms
        if (degree := _degree(term)) and isinstance(weight, fmpq)
    }
    top = max(powers, default=0)
    if top < 3 or top - 1 not in powers:
        return total
    plain = fmpq_poly([powers[k][1] if k in powers else 0 for k in range(top + 1)])
    centre = -plain[top - 1] / (top * plain[top])
    level, *shifted = plain(fmpq_poly([centre, 1])).coeffs()
    if _WORTH * sum(map(abs, shifted)) > abs(plain[top] * centre**top):
        return total
    offset = subtract(X, number(centre))
    old = ((term, -weight) for term, weight in powers.values())
    new = ((power(offset, k + 1), weight) for k, weight in enumerate(shifted))
    return combine([(total, UNIT), *old, *new], level)


def _degree(term: Expr) -> int:
    (base, exponent), *others = term.factors
    degree = whole(exponent) or 0
    return degree if base is X and not others and 0 < degree <= _HIGHEST_DEGREE else 0
