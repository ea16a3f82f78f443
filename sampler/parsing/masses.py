"""Probability at single points, which neither a density nor a sum can hold beside a density."""

import math

import numpy as np

from sampler.expr import tree
from sampler.expr.constant_folding import tidy
from sampler.expr.evaluation import evaluate
from sampler.expr.ranges import reach
from sampler.expr.tree import ONE, ZERO, Add, Call, Compare, Div, Mul, Neg, Node, Where
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.expansion import is_rounding
from sampler.parsing.spellings import DENSITIES


def _is_point(node: Node) -> bool:
    """Whether the node is a condition such as `x == 0`, which holds at one x only."""
    is_equation = isinstance(node, Compare) and node.relation == "=="
    return is_equation and math.isfinite(reach(node).floats[0])


def _kinds(node: Node) -> set[str]:
    """What the terms of an unexpanded tree are: `mass`, `point`, `density` or `plain`."""
    match node:
        case Call("table" | "integer"):
            return {"mass"}
        case Call(name, (point, *_)) if name in DENSITIES:
            if not tree.is_constant(point) and not is_rounding(point):
                return {"mass" if DENSITIES[name].discrete else "density"}
        case Add(terms) | Call("max", terms):
            return set().union(*map(_kinds, terms))
        case Where(condition, then, otherwise):
            first = _kinds(Mul((condition, then)))
            return first if otherwise == ZERO else first | _kinds(otherwise)
        case Neg(inside) | Div(inside, _) | Call("sum" | "log" | "exp", (inside,)):
            return _kinds(inside)
        case Mul(factors):
            # A factor that is 0 between whole numbers makes the product so, whatever the rest is.
            each = list(map(_kinds, factors))
            for kinds in {"point"}, {"mass"}, {"mass", "point"}:
                if kinds in each:
                    return kinds
            return set().union(*(kinds for kinds in each if kinds != {"plain"})) or {"plain"}
    return {"point" if _is_point(node) else "plain"}


def check_mixtures(written: Node, expanded: Node) -> bool:
    """Refuse a named density beside masses; say whether a mass function is one of several terms."""
    kinds = _kinds(written)
    if "density" in kinds and ("mass" in kinds or ("point" in kinds and atom(expanded))):
        raise Refusal("mixed_kinds")
    return {"mass", "plain"} <= kinds


def _without_points(node: Node) -> Node:
    """One step towards the formula that holds around each point, taken at the point too."""
    match node:
        case Compare("==") if _is_point(node):
            return ZERO
        case Compare("!=", left, right) if _is_point(Compare("==", left, right)):
            return ONE
        case Compare("<" | ">" as relation, left, right):
            return Compare("<=" if relation == "<" else ">=", left, right)
    return node


def atom(root: Node) -> Node | None:
    """A point that the formula gives a value of its own, other than to fill a gap such as 0/0."""
    places = list(dict.fromkeys(reach(part).lo for part in tree.walk(root) if _is_point(part)))
    if not places or (rest := tidy(tree.rewrite(root, _without_points))) == ZERO:
        return None
    x = np.array([evaluate(place) for place in places])
    own, *beside = evaluate(root, [x, np.nextafter(x, -np.inf), np.nextafter(x, np.inf)])
    around = evaluate(rest, x)
    fills = np.isnan(around) | np.isclose(own, [around, *beside], rtol=1e-9, atol=0).any(axis=0)
    # A constant raised by more than 1 is no mixture of probabilities, only a changed value.
    is_atom = (own > 0) & ~fills & ((own <= around + 1) | (not tree.is_constant(rest)))
    return places[is_atom.argmax()] if is_atom.any() else None
