"""The law of arithmetic on one draw, as in `5 + rexp(n, 2)` or `-log(runif(n))`."""

import math
from dataclasses import dataclass

from sampler.expr import tree
from sampler.expr.constant_folding import integer, tidy, value_of
from sampler.expr.tree import ONE, PI, ZERO, Add, Call, Compare, Div, Mul, Neg, Node, Pow, X
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.spellings import DENSITIES, density

# The families that a stretch keeps as they are, without a shift.
_FROM_ZERO = ("gamma", "weibull", "pareto")
_UNIFORM = density("uniform", X, ZERO, ONE)


@dataclass(frozen=True)
class _Law:
    """That of scale * Y + shift, where Y has the density `base`."""

    base: Node
    scale: Node = ONE
    shift: Node = ZERO

    def moved(self, scale: Node = ONE, shift: Node = ZERO) -> "_Law":
        return _Law(self.base, tidy(scale * self.scale), tidy(scale * self.shift + shift))


def has_draw(node: Node) -> bool:
    return any(tree.is_call(part, "draw") for part in tree.walk(node))


def density_of_draws(node: Node) -> Node:
    """The density in x, as a family's wherever it is one."""
    return _density(_law(node))


def _law(node: Node) -> _Law:
    drawn = [part for part in node.children if has_draw(part)]
    others = tuple(part for part in node.children if not has_draw(part))
    match node:
        case Call("draw", (Call(name, (Add((point, offset)), *values)),)) if name in DENSITIES:
            return _Law(Call(name, (point, *values)), shift=tidy(-offset))
        case Call("draw", (base,)):
            return _Law(base)
    if len(drawn) != 1 or not all(map(tree.is_constant, others)):
        raise Refusal("draw_transform")
    law = _law(inner := drawn[0])
    match node:
        case Add():
            return law.moved(shift=tree.sum_of(others))
        case Neg():
            return law.moved(Neg(ONE))
        case Mul():
            return law.moved(tree.product_of(others))
        case Div(top, bottom) if top is inner:
            return law.moved(1 / bottom)
        case Div(top, _):
            return _power(_density(law), Neg(ONE)).moved(top)
        case Pow(base, exponent) if base is inner:
            return _power(_density(law), tidy(exponent))
        case Call("sqrt"):
            return _power(_density(law), tidy(ONE / 2))
        case Call(name, (_,)):
            return _function(name, _density(law))
    raise Refusal("draw_transform")


def _power(base: Node, exponent: Node) -> _Law:
    """The k-th power of a uniform is beta(1/k, 1), or for a negative k pareto(-1/k, 1)."""
    match base:
        case Call("beta_pdf", (point, root, one)) if (point, one) == (X, ONE):
            base, exponent = _UNIFORM, tidy(exponent / root)
    power = value_of(exponent)
    if base != _UNIFORM or not 0 < abs(power) < math.inf:
        raise Refusal("draw_transform")
    shape = tidy(1 / exponent if power > 0 else -1 / exponent)
    return _Law(density("beta" if power > 0 else "pareto", X, shape, ONE))


def _function(name: str, base: Node) -> _Law:
    match name, base:
        case "log", _ if base == _UNIFORM:
            return _Law(density("exponential", X, ONE), Neg(ONE))
        case "exp", Call("normal_pdf", (_, mu, sigma)):
            return _Law(density("lognormal", X, mu, sigma))
        case "tan", Call("uniform_pdf", (_, a, b)) if math.isclose(value_of((b - a) / PI), 1):
            return _Law(density("cauchy", X, ZERO, ONE))
        case "abs", _ if X in tree.walk(base):
            is_discrete = _is_discrete(base)
            mirrored = tree.substitute(base, X, -X)
            folded = base + (mirrored * Compare("<", ZERO, X) if is_discrete else mirrored)
            return _Law(folded * Compare("<=", ZERO, X))
    raise Refusal("draw_transform")


def _is_discrete(base: Node) -> bool:
    names = (part.name for part in tree.walk(base) if isinstance(part, Call))
    return any(name == "table" or name.endswith("_pmf") for name in names)


def _density(law: _Law) -> Node:
    base, scale, shift = law.base, law.scale, law.shift
    if (scale, shift) == (ONE, ZERO):
        return base
    is_discrete, slope = _is_discrete(base), value_of(scale)
    if not (0 < abs(slope) < math.inf and math.isfinite(value_of(shift))):
        raise Refusal("draw_transform")
    if X not in tree.walk(base) or (is_discrete and None in (integer(scale), integer(shift))):
        raise Refusal("draw_transform")
    size = scale if slope > 0 else tidy(-scale)
    moved = tree.substitute(base, X, tidy((X - shift) / scale if slope > 0 else (shift - X) / size))
    return _in_its_family(law, size) or (moved if is_discrete else tidy(moved / size))


def _in_its_family(law: _Law, size: Node) -> Node | None:
    """`size` is the scale without its sign."""
    if not (isinstance(law.base, Call) and law.base.name in DENSITIES and law.base.args[0] == X):
        return None
    name, (_, *values) = DENSITIES[law.base.name].name, law.base.args
    rises = size == law.scale
    places = [law.scale * value + law.shift for value in values]
    if name in ("uniform", "triangular") or (name == "discrete_uniform" and size == ONE):
        values = places if rises else places[::-1]
    elif name in ("normal", "laplace", "cauchy", "logistic", "student_t"):
        values[-2:] = places[-2], size * values[-1]
    elif name in ("exponential", "shifted_exponential") and rises:
        start = tidy(places[1]) if places[1:] else law.shift
        name = "exponential" if start == ZERO else "shifted_exponential"
        values = [values[0] / size, start][: 1 + (start != ZERO)]
    elif name in _FROM_ZERO and rises and law.shift == ZERO:
        values[1] = values[1] / size if name == "gamma" else size * values[1]
    else:
        return None
    return density(name, X, *map(tidy, values))
