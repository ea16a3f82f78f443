"""The field for g: a family, a weighted sum of families, a call that draws, or any formula."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sampler.errors import AmbiguousFormula, InputError
from sampler.expr import tree
from sampler.expr.constant_folding import tidy, value_of
from sampler.expr.tree import ONE, Add, Call, Div, Mul, Node, X
from sampler.families import Family
from sampler.parsing.ambiguity import Refusal
from sampler.parsing.fields import check_has_parameters, constant, family_text, read_field
from sampler.parsing.reading import Formula, parse
from sampler.parsing.resolve import Resolved
from sampler.parsing.spellings import DENSITIES
from sampler.parsing.unparse import unparse

# A longer sum is treated as any other formula.
MAX_COMPONENTS = 20
# Textbooks write a random variable so: with a capital, and with no x.
_RANDOM_VARIABLE = re.compile(r"[A-Z][a-z]* ?\((?! ?x\b)")


class Term(NamedTuple):
    weight: Node
    family: Family
    arguments: tuple[Node, ...]


class _NoMixture(Exception):
    """The formula is not a sum of families with constant weights."""


def parse_proposal(text: str) -> tuple[Term, ...] | Formula:
    """The terms of a mixture, of which a plain family has one; or else the density's formula."""
    check_has_parameters(text)
    try:
        found = read_field(text, "proposal", _terms_or_formula)
    except AmbiguousFormula:
        raise
    except InputError as error:
        if error.code == "formula.draw_randint":
            raise
        return _formula(text, error)
    if isinstance(found, str):
        return parse(found)
    # `2*U(0,1)` may be a random number doubled, and not a density doubled.
    if len(found) == 1 and found[0].weight != ONE and _RANDOM_VARIABLE.search(text):
        raise Refusal("scaled_family", (0, len(text)))
    return found


def _formula(text: str, refusal: InputError) -> Formula:
    """Here names mean what they do in f: `dnorm(0)` is a number, and no longer a family."""
    try:
        formula = parse(text)
    except InputError as error:
        is_draw = refusal.code.startswith("formula.draw_") or error.code == "formula.foreign"
        is_formula = refusal.code == "formula.not_a_family" or isinstance(error, AmbiguousFormula)
        raise (error if is_formula and not is_draw else refusal) from None
    # `gamma(3)` lacks its rate. It is not the constant 2.
    if refusal.code != "formula.not_a_family" and tree.is_constant(formula.tree):
        raise refusal from None
    return formula


def _terms_or_formula(resolved: Resolved) -> tuple[str, tuple[Term, ...] | str]:
    """A draw from something else than a family gives the text of its density."""
    first, *others = resolved.pieces
    if not others and first.condition is None:
        if tree.is_call(first.value, "gamma") and tree.is_constant(first.value):
            raise Refusal("arguments", name="gamma", usage="gamma(shape, rate)")
        with suppress(_NoMixture):
            if len(terms := tuple(_terms(first.value, ONE))) <= MAX_COMPONENTS:
                parts = ((one.weight, family_text(one.family, one.arguments)) for one in terms)
                return "+".join(weighted(*part) for part in parts), terms
        if resolved.is_drawn:
            return (text := unparse(first.value)), text
    raise Refusal("not_a_family", first.span)


def _terms(node: Node, weight: Node) -> Iterator[Term]:
    varying = [part for part in node.children if not tree.is_constant(part)]
    others = tuple(filter(tree.is_constant, node.children))
    match node:
        case Add() if not others:
            for part in varying:
                yield from _terms(part, weight)
        case Mul() if len(varying) == 1:
            yield from _terms(varying[0], Mul((weight, *others)))
        case Div(top, bottom) if varying == [top]:
            yield from _terms(top, weight / bottom)
        case Call(name, (point, *values)) if name in DENSITIES and varying == [point] == [X]:
            weight = tidy(constant(weight))
            if not (isinstance(family := DENSITIES[name], Family) and value_of(weight) >= 0):
                raise _NoMixture
            yield Term(weight, family, tuple(map(constant, values)))
        case _:
            raise _NoMixture


def weighted(weight: Node, family: str) -> str:
    """One term of a mixture's text."""
    if weight == ONE:
        return family
    shown = unparse(weight)
    if shown.replace(".", "").isdigit():
        return shown + family
    return f"({shown})*{family}" if isinstance(weight, Add) else f"{shown}*{family}"
