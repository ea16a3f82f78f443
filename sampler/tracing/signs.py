"""Conditions that hold at every x by their form alone, as exp(u) > 0 and expit(u) <= 1 do.

SciPy checks each parameter in this way, which in a regression would be one test for each datum.
"""

import math

import numpy as np

from sampler.expr import tree
from sampler.expr.tree import ONE, ZERO, Add, Call, Compare, Div, Mul, Node
from sampler.tracing import nodes
from sampler.tracing.nodes import Column

_CHANCES = ("Phi", "gammainc", "gammaincc", "betainc", "betaincc", "stdtr")


def _least(node: Node) -> float:
    """The least of its numbers, if it is a number or a column of them."""
    if isinstance(node, Column) and node.values.dtype != object and node.values.size:
        return float(np.min(node.values))
    return math.nan if (known := nodes.value_of(node)) is None else float(known)


def _is_positive(node: Node) -> bool:
    if isinstance(node, Add | Mul | Div):
        return all(map(_is_positive, node.children))
    return tree.is_call(node, "exp", "Phi") or _least(node) > 0


def _is_chance(node: Node) -> bool:
    match node:
        case Div(top, Add(terms)):
            return top in terms and _is_positive(node)
        case Call(name):
            return name in _CHANCES
    return False


def _always_holds(test: Node) -> bool:
    if not (isinstance(test, Compare) and test.relation[0] in "<>"):
        return False
    less, more = test.children if "<" in test.relation else test.children[::-1]
    if less == ZERO:
        return _is_positive(more) or ("=" in test.relation and _is_chance(more))
    return more == ONE and "=" in test.relation and _is_chance(less)


def without_sure_tests(test: Node) -> Node:
    return nodes.all_of(*(part for part in nodes.conjuncts(test) if not _always_holds(part)))
