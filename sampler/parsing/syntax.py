"""The grammar, and what each of its rules means."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any, TypeGuard, cast

import lark

from sampler.expr import tree
from sampler.expr.constant_folding import exact
from sampler.expr.tree import Add, Compare, Div, Neg, Node, Num, Relation, Var, Where, call
from sampler.parsing import values
from sampler.parsing.ambiguity import Choices, Refusal
from sampler.parsing.atoms import Atoms
from sampler.parsing.limits import MAX_SYMBOLS, MAX_VALUES, SizeMeter, check_limit
from sampler.parsing.names import combinations
from sampler.parsing.products import Products
from sampler.parsing.tokens import Token
from sampler.parsing.values import Branch, Entry, Group, Keyword, Member, Value
from sampler.parsing.vectors import PlainList

# A product stays a flat run: how far a power, a divisor or `sin` reaches depends on names and
# spacing, and may be in doubt. products.py decides.
_GRAMMAR = r"""
?item: choice
     | MINUS? DATUM                      -> datum
     | KEY choice                        -> keyword
     | choice COLON choice               -> pair
     | choice OVER choice                -> over
     | either OTHERWISE                  -> otherwise
     | OTHERWISE either                  -> otherwise
?choice: either
     | either WHEN either                -> piece
     | either WHEN either ELSE choice    -> python_if
     | IF group choice ELSE choice       -> r_if
     | either QUERY choice COLON choice  -> c_if
