"""Numbers and ranges as an exercise writes them."""

from fractions import Fraction

from rejection_lab.lessons.practice.exercises.exact import Exact, exact
from sampler.expr import INF, Node, to_latex


def decimal(value: float) -> str:
    return f"{value:.0f}" if 1e3 <= abs(value) < 1e9 else f"{value:.4g}"


def equals(value: float) -> str:
    """A decimal after the sign that it deserves."""
    is_exact = abs(float(decimal(value)) - value) <= 1e-12 * abs(value)
    return f"{'=' if is_exact else '≈'} {decimal(value)}"


def short(number: Exact) -> str:
    """As a decimal if that is short and exact, else in closed form."""
    digits = decimal(float(number))
    return digits if number == exact(Fraction(digits)) else to_latex(number.times())


def full(number: Exact) -> str:
    """In closed form, and then as a decimal unless it is a whole number."""
    closed = to_latex(number.times())
    return closed if closed == decimal(float(number)) else f"{closed} {equals(float(number))}"


def support(ends: tuple[Node, Node]) -> str:
    lower, upper = map(to_latex, ends)
    return f"(x > {lower})" if ends[1] == INF and ends[0] != -INF else f"({lower} < x < {upper})"
