"""Polynomials in an expression, rewritten to show their signs and to give tight interval bounds.

Interval arithmetic overestimates wherever a variable occurs twice (the dependency problem). So
sums are factored, squares are completed, and products are multiplied out where like terms cancel.
"""

from collections.abc import Sequence
from functools import reduce
from typing import cast

from flint import acb, arb, fmpq, fmpq_poly

from sampler.algebra import canonical
from sampler.algebra.canonical import NIL, ONE, UNIT, Expr, X, combine, number, power, product
from sampler.numerics import polynomials
from sampler.numerics.balls import Intractable, Number, magnitude, tidy, whole
from sampler.numerics.polynomials import Polynomial, complete_square, degree

# Longer polynomials and sums are left as they are: rewriting them would cost more than it gains.
_HIGHEST_DEGREE, _MOST_TERMS, _MOST_BITS = 16, 8, 400
# A polynomial is recentred if that makes its coefficients this many times smaller.
_WORTH_RECENTRING = 10_000
# A completed square may add this much to a sum's constant, at a loss of three digits.
_HARMLESS_LEVEL = 1000


def as_polynomial(
    part: Expr, most: int, variables: Sequence[Expr] = (X,)
) -> Polynomial[Number] | None:
    """Its coefficients, if it is a polynomial of degree up to `most` in one or two variables."""
    if part in variables:
        return {(1, 0) if part is variables[0] else (0, 1): UNIT}
    if part.op not in ("sum", "product") or len(part.args) > 2 * _HIGHEST_DEGREE:
        return None
    result: Polynomial[Number] = {(0, 0): part.value if part.op == "sum" else UNIT}
    for arg, weight in zip(part.args, part.weights, strict=True):
        if (inner := as_polynomial(arg, most, variables)) is None:
            return None
        if part.op == "sum":
            result = polynomials.add(result, polynomials.scale(inner, weight))
            continue
        count = whole(weight) or 0
        if count < 1 or degree(result) + count * max(degree(inner), 1) > most:
            return None
        result = reduce(polynomials.multiply, [inner] * count, result)
    return {powers: tidied for powers, size in result.items() if (tidied := tidy(size))}


def _line(root: Number) -> Expr:
    return combine(((X, UNIT),), -root)


def _quadratic(centre: Number, gap: Number) -> Expr:
    """(x - centre)^2 + gap, in factors if it has any."""
    if (gap := tidy(gap)) >= 0:
        return combine(((power(_line(centre), 2), UNIT),), gap)
    half = arb(-gap).sqrt()
    return canonical.multiply(_line(centre - half), _line(centre + half))


def _monic_factors(coefficients: list[Number]) -> Expr:
    """The polynomial over its leading coefficient, as a product of lines and positive squares."""
    *rest, lead = coefficients
    if len(rest) < 2:
        return _line(-rest[0] / lead) if rest else ONE
    if len(rest) == 2:
        return _quadratic(*complete_square(rest[0] / lead, rest[1] / lead, UNIT))
    polynomial = fmpq_poly(cast("list[fmpq]", coefficients))
    # The library's stubs leave out the multiplicities.
    roots = cast("list[tuple[acb, int]]", polynomial.complex_roots())
    return product(
        (_line(z.real) if z.imag.is_zero() else _quadratic(z.real, z.imag**2), fmpq(count))
        for z, count in roots
        if not z.imag < 0
    )


def factor_polynomial(part: Expr) -> Expr:
    """The expression in real factors, if it is a polynomial in x whose roots can be found."""
    if (polynomial := as_polynomial(part, _HIGHEST_DEGREE)) is None:
        return part
    coefficients = polynomials.in_x(polynomial, NIL, degree(polynomial))
    rational = [value for value in coefficients if isinstance(value, fmpq)]
    bits = max(map(fmpq.height_bits, rational), default=0)
    try:
        if len(rational) == len(coefficients) > 2 and bits < _MOST_BITS:
            factors = fmpq_poly(rational).factor()[1]
            monic = product((_monic_factors(list(f.coeffs())), fmpq(n)) for f, n in factors)
        elif len(coefficients) <= 3:
            monic = _monic_factors(coefficients)
        else:
            return part
    except Intractable:
        return part
    return canonical.scale(monic, coefficients[-1])


