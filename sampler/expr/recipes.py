"""A density as a few statements of code, and what plain floats will make of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

from sampler.arrays import Floats
from sampler.expr.code import Language, to_code
from sampler.expr.evaluation import RELATIONS, evaluate
from sampler.expr.functions import FUNCTIONS
from sampler.expr.tree import (
    INF,
    Add,
    Call,
    Compare,
    Div,
    Mul,
    Neg,
    Node,
    Num,
    Pow,
    Var,
    Where,
    X,
    guards,
    rewrite,
)

# Functions that only the log scale needs, with their values and their code.
_LOG_FUNCTIONS: dict[str, tuple[Callable[..., Any], dict[Language, str]]] = {
    "log_Phi": (special.log_ndtr, {"python": "special.log_ndtr({})", "r": "pnorm({}, log.p=TRUE)"}),
    "scaled_i0": (special.i0e, {"python": "special.i0e({})", "r": "besselI(abs({}), 0, TRUE)"}),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    Add: lambda *terms: reduce(np.add, terms),
    Mul: lambda *factors: reduce(np.multiply, factors),
    Neg: np.negative,
    Div: np.divide,
    Pow: np.power,
    Where: lambda condition, then, otherwise: np.where(condition != 0, then, otherwise),
}


@dataclass(frozen=True)
class Recipe:
    """`result` may use x and the names of `steps`, and so may each later step."""

    result: Node
    steps: dict[str, Node] = field(default_factory=dict)

    def __call__(self, x: Floats) -> Floats:
        """What the written code will compute, overflow and all."""
        known = {X.name: x}
        with np.errstate(all="ignore"):
            for name, step in self.steps.items():
                known[name] = _follow(step, known)
            return np.broadcast_to(_follow(self.result, known), x.shape)

    def code(self, language: Language) -> tuple[dict[str, str], str]:
        steps = {name: _code(step, language) for name, step in self.steps.items()}
        return steps, _code(self.result, language)


def number(value: float) -> Node:
    size = INF if math.isinf(value) else Num(Fraction(repr(abs(float(value)))))
    return -size if value < 0 else size


def only_if(conditions: Sequence[Node], then: Node, otherwise: Node) -> Node:
    return Where(reduce(Node.__mul__, conditions), then, otherwise) if conditions else then


def _follow(node: Node, known: dict[str, Floats]) -> Any:
    if not node.children:
        return known[node.name] if isinstance(node, Var) else evaluate(node)
    operands = [_follow(child, known) for child in node.children]
    if isinstance(node, Compare):
        return RELATIONS[node.relation](*operands) * 1.0
    if isinstance(node, Call) and node.name == "choose":
        n, k = operands  # R rounds k, and SciPy has no value for a negative whole n
        return np.where((k == np.floor(k)) & (n >= 0), special.binom(n, k), np.nan)
    if isinstance(node, Call):
        extra = _LOG_FUNCTIONS.get(node.name)
        return (extra[0] if extra else FUNCTIONS[node.name].values)(*operands)
    values = _OPERATORS[type(node)](*operands)
    for guard in guards(node) if np.isnan(values).any() else ():
        values = np.where(_follow(guard, known) != 0, values, 0.0)
    return values


def _code(tree: Node, language: Language) -> str:
    def spell(node: Node) -> Node:
        if isinstance(node, Call) and node.name in _LOG_FUNCTIONS:
            return Var(
                _LOG_FUNCTIONS[node.name][1][language].format(to_code(node.args[0], language))
            )
        return node

    return to_code(rewrite(tree, spell), language)
