"""Tree to an expression in Python (NumPy) or R, for exported scripts."""

from fractions import Fraction
from typing import Literal

from sampler.expr.constant_folding import value_of
from sampler.expr.functions import FUNCTIONS
from sampler.expr.printing import Binding, Printed, Printer
from sampler.expr.tree import (
    ONE,
    Compare,
    Div,
    Mul,
    Neg,
    Node,
    Where,
    guards,
    is_condition,
    is_constant,
)

Language = Literal["python", "r"]

_NAMES = {
    "python": {"pi": "np.pi", "e": "np.e", "inf": "np.inf", "where": "np.where", "^": " ** "},
    "r": {"pi": "pi", "e": "exp(1)", "inf": "Inf", "where": "ifelse", "^": "^"},
}


class _Code(Printer):
    def __init__(self, language: Language) -> None:
        self._language = language
        self._names = _NAMES[language]

    def printed(self, node: Node) -> Printed:
        # A false condition must give 0 even where the rest is NaN, so it is a choice, not a factor.
        if tests := guards(node):
            return self._choice(Mul(tuple(tests)), _unguarded(node), "0"), Binding.ATOM
        return super().printed(node)

    def _choice(self, test: Node, then: Node, otherwise: str) -> str:
        if is_constant(test):  # R's ifelse would return a single value
            return self.show(then, Binding.ATOM) if value_of(test) else f"({otherwise})"
        return f"{self._names['where']}({self._test(test)}, {self.show(then)}, {otherwise})"

    def _test(self, node: Node) -> str:
        if isinstance(node, Compare):
            return self.relations(node)
        if not is_condition(node):
            return f"{self.show(node)} != 0"
        if len(node.children) == 1:
            return self._test(node.children[0])
        joint = " | " if getattr(node, "name", "") == "max" else " & "
        return joint.join(f"({self._test(part)})" for part in node.children)

    def number(self, value: Fraction) -> Printed:
        text, binding = super().number(value)
        # NumPy cannot take a Python integer of more than 64 bits.
        return (text + ".0" if text.isdigit() and len(text) > 15 else text), binding

    def name(self, name: str) -> str:
        return self._names.get(name, name)

    def operator(self, mark: str) -> str:
        return f" {mark} "

    def power(self, base: Node, exponent: Node) -> str:
        shown = self.show(base, Binding.ATOM), self.show(exponent, Binding.ATOM)
        if self._language == "python" and is_constant(base) and is_constant(exponent):
            return f"np.float_power({shown[0]}, {shown[1]})"  # Python's own ** raises on overflow
        return self._names["^"].join(shown)

    def where(self, node: Where) -> str:
        return self._choice(node.condition, node.then, self.show(node.otherwise))

    def call(self, name: str, args: tuple[Node, ...]) -> Printed:
        function = FUNCTIONS[name]
        if (template := getattr(function, self._language)) is None and function.definition:
            return self.printed(function.definition(*args))
        shown = list(map(self.show, args))
        return template.format(*shown, args=", ".join(shown)), Binding.ATOM


def _unguarded(node: Node) -> Node:
    """The node without its `guards`."""
    if is_condition(node):
        return ONE
    if isinstance(node, Mul):
        kept = tuple(_unguarded(factor) for factor in node.factors if not is_condition(factor))
        return kept[0] if len(kept) == 1 else Mul(kept)
    if isinstance(node, Neg | Div):
        return node.with_children((_unguarded(node.children[0]), *node.children[1:]))
    return node


def to_code(node: Node, language: Language) -> str:
    """An expression in `x` (and `y`), which must be floats.

    Python's needs `np`, `special` and `functools.reduce`. A constant tree gives a single number.
    """
    return _Code(language).show(node)
