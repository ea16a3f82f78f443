"""One pass over a text: its statements become one expression in x, with the range it states."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from sampler.expr import tree
from sampler.expr.constant_folding import exact, integer, tidy
from sampler.expr.tree import ONE, ZERO, Add, Call, Div, Mul, Neg, Node, Var, X, Y
from sampler.parsing.ambiguity import Choices, Refusal, Span
from sampler.parsing.size_check import check_size
from sampler.parsing.spellings import FALSE, TRUE, density
from sampler.parsing.statements import Statements
from sampler.parsing.syntax import Builder
from sampler.parsing.token_roles import assign_roles
from sampler.parsing.tokens import Lexer, Token
from sampler.parsing.transforms import density_of_draws, has_draw
from sampler.parsing.values import IMPLIED, Branch, Group, Value, as_list, as_pieces
from sampler.parsing.words import unknown_name

Field = Literal["formula", "formula2d", "number", "proposal"]

# A formula of so few operations is quicker to write out than to estimate.
_LARGEST_UNCHECKED = 100
_FIXED: dict[str, Node] = {IMPLIED.name: X, TRUE.name: ONE, FALSE.name: ZERO}


@dataclass(frozen=True)
class Resolved:
    """`pieces` may still hold densities, lists and tables; `variable` is the letter as typed.

    `definitions` are the very nodes that stand in the pieces for each name. With `is_drawn`,
    the text made draws, and the one piece is their density.
    """

    pieces: tuple[Branch, ...]
    variable: str
    definitions: Mapping[str, Node]
    is_drawn: bool = False


def read_statements(statements: Statements, field: Field, choices: Choices) -> Resolved:
    defined = {name for name, _ in statements.definitions} | set(statements.loops)
    lexer = Lexer(defined | {statements.variable or "x"}, choices)
    builder = Builder(choices, as_proposal=field == "proposal")
    sources = [source for _, source in statements.definitions] + statements.pieces
    # Every limit that the lexer holds is checked before any of the slower work.
    lexed = [lexer.read(source) for source in sources]
    letters = [one for tokens in lexed for one in tokens if one.type == "LETTER"]
    is_data = any(one.lstrip(".") in ("sum", "prod") for tokens in lexed for one in tokens)

    def build(tokens: list[Token]) -> Value:
        if not tokens:
            raise Refusal("empty")
        return builder.build(assign_roles(tokens, choices, len(statements.pieces) > 1, is_data))

    for (name, source), tokens in zip(statements.definitions, lexed, strict=False):
        if name in builder.definitions:
            raise Refusal("unused", source.span(), name=name)
        builder.definitions[name] = builder.meter.check(as_list(build(tokens)))
    count = len(statements.definitions)
    items = list(map(build, lexed[count:]))
    span = (statements.pieces[0].span()[0], statements.pieces[-1].span()[1])
    if len(items) == 1 and isinstance(cases := items[0], Group) and cases.items:
        if len(cases.items) == 1 and cases.opener == "{" and isinstance(cases.items[0], Group):
            cases = cases.items[0] if cases.items[0].opener == "⟦" else cases
        has_pieces = cases.opener + cases.closer == "{}" and isinstance(cases.items[-1], Branch)
        items = list(cases.items) if has_pieces or cases.opener == "⟦" else items
    pieces = as_pieces(items, span)
    trees = [root for piece in pieces for root in (piece.value, piece.condition) if root]
    whole = Add(tuple(trees))
    if builder.meter.size(whole) > _LARGEST_UNCHECKED:
        check_size(whole)
    if statements.is_guess and any(IMPLIED in tree.walk(piece.value) for piece in pieces):
        raise Refusal("no_value", span, name=statements.variable)  # the w of w*normal(0, 1)
    variable, renamed = _variables(trees, letters, statements, field, span)

    def settled(piece: Branch) -> Branch:
        value = piece.value if field == "number" else _with_densities(piece.value, choices, span)
        rule, test = partial(_settled, renamed=renamed), piece.condition
        return Branch(tree.rewrite(value, rule), test and tree.rewrite(test, rule), span)

    if field == "proposal" and has_draw(whole):
        if len(trees) > 1:
            raise Refusal("draw_transform")
        drawn = density_of_draws(tree.rewrite(trees[0], partial(_settled, renamed=renamed)))
        return Resolved((Branch(drawn, None, span),), variable, {}, is_drawn=True)
    return Resolved(tuple(map(settled, pieces)), variable, builder.definitions)


def _variables(
    trees: Iterable[Node], letters: list[Token], statements: Statements, field: Field, span: Span
) -> tuple[str, dict[str, Node]]:
    """The variable's letter, and what each name that is left stands for."""
    found = [part.name for root in trees for part in tree.walk(root) if isinstance(part, Var)]
    names = [name for name in dict.fromkeys(found) if name not in _FIXED]
    if field == "formula2d":
        variable, renamed = "x", {"x": X, "X": X, "y": Y, "Y": Y}
    else:
        likeliest = min((name for name in names if len(name) == 1), key=_unlikeliness, default="x")
        variable = statements.variable or likeliest
        # A phone capitalises the first letter of a field.
        renamed = dict.fromkeys("xX" if variable in ("x", "X") else [variable], X)
    if field == "number":
        renamed = {}
    for name in names:
        if name in renamed:
            continue
        letter = next((one for one in letters if one == name), None)
        if letter is not None and letter.word is not None and len(letter.word.text) > 2:
            raise unknown_name(letter.word)
        key = {"number": "not_a_number", "formula2d": "not_x_or_y"}.get(field, "no_value")
        if key == "no_value" and not {*renamed, IMPLIED.name} & set(found):
            key = "unused_variable"
        raise Refusal(key, span if letter is None else letter.span, name=name, variable=variable)
    return variable, {**renamed, **_FIXED}


def _unlikeliness(letter: str) -> int:
    """Its place among the letters that are most often the variable; any other comes last."""
    return ("xXtθyzuk" + letter).index(letter)


def _settled(node: Node, renamed: dict[str, Node]) -> Node:
    match node:
        case Var(name):
            return renamed[name]
        case Call("Exp?", args):
            return Call("exp", args)
        case Call("beta?" | "Beta?" | "B?", args):
            return Call("beta", args)
    return node


def _with_densities(root: Node, choices: Choices, span: Span) -> Node:
    """`beta(2, 2)` and `Exp(1)` are numbers in a formula, but densities alone or in a mixture."""
    has_variable = bool(tree.variables(root) - {IMPLIED})

    def visit(node: Node, term: Node) -> Node:
        match node:
            case Add(terms):
                return Add(tuple(visit(each, each if term is node else term) for each in terms))
            case Mul() | Neg():
                return node.with_children(tuple(visit(part, term) for part in node.children))
            case Div(top, bottom):
                return visit(top, term) / bottom
            case Call(name, args) if name.endswith("?"):
                if not has_variable:
                    key = "ask_rate" if name == "Exp?" else "ask_name"
                    return choices.pick(key, span, _densities(name, args))
                if name == "Beta?" or tree.is_constant(term):
                    return choices.pick("ask_name", span, [*_densities(name, args), node])
        return node

    return visit(root, root)


def _densities(name: str, args: tuple[Node, ...]) -> list[Node]:
    if name == "Exp?":
        return [density("exponential", IMPLIED, tidy(rate)) for rate in (args[0], 1 / args[0])]
    count, chance = integer(tidy(args[0])), exact(tidy(args[1]))
    is_binomial = name == "B?" and count and chance and chance < 1
    return [density(name, IMPLIED, *args) for name in ["binomial"] * bool(is_binomial) + ["beta"]]
