"""Random formulas and proposals, and a check of any verdict on them against mpmath."""

import math

from mpmath import mp

from tests.engine.mp_values import mp_value

NUMBERS = ("1", "2", "3", "0.5", "0.1", "1.7", "10", "pi", "0.003", "250")
UNARY = (
    *("exp({})", "exp(-({}))", "log(1+({})^2)", "log(abs({}))", "sqrt(abs({}))", "sqrt({})"),
    *("sin({})", "cos({})", "atan({})", "tanh({})", "abs({})", "erf({})", "Phi({})", "floor({})"),
    *("({})^2", "({})^3", "abs({})^0.3", "1/(1+({})^2)", "1/({})", "lgamma(1+abs({}))", "i0({})"),
    *("cosh({})", "asinh({})", "mod({}, 2)", "erfc({})"),
)
BINARY = (
    *("({})+({})", "({})+({})", "({})-({})", "({})*({})", "({})*({})", "({})/({})"),
    *("max({}, {})", "min({}, {})", "(({})>({}))", "(({})<=({}))"),
)
POSITIVE = ("({})^2", "abs({})", "exp({})", "1+sin({})", "max(0, {})", "1/(1+({})^2)", "{}")
DECAYS = ("exp(-x^2/2)", "exp(-abs(x))", "1/(1+x^2)", "1/(1+x^4)", "exp(-(x-3)^2)")
SETTINGS = (
    (("0", "1"), ("uniform(0,1)", "beta(0.5,0.5)", "beta(2,1)", "triangular(0,0.3,1)")),
    (("-2", "3"), ("uniform(-2,3)", "normal(0,1)", "laplace(1,2)", "exponential(1)")),
    (("0", "inf"), ("exponential(1)", "gamma(0.5,0.5)", "cauchy(0,1)", "lognormal(0,2)")),
    (("-inf", "inf"), ("normal(0,1)", "laplace(0,1)", "cauchy(0,1)", "logistic(0,3)")),
    (("0", "inf"), ("geometric(0.2)", "poisson(3)")),
    (("1", "40"), ("discrete_uniform(1,40)", "binomial(40,0.3)")),
)


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(("x", "x", "x", f"{rng.choice(NUMBERS)}*x", f"x-{rng.choice(NUMBERS)}"))
    if rng.random() < 0.5:
        return rng.choice(UNARY).format(random_formula(rng, depth - 1))
    other = rng.choice((rng.choice(NUMBERS), random_formula(rng, rng.randrange(depth))))
    return rng.choice(BINARY).format(*rng.sample([random_formula(rng, depth - 1), other], 2))


def random_problem(rng):
    """f, its support and g."""
    support, proposals = rng.choice(SETTINGS)
    terms = []
    for _ in range(rng.choice((1, 1, 2))):
        body = rng.choice(POSITIVE).format(random_formula(rng, rng.randrange(4)))
        terms.append(f"({body})*{rng.choice(DECAYS)}" if "inf" in support else f"({body})")
    return "+".join(terms), support, rng.choice(proposals)


def probes(rng, target, around):
    """Points all over the support, crowded at its ends and around one place."""
    lo, hi = target.support
    points = [rng.uniform(max(lo, -12), min(hi, 40)) for _ in range(40)]
    for centre in {0.0, *(x for x in (lo, hi, around) if x is not None and math.isfinite(x))}:
        points += [centre + rng.choice((-1, 1)) * 10 ** rng.uniform(-9, 2.5) for _ in range(25)]
    if target.discrete:
        return sorted({x for x in map(round, points) if lo <= x <= hi})
    return [x for x in points if lo < x < hi]


def contradiction(rng, target, proposal, bound):
    """What mpmath finds against the verdict, or None."""

    def f(x):
        try:
            return mp_value(target.tree, x)
        except ValueError:
            return mp.nan
        except ArithmeticError:
            return mp.zero

    def log_ratio(x):
        inside = proposal.support[0] <= x <= proposal.support[1]
        if (value := f(x)) < 1e-70 and not inside:
            return -mp.inf
        return mp.log(abs(value) / mp_value(proposal.tree, x)) if inside else mp.inf

    with mp.workdps(80):
        if bound.verdict == "negative":
            value = f(bound.where)
            undefined = bound.cause == "undefined" and not 0 < abs(value) < mp.inf
            return None if value < 0 or undefined else f"f({bound.where}) = {value}"
        if bound.verdict == "unknown":
            return None
        for x in probes(rng, target, bound.where):
            if not f(x) > -1e-12:
                return f"f({x}) = {f(x)}"
            if bound.verdict == "ok" and log_ratio(x) > bound.log_M + 1e-30:
                return f"ln f/g is {log_ratio(x)} at {x}"
        if bound.verdict == "ok" and bound.place in ("point", "end"):
            steps = (0,) if target.discrete else (0, 1e-45, -1e-45, 1e-15, -1e-15)
            near = [mp.mpf(bound.where) + step for step in steps]
            lo, hi = target.support
            inside = (x for x in near if lo < x < hi or (target.discrete and lo <= x <= hi))
            reached = max(map(log_ratio, inside))
            if bound.place == "point" and reached < bound.log_M - 1e-3:
                return f"ln f/g is only {reached} at {bound.where}"
    return None
