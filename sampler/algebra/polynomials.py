"""Sums rewritten as products, and squares multiplied out so that like terms meet."""

from functools import reduce
from typing import cast

from flint import acb, arb, fmpq, fmpq_poly

from sampler.algebra.canonical import (
    NIL,
    ONE,
    UNIT,
    Expr,
    X,
    apply,
    combine,
    multiply,
    number,
    power,
    product,
    scale,
    subtract,
)
from sampler.numerics.balls import Intractable, Number, magnitude, tidy, whole

_HIGHEST_DEGREE = 16
_MOST_TERMS = 8

Coefficients = list[Number]


def _times(left: Coefficients, right: Coefficients) -> Coefficients:
    result: Coefficients = [NIL] * (len(left) + len(right) - 1)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            result[i + j] += a * b
    return result


def _coefficients(part: Expr) -> Coefficients | None:
    """Lowest power first, if this is a polynomial in x of modest degree."""
    if part is X:
        return [NIL, UNIT]
    if part.op not in ("sum", "product") or len(part.args) > 2 * _HIGHEST_DEGREE:
        return None
    result = [part.value if part.op == "sum" else UNIT]
    for arg, weight in zip(part.args, part.weights, strict=True):
        if (inner := _coefficients(arg)) is None:
            return None
        if part.op == "sum":
            result += [NIL] * (len(inner) - len(result))
            result[: len(inner)] = [a + weight * b for a, b in zip(result, inner, strict=False)]
            continue
        count = whole(weight) or 0
        if count < 1 or len(result) - 1 + count * max(len(inner) - 1, 1) > _HIGHEST_DEGREE:
            return None
        result = reduce(_times, [inner] * count, result)
    result = list(map(tidy, result))
    while len(result) > 1 and not result[-1]:
        result.pop()
    return result


def _line(root: Number) -> Expr:
    return combine(((X, UNIT),), -root)


def _quadratic(centre: Number, gap: Number) -> Expr:
    """(x - centre)^2 + gap, in factors if it has any."""
    if (gap := tidy(gap)) >= 0:
        return combine(((power(_line(centre), 2), UNIT),), gap)
    half = arb(-gap).sqrt()
    return multiply(_line(centre - half), _line(centre + half))


def _monic_factors(coefficients: Coefficients) -> Expr:
    """The polynomial over its leading coefficient, as a product of lines and positive squares."""
    *rest, lead = coefficients
    if len(rest) < 2:
        return _line(-rest[0] / lead) if rest else ONE
    if len(rest) == 2:
        centre = -rest[1] / (2 * lead)
        return _quadratic(centre, rest[0] / lead - centre * centre)
    # The library's stubs leave out the multiplicities.
    roots = cast(
        "list[tuple[acb, int]]", fmpq_poly(cast("list[fmpq]", coefficients)).complex_roots()
    )
    return product(
        (_line(z.real) if z.imag.is_zero() else _quadratic(z.real, z.imag**2), fmpq(count))
        for z, count in roots
        if not z.imag < 0
    )


def factor_polynomial(part: Expr) -> Expr:
    coefficients = _coefficients(part)
    if coefficients is None:
        return part
    rational = [value for value in coefficients if isinstance(value, fmpq)]
    try:
        if len(rational) == len(coefficients) > 2 and max(map(fmpq.height_bits, rational)) < 400:
            factors = fmpq_poly(rational).factor()[1]
            monic = product((_monic_factors(list(f.coeffs())), fmpq(n)) for f, n in factors)
        elif len(coefficients) <= 3:
            monic = _monic_factors(coefficients)
        else:
            return part
    except Intractable:
        return part
    return scale(monic, coefficients[-1])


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
    root = apply("cos" if weight * part.value > 0 else "sin", half)
    return scale(power(root, 2), 2 * part.value)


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
        centre = -weights[base] / (2 * curve)
        drop = curve * centre * centre
        if magnitude(part.value - drop) < 1000 + 4 * magnitude(part.value):
            square = power(subtract(base, number(centre)), 2)
            change = ((square, curve), (term, -curve), (base, -weights[base]))
            part = combine(((part, UNIT), *change), -drop)
    return part