def factor_common(part: Expr, *, denominators: bool) -> Expr:
    """A sum with what its terms share taken out, and optionally over one denominator."""
    if len(part.args) > _MOST_TERMS:
        return part
    powers = [dict(term.factors) for term in part.args] + ([{}] if part.value else [])
    shared = []
    for base in {base: None for factors in powers for base in factors}:
        least = min(factors.get(base, NIL) for factors in powers)
        if least > 0 or (least < 0 and (denominators or all(base in each for each in powers))):
            shared.append((base, least))
    if not shared:
        return part
    inverse = [(base, -least) for base, least in shared]
    terms = [*part.terms, (ONE, part.value)]
    rest = combine((product([(term, UNIT), *inverse]), weight) for term, weight in terms)
    return product([*shared, (rest, UNIT)])


def half_angle(part: Expr) -> Expr:
    """1 ± cos u and 1 ± sin u as squares, which keep their digits where they touch 0."""
    (wave, weight), *others = part.terms
    if others or wave.op not in ("sin", "cos") or tidy(magnitude(weight) - magnitude(part.value)):
        return part
    half = combine(((wave.args[0], UNIT / 2),), NIL if wave.op == "cos" else -arb.pi() / 4)
    root = canonical.apply("cos" if weight * part.value > 0 else "sin", half)
    return canonical.scale(power(root, 2), 2 * part.value)


def expand(part: Expr) -> Expr:
    """Short products of sums multiplied out: a normal likelihood becomes one quadratic."""
    if not any(term.op == "product" for term, _ in part.terms):
        return part
    return combine(((_expand_term(term), weight) for term, weight in part.terms), part.value)


def _expand_term(term: Expr) -> Expr:
    if term.op != "product":
        return term
    sums, others = [], []
    for base, exponent in term.factors:
        if base.op == "sum" and (exponent == 1 or (exponent == 2 and len(base.args) == 1)):
            sums += [base] * (1 if exponent == 1 else 2)
        else:
            others.append((base, exponent))
    if not 0 < len(sums) <= 2 or sum(len(base.args) for base in sums) > _MOST_TERMS:
        return term
    result: list[tuple[list[tuple[Expr, Number]], Number]] = [(others, UNIT)]
    for base in sums:
        pieces = [*base.terms, (ONE, base.value)]
        result = [([*so_far, (t, UNIT)], w * v) for so_far, w in result for t, v in pieces if v]
    return expand(combine((product(factors), weight) for factors, weight in result))


def complete_squares(part: Expr) -> Expr:
    """a u^2 + b u as a (u - c)^2 + d, which uses u once, unless d would swamp the sum."""
    weights = dict(part.terms)
    for term, curve in list(weights.items()):
        if term.op != "product" or term.weights != (2 * UNIT,) or term.args[0] not in weights:
            continue
        base = term.args[0]
        centre, level = complete_square(NIL, weights[base], curve)
        if magnitude(part.value + level) < _HARMLESS_LEVEL + 4 * magnitude(part.value):
            square = power(canonical.subtract(base, number(centre)), 2)
            change = ((square, curve), (term, -curve), (base, -weights[base]))
            part = combine(((part, UNIT), *change), level)
    return part


def recentre(total: Expr) -> Expr:
    """x^4 - 4000 x^3 + ... as (x - 1000)^4 + ..., about the mean of its roots."""
    powers = {
        count: (term, weight)
        for term, weight in total.terms
        if (count := _power_of_x(term)) and isinstance(weight, fmpq)
    }
    top = max(powers, default=0)
    if top < 3 or top - 1 not in powers:
        return total
    plain = fmpq_poly([powers[k][1] if k in powers else 0 for k in range(top + 1)])
    centre = -plain[top - 1] / (top * plain[top])
    level, *shifted = plain(fmpq_poly([centre, 1])).coeffs()
    if _WORTH_RECENTRING * sum(map(abs, shifted)) > abs(plain[top] * centre**top):
        return total
    offset = canonical.subtract(X, number(centre))
    old = ((term, -weight) for term, weight in powers.values())
    new = ((power(offset, k + 1), weight) for k, weight in enumerate(shifted))
    return combine([(total, UNIT), *old, *new], level)


def _power_of_x(term: Expr) -> int:
    (base, exponent), *others = term.factors
    count = whole(exponent) or 0
    return count if base is X and not others and 0 < count <= _HIGHEST_DEGREE else 0
