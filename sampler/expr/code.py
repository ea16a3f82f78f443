"""Trees as code in Python (NumPy) or R, and what plain floats will make of that code."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from sampler.arrays import Floats
from sampler.expr import tree
from sampler.expr.constant_folding import value_of
from sampler.expr.evaluation import FloatProgram
from sampler.expr.functions import FUNCTIONS, defined
from sampler.expr.printing import Binding, Printed, Printer
from sampler.expr.tree import INF, ZERO, Call, Compare, Mul, Node, Num, Var, Where, call

Language = Literal["python", "r"]

# A longer whole number is written as a float: NumPy takes no integer of more than 64 bits.
_MOST_WHOLE_DIGITS = 15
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
        if tests := tree.guards(node):
            return self._choice(Mul(tuple(tests)), tree.unguarded(node), "0"), Binding.ATOM
        return super().printed(node)

    def _choice(self, test: Node, then: Node, otherwise: str) -> str:
        if tree.is_constant(test):  # R's ifelse would return a single value
            return self.show(then, Binding.ATOM) if value_of(test) else f"({otherwise})"
        return f"{self._names['where']}({self._test(test)}, {self.show(then)}, {otherwise})"

    def _test(self, node: Node) -> str:
        if isinstance(node, Compare):
            return self.relations(node)
        if not tree.is_condition(node):
            return f"{self.show(node)} != 0"
        if len(node.children) == 1:
            return self._test(node.children[0])
        joint = " | " if tree.is_call(node, "max") else " & "
        return joint.join(f"({self._test(part)})" for part in node.children)

    def number(self, value: Fraction) -> Printed:
        text, binding = super().number(value)
        return (text + ".0" if text.isdigit() and len(text) > _MOST_WHOLE_DIGITS else text), binding

    def name(self, name: str) -> str:
        return self._names.get(name, name)

    def operator(self, mark: str) -> str:
        return f" {mark} "

    def power(self, base: Node, exponent: Node) -> str:
        shown = self.show(base, Binding.ATOM), self.show(exponent, Binding.ATOM)
        if self._language == "python" and tree.is_constant(base) and tree.is_constant(exponent):
            return f"np.float_power({shown[0]}, {shown[1]})"  # Python's own ** raises on overflow
        return self._names["^"].join(shown)

    def where(self, node: Where) -> str:
        return self._choice(node.condition, node.then, self.show(node.otherwise))

    def call(self, name: str, args: tuple[Node, ...]) -> Printed:
        if (template := getattr(FUNCTIONS[name], self._language)) is None:
            return self.printed(defined(Call(name, args)))
        shown = list(map(self.show, args))
        return template.format(*shown, args=", ".join(shown)), Binding.ATOM


def to_code(node: Node, language: Language) -> str:
    """An expression in `x` (and `y`), which must be floats.

    Python's needs `np`, `special` and `functools.reduce`. A constant tree gives a single number.
    """
    return _Code(language).show(node)


def literal(value: float) -> Node:
    """The shortest decimal that gives this float."""
    size = INF if math.isinf(value) else Num(Fraction(repr(abs(float(value)))))
    return -size if value < 0 else size


@dataclass(frozen=True)
class Recipe:
    """A few statements of code. `result` may use x and the names of `steps`, as may later steps."""

    result: Node
    steps: dict[str, Node] = field(default_factory=dict)

    def code(self, language: Language) -> tuple[dict[str, str], str]:
        steps = {name: to_code(step, language) for name, step in self.steps.items()}
        return steps, to_code(self.result, language)

    def __call__(self, x: Floats) -> Floats:
        """What the written code will compute, overflow and all."""
        return self._program(x)

    @cached_property
    def _program(self) -> FloatProgram:
        known: dict[str, Node] = {}

        def as_run(node: Node) -> Node:
            match node:
                case Var(name):
                    return known.get(name, node)
                case Call("choose", (n, k)):  # R rounds k, and SciPy gives NaN for a negative n
                    agreed = Compare("==", k, call("floor", k)), Compare(">=", n, ZERO)
                    return tree.only_if(agreed, node, INF - INF)
            return node

        for name, step in self.steps.items():
            known[name] = tree.rewrite(step, as_run)
        return FloatProgram(tree.rewrite(self.result, as_run), plain=True)


def within(ends: tuple[Node, Node]) -> list[Node]:
    """The conditions that x lies between the ends; an infinite end needs none."""
    sides = Compare(">=", tree.X, ends[0]), Compare("<=", tree.X, ends[1])
    return [side for side in sides if math.isfinite(value_of(side.right))]


def plain_recipe(root: Node, ends: tuple[Node, Node]) -> Recipe:
    """The tree between the ends, and 0 beyond them."""
    return Recipe(tree.only_if(within(ends), root, ZERO))