?either: both (OR both)*
?both: denial (AND denial)*
?denial: comparison | NOT denial
?comparison: sum (RELATION sum)* | sum IN sum -> member
?sum: run (PLUS run)*
run: (NUMBER | LETTER | CONSTANT | FUNCTION | METHOD | SIGN | TIMES | POWER | SUB | BANG | group)+
group: OPEN (item (COMMA item)*)? CLOSE
%declare NUMBER LETTER CONSTANT FUNCTION METHOD SIGN TIMES POWER SUB BANG PLUS RELATION IN NOT
%declare AND OR WHEN IF ELSE OTHERWISE QUERY COLON OVER KEY COMMA OPEN CLOSE MINUS DATUM
"""
_RELATION_SPELLINGS = {"=": "==", "<>": "!=", "~=": "!="}


class _NoLexer(lark.lexer.Lexer):
    """Tokens are fed to the parser one by one."""

    def __init__(self, _: object) -> None: ...

    def lex(self, *_: object) -> Any:
        return iter(())


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer=_NoLexer, start="item")


def _syntax_tree(tokens: list[Token]) -> lark.Tree[Token]:
    parser = _parser().parse_interactive("")
    for one in tokens:
        try:
            parser.feed_token(one)
        except lark.UnexpectedToken:
            raise Refusal("syntax", one.span, found=one[:20].replace("›", "|")) from None
    try:
        return cast(lark.Tree[Token], parser.feed_token(lark.Token("$END", "")))
    except lark.UnexpectedToken:
        raise Refusal("unfinished", tokens[-1].span, "") from None


def _mark_data(tokens: list[Token]) -> None:
    """A plain number between commas takes one step of the grammar, not ten."""
    commas = [i for i, one in enumerate(tokens) if one.type == "COMMA"]
    for before, after in pairwise(commas):
        is_negative = after - before == 3 and tokens[before + 1] == "-"
        if (is_negative or after - before == 2) and tokens[after - 1].type == "NUMBER":
            tokens[before + 1].type = "MINUS"
            tokens[after - 1].type = "DATUM"


class Builder:
    """Builds each rule's value from those of its parts, without recursion."""

    def __init__(self, choices: Choices, as_proposal: bool) -> None:
        self.meter = SizeMeter()
        self.definitions: dict[str, Node] = {}
        self._run = Products(Atoms(choices, self.definitions, as_proposal), self.meter).read
        self._tight_commas: set[int] = set()
        self._has_table = False
        self._counted = 0  # values that lists such as 1:5 have added

    def build(self, tokens: list[Token]) -> Value:
        self._tight_commas = {
            id(comma)
            for before, comma, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
            if comma == "," and before.isdigit() and after.isdigit() and not after.spaced
        }
        self._has_table = any(one.lower() in ("table", "curve") for one in tokens)
        _mark_data(tokens)
        root = _syntax_tree(tokens)
        built: dict[int, Value] = {}
        for subtree in root.iter_subtrees():
            self._is_outermost = subtree is root
            parts = [built.get(id(child), child) for child in subtree.children]
            rule: Callable[..., Value] = getattr(self, f"_{subtree.data}")
            built[id(subtree)] = value = rule(*parts)
            if isinstance(value, Node):
                self.meter.check(value)
        return built[id(root)]

    def _group(self, opener: Token, *parts: Any) -> Value:
        *inside, closer = parts
        span = (opener.span[0], closer.span[1])
        check_limit("too_many_values", len(inside[::2]), span)
        tight = any(id(comma) in self._tight_commas for comma in inside[1::2])
        return Group(str(opener), str(closer), tuple(inside[::2]), span, opener.spaced, tight)

    def _datum(self, *parts: Token) -> Node:
        size = values.read_decimal(parts[-1], parts[-1].span)
        return Neg(size) if len(parts) > 1 else size

    def _sum(self, first: Value, *rest: Any) -> Node:
        terms = [values.as_tree(first), *map(values.as_tree, rest[1::2])]
        if rest[0] == "+" and all(isinstance(term, PlainList) for term in terms[:2]):
            raise Refusal("plain_list", rest[0].span)
        signed = zip(rest[::2], terms[1:], strict=True)
        return Add((terms[0], *(Neg(term) if sign == "-" else term for sign, term in signed)))

    def _comparison(self, *parts: Any) -> Node:
        sides, marks = [values.as_tree(side) for side in parts[::2]], parts[1::2]
        if marks[0] == "=" and self._is_outermost and not isinstance(sides[0], Var):
            raise Refusal("equation", marks[0].span)
        spelled = [mark.replace(" ", "") for mark in marks]
        relations = [cast(Relation, _RELATION_SPELLINGS.get(mark, mark)) for mark in spelled]
        pairs = zip(relations, pairwise(sides), strict=True)
        return tree.product_of([Compare(relation, *pair) for relation, pair in pairs])

    def _member(self, element: Value, mark: Token, among: Value) -> Value:
        return Member(values.as_tree(element), among, mark.span)

    def _denial(self, mark: Token, condition: Value) -> Node:
        return values.negation(values.as_condition(condition, mark.span))

    def _both(self, *parts: Any) -> Node:
        return tree.product_of([values.as_condition(part, parts[1].span) for part in parts[::2]])

    def _either(self, *parts: Any) -> Node:
        return values.any_of([values.as_condition(part, parts[1].span) for part in parts[::2]])

    def _piece(self, value: Value, mark: Token, condition: Value) -> Value:
        if mark == "for" and isinstance(condition, Member) and not self._is_outermost:
            return _comprehension(self.meter.check(values.as_tree(value)), condition)
        return Branch(values.as_tree(value), values.as_condition(condition, mark.span), mark.span)

    def _otherwise(self, *parts: Any) -> Value:
        mark, value = parts if isinstance(parts[0], Token) else reversed(parts)
        return Branch(values.as_tree(value), None, mark.span)

    def _python_if(self, then: Value, mark: Token, test: Value, _: Token, rest: Value) -> Node:
        return Where(values.as_condition(test, mark.span), *map(values.as_tree, (then, rest)))

    def _r_if(self, mark: Token, test: Value, then: Value, other: Token, rest: Value) -> Node:
        return self._python_if(then, mark, test, other, rest)

    def _c_if(self, test: Value, mark: Token, then: Value, other: Token, rest: Value) -> Node:
        return self._python_if(then, mark, test, other, rest)

    def _keyword(self, name: Token, value: Value) -> Value:
        return Keyword(str(name), value, name.span)

    def _pair(self, left: Value, mark: Token, right: Value) -> Value:
        """In a table, a value and its weight; elsewhere `1:5` is R's list of whole numbers."""
        # R takes `1:6/2` as (1:6)/2, so a quotient is no end of a list.
        lo, hi = (exact(end) if _is_signed_number(end) else None for end in (left, right))
        if self._has_table or lo is None or hi is None or lo >= hi or lo.denominator != 1:
            return Entry(left, right, mark.span)
        self._counted += (count := int(hi - lo) + 1)
        if count > MAX_VALUES or self._counted > MAX_SYMBOLS:
            raise Refusal("too_many_values", mark.span, most=f"{MAX_VALUES:,}")
        return call("c", *range(int(lo), int(lo) + count))

    def _over(self, top: Value, mark: Token, bottom: Value) -> Node:
        parts = values.as_tree(top), values.as_tree(bottom)
        return Div(*parts) if mark == "over" else combinations(*parts)


def _is_signed_number(value: Value) -> TypeGuard[Node]:
    return isinstance(value.operand if isinstance(value, Neg) else value, Num)


def _comprehension(body: Node, loop: Member) -> Node:
    """`f(k) for k in data` is f(data), as a formula applies to each value of a list."""
    data = values.as_list(loop.among)
    has_lists = any(tree.is_call(part, "c", "sum", "prod") for part in tree.walk(body))
    if has_lists or not tree.is_call(data, "c"):
        raise Refusal("loop", loop.span)
    if not isinstance(loop.element, Var) or loop.element not in tree.walk(body):
        raise Refusal("loop", loop.span)
    return tree.substitute(body, loop.element, data)
