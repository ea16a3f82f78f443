"""Tree to LaTeX. Nothing that was typed gets through, but for the letter of the variable."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from sampler.expr import tree
from sampler.expr.functions import FUNCTIONS, operator_name
from sampler.expr.printing import Binding, Printed, Printer, as_chain
from sampler.expr.tree import Add, Call, Compare, Const, Div, Mul, Node, Num, Var, Where

# A longer formula, number or table is abridged with dots.
_MOST_NODES = 160
_MOST_DIGITS = 24
_MOST_COLUMNS = 10
_LONGEST_RAISED = 14  # nodes in the exponent of e; a longer one is set as exp(...)

_DOTS = Var("...")
_SYMBOLS = {
    "pi": r"\pi ", "inf": r"\infty ", "...": r"\cdots ",
    "<=": r"\le ", ">=": r"\ge ", "==": "=", "!=": r"\ne ",
}  # fmt: skip
GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η",
    "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "rho": "ρ",
    "sigma": "σ", "tau": "τ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω",
}  # fmt: skip
_GREEK_COMMANDS = {letter: f"\\{name} " for name, letter in GREEK.items()}


class _Latex(Printer):
    def __init__(self, variable: str, is_raised: bool = False) -> None:
        self._variable = variable
        self._is_raised = is_raised
        is_latin = len(variable) == 1 and variable.isascii() and variable.isalpha()
        self._symbols = _SYMBOLS | {
            "x": variable if is_latin else _GREEK_COMMANDS.get(variable, "x")
        }

    def printed(self, node: Node) -> Printed:
        if tree.is_condition(node):
            return rf"\mathbf{{1}}\!\left\{{{self.test(node)}\right\}}", Binding.ATOM
        return super().printed(node)

    def test(self, node: Node) -> str:
        if isinstance(node, Compare):
            return self.relations(node)
        if not tree.is_condition(node):
            return self.show(node) + r"\ne 0"
        if chain := as_chain(node):
            return self.relations(*chain)
        joint = r"\lor " if tree.is_call(node, "max") else r",\ "
        return joint.join(
            self.bracketed(self.test(part))
            if not (isinstance(part, Compare) or as_chain(part))
            else self.test(part)
            for part in node.children
        )

    def bracketed(self, text: str) -> str:
        return rf"\left({text}\right)"

    def number(self, value: Fraction) -> Printed:
        text, binding = super().number(value)
        if not (parts := re.fullmatch(r"([\d.]+)(?:e(-?\d+))?", text)):
            return text, binding
        digits, power = parts.groups()
        if len(digits) > _MOST_DIGITS:
            if power is None and (whole := len(digits.partition(".")[0])) > _MOST_DIGITS // 2:
                digits, power = f"{digits[0]}.{digits[1:whole]}", str(whole - 1)
            digits = digits[: _MOST_DIGITS // 2 + 2] + r"\ldots "
        if power is None:
            return digits, Binding.ATOM
        return ("" if digits == "1" else rf"{digits}\times ") + f"10^{{{power}}}", Binding.POWER

    def name(self, name: str) -> str:
        return self._symbols.get(name, name)

    operator = name  # type: ignore[assignment]

    def product(self, node: Mul) -> Printed:
        text = ""
        for factor in _with_chains(_flattened(node)):
            shown = self.show(factor, Binding.PRODUCT)
            follows_number = shown.startswith(r"\frac") and re.search(r"(\d|\d\})$", text)
            text += r"\cdot " if text and (shown[0].isdigit() or follows_number) else ""
            text += r"\," if text and tree.is_condition(factor) else ""
            text += shown
        return text, Binding.PRODUCT

    def quotient(self, node: Div) -> Printed:
        if self._is_raised:  # a fraction would be too small to read up there
            top = self.show(node.numerator, Binding.PRODUCT)
            return f"{top}/{self.divisor(node.denominator)}", Binding.QUOTIENT
        top, bottom = map(self.show, node.children)
        return rf"\frac{{{top}}}{{{bottom}}}", Binding.POWER

    def _raised(self, exponent: Node) -> str:
        return f"^{{{_Latex(self._variable, is_raised=True).show(exponent)}}}"

    def power(self, base: Node, exponent: Node) -> str:
        if (
            isinstance(base, Call)
            and isinstance(exponent, Num)
            and FUNCTIONS[base.name].power_first
        ):
            return rf"\{base.name}{self._raised(exponent)}{self.bracketed(self.show(base.args[0]))}"
        return self.show(base, Binding.ATOM) + self._raised(exponent)

    def where(self, node: Where) -> str:
        rows: list[str] = []
        rest: Node = node
        while isinstance(rest, Where):
            rows.append(f"{self.show(rest.then)} & {self.test(rest.condition)}")
            rest = rest.otherwise
        rows.append(rf"{self.show(rest)} & \text{{otherwise}}")
        return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}"

    def call(self, name: str, args: tuple[Node, ...]) -> Printed:
        if name == "exp":
            parts = list(tree.walk(args[0]))
            if len(parts) <= _LONGEST_RAISED and sum(isinstance(p, Div) for p in parts) < 2:
                return "e" + self._raised(args[0]), Binding.POWER
        elif name == "factorial" and isinstance(args[0], Var | Num | Const):
            return self.show(args[0], Binding.ATOM) + "!", Binding.POWER
        shown = list(map(self.show, args))
        template = FUNCTIONS[name].latex or operator_name(name.replace("_", r"\_"))
        # A power of a root or of a factorial needs brackets.
        is_open = template.startswith(r"\sqrt") or template.endswith("!")
        text = template.format(*shown, args=",".join(shown))
        return text, Binding.POWER if is_open else Binding.ATOM


def _flattened(node: Node) -> list[Node]:
    if isinstance(node, Mul) and not as_chain(node):
        return [part for factor in node.factors for part in _flattened(factor)]
    return [node]


def _with_chains(factors: list[Node]) -> list[Node]:
    """`(x > 0)(x < 1)` as one condition, `0 < x < 1`."""
    joined: list[Node] = []
    for factor in factors:
        before = joined[-1] if joined else None
        if isinstance(before, Compare) and isinstance(factor, Compare):
            if before.relation in (">", ">=") and tree.is_constant(before.right):
                before = Compare("<" if before.relation == ">" else "<=", before.right, before.left)
            if as_chain(chain := Mul((before, factor))) and "<" in factor.relation:
                joined[-1] = chain
                continue
        joined.append(factor)
    return joined


def _size(node: Node, most: int) -> int:
    return len(list(islice(tree.walk(node), most)))


def _abridged(node: Node, room: int) -> Node:
    """The tree with dots for all that does not fit in about `room` nodes."""
    if _size(node, room + 1) <= room or not node.children:
        return node
    if room < 4:
        return _DOTS
    parts = node.children
    sizes = [_size(part, room) for part in parts]
    is_list = isinstance(node, Add | Mul) or len(parts) > 3
    if is_list and len(parts) > 6:
        count = max(1, min(6, room // (2 * max(sizes))))
        parts = (*parts[:count], _DOTS, parts[-1])
        sizes = [*sizes[:count], 1, sizes[-1]]
    large = sum(size > room // len(parts) for size in sizes)
    spare = room - 1 - sum(size for size in sizes if size <= room // len(parts))
    return node.with_children(tuple(_abridged(part, spare // max(large, 1)) for part in parts))


def to_latex(node: Node, variable: str = "x") -> str:
    return _Latex(variable).show(_abridged(node, _MOST_NODES)).strip()


def condition_latex(node: Node, variable: str) -> str:
    return _Latex(variable).test(_abridged(node, _MOST_NODES)).strip()


def table_latex(rows: Sequence[tuple[int, Node]]) -> str:
    """Each value over its weight."""
    columns = [(str(value), to_latex(weight)) for value, weight in rows[:_MOST_COLUMNS]]
    if len(rows) > _MOST_COLUMNS:
        columns[-2:] = (r"\cdots", r"\cdots"), (str(rows[-1][0]), to_latex(rows[-1][1]))
    values, weights = (" & ".join(row) for row in zip(*columns, strict=True))
    layout = "c|" + "c" * len(columns)
    return rf"\begin{{array}}{{{layout}}} x & {values} \\ \hline f & {weights} \end{{array}}"
