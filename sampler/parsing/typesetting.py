"""The typeset echo of a formula, in which curves, tables and letters with values stay short."""

import re
from collections.abc import Mapping

from sampler.expr import tree
from sampler.expr.latex import GREEK, condition_latex, table_latex, to_latex
from sampler.expr.ranges import Range, without_bounds
from sampler.expr.tree import ONE, Call, Mul, Neg, Node, Num, Var, X
from sampler.parsing.curves import curve_latex
from sampler.parsing.expansion import Expander, table_rows
from sampler.parsing.resolve import Resolved

# A longer name is replaced by its value, and so is e, which would look like the constant.
_SHOWN_NAME = re.compile(r"(?!e$)([A-Za-z]{1,12})(?:_?(\d{1,2}))?")
_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
_MOST_LETTERS = 8


def typeset(
    resolved: Resolved, written: Node, body: Node, ends: Range | None, within: Node | None
) -> str:
    """`body` is `written` expanded. Bounds that hold throughout `ends` are left out.

    `within` is a stated range, to be shown after the formula.
    """
    short, values = tree.rewrite(written, _short_curve), list[str]()
    if tree.is_call(written, "table"):
        latex = table_latex(table_rows(written.args))
    else:
        shown = body if short == written else Expander().expand(short)
        if shown == short:
            both, values = _with_letters(Mul((shown, within or ONE)), resolved.definitions)
            shown, within = both.children
        latex = to_latex(without_bounds(shown, ends) if ends else shown, resolved.variable)
    parts = [latex]
    if within is not None and X in tree.walk(within):
        parts.append(condition_latex(within, resolved.variable))
    return r",\quad ".join([*parts, r",\ ".join(values)] if values else parts)


def _short_curve(node: Node) -> Node:
    match node:
        case Call("curve", (point, *entries)):
            return Var(curve_latex(entries) + ("" if point == X else "(y)"))
    return node


def _with_letters(root: Node, definitions: Mapping[str, Node]) -> tuple[Node, list[str]]:
    """The tree with each letter in place of its number, and what each one's value is."""
    if not 0 < len(definitions) <= _MOST_LETTERS:
        return root, []
    # By identity, as the 2 that a letter stands for is not the 2 that was typed.
    letters: dict[int, Node] = {}
    values, present = [], set(map(id, tree.walk(root)))
    for name, value in definitions.items():
        size = value.operand if isinstance(value, Neg) else value
        if isinstance(size, Num) and id(size) in present and (symbol := _symbol(name)):
            letters.setdefault(id(size), Var(symbol) if size is value else Neg(Var(symbol)))
            values.append(f"{symbol}={to_latex(value)}")

    def lettered(node: Node) -> Node:
        match node:
            case Neg(Neg(Var() as letter)):
                return letter
        return letters.get(id(node), node)

    return tree.rewrite(root, lettered), values


def _symbol(name: str) -> str | None:
    if not (match := _SHOWN_NAME.fullmatch(_GREEK_NAMES.get(name, name))):
        return None
    word, index = match.groups()
    # Braces keep an x that is not the variable from being given the variable's letter.
    plain = "{x}" if word == "x" else word if len(word) == 1 else rf"{{\mathrm{{{word}}}\,}}"
    return (f"\\{word} " if word in GREEK else plain) + (f"_{{{index}}}" if index else "")
